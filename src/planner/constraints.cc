#include "planner/constraints.h"

namespace stowage::planner {

std::vector<Constraint> ConstraintsOf(const engine::Cluster& cluster, const moves::Policy& policy,
                                      const engine::Pod& pod) {
  using enum Constraint::Kind;
  constexpr auto kKeep = moves::Policy::Handling::kKeep;
  engine::PodCounts& counts = cluster.counts();
  std::vector<Constraint> constraints;
  for (const engine::SpreadConstraint& spread : pod.shape->spread) {
    if (!spread.hard && policy.preferences != kKeep) continue;
    constraints.push_back(
        {spread.hard ? kSpread : kPreference,
         spread.selector ? &counts.Find(*spread.selector, pod) : &counts.Find(engine::PodMatcher()),
         spread.topology_key, spread.hard ? &spread : nullptr});
  }
  for (const engine::AffinityTerm& term : pod.shape->affinity) {
    if (term.weight == 0)
      constraints.push_back({kAffinity, &counts.Find(term.pods), term.topology_key});
  }
  for (const engine::AffinityTerm& term : pod.shape->anti_affinity) {
    if (term.weight != 0 && policy.soft_anti_affinity != kKeep) continue;
    constraints.push_back({term.weight == 0 ? kAntiAffinity : kPreference, &counts.Find(term.pods),
                           term.topology_key});
  }
  return constraints;
}

}  // namespace stowage::planner
