#pragma once

// Drafts that follow a layout: the last plan's, or the fleet optimiser's. Of `strategy`, the order
// serves for the nodes that the layout keeps.

#include <cstddef>
#include <optional>

#include "planner/market.h"
#include "planner/search.h"

namespace stowage::planner {

/// The previous plan as far as it still holds. Nothing if too little of it does.
std::optional<Draft> Repair(const Problem& problem, const Strategy& strategy,
                            std::size_t step_budget);

/// Has the optimiser lay the pods out anew, with purchases and rearrangements, and replaces what
/// was `found` if that pays for its evictions.
void Refit(const Problem& problem, const Market& market, const Strategy& strategy,
           std::size_t step_budget, SearchResult& found);

}  // namespace stowage::planner
