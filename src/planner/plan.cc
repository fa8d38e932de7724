#include "planner/plan.h"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "planner/blockers.h"
#include "planner/search.h"

namespace stowage::planner {
namespace {

/// About a second's work. The first draft is always finished, however long it takes.
constexpr std::size_t kStepBudget = 100'000;

Hindrance WhyKept(const Problem& problem, const Draft& draft, engine::NodeIndex node,
                  std::size_t received) {
  if (const auto found = problem.hindered.find(node); found != problem.hindered.end())
    return found->second;
  if (received > 0) {
    return {"Destination",
            fmt::format("receives {} moved pod{}", received, received == 1 ? "" : "s")};
  }
  if (const auto found = draft.pending.find(node); found != draft.pending.end()) {
    const engine::PodPtr& pod = problem.cluster.pod_ptr(found->second);
    return {"PendingPods", fmt::format("is needed for the pending pod {}", pod->Key()), pod};
  }
  if (const auto found = draft.failures.find(node); found != draft.failures.end())
    return found->second;
  return {"PluginError", "a plugin gave different answers to the same question"};
}

}  // namespace

Plan MakePlan(engine::Cluster& cluster, const engine::Profiles& profiles, const Policy& policy,
              const PlanOptions& options) {
  const Problem problem(cluster, profiles, policy, options);
  SearchResult found = Search(problem, kStepBudget, options.progress);

  Plan plan;
  if (options.price_blockers) plan.blockers = PriceBlockers(problem, options, found);
  plan.evictions = found.best.evictions;
  plan.drains = std::move(found.best.drains);

  engine::NodeSet drained;
  std::map<engine::NodeIndex, std::size_t> received;
  for (const Drain& drain : plan.drains) {
    drained.Add(drain.node);
    for (const Move& move : drain.moves) ++received[move.to];
  }
  for (const engine::NodeIndex node : cluster.NodesByName()) {
    ++plan.nodes;
    plan.hourly_cost += cluster.PriceOf(node).hourly;
    if (drained.Has(node)) continue;
    plan.hourly_cost_after += cluster.PriceOf(node).hourly;
    Hindrance why = WhyKept(problem, found.best, node, received[node]);
    plan.kept.push_back({node, std::move(why.reason), std::move(why.pod), std::move(why.message)});
  }
  // The bound assumes that pods need room, which a profile may have switched off.
  plan.hourly_cost_bound =
      std::clamp(plan.hourly_cost - found.saving_bound, 0.0, plan.hourly_cost_after);
  return plan;
}

}  // namespace stowage::planner
