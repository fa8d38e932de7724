// What a Turn does when something goes wrong.

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "consolidator/turn.h"

namespace stowage::consolidator {
namespace {

constexpr int kMostLostPlaces = 5;
/// Keeps the annotation small. The leader itself knows them all.
constexpr std::size_t kMostRestingNodesStored = 100;

}  // namespace

void Turn::Return(DrainState& drain, const Setback& setback, const MoveState* move) {
  const bool was_under_way = drain.stage < DrainStage::kReturning;
  Withdraw(drain, setback);
  if (setback.scope >= Setback::Scope::kWorkload) Blame(drain, *move, setback);
  if (setback.scope == Setback::Scope::kPass && was_under_way) {
    state.paused_until = seen.now + kFaultBackoff;
    CallOff({"CalledOff",
             fmt::format("the drain of {} was undone for {}", drain.node->name, setback.reason)},
            DrainStage::kQueued);
  }
}

void Turn::CallOff(const Setback& setback, DrainStage up_to) {
  for (DrainState& drain : state.drains) {
    if (drain.stage <= up_to) Withdraw(drain, setback);
  }
}

void Turn::LosePlace(DrainState& drain) {
  state.off_plan = true;
  if (++drain.lost_places >= kMostLostPlaces)
    Return(drain, {"NoRoom", "its pods' places keep being taken", kFailureBackoff});
}

void Turn::Withdraw(DrainState& drain, const Setback& setback) {
  Cancel(drain);
  if (drain.stage >= DrainStage::kReturning) return;
  Notice notice = {.node = drain.node,
                   .label = std::string(setback.reason),
                   .note = fmt::format("{}: {}", setback.reason, setback.message),
                   .warning = setback.backoff > Duration()};
  if (drain.stage == DrainStage::kPlanned) {
    notice.kind = Notice::Kind::kPostponed;
    effects.notices.push_back(std::move(notice));
    return Enter(drain, DrainStage::kOver);
  }

  notice.kind =
      drain.stage >= DrainStage::kDrained ? Notice::Kind::kReturned : Notice::Kind::kAbandoned;
  state.removable.erase(drain.node->name);
  Enter(drain, DrainStage::kReturning);
  SetPhase(drain, Mark::Phase::kReturned);
  Mark& mark = *drain.mark;
  mark.reason = setback.reason;
  mark.retry_after = mark.since;
  mark.halt = state.caution.HaltAt(seen.time).value_or(Backoff());
  if (setback.backoff > Duration()) {
    const Backoff backoff = state.caution.BackOffNode(drain.node->name, setback.backoff, seen.time);
    mark.failures = backoff.failures;
    mark.retry_after = backoff.until;
    notice.note += "; the node is left alone for " + FormatDuration(backoff.until - mark.since);
    RestDestinations(mark);
  }
  effects.notices.push_back(std::move(notice));
}

// Otherwise the next plan would take the returned node as a destination, and move the pods back.
void Turn::RestDestinations(Mark& mark) {
  std::set<std::string> nodes;
  for (const MoveState* move : MovesUnderWay()) nodes.insert(move->to);
  for (const RecentMove& move : state.recent) {
    if (seen.now - move.ended < kJustMoved) nodes.insert(move.to);
  }
  for (const std::string& node : nodes) {
    if (node.empty()) continue;
    state.caution.Rest(node, mark.retry_after);
    if (mark.resting.size() < kMostRestingNodesStored) mark.resting.push_back(node);
  }
}

void Turn::Blame(DrainState& drain, const MoveState& move, const Setback& setback) {
  const engine::ObjectName workload = move.WorkloadId();
  const bool was_halted = state.caution.HaltAt(seen.time).has_value();
  const SetAside entry = state.caution.SetWorkloadAside(
      workload, setback.backoff, setback.scope == Setback::Scope::kReplacement, seen.time);
  const std::optional<Backoff> halt = state.caution.HaltAt(seen.time);
  if (drain.mark) {
    drain.mark->set_aside.push_back(entry);
    drain.mark->halt = halt.value_or(Backoff());
    ++drain.revision;
  }

  if (halt && !was_halted) {
    const std::string why = fmt::format(
        "the replacements of {} and of another workload have failed, so the fault may be the "
        "cluster's; no pod is evicted until {}",
        engine::DescribeWorkload(workload), FormatTime(halt->until));
    effects.notices.push_back({Notice::Kind::kHalted, drain.node, {}, {}, why, true});
    return CallOff({"Halted", why}, DrainStage::kMoving);
  }
  const auto is_replica = [&](const MoveState& other) {
    return other.stage == MoveStage::kPlanned && other.WorkloadId() == workload;
  };
  for (DrainState& other : state.drains) {
    if (other.IsInPass() && std::ranges::any_of(other.moves, is_replica))
      Withdraw(other, {"SetAside",
                       fmt::format("a move of {} has failed", engine::DescribeWorkload(workload))});
  }
}

}  // namespace stowage::consolidator
