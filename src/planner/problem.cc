#include "planner/problem.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "engine/gangs/gang.h"
#include "engine/state/columns.h"
#include "moves/nodes.h"
#include "planner/payback.h"

namespace stowage::planner {

using engine::NodeIndex;
using engine::PodId;

std::vector<std::pair<TenantId, TenantId>> RunsOf(std::span<const Tenant> tenants) {
  const auto parts_of = [&](TenantId pod) {
    return std::pair(tenants[pod].subject.traits, tenants[pod].subject.replacement.get());
  };
  std::vector<std::pair<TenantId, TenantId>> runs;
  for (TenantId pod = 0; pod < std::ssize(tenants); ++pod) {
    if (pod == 0 || parts_of(pod) != parts_of(pod - 1)) runs.emplace_back(pod, pod);
    ++runs.back().second;
  }
  return runs;
}

Problem::Problem(const Setting& setting)
    : Setting(setting),
      mobility(cluster, profiles, policy, request.circumstances),
      tenants_on(cluster.columns().size()) {
  for (const NodeIndex node : cluster.nodes()) {
    receivers.Assign(node, moves::MayReceive(cluster.node(node)));
    departing.Assign(node, moves::IsBeingRemoved(cluster.node(node)) &&
                               !request.vacate.contains(cluster.node(node).name));
  }
  FindPending();
  const engine::NodeSet open = JudgeNodes();
  JudgePods(open);
  if (policy.min_candidate_nodes > 0 &&
      std::cmp_less_equal(open.size(), policy.min_candidate_nodes)) {
    const std::string message = fmt::format("the policy waits for more than {} underused nodes",
                                            policy.min_candidate_nodes);
    for (const NodeIndex node : open)
      hindered.try_emplace(node, moves::Blocker{&kTooFewNodes, message});
  }
  for (const NodeIndex node : open) candidates.Assign(node, !hindered.contains(node));
  if (!candidates.empty()) headroom.Find(*this);
  SetTolls(*this);
}

void Problem::FindPending() {
  pending = engine::PendingPods(cluster, profiles);
  std::erase_if(pending, [&](PodId id) {
    const engine::Pod& pod = cluster.pod(id);
    engine::Profile& profile = profiles.FindOrFirst(pod);
    engine::Attempt attempt = {id};
    if (pod.placeholder || profile.Gate(pod)) return true;
    const Result<const engine::NodeSet*> feasible = profile.Feasible(attempt);
    return !feasible || (*feasible)->empty();
  });
  engine::WholeGangsOnly(cluster, profiles, pending);
  for (const NodeIndex node : departing) {
    std::ranges::copy_if(cluster.PodsOn(node), std::back_inserter(pending), [&](PodId id) {
      return moves::NeedsMoving(cluster.pod(id)) && cluster.pod(id).traits->controller;
    });
  }
}

// Returns the nodes to which no rule objects.
engine::NodeSet Problem::JudgeNodes() {
  engine::NodeSet open;
  for (const NodeIndex node : cluster.nodes()) {
    std::optional<moves::Blocker> blocker = mobility.OfNode(node);
    open.Assign(node, !blocker);
    if (const engine::Charge charge = ChargeOf(cluster, node);
        !blocker && charge.reserved > 0 && charge.metered == 0)
      blocker = {&kPrepaid, "is reserved, and would be paid for all the same"};
    if (request.sources && !request.sources->contains(cluster.node(node).name))
      blocker = {&kSpared, "is left alone for now"};
    if (blocker) hindered[node] = *std::move(blocker);
  }
  return open;
}

// Pods are visited by id and not by node, since replicas then come together and share the work.
void Problem::JudgePods(const engine::NodeSet& open) {
  engine::NodeSet may_go = open;
  for (const auto& [node, why] : hindered) may_go.Remove(node);
  tenants.reserve(cluster.pod_count());
  for (const PodId id : cluster.Pods()) {
    const NodeIndex node = cluster.NodeOf(id);
    if (node == engine::kNoNode || !cluster.nodes().Has(node) || departing.Has(node) ||
        !moves::NeedsMoving(cluster.pod(id)))
      continue;
    tenants_on[node].push_back(static_cast<TenantId>(tenants.size()));
    Tenant& tenant = tenants.emplace_back(Tenant{mobility.SubjectOf(id, node)});
    if (!open.Has(node)) continue;
    std::optional<moves::Blocker> blocker = mobility.OfPod(tenant.subject);
    if (!blocker) blocker = CheckRest(*this, tenant.subject);
    tenant.movable = !blocker;
    if (!blocker || !may_go.Has(node)) continue;
    // Of several pods that stay, one whose reason lasts is named.
    moves::Blocker& named = hindered.try_emplace(node, *blocker).first->second;
    if (named.reason->passes && !blocker->reason->passes) named = *blocker;
  }
  for (Tenant& tenant : tenants) tenant.replacement = {cluster, tenant.subject};
}

}  // namespace stowage::planner
