#include "consolidator/node_budget.h"

#include <algorithm>
#include <limits>

#include <stowage/cron.h>

namespace stowage::consolidator {
namespace {

bool BudgetHolds(const planner::NodeBudget& budget, Time now) {
  if (budget.schedule.empty()) return true;
  const Result<CronSchedule> schedule = CronSchedule::Parse(budget.schedule);
  return !schedule || schedule->Next(now - budget.duration) <= now;
}

}  // namespace

DrainLimits LimitsAt(const planner::Policy& policy, const engine::Cluster& cluster, Time now) {
  int selected = 0;
  for (const engine::NodeIndex node : cluster.nodes()) {
    if (policy.node_selector.Matches(cluster.node(node).labels)) ++selected;
  }
  DrainLimits limits = {std::numeric_limits<int>::max(), std::numeric_limits<int>::max()};
  for (const planner::NodeBudget& budget : policy.budgets) {
    if (!BudgetHolds(budget, now)) continue;
    const int nodes = budget.nodes.Of(selected);
    if (budget.covers_empty) limits.empty = std::min(limits.empty, nodes);
    if (budget.covers_underused) limits.underused = std::min(limits.underused, nodes);
  }
  return limits;
}

}  // namespace stowage::consolidator
