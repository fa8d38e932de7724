#pragma once

// Which replicas a Deployment's next scale-downs will take. Its ReplicaSet takes the youngest,
// unless their `pod-deletion-cost` says otherwise, and so Stowage can have whole nodes run empty.

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "engine/state/cluster.h"
#include "moves/policy.h"

namespace stowage::consolidator {

/// By Deployment: how many replicas it has beyond what it had at its recent trough.
using Surplus = std::map<engine::ObjectName, std::int32_t>;
/// For each of those Deployments, up to that many pods, in the order in which they go.
using Departures = std::map<engine::ObjectName, std::vector<engine::PodId>>;

/// As the ReplicaSets would choose now.
Departures ForeseeDepartures(const engine::Cluster& cluster, const Surplus& surplus);

/// So that the worst-used nodes empty first, and each workload stays as spread as it must. No pod
/// is chosen that opts out, that the policy leaves alone, or whose workload sets costs of its own.
Departures ChooseDepartures(const engine::Cluster& cluster, const moves::Policy& policy, Time now,
                            const Surplus& surplus);

/// Stowage's own deletion costs lie in a range of their own, which tells them from an owner's.
inline constexpr std::int32_t kHighestOwnCost = -1'000'001;
inline constexpr std::int32_t kMostOwnCosts = 10'000;
inline bool IsOwnCost(std::int32_t cost) {
  return cost <= kHighestOwnCost && cost > kHighestOwnCost - kMostOwnCosts;
}
/// Own costs that rise, for pods in the order in which they go. Each change is a write to a pod, so
/// as many as can keep the cost that they have, and new ones leave gaps for those to come.
std::vector<std::int32_t> NumberCosts(std::span<const std::int32_t> present);
std::int32_t CountOwnCosts(const engine::Cluster& cluster, const engine::ObjectName& workload);

}  // namespace stowage::consolidator
