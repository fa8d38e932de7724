#include "consolidator/scale_down.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <tuple>

#include "engine/state/workload.h"
#include "moves/nodes.h"

namespace stowage::consolidator {
namespace {

using engine::NodeIndex;
using engine::PodId;

std::vector<PodId> ReplicasOf(const engine::Cluster& cluster, const engine::ObjectName& id) {
  std::vector<PodId> pods;
  if (const std::optional<engine::Workload> workload = engine::Workload::Named(cluster, id)) {
    workload->ForEachPod([&](const engine::Pod& pod) {
      if (!pod.placeholder && cluster.FindNode(pod.node_name) != engine::kNoNode)
        pods.push_back(*cluster.FindPod(pod.namespace_name(), pod.name));
    });
  }
  return pods;
}

/// A workload's replicas, as they are given up one by one.
class Shrinking {
 public:
  Shrinking(const engine::Cluster& cluster, const std::vector<PodId>& pods, std::int32_t surplus)
      : cluster_(&cluster), left_(std::ssize(pods)), surplus_(surplus) {
    topologies_ = {{engine::kHostnameLabel}, {engine::kZoneLabel}};
    for (const engine::SpreadConstraint& spread : cluster.pod(pods.front()).shape->spread)
      topologies_.push_back({spread.topology_key, spread.max_skew});
    for (const PodId pod : pods) Count(cluster.NodeOf(pod), 1);
  }

  /// Whether one on this node may go next.
  bool MayGiveUp(NodeIndex node) const {
    const auto keeps = [&](const Topology& topology) {
      const std::int32_t here = topology.counts.at(DomainOf(node, topology));
      std::int32_t most = 0;
      std::int32_t used = 0;
      for (const auto& [domain, count] : topology.counts) {
        most = std::max(most, count);
        used += count > 0 ? 1 : 0;
      }
      if (topology.max_skew) return here == most || most - (here - 1) <= *topology.max_skew;
      return here > 1 || used > 2 || left_ <= 2;
    };
    const bool is_last_on_demand = !IsSpot(node) && on_demand_ == 1;
    return std::ssize(order_) < surplus_ && !is_last_on_demand &&
           std::ranges::all_of(topologies_, keeps);
  }

  void GiveUp(PodId pod) {
    order_.push_back(pod);
    --left_;
    Count(cluster_->NodeOf(pod), -1);
  }
  void TakeBackLast() {
    Count(cluster_->NodeOf(order_.back()), 1);
    ++left_;
    order_.pop_back();
  }
  const std::vector<PodId>& order() const { return order_; }

 private:
  struct Topology {
    std::string_view key;
    std::optional<std::int32_t> max_skew;  ///< Without one, the replicas keep to two domains.
    std::map<std::string_view, std::int32_t> counts;
  };

  std::string_view DomainOf(NodeIndex node, const Topology& topology) const {
    return cluster_->node(node).labels.Get(topology.key).value_or("");
  }
  bool IsSpot(NodeIndex node) const {
    return CapacityTypeOf(cluster_->node(node)) == engine::CapacityType::kSpot;
  }
  void Count(NodeIndex node, std::int32_t change) {
    for (Topology& topology : topologies_) topology.counts[DomainOf(node, topology)] += change;
    on_demand_ += IsSpot(node) ? 0 : change;
  }

  const engine::Cluster* cluster_;
  std::ptrdiff_t left_;
  std::int32_t surplus_;
  std::int32_t on_demand_ = 0;
  std::vector<Topology> topologies_;
  std::vector<PodId> order_;
};

/// A node, and those of its pods that could be given up.
struct Host {
  NodeIndex node = engine::kNoNode;
  std::vector<std::pair<PodId, Shrinking*>> pods;
  std::size_t others = 0;  ///< That neither scale down nor finish.
  double use = 0;          ///< What its pods request, for each dollar that it costs.

