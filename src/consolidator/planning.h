#pragma once

#include "consolidator/turn.h"

namespace stowage::consolidator {

/// Asks for a plan when one is due, starts a pass from its nodes that have been removable for long
/// enough, and has the rest of a pass planned again when it has left its plan.
void FollowPlans(Turn& turn, Inbox& inbox);

}  // namespace stowage::consolidator
