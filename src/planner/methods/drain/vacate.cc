#include "planner/methods/drain/vacate.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "moves/compulsion.h"
#include "planner/replay/mover.h"

namespace stowage::planner {
namespace {

std::vector<TenantId> PodsToVacate(const Problem& problem) {
  std::vector<TenantId> pods;
  for (const std::string& name : problem.request.vacate) {
    const engine::NodeIndex node = problem.cluster.FindNode(name);
    if (node == engine::kNoNode) continue;
    for (const TenantId pod : problem.tenants_on[node]) {
      if (!problem.request.spared.contains(problem.tenants[pod].subject.pod->uid))
        pods.push_back(pod);
    }
  }
  return pods;
}

std::vector<moves::Blocker> LastingObjections(const Problem& problem, TenantId pod) {
  const moves::Subject& subject = problem.tenants[pod].subject;
  std::vector<moves::Blocker> all = problem.mobility.AllOf(subject.source, {&subject.id, 1});
  std::erase_if(all, [](const moves::Blocker& blocker) { return blocker.reason->passes; });
  return all;
}

// No flag gets a pod that stays behind past a budget which only its surge would have satisfied.
void MindBudget(const Problem& problem, const moves::Subject& subject, moves::Blocker& blocker) {
  if (subject.method != moves::Method::kSurge || subject.budgets.size() != 1 ||
      !subject.pod->ready || !problem.mobility.facts().NeverAllows(*subject.budgets[0]) ||
      std::ranges::count(moves::PermitsFor(blocker.reason->code), moves::Permit::kPending) == 0)
    return;
  blocker.reason = blocker.reason == &moves::kNoRoom ? &moves::kNoRoomToSurge
                                                     : &moves::rules::kDisruptionBudget.reason;
  blocker.message += fmt::format("; budget {} lets it go only beside a Ready replacement",
                                 subject.budgets[0]->id.name);
}

}  // namespace

Repairs Vacate(const Problem& problem) {
  std::vector<TenantId> pods = PodsToVacate(problem);
  std::erase_if(pods, [&](TenantId pod) { return !LastingObjections(problem, pod).empty(); });
  SortLargestFirst(problem, pods);
  // A pod that must be near another can follow only once that one has moved.
  std::ranges::stable_partition(pods, [&](TenantId pod) {
    return problem.tenants[pod].subject.replacement->affinity.empty();
  });
  Repairs repairs;
  for (const TenantId pod : pods)
    repairs.moves.push_back({pod, moves::kDrainReason, problem.receivers});
  return repairs;
}

std::vector<moves::Blocker> FindStuck(const Problem& problem, const Outcome& outcome) {
  engine::Cluster& cluster = problem.cluster;
  std::vector<std::pair<TenantId, std::vector<moves::Blocker>>> left;
  std::set<TenantId> moved;
  for (const auto& [move, reason] : outcome.repairs) moved.insert(move.pod);
  for (const TenantId pod : PodsToVacate(problem)) {
    if (!moved.contains(pod)) left.emplace_back(pod, LastingObjections(problem, pod));
  }

  // The filters' reasons are those that hold once the other pods have moved.
  const engine::Trial trial(cluster);
  for (const auto& [move, reason] : outcome.repairs) {
    const Tenant& tenant = problem.tenants[move.pod];
    cluster.Unplace(tenant.subject.id);
    cluster.Place(tenant.replacement.id(), cluster.FindNode(move.to->name));
  }
  std::vector<moves::Blocker> stuck;
  for (auto& [pod, objections] : left) {
    const Tenant& tenant = problem.tenants[pod];
    engine::Attempt attempt = {tenant.replacement.id()};
    if (objections.empty())
      objections.push_back(problem.mobility.WhyNoPlace(tenant.subject, attempt, problem.receivers));
    for (moves::Blocker& blocker : objections) MindBudget(problem, tenant.subject, blocker);
    std::ranges::move(objections, std::back_inserter(stuck));
  }
  return stuck;
}

}  // namespace stowage::planner
