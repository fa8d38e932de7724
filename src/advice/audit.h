#pragma once

// Compares each workload before and after a plan. It reads neither the policy nor the rules of
// moves/, so that a gap in those shows here. It shares with them only the tables of moves/known/.
// docs/planning.md says what counts as a loss.

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/state/cluster.h"
#include "planner/plan.h"

namespace stowage::advice {

/// One way in which a plan leaves workloads worse off.
struct TradeOff {
  struct Loser {
    std::string workload;  ///< "Deployment shop/web".
    std::string change;    ///< "3 zones to 1".
  };

  std::string_view kind;  ///< "FewerZones".
  std::string message;
  std::vector<Loser> losers;  ///< In name order. None are known for a zone's loss.
};

/// The gravest come first. `cluster` is the one that was planned, as it was before.
std::vector<TradeOff> Audit(const engine::Cluster& cluster, std::span<const planner::Move> repairs,
                            std::span<const planner::Drain> drains);
/// Nothing unless the loss of a zone would strand more pods after the plan than it does today.
std::optional<TradeOff> AuditZoneLoss(const planner::Plan& plan);
/// Both.
std::vector<TradeOff> Audit(const engine::Cluster& cluster, const planner::Plan& plan);

}  // namespace stowage::advice
