#include "planner/methods/repair/repair.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "planner/methods/repair/strategies.h"

namespace stowage::planner {
namespace {

struct Strategy {
  std::string_view name;
  void (*mend)(Survey&, const moves::RepairPolicy&);
};

/// A pod moves once, for the first of these that wants it to. Those that leave it the fewest nodes
/// come first, since such a move often mends the rest as well.
constexpr auto kStrategies = std::to_array<Strategy>({
    {moves::kPendingPodsRepair, MakeRoomForPendingPods},
    {moves::kTopologySpread, MendTopologySpread},
    {moves::kNodeAffinity, MendNodeAffinity},
    {moves::kNodeTaints, MendNodeTaints},
    {moves::kPodAntiAffinity, MendPodAntiAffinity},
    {moves::kOutgrown, MendOutgrown},
    {moves::kHotNodes, MendHotNodes},
    {moves::kDuplicatesRepair, MendDuplicates},
    {moves::kBalanceRepair, MendBalance},
    {moves::kTooManyRestarts, RenewPods},
    {moves::kPodLifetime, RenewPods},
});

}  // namespace

Repairs FindRepairs(const Problem& problem) {
  std::vector<moves::RepairPolicy> wanted = problem.policy.repairs;
  if (!problem.cluster.table<engine::Resizing>().empty())
    wanted.push_back({std::string(moves::kOutgrown)});
  if (wanted.empty()) return {};
  Repairs found;
  Survey survey(problem, found);
  // A move can leave room for one that had none before it.
  while (survey.BeginSweep()) {
    for (const auto& [name, mend] : kStrategies) {
      for (const moves::RepairPolicy& repair : wanted) {
        if (repair.name != name) continue;
        survey.Begin(name, repair);
        mend(survey, repair);
      }
    }
  }
  found.unmended = survey.ListUnmended();
  return found;
}

std::vector<Unmended> ListUnmended(const Problem& problem, const Repairs& repairs,
                                   const Outcome& outcome) {
  std::set<const engine::Pod*> moved;
  const auto add = [&](const Target& move) { moved.insert(problem.tenants[move.pod].subject.pod); };
  for (const auto& [move, reason] : outcome.repairs) add(move);
  for (const Outcome::Drain& drain : outcome.drains) std::ranges::for_each(drain.moves, add);

  std::vector<Unmended> unmended = repairs.unmended;
  for (const Repair& repair : repairs.moves) {
    const engine::PodId id = problem.tenants[repair.pod].subject.id;
    const engine::PodPtr& pod = problem.cluster.pod_ptr(id);
    if (moved.contains(pod.get())) continue;
    unmended.push_back({std::string(repair.reason), engine::DescribeWorkload(problem.cluster, id),
                        pod,
                        pod->Key() + " is held back by the plan's other moves, by other pods' "
                                     "constraints, or by a limit on evictions",
                        true});
  }
  std::set<std::pair<std::string, std::string>> listed;
  std::erase_if(unmended, [&](const Unmended& left) {
    return moved.contains(left.pod.get()) || !listed.emplace(left.repair, left.workload).second;
  });
  return unmended;
}

std::vector<moves::Cleanup> FindCleanups(const Problem& problem) {
  if (problem.policy.repairs.empty()) return {};
  std::vector<engine::PodPtr> finished;
  for (const engine::PodId id : problem.cluster.Pods()) {
    if (problem.cluster.pod(id).Finished()) finished.push_back(problem.cluster.pod_ptr(id));
  }
  return moves::FindCleanups(problem.cluster, problem.policy, problem.mobility, std::move(finished),
                             problem.request.circumstances.now);
}

}  // namespace stowage::planner
