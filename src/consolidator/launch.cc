#include "consolidator/launch.h"

#include <algorithm>
#include <chrono>
#include <limits>
#include <vector>

#include "consolidator/clearance.h"
#include "consolidator/drain.h"

namespace stowage::consolidator {
namespace {

/// Bounds the time that one step takes from the scheduler.
constexpr int kMostChecksInAStep = 96;
constexpr Duration kDryRunLasts = std::chrono::seconds(30);

class Launcher {
 public:
  explicit Launcher(Turn& turn) : turn_(turn), under_way_(turn.MovesUnderWay()) {}

  // Another scheduler scatters its pods. So ours go first, and then its own from the largest down,
  // while there are large gaps: a move that is only waiting for its turn keeps smaller ones back.
  void Run() {
    std::vector<Entry> waiting = Waiting();
    std::ranges::stable_sort(waiting, std::greater(), &Entry::rank);
    double largest_waiting = 0;
    for (const auto& [drain, move, rank, cleared] : waiting) {
      if (turn_.state.off_plan || checks_ == kMostChecksInAStep || rank < largest_waiting) return;
      if (move->stage != MoveStage::kPlanned || turn_.seen.now < move->not_before) continue;
      const bool is_next = !turn_.AwaitsPurchase(*move) &&
                           std::ranges::none_of(move->after, [&](std::int64_t order) {
                             return turn_.state.open_moves.contains(order);
                           });
      if (is_next && cleared && MayJoin(*move) && IsAdmitted(*move)) {
        if (TryToLaunch(*drain, *move) || move->blocked_since) continue;
      } else if (is_next && move->steered && !move->hold) {
        ++checks_;
        HoldAhead(turn_, *move);
        if (!move->hold) move->not_before = turn_.seen.now + std::chrono::seconds(1);
      }
      if (!under_way_.empty() || drain->stage == DrainStage::kSettling) largest_waiting = rank;
    }
  }

 private:
  struct Entry {
    DrainState* drain = nullptr;
    MoveState* move = nullptr;
    double rank = 0;
    bool cleared = false;  ///< Its drain may evict.
  };

  std::vector<Entry> Waiting() const {
    const bool all_fenced = std::ranges::all_of(turn_.state.drains, [&](const DrainState& drain) {
      return drain.stage != DrainStage::kQueued || IsFenced(drain, turn_.seen.now);
    });
    std::vector<Entry> waiting;
    for (DrainState& drain : turn_.state.drains) {
      if (!drain.IsActive()) continue;
      // No pod leaves a node on which another would be refused its replacement.
      const bool all_admitted = !turn_.policy.admission_check ||
                                std::ranges::all_of(drain.moves, [](const MoveState& move) {
                                  return move.stage != MoveStage::kPlanned || move.admitted;
                                });
      const bool cleared = all_fenced && all_admitted && drain.stage == DrainStage::kMoving &&
                           !drain.unplanned_since;
      for (MoveState& move : drain.moves) {
        if (move.stage != MoveStage::kPlanned || !turn_.FindLive(move.pod)) continue;
        waiting.push_back({&drain, &move,
                           move.steered ? std::numeric_limits<double>::max() : move.size, cleared});
      }
    }
    return waiting;
  }

  bool IsAdmitted(MoveState& move) const {
    if (move.admitted && turn_.seen.now - *move.admitted > kDryRunLasts) move.admitted.reset();
    return move.admitted || !turn_.policy.admission_check;
  }

  bool MayJoin(const MoveState& move) const {
    if (under_way_.size() >= turn_.state.caution.moves_at_once()) return false;
    const bool has_quota =
        !turn_.cluster.table<engine::ResourceQuota>().In(move.pod.namespace_name).empty();
    const auto clashes = [&](const MoveState* other) {
      const bool neighbours = other->pod.namespace_name == move.pod.namespace_name;
      const bool surges =
          move.method == moves::Method::kSurge || other->method == moves::Method::kSurge;
      // Another scheduler knows of no hold, so its pods and ours never move together. Each of its
      // pods can take one node away from each other one, so all must have more choices than rivals.
      return (neighbours && (other->workload == move.workload || (has_quota && surges))) ||
             other->steered != move.steered ||
             (!other->steered && other->choices <= under_way_.size());
    };
    if (std::ranges::any_of(under_way_, clashes)) return false;

    // A budget's status may not show the latest evictions yet.
    const auto budgets = turn_.mobility().SubjectOf(*turn_.Find(move.pod)).budgets;
    if (budgets.empty()) return true;
    const auto spent = std::ranges::count(under_way_, budgets[0]->id, &MoveState::budget);
    return spent == 0 || (budgets[0]->status && spent < budgets[0]->status->disruptions_allowed);
  }

  bool TryToLaunch(DrainState& drain, MoveState& move) {
    ++checks_;
    const bool cleared = Clear(turn_, drain, move) == Clearance::kGo;
    if (!cleared || (!move.steered && move.choices <= under_way_.size())) {
      // A hold means nothing to another scheduler, and serves only to count the pod where it may
      // go.
      if (!move.steered) turn_.ReleaseHold(move);
      return false;
    }
    turn_.Enter(drain, move,
                move.method == moves::Method::kSurge ? MoveStage::kDetaching : MoveStage::kEvicting,
                true);
    under_way_.push_back(&move);
    return true;
  }

  Turn& turn_;
  std::vector<const MoveState*> under_way_;
  int checks_ = 0;
};

}  // namespace

void LaunchMoves(Turn& turn) {
  if (!turn.state.caution.HaltAt(turn.seen.time)) Launcher(turn).Run();
}

}  // namespace stowage::consolidator
