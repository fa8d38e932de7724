#include "consolidator/setbacks.h"

#include <algorithm>
#include <cassert>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "consolidator/drain.h"
#include "consolidator/move.h"
#include "consolidator/order.h"

namespace stowage::consolidator {
namespace {

constexpr int kMostLostPlaces = 5;
/// Keeps the annotation small. The leader itself knows them all.
constexpr std::size_t kMostRestingNodesStored = 100;

std::string Explain(const Setback& setback) {
  return fmt::format("{}: {}", setback.reason, setback.message);
}

// Otherwise the next plan would take the returned node as a destination, and move the pods back.
void RestDestinations(Turn& turn, Mark& mark) {
  std::set<std::string> nodes;
  for (const MoveState* move : turn.state.MovesUnderWay()) nodes.insert(move->to);
  for (const RecentMove& move : turn.state.recent) {
    if (turn.seen.now - move.ended < turn.policy.Scaled(kJustMoved)) nodes.insert(move.to);
  }
  for (const std::string& node : nodes) {
    if (node.empty()) continue;
    turn.state.backoffs.Rest(node, mark.retry_after);
    if (mark.resting.size() < kMostRestingNodesStored) mark.resting.push_back(node);
  }
}

void Withdraw(Turn& turn, DrainState& drain, const Setback& setback) {
  CancelMoves(turn, drain);
  if (drain.stage >= DrainStage::kReturning) return;
  Notice notice = {.node = drain.node,
                   .label = std::string(setback.reason),
                   .note = Explain(setback),
                   .warning = setback.backoff > Duration()};
  if (drain.stage == DrainStage::kPlanned) {
    notice.kind = Notice::Kind::kPostponed;
    turn.effects.notices.push_back(std::move(notice));
    return drain.Enter(DrainStage::kOver, turn.seen.now);
  }

  notice.kind =
      drain.stage >= DrainStage::kDrained ? Notice::Kind::kReturned : Notice::Kind::kAbandoned;
  Backoffs& backoffs = turn.state.backoffs;
  turn.state.removable.erase(drain.node->name);
  drain.Enter(DrainStage::kReturning, turn.seen.now);
  SetPhase(turn, drain, Mark::Phase::kReturned);
  Mark& mark = *drain.mark;
  mark.reason = setback.reason;
  mark.retry_after = mark.since;
  mark.halt = backoffs.HaltAt(turn.seen.time).value_or(Backoff());
  if (setback.backoff > Duration()) {
    const Backoff backoff = backoffs.BackOffNode(drain.node->name, setback.backoff, turn.seen.time);
    mark.failures = backoff.failures;
    mark.retry_after = backoff.until;
    notice.note += "; the node is left alone for " + FormatDuration(backoff.until - mark.since);
    RestDestinations(turn, mark);
    if (setback.reason == kRemovalTimeout) backoffs.HaltPurchases(turn.seen.time, setback.backoff);
  }
  turn.effects.notices.push_back(std::move(notice));
}

void WithdrawRepair(Turn& turn, MoveState& move, const Setback& setback) {
  if (move.stage == MoveStage::kOver || std::exchange(move.called_off, true)) return;
  if (move.stage == MoveStage::kPlanned) EndMove(turn, move);
  turn.Tell(Notice::Kind::kMoveAbandoned, move.pod, Explain(setback), std::string(setback.reason));
  turn.state.planned_version.reset();
}

/// Sets the workload aside, and stores that in the mark of the returned `drain`, or without one on
/// `node`.
void Blame(Turn& turn, const engine::ObjectName& workload, const PodName& pod,
           const Setback& setback, DrainState* drain, const std::string& node) {
  if (turn.seen.order != nullptr) return BlameOrder(turn, pod, setback);
  State& state = turn.state;
  const bool was_halted = state.backoffs.HaltAt(turn.seen.time).has_value();
  const SetAside entry = state.backoffs.SetWorkloadAside(
      workload, setback.backoff, setback.scope == Setback::Scope::kReplacement, turn.seen.time);
  const std::optional<Backoff> halt = state.backoffs.HaltAt(turn.seen.time);
  const auto store = [&](auto& mark) {
    std::erase_if(mark.set_aside, [&](const SetAside& old) { return old.workload == workload; });
    mark.set_aside.push_back(entry);
    mark.halt = halt.value_or(Backoff());
  };
  if (drain != nullptr && drain->mark) {
    store(*drain->mark);
    ++drain->revision;
  } else {
    store(state.repairs[node].mark);
    ++state.repairs[node].revision;
  }

  if (halt && !was_halted) {
    const std::string why = fmt::format(
        "the replacements of {} and of another workload have failed, so the fault may be the "
        "cluster's; no pod is evicted until {}",
        engine::DescribeWorkload(workload), FormatTime(halt->until));
    turn.effects.notices.push_back(
        {Notice::Kind::kHalted, drain != nullptr ? drain->node : nullptr, pod, {}, why, true});
    return CallOff(turn, {"Halted", why}, DrainStage::kMoving);
  }
  const Setback set_aside = {
      "SetAside", fmt::format("a move of {} has failed", engine::DescribeWorkload(workload))};
  const auto is_replica = [&](const MoveState& other) {
    return other.stage == MoveStage::kPlanned && other.WorkloadId() == workload;
  };
  for (DrainState& other : state.drains) {
    if (other.IsInPass() && std::ranges::any_of(other.moves, is_replica))
      Withdraw(turn, other, set_aside);
  }
  for (MoveState* other : state.ActiveMoves()) {
    if (other->drain == nullptr && is_replica(*other)) WithdrawRepair(turn, *other, set_aside);
  }
}

}  // namespace

void Return(Turn& turn, DrainState& drain, const Setback& setback) {
  assert(setback.scope < Setback::Scope::kWorkload);
  const bool was_under_way = drain.stage < DrainStage::kReturning;
  Withdraw(turn, drain, setback);
  if (setback.scope != Setback::Scope::kPass || !was_under_way) return;
  turn.state.paused_until = turn.seen.now + turn.policy.Scaled(kFaultBackoff);
  CallOff(turn,
          {"CalledOff",
           fmt::format("the drain of {} was undone for {}", drain.node->name, setback.reason)},
          DrainStage::kQueued);
}

void Abandon(Turn& turn, MoveState& move, const Setback& setback) {
  assert(setback.scope != Setback::Scope::kPass);
  move.drain != nullptr ? Withdraw(turn, *move.drain, setback)
                        : WithdrawRepair(turn, move, setback);
  // A repair has no node to back off, so its workload waits instead.
  if (setback.scope >= Setback::Scope::kWorkload ||
      (move.drain == nullptr && setback.backoff > Duration()))
    Blame(turn, move.WorkloadId(), move.pod, setback, move.drain,
          move.drain != nullptr ? move.to : move.from);
}

void BlameLate(Turn& turn, const Soak& soak, const Setback& setback) {
  turn.Tell(Notice::Kind::kReplacementFailed, soak.pod, Explain(setback),
            std::string(setback.reason));
  for (DrainState& drain : turn.state.drains) {
    if (drain.node->name != soak.drain || drain.stage != DrainStage::kMoving) continue;
    Withdraw(turn, drain, setback);
    return Blame(turn, soak.workload, soak.pod, setback, &drain, soak.node);
  }
  Blame(turn, soak.workload, soak.pod, setback, nullptr, soak.node);
}

void CallOff(Turn& turn, const Setback& setback, DrainStage up_to) {
  for (DrainState& drain : turn.state.drains) {
    if (drain.stage <= up_to) Withdraw(turn, drain, setback);
  }
  if (up_to < DrainStage::kMoving) return;
  for (auto& [node, group] : turn.state.repairs) {
    for (MoveState& move : group.moves) {
      // A halt spares a guard's surge, without which the pod would be evicted all the same.
      const bool spared = up_to == DrainStage::kMoving && move.reason == moves::kGuardReason;
      if (move.stage != MoveStage::kReplacing && !spared) WithdrawRepair(turn, move, setback);
    }
  }
}

void LosePlace(Turn& turn, MoveState& move) {
  turn.state.off_plan = true;
  if (move.drain == nullptr) {
    Abandon(turn, move, {"NoRoom", "it no longer fits where it was to go", kFaultBackoff});
  } else if (++move.drain->lost_places >= kMostLostPlaces) {
    Return(turn, *move.drain, {"NoRoom", "its pods' places keep being taken", kFailureBackoff});
  }
}

}  // namespace stowage::consolidator
