#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <span>
#include <vector>

#include "moves/mobility.h"
#include "moves/replacement.h"
#include "planner/setting.h"

namespace stowage::planner {

/// Prices this close count as equal: nodes of one type differ by a few pages of memory.
inline constexpr double kPriceTolerance = 1e-3;
/// Beyond this, a report makes do with fewer plans of what might be.
inline constexpr std::size_t kMostMovesToPlanAgain = 15'000;

/// A pod that the rules let move.
struct Movable {
  moves::Subject subject;
  moves::Replacement replacement;
  double size = 0;               ///< The sum of the shares of its node's resources that it takes.
  bool needs_only_room = false;  ///< And no volume, port, device or gang.
};

/// A node that the rules let go, if its pods can be placed elsewhere.
struct Candidate {
  engine::NodeIndex node = engine::kNoNode;
  double price = 0;
  std::vector<const Movable*> pods;  ///< Largest first.
  bool draining = false;
  /// Between plans that save the same, the lower sum of this wins. Usually the number of pods.
  std::size_t eviction_cost = 0;
  double largest_unsteered = 0;  ///< The size of the largest pod that another scheduler places.
  /// As `Problem::room`: what the cluster loses with the node, and what its pods take.
  std::vector<double> footprint;
};

/// Why a node stays under `survive`.
moves::Hindrance InReserve(const moves::Policy& policy);

/// What one search for a plan works on. It reads the cluster as it was when made, and keeps
/// placeholders there while it lives, so only one can exist at a time.
struct Problem : Setting {
  /// The lifted reasons hold nothing in place.
  explicit Problem(const Setting& setting, moves::Reasons lifted_reasons = {});

  double CostOfCandidates() const;
  /// The candidates and the held nodes.
  std::vector<Candidate*> Measured();
  /// The pods of a hindered node to which a rule may object.
  std::span<const engine::PodId> SuspectsOn(engine::NodeIndex node) const;

  const moves::Reasons lifted;
  mutable moves::Mobility mobility;
  /// The pods that need room first: pending ones that fit somewhere, in queue order, and then those
  /// of nodes that are being removed.
  std::vector<engine::PodId> pending;
  std::vector<Movable> movables;      ///< In the order of their ids.
  std::vector<Candidate> candidates;  ///< In name order.
  std::map<engine::NodeIndex, moves::Hindrance> hindered;
  /// The hindered nodes, without their pods: what the bound would gain if they could go.
  std::vector<Candidate> held;
  /// Under `rearrange`: the pods that may make room on nodes that are no candidates.
  std::vector<const Movable*> rearrangeable;
  engine::NodeSet receivers;
  engine::NodeSet departing;
  /// By resource column: each node's allocatable, lowered to the policy's maxFill.
  std::vector<std::vector<std::int64_t>> fill_limits;
  /// By resource column: the free room on all receivers, which the footprints of drained nodes
  /// cannot exceed. Further such limits follow under `survive`.
  std::vector<double> room;
  /// Under `survive`: the pods that would find no place after a loss even without the plan.
  std::set<engine::PodId> excused;

 private:
  void FindPending();
  engine::NodeSet JudgeNodes();
  void JudgePods(const engine::NodeSet& open);
  void LeaveBehind(const engine::Pod& pod, engine::NodeIndex node);
  void FindCandidates(const engine::NodeSet& open);
  void MeasureRoom();

  std::vector<std::vector<engine::PodId>> objectionable_;  ///< By node.
  /// By resource column and node: what the pods request that would go with their node.
  std::vector<std::vector<double>> left_behind_;
};

}  // namespace stowage::planner
