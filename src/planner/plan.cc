#include "planner/plan.h"

#include <algorithm>
#include <map>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <fmt/format.h>

#include "api/text.h"
#include "planner/blockers.h"
#include "planner/options.h"
#include "planner/search.h"
#include "planner/survival.h"

namespace stowage::planner {
namespace {

/// About a second's work. The first draft is always finished, however long it takes.
constexpr std::size_t kStepBudget = 100'000;

moves::Hindrance WhyKept(const Problem& problem, const Draft& draft, engine::NodeIndex node,
                         std::size_t received) {
  if (const auto found = problem.hindered.find(node); found != problem.hindered.end())
    return found->second;
  if (received > 0) return {&kDestination, "receives " + api::Counted(received, "moved pod")};
  if (const auto found = draft.pending.find(node); found != draft.pending.end()) {
    const engine::PodPtr& pod = problem.cluster.pod_ptr(found->second);
    return {&kPendingPods,
            pod->node_name.empty() ? fmt::format("is needed for the pending pod {}", pod->Key())
                                   : fmt::format("is needed for {}, whose node {} is being removed",
                                                 pod->Key(), pod->node_name),
            pod};
  }
  if (const auto found = draft.failures.find(node); found != draft.failures.end())
    return found->second;
  return {&moves::kPluginError, "a plugin gave different answers to the same question"};
}

Drain ToDrain(const engine::Cluster& cluster, const Draft::Drain& drafted) {
  Drain drain = {
      cluster.node_ptr(drafted.candidate->node), drafted.candidate->price, {}, drafted.purchases};
  drain.moves.reserve(drafted.moves.size());
  for (const Draft::Move& move : drafted.moves) {
    __builtin_prefetch(move.pod->subject.pod);
    __builtin_prefetch(move.pod->subject.workload);
    __builtin_prefetch(&cluster.pod_ptr(move.pod->subject.id));
  }
  for (const auto& [movable, to] : drafted.moves) {
    const moves::Subject& subject = movable->subject;
    drain.moves.push_back({cluster.pod_ptr(subject.id), subject.workload->id, to->name,
                           drain.node->name, subject.method, subject.steered,
                           subject.workload->spread});
  }
  return drain;
}

// It places every pod twice more, which on a large cluster takes longer than the plan.
void TryZoneLoss(const Problem& problem, const Draft& draft, Plan& plan) {
  if (draft.evictions > kMostMovesToPlanAgain &&
      problem.policy.survive == moves::Policy::Survive::kNone) {
    plan.notes.emplace_back("For a plan this large, a zone's loss is tried only under `survive`.");
    return;
  }
  plan.zone_loss_before = WorstZoneLoss(problem, {});
  plan.zone_loss_after =
      draft.drains.empty() ? plan.zone_loss_before : WorstZoneLoss(problem, draft.drains);
}

Plan ToPlan(const Problem& problem, const SearchResult& found) {
  const engine::Cluster& cluster = problem.cluster;
  std::vector<Drain> drains;
  engine::NodeSet drained;
  absl::flat_hash_map<const engine::Node*, std::size_t> arrivals;
  absl::flat_hash_map<std::string_view, engine::Resources> on_purchases;
  for (const Draft::Drain& drain : found.best.drains) {
    drains.push_back(ToDrain(cluster, drain));
    drained.Add(drain.candidate->node);
    for (const Draft::Move& move : drain.moves) {
      ++arrivals[move.to.get()];
      if (!move.to->for_sale) continue;
      engine::Resources& requests = on_purchases[move.to->name];
      requests.Add(move.pod->subject.replacement->requests);
      requests.Set(engine::kPods, requests.Get(engine::kPods) + 1);
    }
  }
  Plan plan = {.notes = found.notes, .evictions = found.best.evictions};
  for (Drain& drain : drains) {
    for (Purchase& purchase : drain.purchases) {
      purchase.requests = on_purchases[purchase.node->name];
      ++plan.nodes_after;
      plan.hourly_cost_after += purchase.hourly_cost;
    }
  }
  if (problem.request.list_actions) plan.actions = ToActions(cluster, problem.policy, drains);
  plan.drains = std::move(drains);
  for (const engine::NodeIndex node : cluster.NodesByName()) {
    const double price = cluster.PriceOf(node).hourly;
    ++plan.nodes;
    plan.hourly_cost += price;
    if (drained.Has(node)) continue;
    ++plan.nodes_after;
    plan.hourly_cost_after += price;
    const std::size_t pods = arrivals[&cluster.node(node)];
    plan.kept.push_back({cluster.node_ptr(node), price, WhyKept(problem, found.best, node, pods)});
  }
  plan.hourly_cost_bound = std::max(0.0, plan.hourly_cost - found.saving_bound);
  if (problem.request.try_zone_loss) TryZoneLoss(problem, found.best, plan);
  return plan;
}

}  // namespace

Plan MakePlan(engine::Cluster& cluster, const engine::Profiles& profiles,
              const moves::Policy& policy, const Request& request) {
  std::vector<engine::NodePtr> tainted;
  for (const std::string& name : request.queued) {
    const engine::NodeIndex node = cluster.FindNode(name);
    if (node != engine::kNoNode)
      cluster.SetNode(moves::WithoutDrainTaint(*tainted.emplace_back(cluster.node_ptr(node))));
  }

  const Setting setting = {cluster, profiles, policy, request};
  std::optional<Problem> problem(setting);
  Plan plan = ToPlan(*problem, Search(*problem, kStepBudget, request.progress));
  if (plan.evictions <= kMostMovesToPlanAgain) problem.reset();
  if (request.price_blockers) PriceBlockers(setting, problem ? &*problem : nullptr, plan);
  if (request.offer_options)
    plan.options = problem ? EstimateOptions(*problem, plan) : FindOptions(setting, plan);
  problem.reset();

  for (engine::NodePtr& node : tainted) cluster.SetNode(std::move(node));
  return plan;
}

}  // namespace stowage::planner
