#include "consolidator/scale_down.h"

#include <algorithm>
#include <chrono>
#include <optional>
#include <set>
#include <string_view>
#include <tuple>

#include "engine/state/workload.h"
#include "moves/exclusions.h"
#include "moves/nodes.h"

namespace stowage::consolidator {
namespace {

using engine::NodeIndex;
using engine::PodId;

/// A younger pod that is not Ready is taken to be starting.
constexpr Duration kUsualStart = std::chrono::minutes(1);
/// Between two deletion costs that are set together.
constexpr std::int32_t kWidestGap = 32;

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

/// Whether a scale-down must not be made to favour the pod.
bool IsLeftAlone(const engine::Cluster& cluster, const moves::Policy& policy, Time now, PodId id) {
  const engine::Pod& pod = cluster.pod(id);
  // A scale-down takes young pods in any case, so `minPodAge` does not apply.
  return !pod.OptOutAt(now).empty() ||
         !moves::OptOutAmong(pod.traits->labels, pod.traits->annotations).empty() ||
         moves::WhyExcluded(cluster, policy, pod,
                            pod.started.value_or(pod.created) + policy.min_pod_age);
}

/// A workload's replicas, as they are given up one by one.
class Shrinking {
 public:
  Shrinking(const engine::Cluster& cluster, const std::vector<PodId>& pods, std::int32_t surplus)
      : cluster_(&cluster), left_(std::ssize(pods)), surplus_(surplus) {
    topologies_ = {{engine::kHostnameLabel}, {engine::kZoneLabel}};
    const engine::Pod& like = cluster.pod(pods.front());
    for (const engine::SpreadConstraint& spread : like.shape->spread)
      topologies_.push_back({spread.topology_key, spread.max_skew});
    // Of replicas that would rather be apart, those that are not go first.
    for (const engine::AffinityTerm& term : like.shape->anti_affinity) {
      if (term.pods.selector && term.pods.selector->Matches(like.traits->labels))
        topologies_.push_back({term.topology_key, 1});
    }
    for (const PodId pod : pods) Count(cluster.NodeOf(pod), 1);
  }

