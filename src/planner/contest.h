#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>

#include "planner/draft.h"

namespace stowage::planner {

/// Keeps the best draft that would make a sound plan. Borrows the problem.
class Contest {
 public:
  Contest(const Problem& problem, std::size_t step_budget);

  /// Drafts the strategy, and again for as long as that mends the result. Returns whether it won.
  bool Enter(Strategy strategy, const engine::Progress& progress = {});
  bool IsBetter(const Draft& a, const Draft& b) const;

  /// After an entry. It is empty if none was sound.
  const Draft& best() const& { return *best_; }
  Draft best() && { return *std::move(best_); }
  std::size_t steps_left() const { return step_budget_ - std::min(steps_, step_budget_); }

 private:
  const Problem& problem_;
  std::size_t step_budget_;
  double tolerance_ = 0;
  std::optional<Draft> best_;
  std::size_t steps_ = 0;
};

}  // namespace stowage::planner
