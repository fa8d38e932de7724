#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "fleet/model.h"

namespace stowage::fleet {

/// Items in bins, which may be overfull for a while. Changes can be undone. Borrows the model.
class Packing {
 public:
  struct Bin {
    Index site = kNone;
    bool open = false;
    Amounts excess{};  ///< Its load less its room.
    std::vector<Index> items;
  };

  explicit Packing(const Model& model);

  const Bin& bin(Index index) const { return bins_[index]; }
  Index BinOf(Index item) const { return bin_of_[item]; }
  std::span<const Index> open_bins() const { return open_; }
  /// The sites that exist are as many, and the bins after them are bought.
  Index existing() const { return existing_; }
  /// The room in a site that items can fill, since their sizes come in steps.
  const Amounts& RoomOf(Index site) const { return rooms_[site]; }
  /// Summed over the open bins.
  const Amounts& free_room() const { return free_room_; }
  const std::vector<double>& usage() const { return usage_; }
  std::size_t work() const { return work_; }
  double price() const { return price_; }
  double cost() const { return price_ + model_.eviction_cost * evictions_; }

  bool Admits(Index item, Index site) const {
    const Item& it = model_.items[item];
    if (site == it.home) return true;
    return model_.admits[it.kind][site] && !(it.anchored && bins_[it.home].open);
  }
  /// Whether the item, where it now is, keeps to its groups' limits and closes no circle of moves.
  bool IsLegal(Index item);

  /// Returns the bin. The items whose home it is return to it.
  Index Open(Index site);
  void Close(Index bin);
  /// kNone takes the item out.
  void Move(Index item, Index bin);

  std::size_t Mark() const { return log_.size(); }
  void RollBack(std::size_t mark);
  void Commit() { log_.clear(); }

  Solution ToSolution() const;

 private:
  /// An item was in the bin, or without an item the bin's site was this, and it was opened or
  /// closed.
  struct Change {
    Index item = kNone;
    Index bin = kNone;
    Index site = kNone;
  };

  void Toggle(Index bin);
  void Shift(Index item, Index bin);
  bool Receives(Index bin, Index from);

  const Model& model_;
  Index existing_ = 0;
  std::vector<Amounts> rooms_;
  std::vector<std::vector<Index>> residents_;  ///< By site.
  std::vector<Bin> bins_;
  std::vector<Index> bin_of_;
  std::vector<Index> open_;
  Amounts free_room_{};
  std::vector<double> usage_;
  double price_ = 0;
  int evictions_ = 0;
  std::vector<Change> log_;
  std::vector<Index> queue_;
  std::vector<std::size_t> visits_;
  std::size_t visit_ = 0;
  std::size_t work_ = 0;
};

}  // namespace stowage::fleet
