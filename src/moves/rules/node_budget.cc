#include "moves/nodes.h"
#include "moves/rule.h"

namespace stowage::moves::rules {
namespace {

Objection CheckNodeBudget(Facts& facts, engine::NodeIndex index) {
  const engine::Node& node = facts.cluster.node(index);
  const PoolPolicy* pool = facts.policy.PoolOf(node);
  if (pool == nullptr) return {};
  for (const NodeBudget& budget : pool->budgets) {
    if (budget.nodes.value != 0 || !budget.window.schedule.empty()) continue;
    // A node that a drain has emptied still goes as the underutilized node that it was.
    const bool covered =
        HasPodsToMove(facts.cluster, index)
            ? budget.covers_underused
            : budget.covers_empty && (budget.covers_underused || !IsDraining(node));
    if (covered) return "the policy has a budget of 0 nodes";
  }
  return {};
}

}  // namespace

const Rule kNodeBudget = {.reason = {"NodeBudget"}, .of_node = CheckNodeBudget};

}  // namespace stowage::moves::rules
