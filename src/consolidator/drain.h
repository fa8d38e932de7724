#pragma once

// One node's way out of the cluster, or back into service.

#include "consolidator/turn.h"

namespace stowage::consolidator {

/// Takes the drain as far as the answers and the watches allow.
void AdvanceDrain(Turn& turn, DrainState& drain);
/// Asks for a new mark.
void SetPhase(const Turn& turn, DrainState& drain, Mark::Phase phase);
/// Writes the drain's mark, if it has changed and no write is on its way.
void StoreMark(Turn& turn, DrainState& drain);

/// How long the node's terminating pods have declared that they may take.
Duration LongestGraceOn(const engine::Cluster& cluster, engine::NodeIndex node);
/// Whether every scheduler has had the time to see the taint.
bool IsFenced(const Turn& turn, const DrainState& drain);

}  // namespace stowage::consolidator
