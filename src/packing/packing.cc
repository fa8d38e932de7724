#include "packing/packing.h"

#include <cassert>
#include <cmath>
#include <numeric>
#include <utility>

namespace stowage::packing {

Packing::Packing(const Model& model)
    : model_(model),
      residents_(model.types.size()),
      loads_(model.types.size()),
      bin_of_(model.items.size(), kNone),
      groups_(model.groups),
      usage_(model.limits.size()) {
  std::array<std::int64_t, kResources> units{};
  for (Index item = 0; item < std::ssize(model.items); ++item) {
    const Item& it = model.items[item];
    if (it.home != kNone) {
      residents_[it.home].push_back(item);
      loads_[it.home] = {loads_[it.home].first + it.size, loads_[it.home].second + it.evictions};
    }
    if (item > 0 && it.size == model.items[item - 1].size) continue;
    for (std::size_t r = 0; r < kResources; ++r)
      units[r] = std::gcd(units[r], static_cast<std::int64_t>(it.size[r]));
  }
  for (const BinType& type : model.types) {
    Amounts& room = rooms_.emplace_back();
    for (std::size_t r = 0; r < kResources; ++r) {
      const auto unit = static_cast<double>(units[r]);
      if (unit > 0) room[r] = std::floor(std::max(type.room[r], 0.0) / unit) * unit;
    }
    if (type.supply != BinType::Supply::kForSale) bins_.push_back({.type = existing_++});
  }
  visits_.resize(bins_.size());
  for (Index type = 0; type < existing_; ++type) {
    if (model.types[type].supply == BinType::Supply::kRequired) Open(type);
  }
  price_ = -Unspent();
  Commit();
}

std::optional<int> Packing::Crowding(Index item, Index bin) const {
  return Crowding(item, bins_[bin].type, bins_[bin].members);
}

std::optional<int> Packing::Crowding(Index item, Index type, std::span<const Index> members) const {
  const Item& it = model_.items[item];
  int crowding = 0;
  if (type == it.home) return crowding;
  for (const Cap& cap : model_.relations[it.relations].caps) {
    const Group& group = groups_[cap.group];
    if (group.topology == kNone) {
      const auto count = static_cast<int>(std::ranges::count(members, cap.group));
      if (count > cap.others) return std::nullopt;
      crowding += count;
      continue;
    }
    const Index domain = DomainOf(group, type);
    if (domain != kNone && group.counts[domain] > cap.others &&
        domain != DomainOf(group, it.home) &&
        (bin_of_[item] == kNone || domain != DomainOf(group, bins_[bin_of_[item]].type)))
      return std::nullopt;
  }
  return crowding;
}

// Only a bin that stays both gives and takes, so it follows the guests of the item's home back to
// theirs, and so on.
bool Packing::ClosesCycle(Index item, Index bin) {
  const Index home = model_.items[item].home;
  if (home == kNone || home == bin || bin >= existing_ || !bins_[home].open) return false;
  queue_.assign(1, home);
  visits_[home] = ++visit_;
  for (std::size_t next = 0; next < queue_.size(); ++next) {
    steps += bins_[queue_[next]].items.size();
    for (const Index guest : bins_[queue_[next]].items) {
      const Index from = model_.items[guest].home;
      if (from == bin) return true;
      if (from != kNone && bins_[from].open && std::exchange(visits_[from], visit_) != visit_)
        queue_.push_back(from);
    }
  }
  return false;
}

double Packing::Violation(std::span<const Index> closed_bins,
                          std::span<const Index> opened_types) const {
  if (usage_.empty()) return 0;
  std::vector<double> usage = usage_;
  for (const Index bin : closed_bins) {
    for (const auto& [limit, amount] : TypeOf(bin).usage) usage[limit] -= amount;
  }
  for (const Index type : opened_types) {
    for (const auto& [limit, amount] : model_.types[type].usage) usage[limit] += amount;
  }
  double violation = 0;
  for (std::size_t i = 0; i < usage.size(); ++i) {
    const double limit = model_.limits[i];
    violation += std::max(usage[i] - limit, 0.0) / std::max(std::abs(limit), 1.0);
  }
  return violation;
}

double Packing::MoreCovered(std::span<const Index> closed_bins,
                            std::span<const Index> opened_types) {
  if (model_.commitments.empty()) return 0;
  steps += 40 * model_.commitments.size();
  engine::RunningCoverage after = coverage_;
  for (const Index bin : closed_bins) after.Add(TypeOf(bin).commitments, -TypeOf(bin).coverable);
  for (const Index type : opened_types)
    after.Add(model_.types[type].commitments, model_.types[type].coverable);
  return Unspent() - after.Unspent();
}

Index Packing::Open(Index type) {
  Index bin = type;
  if (type >= existing_) {
    for (bin = existing_; bin < std::ssize(bins_) && bins_[bin].open;) ++bin;
    if (bin == std::ssize(bins_)) bins_.emplace_back();
  }
  assert(!bins_[bin].open && model_.types[type].supply != BinType::Supply::kAbsent);
  log_.push_back({kNone, bin, std::exchange(bins_[bin].type, type)});
  Toggle(bin);
  for (const Index item : residents_[type]) Move(item, bin);
  return bin;
}

void Packing::Close(Index bin) {
  assert(bins_[bin].open && TypeOf(bin).supply != BinType::Supply::kRequired);
  log_.push_back({kNone, bin, bins_[bin].type});
  Toggle(bin);
}

void Packing::Move(Index item, Index bin) {
  assert(bin == kNone || bins_[bin].open);
  log_.push_back({item, bin_of_[item]});
  Shift(item, bin);
}

void Packing::RollBack(std::size_t log_size) {
  for (; log_.size() > log_size; log_.pop_back()) {
    const auto [item, bin, type] = log_.back();
    if (item != kNone) {
      Shift(item, bin);
    } else {
      Toggle(bin);
      bins_[bin].type = type;
    }
  }
}

void Packing::Toggle(Index index) {
  Bin& bin = bins_[index];
  assert(bin.items.empty());
  const BinType& type = model_.types[bin.type];
  bin.open = !bin.open;
  bin.excess = Amounts{} - rooms_[bin.type];
  bin.members = type.members;
  bin.open ? open_.push_back(index) : void(std::erase(open_, index));
  free_room_ = bin.open ? free_room_ - bin.excess : free_room_ + bin.excess;
  const double sign = bin.open ? 1 : -1;
  if (type.supply != BinType::Supply::kRequired) price_ += sign * type.price;
  for (const auto& [limit, amount] : type.usage) usage_[limit] += sign * amount;
  coverage_.Add(type.commitments, sign * type.coverable);
}

void Packing::Shift(Index item, Index to) {
  const Item& it = model_.items[item];
  steps += 8;
  if (const Index from = std::exchange(bin_of_[item], to); from != kNone) {
    std::erase(bins_[from].items, item);
    bins_[from].excess = bins_[from].excess - it.size;
    free_room_ = free_room_ + it.size;
    if (from != it.home) Count(it, from, -1);
  }
  if (to != kNone) {
    bins_[to].items.push_back(item);
    bins_[to].excess = bins_[to].excess + it.size;
    free_room_ = free_room_ - it.size;
    if (to != it.home) Count(it, to, 1);
  }
}

void Packing::Count(const Item& item, Index index, int sign) {
  if (item.home != kNone) evictions_ += sign * static_cast<double>(item.evictions);
  Bin& bin = bins_[index];
  for (const Index member : model_.relations[item.relations].groups) {
    Group& group = groups_[member];
    if (group.topology != kNone) {
      const Index domain = DomainOf(group, bin.type);
      if (domain != kNone && domain != DomainOf(group, item.home)) group.counts[domain] += sign;
    } else if (sign > 0) {
      bin.members.push_back(member);
    } else {
      *std::find(bin.members.rbegin(), bin.members.rend(), member) = bin.members.back();
      bin.members.pop_back();
    }
  }
}

// The solution may be of a model that allowed more. What this one does not allow is left out.
void Packing::Adopt(const Solution& solution) {
  std::vector<Index> bins;
  for (const Index type : solution.type_of_bin) {
    const bool is_open = type == kNone || (type < existing_ && bins_[type].open);
    bins.push_back(is_open ? type : Open(type));
  }
  for (Index item = 0; item < std::min(std::ssize(bin_of_), std::ssize(solution.bin_of_item));
       ++item) {
    const Index bin =
        solution.bin_of_item[item] == kNone ? kNone : bins[solution.bin_of_item[item]];
    if (bin != kNone && bin != bin_of_[item] && Admits(item, bins_[bin].type)) Move(item, bin);
  }
}

Solution Packing::ToSolution() const {
  Solution solution = {{}, bin_of_};
  for (const Bin& bin : bins_) solution.type_of_bin.push_back(bin.open ? bin.type : kNone);
  return solution;
}

}  // namespace stowage::packing