  double OthersForEach() const {
    return static_cast<double>(others) / (static_cast<double>(pods.size()) + 1e-9);
  }

  /// Gives up as many pods as may go, or with `whole` either all or none.
  void Empty(bool whole) {
    const auto stays = std::ranges::remove_if(pods, [&](const auto& entry) {
      return std::ranges::count(entry.second->order(), entry.first) > 0;
    });
    pods.erase(stays.begin(), stays.end());
    std::vector<Shrinking*> shrunk;
    for (const auto& [pod, workload] : pods) {
      if (workload->MayGiveUp(node)) shrunk.emplace_back(workload)->GiveUp(pod);
    }
    if (!whole || (others == 0 && shrunk.size() == pods.size())) return;
    for (Shrinking* workload : shrunk) workload->TakeBackLast();
  }
};

}  // namespace

std::int32_t CountOwnCosts(const engine::Cluster& cluster, const engine::ObjectName& workload) {
  return static_cast<std::int32_t>(
      std::ranges::count_if(ReplicasOf(cluster, workload),
                            [&](PodId id) { return IsOwnCost(cluster.pod(id).deletion_cost); }));
}

bool OwnerSetsCosts(const engine::Cluster& cluster, const engine::ObjectName& workload) {
  return std::ranges::any_of(ReplicasOf(cluster, workload), [&](PodId id) {
    const std::int32_t cost = cluster.pod(id).deletion_cost;
    return cost != 0 && !IsOwnCost(cost);
  });
}

Departures ForeseeDepartures(const engine::Cluster& cluster, const Surplus& surplus) {
  Departures departures;
  for (const auto& [workload, count] : surplus) {
    std::vector<PodId>& pods = departures[workload] = ReplicasOf(cluster, workload);
    std::ranges::stable_sort(pods, {}, [&](PodId id) {
      return std::pair(cluster.pod(id).deletion_cost, -cluster.pod(id).created.time_since_epoch());
    });
    pods.resize(std::min(pods.size(), static_cast<std::size_t>(count)));
  }
  return departures;
}

Departures ChooseDepartures(const engine::Cluster& cluster, const Surplus& surplus) {
  Surplus left_alone;
  std::map<engine::ObjectName, Shrinking> workloads;
  std::map<NodeIndex, Host> by_node;
  for (const auto& [id, count] : surplus) {
    const std::vector<PodId> pods = ReplicasOf(cluster, id);
    if (pods.empty() || OwnerSetsCosts(cluster, id)) {
      left_alone[id] = count;
      continue;
    }
    Shrinking& workload =
        workloads.try_emplace(id, cluster, pods, std::min(count, kMostOwnCosts)).first->second;
    for (const PodId pod : pods) by_node[cluster.NodeOf(pod)].pods.emplace_back(pod, &workload);
  }

  std::vector<Host> hosts;
  for (auto& [node, host] : by_node) {
    host.node = node;
    std::size_t lasting = 0;
    for (const PodId id : cluster.PodsOn(node)) {
      const engine::Pod& pod = cluster.pod(id);
      if (!moves::NeedsMoving(pod) || pod.RunsToCompletion()) continue;
      ++lasting;
      host.use += cluster.prices().Of(pod.shape->requests) / (cluster.PriceOf(node).hourly + 1e-9);
    }
    host.others = lasting - std::min(lasting, host.pods.size());
    hosts.push_back(std::move(host));
  }
  std::ranges::stable_sort(hosts, {}, &Host::use);
  // One node's going can even out the zones so that another may go.
  for (const bool whole : {true, true, false, false}) {
    if (!whole) std::ranges::stable_sort(hosts, {}, &Host::OthersForEach);
    for (Host& host : hosts) host.Empty(whole);
  }

  Departures departures = ForeseeDepartures(cluster, left_alone);
  for (const auto& [id, workload] : workloads) departures[id] = workload.order();
  return departures;
}

}  // namespace stowage::consolidator
