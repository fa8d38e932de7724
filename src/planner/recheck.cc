#include "planner/recheck.h"

#include <algorithm>
#include <utility>

#include "engine/node_lookup.h"

namespace stowage::planner {
namespace {

/// Calls `visit(matcher, topology key)` for each hard constraint that other pods' leaving can
/// break.
template <typename Visit>
void ForEachDependency(const engine::Pod& pod, Visit visit) {
  for (const engine::SpreadConstraint& constraint : pod.shape->spread) {
    if (constraint.hard)
      visit(engine::PodMatcher{constraint.selector, {pod.namespace_name()}},
            constraint.topology_key);
  }
  for (const engine::AffinityTerm& term : pod.shape->affinity) {
    if (term.weight == 0) visit(term.pods, term.topology_key);
  }
}

}  // namespace

bool StillFits(const Problem& problem, engine::PodId id) {
  const engine::NodeIndex node = problem.cluster.NodeOf(id);
  const engine::Trial trial(problem.cluster);
  problem.cluster.Unplace(id);
  engine::Attempt attempt = {id};
  const Result<bool> fits =
      problem.profiles.FindOrFirst(problem.cluster.pod(id)).Fits(attempt, node);
  return fits && *fits;
}

std::optional<engine::PodId> Recheck::FindBroken(std::span<const engine::PodId> moved) const {
  const engine::Cluster& cluster = problem_.cluster;
  std::vector<engine::PodId> concerned = moved_and_always_;
  for (const engine::PodId id : moved) {
    const engine::Pod& pod = cluster.pod(id);
    if (!pod.shape->spread.empty() || !pod.shape->affinity.empty() || always_.contains(id))
      concerned.push_back(id);
    for (const engine::PodCounts::Query* query : cluster.counts().GroupOf(pod).queries) {
      const auto found = dependents_.find(query);
      if (found != dependents_.end())
        std::ranges::copy(found->second, std::back_inserter(concerned));
    }
  }
  std::ranges::sort(concerned);
  concerned.erase(std::unique(concerned.begin(), concerned.end()), concerned.end());
  for (const engine::PodId id : concerned) {
    if (!StillFits(problem_, id)) return id;
  }
  return std::nullopt;
}

void Recheck::Remember(std::span<const engine::PodId> moved) {
  const engine::Cluster& cluster = problem_.cluster;
  for (const engine::PodId id : moved) {
    if (always_.contains(id)) moved_and_always_.push_back(id);
    const engine::Pod& pod = cluster.pod(id);
    std::vector<engine::Domain> domains;
    ForEachDependency(pod, [&](const engine::PodMatcher& /*pods*/, const std::string& key) {
      domains.push_back(cluster.lookup().Label(key).DomainOf(cluster.NodeOf(id)));
    });
    if (domains.empty() ||
        !situations_.emplace(pod.shape.get(), pod.traits.get(), std::move(domains)).second)
      continue;
    ForEachDependency(pod, [&](const engine::PodMatcher& pods, const std::string& /*key*/) {
      dependents_[&cluster.counts().Find(pods)].push_back(id);
    });
  }
}

}  // namespace stowage::planner
