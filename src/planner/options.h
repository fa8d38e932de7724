#pragma once

#include <vector>

#include "planner/problem.h"

namespace stowage::planner {

/// The outcome of a plan under `wider`, without a name.
Option PlanOption(const Setting& setting, const moves::Policy& wider,
                  std::vector<Option::Field> fields);

/// Plans under the Recommended preset, and under each step toward it that saves more than the one
/// before. Nothing if the preset would save no more than `plan`.
std::vector<Option> FindOptions(const Setting& setting, const Plan& plan);

/// The Recommended preset alone, from the bound of the plan's own problem.
std::vector<Option> EstimateOptions(const Problem& problem, const Plan& plan);

}  // namespace stowage::planner
