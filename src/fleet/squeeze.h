#pragma once

#include <span>
#include <vector>

#include "fleet/dice.h"
#include "fleet/packing.h"

namespace stowage::fleet {

/// Fits items into the bins that are open. It first overfills them, and then passes the excess on,
/// by moving and exchanging items, until it has vanished in the gaps. Borrows its arguments.
class Squeeze {
 public:
  Squeeze(const Model& model, Packing& packing, Dice& dice);

  /// Returns whether all are in, with no bin overfull. Otherwise the caller rolls back.
  bool Insert(std::vector<Index> items, std::size_t effort);
  /// Puts the item where it overfills least and then fits best; false if it may go nowhere.
  bool Drop(Index item, bool may_overfill);
  /// Takes back the evictions that nothing needs.
  void SendHome();
  void SortLargestFirst(std::vector<Index>& items) const;

  /// The average item weighs one in each resource that it uses.
  const Amounts& weights() const { return weights_; }
  /// How many places have been weighed so far.
  std::size_t work() const { return work_ + packing_.work(); }

 private:
  double Overload(const Amounts& excess) const { return Weigh(excess, weights_); }
  double Reluctance(Index item, Index from, Index to) const;
  Index PickPartner(Index item);
  void Relieve(Index from);
  bool Exchange(Index item, Index to, Index other);

  const Model& model_;
  Packing& packing_;
  Dice& dice_;
  Amounts weights_{};
  /// By bin: how much its excess counts. It grows while the bin stays overfull, until passing the
  /// excess on pays even where that makes it larger.
  std::vector<double> pressures_;
  std::vector<Index> overfull_;
  std::vector<Index> roomy_;  ///< Bins, each about as often as it has room.
  std::size_t work_ = 0;
};

}  // namespace stowage::fleet
