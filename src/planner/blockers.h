#pragma once

#include <vector>

#include "planner/search.h"

namespace stowage::planner {

/// Prices each kind of hindrance by planning again without it. The kinds that hold the dearest
/// nodes come first, and on a very large cluster only they are priced.
std::vector<Blocker> PriceBlockers(const Problem& problem, const PlanOptions& options,
                                   const SearchResult& found);

}  // namespace stowage::planner
