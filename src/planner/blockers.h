#pragma once

#include <vector>

#include "planner/search.h"

namespace stowage::planner {

/// Prices each kind of hindrance by planning again without it. On a very large cluster it only
/// estimates, and only the kinds that hold the dearest nodes.
std::vector<Blocker> PriceBlockers(const Problem& problem, const PlanOptions& options,
                                   const SearchResult& found);

}  // namespace stowage::planner
