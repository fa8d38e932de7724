#include "consolidator/checks.h"

#include <algorithm>
#include <cstdint>
#include <set>
#include <utility>

#include "engine/pod_counts.h"

namespace stowage::consolidator {
namespace {

using engine::kNoNode;
using engine::NodeIndex;
using engine::PodId;

engine::Profile& ProfileOf(const Context& context, PodId pod) {
  return context.host.profiles().FindOrFirst(context.cluster.pod(pod));
}

bool StaysUnderMaxFill(const Context& context, const engine::Pod& pod, NodeIndex node) {
  return std::ranges::all_of(context.policy.max_fill, [&](const auto& limit) {
    const auto& [resource, percent] = limit;
    const std::int64_t amount = resource == engine::kPods ? 1 : pod.shape->requests.Get(resource);
    return amount == 0 ||
           static_cast<double>(context.cluster.Requested(node, resource) + amount) <=
               static_cast<double>(context.cluster.Allocatable(node, resource)) * percent / 100;
  });
}

bool Accepts(const Context& context, engine::Attempt& attempt, NodeIndex node) {
  if (node == kNoNode || !planner::MayReceive(context.cluster.node(node))) return false;
  const Result<bool> fits = ProfileOf(context, attempt.pod).Fits(attempt, node);
  return fits && *fits && StaysUnderMaxFill(context, context.cluster.pod(attempt.pod), node);
}

NodeIndex ChooseOrNone(const Context& context, engine::Attempt& attempt,
                       const engine::NodeSet* allowed) {
  const Result<NodeIndex> chosen = ProfileOf(context, attempt.pod).Choose(attempt, {allowed});
  return chosen ? *chosen : kNoNode;
}

bool CountsOn(const engine::Cluster& cluster, const engine::Pod& pod, const engine::Pod& other) {
  const auto spreads_with = [&](const engine::SpreadConstraint& constraint) {
    return constraint.hard && constraint.selector &&
           pod.namespace_name() == other.namespace_name() &&
           constraint.selector->Matches(other.traits->labels);
  };
  const auto requires_of = [&](const engine::AffinityTerm& term) {
    return term.weight == 0 && cluster.counts().Matches(term.pods, *other.traits);
  };
  return std::ranges::any_of(pod.shape->spread, spreads_with) ||
         std::ranges::any_of(pod.shape->affinity, requires_of) ||
         std::ranges::any_of(pod.shape->anti_affinity, requires_of);
}

/// The best of the tainted nodes for the pod, were they in service.
NodeIndex ChooseAmongTainted(Context& context, PodId pod, const engine::NodeSet& tainted) {
  const engine::Trial trial(context.cluster);
  for (const NodeIndex node : tainted)
    context.cluster.SetNode(Untainted(context.cluster.node(node)));
  engine::Attempt attempt = {pod};
  return ChooseOrNone(context, attempt, &tainted);
}

}  // namespace

Prospect ProspectOf(Context& context, PodId pod, const Move& move) {
  const engine::Trial trial(context.cluster);
  context.cluster.Unplace(pod);
  engine::Attempt attempt = {pod};
  const NodeIndex planned = context.cluster.FindNode(move.to);
  const bool serves = Accepts(context, attempt, planned);
  if (move.steered) return {serves ? planned : kNoNode};

  const Result<const engine::NodeSet*> feasible = ProfileOf(context, pod).Feasible(attempt);
  if (!feasible) return {};
  const engine::NodeSet nodes = **feasible;
  if (serves) return {planned, nodes.size()};
  for (const NodeIndex node : nodes) {
    if (Accepts(context, attempt, node)) return {node, nodes.size()};
  }
  return {};
}

NodeIndex BestPlaceFor(Context& context, PodId pod) {
  const engine::Trial trial(context.cluster);
  context.cluster.Unplace(pod);
  engine::Attempt attempt = {pod};
  return ChooseOrNone(context, attempt, nullptr);
}

bool Rehearse(Context& context, std::span<const Move> moves) {
  bool all_fit = true;
  for (const Move& move : moves) {
    const std::optional<PodId> pod = context.FindLive(*move.pod);
    if (!pod) continue;
    context.cluster.Unplace(*pod);
    engine::Attempt attempt = {*pod};
    NodeIndex node = context.cluster.FindNode(move.to);
    if (!move.steered && !Accepts(context, attempt, node)) {
      node = ChooseOrNone(context, attempt, nullptr);
    }
    if (Accepts(context, attempt, node)) {
      ProfileOf(context, *pod).Place(attempt, node);
    } else {
      all_fit = false;
    }
  }
  return all_fit;
}

bool AreEntangled(const engine::Cluster& cluster, const engine::Pod& a, const engine::Pod& b) {
  return CountsOn(cluster, a, b) || CountsOn(cluster, b, a);
}

std::vector<Demand> FindDemand(Context& context, std::vector<PodId> pending,
                               engine::NodeSet tainted, const engine::NodeSet& returning) {
  engine::Cluster& cluster = context.cluster;
  std::ranges::stable_sort(pending, [&](PodId a, PodId b) {
    return context.host.profiles().all[0]->Before(cluster.pod(a), cluster.pod(b));
  });
  const engine::Trial trial(cluster);
  for (const NodeIndex node : returning) cluster.SetNode(Untainted(cluster.node(node)));

  std::vector<Demand> demand;
  std::set<std::pair<const engine::PodShape*, const engine::PodTraits*>> hopeless;
  for (const PodId id : pending) {
    const engine::PodPtr pod = cluster.pod_ptr(id);
    const std::pair kind(pod->shape.get(), pod->traits.get());
    if (tainted.empty()) break;
    if (hopeless.contains(kind)) continue;
    engine::Attempt attempt = {id};
    NodeIndex node = ChooseOrNone(context, attempt, nullptr);
    if (node == kNoNode) {
      node = ChooseAmongTainted(context, id, tainted);
      if (node == kNoNode) {
        if (pod->claims.empty()) hopeless.insert(kind);
        continue;
      }
      demand.push_back({node, pod});
      tainted.Remove(node);
      cluster.SetNode(Untainted(cluster.node(node)));
    }
    cluster.Place(id, node);
  }
  return demand;
}

}  // namespace stowage::consolidator
