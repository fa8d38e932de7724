#include "consolidator/node_budget.h"

#include <algorithm>
#include <limits>

namespace stowage::consolidator {

DrainLimits LimitsAt(const moves::Policy& policy, const moves::PoolPolicy& pool,
                     const engine::Cluster& cluster, Time now) {
  int selected = 0;
  for (const engine::NodeIndex node : cluster.nodes()) {
    if (policy.PoolOf(cluster.node(node)) == &pool) ++selected;
  }
  DrainLimits limits = {std::numeric_limits<int>::max(), std::numeric_limits<int>::max()};
  for (const moves::NodeBudget& budget : pool.budgets) {
    if (!budget.window.Holds(now)) continue;
    const int nodes = budget.nodes.Of(selected);
    if (budget.covers_empty) limits.empty = std::min(limits.empty, nodes);
    if (budget.covers_underused) limits.underused = std::min(limits.underused, nodes);
  }
  return limits;
}

}  // namespace stowage::consolidator
