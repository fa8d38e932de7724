#pragma once

#include "planner/problem.h"

namespace stowage::planner {

/// Fills in the plan's blockers, and which nodes they hold. It prices each kind of hindrance, and
/// each set of kinds that hold a node together, by planning again without it. On a very large
/// cluster it only estimates, and only those that hold the dearest nodes.
void PriceBlockers(const Setting& setting, Plan& plan);

}  // namespace stowage::planner
