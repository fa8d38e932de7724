#include "engine/state/node_lookup.h"
#include "moves/nodes.h"
#include "moves/rule.h"

namespace stowage::moves::rules {
namespace {

void NarrowForPreferences(Facts& facts, const Subject& subject, engine::NodeSet& nodes) {
  if (facts.policy.preferences != Policy::Handling::kKeep) return;
  const engine::NodeLookup& lookup = facts.cluster.lookup();
  for (const engine::PreferredNodeTerm& preferred : subject.replacement->preferred_nodes) {
    if (preferred.term.Matches(facts.cluster.node(subject.source)))
      nodes &= lookup.Matching(preferred.term);
  }
  const engine::Node& source = facts.cluster.node(subject.source);
  for (const auto& [taint, tainted] : lookup.taints()) {
    if (taint.effect == engine::TaintEffect::kPreferNoSchedule && taint.key != kBoughtTaint &&
        !source.HasTaint(taint.key) && !engine::Tolerates(subject.replacement->tolerations, taint))
      tainted.RemoveFrom(nodes);
  }
}

// A spread may be beyond reach, as when its emptiest domain is full. A repair may then still take
// the pod to any domain that is no fuller than the one it has left.
void Relax(const engine::Cluster& cluster, engine::NodeIndex source, Constraint& spread) {
  Topologies topologies(cluster);
  if (topologies.IsMet(spread, source)) return;
  spread.others = topologies.CountAround(spread, source);
  spread.kind = Constraint::Kind::kAtMost;
}

void ConstrainForPreferences(Facts& facts, const Subject& subject, Constraints& constraints) {
  if (facts.policy.preferences != Policy::Handling::kKeep) return;
  std::size_t spread = constraints.size();
  AddSpread(facts.cluster, *subject.pod, *subject.replacement, Strength::kPreferred, constraints);
  while (!subject.repair.empty() && spread < constraints.size())
    Relax(facts.cluster, subject.source, constraints[spread++]);
  AddAffinity(facts.cluster, *subject.replacement, Strength::kPreferred, constraints);
}

}  // namespace

const Rule kPreferences = {.reason = {"Preferences", "{} with a preferred affinity or soft spread"},
                           .narrow = NarrowForPreferences,
                           .constrain = ConstrainForPreferences,
                           .no_place =
                               "fits only by giving up a preferred affinity or a soft spread, or "
                               "against a PreferNoSchedule taint"};

}  // namespace stowage::moves::rules
