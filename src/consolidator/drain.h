#pragma once

// One node's way out of the cluster, or back into service.

#include "consolidator/turn.h"

namespace stowage::consolidator {

/// Takes the drain as far as the answers and the watches allow.
void AdvanceDrain(Turn& turn, DrainState& drain);
/// Writes the drain's mark, if it has changed and no write is on its way.
void StoreMark(Turn& turn, DrainState& drain);

/// Whether every scheduler has had the time to see the taint.
bool IsFenced(const DrainState& drain, Instant now);

}  // namespace stowage::consolidator
