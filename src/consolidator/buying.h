#pragma once

// Whether to buy a node now.

#include "consolidator/turn.h"

namespace stowage::consolidator {

/// Whether plans may call for purchases, as things stand.
bool MayBuy(const Turn& turn);

/// Whether the drain needs a purchase that has not begun, and another may be launching.
bool IsDueToBuy(const Turn& turn, const DrainState& drain);

/// Begins the drain's purchases, as far as `maxPurchases` and their pools' limits allow. One that
/// can no longer be made, or no longer pays, takes its drains out of the pass.
void BuyFor(Turn& turn, DrainState& drain);

}  // namespace stowage::consolidator
