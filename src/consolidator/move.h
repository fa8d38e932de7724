#pragma once

#include "consolidator/turn.h"

namespace stowage::consolidator {

/// Takes one move as far as the answers and the watches allow. It begins none: `LaunchMoves` does.
void AdvanceMove(Turn& turn, DrainState& drain, MoveState& move);

}  // namespace stowage::consolidator
