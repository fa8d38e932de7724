#pragma once

#include "consolidator/turn.h"

namespace stowage::consolidator {

/// Begins drains in the plan's order, and deletes drained nodes, as far as the node budgets allow,
/// and buys the nodes that the next drains need.
/// A drain that cannot be carried out as planned leaves the pass.
void AdmitDrains(Turn& turn);

}  // namespace stowage::consolidator
