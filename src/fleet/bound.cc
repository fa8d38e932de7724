// A linear program with a row for each size of item and each kind of site that is limited in
// number. Its columns are ways to fill one site, generated from its prices. Any prices give a valid
// bound, so stopping early only loosens it.
#include "fleet/bound.h"

#include <cmath>
#include <map>

#include "engine/linear_program.h"

namespace stowage::fleet {
namespace {

using engine::LinearProgram;

constexpr std::size_t kMostSizes = 96;
constexpr std::size_t kMostLoads = 8000;

/// All the items of one size, or what the rare sizes take of one resource.
struct Demand {
  Amounts size{};  ///< Of one. Zero for the rest of a resource, which any site can take.
  Amounts total{};
};

/// Sites that are alike, at their least price and most room.
struct Supply {
  Amounts room{};
  double price = 0;
  double count = 0;  ///< 0 for any number.
};

Amounts TotalOf(const Model& model) {
  Amounts total{};
  for (const Item& item : model.items) total = total + item.size;
  return total;
}

std::vector<Demand> DemandsOf(const Model& model, std::size_t most_sizes) {
  std::map<Amounts, Amounts> totals;
  for (const Item& item : model.items) totals[item.size] = totals[item.size] + item.size;
  std::vector<Demand> demands;
  for (const auto& [size, total] : totals) {
    if (size != Amounts{}) demands.push_back({size, total});
  }
  Amounts shares = TotalOf(model);
  for (double& share : shares) share = 1 / std::max(share, 1.0);
  std::ranges::stable_sort(demands, std::greater(),
                           [&](const Demand& demand) { return Weigh(demand.total, shares); });
  Amounts rest{};
  for (; demands.size() > most_sizes; demands.pop_back()) rest = rest + demands.back().total;
  for (std::size_t r = 0; r < kResources; ++r) {
    if (rest[r] > 0) demands.emplace_back().total[r] = rest[r];
  }
  return demands;
}

std::vector<Supply> SuppliesOf(const Model& model) {
  Supply paid = {.count = 1};
  std::map<std::int64_t, Supply> by_price;
  std::vector<Supply> for_sale;
  for (const Site& site : model.sites) {
    if (site.for_sale) {
      for_sale.push_back({site.room, site.price});
    } else if (site.required) {
      paid.room = paid.room + site.room;
    } else {
      Supply& alike = by_price[std::llround(std::log(site.price + 1e-9) * 200)];
      std::ranges::transform(alike.room, site.room, alike.room.begin(), std::ranges::max);
      alike.price = ++alike.count == 1 ? site.price : std::min(alike.price, site.price);
    }
  }
  std::vector<Supply> supplies = {paid};
  for (const auto& [grade, alike] : by_price) supplies.push_back(alike);
  std::ranges::stable_sort(for_sale, {}, &Supply::price);
  for (const Supply& offer : for_sale) {
    const auto better = [&](const Supply& other) {
      return other.count == 0 && Covers(other.room, offer.room);
    };
    if (std::ranges::none_of(supplies, better)) supplies.push_back(offer);
  }
  return supplies;
}

/// The share of each demand in a load of one site, and its value.
struct Load {
  std::vector<LinearProgram::Entry> shares;
  double value = 0;
};

// Each resource has a second row. Where the largest item fits only k times, the room is k + 1 equal
// parts, and the items can exceed no more than k of them.
Load BestLoad(const Amounts& room, const std::vector<Demand>& demands,
              const std::vector<double>& values) {
  Load load;
  Amounts largest{};
  for (std::size_t i = 0; i < demands.size(); ++i) {
    if (values[i] <= 0 || !Covers(room, demands[i].size)) continue;
    load.shares.push_back({i});
    std::ranges::transform(largest, demands[i].size, largest.begin(), std::ranges::max);
  }
  LinearProgram program(std::vector<LinearProgram::Row>(2 * kResources, {1}));
  for (const LinearProgram::Entry& share : load.shares) {
    const auto& [size, total] = demands[share.row];
    std::vector<LinearProgram::Entry> entries;
    for (std::size_t r = 0; r < kResources; ++r) {
      if (total[r] > 0) entries.push_back({r, total[r] / std::max(room[r], 1e-3)});
      if (size[r] == 0) continue;
      const double times = std::floor(room[r] / largest[r]);
      const double parts = std::ceil(size[r] * (times + 1) / room[r] - 1e-9) - 1;
      if (parts > 0) entries.push_back({kResources + r, total[r] / size[r] * parts / times});
    }
    program.AddColumn(-values[share.row], std::move(entries));
  }
  program.Solve();
  load.value = -program.cost();
  const std::vector<double> shares = program.values();
  for (std::size_t i = 0; i < shares.size(); ++i) load.shares[i].value = shares[i];
  std::erase_if(load.shares, [](const LinearProgram::Entry& share) { return share.value <= 0; });
  return load;
}

struct Relaxation {
  double price = 0;
  std::vector<double> values;  ///< What each demand adds to it.
};

Relaxation Relax(const std::vector<Demand>& demands, const std::vector<Supply>& supplies,
                 std::size_t items) {
  double dearest = 1e-9;
  for (const Supply& supply : supplies) dearest = std::max(dearest, supply.price);
  std::vector<LinearProgram::Row> rows(demands.size(),
                                       {1, dearest * static_cast<double>(items), true});
  for (const Supply& supply : supplies) {
    if (supply.count > 0) rows.push_back({supply.count});
  }
  LinearProgram program(rows);
  Relaxation best = {0, std::vector<double>(demands.size())};
  for (std::size_t rounds = std::clamp<std::size_t>(kMostLoads / supplies.size(), 30, 400);
       rounds > 0 && best.price < program.cost() * (1 - 1e-4); --rounds) {
    std::vector<double> values = program.duals();
    double total = 0;
    for (std::size_t i = 0; i < demands.size(); ++i) total += values[i] = std::max(values[i], 0.0);
    // The values are scaled down until no site that is for sale would make a profit.
    double scale = 1;
    std::vector<double> loads;
    for (const Supply& supply : supplies) {
      const std::size_t row = demands.size() + loads.size();
      auto [load, value] = BestLoad(supply.room, demands, values);
      if (supply.count > 0) {
        loads.push_back(value);
        load.push_back({row, 1});
        value += values[row];
      } else if (value > supply.price) {
        scale = std::min(scale, supply.price / value);
      }
      if (value > supply.price) program.AddColumn(supply.price, std::move(load));
    }
    double price = scale * total;
    for (std::size_t i = 0; i < loads.size(); ++i)
      price -= supplies[i].count * std::max(0.0, scale * loads[i] - supplies[i].price);
    for (double& value : values) value *= scale;
    if (price > best.price) best = {price, std::move(values)};
    program.Solve();
  }
  return best;
}

}  // namespace

Appraisal Appraise(const Model& model) {
  const std::vector<Supply> supplies = SuppliesOf(model);
  std::vector<Demand> demands;
  Relaxation best = {-1};
  // The coarse program is sure to be solved in the time, and the fine one is tighter.
  for (const std::size_t sizes : {std::size_t{0}, kMostSizes}) {
    std::vector<Demand> these = DemandsOf(model, sizes);
    Relaxation relaxation = Relax(these, supplies, model.items.size());
    if (relaxation.price <= best.price * (1 + 1e-3)) continue;
    best = std::move(relaxation);
    demands = std::move(these);
  }

  std::map<Amounts, double> by_size;
  Amounts rates{};
  for (std::size_t i = 0; i < demands.size(); ++i) {
    const auto& [size, total] = demands[i];
    const auto r = static_cast<std::size_t>(std::ranges::max_element(total) - total.begin());
    (size[r] > 0 ? by_size[size] : rates[r]) = best.values[i] * std::max(size[r], 1.0) / total[r];
  }
  Appraisal appraisal = {best.price};
  for (const Item& item : model.items)
    appraisal.items.push_back(
        by_size.try_emplace(item.size, Weigh(item.size, rates)).first->second);
  std::map<Amounts, double> by_room;
  for (const Site& site : model.sites) {
    const auto [entry, added] = by_room.try_emplace(site.room);
    if (added) entry->second = BestLoad(site.room, demands, best.values).value;
    appraisal.sites.push_back(entry->second);
  }
  return appraisal;
}

}  // namespace stowage::fleet
