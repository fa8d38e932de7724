#include "plugins/pack/cutting_stock.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include "engine/linear_program.h"
#include "plugins/pack/knapsack.h"

namespace stowage::plugins::pack {
namespace {

using engine::LinearProgram;

constexpr int kFirstRounds = 40;
constexpr int kLaterRounds = 6;
constexpr int kTriesPerLoad = 6;
constexpr double kWorthwhileGain = 2e-4;

class CuttingStock {
 public:
  CuttingStock(std::vector<ItemKind> items, std::vector<BinKind> bins)
      : items_(std::move(items)), bins_(std::move(bins)), knapsack_(items_, bins_) {
    double dearest = 0;
    for (const BinKind& bin : bins_) dearest = std::max(dearest, bin.price);
    // Prices become shares of the dearest. Even a free bin costs a little, so that it is filled.
    for (BinKind& bin : bins_) bin.price = (dearest > 0 ? bin.price / dearest : 0) + 1e-4;
  }

  std::vector<Load> Solve() {
    for (std::size_t item = 0; item < items_.size(); ++item) AddLoadsOfOnly(item);
    int rounds = kFirstRounds;
    while (FixSome(Relax(std::exchange(rounds, kLaterRounds)))) TrimLoads();
    return std::move(fixed_);
  }

 private:
  /// More than any bin costs, so that no item is left out to save money.
  static constexpr double kLeftOutCost = 2;

  void AddLoadsOfOnly(std::size_t item) {
    std::vector<double> values(items_.size());
    values[item] = 1;
    knapsack_.SetValues(values);
    for (std::size_t bin = 0; bin < bins_.size(); ++bin) {
      if (Load load = knapsack_.Improve({bin}, 1); !load.items.empty())
        loads_.push_back(std::move(load));
    }
  }

  /// Returns how many of each load the relaxation uses, after adding the loads that improve it.
  std::vector<double> Relax(int rounds) {
    std::vector<LinearProgram::Row> rows;
    for (const ItemKind& item : items_)
      rows.push_back({static_cast<double>(item.count), kLeftOutCost, true});
    for (const BinKind& bin : bins_) rows.push_back({static_cast<double>(bin.count)});
    LinearProgram program(rows);
    std::size_t added = 0;
    const auto solve = [&] {
      for (; added < loads_.size(); ++added) {
        std::vector<LinearProgram::Entry> entries = {{items_.size() + loads_[added].bin, 1}};
        for (const auto& [item, count] : loads_[added].items)
          entries.push_back({item, static_cast<double>(count)});
        program.AddColumn(bins_[loads_[added].bin].price, std::move(entries));
      }
      program.Solve();
    };

    solve();
    for (int round = 0, idle = 0; round < rounds && idle < 3; ++round) {
      const double before = program.cost();
      AddBetterLoads(program);
      solve();
      idle = program.cost() < before * (1 - kWorthwhileGain) ? 0 : idle + 1;
    }
    return program.values();
  }

  // A load in use breaks even, so any improvement on it is worth having. Each bin also gets a
  // fresh start, since none of its loads may be in use.
  void AddBetterLoads(const LinearProgram& program) {
    const std::vector<double>& duals = program.duals();
    knapsack_.SetValues(duals);
    std::set<Load> found;
    const auto improve = [&](const Load& start, int tries) {
      Load load = knapsack_.Improve(start, tries);
      const double cost = bins_[load.bin].price - duals[items_.size() + load.bin];
      if (knapsack_.ValueOf(load) > cost + 1e-6) found.insert(std::move(load));
    };
    const std::vector<double> uses = program.values();
    for (std::size_t load = 0; load < uses.size(); ++load) {
      if (uses[load] > 0) improve(loads_[load], kTriesPerLoad);
    }
    for (std::size_t bin = 0; bin < bins_.size(); ++bin) {
      if (bins_[bin].count > 0) improve({bin}, 3 * kTriesPerLoad);
    }
    loads_.insert(loads_.end(), found.begin(), found.end());
  }

  /// Fixes the whole uses, or failing that the largest fractions. False once nothing is left.
  bool FixSome(const std::vector<double>& uses) {
    std::vector<std::size_t> used;
    for (std::size_t load = 0; load < uses.size(); ++load) {
      if (uses[load] > 1e-6) used.push_back(load);
    }
    std::ranges::stable_sort(used, std::greater(), [&](std::size_t load) { return uses[load]; });

    const std::size_t before = fixed_.size();
    for (const std::size_t load : used) {
      for (auto copies = static_cast<int>(uses[load] + 1e-6); copies > 0; --copies)
        Fix(loads_[load]);
    }
    const double open = std::accumulate(uses.begin(), uses.end(), 0.0);
    const auto quota = fixed_.size() > before ? 0 : 1 + static_cast<std::size_t>(open / 4);
    for (const std::size_t load : used) {
      if (fixed_.size() >= before + quota) break;
      if (fixed_.size() == before || Clipped(loads_[load]) == loads_[load]) Fix(loads_[load]);
    }
    return fixed_.size() > before;
  }

  Load Clipped(Load load) const {
    for (auto& [item, count] : load.items) count = std::min(count, items_[item].count);
    std::erase_if(load.items, [](const auto& entry) { return entry.second == 0; });
    return load;
  }

  void Fix(const Load& wanted) {
    Load load = Clipped(wanted);
    if (load.items.empty() || bins_[load.bin].count == 0) return;
    --bins_[load.bin].count;
    for (const auto& [item, count] : load.items) items_[item].count -= count;
    fixed_.push_back(std::move(load));
  }

  void TrimLoads() {
    std::set<Load> kept;
    for (const Load& load : loads_) {
      Load clipped = Clipped(load);
      if (!clipped.items.empty() && bins_[load.bin].count > 0) kept.insert(std::move(clipped));
    }
    loads_.assign(kept.begin(), kept.end());
  }

  std::vector<ItemKind> items_;  ///< Counts are of what is not yet fixed.
  std::vector<BinKind> bins_;
  Knapsack knapsack_;
  std::vector<Load> loads_;
  std::vector<Load> fixed_;
};

}  // namespace

bool FitsIn(const Size& size, const Size& room) {
  for (std::size_t r = 0; r < size.size(); ++r) {
    if (size[r] > 0 && size[r] > room[r]) return false;
  }
  return true;
}

std::vector<Load> PackCheaply(std::vector<ItemKind> items, std::vector<BinKind> bins) {
  return CuttingStock(std::move(items), std::move(bins)).Solve();
}

}  // namespace stowage::plugins::pack
