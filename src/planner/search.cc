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
#include "planner/survival.h"

namespace stowage::planner {
namespace {

constexpr std::size_t kMostVariations = 2000;
constexpr std::size_t kVariationsPerCandidate = 300;
constexpr std::size_t kDraftsWithoutGainPerCandidate = 40;

class Searcher {
 public:
  Searcher(const Problem& problem, std::size_t step_budget)
      : problem_(problem), relaxation_(Relax(problem)), step_budget_(step_budget) {
    double cheapest = 1;
    for (const Candidate& candidate : problem.candidates)
      cheapest = std::min(cheapest, candidate.price);
    tolerance_ = 1e-12 + cheapest * kPriceTolerance;
  }

  SearchResult Run(const engine::Progress& progress) {
    // The first draft keeps replicas apart; a later one replaces it only by doing better.
    Strategy first =
        Ordered([&](const Candidate& candidate) { return PricePerScarceRoom(candidate); });
    first.heuristic = {.by_shape = true, .replica_cost = 0.5};
    preferred_order_ = first.order;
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
    return {*std::move(best_), relaxation_.saving, steps_};
  }

 private:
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

  bool ShouldGoOn() const {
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
  std::size_t step_budget_;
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
