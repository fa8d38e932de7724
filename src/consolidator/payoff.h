#pragma once

// A bought node has paid once the nodes that it replaces have gone, or as many as make up for its
// price. If they return to service instead, the bought node becomes revocable: plans then either
// finish the swap or drain that node again, whichever they find cheaper. No other pod is moved to
// the swap's nodes until it has paid, or has proved impossible to take back.

#include <optional>
#include <span>
#include <vector>

#include "consolidator/turn.h"

namespace stowage::consolidator {

/// Notes that the purchase replaces the old node, and if given, that the workload comes from there.
/// One that replaces an unpaid node takes on the swap of that node.
void NoteReplaced(Turn& turn, PurchaseState& purchase, const engine::Node& old,
                  const std::optional<engine::ObjectName>& workload);
/// Notes the same of the old nodes' other workloads. Their own scheduler or a later plan may put
/// them on the bought node, whose mark is written only once.
void NoteStrays(Turn& turn, PurchaseState& purchase);
/// Shares out what the old node's going saves among the purchases that its pods move to, one entry
/// for each pod. No part of it is given twice.
void ShareCredit(Turn& turn, const engine::Node& old, std::vector<PurchaseState*> destinations);
/// How much of the purchase's hourly price is made up for by old nodes that have gone.
double CreditOf(const Turn& turn, const PurchaseState& purchase);

/// For a purchase that is ready, and to which no move goes.
void AwaitPayoff(Turn& turn, PurchaseState& purchase, engine::NodeIndex node);

/// Gives up the empty revocable nodes that the latest plan does not fill. For one that it cannot
/// drain, the next plan tries the other way.
void JudgePurchases(Turn& turn, std::span<const planner::Kept> kept);

void DescribeRevocable(const Turn& turn, moves::Circumstances& circumstances);
/// Whether a drain of the node would take a swap back, which does not wait for `consolidateAfter`.
bool IsBeingTakenBack(const Turn& turn, const engine::Node& node);

}  // namespace stowage::consolidator
