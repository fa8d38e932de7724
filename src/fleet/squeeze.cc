#include "fleet/squeeze.h"

#include <cmath>
#include <limits>
#include <utility>

namespace stowage::fleet {
namespace {

// Both are in average items of excess.
constexpr double kEvictionWeight = 0.03;
constexpr double kTemperature = 0.02;
constexpr double kPressure = 0.01;
// How often an item is offered to its home, and else to a bin that had room.
constexpr double kHome = 0.1;
constexpr double kRoomy = 0.6;
/// It gives up after this share of its effort without getting closer.
constexpr double kStall = 0.25;

}  // namespace

Squeeze::Squeeze(const Model& model, Packing& packing, Dice& dice)
    : model_(model), packing_(packing), dice_(dice) {
  for (std::size_t r = 0; r < kResources; ++r) {
    double sum = 0;
    for (const Item& item : model.items) {
      sum += item.size[r];
      if (item.size[r] > 0) ++weights_[r];
    }
    if (sum > 0) weights_[r] /= sum;
  }
}

void Squeeze::SortLargestFirst(std::vector<Index>& items) const {
  std::ranges::stable_sort(items, std::greater(),
                           [&](Index item) { return Overload(model_.items[item].size); });
}

double Squeeze::Reluctance(Index item, Index from, Index to) const {
  const Index home = model_.items[item].home;
  return home == from ? kEvictionWeight : home == to ? -kEvictionWeight : 0;
}

bool Squeeze::Drop(Index item, bool may_overfill) {
  constexpr double kTightness = 1e-4;
  const Item& it = model_.items[item];
  const std::size_t mark = packing_.Mark();
  Index best = kNone;
  double least = std::numeric_limits<double>::max();
  work_ += packing_.open_bins().size();
  for (const Index index : packing_.open_bins()) {
    const Packing::Bin& bin = packing_.bin(index);
    const Amounts after = bin.excess + it.size;
    const double overload = Overload(after) - Overload(bin.excess);
    if (overload - kEvictionWeight >= least || (overload > 0 && !may_overfill)) continue;
    const double cost = overload + kTightness * Overload(Amounts{} - after) -
                        (index == it.home ? kEvictionWeight : 0);
    if (cost >= least || !packing_.Admits(item, bin.site) ||
        !Covers(packing_.RoomOf(bin.site), it.size))
      continue;
    packing_.Move(item, index);
    if (packing_.IsLegal(item)) std::tie(best, least) = std::pair(index, cost);
    packing_.RollBack(mark);
  }
  if (best != kNone) packing_.Move(item, best);
  return best != kNone;
}

bool Squeeze::Insert(std::vector<Index> items, std::size_t effort) {
  if (items.empty()) return true;
  SortLargestFirst(items);
  if (!std::ranges::all_of(items, [&](Index item) { return Drop(item, true); })) return false;

  overfull_.clear();
  pressures_.assign(static_cast<std::size_t>(std::ranges::max(packing_.open_bins())) + 1, 1);
  roomy_.clear();
  Amounts wanted{};
  for (const Index index : packing_.open_bins()) {
    const Amounts& excess = packing_.bin(index).excess;
    if (Overload(excess) > 0) overfull_.push_back(index);
    for (std::size_t r = 0; r < kResources; ++r) {
      if (excess[r] > 0) wanted[r] = 1 / std::max(packing_.free_room()[r], 1.0);
    }
  }
  if (overfull_.empty()) return true;
  const double share =
      Weigh(packing_.free_room(), wanted) / static_cast<double>(packing_.open_bins().size());
  double carried = 0;
  for (const Index index : packing_.open_bins()) {
    carried += Weigh(Amounts{} - packing_.bin(index).excess, wanted);
    for (int copies = 0; carried >= share && copies < 16; carried -= share, ++copies)
      roomy_.push_back(index);
  }
  work_ += packing_.open_bins().size();

  // It goes on for as long as it keeps getting closer.
  double least = std::numeric_limits<double>::max();
  const std::size_t end = work_ + effort;
  for (std::size_t stalled = end; !overfull_.empty() && work_ < std::min(end, stalled);) {
    Relieve(dice_.Among(overfull_));
    double overload = 0;
    std::erase_if(overfull_, [&](Index index) {
      const double own = Overload(packing_.bin(index).excess);
      overload += own;
      return own == 0;
    });
    work_ += overfull_.size();
    if (overload >= least * 0.97) continue;
    least = overload;
    stalled = work_ + static_cast<std::size_t>(static_cast<double>(effort) * kStall);
  }
  return overfull_.empty();
}

Index Squeeze::PickPartner(Index item) {
  const Index home = model_.items[item].home;
  if (home != kNone && packing_.bin(home).open && dice_.Chance(kHome)) return home;
  return !roomy_.empty() && dice_.Chance(kRoomy) ? dice_.Among(roomy_)
                                                 : dice_.Among(packing_.open_bins());
}

// Tries one of the bin's items in one other bin: alone, and in exchange for each item there.
void Squeeze::Relieve(Index from) {
  const Packing::Bin& source = packing_.bin(from);
  const Index item = dice_.Among(source.items);
  const Index to = PickPartner(item);
  const Packing::Bin& target = packing_.bin(to);
  const Amounts& size = model_.items[item].size;
  work_ += 2;
  pressures_[from] += kPressure;
  if (to == from || !packing_.Admits(item, target.site) ||
      !Covers(packing_.RoomOf(target.site), size))
    return;

  const bool at_home = model_.items[item].home == from;
  const Amounts left = source.excess - size;
  const Amounts joined = target.excess + size;
  const auto strain = [&](const Amounts& here, const Amounts& there) {
    return pressures_[from] * Overload(here) + pressures_[to] * Overload(there);
  };
  const double base = Reluctance(item, from, to) - strain(source.excess, target.excess);
  Index best = kNone;
  double least = base + strain(left, joined);
  work_ += target.items.size();
  for (const Index other : target.items) {
    // Two that are both at home would each wait for the other.
    if (at_home && model_.items[other].home == to) continue;
    const Amounts& other_size = model_.items[other].size;
    const double change =
        base + Reluctance(other, to, from) + strain(left + other_size, joined - other_size);
    if (change < least && other_size != size && packing_.Admits(other, source.site))
      std::tie(best, least) = std::pair(other, change);
  }
  if (least > 0 && least > -kTemperature * std::log(dice_.Share())) return;
  if (Exchange(item, to, best) && std::ranges::count(overfull_, to) == 0) overfull_.push_back(to);
}

bool Squeeze::Exchange(Index item, Index to, Index other) {
  const std::size_t mark = packing_.Mark();
  work_ += 4 + packing_.bin(to).items.size();
  if (other != kNone) packing_.Move(other, packing_.BinOf(item));
  packing_.Move(item, to);
  if (packing_.IsLegal(item) && (other == kNone || packing_.IsLegal(other))) return true;
  packing_.RollBack(mark);
  return false;
}

void Squeeze::SendHome() {
  for (bool any = true; std::exchange(any, false);) {
    work_ += model_.items.size() / 4;
    for (Index item = 0; item < std::ssize(model_.items); ++item) {
      const Item& it = model_.items[item];
      const Index at = packing_.BinOf(item);
      if (it.home == kNone || at == it.home || !packing_.bin(it.home).open) continue;
      const Amounts joined = packing_.bin(it.home).excess + it.size;
      if (Overload(joined) == 0 && Exchange(item, it.home, kNone)) {
        any = true;
        continue;
      }
      // A pod that moves anyway may as well take its place.
      for (const Index other : std::vector(packing_.bin(it.home).items)) {
        const Item& guest = model_.items[other];
        ++work_;
        if (guest.home == it.home || Overload(joined - guest.size) > 0 ||
            Overload(packing_.bin(at).excess - it.size + guest.size) > 0 ||
            !packing_.Admits(other, packing_.bin(at).site) || !Exchange(item, it.home, other))
          continue;
        any = true;
        break;
      }
    }
  }
}

}  // namespace stowage::fleet
