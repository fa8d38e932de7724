#pragma once

#include "planner/problem.h"

namespace stowage::planner {

/// Fills in the plan's blockers, and which nodes they hold. It prices each kind of hindrance, and
/// each set of kinds that hold a node together, by planning again without it. Given the plan's own
/// problem as `large`, it only estimates, and only those that hold the dearest nodes.
void PriceBlockers(const Setting& setting, const Problem* large, Plan& plan);

}  // namespace stowage::planner
