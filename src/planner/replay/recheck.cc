#include "planner/replay/recheck.h"

#include <algorithm>
#include <set>

#include "engine/state/pod_counts.h"

namespace stowage::planner {

using engine::NodeIndex;
using Kind = moves::Constraint::Kind;

engine::PodId PresentPodOf(const Problem& problem, TenantId pod) {
  const Tenant& tenant = problem.tenants[pod];
  return problem.cluster.NodeOf(tenant.subject.id) != engine::kNoNode ? tenant.subject.id
                                                                      : tenant.replacement.id();
}

bool StillFits(const Problem& problem, TenantId pod) {
  engine::Attempt attempt = {PresentPodOf(problem, pod)};
  const NodeIndex node = problem.cluster.NodeOf(attempt.pod);
  const engine::Trial trial(problem.cluster);
  problem.cluster.Unplace(attempt.pod);
  const Result<bool> fits = problem.ProfileOf(attempt.pod).Fits(attempt, node);
  return fits && *fits;
}

Recheck::Recheck(const Problem& problem) : problem_(problem), topologies_(problem.cluster) {
  for (const auto& [first, end] : RunsOf(problem.tenants)) {
    const moves::Subject& subject = problem.tenants[first].subject;
    const auto begin = static_cast<std::uint32_t>(dependents_.size());
    if (!subject.replacement->spread.empty() || !subject.replacement->affinity.empty()) {
      for (const moves::Constraint& constraint : problem.mobility.ConstraintsOf(subject)) {
        if (constraint.kind == Kind::kAtMost) continue;
        counting_[constraint.pods].push_back(dependents_.size());
        dependents_.push_back({constraint, first, end});
      }
    }
    own_.resize(end, {begin, dependents_.size()});
  }
}

bool Recheck::Holds(const Dependent& dependent, TenantId pod) {
  const moves::Constraint& constraint = dependent.constraint;
  if (constraint.kind == Kind::kSkew && constraint.reason == nullptr)
    return StillFits(problem_, pod);
  const engine::PodId id = PresentPodOf(problem_, pod);
  const NodeIndex node = problem_.cluster.NodeOf(id);
  const engine::Trial trial(problem_.cluster);
  problem_.cluster.Unplace(id);
  // Alone of its kind, a pod that must be near its like may be anywhere.
  return topologies_.IsMet(constraint, node) ||
         (constraint.reason == nullptr && constraint.pods->empty() &&
          std::ranges::count(moves::CountsOf(problem_.cluster, id), constraint.pods) > 0);
}

// A spread counts only the nodes that its pods may use, which another pod may enter or leave.
bool Recheck::ChangesCounts(const Dependent& dependent, TenantId pod, NodeIndex to) {
  const engine::Topology& topology = topologies_.Of(dependent.constraint.topology_key);
  const moves::Subject& subject = problem_.tenants[pod].subject;
  return pod < dependent.first || pod >= dependent.end ||
         topology.DomainOf(to) != topology.DomainOf(subject.source) ||
         std::ranges::any_of(subject.replacement->spread, &engine::SpreadConstraint::honor_taints);
}

// A soft spread loses nothing by a move of its own pod to a domain that is no fuller.
bool Recheck::EvensOut(const moves::Constraint& constraint, TenantId pod, NodeIndex to) {
  const auto is_same = [&](const Dependent& own) {
    return own.constraint.pods == constraint.pods &&
           own.constraint.topology_key == constraint.topology_key;
  };
  return constraint.kind == Kind::kSkew && constraint.reason != nullptr &&
         std::any_of(dependents_.begin() + own_[pod].first, dependents_.begin() + own_[pod].second,
                     is_same) &&
         topologies_.Of(constraint.topology_key).DomainOf(to) != engine::kNoDomain &&
         topologies_.CountAround(constraint, to) <=
             topologies_.CountAround(constraint, problem_.tenants[pod].subject.source);
}

std::vector<TenantId>& Recheck::Stage(std::size_t index, TenantId moving) {
  const auto [entry, added] = staged_.try_emplace(index);
  const Dependent& dependent = dependents_[index];
  if (!added) return entry->second;
  if (dependent.watched) return entry->second = *dependent.watched;
  const engine::Trial trial(problem_.cluster);
  const moves::Subject& subject = problem_.tenants[moving].subject;
  problem_.cluster.Place(subject.id, subject.source);
  for (TenantId pod = dependent.first; pod < dependent.end; ++pod) {
    if (Holds(dependent, pod)) entry->second.push_back(pod);
  }
  return entry->second;
}

void Recheck::BeforeArrival(TenantId pod, NodeIndex to) {
  if (dependents_.empty()) return;
  for (const auto* query :
       problem_.cluster.counts().GroupOf(*problem_.tenants[pod].subject.pod).queries) {
    const auto found = counting_.find(&query->matches);
    if (found == counting_.end()) continue;
    for (const std::size_t index : found->second) {
      const Dependent& dependent = dependents_[index];
      if (ChangesCounts(dependent, pod, to) && !EvensOut(dependent.constraint, pod, to))
        Stage(index, pod);
    }
  }
  // The filters have just passed it, so from now on it must keep what they ask.
  for (std::size_t index = own_[pod].first; index < own_[pod].second; ++index) {
    const Dependent& dependent = dependents_[index];
    const bool is_watched = dependent.watched || staged_.contains(index);
    if (dependent.constraint.reason != nullptr ? dependent.constraint.kind != Kind::kNear
                                               : !is_watched)
      continue;
    std::vector<TenantId>& watched = Stage(index, pod);
    if (dependent.constraint.reason == nullptr && std::ranges::count(watched, pod) == 0)
      watched.push_back(pod);
  }
}

std::optional<TenantId> Recheck::FindBroken() {
  for (const auto& [index, watched] : staged_) {
    // Replicas beside equally many stand or fall together.
    std::set<std::int32_t> seen;
    for (const TenantId pod : watched) {
      const NodeIndex node = problem_.cluster.NodeOf(PresentPodOf(problem_, pod));
      if (seen.insert(topologies_.CountAround(dependents_[index].constraint, node)).second &&
          !Holds(dependents_[index], pod))
        return pod;
    }
  }
  return std::nullopt;
}

void Recheck::Commit() {
  for (auto& [index, watched] : staged_) dependents_[index].watched = std::move(watched);
  staged_.clear();
}

}  // namespace stowage::planner
