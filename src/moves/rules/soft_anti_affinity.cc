#include "moves/domain_counts.h"
#include "moves/rule.h"

namespace stowage::moves::rules {
namespace {

// A domain may hold as many of the shunned pods as the one that the pod leaves, and no more.
void NarrowForSoftAntiAffinity(Facts& facts, const Subject& subject, engine::NodeSet& nodes) {
  if (facts.policy.soft_anti_affinity != Policy::Handling::kKeep) return;
  for (const engine::AffinityTerm& term : subject.replacement->anti_affinity) {
    if (term.weight != 0)
      DomainCounts(facts.cluster, term.pods, term.topology_key)
          .KeepNoFullerThan(subject.source, 0, nodes);
  }
}

}  // namespace

const Rule kSoftAntiAffinity = {.reason = {"SoftAntiAffinity", "{} with preferred anti-affinity",
                                           "set `softAntiAffinity: Evict`"},
                                .narrow = NarrowForSoftAntiAffinity,
                                .no_place = "fits only beside pods that it prefers to avoid"};

}  // namespace stowage::moves::rules
