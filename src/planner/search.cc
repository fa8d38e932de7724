#include "planner/search.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <random>
#include <tuple>
#include <utility>

#include "engine/columns.h"
#include "planner/bound.h"
#include "planner/refitter.h"
#include "planner/survival.h"

namespace stowage::planner {
namespace {

/// A refit must gain this share of what the candidates that stay cost, beyond its evictions' price.
/// Otherwise each plan of a refitted cluster could find another crumb.
constexpr double kLeastGain = 0.004;
constexpr double kMostLostInRepair = 0.1;
constexpr std::size_t kLargeDraft = 10'000;
constexpr int kMostRefits = 3;
constexpr std::size_t kEffortPerStep = 1200;
constexpr std::size_t kMostVariations = 2000;
constexpr std::size_t kVariationsPerCandidate = 300;
constexpr std::size_t kDraftsWithoutGainPerCandidate = 40;

class Searcher {
 public:
  Searcher(const Problem& problem, std::size_t step_budget)
      : problem_(problem), relaxation_(Relax(problem)), step_budget_(step_budget) {
    double cheapest = 1;
    for (const Candidate& candidate : problem.candidates) {
      cheapest = std::min(cheapest, candidate.price);
      cost_ += candidate.price;
    }
    if (!problem.request.sources) market_ = SurveyMarket(problem);
    tolerance_ = 1e-12 + cheapest * kPriceTolerance;
  }

  SearchResult Run(const engine::Progress& progress) {
    // The first draft keeps replicas apart; a later one replaces it only by doing better.
    Strategy first =
        Ordered([&](const Candidate& candidate) { return PricePerScarceRoom(candidate); });
    first.heuristic = {.by_shape = true, .replica_cost = 0.5};
    preferred_order_ = first.order;
    if (!Repair(first)) Explore(first, progress);
    return {*std::move(best_), saving_bound_, steps_, std::move(market_.notes)};
  }

 private:
  void Explore(const Strategy& first, const engine::Progress& progress) {
    Consider(first, progress);

    Strategy plain = first;
    plain.heuristic = {};
    if (ShouldGoOn()) Consider(plain);
    if (ShouldGoOn()) Consider(Ordered(&Candidate::price));
    const std::size_t variations =
        std::min(kMostVariations, kVariationsPerCandidate * problem_.candidates.size());
    for (std::size_t i = 0; i < variations && ShouldGoOn(); ++i) {
      if (const std::optional<Strategy> varied = Vary()) Consider(*varied);
    }
    const bool rearrange =
        problem_.policy.rearrange && !NearTheBound() && best_->evictions <= kMostMovesToPlanAgain;
    if (rearrange || !market_.offerings.empty()) Refit(first);
  }

  Draft Follow(Strategy strategy, const Layout& layout) {
    strategy.targets = 0;
    strategy.layout = &layout;
    std::optional<Draft> best = std::exchange(best_, std::nullopt);
    Consider(std::move(strategy));
    return *std::exchange(best_, std::move(best));
  }

  /// The nodes that the layout gives up and the draft keeps.
  static engine::NodeSet Missed(const Layout& layout, const Draft& draft) {
    engine::NodeSet missed;
    for (const Candidate* going : layout.going) missed.Add(going->node);
    for (const Draft::Drain& drain : draft.drains) missed.Remove(drain.candidate->node);
    return missed;
  }

  bool Repair(const Strategy& strategy) {
    const Layout layout = LayoutOf(problem_, problem_.request.previous);
    if (layout.going.empty()) return false;
    Draft draft = Follow(strategy, layout);
    const auto missed = static_cast<double>(Missed(layout, draft).size());
    const bool whole = missed <= kMostLostInRepair * static_cast<double>(layout.going.size());
    // A drain that is under way may well cost more than it saves, until later ones follow.
    if (!whole || (draft.saving <= 0 && !problem_.request.sources)) return false;
    best_ = std::move(draft);
    if (!market_.offerings.empty())
      saving_bound_ = Refitter(problem_, market_, Draft()).MostSaving();
    return true;
  }

