#pragma once

#include "planner/replay/outcome.h"

namespace stowage::planner {

inline constexpr moves::Reason kLeeway = {.code = "Leeway", .passes = true};

/// A fleet without a gap buys a node for the next pod that comes, and evicts that pod when another
/// leaves. So this gives up the outcome's last drains, where the room that they would take is worth
/// more than they save. Call it outside any Trial.
void LeaveLeeway(const Problem& problem, Outcome& outcome);

}  // namespace stowage::planner
