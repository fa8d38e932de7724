#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "engine/cluster.h"
#include "engine/profile.h"
#include "planner/policy.h"

namespace stowage::planner {

/// Why a pod or a node must stay. A plain value.
struct Hindrance {
  std::string reason;  ///< As in Kept.
  std::string message;
  engine::PodPtr pod;  ///< Null if the node itself is the cause.
};

/// Whether draining a node means evicting this pod.
inline bool NeedsMoving(const engine::Pod& pod) { return !pod.BelongsToNode() && !pod.terminating; }

bool IsDraining(const engine::Node& node);
/// Whether an autoscaler or anyone else has begun to remove the node.
bool IsBeingRemoved(const engine::Node& node);
/// Whether moved pods may go to the node, filters aside.
bool MayReceive(const engine::Node& node);

/// The workload that a pod's owner belongs to, for people: "Deployment shop/web".
std::string DescribeWorkload(const engine::Cluster& cluster, const engine::Pod& pod);

/// Says which pods and nodes the policy, the opt-outs and the disruption budgets hold in place. It
/// borrows its arguments and caches what it reads, so make a new one after the cluster changes.
class Mobility {
 public:
  /// Reasons in `lifted` are passed over, to learn what they cost.
  Mobility(const engine::Cluster& cluster, const engine::Profiles& profiles, const Policy& policy,
           Time now, std::set<std::string> lifted = {});

  /// For a pod that NeedsMoving.
  std::optional<Hindrance> OfPod(engine::PodId id);
  /// Leaves the node's pods aside.
  std::optional<Hindrance> OfNode(engine::NodeIndex node) const;
  /// The node's own hindrance, or else that of the first of its pods to have one.
  std::optional<Hindrance> OfDrain(engine::NodeIndex node);
  /// Every hindrance of the node's pods, one for each pod.
  std::vector<Hindrance> OfPodsOn(engine::NodeIndex node);

 private:
  /// Collects the first hindrance that is not lifted.
  class First;

  void CheckNeverMoved(const engine::Pod& pod, First& first) const;
  void CheckPolicy(const engine::Pod& pod, First& first);
  void CheckEvictorRules(const engine::Pod& pod, First& first);
  void CheckBudgets(const engine::Pod& pod, First& first);
  std::optional<std::string> AboveThreshold(engine::NodeIndex node) const;

  std::int32_t ReplicasOf(const engine::Pod& pod);
  const std::vector<const engine::DisruptionBudget*>& BudgetsOf(const engine::Pod& pod);
  const engine::DisruptionBudget::Status& StatusOf(const engine::DisruptionBudget& budget);

  const engine::Cluster& cluster_;
  const engine::Profiles& profiles_;
  const Policy& policy_;
  Time now_;
  std::set<std::string> lifted_;

  absl::flat_hash_map<std::string, std::int32_t> replicas_;
  absl::flat_hash_map<const engine::PodTraits*, std::vector<const engine::DisruptionBudget*>>
      budgets_;
  absl::flat_hash_map<const engine::DisruptionBudget*, engine::DisruptionBudget::Status> derived_;
};

}  // namespace stowage::planner