  /// Has the optimiser lay the pods out anew. A node that then cannot be emptied after all is kept
  /// in the next round.
  void Refit(const Strategy& strategy) {
    Refitter refitter(problem_, market_, *best_);
    const double most = refitter.MostSaving();
    saving_bound_ = market_.offerings.empty() ? std::min(saving_bound_, most) : most;
    const auto worth = [&](const Draft& draft) {
      return draft.saving - refitter.eviction_price() * static_cast<double>(draft.evictions);
    };
    std::size_t effort = std::max(step_budget_, 3 * problem_.movables.size()) * kEffortPerStep;
    for (int round = 0; round < kMostRefits && !NearTheBound(); ++round, effort /= 2) {
      const Layout layout = refitter.Optimise(effort);
      Draft draft = Follow(strategy, layout);
      const engine::NodeSet missed = Missed(layout, draft);
      KeepWhatPays(draft, refitter.eviction_price());
      if (draft.pending_left_out <= best_->pending_left_out && draft.saving > best_->saving &&
          worth(draft) > worth(*best_) + kLeastGain * (cost_ - best_->saving))
        best_ = std::move(draft);
      if (missed.empty()) break;
      refitter.Keep(missed);
    }
  }

  void KeepWhatPays(Draft& draft, double eviction_price) const {
    std::size_t best = 0;
    double gain = 0;  // Since the best so far.
    for (std::size_t i = 0; i < draft.drains.size(); ++i) {
      const Draft::Drain& drain = draft.drains[i];
      gain += drain.Saving() - eviction_price * static_cast<double>(drain.moves.size());
      if (gain >= 0) std::tie(best, gain) = std::pair(i + 1, 0);
    }
    draft.Trim(best, problem_, {&kSmallSaving, "would save too little for the evictions it takes"});
  }

  bool NearTheBound() const {
    return saving_bound_ - best_->saving <= kLeastGain * (cost_ - best_->saving);
  }

  const Candidate& CandidateAt(std::size_t index) const { return problem_.candidates[index]; }

  /// The node's price for the room that it provides, where room is worth what it is scarce.
  double PricePerScarceRoom(const Candidate& candidate) const {
    double worth = 1e-12;
    for (std::size_t r = 0; r < problem_.room.size(); ++r) {
      const auto& resources = problem_.cluster.columns().resources();
      const double rate =
          r < problem_.fill_limits.size() ? problem_.cluster.prices().Rate(resources[r].name) : 0;
      worth += candidate.footprint[r] * (relaxation_.shadow_prices[r] + 1e-4 * rate);
    }
    return candidate.price / worth;
  }

  /// Highest merit first, then least eviction cost; as many are targets as the total room allows.
  template <typename Merit>
  Strategy Ordered(Merit merit) const {
    std::vector<std::tuple<bool, std::int64_t, std::size_t, std::size_t>> keys;
    for (std::size_t i = 0; i < problem_.candidates.size(); ++i) {
      const double grade =
          std::log(std::invoke(merit, CandidateAt(i)) + 1e-12) / (10 * kPriceTolerance);
      keys.emplace_back(!CandidateAt(i).draining, -std::llround(grade),
                        CandidateAt(i).eviction_cost, i);
    }
    std::ranges::sort(keys);
    Strategy strategy;
    std::vector<std::size_t> staying;
    std::vector<double> room = problem_.room;
    for (const auto& [in_service, grade, eviction_cost, index] : keys) {
      (TakeRoom(CandidateAt(index), room) ? strategy.order : staying).push_back(index);
    }
    strategy.targets = strategy.order.size();
    strategy.order.insert(strategy.order.end(), staying.begin(), staying.end());
    return strategy;
  }

  static bool TakeRoom(const Candidate& candidate, std::vector<double>& room) {
    if (!std::ranges::equal(candidate.footprint, room, std::less_equal())) return false;
    std::ranges::transform(room, candidate.footprint, room.begin(), std::minus());
    return true;
  }

  std::size_t Below(std::size_t limit) { return random_() % limit; }

