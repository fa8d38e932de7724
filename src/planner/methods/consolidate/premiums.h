#pragma once

#include <vector>

#include "planner/translate/translation.h"

namespace stowage::planner {

/// Adds to the prices of the types for sale what the invoice does not show. Only the search goes by
/// these: the bound and the plan's costs do not.
void AddPremiums(const Problem& problem, const Translation& translation, double eviction_price,
                 std::vector<packing::BinType>& for_sale);

}  // namespace stowage::planner
