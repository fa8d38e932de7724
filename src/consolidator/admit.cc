#include "consolidator/admit.h"

#include <algorithm>
#include <chrono>
#include <map>
#include <vector>

#include <fmt/format.h>

#include "api/text.h"
#include "consolidator/buying.h"
#include "consolidator/drain.h"
#include "consolidator/node_budget.h"
#include "consolidator/providers/provider.h"
#include "consolidator/setbacks.h"
#include "consolidator/validation.h"

namespace stowage::consolidator {
namespace {

/// Bounds the time that one step takes from the scheduler.
constexpr std::size_t kMostBeginningsInAStep = 8;
/// How long a pass waits for nodes that are being deleted to give their share of a budget back.
constexpr Duration kStallPatience = std::chrono::seconds(30);

bool IsLeaving(const DrainState& drain) {
  return drain.stage == DrainStage::kDeleting ||
         (drain.stage == DrainStage::kDrained && drain.node->deleting);
}

bool HasMoves(const DrainState& drain) {
  return std::ranges::count(drain.moves, MoveStage::kPlanned, &MoveState::stage) > 0;
}

class Admitter {
 public:
  explicit Admitter(Turn& turn) : turn_(turn), cluster_(turn.cluster), drains_(turn.state.drains) {}

  void Run() {
    for (const DrainState& drain : drains_) {
      if (!drain.IsActive() && !IsLeaving(drain)) continue;
      ++PoolOf(drain).draining;
      if (IsLeaving(drain)) ++PoolOf(drain).leaving;
    }
    if (RemoverFor(turn_.policy).WantsNodesDeleted()) DeleteDrained();
    if (turn_.state.off_plan) return;
    if (const std::optional<Backoff> halt = turn_.state.backoffs.HaltAt(turn_.seen.time)) {
      return CallOff(turn_,
                     {"Halted", "replacements have failed, so no pod is evicted until " +
                                    FormatTime(halt->until)},
                     DrainStage::kMoving);
    }
    Begin(ChooseNext());
    BuyForUpcoming();

    const auto is_moving = [](const DrainState& drain) { return drain.IsActive(); };
    if (awaits_purchase_ || std::ranges::any_of(drains_, is_moving) ||
        std::ranges::none_of(drains_, &DrainState::IsWaiting)) {
      turn_.state.stalled_since.reset();
    } else if (turn_.HasLasted(turn_.state.stalled_since, turn_.policy.Scaled(kStallPatience))) {
      CallOff(turn_, {"NodeBudget", "nodes that are being deleted take up the budget"},
              DrainStage::kQueued);
    }
  }

 private:
  struct Pool {
    DrainLimits limits;
    int draining = 0;
    int leaving = 0;
    int upcoming = 0;

    int LimitFor(bool empty) const { return empty ? limits.empty : limits.underused; }
  };

  struct Rehearsed {
    const MoveState* move = nullptr;
    moves::Subject subject;
    moves::Replacement replacement;
  };

  Pool& PoolOf(const DrainState& drain) {
    const moves::PoolPolicy* pool = turn_.policy.PoolOf(*drain.node);
    const auto [entry, added] = pools_.try_emplace(pool);
    if (added && pool != nullptr)
      entry->second.limits = LimitsAt(turn_.policy, *pool, cluster_, turn_.seen.time);
    return entry->second;
  }

  void DeleteDrained() {
    for (DrainState& drain : drains_) {
      if (drain.stage != DrainStage::kDrained || IsLeaving(drain) || drain.deletion_settled ||
          drain.stored_revision != drain.revision)
        continue;
      Pool& pool = PoolOf(drain);
      if (pool.leaving >= pool.LimitFor(drain.mark->was_empty)) continue;
      ++pool.leaving;
      drain.stage = DrainStage::kDeleting;
    }
  }

  std::vector<DrainState*> ChooseNext() {
    std::vector<DrainState*> next;
    for (DrainState& drain : drains_) {
      if (next.size() == kMostBeginningsInAStep) break;
      if (!drain.IsWaiting() || turn_.Find(*drain.node) == engine::kNoNode) continue;
      Pool& pool = PoolOf(drain);
      const int limit = pool.LimitFor(!HasMoves(drain));
      if (limit == 0) {
        Return(turn_, drain, {"NodeBudget", "a budget of 0 nodes is in force"});
      } else if (HasMoves(drain) && (awaits_purchase_ || AwaitsPurchase(drain))) {
        // Later moves may wait for this drain's, so none begins before it.
        awaits_purchase_ = true;
      } else if (pool.draining < limit) {
        ++pool.draining;
        next.push_back(&drain);
      }
    }
    return next;
  }

  bool AwaitsPurchase(const DrainState& drain) const {
    return std::ranges::any_of(
        drain.moves, [&](const MoveState& move) { return turn_.state.AwaitsPurchase(move); });
  }

  // Nodes are bought for as many waiting drains as may begin together, and so stand idle little.
  void BuyForUpcoming() {
    for (DrainState& drain : drains_) {
      if (!drain.IsInPass()) continue;
      Pool& pool = PoolOf(drain);
      if ((drain.IsWaiting() && ++pool.upcoming > pool.limits.underused) ||
          !IsDueToBuy(turn_, drain))
        continue;
      const std::optional<Setback> setback = drain.IsWaiting() ? Check(drain) : std::nullopt;
      setback ? Return(turn_, drain, *setback) : BuyFor(turn_, drain);
    }
  }

