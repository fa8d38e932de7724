#include "planner/rounds.h"

#include <algorithm>
#include <tuple>
#include <utility>
#include <vector>

#include "planner/replay/replay.h"
#include "planner/replay/survival.h"

namespace stowage::planner {
namespace {

/// How often the search goes on without the nodes that the replay has kept.
constexpr int kMostRounds = 4;
/// The same for `survive`, where the nodes that stay only grow in number and no search is needed.
constexpr int kMostReserves = 16;
/// A plan must gain this share of what the nodes cost, to be worth another round, or purchases and
/// rearrangements beyond their evictions. Otherwise each plan of its result could find another
/// crumb.
constexpr double kLeastGain = 0.004;

double Worth(const Outcome& outcome, double eviction_price) {
  return outcome.Gain() - eviction_price * static_cast<double>(outcome.Evictions());
}

bool IsBetter(const Outcome& a, const Outcome& b, double eviction_price, double margin = 0) {
  if (a.pending_left_out != b.pending_left_out) return a.pending_left_out < b.pending_left_out;
  return Worth(a, eviction_price) > Worth(b, eviction_price) + margin;
}

/// A drain may cost more than it saves, if later ones make up for it.
void KeepWhatPays(const Problem& problem, Outcome& outcome, double eviction_price) {
  std::size_t best = 0;
  double gain = 0;  // Since the best so far.
  for (std::size_t i = 0; i < outcome.drains.size(); ++i) {
    const Outcome::Drain& drain = outcome.drains[i];
    gain += drain.saving + drain.bonus - eviction_price * static_cast<double>(drain.moves.size());
    if (gain >= 0) std::tie(best, gain) = std::pair(i + 1, 0);
  }
  outcome.Trim(problem, best, {&kSmallSaving, "would save too little for the evictions it takes"});
}

class Rounds {
 public:
  Rounds(const Problem& problem, const std::set<engine::PodId>& excused, Budget& budget)
      : problem_(problem), excused_(excused), budget_(budget) {
    for (const engine::NodeIndex node : problem.candidates) price_ += problem.PriceOf(node);
  }

  Outcome Run(Consolidation narrow, Solutions& solutions) {
    const std::size_t first_steps = narrow.CanWiden() ? budget_.steps / 4 : budget_.steps;
    narrow.Search(first_steps, solutions.narrow ? &*solutions.narrow : nullptr);
    solutions.narrow = narrow.solution();
    if (!narrow.CanWiden()) return Vary(std::move(narrow));

    Consolidation wide = narrow;
    wide.Widen();
    wide.Search(budget_.steps - first_steps, solutions.wide ? &*solutions.wide : nullptr);
    solutions.wide = wide.solution();
    const auto pays = [&, price = wide.eviction_price()](const Outcome& widely,
                                                         const Outcome& narrowly) {
      return widely.Gain() > narrowly.Gain() &&
             IsBetter(widely, narrowly, price, LeastGain(narrowly));
    };
    // Only one of the two is replayed, if the search's word on the other is enough.
    const Outcome promised = Outcome::Assume(problem_, narrow.Propose());
    if (!pays(Outcome::Assume(problem_, wide.Propose()), promised)) return Vary(std::move(narrow));
    Outcome widely = Vary(std::move(wide));
    if (pays(widely, promised)) return widely;
    Outcome narrowly = Vary(std::move(narrow));
    return pays(widely, narrowly) ? std::move(widely) : std::move(narrowly);
  }

 private:
  double LeastGain(const Outcome& outcome) const {
    return kLeastGain * (price_ - outcome.Saving());
  }

  // A spare that is added to a plan only adds to its cost. If the search knows of it beforehand,
  // other nodes may go in its place.
  Outcome Vary(Consolidation method) {
    spares_.clear();
    if (!problem_.KeepsReserve()) return Settle(std::move(method));
    Outcome best = Settle(method);
    engine::NodeSet tried;
    for (std::size_t i = 0; i < spares_.size() && budget_.losses > 2 * problem_.tenants.size();
         ++i) {
      if (tried.Has(spares_[i])) continue;
      tried.Add(spares_[i]);
      engine::NodeSet spare;
      spare.Add(spares_[i]);
      Consolidation varied = method;
      varied.Keep(spare);
      varied.Search(budget_.steps / 64);
      Outcome outcome = Settle(varied);
      if (!outcome.replayed || IsBetter(best, outcome, method.eviction_price())) continue;
      best = std::move(outcome);
      method.Keep(spare);
    }
    return best;
  }

  /// Replays what the method proposes. The nodes that must stay after all go back to it.
  Outcome Settle(Consolidation method) {
    std::optional<Outcome> best;
    for (int round = 1;; ++round) {
      const Layout layout = method.Propose();
      Outcome promised = Outcome::Assume(problem_, layout);
      const bool affordable = layout.targets.size() <= budget_.moves;
      if (best && (!affordable || promised.Gain() <= best->Gain())) break;
      if (!affordable) return promised;
      budget_.moves -= layout.targets.size();
      Outcome outcome = Replay(problem_, layout);
      engine::NodeSet kept = Missed(layout, outcome);
      KeepWhatPays(problem_, outcome, method.eviction_price());

      const std::optional<engine::NodeSet> spares = FindSpares(problem_, excused_, outcome);
      budget_.losses -= std::min(budget_.losses, problem_.tenants.size());
      for (const engine::NodeIndex node : spares.value_or(engine::NodeSet()))
        kept.Add(spares_.emplace_back(node));
      const bool is_last = round >= (spares ? kMostReserves : kMostRounds) || kept.empty() ||
                           (!spares && promised.Gain() - outcome.Gain() <= LeastGain(outcome));
      if (spares && is_last) TrimToSurvive(problem_, excused_, outcome);
      if ((!spares || is_last) && (!best || IsBetter(outcome, *best, method.eviction_price())))
        best = std::move(outcome);
      if (is_last) break;
      spares ? method.Reserve(kept) : method.Keep(kept);
      if (!spares) method.Search(budget_.steps / 8);
    }
    return *std::move(best);
  }

  const Problem& problem_;
  const std::set<engine::PodId>& excused_;
  Budget& budget_;
  double price_ = 0;                       ///< Of the candidates.
  std::vector<engine::NodeIndex> spares_;  ///< All that any round has needed.
};

}  // namespace

Outcome Consolidate(const Problem& problem, const std::set<engine::PodId>& excused,
                    Consolidation method, Budget& budget, Solutions& solutions) {
  return Rounds(problem, excused, budget).Run(std::move(method), solutions);
}

}  // namespace stowage::planner
