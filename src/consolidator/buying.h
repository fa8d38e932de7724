#pragma once

// Whether to buy a node now, and whether to accept what the cloud delivers. A swap is a set of
// drains and the purchases that they share. The overlap is the price of the bought nodes that have
// yet to pay, which is what the fleet costs beyond what it would without them.

#include <optional>

#include "consolidator/setbacks.h"
#include "consolidator/turn.h"

namespace stowage::consolidator {

/// Whether a pass may go on with its purchases, as things stand.
bool MayBuy(const Turn& turn);

/// For a plan of the whole cluster: keeps it within the cap on the overlap, and from buying at all
/// while the nodes of an earlier swap wait to be removed.
void LimitPurchases(Turn& turn, planner::Request& request);

/// Whether the drain's swap saves anything, counting the nodes that no pod has moved to yet.
bool Pays(const Turn& turn, const DrainState& drain);

/// Whether the drain needs a purchase that has not begun, and another may be launching.
bool IsDueToBuy(const Turn& turn, const DrainState& drain);

/// Begins the drain's purchases, as far as `maxPurchases` and their pools' limits allow. One that
/// can no longer be made, or no longer pays, takes its drains out of the pass.
void BuyFor(Turn& turn, DrainState& drain);

/// Begins a purchase for pods that are still to come, unless another such node is still unused or
/// a limit is in the way.
void BuyAhead(Turn& turn, planner::Purchase plan);
/// Such a node is the autoscaler's once a pod has come, and is deleted if none does.
void AwaitDemand(Turn& turn, PurchaseState& purchase, engine::NodeIndex node);

/// Why the node that has come for a planned purchase is too dear, if it is.
std::optional<Setback> CheckPrice(const Turn& turn, const PurchaseState& purchase,
                                  const engine::Node& delivered);

}  // namespace stowage::consolidator