  /// The best draft's nodes, with a few added or exchanged. Nothing if they could not be better.
  std::optional<Strategy> Vary() {
    engine::NodeSet drained;
    for (const Draft::Drain& drain : best_->drains) drained.Add(drain.candidate->node);
    std::vector<std::size_t> going;
    std::vector<std::size_t> staying;
    for (const std::size_t index : preferred_order_) {
      (drained.Has(CandidateAt(index).node) ? going : staying).push_back(index);
    }
    // Exchanges favour the nodes near the boundary, between which the order is least sure.
    const std::size_t offered = staying.size();
    for (auto count = Below(4); count > 0 && !going.empty(); --count) {
      const auto pick =
          going.end() - 1 - static_cast<std::ptrdiff_t>(Below(1 + Below(going.size())));
      if (CandidateAt(*pick).draining) continue;
      staying.push_back(*pick);
      going.erase(pick);
    }
    for (std::size_t count = 1 + Below(3), left = offered; count > 0 && left > 0; --count, --left) {
      const auto pick = staying.begin() + static_cast<std::ptrdiff_t>(Below(1 + Below(left)));
      going.push_back(*pick);
      staying.erase(pick);
    }

    Draft at_best;
    std::vector<double> room = problem_.room;
    for (const std::size_t index : going) {
      if (!TakeRoom(CandidateAt(index), room)) return std::nullopt;
      at_best.saving += CandidateAt(index).price;
      at_best.evictions += CandidateAt(index).pods.size();
      at_best.eviction_cost += CandidateAt(index).eviction_cost;
    }
    if (!IsBetter(at_best, *best_)) return std::nullopt;

    if (Below(2) == 0) {
      for (std::size_t i = going.size(); i > 1; --i) std::swap(going[i - 1], going[Below(i)]);
    }
    std::ranges::stable_partition(going,
                                  [&](std::size_t index) { return CandidateAt(index).draining; });
    Strategy strategy = {.order = going, .targets = going.size(), .all_or_nothing = true};
    strategy.order.insert(strategy.order.end(), staying.begin(), staying.end());
    strategy.heuristic.by_shape = Below(3) == 0;
    strategy.heuristic.evenness = std::ldexp(1, static_cast<int>(Below(6)) - 2);
    strategy.heuristic.randomness =
        Below(2) == 0 ? 0 : 3 / static_cast<double>(at_best.evictions + 3);
    strategy.heuristic.seed = static_cast<std::uint32_t>(random_());
    return strategy;
  }

  bool IsBetter(const Draft& a, const Draft& b) const {
    if (a.pending_left_out != b.pending_left_out) return a.pending_left_out < b.pending_left_out;
    if (std::abs(a.saving - b.saving) > tolerance_) return a.saving > b.saving;
    return a.eviction_cost < b.eviction_cost;
  }

  // Near the bound, only evictions are left to gain, which is not worth another large draft.
  bool ShouldGoOn() const {
    if (NearTheBound() && best_->steps > kLargeDraft) return false;
    return drafts_without_gain_ < kDraftsWithoutGainPerCandidate * problem_.candidates.size() &&
           steps_ + best_->steps <= step_budget_;
  }

  void Consider(Strategy strategy, const engine::Progress& progress = {}) {
    ++drafts_without_gain_;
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
        drafts_without_gain_ = 0;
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
  }

  const Problem& problem_;
  Relaxation relaxation_;
  double saving_bound_ = relaxation_.saving;
  std::size_t step_budget_;
  Market market_;
  double cost_ = 0;  ///< Of all the candidates.
  double tolerance_ = 0;
  std::vector<std::size_t> preferred_order_;
  std::optional<Draft> best_;
  std::size_t steps_ = 0;
  std::size_t drafts_without_gain_ = 0;
  std::minstd_rand random_;  ///< Never seeded: results must repeat.
};

}  // namespace

SearchResult Search(const Problem& problem, std::size_t step_budget,
                    const engine::Progress& progress) {
  return Searcher(problem, step_budget).Run(progress);
}

}  // namespace stowage::planner
