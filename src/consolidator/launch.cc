#include "consolidator/launch.h"

#include <algorithm>
#include <chrono>
#include <limits>
#include <vector>

#include "consolidator/drain.h"
#include "consolidator/move.h"
#include "consolidator/setbacks.h"
#include "consolidator/soak.h"
#include "consolidator/validation.h"

namespace stowage::consolidator {
namespace {

/// Bounds the time that one step takes from the scheduler.
constexpr int kMostChecksInAStep = 96;
constexpr Duration kDryRunLasts = std::chrono::seconds(30);

class Launcher {
 public:
  explicit Launcher(Turn& turn)
      : turn_(turn),
        under_way_(turn.state.MovesUnderWay()),
        soaking_(
            static_cast<std::size_t>(std::ranges::count(turn.state.soaks, false, &Soak::proven))) {}

  // Another scheduler scatters its pods. So ours go first, and then its own from the largest down,
  // while there are large gaps: a move that is only waiting for its turn keeps smaller ones back.
  void Run() {
    std::vector<Entry> waiting = Waiting();
    std::ranges::stable_sort(waiting, std::greater(), &Entry::rank);
    double largest_waiting = 0;
    for (const auto& [move, rank, cleared] : waiting) {
      if (turn_.state.off_plan || checks_ == kMostChecksInAStep || rank < largest_waiting) return;
      if (move->stage != MoveStage::kPlanned || turn_.seen.now < move->not_before) continue;
      if (cleared && GoesLast(*move)) continue;
      const bool is_next = !turn_.state.AwaitsPurchase(*move) && !AwaitsMove(*move);
      const bool soaks = is_next && cleared && WaitsForSoak(*move);
      if (move->stage != MoveStage::kPlanned) continue;
      if (is_next && cleared && !soaks && MayJoin(*move) && IsAdmitted(*move)) {
        if (TryToLaunch(*move) || move->blocked_since) continue;
      } else if (is_next && move->steered && !move->hold) {
        ++checks_;
        HoldAhead(turn_, *move);
        if (!move->hold) move->not_before = turn_.seen.now + std::chrono::seconds(1);
      }
      const bool settling = move->drain != nullptr && move->drain->stage == DrainStage::kSettling;
      if (!under_way_.empty() || soaking_ > 0 || settling) largest_waiting = rank;
    }
  }

 private:
  struct Entry {
    MoveState* move = nullptr;
    double rank = 0;
    bool cleared = false;  ///< Its drain, if it has one, may evict.
  };

  std::vector<Entry> Waiting() const {
    const bool all_fenced = std::ranges::all_of(turn_.state.drains, [&](const DrainState& drain) {
      return drain.stage != DrainStage::kQueued || IsFenced(turn_, drain);
    });
    std::vector<Entry> waiting;
    const auto add = [&](MoveGroup& group, bool cleared) {
      for (MoveState& move : group.moves) {
        if (move.stage != MoveStage::kPlanned || !turn_.FindLive(move.pod)) continue;
        waiting.push_back(
            {&move, move.steered ? std::numeric_limits<double>::max() : move.size, cleared});
      }
    };
    for (auto& [node, group] : turn_.state.repairs) add(group, all_fenced);
    for (DrainState& drain : turn_.state.drains) {
      if (!drain.IsActive()) continue;
      // No pod leaves a node on which another would be refused its replacement.
      const bool all_admitted = !turn_.policy.admission_check ||
                                std::ranges::all_of(drain.moves, [](const MoveState& move) {
                                  return move.stage != MoveStage::kPlanned || move.admitted;
                                });
      add(drain, all_fenced && all_admitted && drain.stage == DrainStage::kMoving &&
                     !drain.unplanned_since);
    }
    return waiting;
  }

  bool AwaitsMove(const MoveState& move) const {
    return std::ranges::any_of(
        move.after, [&](std::int64_t order) { return turn_.state.open_moves.contains(order); });
  }

  /// Whether the replacement asks for more than the pod, as after a resize in place.
  bool Grows(const MoveState& move) {
    const moves::Subject subject = SubjectOf(turn_, move);
    return subject.reshaped &&
           std::ranges::any_of(subject.replacement->requests, [&](const auto& request) {
             return request.second > subject.pod->shape->requests.Get(request.first);
           });
  }

