#pragma once

#include <cstddef>

#include "planner/draft.h"
#include "planner/problem.h"

namespace stowage::planner {

struct SearchResult {
  Draft best;
  double saving_bound = 0;
  std::size_t steps = 0;
};

/// Makes one draft, and then varies it while there is something to gain and `step_budget` lasts.
/// The same problem gives the same result.
SearchResult Search(const Problem& problem, std::size_t step_budget,
                    const engine::Progress& progress = {});

}  // namespace stowage::planner
