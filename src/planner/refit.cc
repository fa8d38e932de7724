#include "planner/refit.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "planner/contest.h"
#include "planner/refitter.h"

namespace stowage::planner {
namespace {

/// A refit must gain this share of what the candidates that stay cost, beyond its evictions' price.
/// Otherwise each plan of a refitted cluster could find another crumb.
constexpr double kLeastGain = 0.004;
constexpr double kMostLostInRepair = 0.1;
constexpr int kMostRefits = 3;
constexpr std::size_t kEffortPerStep = 1200;

Draft Follow(const Problem& problem, Strategy strategy, const Layout& layout,
             std::size_t step_budget) {
  strategy.targets = 0;
  strategy.layout = &layout;
  Contest contest(problem, step_budget);
  contest.Enter(std::move(strategy));
  return std::move(contest).best();
}

/// The nodes that the layout gives up and the draft keeps.
engine::NodeSet Missed(const Layout& layout, const Draft& draft) {
  engine::NodeSet missed;
  for (const Candidate* going : layout.going) missed.Add(going->node);
  for (const Draft::Drain& drain : draft.drains) missed.Remove(drain.candidate->node);
  return missed;
}

void KeepWhatPays(const Problem& problem, Draft& draft, double eviction_price) {
  std::size_t best = 0;
  double gain = 0;  // Since the best so far.
  for (std::size_t i = 0; i < draft.drains.size(); ++i) {
    const Draft::Drain& drain = draft.drains[i];
    gain += drain.Saving() - eviction_price * static_cast<double>(drain.moves.size());
    if (gain >= 0) std::tie(best, gain) = std::pair(i + 1, 0);
  }
  draft.Trim(best, problem, {&kSmallSaving, "would save too little for the evictions it takes"});
}

}  // namespace

std::optional<Draft> Repair(const Problem& problem, const Strategy& strategy,
                            std::size_t step_budget) {
  const Layout layout = LayoutOf(problem, problem.request.previous);
  if (layout.going.empty()) return std::nullopt;
  Draft draft = Follow(problem, strategy, layout, step_budget);
  const auto missed = static_cast<double>(Missed(layout, draft).size());
  const bool whole = missed <= kMostLostInRepair * static_cast<double>(layout.going.size());
  // A drain that is under way may well cost more than it saves, until later ones follow.
  if (!whole || (draft.saving <= 0 && !problem.request.sources)) return std::nullopt;
  return draft;
}

// A node that cannot be emptied after all is kept in the next round.
void Refit(const Problem& problem, const Market& market, const Strategy& strategy,
           std::size_t step_budget, SearchResult& found) {
  Draft& best = found.best;
  Refitter refitter(problem, market, best);
  const double most = refitter.MostSaving();
  found.saving_bound = market.offerings.empty() ? std::min(found.saving_bound, most) : most;
  const auto worth = [&](const Draft& draft) {
    return draft.saving - refitter.eviction_price() * static_cast<double>(draft.evictions);
  };
  std::size_t effort = std::max(step_budget, 3 * problem.movables.size()) * kEffortPerStep;
  for (int round = 0; round < kMostRefits; ++round, effort /= 2) {
    const double least_gain = kLeastGain * (problem.CostOfCandidates() - best.saving);
    if (found.saving_bound - best.saving <= least_gain) break;
    const Layout layout = refitter.Optimise(effort);
    Draft draft = Follow(problem, strategy, layout, step_budget / kMostRefits);
    const engine::NodeSet missed = Missed(layout, draft);
    KeepWhatPays(problem, draft, refitter.eviction_price());
    if (draft.pending_left_out <= best.pending_left_out && draft.saving > best.saving &&
        worth(draft) > worth(best) + least_gain)
      best = std::move(draft);
    if (missed.empty()) break;
    refitter.Keep(missed);
  }
}

}  // namespace stowage::planner
