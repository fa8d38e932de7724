#include "consolidator/repairs.h"

#include <algorithm>
#include <chrono>
#include <set>
#include <utility>

#include "consolidator/renewals.h"
#include "consolidator/setbacks.h"

namespace stowage::consolidator {
namespace {

/// How long repairs go by one plan, which is also how long they keep drains from beginning.
constexpr Duration kLongestRepairsLife = std::chrono::minutes(10);

void AbandonUnstored(Turn& turn, RepairState& group, const Setback& setback) {
  for (MoveState& move : group.moves) {
    if (move.IsWanted() && move.stage != MoveStage::kOver &&
        (move.stage == MoveStage::kPlanned || move.stored_in > group.stored_revision))
      Abandon(turn, move, setback);
  }
}

void FollowRepairWrite(Turn& turn, RepairState& group) {
  const std::uint64_t before = group.stored_revision;
  const std::optional<Answer> answer = group.TakeWrite(turn.seen.now);
  if (!answer) return;
  if (!*answer && group.failed_writes >= kMostFailedWrites) {
    AbandonUnstored(turn, group,
                    {"WriteFailed", answer->error().In("marking the node").message, kFaultBackoff});
  }
  for (MoveState& move : group.moves) {
    if (move.stored_in > before && move.stored_in <= group.stored_revision)
      move.not_before = turn.seen.now + kWebhookLag;
  }
}

/// A move that has not begun is not stored, since the next leader plans it again.
void RefreshMark(const Turn& turn, RepairState& group) {
  const Time now = turn.seen.time;
  MovesMark mark = group.mark;
  mark.moves.clear();
  ForgetRenewals(turn, mark);
  for (const MoveState& move : group.moves) {
    if (move.IsUnderWay()) mark.moves.push_back(move);
  }
  std::erase_if(mark.set_aside,
                [&](const SetAside& entry) { return HasLapsed(entry.backoff, now); });
  if (HasLapsed(mark.halt, now)) mark.halt = {};
  if (mark != std::exchange(group.mark, mark)) ++group.revision;
}

/// Returns whether nothing is left to do for the node.
bool StoreRepairsOf(Turn& turn, const std::string& name, RepairState& group) {
  FollowRepairWrite(turn, group);
  const engine::NodeIndex node = turn.cluster.FindNode(name);
  if (node == engine::kNoNode) {
    AbandonUnstored(turn, group, {"NodeGone", "its node has left the cluster"});
    return group.moves.empty();
  }
  RefreshMark(turn, group);
  if (group.IsDueToWrite(turn.seen.now)) {
    group.sent_revision = group.revision;
    turn.Send(group.write, call::SetMovesMark{NodeName::Of(turn.cluster.node(node)), group.mark});
  }
  // Until the watch shows that the mark is off, it would be taken over again.
  return group.moves.empty() && group.mark.empty() && group.stored_revision == group.revision &&
         (!turn.cluster.node(node).annotations.Get(kMovesAnnotation) ||
          turn.seen.now - group.write_time > kWatchPatience);
}

}  // namespace

void StoreRepairs(Turn& turn) {
  auto& repairs = turn.state.repairs;
  for (auto entry = repairs.begin(); entry != repairs.end();)
    StoreRepairsOf(turn, entry->first, entry->second) ? entry = repairs.erase(entry) : ++entry;
}

void ExpireRepairs(Turn& turn) {
  State& state = turn.state;
  for (auto& [name, group] : state.repairs) {
    const engine::NodeIndex index = turn.cluster.FindNode(name);
    if (index == engine::kNoNode ||
        std::ranges::count(group.moves, MoveStage::kPlanned, &MoveState::stage) == 0) {
      group.planned_on = nullptr;
      continue;
    }
    const engine::NodePtr& node = turn.cluster.node_ptr(index);
    const engine::NodePtr before = std::exchange(group.planned_on, node);
    if (turn.seen.now - state.planned >= turn.policy.Scaled(kLongestRepairsLife) ||
        (before && before != node &&
         (before->taints != node->taints || before->labels != node->labels)))
      state.off_plan = true;
  }
}

bool IsDueToSurvey(Turn& turn) {
  const State& state = turn.state;
  const auto has_moves = [](const auto& entry) { return !entry.second.moves.empty(); };
  return turn.Enforcing() && !turn.policy.repairs.empty() && !state.off_plan &&
         turn.seen.now - std::max(state.planned, state.surveyed) >= turn.policy.interval &&
         (std::ranges::any_of(state.drains, &DrainState::IsInPass) ||
          std::ranges::any_of(state.repairs, has_moves));
}

void TakeSurvey(Turn& turn, const planner::Plan& survey) {
  State& state = turn.state;
  state.surveyed = turn.seen.now;
  std::set<std::string_view> moving;
  std::set<std::pair<engine::ObjectName, std::string_view>> in_repair;
  const auto note = [&](const MoveGroup& group) {
    for (const MoveState& move : group.moves) {
      moving.insert(move.pod.uid);
      in_repair.emplace(move.WorkloadId(), move.reason);
    }
  };
  for (const auto& [node, group] : state.repairs) note(group);
  std::ranges::for_each(state.drains, note);

  // In a large cluster some pod comes of age every minute, and each new plan costs the pass a
  // pause.
  const bool is_recent = turn.seen.now - state.planned < turn.policy.Scaled(kLongestRepairsLife);
  std::set<std::string> urged;
  for (const planner::Move& move : survey.repairs) {
    if (moving.contains(move.pod->uid) || in_repair.contains({*move.workload, move.reason}) ||
        (is_recent && move.reason == moves::kPodLifetime && move.pod->ready))
      continue;
    state.off_plan |= !state.urged.contains(move.pod->uid);
    urged.insert(move.pod->uid);
  }
  state.urged = std::move(urged);
}

}  // namespace stowage::consolidator
