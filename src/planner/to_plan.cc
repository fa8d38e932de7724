#include "planner/to_plan.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/format.h>

#include "api/text.h"

namespace stowage::planner {
namespace {

moves::Blocker WhyKept(const Problem& problem, const Outcome& outcome, engine::NodeIndex node,
                       std::size_t received) {
  if (const auto found = problem.hindered.find(node); found != problem.hindered.end())
    return found->second;
  if (received > 0) return {&kDestination, "receives " + api::Counted(received, "moved pod")};
  if (const auto found = outcome.pending.find(node); found != outcome.pending.end()) {
    const engine::PodPtr& pod = problem.cluster.pod_ptr(found->second);
    return {&kPendingPods,
            pod->node_name.empty() ? fmt::format("is needed for the pending pod {}", pod->Key())
                                   : fmt::format("is needed for {}, whose node {} is being removed",
                                                 pod->Key(), pod->node_name),
            pod};
  }
  if (const auto found = outcome.failures.find(node); found != outcome.failures.end())
    return found->second;
  return {&moves::kPluginError, "a plugin gave different answers to the same question"};
}

Move ToMove(const Problem& problem, const Target& target, const std::string& drain,
            std::string_view reason) {
  const moves::Subject& subject = problem.tenants[target.pod].subject;
  // Only where that rule is waived does a pod without a controller move.
  const bool is_bare = subject.workload == nullptr;
  return {problem.cluster.pod_ptr(subject.id),
          is_bare ? nullptr : subject.workload->id,
          target.to->name,
          drain,
          subject.method,
          subject.steered,
          is_bare ? moves::Spread::kOneNode : subject.workload->spread,
          std::string(reason)};
}

}  // namespace

Plan ToPlan(const Problem& problem, const Outcome& outcome) {
  const engine::Cluster& cluster = problem.cluster;
  Plan plan = {.evictions = outcome.Evictions(),
               .hourly_cost = problem.bill.total(),
               .hourly_cost_after = std::max(problem.bill.total() - outcome.Saving(), 0.0),
               .estimated = !outcome.replayed};
  absl::flat_hash_map<const engine::Node*, std::size_t> arrivals;
  absl::flat_hash_map<const engine::Node*, engine::Resources> loads;
  for (const auto& [move, reason] : outcome.repairs) {
    plan.repairs.push_back(ToMove(problem, move, "", reason));
    plan.repairs.back().method =
        problem.mobility.ForRepair(problem.tenants[move.pod].subject, reason).method;
    ++arrivals[move.to.get()];
  }
  engine::NodeSet drained;
  for (const auto& [node, moves, purchases, released, saving, bonus] : outcome.drains) {
    drained.Add(node);
    Drain& drain =
        plan.drains.emplace_back(Drain{cluster.node_ptr(node), released, {}, purchases, bonus > 0});
    drain.moves.reserve(moves.size());
    for (const Target& move : moves) {
      drain.moves.push_back(ToMove(problem, move, drain.node->name,
                                   drain.drifted ? moves::kDriftRepair : "Consolidation"));
      const std::size_t pods = ++arrivals[move.to.get()];
      if (!move.to->for_sale) continue;
      loads[move.to.get()].Add(problem.tenants[move.pod].subject.replacement->requests);
      loads[move.to.get()].Set(engine::kPods, static_cast<std::int64_t>(pods));
    }
  }
  for (Drain& drain : plan.drains) {
    for (Purchase& purchase : drain.purchases) {
      purchase.requests = loads[purchase.node.get()];
      ++plan.nodes_after;
    }
  }
  for (const engine::NodeIndex node : cluster.NodesByName()) {
    ++plan.nodes;
    if (drained.Has(node)) continue;
    ++plan.nodes_after;
    plan.kept.push_back({cluster.node_ptr(node), problem.PriceOf(node),
                         WhyKept(problem, outcome, node, arrivals[&cluster.node(node)])});
  }
  return plan;
}

}  // namespace stowage::planner