  // A pod that grows may not fit back if its swap fails. So it waits until the node's other pods
  // have been evicted, any of which may be refused.
  bool GoesLast(const MoveState& move) {
    const auto is_swapped = [&](const PurchaseState& purchase) {
      return purchase.replaces.contains(move.drain->node->name);
    };
    const auto goes_first = [&](const MoveState& other) {
      return turn_.FindLive(other.pod) &&
             (other.IsUnderWay() || (other.stage == MoveStage::kPlanned && !AwaitsMove(other))) &&
             !Grows(other);
    };
    return move.drain != nullptr && std::ranges::any_of(turn_.state.purchases, is_swapped) &&
           Grows(move) && std::ranges::any_of(move.drain->moves, goes_first);
  }

  bool WaitsForSoak(MoveState& move) {
    if (!AwaitsSoak(turn_, move)) {
      move.soak_awaited_since.reset();
      return false;
    }
    // One lapse of readiness starts a soak again.
    const Duration patience = turn_.policy.replacement_timeout + 2 * turn_.policy.soak;
    if (turn_.HasLasted(move.soak_awaited_since, patience)) {
      Abandon(turn_, move,
              {"WorkloadNotReady", "the other replicas of " + move.pod.Key() + " do not stay Ready",
               kFailureBackoff});
    }
    return true;
  }

  bool IsAdmitted(MoveState& move) const {
    if (move.admitted && turn_.seen.now - *move.admitted > kDryRunLasts) move.admitted.reset();
    return move.admitted || !turn_.policy.admission_check;
  }

  /// Whether it may yet take another move's room. In a pass, any landing can call for a new plan.
  bool IsRival(const MoveState& move) const {
    return turn_.seen.order == nullptr || move.replacement_uid.empty();
  }
  std::size_t CountRivals() const {
    return static_cast<std::size_t>(
        std::ranges::count_if(under_way_, [&](const MoveState* move) { return IsRival(*move); }));
  }

  bool MayJoin(const MoveState& move) const {
    if (under_way_.size() + soaking_ >= turn_.state.backoffs.moves_at_once()) return false;
    const bool has_quota =
        !turn_.cluster.table<engine::ResourceQuota>().In(move.pod.namespace_name).empty();
    const std::size_t rivals = CountRivals();
    const auto clashes = [&](const MoveState* other) {
      const bool neighbours = other->pod.namespace_name == move.pod.namespace_name;
      const bool surges =
          move.method == moves::Method::kSurge || other->method == moves::Method::kSurge;
      // Another scheduler knows of no hold, so its pods and ours never move together. Each of its
      // pods can take one node away from each other one, so all must have more choices than rivals.
      return (neighbours && (other->workload == move.workload || (has_quota && surges))) ||
             other->steered != move.steered ||
             (!other->steered && IsRival(*other) && other->choices <= rivals);
    };
    if (std::ranges::any_of(under_way_, clashes)) return false;

    // A budget's status may not show the latest evictions yet.
    const auto budgets = turn_.mobility().SubjectOf(*turn_.Find(move.pod)).budgets;
    if (budgets.empty()) return true;
    const auto spent = std::ranges::count(under_way_, budgets[0]->id, &MoveState::budget);
    return spent == 0 || (budgets[0]->status && spent < budgets[0]->status->disruptions_allowed);
  }

  bool TryToLaunch(MoveState& move) {
    ++checks_;
    const bool cleared = Validate(turn_, move) == Validation::kValid;
    if (!cleared || (!move.steered && move.choices <= CountRivals())) {
      // A hold means nothing to another scheduler, and serves only to count the pod where it may
      // go.
      if (!move.steered) ReleaseHold(turn_, move);
      return false;
    }
    move.Enter(move.method == moves::Method::kSurge ? MoveStage::kDetaching : MoveStage::kEvicting,
               turn_.seen.now);
    under_way_.push_back(&move);
    return true;
  }

  Turn& turn_;
  std::vector<MoveState*> under_way_;
  const std::size_t soaking_;  // Replacements that have yet to prove themselves.
  int checks_ = 0;
};

}  // namespace

void LaunchMoves(Turn& turn) {
  if (!turn.state.backoffs.HaltAt(turn.seen.time)) Launcher(turn).Run();
}

}  // namespace stowage::consolidator
