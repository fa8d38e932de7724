#include "packing/search.h"

#include <map>
#include <optional>
#include <random>

#include <gmock/gmock.h>

#include "packing/bound.h"
#include "world/property.h"

namespace stowage::packing {
namespace {

using Supply = BinType::Supply;
using Freedom = Item::Freedom;

constexpr Index kExisting = 4;

/// Four bins that hold their items, two types for sale under a limit, and one group to keep apart.
/// Every other model has two commitments that overlap.
Model RandomModel(std::uint32_t seed) {
  std::mt19937 random(seed);
  const auto below = [&](unsigned limit) { return static_cast<double>(random() % limit); };
  Model model = {.groups = {Group()}, .limits = {1}, .eviction_price = 0.01};
  model.relations.push_back({{0}, {{0, 0}}});
  for (Index type = 0; type < kExisting + 2; ++type) {
    const Supply supply = type >= kExisting ? Supply::kForSale
                          : below(5) == 0   ? Supply::kRequired
                                            : Supply::kOptional;
    model.types.push_back({supply, {{8 + below(12), 8 + below(12)}}, 1 + below(8)});
    if (type >= kExisting) model.types.back().usage = {{0, 1}};
  }
  if (seed % 2 == 1) {
    model.commitments = {{below(8)}, {below(8)}};
    for (BinType& type : model.types) {
      type.commitments = random() % 4;
      type.coverable = type.commitments == 0 ? 0 : type.price - 0.5;
    }
  }
  for (Index item = 0; item < 6; ++item) {
    TypeSet& admits = model.type_sets.emplace_back();
    for (engine::NodeIndex type = 0; type < model.types.size(); ++type)
      admits.Assign(type, below(5) > 0);
    const Index home = item % kExisting;
    model.items.push_back({.size = {{1 + below(4), below(5)}},
                           .home = home,
                           .admits = item + 1,
                           .relations = item < 2 ? 1 : 0,
                           .freedom = below(2) == 0 ? Freedom::kFree : Freedom::kAnchored});
    if (item < 2) model.types[home].members = {0};
  }
  return model;
}

/// Nothing if the items' bins break the model. Bins past those that exist are of `bought`.
std::optional<double> CostOf(const Model& model, const std::vector<Index>& bins, Index bought) {
  const auto type_of = [&](Index bin) { return bin < kExisting ? bin : bought; };
  std::map<Index, Amounts> loads;
  double cost = 0;
  for (std::size_t i = 0; i < bins.size(); ++i)
    loads[bins[i]] = loads[bins[i]] + model.items[i].size;
  engine::CoverableUse use = UseOfExisting(model, Supply::kRequired);
  cost += Covered(model.commitments, use);
  for (const auto& [bin, load] : loads) {
    const BinType& type = model.types[type_of(bin)];
    if (!Covers(type.room, load)) return std::nullopt;
    if (type.supply == Supply::kRequired) continue;
    cost += type.price;
    use[type.commitments] += type.coverable;
  }
  cost -= Covered(model.commitments, use);
  for (std::size_t i = 0; i < bins.size(); ++i) {
    const Item& item = model.items[i];
    if (bins[i] == item.home) continue;
    const bool home_stays =
        loads.contains(item.home) || model.types[item.home].supply == Supply::kRequired;
    const bool meets_fellow =
        i < 2 && (bins[i] == bins[1 - i] || bins[i] == model.items[1 - i].home);
    if (!model.type_sets[item.admits].Has(type_of(bins[i])) || meets_fellow ||
        (home_stays && item.freedom != Freedom::kFree))
      return std::nullopt;
    cost += model.eviction_price;
  }
  return cost;
}

double LeastCost(const Model& model, std::vector<Index>& bins) {
  double least = 1e9;
  if (bins.size() == model.items.size()) {
    for (const Index bought : {kExisting, kExisting + 1})
      least = std::min(least, CostOf(model, bins, bought).value_or(least));
    return least;
  }
  for (Index bin = 0; bin <= kExisting; ++bin) {
    bins.push_back(bin);
    least = std::min(least, LeastCost(model, bins));
    bins.pop_back();
  }
  return least;
}

TEST(Search, KeepsToTheModelAndNearlyAlwaysMatchesExhaustiveSearch) {
  int models = 0;
  int misses = 0;
  test::ForSeeds(40, [&](std::uint32_t seed) {
    const Model model = RandomModel(seed);
    Solution solution = Optimise(model, 1'000'000);
    std::vector<Index> bought(solution.type_of_bin.begin() + kExisting, solution.type_of_bin.end());
    std::erase(bought, kNone);
    ASSERT_LE(bought.size(), 1);
    const std::optional<double> cost =
        CostOf(model, solution.bin_of_item, bought.empty() ? kNone : bought[0]);
    ASSERT_TRUE(cost);
    std::vector<Index> bins;
    const double least = LeastCost(model, bins);
    EXPECT_LE(Relax(model).bound, least + 1e-9);
    ++models;
    misses += *cost > least + 1e-9 ? 1 : 0;
  });
  EXPECT_LE(misses * 10, models);
}

TEST(Search, BeginsWithLargeBinsWhereSmallOnesWouldStayPartlyEmpty) {
  Model model;
  model.types = {{Supply::kForSale, {{40}}, 1}, {Supply::kForSale, {{160}}, 4.2}};
  model.type_sets.emplace_back().SetWord(0, 0b11);
  model.items.assign(600, {.size = {{30}}, .admits = 1});
  model.items.push_back({.size = {{1}}, .admits = 1});
  EXPECT_EQ(std::ranges::count(Optimise(model, 0).type_of_bin, 1), 120);
}

// Only the large items can fill the large bins, which have no more slots than the small ones.
TEST(Search, BeginsNearTheBoundWithManyBinsOfEachType) {
  Model model;
  model.types = {{Supply::kForSale, {{400, 10}}, 3.8}, {Supply::kForSale, {{100, 10}}, 1}};
  model.type_sets.emplace_back().SetWord(0, 0b11);
  model.items.assign(2000, {.size = {{40, 1}}, .admits = 1});
  model.items.insert(model.items.end(), 2000, {.size = {{10, 1}}, .admits = 1});
  double cost = 0;
  for (const Index type : Optimise(model, 0).type_of_bin)
    cost += type == kNone ? 0 : model.types[type].price;
  EXPECT_LE(cost, 1.05 * Relax(model).bound);
}

TEST(Bound, CountsMemoryOnlyBesideTheCpuThatItNeeds) {
  Model model;
  model.types = {{Supply::kForSale, {{8, 2}}, 1}, {Supply::kForSale, {{2, 8}}, 1}};
  model.type_sets.emplace_back().SetWord(0, 0b11);
  model.items.assign(100, {.size = {{1, 1}}, .admits = 1});
  EXPECT_NEAR(Relax(model).bound, 50, 0.1);
}

}  // namespace
}  // namespace stowage::packing
