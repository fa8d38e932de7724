#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <stowage/labels.h>
#include <stowage/time.h>

#include "engine/objects.h"

namespace stowage::planner {

/// The NoSchedule taint on a node that is being drained.
inline constexpr std::string_view kDrainTaint =
    "status-taint.cluster-autoscaler.kubernetes.io/stowage-draining";

/// A limit on how many nodes drain at once.
struct NodeBudget {
  engine::CountOrPercent nodes = {10, true};
  std::string schedule;  ///< Cron, in UTC. With it, the budget holds for `duration` from each hit.
  Duration duration{};
  bool covers_empty = true;
  bool covers_underused = true;
};

/// A ConsolidationPolicy, whatever format it was read from. A plain value.
struct Policy {
  enum class Mode { kEnforce, kObserve };
  enum class Handling { kKeep, kEvict };
  enum class Removal { kAutoscaler, kDeleteNode };
  /// Percentages of allocatable, by resource.
  using Percentages = std::map<std::string, double>;

  Mode mode = Mode::kEnforce;
  Duration interval = std::chrono::minutes(1);
  std::optional<Duration> consolidate_after = std::chrono::minutes(10);  ///< Absent for Never.
  std::vector<NodeBudget> budgets = {NodeBudget{}};
  Selector node_selector;
  Percentages thresholds;
  Percentages max_fill;
  Handling singletons = Handling::kKeep;
  Handling local_storage = Handling::kKeep;
  Handling jobs = Handling::kKeep;
  Handling foreign_pods = Handling::kEvict;
  /// Keep: move no pod nearer to those that its preferred anti-affinity names.
  Handling soft_anti_affinity = Handling::kEvict;
  Duration replacement_timeout = std::chrono::minutes(5);
  Removal removal = Removal::kAutoscaler;
  Duration removal_timeout = std::chrono::minutes(30);

  // What the descheduler's and Karpenter's files can also say.

  bool only_empty_nodes = false;
  Handling pods_with_claims = Handling::kEvict;
  Handling pods_without_budget = Handling::kEvict;
  std::int32_t min_replicas = 0;  ///< Keep the pods of smaller workloads.
  Duration min_pod_age{};
  std::optional<std::int32_t> priority_threshold;  ///< Keep pods of this priority or more.
  Selector pod_selector;                           ///< Move only these pods,
  Selector namespace_selector;                     ///< in these namespaces,
  std::vector<std::string> excluded_namespaces;    ///< but not in these.
  std::int32_t min_candidate_nodes = 0;  ///< Drain nothing unless more nodes are under thresholds.
  std::optional<std::int32_t> max_evictions_per_node;  ///< Each of these limits one plan.
  std::optional<std::int32_t> max_evictions_per_namespace;
  std::optional<std::int32_t> max_evictions;
};

}  // namespace stowage::planner
