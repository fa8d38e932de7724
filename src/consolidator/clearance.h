#pragma once

// Asks the rules and the engine about a move as things stand now, whatever the plan found.

#include <optional>

#include "consolidator/turn.h"
#include "moves/replacement.h"

namespace stowage::consolidator {

enum class Clearance {
  kGo,       ///< The pod may leave, and its place is held.
  kWait,     ///< Not just now. The drain is undone if that lasts.
  kLost,     ///< It no longer fits, and the pass is to be planned again.
  kStopped,  ///< A rule has undone the drain.
};

/// For a move whose pod is still there. Call it outside any Trial.
Clearance Clear(Turn& turn, DrainState& drain, MoveState& move);
/// Holds the move's place ahead of its turn, if the pod fits there.
void HoldAhead(Turn& turn, MoveState& move);

/// What would keep the node although the pods that are on their way left it.
std::optional<moves::Hindrance> FindObstacle(Turn& turn, const DrainState& drain);

/// Takes the pod off its node in the caller's trial, and gives the nodes that it could go to: the
/// planned one first, or for a steered pod that one alone.
std::vector<engine::NodeIndex> FindPlaces(Turn& turn, const MoveState& move,
                                          const moves::Subject& subject, engine::Attempt& attempt);
/// Takes away, in the caller's trial, the evicted pods that are still terminating, and returns
/// whether there were any.
bool ClearTerminating(Turn& turn);

}  // namespace stowage::consolidator
