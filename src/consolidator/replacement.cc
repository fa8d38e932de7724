#include "consolidator/replacement.h"

#include <algorithm>
#include <chrono>

#include <fmt/format.h>

#include "consolidator/renewals.h"
#include "consolidator/soak.h"

namespace stowage::consolidator {
namespace {

/// kube-scheduler tries a pod again within ten seconds of the change that makes room for it.
constexpr Duration kUnschedulablePatience = std::chrono::seconds(15);
/// For how long other schedulers' pods are forecast after the webhook has missed one.
constexpr Duration kSteeringRetry = std::chrono::minutes(10);

std::optional<Setback> CheckLanding(Turn& turn, MoveState& move, const engine::Pod& pod) {
  if (move.replacement_uid == pod.uid) return std::nullopt;
  move.replacement_uid = pod.uid;
  move.soak.reset();
  if (pod.node_name != move.to) turn.state.off_plan = true;
  move.to = pod.node_name;
  // The webhook goes by the mark, which has no moves once it is undone.
  if (move.steered && move.IsWanted() && turn.seen.profiles.Find(pod) == nullptr) {
    turn.state.unsteered_until = turn.seen.now + turn.policy.Scaled(kSteeringRetry);
    turn.state.off_plan = true;
    turn.Tell(Notice::Kind::kNotSteered, PodName::Of(pod),
              fmt::format("The webhook did not give this replacement to Stowage, so destinations "
                          "are forecasts for the next {}",
                          FormatDuration(turn.policy.Scaled(kSteeringRetry))));
  }
  const engine::NodeIndex node = turn.cluster.FindNode(pod.node_name);
  if (node == engine::kNoNode || !moves::IsDraining(turn.cluster.node(node))) return std::nullopt;
  return Setback{"ReplacementBounced",
                 fmt::format("{} was put on {} despite its taint", pod.Key(), pod.node_name),
                 kFailureBackoff, Setback::Scope::kWorkload};
}

std::optional<Setback> CheckPending(const Turn& turn, MoveState& move, const engine::Pod& pod) {
  // A terminating pod can be in the way of its own replacement.
  const bool in_the_way = turn.Find(move.pod) && !turn.FindLive(move.pod);
  // One that was promised no place may be waiting for a new node.
  if (move.to.empty() || !pod.not_scheduled || pod.not_scheduled->reason != "Unschedulable" ||
      in_the_way ||
      !turn.HasLasted(move.unschedulable_since, turn.policy.Scaled(kUnschedulablePatience))) {
    return std::nullopt;
  }
  return Setback{"ReplacementPending",
                 fmt::format("{} stays pending: {}", pod.Key(), pod.not_scheduled->message),
                 kFailureBackoff, Setback::Scope::kReplacement};
}

// None comes for a workload that has shrunk or gone, and a Job's may run to its end unseen.
bool NeedsNone(const Turn& turn, const MoveState& move,
               const std::optional<engine::Workload>& workload, Duration ready_for) {
  if (workload && workload->StatesReplicas()) {
    std::int32_t steady = 0;
    workload->ForEachPod([&](const engine::Pod& pod) {
      if (pod.ready && (ready_for == Duration() || turn.seen.time - pod.ready_since >= ready_for))
        ++steady;
    });
    return steady >= workload->Replicas();
  }
  const scheduler::Holds::Hold* hold = move.hold ? turn.seen.holds.Find(*move.hold) : nullptr;
  return move.replicas_were_stated || hold == nullptr ||
         (hold->replacement_ended && hold->original->RunsToCompletion());
}

/// The clock stands while the old pod takes the grace period that it declares, and a replacement
/// gets the time to start that it declares on top.
std::optional<Setback> CheckDeadline(const Turn& turn, MoveState& move,
                                     const engine::Pod* replacement, Duration ready_for) {
  if (const std::optional<engine::PodId> id = turn.Find(move.pod)) {
    const engine::Pod& old = turn.cluster.pod(*id);
    if (old.terminating && turn.seen.now - move.entered <= old.traits->termination_grace)
      move.shut_down = turn.seen.now;
  }
  const Duration allowed =
      turn.policy.replacement_timeout + ready_for +
      (replacement != nullptr ? replacement->traits->startup_allowance : Duration());
  if (turn.seen.now - std::max(move.entered, move.shut_down) < allowed) return std::nullopt;
  return Setback{"ReplacementTimeout",
                 fmt::format("{} was not replaced by a Ready pod within {}", move.pod.Key(),
                             FormatDuration(allowed)),
                 kFailureBackoff, Setback::Scope::kReplacement};
}

}  // namespace

const engine::Pod* ReplacementOf(const Turn& turn, const MoveState& move) {
  const scheduler::Holds::Hold* hold = move.hold ? turn.seen.holds.Find(*move.hold) : nullptr;
  return hold != nullptr && hold->replacement ? &turn.cluster.pod(*hold->replacement) : nullptr;
}

Outcome FollowReplacement(Turn& turn, MoveState& move) {
  const auto workload = engine::Workload::Named(turn.cluster, move.WorkloadId());
  const Duration min_ready = workload ? workload->MinReady() : Duration();
  // After an eviction only the workload's next pod has to wait, which `AwaitsSoak` sees to.
  const Duration span = turn.FindLive(move.pod) ? std::max(min_ready, turn.policy.soak) : min_ready;
  const engine::Pod* pod = ReplacementOf(turn, move);
  if (pod == nullptr) {
    move.soak.reset();
    if (NeedsNone(turn, move, workload, span)) return {.ready = true};
    return {.failure = CheckDeadline(turn, move, pod, span)};
  }
  if (auto failure =
          pod->node_name.empty() ? CheckPending(turn, move, *pod) : CheckLanding(turn, move, *pod))
    return {.failure = std::move(failure)};
  if (IsForAilment(move) && !pod->node_name.empty()) {
    RememberRenewal(turn, *pod);
    // Nothing is left to undo, and a pod that fails anywhere should hold up no other move.
    if (!turn.FindLive(move.pod)) return {.ready = true};
  }
  if (!move.soak && (pod->ready || pod->oom_killed)) move.soak = BeginSoak(turn, move, *pod);
  if (!move.soak) return {.failure = CheckDeadline(turn, move, pod, min_ready)};
  if (auto failure = Judge(turn, *move.soak, *pod)) return {.failure = std::move(failure)};
  return {.ready = move.soak->HasBeenReadyFor(span, turn.seen.now) ||
                   (!pod->ready && pod->RunsToCompletion())};
}

}  // namespace stowage::consolidator
