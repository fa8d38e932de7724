#include "pricing/daemons.h"

#include <algorithm>

#include <absl/strings/str_replace.h>

#include "engine/state/node_loads.h"
#include "pricing/pools.h"

namespace stowage::pricing {
namespace {

Labels SharedLabels(const Labels& some, const Labels& others) {
  Labels shared;
  for (const auto& [key, value] : some) {
    if (others.Get(key) == value && !IsOfInstanceType(key) && !IsZonal(key) &&
        key != engine::kHostnameLabel)
      shared.Set(key, value);
  }
  return shared;
}

}  // namespace

Daemons::Daemons(const engine::Cluster& cluster) {
  for (const engine::DaemonSet& set : cluster.table<engine::DaemonSet>().All()) {
    if (set.shape) daemons_[set.id] = {set.shape.get(), set.shape->requests, true};
  }
  for (const engine::NodeIndex index : cluster.nodes()) {
    const engine::Node& node = cluster.node(index);
    Labels& shared = pools_.try_emplace(engine::PoolOf(node), node.labels).first->second;
    shared = SharedLabels(shared, node.labels);
    if (!engine::IsVirtual(node))
      everywhere_ = SharedLabels(everywhere_.value_or(node.labels), node.labels);
    for (const engine::PodId id : cluster.PodsOn(index)) {
      const engine::Pod& pod = cluster.pod(id);
      if (!pod.BelongsToNode()) continue;
      // A static pod is named after its node.
      const auto& owner = pod.traits->controller;
      Daemon& daemon =
          daemons_[{pod.namespace_name(), owner && owner->kind != "Node"
                                              ? owner->name
                                              : absl::StrReplaceAll(pod.name, {{node.name, ""}})}];
      if (daemon.shape == nullptr) daemon.shape = pod.shape.get();
      daemon.requests.Max(pod.shape->requests);
      // Its pod on a new node will use as much, and the node's other pods must leave it that.
      if (const engine::Load* load = FindLoad(cluster, id)) {
        daemon.requests.Max(
            {{std::string(engine::kCpu), std::ranges::max(load->replica.cpu)},
             {std::string(engine::kMemory), std::ranges::max(load->replica.memory)}});
      }
      daemon.pools.insert(engine::PoolOf(node));
    }
  }
}

bool Daemons::Runs(const Daemon& daemon, const engine::Node& node) const {
  const engine::PodShape& shape = *daemon.shape;
  const auto tolerated = [&](const engine::Taint& taint) {
    return taint.effect == engine::TaintEffect::kPreferNoSchedule ||
           engine::Tolerates(shape.tolerations, taint);
  };
  const auto has = [&](const auto& label) { return node.labels.Get(label.first) == label.second; };
  if (!std::ranges::all_of(shape.node_selector, has)) return false;
  const bool seen_there = daemon.pools.contains(engine::PoolOf(node));
  if (!std::ranges::all_of(node.taints, tolerated)) return seen_there && !daemon.from_template;
  // A pod's own node affinity names only its node, so the template's is not known from it.
  if (!daemon.from_template) return seen_there || !pools_.contains(engine::PoolOf(node));
  return !shape.required_nodes || shape.required_nodes->Matches(node);
}

Daemons::Footprint Daemons::On(const engine::Node& node) const {
  const auto pool = pools_.find(engine::PoolOf(node));
  engine::Node likely = {
      .labels = pool != pools_.end() ? pool->second : everywhere_.value_or(Labels()),
      .taints = node.taints};
  for (const auto& [key, value] : node.labels) likely.labels.Set(key, value);
  Footprint sum;
  for (const auto& [name, daemon] : daemons_) {
    if (!Runs(daemon, node) && !Runs(daemon, likely)) continue;
    sum.requests.Add(daemon.requests);
    sum.requests.Set(engine::kPods, sum.requests.Get(engine::kPods) + 1);
    for (const engine::HostPort& port : daemon.shape->ports)
      sum.ports.emplace(port.protocol, port.port);
  }
  return sum;
}

}  // namespace stowage::pricing
