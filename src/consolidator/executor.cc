#include "consolidator/executor.h"

#include <algorithm>
#include <chrono>

#include "consolidator/admit.h"
#include "consolidator/demand.h"
#include "consolidator/drain.h"
#include "consolidator/launch.h"
#include "consolidator/move.h"
#include "consolidator/planning.h"
#include "consolidator/purchase.h"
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
  for (DrainState& drain : state.drains) {
    if (answers.empty()) return;
    for (Awaited* awaited : {&drain.write, &drain.listing, &drain.deletion}) fill(*awaited);
    for (MoveState& move : drain.moves) {
      fill(move.call);
      fill(move.dry_run);
    }
  }
}

void CallOffIfUnfit(Turn& turn) {
  State& state = turn.state;
  if (turn.seen.fresh) {
    state.stale_since.reset();
  } else if (turn.HasLasted(state.stale_since, kStalePatience)) {
    turn.CallOff({"StaleView", "the watches of the cluster are not current", kFaultBackoff},
                 DrainStage::kEmptying);
  }
  if (!turn.Enforcing())
    turn.CallOff({"Observe", "the policy's mode is now Observe"}, DrainStage::kDeleting);
}

// A move that was called off stays open while an earlier one does, so that chains hold.
void Sweep(State& state) {
  const auto is_open = [&](std::int64_t order) { return state.open_moves.contains(order); };
  for (DrainState& drain : state.drains) {
    if (drain.IsWaiting()) continue;
    std::erase_if(drain.moves, [&](const MoveState& move) {
      if (move.stage != MoveStage::kOver || std::ranges::any_of(move.after, is_open)) return false;
      state.open_moves.erase(move.order);
      return true;
    });
  }
  state.drains.remove_if([](const DrainState& drain) {
    return drain.stage == DrainStage::kOver && drain.moves.empty() && !drain.write.busy() &&
           (!drain.mark || drain.stored_revision == drain.revision);
  });
}

}  // namespace

Effects Step(State& state, const Observed& observed, Inbox inbox) {
  Deliver(inbox.answers, state);
  state.caution.Age(observed.time);
  Turn turn(state, observed);
  if (observed.fresh && turn.Enforcing()) {
    TakeOver(turn);
    AdoptClaims(turn);
    MeetDemand(turn, inbox.demand_rose);
  }
  CallOffIfUnfit(turn);

  for (DrainState& drain : state.drains) {
    AdvanceDrain(turn, drain);
    if (drain.IsWaiting()) continue;
    for (MoveState& move : drain.moves) AdvanceMove(turn, drain, move);
  }
  Sweep(state);
  AdvancePurchases(turn);

  FollowPlans(turn, inbox);
  if (turn.HasClearView()) {
    AdmitDrains(turn);
    LaunchMoves(turn);
  }
  for (DrainState& drain : state.drains) StoreMark(turn, drain);
  return std::move(turn.effects);
}

}  // namespace stowage::consolidator
