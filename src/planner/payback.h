#pragma once

#include "planner/problem.h"

namespace stowage::planner {

inline constexpr moves::Reason kJustMoved = {"JustMoved"};

/// Whether the node's pods move for more than money, or their drain has begun.
bool GoesAnyway(const Problem& problem, engine::NodeIndex index);

/// Why the pod, which the rules let move, is not moved to save money.
std::optional<moves::Blocker> CheckRest(const Problem& problem, const moves::Subject& subject);

/// Gives each tenant the hourly saving with which its move pays back in the time that it lasts.
void SetTolls(Problem& problem);

}  // namespace stowage::planner
