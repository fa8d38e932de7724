#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <stowage/time.h>

#include "engine/cluster.h"
#include "engine/profile.h"
#include "engine/simulation.h"
#include "planner/policy.h"

namespace stowage::planner {

struct Move {
  engine::PodPtr pod;
  engine::NodeIndex to = engine::kNoNode;
  bool steered = true;  ///< False for another scheduler's pod: `to` is then a forecast.
};

struct Drain {
  engine::NodeIndex node = engine::kNoNode;
  double hourly_cost = 0;
  std::vector<Move> moves;
};

struct Kept {
  engine::NodeIndex node = engine::kNoNode;
  std::string reason;  ///< A code such as "DisruptionBudget", "Singleton" or "Destination".
  engine::PodPtr pod;  ///< Null unless one pod is the cause.
  std::string message;
};

/// What lifting one kind of obstacle would save on top of the plan.
struct Blocker {
  std::string reason;                 ///< As in Kept.
  std::vector<std::string> culprits;  ///< Such as "Deployment shop/web".
  std::size_t nodes = 0;
  double hourly_cost = 0;
  std::string subject;     ///< "3 single-replica Deployments".
  std::string remedy;      ///< "set `singletons: Evict` or add a replica".
  bool estimated = false;  ///< From the bound, since the cluster is too large to plan again.
};

/// Which nodes can go. Drains and moves stand in an order in which they can be carried out. A
/// plain value, whose node indices refer to the cluster that it was made for.
struct Plan {
  std::vector<Drain> drains;
  std::vector<Kept> kept;         ///< Every other node, in name order.
  std::vector<Blocker> blockers;  ///< Dearest first.
  std::size_t nodes = 0;
  std::size_t evictions = 0;
  double hourly_cost = 0;
  double hourly_cost_after = 0;
  double hourly_cost_bound = 0;  ///< No plan can cost less.
};

struct PlanOptions {
  Time now;
  /// Nodes that may receive pods but not be drained, such as those in backoff.
  engine::NodeSet spared;
  bool price_blockers = true;
  /// Another scheduler will scatter its pods rather than follow the plan. Spend some evictions on
  /// choosing nodes that can be emptied even so.
  bool expect_scatter = false;
  engine::Progress progress;
};

/// Leaves the cluster as it was. Pending pods are given room first, so that no node they need is
/// drained. A node that carries kDrainTaint is drained first if it can be, and receives nothing.
Plan MakePlan(engine::Cluster& cluster, const engine::Profiles& profiles, const Policy& policy,
              const PlanOptions& options);

}  // namespace stowage::planner
