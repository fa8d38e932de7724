#pragma once

#include "consolidator/turn.h"

namespace stowage::consolidator {

/// Begins the moves whose turn has come, and holds places for those that are next.
void LaunchMoves(Turn& turn);

}  // namespace stowage::consolidator
