#include "moves/repairs.h"

#include <algorithm>

#include "engine/state/pod_counts.h"
#include "moves/capacity.h"
#include "moves/known/glob.h"

namespace stowage::moves {
namespace {

// The mean of the nodes' own shares would shift with each move between nodes of different sizes.
double MeanShare(const engine::Cluster& cluster, const Band& band) {
  const std::vector<std::int64_t> loads =
      LoadsAsFound(cluster, [&](const engine::Pod& pod) { return band.RequestOf(*pod.shape); });
  double requested = 0;
  double room = 0;
  for (const engine::NodeIndex node : cluster.nodes()) {
    const std::int64_t allocatable = band.Of(cluster.node(node), 1);
    if (allocatable == 0 || cluster.node(node).for_sale) continue;
    requested += static_cast<double>(loads[node]);
    room += static_cast<double>(allocatable);
  }
  return requested / std::max(room, 1.0);
}

}  // namespace

bool RepairPolicy::Selects(const engine::Cluster& cluster, const engine::Pod& pod) const {
  const auto lists_owner = [&](const std::vector<std::string>& kinds) {
    return pod.traits->controller && std::ranges::count(kinds, pod.traits->controller->kind) > 0;
  };
  return (namespaces.empty() || MatchesAnyGlob(namespaces, pod.namespace_name())) &&
         !MatchesAnyGlob(excluded_namespaces, pod.namespace_name()) &&
         pod_selector.Matches(pod.traits->labels) &&
         (namespace_selector.requirements.empty() ||
          cluster.counts().Matches({Selector(), {}, namespace_selector}, *pod.traits)) &&
         (!priority_threshold || pod.shape->priority < *priority_threshold) &&
         (owner_kinds.empty() || lists_owner(owner_kinds)) && !lists_owner(excluded_owner_kinds);
}

std::vector<Band> BandsOf(const engine::Cluster& cluster, const RepairPolicy& balance) {
  std::vector<Band> bands;
  for (const auto& [resource, target] : balance.target_thresholds) {
    Band& band =
        bands.emplace_back(Band{resource, balance.thresholds.at(resource) / 100, target / 100});
    if (!balance.from_mean) continue;
    const double mean = MeanShare(cluster, band);
    band.low = std::max(mean - band.low, 0.0);
    band.high = std::min(mean + band.high, 1.0);
  }
  return bands;
}

std::int64_t UseAllowed(const Percentages& limits, const engine::Node& node,
                        std::string_view resource) {
  const auto limit = limits.find(std::string(resource));
  return Band{std::string(resource)}.Of(node, limit == limits.end() ? 1 : limit->second / 100);
}

}  // namespace stowage::moves
