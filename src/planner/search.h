#pragma once

#include <cstddef>

#include "planner/draft.h"
#include "planner/problem.h"

namespace stowage::planner {

struct SearchResult {
  Draft best;
  double saving_bound = 0;
  std::vector<std::string> notes;
};

/// Repairs the previous plan if it can. Otherwise it makes one draft, and varies it while there is
/// something to gain and `step_budget` lasts. Where the problem allows purchases or rearrangements,
/// the fleet optimiser goes on from there. The same problem gives the same result.
SearchResult Search(const Problem& problem, std::size_t step_budget,
                    const engine::Progress& progress = {});

}  // namespace stowage::planner