  /// Whether one on this node may go next.
  bool MayGiveUp(NodeIndex node) const {
    const auto keeps = [&](const Topology& topology) {
      const std::int32_t here = topology.counts.at(DomainOf(node, topology));
      const std::int32_t most = *topology.in_use.rbegin();
      if (topology.max_skew) return here == most || most - (here - 1) <= *topology.max_skew;
      return here > 1 || topology.in_use.size() > 2 || left_ <= 2;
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
    std::multiset<std::int32_t> in_use;  ///< Those of the counts that are not 0.
  };

  std::string_view DomainOf(NodeIndex node, const Topology& topology) const {
    return cluster_->node(node).labels.Get(topology.key).value_or("");
  }
  bool IsSpot(NodeIndex node) const {
    return CapacityTypeOf(cluster_->node(node)) == engine::CapacityType::kSpot;
  }
  void Count(NodeIndex node, std::int32_t change) {
    for (Topology& topology : topologies_) {
      std::int32_t& count = topology.counts[DomainOf(node, topology)];
      if (count > 0) topology.in_use.erase(topology.in_use.find(count));
      count += change;
      if (count > 0) topology.in_use.insert(count);
    }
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
  std::size_t others = 0;    ///< That neither scale down nor finish.
  std::set<PodId> given_up;  ///< Of `pods`, by the last `Empty`.
  double use = 0;            ///< What its pods request, for each dollar that it costs.

  double OthersForEach() const {
    return static_cast<double>(others) / (static_cast<double>(pods.size()) + 1e-9);
  }

  /// Gives up as many pods as may go, or with `whole` either all or none.
  void Empty(bool whole) {
    std::erase_if(pods, [&](const auto& entry) { return given_up.contains(entry.first); });
    given_up.clear();
    std::vector<Shrinking*> shrunk;
    for (const auto& [pod, workload] : pods) {
      if (!workload->MayGiveUp(node)) continue;
      shrunk.emplace_back(workload)->GiveUp(pod);
      given_up.insert(pod);
    }
    if (!whole || (others == 0 && shrunk.size() == pods.size())) return;
    for (Shrinking* workload : shrunk) workload->TakeBackLast();
    given_up.clear();
  }
};

/// The most positions whose costs can stay, the last first. Each needs room for those before and
/// after it, so they are a longest subsequence in which the cost less the position never falls.
std::vector<std::int32_t> FindLastingCosts(std::span<const std::int32_t> costs) {
  const auto count = static_cast<std::int32_t>(costs.size());
  const auto level = [&](std::int32_t i) { return costs[i] - i; };
  std::vector<std::int32_t> ends;  // By length: where the subsequence that ends lowest does.
  std::vector<std::int32_t> previous(costs.size(), -1);
  for (std::int32_t i = 0; i < count; ++i) {
    if (!IsOwnCost(costs[i]) || !IsOwnCost(level(i)) || !IsOwnCost(level(i) + count - 1)) continue;
    const auto place = std::ranges::upper_bound(ends, level(i), {}, level);
    if (place != ends.begin()) previous[i] = *std::prev(place);
    (place == ends.end() ? ends.emplace_back() : *place) = i;
  }
  std::vector<std::int32_t> lasting;
  for (std::int32_t i = ends.empty() ? -1 : ends.back(); i >= 0; i = previous[i])
    lasting.push_back(i);
  return lasting;
}

}  // namespace

std::vector<std::int32_t> NumberCosts(std::span<const std::int32_t> present) {
  std::vector<std::int32_t> costs(present.begin(), present.end());
  std::vector<std::int32_t> lasting = FindLastingCosts(present);
  lasting.push_back(-1);
  auto end = static_cast<std::int32_t>(costs.size());
  std::int32_t above = kHighestOwnCost + 1;
  for (const std::int32_t begin : lasting) {
    const std::int32_t below = begin < 0 ? kHighestOwnCost - kMostOwnCosts : costs[begin];
    // Most new pods go first, so the first ones leave half of what is below them.
    const std::int32_t gap =
        std::clamp((above - below) / (end - begin) / (begin < 0 ? 2 : 1), 1, kWidestGap);
    for (std::int32_t i = begin + 1; i < end; ++i) costs[i] = above - (end - i) * gap;
    std::tie(end, above) = std::pair(begin, below);
  }
  return costs;
}

std::int32_t CountOwnCosts(const engine::Cluster& cluster, const engine::ObjectName& workload) {
  return static_cast<std::int32_t>(
      std::ranges::count_if(ReplicasOf(cluster, workload),
                            [&](PodId id) { return IsOwnCost(cluster.pod(id).deletion_cost); }));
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

Departures ChooseDepartures(const engine::Cluster& cluster, const moves::Policy& policy, Time now,
                            const Surplus& surplus) {
  const auto has_owners_cost = [&](PodId id) {
    const std::int32_t cost = cluster.pod(id).deletion_cost;
    return cost != 0 && !IsOwnCost(cost);
  };
  // It goes first whatever its cost, and so stands for no node, zone or on-demand replica.
  const auto is_down = [&](PodId id) {
    const engine::Pod& pod = cluster.pod(id);
    return !pod.ready && now - pod.started.value_or(pod.created) > kUsualStart;
  };
  std::map<engine::ObjectName, Shrinking> workloads;
  std::map<NodeIndex, Host> by_node;
  for (const auto& [id, count] : surplus) {
    std::vector<PodId> pods = ReplicasOf(cluster, id);
    if (std::ranges::any_of(pods, has_owners_cost)) continue;
    std::erase_if(pods, is_down);
    if (pods.empty()) continue;
    Shrinking& workload =
        workloads.try_emplace(id, cluster, pods, std::min(count, kMostOwnCosts)).first->second;
    for (const PodId pod : pods) {
      if (!IsLeftAlone(cluster, policy, now, pod))
        by_node[cluster.NodeOf(pod)].pods.emplace_back(pod, &workload);
    }
  }

  std::vector<Host> hosts;
  for (auto& [node, host] : by_node) {
    if (policy.PoolOf(cluster.node(node)) == nullptr) continue;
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

  Departures departures;
  for (const auto& [id, workload] : workloads) departures[id] = workload.order();
  return departures;
}

}  // namespace stowage::consolidator