  void Begin(const std::vector<DrainState*>& next) {
    if (next.empty()) return;
    const std::vector<std::optional<Setback>> setbacks = Rehearse(next);
    bool fence = false;
    for (std::size_t i = 0; i < next.size(); ++i) {
      DrainState& drain = *next[i];
      if (setbacks[i]) {
        Return(turn_, drain, *setbacks[i]);
        continue;
      }
      const auto count = static_cast<std::size_t>(
          std::ranges::count(drain.moves, MoveStage::kPlanned, &MoveState::stage));
      turn_.Tell(Notice::Kind::kDrainStarted, drain,
                 fmt::format("Moving {} away, {}", api::Counted(count, "pod"),
                             drain.drifted ? "since the node has drifted"
                                           : fmt::format("to save ${:.2f} an hour",
                                                         turn_.CostOf(*drain.node))));
      drain.Enter(DrainStage::kSettling, turn_.seen.now);
      SetPhase(turn_, drain, Mark::Phase::kDraining);
      drain.mark->was_empty = count == 0;
      fence |= !std::ranges::all_of(drain.moves, &MoveState::steered);
    }
    // Another scheduler would put its pods on the nodes that are still to go.
    for (DrainState& drain : drains_) {
      if (!fence || drain.stage != DrainStage::kPlanned) continue;
      drain.Enter(DrainStage::kQueued, turn_.seen.now);
      SetPhase(turn_, drain, Mark::Phase::kQueued);
    }
  }

  /// For each of the drains, why it cannot follow those that have begun, if it cannot.
  std::vector<std::optional<Setback>> Rehearse(const std::vector<DrainState*>& next) {
    std::vector<std::optional<Setback>> setbacks;
    std::vector<std::vector<Rehearsed>> routes(next.size());
    for (std::size_t i = 0; i < next.size(); ++i) {
      if (setbacks.emplace_back(Check(*next[i]))) continue;
      for (const MoveState& move : next[i]->moves) {
        if (!turn_.FindLive(move.pod) || move.stage != MoveStage::kPlanned) continue;
        const moves::Subject subject = SubjectOf(turn_, move);
        routes[i].push_back({&move, subject, {cluster_, subject}});
      }
    }

    const engine::Trial trial(cluster_);
    FinishWhatHasBegun();
    for (std::size_t i = 0; i < next.size(); ++i) {
      if (setbacks[i]) continue;
      engine::Trial own(cluster_);
      cluster_.SetNode(moves::WithDrainTaint(*next[i]->node));
      const auto stuck =
          std::ranges::find_if_not(routes[i], [&](const Rehearsed& move) { return Try(move); });
      if (stuck == routes[i].end()) {
        own.Commit();
      } else {
        setbacks[i] = {"Replanned", stuck->move->pod.Key() + " no longer fits where it was to go"};
      }
    }
    return setbacks;
  }

  std::optional<Setback> Check(const DrainState& drain) const {
    if (const std::optional<moves::Blocker> obstacle = FindObstacle(turn_, drain))
      return Setback::Of(*obstacle);
    if (!Pays(turn_, drain))
      return Setback{"NoSaving", "its purchases pay only together with other drains"};
    for (const engine::PodId id : cluster_.PodsOn(turn_.Find(*drain.node))) {
      const engine::Pod& pod = cluster_.pod(id);
      const auto covers = [&](const MoveState& move) { return move.pod.uid == pod.uid; };
      if (moves::NeedsMoving(pod) && std::ranges::none_of(drain.moves, covers))
        return Setback{"Replanned", pod.Key() + " has come to the node"};
    }
    return std::nullopt;
  }

  // Each of those moves is checked when its turn comes, so here they only take up their room.
  void FinishWhatHasBegun() {
    ClearTerminating(turn_);
    for (const DrainState& drain : drains_) {
      if (drain.IsActive() && !moves::IsDraining(*drain.node))
        cluster_.SetNode(moves::WithDrainTaint(*drain.node));
    }
    for (const MoveState* move : turn_.state.ActiveMoves()) {
      const std::optional<engine::PodId> pod = turn_.Find(move->pod);
      const engine::NodeIndex to = cluster_.FindNode(move->to);
      if (!pod || move->stage == MoveStage::kOver || !move->IsWanted()) continue;
      cluster_.Unplace(*pod);
      if (move->stage == MoveStage::kPlanned && !move->hold && to != engine::kNoNode)
        cluster_.Place(*pod, to);
    }
  }

  bool Try(const Rehearsed& rehearsed) {
    engine::Attempt attempt = {rehearsed.replacement.id()};
    const std::vector<engine::NodeIndex> places =
        FindPlaces(turn_, *rehearsed.move, rehearsed.subject, attempt);
    if (!places.empty())
      turn_.seen.profiles.FindOrFirst(cluster_.pod(attempt.pod)).Place(attempt, places[0]);
    return !places.empty();
  }

  Turn& turn_;
  engine::Cluster& cluster_;
  std::list<DrainState>& drains_;
  std::map<const moves::PoolPolicy*, Pool> pools_;
  bool awaits_purchase_ = false;
};

}  // namespace

void AdmitDrains(Turn& turn) { Admitter(turn).Run(); }

}  // namespace stowage::consolidator
