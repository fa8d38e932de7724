#include "engine/simulation/rollout.h"

#include <algorithm>
#include <ranges>

#include "engine/devices/device_use.h"
#include "engine/simulation/quota_ledger.h"

namespace stowage::engine {
namespace {

void ReleaseClaims(Cluster& cluster, const Pod& pod) {
  for (const ObjectName& id : cluster.device_use().ReservedFor(pod)) {
    ResourceClaim claim = *cluster.table<ResourceClaim>().Find(id.namespace_name, id.name);
    claim.Release(pod.name);
    cluster.Set(std::move(claim));
  }
}

}  // namespace

RolloutController::RolloutController(Cluster& cluster, QuotaLedger& quotas, const Rollout& rollout)
    : cluster_(cluster), quotas_(quotas), rollout_(rollout) {
  for (const PodPtr& pod : std::views::reverse(rollout.old_pods)) {
    old_.push_back(cluster.FindPod(pod->namespace_name(), pod->name).value());
  }
}

bool RolloutController::Step(std::vector<PodId>& created, std::vector<PodPtr>& deleted) {
  using Strategy = Rollout::Strategy;
  const std::int64_t wanted = std::ssize(rollout_.new_pods);
  const bool recreate = rollout_.strategy == Strategy::kRecreate;
  const std::int64_t allowed =
      recreate && !old_.empty() ? 0
                                : std::min(wanted, wanted + rollout_.max_surge - std::ssize(old_));
  const std::size_t existing = new_.size();
  refusal_.reset();
  while (std::ssize(new_) < allowed && !(refusal_ = quotas_.Admit(*Next())))
    new_.push_back(created.emplace_back(cluster_.SetPod(Next())));
  if (new_.size() > existing) return true;

  const auto serves = [&](PodId id) { return Serves(id); };
  std::ranges::stable_partition(old_, serves);
  std::int64_t spare = std::ranges::count_if(old_, serves) + static_cast<std::int64_t>(Updated()) -
                       (wanted - rollout_.max_unavailable);
  const std::size_t before = old_.size();
  for (; !old_.empty(); old_.pop_back()) {
    if (!recreate && Serves(old_.back()) && spare-- <= 0) break;
    // A daemon that surges waits for the new pod on its own node.
    const std::size_t position = rollout_.old_pods.size() - old_.size();
    if (rollout_.strategy == Strategy::kOneForOne && rollout_.max_surge > 0 &&
        (position >= new_.size() || cluster_.NodeOf(new_[position]) == kNoNode)) {
      break;
    }
    const PodPtr pod = cluster_.pod_ptr(old_.back());
    const bool was_preempted =
        cluster_.NodeOf(old_.back()) == kNoNode && cluster_.FindNode(pod->node_name) != kNoNode;
    if (!was_preempted) deleted.push_back(pod);
    ReleaseClaims(cluster_, *pod);
    quotas_.Release(*pod);
    cluster_.ErasePod(old_.back());
  }
  return old_.size() < before;
}

std::size_t RolloutController::Updated() const {
  return std::ranges::count_if(new_, [&](PodId id) { return cluster_.NodeOf(id) != kNoNode; });
}

// Pods that are replaced one for one keep their order, whatever their health.
bool RolloutController::Serves(PodId old) const {
  return rollout_.strategy == Rollout::Strategy::kOneForOne ||
         (cluster_.NodeOf(old) != kNoNode && cluster_.pod(old).ready);
}

}  // namespace stowage::engine
