// Pods whose nodes have changed under them.

#include "moves/nodes.h"

#include <algorithm>

#include "engine/state/node_lookup.h"
#include "planner/methods/repair/strategies.h"

namespace stowage::planner {
namespace {

bool Lists(const std::vector<std::string>& entries, const engine::Taint& taint) {
  return std::ranges::any_of(entries, [&](const std::string& entry) {
    return entry == taint.key || entry == taint.key + '=' + taint.value;
  });
}

// A taint that tells of the node's state passes by itself, or is the business of whoever set it.
// Agents such as Cilium's and the CSI drivers' set theirs again whenever they restart.
bool IsPassing(const engine::Taint& taint) {
  return moves::TellsOfState(taint) || taint.key.ends_with("not-ready") ||
         taint.key.starts_with("node.cloudprovider.kubernetes.io/") ||
         taint.key.find("-taint.cluster-autoscaler.kubernetes.io/") != std::string::npos;
}

bool Minds(const moves::RepairPolicy& repair, const engine::Taint& taint) {
  const bool soft = taint.effect == engine::TaintEffect::kPreferNoSchedule;
  return (soft ? repair.preferred : taint.effect == engine::TaintEffect::kNoSchedule) &&
         taint.key != moves::kDrainTaint && !Lists(repair.excluded_taints, taint) &&
         (repair.included_taints.empty() ? !IsPassing(taint)
                                         : Lists(repair.included_taints, taint));
}

engine::NodeSet Untainted(const Problem& problem, const moves::RepairPolicy& repair,
                          const moves::Subject& subject) {
  engine::NodeSet nodes = problem.receivers;
  for (const auto& [taint, tainted] : problem.cluster.lookup().taints()) {
    if (Minds(repair, taint) && !engine::Tolerates(subject.replacement->tolerations, taint))
      tainted.RemoveFrom(nodes);
  }
  return nodes;
}

std::vector<engine::PreferredNodeTerm> HeaviestFirst(const moves::Subject& subject) {
  std::vector<engine::PreferredNodeTerm> terms = subject.replacement->preferred_nodes;
  std::ranges::stable_sort(terms, std::greater(), &engine::PreferredNodeTerm::weight);
  return terms;
}

/// Tries for the heaviest term that the pod's node lacks. `preferences: Keep` holds it to the rest.
void SeekPreferredNode(Survey& survey, TenantId pod) {
  const moves::Subject& subject = survey.SubjectOf(pod);
  for (const engine::PreferredNodeTerm& preferred : HeaviestFirst(subject)) {
    if (!preferred.term.Matches(survey.cluster.node(subject.source)) &&
        survey.Mend(pod, survey.cluster.lookup().Matching(preferred.term),
                    Survey::KeptBy::kSteering))
      return;
  }
}

}  // namespace

engine::NodeSet PreferredAmong(const Problem& problem, const moves::Subject& subject,
                               engine::NodeSet nodes) {
  const auto favour = [&](const engine::NodeSet& liked) {
    if (nodes.Intersects(liked)) nodes &= liked;
  };
  for (const moves::RepairPolicy& repair : problem.policy.repairs) {
    if (!repair.preferred || !repair.Selects(problem.cluster, *subject.pod)) continue;
    if (repair.name == moves::kNodeTaints) favour(Untainted(problem, repair, subject));
    if (repair.name != moves::kNodeAffinity) continue;
    for (const engine::PreferredNodeTerm& preferred : HeaviestFirst(subject))
      favour(problem.cluster.lookup().Matching(preferred.term));
  }
  return nodes;
}

void MendNodeTaints(Survey& survey, const moves::RepairPolicy& repair) {
  for (const TenantId pod : survey.Suspects()) {
    const moves::Subject& subject = survey.SubjectOf(pod);
    const auto shuns = [&](const engine::Taint& taint) {
      return Minds(repair, taint) && !engine::Tolerates(subject.replacement->tolerations, taint);
    };
    bool soft = false;
    bool hard = false;
    for (const engine::Taint& taint : survey.cluster.node(subject.source).taints) {
      if (shuns(taint)) (taint.effect == engine::TaintEffect::kNoSchedule ? hard : soft) = true;
    }
    if (!soft && !hard) continue;
    const engine::NodeSet others =
        hard ? survey.problem.receivers : Untainted(survey.problem, repair, subject);
    if (!survey.Mend(pod, others, hard ? Survey::KeptBy::kFilters : Survey::KeptBy::kSteering))
      survey.GiveUp(subject.id);
  }
}

void MendNodeAffinity(Survey& survey, const moves::RepairPolicy& repair) {
  const engine::PodShape* shape = nullptr;
  engine::NodeSet selected;
  for (const TenantId pod : survey.Suspects()) {
    const moves::Subject& subject = survey.SubjectOf(pod);
    if (std::exchange(shape, subject.replacement.get()) != subject.replacement.get())
      selected = survey.cluster.lookup().Selected(*shape);
    if (repair.preferred) SeekPreferredNode(survey, pod);
    if (repair.required && !selected.Has(subject.source) &&
        !survey.Mend(pod, selected, Survey::KeptBy::kFilters))
      survey.GiveUp(subject.id);
  }
}

}  // namespace stowage::planner
