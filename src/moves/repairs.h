#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <stowage/labels.h>
#include <stowage/time.h>

#include "engine/state/cluster.h"

namespace stowage::moves {

/// Percentages of allocatable, by resource.
using Percentages = std::map<std::string, double>;

inline constexpr std::string_view kPendingPodsRepair = "PendingPods";
inline constexpr std::string_view kDriftRepair = "Drift";
inline constexpr std::string_view kNodeTaints = "NodeTaints";
inline constexpr std::string_view kNodeAffinity = "NodeAffinity";
inline constexpr std::string_view kPodAntiAffinity = "PodAntiAffinity";
inline constexpr std::string_view kTopologySpread = "TopologySpread";
inline constexpr std::string_view kDuplicatesRepair = "Duplicates";
inline constexpr std::string_view kBalanceRepair = "Balance";
inline constexpr std::string_view kHotNodes = "HotNodes";
/// No policy names it: `requests: Resize` brings it along.
inline constexpr std::string_view kOutgrown = "Outgrown";
inline constexpr std::string_view kPodLifetime = "PodLifetime";
inline constexpr std::string_view kTooManyRestarts = "TooManyRestarts";
inline constexpr std::string_view kFailedPods = "FailedPods";

/// Picks a pod's conditions. What is empty matches any.
struct ConditionFilter {
  std::string type;
  std::string status;
  std::string reason;
  std::optional<Duration> min_age;  ///< Since its last transition.

  bool operator==(const ConditionFilter&) const = default;
};

/// One entry of a policy's `repairs`. docs/repairs.md says which arguments each takes.
struct RepairPolicy {
  /// Whether it may move such a pod.
  bool Selects(const engine::Cluster& cluster, const engine::Pod& pod) const;

  std::string name;
  std::vector<std::string> namespaces;  ///< All, if it is empty.
  std::vector<std::string> excluded_namespaces;
  Selector pod_selector;
  Selector namespace_selector;
  std::optional<std::int32_t> priority_threshold;
  std::vector<std::string> owner_kinds;  ///< All, if it is empty.
  std::vector<std::string> excluded_owner_kinds;

  /// Whether it mends what pods require, and what they only prefer.
  bool required = true;
  bool preferred = false;
  /// Each is "key" or "key=value".
  std::vector<std::string> included_taints;
  std::vector<std::string> excluded_taints;

  Percentages thresholds = {{"cpu", 20}, {"memory", 20}, {"pods", 20}};
  Percentages target_thresholds = {{"cpu", 50}, {"memory", 50}, {"pods", 50}};
  /// The same for `HotNodes`, of what pods use.
  Percentages use_thresholds;
  Percentages use_target_thresholds;
  bool from_mean = false;      ///< Those of `Balance` are distances from the cluster's own share.
  std::int32_t low_nodes = 0;  ///< It waits for more than so many.
  std::optional<std::int32_t> max_evictions_per_node;

  // What a pod's own status must show. Each that is given must hold, by any of its entries.
  std::optional<Duration> min_age;
  std::int32_t min_restarts = 100;
  std::vector<std::string> states;  ///< Phases, and the reasons of the pod or of a container.
  std::vector<ConditionFilter> conditions;
  std::vector<std::int32_t> exit_codes;
  bool init_containers = false;
  bool ephemeral_containers = false;
  bool bare_pods = false;  ///< Those that have failed.

  bool operator==(const RepairPolicy&) const = default;
};

/// Between which shares of a resource `Balance` takes a node to be neither empty nor full.
struct Band {
  std::int64_t RequestOf(const engine::PodShape& shape) const {
    return resource == engine::kPods ? 1 : shape.requests.Get(resource);
  }
  std::int64_t Of(const engine::Node& node, double share) const {
    return static_cast<std::int64_t>(static_cast<double>(node.allocatable.Get(resource)) * share);
  }

  std::string resource;
  double low = 0;
  double high = 1;
};

/// It goes by the cluster as it was found.
std::vector<Band> BandsOf(const engine::Cluster& cluster, const RepairPolicy& balance);

/// How much of a node's resource is within `limits`, which is all of one that they do not name.
std::int64_t UseAllowed(const Percentages& limits, const engine::Node& node,
                        std::string_view resource);

}  // namespace stowage::moves
