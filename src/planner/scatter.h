#pragma once

#include "planner/problem.h"

namespace stowage::planner {

/// Lowers the eviction cost of enough nodes with small pods that they are among those drained.
///
/// A scheduler that spreads fills all nodes alike, and large pods stop fitting when each node has
/// less than one's size left: half of it, on average. Only small pods can use that room. But nodes
/// with small pods have the most pods, so counting evictions alone would keep them all.
void FavourSmallPods(Problem& problem);

}  // namespace stowage::planner
