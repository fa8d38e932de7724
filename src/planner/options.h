#pragma once

#include <vector>

#include "planner/problem.h"

namespace stowage::planner {

/// Plans under the Recommended preset, and under each step toward it that saves more than the one
/// before. Nothing if the preset would save no more than `plan`.
std::vector<Option> FindOptions(const Setting& setting, const Plan& plan);

}  // namespace stowage::planner
