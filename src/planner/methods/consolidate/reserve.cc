#include "planner/methods/consolidate/reserve.h"

#include <algorithm>
#include <map>

#include "engine/state/node_lookup.h"

namespace stowage::planner {
namespace {

using packing::Amounts;
using packing::Index;

/// Some types, and the pods that can run on no others.
struct Pool {
  engine::NodeSet types;
  Amounts load{};
};

/// First all types, and then those of each pool if there are several.
std::vector<Pool> FindPools(const Problem& problem, const std::set<engine::PodId>& excused,
                            const packing::Model& model) {
  Pool all;
  std::map<std::size_t, Pool> pools;
  for (engine::NodeIndex type = 0; type < model.types.size(); ++type) {
    if (model.types[type].supply != packing::BinType::Supply::kForSale &&
        !problem.receivers.Has(type))
      continue;
    all.types.Add(type);
    pools[model.types[type].pool].types.Add(type);
  }
  for (const auto& [first, end] : RunsOf(problem.tenants)) {
    const engine::PodId id = problem.tenants[first].subject.id;
    const Result<const engine::NodeSet*> eligible = problem.ProfileOf(id).Eligible(id);
    engine::NodeSet elsewhere = eligible ? **eligible : engine::NodeSet();
    Pool& pool = pools[model.types[problem.tenants[first].subject.source].pool];
    const bool confined = ((elsewhere &= problem.receivers) -= pool.types).empty();
    for (TenantId pod = first; pod < end; ++pod) {
      if (excused.contains(problem.tenants[pod].subject.id)) continue;
      all.load = all.load + model.items[pod].size;
      if (confined) pool.load = pool.load + model.items[pod].size;
    }
  }
  std::vector<Pool> result = {all};
  for (const auto& [name, pool] : pools) {
    if (pool.load != Amounts{} && pool.types != all.types) result.push_back(pool);
  }
  return result;
}

/// The open bins of these types must have that much room, or as much as they have today. None
/// counts for more than `most`.
void Require(const Translation& translation, const engine::NodeSet& types, const Amounts& room,
             const Amounts& most, packing::Model& model) {
  // After a loss, pods go wherever their requests fit.
  for (std::size_t r = 0; r < translation.dimensions.names().size(); ++r) {
    if (room[r] == 0) continue;
    double today = 0;
    for (const engine::NodeIndex index : types) {
      packing::BinType& type = model.types[index];
      type.usage.push_back(
          {static_cast<Index>(model.limits.size()), -std::min(type.room[r], most[r])});
      today += type.supply == packing::BinType::Supply::kForSale ? 0 : type.room[r];
    }
    model.limits.push_back(-std::min(room[r], today));
  }
}

}  // namespace

void ReserveRoom(const Problem& problem, const Translation& translation,
                 const std::set<engine::PodId>& excused, packing::Model& model) {
  using Survive = moves::Policy::Survive;
  const Survive scope = problem.policy.survive;
  if (scope == Survive::kNone) return;
  std::map<std::string, engine::NodeSet> zones;
  for (const engine::NodeIndex node : problem.receivers)
    zones[pricing::OfferingName::Of(problem.cluster.node(node)).zone].Add(node);
  if (scope == Survive::kZone && zones.size() < 2) return;
  for (auto type = static_cast<engine::NodeIndex>(translation.slots);
       const auto* offering : translation.offerings)
    zones[pricing::OfferingName::Of(*offering->node).zone].Add(type++);

  for (const auto& [types, load] : FindPools(problem, excused, model)) {
    Amounts largest{};
    for (const engine::NodeIndex type : types) {
      if (scope == Survive::kZone || type < translation.slots)
        largest = Max(largest, model.types[type].room);
    }
    if (scope == Survive::kNode) {
      // No node can lose more than all the pods.
      std::ranges::transform(largest, load, largest.begin(), std::ranges::min);
      Require(translation, types, load + largest, largest, model);
      continue;
    }
    for (const auto& [name, zone] : zones)
      Require(translation, engine::NodeSet(types) -= zone, load, largest, model);
  }
}

}  // namespace stowage::planner
