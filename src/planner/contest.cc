#include "planner/contest.h"

#include <cmath>

#include "planner/survival.h"

namespace stowage::planner {

Contest::Contest(const Problem& problem, std::size_t step_budget)
    : problem_(problem), step_budget_(step_budget) {
  double cheapest = 1;
  for (const Candidate& candidate : problem.candidates)
    cheapest = std::min(cheapest, candidate.price);
  tolerance_ = 1e-12 + cheapest * kPriceTolerance;
}

bool Contest::IsBetter(const Draft& a, const Draft& b) const {
  if (a.pending_left_out != b.pending_left_out) return a.pending_left_out < b.pending_left_out;
  if (std::abs(a.saving - b.saving) > tolerance_) return a.saving > b.saving;
  return a.eviction_cost < b.eviction_cost;
}

bool Contest::Enter(Strategy strategy, const engine::Progress& progress) {
  bool won = false;
  for (bool again = true; again;) {
    Draft draft = MakeDraft(problem_, strategy, progress);
    const auto is_best = [&] { return !best_ || IsBetter(draft, *best_); };
    const engine::NodeIndex needed = is_best() ? TrimToSurvive(problem_, draft) : engine::kNoNode;
    steps_ += draft.steps + problem_.candidates.size();
    again = needed != engine::kNoNode && steps_ < step_budget_;
    if (again) strategy.reserve.Add(needed);
    if (!is_best()) continue;
    if (draft.broken.empty()) {
      best_ = std::move(draft);
      won = true;
      continue;
    }
    // Something that Recheck cannot foresee, such as a user's plugin, has turned against these
    // pods. Rechecked after every drain, they cannot break again, unless a plugin answers at
    // random.
    const std::size_t known = strategy.always_recheck.size();
    strategy.always_recheck.insert(draft.broken.begin(), draft.broken.end());
    again |= strategy.always_recheck.size() > known;
  }
  if (!best_) best_.emplace();
  return won;
}

}  // namespace stowage::planner
