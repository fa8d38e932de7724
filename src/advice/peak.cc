#include "advice/peak.h"

#include <algorithm>
#include <memory>

#include <fmt/format.h>

#include "engine/state/workload.h"

namespace stowage::advice {
namespace {

/// As many as Kubernetes supports in a cluster. A `maxReplicas` may be meant as no limit.
constexpr std::size_t kMostPeakPods = 150'000;

}  // namespace

PeakPods::PeakPods(engine::Cluster& cluster, std::span<const engine::Peak> peaks)
    : cluster_(cluster) {
  for (const auto& [id, replicas] : peaks) {
    const std::optional<engine::Workload> workload = engine::Workload::Named(cluster, id);
    if (!workload) continue;
    const engine::Pod* newest = nullptr;
    std::int32_t existing = 0;
    workload->ForEachPod([&](const engine::Pod& pod) {
      ++existing;
      if (newest == nullptr || pod.created > newest->created) newest = &pod;
    });
    if (newest == nullptr) continue;
    auto traits = std::make_shared<engine::PodTraits>(*newest->traits);
    traits->controller.reset();
    // They must find room, not take it from others.
    auto shape = std::make_shared<engine::PodShape>(*newest->shape);
    shape->may_preempt = false;
    engine::Pod pod = {.traits = traits, .shape = shape, .created = newest->created};
    for (std::int32_t replica = existing; replica < replicas && pods_.size() < kMostPeakPods;
         ++replica) {
      // No real pod has such a name.
      pod.name = fmt::format("{} #{}", id.name, replica + 1);
      // Two autoscalers may name one workload.
      if (cluster.FindPod(id.namespace_name, pod.name)) continue;
      pods_.push_back(cluster.SetPod(std::make_shared<const engine::Pod>(pod)));
    }
  }
}

PeakPods::~PeakPods() {
  for (const engine::PodId id : pods_) cluster_.ErasePod(id);
}

PeakCheck PeakPods::Check(const engine::Profiles& profiles, const planner::Plan& plan) {
  PeakCheck check = {pods_.size(), CountUnplaced(profiles)};
  const engine::Trial trial(cluster_);
  const auto carry_out = [&](const std::vector<planner::Move>& moves) {
    for (const planner::Move& move : moves) {
      const engine::PodId id = cluster_.FindPod(move.pod->namespace_name(), move.pod->name).value();
      cluster_.Unplace(id);
      cluster_.Place(id, cluster_.FindNode(move.to));
    }
  };
  carry_out(plan.repairs);
  for (const planner::Drain& drain : plan.drains) {
    for (const planner::Purchase& purchase : drain.purchases) cluster_.SetNode(purchase.node);
    carry_out(drain.moves);
    // A trial cannot erase a node. This one takes no pod, and is in no domain of a spread.
    cluster_.SetNode(std::make_shared<const engine::Node>(engine::Node{.name = drain.node->name}));
  }
  check.unplaced_after = CountUnplaced(profiles);
  return check;
}

std::size_t PeakPods::CountUnplaced(const engine::Profiles& profiles) {
  const engine::Trial trial(cluster_);
  engine::Simulate(cluster_, profiles);
  return std::ranges::count(pods_, engine::kNoNode,
                            [&](engine::PodId id) { return cluster_.NodeOf(id); });
}

}  // namespace stowage::advice
