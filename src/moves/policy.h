#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <stowage/labels.h>
#include <stowage/time.h>

#include "engine/objects/objects.h"
#include "moves/repairs.h"

namespace stowage::moves {

/// When a setting holds: for `duration` from each hit of the schedule, or always if it has none.
struct Window {
  bool Holds(Time now) const;

  std::string schedule;  ///< Cron.
  Duration duration{};
  std::string time_zone;  ///< Empty for UTC.
};

/// A limit on how many nodes drain at once.
struct NodeBudget {
  engine::CountOrPercent nodes = {10, true};
  Window window;
  bool covers_empty = true;
  bool covers_underused = true;
};

/// Room to keep free.
struct Headroom {
  double percent = 0;  ///< Of the requests.
  Window window;
};

/// What a policy may say differently for each pool of nodes.
struct PoolPolicy {
  Selector node_selector;
  std::optional<Duration> consolidate_after = std::chrono::minutes(10);  ///< Absent for Never.
  std::vector<NodeBudget> budgets = {NodeBudget{}};
  bool only_empty_nodes = false;
  std::optional<std::int32_t> min_nodes;  ///< In place of the autoscaler's minimum.
};

/// A ConsolidationPolicy, whatever format it was read from. docs/policy.md explains each field.
struct Policy : PoolPolicy {
  enum class Preset { kBasic, kRecommended };
  enum class Mode { kEnforce, kObserve };
  /// kSurge is only for `singletons`, and kScratch for `local_storage`.
  enum class Handling { kKeep, kEvict, kSurge, kScratch };
  enum class Removal { kAutoscaler, kDeleteNode };
  enum class Steering { kNone, kMoves, kNamespaces };
  enum class Spot { kExisting, kNever, kBuy };
  enum class Survive { kNone, kNode, kZone };
  enum class Replacement { kNone, kKarpenter, kAutoscaler };
  enum class Requests { kKeep, kResize };
  enum class DeletionCost { kKeep, kSet };

  /// The part that governs a node; null if the policy does not select it.
  const PoolPolicy* PoolOf(const engine::Node& node) const;
  /// The largest headroom that holds then, as a share of the requests.
  double HeadroomAt(Time now) const;
  /// A built-in wait, under `time_scale`.
  Duration Scaled(Duration wait) const { return wait / time_scale; }

  Preset preset = Preset::kBasic;
  /// The fields that the file gave, by their names there. They win over any preset.
  std::set<std::string, std::less<>> written;
  /// If there are any, only their nodes are selected, and each goes by the first that it is in.
  std::vector<PoolPolicy> pools;

  Mode mode = Mode::kEnforce;
  Duration interval = std::chrono::minutes(1);
  Duration replacement_timeout = std::chrono::minutes(5);
  Duration soak = std::chrono::minutes(1);
  Duration rest_after_move = std::chrono::minutes(5);
  std::int32_t time_scale = 1;
  Removal removal = Removal::kAutoscaler;
  Duration removal_timeout = std::chrono::minutes(30);
  Steering steering = Steering::kNone;
  Replacement replacement = Replacement::kNone;
  std::int32_t max_purchases = 5;         ///< How many nodes may be launching at once.
  std::int32_t max_overlap_percent = 25;  ///< Of the fleet's price, for purchases yet to pay.
  bool buy_ahead = false;
  bool admission_check = false;
  bool guard_evictions = false;
  bool rearrange = false;
  std::vector<RepairPolicy> repairs;
  Requests requests = Requests::kKeep;
  DeletionCost deletion_cost = DeletionCost::kKeep;

  Percentages thresholds;
  Percentages max_fill;
  std::vector<Headroom> headroom;
  Survive survive = Survive::kNone;
  std::int32_t min_candidate_nodes = 0;
  std::optional<std::int32_t> max_evictions_per_node;
  std::optional<std::int32_t> max_evictions_per_namespace;
  std::optional<std::int32_t> max_evictions;

  Handling singletons = Handling::kKeep;
  Handling local_storage = Handling::kKeep;
  std::vector<std::string> scratch_volumes;
  Handling system_critical = Handling::kKeep;
  Handling jobs = Handling::kKeep;
  Handling foreign_pods = Handling::kEvict;
  Handling pods_with_claims = Handling::kEvict;
  Handling pods_with_resource_claims = Handling::kKeep;
  Handling pods_without_budget = Handling::kEvict;
  std::vector<std::string> harmless_fields;
  std::int32_t min_replicas = 0;
  Duration min_pod_age{};
  std::optional<std::int32_t> priority_threshold;
  Selector pod_selector;
  Selector namespace_selector;
  std::vector<std::string> excluded_namespaces;

  Handling soft_anti_affinity = Handling::kKeep;
  Handling preferences = Handling::kKeep;
  Handling spread = Handling::kKeep;
  Handling platform = Handling::kKeep;
  Handling hardware = Handling::kKeep;
  Spot spot = Spot::kExisting;
};

/// A field in which the presets differ.
struct PresetField {
  std::string_view name;
  std::string_view recommended;  ///< As a file would have it.
  /// Gives the field the value that it has in `from`, and returns whether that changed it.
  bool (*copy)(const Policy& from, Policy& to);
};

/// In the order in which a team would adopt them.
std::span<const PresetField> PresetFields();

/// The policy with another preset, which sets the fields that were not written.
Policy WithPreset(Policy policy, Policy::Preset preset);

}  // namespace stowage::moves
