#pragma once

#include <random>
#include <span>
#include <vector>

#include "plugins/pack/cutting_stock.h"

namespace stowage::plugins::pack {

/// Looks for the most valuable load of a bin, by taking a few items out of a known load and
/// refilling it greedily. Borrows its arguments.
class Knapsack {
 public:
  Knapsack(std::span<const ItemKind> items, std::span<const BinKind> bins)
      : items_(items), bins_(bins), taken_(items.size()) {}

  /// Sets what each kind of item is worth.
  void SetValues(std::span<const double> values) { values_ = values; }
  double ValueOf(const Load& load) const;
  /// The best load found in that many tries, which may be `start`.
  Load Improve(Load start, int tries);

 private:
  void Ruin(Load& load);
  void Refill(Load& load);
  int HowManyFit(std::size_t item) const;
  double Uniform() { return static_cast<double>(random_()) / std::minstd_rand::max(); }

  std::span<const ItemKind> items_;
  std::span<const BinKind> bins_;
  std::span<const double> values_;
  std::minstd_rand random_;  ///< Never seeded: results must repeat.

  Size room_;
  std::vector<int> taken_;
  std::vector<std::size_t> candidates_;
  std::vector<double> scarcity_;
};

}  // namespace stowage::plugins::pack
