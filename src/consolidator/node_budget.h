#pragma once

#include <stowage/time.h>

#include "engine/cluster.h"
#include "planner/policy.h"

namespace stowage::consolidator {

/// How many nodes may drain at once, for a drain of each kind to start. A plain value.
struct DrainLimits {
  int empty = 0;
  int underused = 0;
};

/// The strictest of the budgets that hold at `now`. Percentages are of the nodes that the policy
/// selects.
DrainLimits LimitsAt(const planner::Policy& policy, const engine::Cluster& cluster, Time now);

}  // namespace stowage::consolidator
