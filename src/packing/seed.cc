#include "packing/seed.h"

#include <limits>
#include <optional>
#include <utility>

namespace stowage::packing {
namespace {

class Seeder {
 public:
  Seeder(const Model& model, const Relaxation& relaxation, Packing& packing, Inserter& inserter)
      : model_(model), relaxation_(relaxation), packing_(packing), inserter_(inserter) {}

  void Run() {
    MeetLimits();
    std::vector<Index> items;
    for (Index item = 0; item < std::ssize(model_.items); ++item) {
      const Item& it = model_.items[item];
      if (packing_.BinOf(item) != kNone || (it.home == kNone && it.admits == 0)) continue;
      items.push_back(item);
      left_ = left_ + it.size;
    }
    Amounts room{};
    for (const Index bin : packing_.open_bins())
      room = room + packing_.RoomOf(packing_.bin(bin).type);
    inserter_.Expect(room - packing_.free_room() + left_, room);
    inserter_.SortLargestFirst(items);
    for (const Index item : items) {
      if (packing_.BinOf(item) != kNone) continue;
      if (!inserter_.Drop(item, BinsFor(model_.items[item].size), false)) OpenFor(item);
      left_ = left_ - model_.items[item].size;
    }
  }

 private:
  /// Items of one size come together, and a bin that is too full for one is so for the rest. Such
  /// bins are weeded out whenever passing over them has taken about as long as that does.
  std::span<const Index> BinsFor(const Amounts& size) {
    if (std::exchange(size_, size) != size) {
      fitting_.reset();
      weeded_at_ = packing_.steps;
    }
    const std::span<const Index> bins = fitting_ ? *fitting_ : packing_.open_bins();
    if (packing_.steps - weeded_at_ <= 2 * bins.size() + kFewSteps) return bins;
    std::vector<Index> fitting;
    std::ranges::copy_if(bins, std::back_inserter(fitting), [&](Index bin) {
      return Covers(Amounts{} - packing_.bin(bin).excess, size);
    });
    weeded_at_ = packing_.steps += bins.size();
    return fitting_.emplace(std::move(fitting));
  }

  bool MayOpen(Index type) const {
    const BinType::Supply supply = model_.types[type].supply;
    return supply == BinType::Supply::kForSale ||
           (supply == BinType::Supply::kOptional && !packing_.bin(type).open);
  }

  /// The type for which `cost` is least, if it is finite for any that pass `check`.
  template <typename Cost, typename Check>
  Index Cheapest(Cost cost, Check check) {
    Index best = kNone;
    double least = kNever;
    // Returns whether it was a choice at all.
    const auto consider = [&](Index type) {
      ++packing_.steps;
      const double own = MayOpen(type) ? cost(type) : kNever;
      if (own < least && check(type)) std::tie(best, least) = std::pair(type, own);
      return own < kNever;
    };
    for (Index seen = 0, choices = 0;
         seen < packing_.existing() && (choices < kEnoughTypes || best == kNone); ++seen) {
      choices += consider(next_type_) ? 1 : 0;
      next_type_ = (next_type_ + 1) % packing_.existing();
    }
    for (Index type = packing_.existing(); type < std::ssize(model_.types); ++type) consider(type);
    return best;
  }

  void MeetLimits() {
    for (double violation = 0; (violation = packing_.Violation({}, {})) > 0;) {
      const Index type = Cheapest(
          [&](Index other) {
            const double gain = violation - packing_.Violation({}, {&other, 1});
            return gain > 0 ? model_.types[other].price / gain : kNever;
          },
          [&](Index other) { return other < packing_.existing(); });
      if (type == kNone) break;
      packing_.Open(type);
    }
  }

  // A bin is judged by its price for the part of it that the items still to come can fill.
  void OpenFor(Index item) {
    const Item& it = model_.items[item];
    const double violation = packing_.Violation({}, {});
    const Amounts lacking = Max(left_ - packing_.free_room(), it.size);
    const Index best = Cheapest(
        [&](Index type) {
          if (!packing_.Admits(item, type)) return kNever;
          const auto& [load, evictions] = packing_.LoadAtHome(type);
          const Amounts own = type == it.home ? load - it.size : load;
          const double price = model_.types[type].price - packing_.MoreCovered({}, {&type, 1}) -
                               model_.eviction_price * evictions;
          const Amounts& room = packing_.RoomOf(type);
          if (!Covers(room - own, it.size)) return kNever;
          const Amounts filled = room - Max(room - own - lacking, {});
          const Amounts& rates = relaxation_.rates[type];
          return price / (Weigh(filled, rates) + 1e-6 * Weigh(filled, inserter_.weights()));
        },
        [&](Index type) {
          return packing_.KeepsToCaps(item, type) &&
                 packing_.Violation({}, {&type, 1}) <= violation;
        });
    if (best == kNone) return;
    for (const Index resident : packing_.ResidentsOf(best)) {
      if (resident != item && packing_.BinOf(resident) == kNone)
        left_ = left_ - model_.items[resident].size;
    }
    packing_.Move(item, packing_.Open(best));
    if (fitting_) fitting_->push_back(packing_.BinOf(item));
  }

  static constexpr double kNever = std::numeric_limits<double>::infinity();
  static constexpr std::size_t kFewSteps = 4096;
  /// The best of so many bins that exist is nearly as good as the best of all.
  static constexpr Index kEnoughTypes = 1024;

  const Model& model_;
  const Relaxation& relaxation_;
  Packing& packing_;
  Inserter& inserter_;
  Amounts left_{};  ///< Of the items that are still to be placed.
  Index next_type_ = 0;
  Amounts size_{};
  std::optional<std::vector<Index>> fitting_;  ///< All open bins that `size_` may fit, if weeded.
  std::size_t weeded_at_ = 0;
};

}  // namespace

// An item is offered only a few bins in a row, so each type's are spread evenly among the rest.
void OpenAsRelaxed(const Model& model, const Relaxation& relaxation, Packing& packing) {
  std::vector<std::pair<double, Index>> turns;
  for (Index type = 0; type < std::ssize(model.types); ++type) {
    if (model.types[type].supply == BinType::Supply::kRequired) continue;
    const auto count = static_cast<int>(relaxation.uses[type] + 0.01);
    for (int bin = 0; bin < count; ++bin) turns.emplace_back((bin + 0.5) / count, type);
  }
  std::ranges::sort(turns);
  for (const auto& [turn, type] : turns) {
    if (type < packing.existing() || packing.Violation({}, {&type, 1}) <= packing.Violation({}, {}))
      packing.Open(type);
  }
}

void Complete(const Model& model, const Relaxation& relaxation, Packing& packing,
              Inserter& inserter) {
  Seeder(model, relaxation, packing, inserter).Run();
}

}  // namespace stowage::packing
