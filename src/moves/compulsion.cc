#include "moves/compulsion.h"

#include <algorithm>
#include <array>
#include <memory>
#include <optional>

#include "engine/objects/node_labels.h"
#include "engine/state/node_lookup.h"
#include "moves/exclusions.h"
#include "moves/known/glob.h"
#include "moves/known/nodes.h"
#include "moves/mobility.h"
#include "moves/surge.h"

namespace stowage::moves {
namespace {

struct DrainRule {
  const Rule* rule = nullptr;
  std::optional<Permit> permit;
  bool yields = false;  ///< With the permit, the pod moves as any other does.
};

constexpr auto kDrainRules = std::to_array<DrainRule>({
    {&rules::kPodOptOut, Permit::kForce, true},
    {&rules::kJob, Permit::kForce, true},
    {&rules::kWorkInProgress, Permit::kForce, true},
    {&rules::kGang, Permit::kForce, true},
    {&rules::kSealed, Permit::kForce, true},
    {&rules::kRollingOut, Permit::kForce, true},
    {&rules::kWorkloadNotReady, Permit::kForce, true},
    {&rules::kNoController, Permit::kForce},
    {&rules::kUnknownController, Permit::kForce},

    {&rules::kLocalStorage, Permit::kDataLoss, true},
    {&rules::kHostPathClaim, Permit::kDataLoss, true},
    {&rules::kDataStore, Permit::kDataLoss, true},

    {&rules::kNamesNode, Permit::kPending},
    {&rules::kSharedClaim, Permit::kPending},
    {&rules::kLimitRange, Permit::kPending},
    {&rules::kQuota, Permit::kPending},
    {&rules::kPlatform, Permit::kPending},
    {&rules::kCsiDriver, Permit::kPending},

    // The API server keeps budgets whatever Stowage says, and only a policy turns the rest on.
    {&rules::kDisruptionBudget},
    {&rules::kBudgetSpent},
    {&rules::kPodExcluded},
    {&rules::kHasClaim},
    {&rules::kResourceClaim},
    {&rules::kNoDisruptionBudget},
});

bool NamesHosts(const engine::NodeSelectorTerm& term) {
  const auto is_list = [](const Requirement& requirement) {
    return requirement.op == Requirement::Operator::kIn;
  };
  return std::ranges::any_of(term.fields.requirements, is_list) ||
         std::ranges::any_of(term.labels.requirements, [&](const Requirement& requirement) {
           return requirement.key == engine::kHostnameLabel && is_list(requirement);
         });
}

/// Whether the pod names the nodes that it may run on and all of them repel it, which no new
/// node would help.
bool IsTiedToClosedNodes(const engine::Cluster& cluster, const engine::PodShape& shape) {
  if (!shape.node_selector.Get(engine::kHostnameLabel) &&
      !(shape.required_nodes && std::ranges::all_of(shape.required_nodes->terms, NamesHosts)))
    return false;
  return (cluster.lookup().Selected(shape) -= cluster.lookup().Repelling(shape)).empty();
}

}  // namespace

std::vector<Permit> PermitsFor(std::string_view code) {
  if (code == kNoRoom.code) return {Permit::kWait, Permit::kPending};
  if (code == kNoRoomToSurge.code) return {Permit::kWait};
  for (const auto& [rule, permit, yields] : kDrainRules) {
    if (permit && rule->reason.code == code) return {*permit};
  }
  return {};
}

std::set<const Reason*> RulesOfDrain(const Policy& policy, const Permits& permits) {
  std::set<const Reason*> reasons;
  for (const auto& [rule, permit, yields] : kDrainRules) {
    if (!yields || !permits.contains(*permit)) reasons.insert(&rule->reason);
  }
  if (policy.singletons == Policy::Handling::kKeep) reasons.insert(&rules::kSingleton.reason);
  return reasons;
}

engine::NodePtr Cordoned(const engine::Node& node) {
  constexpr std::string_view kTaint = "node.kubernetes.io/unschedulable";
  auto copy = std::make_shared<engine::Node>(node);
  copy->unschedulable = true;
  if (!node.HasTaint(kTaint)) copy->taints.push_back({std::string(kTaint)});
  return copy;
}

bool MayGuard(Facts& facts, engine::PodId pod) {
  Subject subject = facts.SubjectOf(pod);
  subject.method = Method::kSurge;
  return subject.workload != nullptr && facts.policy.pod_selector.Matches(subject.traits->labels) &&
         SelectsNamespaceOf(facts.cluster, facts.policy, *subject.pod) &&
         !WhyNoSurge(facts, subject) && !rules::kDisruptionBudget.of_pod(facts, subject) &&
         !rules::kNamesNode.of_pod(facts, subject) && !rules::kLimitRange.of_pod(facts, subject) &&
         !IsTiedToClosedNodes(facts.cluster, *subject.replacement);
}

bool IsAboutToVanish(Facts& facts, engine::NodeIndex index, std::string_view user) {
  const engine::Node& node = facts.cluster.node(index);
  const auto tells = [](const engine::Taint& taint) {
    return MatchesAnyGlob(known::kVanishingTaints, taint.key);
  };
  if (!node.ready || std::ranges::any_of(node.taints, tells)) return true;
  if (engine::CapacityTypeOf(node) != engine::CapacityType::kSpot) return false;
  if (MatchesGlob(known::kTerminationHandlers, user)) return true;
  // Karpenter answers an interruption by deleting the node, and gives a reason only where it chose.
  const engine::NodeClaim* claim = facts.ClaimOf(index);
  return (node.deleting || node.HasTaint("karpenter.sh/disrupted")) &&
         (claim == nullptr || !claim->disrupted);
}

}  // namespace stowage::moves
