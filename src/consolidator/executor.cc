#include "consolidator/executor.h"

#include <algorithm>
#include <chrono>

#include "consolidator/admit.h"
#include "consolidator/cleanup.h"
#include "consolidator/demand.h"
#include "consolidator/drain.h"
#include "consolidator/foresight.h"
#include "consolidator/guard.h"
#include "consolidator/launch.h"
#include "consolidator/move.h"
#include "consolidator/order.h"
#include "consolidator/planning.h"
#include "consolidator/purchase.h"
#include "consolidator/repairs.h"
#include "consolidator/setbacks.h"
#include "consolidator/soak.h"
#include "consolidator/takeover.h"
#include "consolidator/turn.h"

namespace stowage::consolidator {
namespace {

/// Evictions stop as soon as a watch is in doubt. Drains are undone when it has been for this long.
constexpr Duration kStalePatience = std::chrono::seconds(10);

void Deliver(std::map<CallId, Answer>& answers, State& state) {
  const auto fill = [&](Awaited& awaited) {
    if (!awaited.busy()) return;
    if (auto entry = answers.extract(awaited.id)) awaited.answer = std::move(entry.mapped());
  };
  for (PurchaseState& purchase : state.purchases) fill(purchase.call);
  for (auto& [key, errand] : state.errands) fill(errand.call);
  fill(state.cleanup.listing);
  for (CleanupState::Deletion& deletion : state.cleanup.deletions) fill(deletion.call);
  const auto fill_group = [&](MoveGroup& group) {
    fill(group.write);
    for (MoveState& move : group.moves) {
      fill(move.call);
      fill(move.dry_run);
    }
  };
  for (auto& [node, group] : state.repairs) fill_group(group);
  for (DrainState& drain : state.drains) {
    if (answers.empty()) return;
    for (Awaited* awaited : {&drain.toleration, &drain.listing, &drain.deletion}) fill(*awaited);
    fill_group(drain);
  }
}

void CallOffIfUnfit(Turn& turn) {
  State& state = turn.state;
  if (turn.seen.fresh) {
    state.stale_since.reset();
  } else if (turn.HasLasted(state.stale_since, kStalePatience)) {
    CallOff(turn, {"StaleView", "the watches of the cluster are not current", kFaultBackoff},
            DrainStage::kEmptying);
  }
  if (turn.seen.pause) {
    CallOff(turn, {"Paused", "consolidation is paused"}, DrainStage::kDeleting);
  } else if (!turn.Enforcing()) {
    CallOff(turn, {"Observe", "the policy's mode is now Observe"}, DrainStage::kDeleting);
  }
}

// A move that was called off stays open while an earlier one does, so that chains hold.
void Sweep(State& state) {
  const auto is_open = [&](std::int64_t order) { return state.open_moves.contains(order); };
  const auto sweep = [&](MoveGroup& group) {
    std::erase_if(group.moves, [&](const MoveState& move) {
      if (move.stage != MoveStage::kOver || std::ranges::any_of(move.after, is_open)) return false;
      state.open_moves.erase(move.order);
      return true;
    });
  };
  for (auto& [node, group] : state.repairs) sweep(group);
  for (DrainState& drain : state.drains) {
    if (!drain.IsWaiting()) sweep(drain);
  }
  state.drains.remove_if([](const DrainState& drain) {
    return drain.stage == DrainStage::kOver && drain.moves.empty() && !drain.write.busy() &&
           (!drain.mark || drain.stored_revision == drain.revision);
  });
}

}  // namespace

Effects Step(State& state, const Observed& observed, Inbox inbox) {
  Deliver(inbox.answers, state);
  state.backoffs.Age(observed.time, observed.policy.time_scale);
  Turn turn(state, observed);
  if (observed.fresh) {
    TakeOver(turn);
  }
  if (observed.fresh && observed.order == nullptr) {
    AdoptMachines(turn);
    InheritSoaks(turn, inbox.soaks);
    FollowDemand(turn, inbox);
    if (turn.Enforcing()) MeetDemand(turn, inbox.demand_rose);
  }
  CallOffIfUnfit(turn);

  for (DrainState& drain : state.drains) {
    AdvanceDrain(turn, drain);
    if (drain.IsWaiting()) continue;
    for (MoveState& move : drain.moves) AdvanceMove(turn, move);
  }
  for (auto& [node, group] : state.repairs) {
    for (MoveState& move : group.moves) AdvanceMove(turn, move);
  }
  if (observed.fresh) WatchSoaks(turn);
  Sweep(state);
  AdvancePurchases(turn);

  std::erase_if(state.errands, [&](const auto& entry) {
    return observed.now - entry.second.pursued > kWatchPatience;
  });

  if (observed.order != nullptr) {
    FollowOrder(turn, inbox);
  } else {
    SurgeGuardedPods(turn);
    CleanUp(turn, inbox);
    FollowPlans(turn, inbox);
  }
  if (turn.HasClearView()) {
    AdmitDrains(turn);
    LaunchMoves(turn);
  }
  for (DrainState& drain : state.drains) StoreMark(turn, drain);
  StoreRepairs(turn);
  return std::move(turn.effects);
}

}  // namespace stowage::consolidator
