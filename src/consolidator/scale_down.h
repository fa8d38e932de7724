#pragma once

// Which replicas a Deployment's next scale-downs will take. Its ReplicaSet takes the youngest,
// unless their `pod-deletion-cost` says otherwise, and so Stowage can have whole nodes run empty.

#include <cstdint>
#include <map>
#include <vector>

#include "engine/state/cluster.h"

namespace stowage::consolidator {

/// By Deployment: how many replicas it has beyond what it had at its recent trough.
using Surplus = std::map<engine::ObjectName, std::int32_t>;
/// For each of those Deployments, up to that many pods, in the order in which they go.
using Departures = std::map<engine::ObjectName, std::vector<engine::PodId>>;

/// As the ReplicaSets would choose now.
Departures ForeseeDepartures(const engine::Cluster& cluster, const Surplus& surplus);

/// So that the worst-used nodes empty first, and each workload stays as spread as it must. A
/// workload whose owner sets deletion costs is left as it is.
Departures ChooseDepartures(const engine::Cluster& cluster, const Surplus& surplus);

/// Stowage's own deletion costs lie in a range of their own, which tells them from an owner's.
inline constexpr std::int32_t kHighestOwnCost = -1'000'001;
inline constexpr std::int32_t kMostOwnCosts = 10'000;
inline bool IsOwnCost(std::int32_t cost) {
  return cost <= kHighestOwnCost && cost > kHighestOwnCost - kMostOwnCosts;
}
std::int32_t CountOwnCosts(const engine::Cluster& cluster, const engine::ObjectName& workload);
bool OwnerSetsCosts(const engine::Cluster& cluster, const engine::ObjectName& workload);

}  // namespace stowage::consolidator
