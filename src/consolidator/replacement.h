#pragma once

// How the pod that takes a moved one's place is doing.

#include <optional>

#include "consolidator/turn.h"

namespace stowage::consolidator {

/// Neither is set while the replacement is still on its way. A plain value.
struct Outcome {
  bool ready = false;  ///< It is available, or the workload no longer needs one.
  std::optional<Setback> failure;
};

/// The pod that has claimed the move's hold, or null.
const engine::Pod* ReplacementOf(const Turn& turn, const MoveState& move);

Outcome FollowReplacement(Turn& turn, const DrainState& drain, MoveState& move);

}  // namespace stowage::consolidator
