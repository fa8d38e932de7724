#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "engine/cluster.h"
#include "engine/profile.h"
#include "planner/mobility.h"
#include "planner/plan.h"
#include "planner/policy.h"

namespace stowage::planner {

/// Prices this close count as equal: nodes of one type differ by a few pages of memory.
inline constexpr double kPriceTolerance = 1e-3;

/// A node that the policy lets go, if its pods can be placed elsewhere.
struct Candidate {
  engine::NodeIndex node = engine::kNoNode;
  double price = 0;
  std::vector<engine::PodId> pods;  ///< Those to be moved, largest first.
  bool draining = false;
  /// Between plans that save the same, the lower sum of this wins. Usually the number of pods.
  std::size_t burden = 0;
  /// By resource column: the room that the cluster loses with the node, and that its pods take.
  std::vector<double> footprint;
};

/// What one search for a plan works on. It borrows the cluster, which it reads as it was when made.
struct Problem {
  /// Reasons in `lifted` hold nothing in place.
  Problem(engine::Cluster& owner, const engine::Profiles& all_profiles, const Policy& rules,
          const PlanOptions& options, const std::set<std::string>& lifted = {});

  engine::Cluster& cluster;
  const engine::Profiles& profiles;
  const Policy& policy;
  bool keeps_soft_anti_affinity;

  std::vector<Candidate> candidates;  ///< In name order.
  std::map<engine::NodeIndex, Hindrance> hindered;
  engine::NodeSet receivers;
  std::vector<engine::PodId> pending;  ///< Those that fit somewhere, in queue order.
  /// By resource column: each node's allocatable, lowered to the policy's maxFill.
  std::vector<std::vector<std::int64_t>> fill_limits;
  /// By resource column: the free room on all receivers, which the footprints of drained nodes
  /// cannot exceed.
  std::vector<double> room;
};

}  // namespace stowage::planner
