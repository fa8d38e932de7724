#include "fleet/packing.h"

#include <cmath>
#include <numeric>
#include <utility>

namespace stowage::fleet {

Packing::Packing(const Model& model)
    : model_(model), bin_of_(model.items.size(), kNone), usage_(model.limits.size()) {
  std::array<std::int64_t, kResources> steps{};
  for (const Item& item : model.items) {
    for (std::size_t r = 0; r < kResources; ++r)
      steps[r] = std::gcd(steps[r], static_cast<std::int64_t>(item.size[r]));
  }
  for (const Site& site : model.sites) {
    Amounts& room = rooms_.emplace_back();
    for (std::size_t r = 0; r < kResources; ++r) {
      const auto step = static_cast<double>(steps[r]);
      if (step > 0) room[r] = std::floor(std::max(site.room[r], 0.0) / step) * step;
    }
    if (!site.for_sale) bins_.push_back({existing_++});
  }
  for (const Index site : model.bought) bins_.push_back({site});
  // A node that is overfull today may keep what it has.
  std::vector<Amounts> loads(bins_.size());
  std::vector<bool> in_use(bins_.size());
  visits_.resize(bins_.size());
  residents_.resize(model.sites.size());
  for (const Item& item : model.items) {
    if (item.start == kNone) continue;
    loads[item.start] = loads[item.start] + item.size;
    in_use[item.start] = true;
  }
  for (Index site = 0; site < existing_; ++site) {
    std::ranges::transform(rooms_[site], loads[site], rooms_[site].begin(), std::ranges::max);
    if (model.sites[site].required || in_use[site]) Open(site);
  }
  for (Index bin = existing_; bin < std::ssize(bins_); ++bin) {
    if (in_use[bin]) Toggle(bin);
  }
  for (Index item = 0; item < std::ssize(model.items); ++item) {
    Move(item, model.items[item].start);
    if (model.items[item].home != kNone) residents_[model.items[item].home].push_back(item);
  }
  Commit();
}

bool Packing::IsLegal(Index item) {
  const Item& it = model_.items[item];
  const Index at = bin_of_[item];
  for (const Index group : it.groups) {
    auto members = std::ranges::count(model_.sites[bins_[at].site].groups, group);
    bool any_newcomer = false;
    for (const Index other : bins_[at].items) {
      if (std::ranges::count(model_.items[other].groups, group) == 0) continue;
      ++members;
      any_newcomer |= model_.items[other].home != at;
    }
    if (any_newcomer && members > model_.group_limits[group]) return false;
  }
  return it.home == kNone || it.home == at || at >= existing_ || !Receives(it.home, at);
}

// Whether some chain of moves leads from one bin to the other.
bool Packing::Receives(Index bin, Index from) {
  queue_.assign(1, bin);
  visits_[bin] = ++visit_;
  for (std::size_t next = 0; next < queue_.size(); ++next) {
    work_ += bins_[queue_[next]].items.size() / 2;
    for (const Index item : bins_[queue_[next]].items) {
      const Index home = model_.items[item].home;
      if (home == from) return true;
      if (home != kNone && std::exchange(visits_[home], visit_) != visit_) queue_.push_back(home);
    }
  }
  return false;
}

Index Packing::Open(Index site) {
  Index bin = site;
  if (site >= existing_) {
    for (bin = existing_; bin < std::ssize(bins_) && bins_[bin].open;) ++bin;
    if (bin == std::ssize(bins_)) bins_.emplace_back();
  }
  log_.push_back({kNone, bin, std::exchange(bins_[bin].site, site)});
  Toggle(bin);
  for (const Index item : residents_[site]) Move(item, bin);
  return bin;
}

void Packing::Close(Index bin) {
  log_.push_back({kNone, bin, bins_[bin].site});
  Toggle(bin);
}

void Packing::Move(Index item, Index bin) {
  log_.push_back({item, bin_of_[item]});
  Shift(item, bin);
}

void Packing::RollBack(std::size_t mark) {
  for (; log_.size() > mark; log_.pop_back()) {
    const auto [item, bin, site] = log_.back();
    if (item != kNone) {
      Shift(item, bin);
    } else {
      Toggle(bin);
      bins_[bin].site = site;
    }
  }
}

void Packing::Toggle(Index index) {
  Bin& bin = bins_[index];
  const Site& site = model_.sites[bin.site];
  bin.open = !bin.open;
  bin.excess = Amounts{} - rooms_[bin.site];
  bin.open ? open_.push_back(index) : void(std::erase(open_, index));
  free_room_ = bin.open ? free_room_ - bin.excess : free_room_ + bin.excess;
  const double sign = bin.open ? 1 : -1;
  if (!site.required) price_ += sign * site.price;
  for (std::size_t i = 0; i < site.usage.size(); ++i) usage_[i] += sign * site.usage[i];
}

void Packing::Shift(Index item, Index to) {
  const Item& it = model_.items[item];
  const auto evicted = [&](Index bin) {
    return it.home != kNone && bin != kNone && bin != it.home;
  };
  const Index from = std::exchange(bin_of_[item], to);
  evictions_ += (evicted(to) ? 1 : 0) - (evicted(from) ? 1 : 0);
  if (from != kNone) {
    std::erase(bins_[from].items, item);
    bins_[from].excess = bins_[from].excess - it.size;
    free_room_ = free_room_ + it.size;
  }
  if (to != kNone) {
    bins_[to].items.push_back(item);
    bins_[to].excess = bins_[to].excess + it.size;
    free_room_ = free_room_ - it.size;
  }
}

Solution Packing::ToSolution() const {
  Solution solution = {{}, bin_of_};
  for (const Bin& bin : bins_) solution.site_of_bin.push_back(bin.open ? bin.site : kNone);
  return solution;
}

}  // namespace stowage::fleet
