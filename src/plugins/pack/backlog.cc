#include "plugins/pack/backlog.h"

#include <algorithm>
#include <array>
#include <climits>
#include <tuple>
#include <utility>

#include "engine/devices/device_allocator.h"
#include "engine/state/pod_counts.h"
#include "packing/dimensions.h"
#include "packing/search.h"

namespace stowage::plugins::pack {
namespace {

using engine::PodId;
using packing::Index;

constexpr std::size_t kStepsForAPod = 40'000;
/// About a quarter of a second, for which binds wait.
constexpr std::size_t kMostSteps = 40'000'000;

bool NeedsOnlyRoom(const Cluster& cluster, const engine::Pod& pod) {
  const engine::PodShape& shape = *pod.shape;
  const auto has_terms = [](const auto* query) { return !query->terms.empty(); };
  return !cluster.device_allocator().Concerns(pod) && pod.claims.empty() && pod.disks.empty() &&
         shape.ports.empty() && shape.spread.empty() && shape.affinity.empty() &&
         shape.anti_affinity.empty() && shape.preferred_nodes.empty() &&
         std::ranges::none_of(cluster.counts().GroupOf(pod).queries, has_terms);
}

packing::Dimensions DimensionsOf(const Cluster& cluster, std::span<const PodId> pods) {
  std::map<std::string, std::size_t> askers = {{std::string(engine::kPods), pods.size()}};
  for (const PodId id : pods) {
    for (const auto& [name, amount] : cluster.pod(id).shape->requests) {
      if (amount > 0) ++askers[name];
    }
  }
  return packing::Dimensions(askers);
}

/// How many bins of that room the items could need: no two of them could be merged.
double MostBins(const packing::Amounts& load, const packing::Amounts& room) {
  double bins = 0;
  for (std::size_t r = 0; r < packing::kResources; ++r) bins += room[r] > 0 ? load[r] / room[r] : 0;
  return 2 * bins + 1;
}

/// Returns the node of each type, and numbers the sets of types to match. Full nodes and needless
/// twins of unused ones are left out, so that the search's work follows the backlog's size and not
/// the cluster's.
std::vector<NodeIndex> AddNodes(const Cluster& cluster, const packing::Dimensions& dimensions,
                                packing::Model& model) {
  using Supply = packing::BinType::Supply;
  packing::Amounts load{};
  packing::Amounts least = model.items.front().size;
  for (const packing::Item& item : model.items) {
    load = load + item.size;
    std::ranges::transform(least, item.size, least.begin(), std::ranges::min);
  }
  std::vector<std::size_t> pools(cluster.columns().size());
  for (std::size_t set = 0; set < model.type_sets.size(); ++set) {
    for (const NodeIndex node : model.type_sets[set]) pools[node] = 31 * pools[node] + set;
  }

  std::vector<NodeIndex> nodes;
  absl::flat_hash_map<std::tuple<std::array<double, packing::kResources>, double, std::size_t>, int>
      twins;
  for (const NodeIndex node : cluster.nodes()) {
    const packing::Amounts room = dimensions.Collect([&](const std::string& name) {
      return std::max<std::int64_t>(cluster.columns().Of(name).Free(node), 0);
    });
    if (pools[node] == 0 || !Covers(room, least)) continue;
    // A node that is in use costs nothing more.
    const bool in_use = cluster.nodes_in_use().Has(node);
    const double price = cluster.PriceOf(node).hourly;
    if (!in_use && ++twins[{room, price, pools[node]}] > MostBins(load, room)) continue;
    nodes.push_back(node);
    model.types.push_back({.supply = in_use ? Supply::kRequired : Supply::kOptional,
                           .room = room,
                           .price = price,
                           .pool = pools[node]});
  }
  for (packing::TypeSet& set : model.type_sets) {
    const NodeSet eligible = std::exchange(set, {});
    for (NodeIndex type = 0; type < nodes.size(); ++type)
      set.Assign(type, eligible.Has(nodes[type]));
  }
  return nodes;
}

}  // namespace

Layout LayOut(std::span<const PodId> backlog, engine::Rehearsal& rehearsal) {
  const Cluster& cluster = rehearsal.cluster();
  const engine::Trial trial(rehearsal.cluster());
  const packing::Dimensions dimensions = DimensionsOf(cluster, backlog);
  Layout layout;
  packing::Model model;
  std::vector<PodId> pods;
  absl::flat_hash_map<NodeSet, Index, packing::TypeSetHash> sets;
  absl::flat_hash_map<const engine::Owned*, Index> relations = {{nullptr, 0}};
  for (const PodId id : backlog) {
    const NodeSet* eligible =
        NeedsOnlyRoom(cluster, cluster.pod(id)) ? &rehearsal.Eligible(id) : nullptr;
    // A pod with one node to go to, as a DaemonSet's, leaves nothing to plan.
    if (eligible == nullptr || eligible->size() <= 1) {
      if (const NodeIndex node = rehearsal.Place(id); node != engine::kNoNode) layout[id] = node;
      continue;
    }
    const auto [set, is_new] = sets.try_emplace(*eligible, model.type_sets.size());
    if (is_new) model.type_sets.push_back(*eligible);
    // Replicas land apart where that costs nothing.
    const auto [replicas, added] =
        relations.try_emplace(cluster.OwnerOf(id), model.relations.size());
    if (added) {
      const auto group = static_cast<Index>(model.groups.size());
      model.groups.emplace_back();
      model.relations.push_back({{group}, {{group, INT_MAX}}});
    }
    model.items.push_back({.size = dimensions.SizeOf(*cluster.pod(pods.emplace_back(id)).shape),
                           .admits = set->second,
                           .relations = replicas->second});
  }
  if (pods.empty()) return layout;

  const std::vector<NodeIndex> nodes = AddNodes(cluster, dimensions, model);
  const packing::Solution solution =
      packing::Optimise(model, std::min(kStepsForAPod * pods.size(), kMostSteps));
  for (std::size_t i = 0; i < pods.size(); ++i) {
    if (solution.bin_of_item[i] != packing::kNone) layout[pods[i]] = nodes[solution.bin_of_item[i]];
  }
  return layout;
}

}  // namespace stowage::plugins::pack
