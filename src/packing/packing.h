#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/objects/coverage.h"
#include "packing/model.h"

namespace stowage::packing {

/// Items in bins, which may be overfull for a while. Changes can be undone. Borrows the model.
class Packing {
 public:
  struct Bin {
    Amounts excess{};  ///< Its load less its room.
    Index type = kNone;
    bool open = false;
    std::vector<Index> items;
    std::vector<Index> members;  ///< Its type's, and its guests' groups.
  };

  /// An item was in the bin. Or, without an item, the bin was opened or closed, and had this type.
  struct Change {
    Index item = kNone;
    Index bin = kNone;
    Index type = kNone;
  };

  /// Only the required bins are open, each with its own items.
  explicit Packing(const Model& model);

  const Bin& bin(Index index) const { return bins_[index]; }
  const BinType& TypeOf(Index bin) const { return model_.types[bins_[bin].type]; }
  Index BinOf(Index item) const { return bin_of_[item]; }
  std::span<const Index> open_bins() const { return open_; }
  /// The types that exist are as many, and the bins after them are bought.
  Index existing() const { return existing_; }
  /// The items whose home it is.
  std::span<const Index> ResidentsOf(Index type) const { return residents_[type]; }
  /// What they take, and what moving them all counts for.
  const std::pair<Amounts, double>& LoadAtHome(Index type) const { return loads_[type]; }
  /// The room that items can fill, since their sizes come in steps.
  const Amounts& RoomOf(Index type) const { return rooms_[type]; }
  /// Summed over the open bins.
  const Amounts& free_room() const { return free_room_; }
  /// Of the open bins that are not required, less what commitments pay of it.
  double price() const { return price_ + Unspent(); }
  double cost() const { return price() + model_.eviction_price * evictions_; }

  /// Whether the item could be in a bin of that type, other items aside.
  bool Admits(Index item, Index type) const {
    const Item& it = model_.items[item];
    if (type == it.home) return true;
    const bool leaves = it.freedom == Item::Freedom::kFree ||
                        (it.freedom == Item::Freedom::kAnchored && !bins_[it.home].open);
    return leaves && model_.type_sets[it.admits].Has(type) && Covers(rooms_[type], it.size);
  }
  /// How many of those that the item's caps count are in the bin. Nothing if a cap keeps it out.
  std::optional<int> Crowding(Index item, Index bin) const;
  /// Whether they would let it into a bin that is yet to be opened.
  bool KeepsToCaps(Index item, Index type) const {
    return Crowding(item, type, model_.types[type].members).has_value();
  }
  /// Whether the item, by going to the bin, would wait for a move that waits for it.
  bool ClosesCycle(Index item, Index bin);
  /// By how much the limits would be exceeded, in shares of each, after such a change.
  double Violation(std::span<const Index> closed_bins, std::span<const Index> opened_types) const;
  /// How much more the commitments would pay after such a change.
  double MoreCovered(std::span<const Index> closed_bins, std::span<const Index> opened_types);
  /// What they have left.
  double Unspent() const { return coverage_.Unspent(); }

  /// Returns the bin. The items whose home it is return to it.
  Index Open(Index type);
  /// For an empty bin.
  void Close(Index bin);
  /// kNone takes the item out.
  void Move(Index item, Index bin);

  std::span<const Change> log() const { return log_; }
  void RollBack(std::size_t log_size);
  void Commit() { log_.clear(); }

  /// Opens the solution's bins, and puts its items there.
  void Adopt(const Solution& solution);
  Solution ToSolution() const;

  /// The work so far, here and in those who change it. A step takes a few nanoseconds.
  std::size_t steps = 0;

 private:
  Index DomainOf(const Group& group, Index type) const {
    return type == kNone ? kNone : model_.topologies[group.topology][type];
  }
  std::optional<int> Crowding(Index item, Index type, std::span<const Index> members) const;
  void Toggle(Index bin);
  void Shift(Index item, Index bin);
  void Count(const Item& item, Index bin, int sign);

  const Model& model_;
  Index existing_ = 0;
  std::vector<Amounts> rooms_;
  std::vector<std::vector<Index>> residents_;
  std::vector<std::pair<Amounts, double>> loads_;
  std::vector<Bin> bins_;
  std::vector<Index> bin_of_;
  std::vector<Index> open_;
  std::vector<Group> groups_;
  Amounts free_room_{};
  std::vector<double> usage_;
  engine::RunningCoverage coverage_{model_.commitments};
  double price_ = 0;
  double evictions_ = 0;
  std::vector<Change> log_;

  std::vector<Index> queue_;
  std::vector<std::size_t> visits_;
  std::size_t visit_ = 0;
};

}  // namespace stowage::packing
