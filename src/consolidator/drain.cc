#include "consolidator/drain.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include <fmt/format.h>

#include "consolidator/move.h"
#include "consolidator/providers/provider.h"
#include "consolidator/setbacks.h"

namespace stowage::consolidator {
namespace {

/// How long other schedulers get to see a taint and finish the binds that they had begun.
constexpr Duration kSettleTime = std::chrono::seconds(2);
constexpr Duration kRecheckInterval = std::chrono::seconds(1);

Setback StaleView(std::string message) {
  return {"StaleView", std::move(message), kFaultBackoff, Setback::Scope::kPass};
}

class DrainStep {
 public:
  DrainStep(Turn& turn, DrainState& drain)
      : turn_(turn),
        drain_(drain),
        cluster_(turn.cluster),
        now_(turn.seen.now),
        node_(turn.Find(*drain.node)) {}

  void Run() {
    if (node_ == engine::kNoNode) return OnNodeGone();
    drain_.node = cluster_.node_ptr(node_);
    FollowWrite();
    if (!drain_.tainted_since || drain_.stage >= DrainStage::kReturning || !turn_.seen.fresh)
      return;
    std::optional<Setback> setback = CheckNode();
    if (!setback) setback = Advance();
    if (!setback) return;
    Return(turn_, drain_, *setback);
    // Whoever took both marks off wants none left.
    if (setback->reason == "Released" && !MarkOf(*drain_.node)) Forget();
  }

 private:
  void Forget() {
    CancelMoves(turn_, drain_);
    drain_.Enter(DrainStage::kOver, turn_.seen.now);
    drain_.mark.reset();
    drain_.write = {};
  }

  // An autoscaler may take the node the moment that its last pod goes, before the watches show it.
  void OnNodeGone() {
    if (drain_.stage >= DrainStage::kQueued && drain_.stage <= DrainStage::kDeleting &&
        drain_.IsVacated()) {
      if (drain_.stage < DrainStage::kDrained) TellDrained();
      turn_.Tell(Notice::Kind::kRemoved, drain_,
                 fmt::format("The drained node (${:.2f} an hour) has left the cluster",
                             turn_.CostOf(*drain_.node)));
    }
    Forget();
  }

  void FollowWrite() {
    if (const std::optional<Answer> answer = drain_.TakeWrite(now_)) {
      drain_.may_be_tainted |= *answer || answer->error().code == ErrorCode::kUnavailable;
      if (!*answer) OnWriteFailed(answer->error());
    }
    if (drain_.stage == DrainStage::kPlanned || drain_.stage == DrainStage::kOver) return;
    const bool tainted = moves::IsDraining(*drain_.node);
    const bool stored = drain_.stored_revision == drain_.revision;
    const bool overdue = stored && now_ - drain_.write_time > kWatchPatience;
    if (drain_.stage == DrainStage::kReturning) {
      // If the watch has yet to show the taint go on, its absence proves nothing.
      const bool shown = !tainted && (drain_.tainted_since || MarkOf(*drain_.node) == drain_.mark ||
                                      !drain_.mark->SaysAnything());
      if (stored && (shown || overdue)) drain_.Enter(DrainStage::kOver, turn_.seen.now);
    } else if (!drain_.tainted_since && tainted && drain_.stored_revision > 0) {
      drain_.tainted_since = now_;
    } else if (!drain_.tainted_since && overdue) {
      Return(turn_, drain_, StaleView("the watch of nodes does not show the taint"));
    }
  }

  // The taint must come off, however long that takes. After kNotFound, the watch is about to show
  // that the node is gone.
  void OnWriteFailed(const Error& error) {
    const bool hopeless = !drain_.tainted_since || drain_.failed_writes >= kMostFailedWrites;
    if (drain_.stage == DrainStage::kOver ||
        (drain_.stage == DrainStage::kReturning && !drain_.may_be_tainted)) {
      if (hopeless) Forget();
    } else if (drain_.stage == DrainStage::kReturning) {
      if (IsLasting(error) || drain_.failed_writes >= kMostFailedWrites)
        turn_.Tell(Notice::Kind::kUndoRefused, drain_, error.In("taking the taint off").message);
    } else if (hopeless && error.code != ErrorCode::kNotFound) {
      Return(turn_, drain_,
             {"WriteFailed", error.In("marking the node").message, kFaultBackoff,
              Setback::Scope::kPass});
    }
  }

  std::optional<Setback> CheckNode() {
    if (moves::IsBeingRemoved(*drain_.node) && drain_.IsVacated()) return std::nullopt;
    if (!moves::IsDraining(*drain_.node))
      return Setback{"Released", "someone removed the drain's taint", kFailureBackoff};
    if (now_ < drain_.next_check && drain_.stage != DrainStage::kDeleting) return std::nullopt;
    drain_.next_check = now_ + turn_.policy.Scaled(kRecheckInterval);
    const std::optional<moves::Blocker> blocker = turn_.mobility().OfNode(node_);
    return blocker ? std::optional(Setback::Of(*blocker)) : std::nullopt;
  }

  std::optional<Setback> Advance() {
    std::optional<Setback> setback;
    if (drain_.stage == DrainStage::kSettling) setback = Settle();
    if (drain_.stage == DrainStage::kMoving) setback = AwaitMoves();
    if (drain_.stage == DrainStage::kEmptying) return AwaitEmptiness();
    if (drain_.stage >= DrainStage::kDrained) return AwaitRemoval();
    return setback;
  }

  std::optional<Setback> Settle() {
    if (!IsFenced(turn_, drain_)) return std::nullopt;
    if (turn_.seen.has_binds_in_flight(node_)) {
      if (now_ - drain_.entered < turn_.policy.replacement_timeout) return std::nullopt;
      return Setback{"BindsInFlight", "a pod is still being bound to the node", kFailureBackoff};
    }
    const Result<bool> complete = ViewIsComplete();
    if (!complete) return StaleView(complete.error().message);
    if (*complete) drain_.Enter(DrainStage::kMoving, turn_.seen.now);
    return std::nullopt;
  }

  std::optional<Setback> AwaitMoves() {
    for (const engine::PodId id : cluster_.PodsOn(node_)) {
      const engine::Pod& pod = cluster_.pod(id);
      const auto covers = [&](const MoveState& move) {
        return move.pod.uid == pod.uid && move.stage != MoveStage::kOver;
      };
      if (!moves::NeedsMoving(pod) || std::ranges::any_of(drain_.moves, covers)) continue;
      if (!drain_.unplanned_since) turn_.state.off_plan = true;
      if (!turn_.HasLasted(drain_.unplanned_since, turn_.policy.replacement_timeout))
        return std::nullopt;
      const auto why = turn_.mobility().OfPod(turn_.mobility().SubjectOf(id));
      if (why) return Setback::Of(*why, kFailureBackoff);
      return Setback{"NoRoom", pod.Key() + " has been given no other place", kFailureBackoff};
    }
    drain_.unplanned_since.reset();
    if (std::ranges::count(drain_.moves, MoveStage::kOver, &MoveState::stage) ==
        std::ssize(drain_.moves))
      drain_.Enter(DrainStage::kEmptying, turn_.seen.now);
    return std::nullopt;
  }

  std::optional<Setback> AwaitEmptiness() {
    if (const engine::Pod* tenant = FirstTenant()) {
      if (moves::HasPodsToMove(cluster_, node_)) {
        drain_.Enter(DrainStage::kMoving, turn_.seen.now);
      } else if (now_ - drain_.entered >=
                 turn_.policy.removal_timeout + LongestGraceOn(cluster_, node_)) {
        return Setback{"TerminationTimeout", tenant->Key() + " is still terminating",
                       kFailureBackoff};
      }
      return std::nullopt;
    }
    const Result<bool> complete = ViewIsComplete();
    if (!complete) return StaleView(complete.error().message);
    if (*complete) {
      TellDrained();
      drain_.Enter(DrainStage::kDrained, turn_.seen.now);
      SetPhase(turn_, drain_, Mark::Phase::kDrained);
    }
    return std::nullopt;
  }

  std::optional<Setback> AwaitRemoval() {
    if (moves::IsBeingRemoved(*drain_.node)) return std::nullopt;
    if (const engine::Pod* tenant = FirstTenant())
      return Setback{"InUse", tenant->Key() + " has come to the node", kFailureBackoff};
    const Duration timeout = turn_.policy.removal_timeout;
    if (now_ - drain_.entered >= timeout) {
      return Setback{kRemovalTimeout,
                     fmt::format("nothing removed the node within {}", FormatDuration(timeout)),
                     std::max(timeout, kFailureBackoff)};
    }
    return drain_.stage == DrainStage::kDeleting ? Delete() : std::nullopt;
  }

  std::optional<Setback> Delete() {
    if (const std::optional<Answer> answer = drain_.deletion.Take()) {
      drain_.deletion_settled = *answer || answer->error().code == ErrorCode::kNotFound;
      if (!drain_.deletion_settled)
        return Setback{"WriteFailed", answer->error().In("deleting the node").message,
                       kFailureBackoff, Setback::Scope::kPass};
    }
    if (drain_.deletion_settled || drain_.deletion.busy()) return std::nullopt;
    if (const auto why = RemoverFor(turn_.policy).WhyNotDelete(*drain_.node)) {
      turn_.Tell(Notice::Kind::kNotDeleted, drain_, *why + "; it is left to an autoscaler");
      drain_.deletion_settled = true;
      drain_.stage = DrainStage::kDrained;
      return std::nullopt;
    }
    const Result<bool> complete = ViewIsComplete();
    if (!complete) return StaleView(complete.error().message);
    if (*complete) turn_.Send(drain_.deletion, call::DeleteNode{NodeName::Of(*drain_.node)});
    return std::nullopt;
  }

  /// A pod that keeps the node in use, terminating or not; null if there is none.
  const engine::Pod* FirstTenant() const {
    for (const engine::PodId id : cluster_.PodsOn(node_)) {
      if (const engine::Pod& pod = cluster_.pod(id); !pod.BelongsToNode() && !pod.placeholder)
        return &pod;
    }
    return nullptr;
  }

  /// Whether the engine knows every pod that the server has on the node. False while that is open.
  Result<bool> ViewIsComplete() {
    if (!drain_.listing.busy() && now_ >= drain_.next_listing)
      turn_.Send(drain_.listing, call::ListPods{NodeName::Of(*drain_.node)});
    const std::optional<Answer> pods = drain_.listing.Take();
    if (!pods) return false;
    if (!*pods) return pods->error().In("listing the node's pods");
    const auto unknown = std::ranges::find_if((*pods)->pods, [&](const PodName& pod) {
      const std::optional<engine::PodId> id = turn_.Find(pod);
      return !id || cluster_.pod(*id).node_name != drain_.node->name;
    });
    if (unknown == (*pods)->pods.end()) return true;
    drain_.next_listing = now_ + turn_.policy.Scaled(kRecheckInterval);
    if (!turn_.HasLasted(drain_.doubted_since, kWatchPatience)) return false;
    return Failure(fmt::format("the watch of pods does not show {} on the node", unknown->Key()));
  }

  void TellDrained() {
    turn_.Tell(Notice::Kind::kDrained, drain_,
               fmt::format("The node is empty, and costs ${:.2f} an hour until it is removed",
                           turn_.CostOf(*drain_.node)));
  }

  Turn& turn_;
  DrainState& drain_;
  const engine::Cluster& cluster_;
  const Instant now_;
  const engine::NodeIndex node_;
};

/// Has the node's pods tolerate the taint, and returns whether they all do. Other tools, such as
/// the descheduler, evict at once every pod that does not tolerate a taint of its node.
bool MakePodsTolerate(Turn& turn, DrainState& drain) {
  if (const std::optional<Answer> answer = drain.toleration.Take(); answer && !*answer) {
    const Error error = answer->error().In("having its pods tolerate the drain's taint");
    Return(turn, drain,
           IsRefusal(error)
               ? Setback{"TolerationRefused", error.message, kFailureBackoff}
               : Setback{"WriteFailed", error.message, kFaultBackoff, Setback::Scope::kPass});
    return false;
  }
  const engine::NodeIndex node = turn.Find(*drain.node);
  if (drain.toleration.busy() || node == engine::kNoNode) return false;
  call::Tolerate call = {NodeName::Of(*drain.node)};
  for (const engine::PodId id : turn.cluster.PodsOn(node)) {
    const engine::Pod& pod = turn.cluster.pod(id);
    if (moves::NeedsMoving(pod) && !pod.node_name.empty() &&
        drain.tolerating.insert(pod.uid).second)
      call.uids.insert(pod.uid);
  }
  if (call.uids.empty()) return true;
  turn.Send(drain.toleration, std::move(call));
  return false;
}

}  // namespace

void AdvanceDrain(Turn& turn, DrainState& drain) { DrainStep(turn, drain).Run(); }

void SetPhase(const Turn& turn, DrainState& drain, Mark::Phase phase) {
  const bool was_empty = drain.mark && drain.mark->was_empty;
  drain.mark = {.phase = phase,
                .since = std::chrono::floor<std::chrono::seconds>(turn.seen.time),
                .failures = turn.state.backoffs.FailuresOf(drain.node->name),
                .was_empty = was_empty && phase != Mark::Phase::kReturned};
  drain.write_time = turn.seen.now;
  ++drain.revision;
}

void StoreMark(Turn& turn, DrainState& drain) {
  if (!drain.mark) return;
  const bool may_taint = !drain.IsInPass() || MakePodsTolerate(turn, drain) || drain.may_be_tainted;
  if (!may_taint || !drain.IsDueToWrite(turn.seen.now)) return;
  call::SetMark write = {NodeName::Of(*drain.node), drain.mark,
                         drain.tainted_since && drain.mark->WantsTaint()};
  if (drain.mark->phase == Mark::Phase::kDraining) {
    for (const MoveState& move : drain.moves) {
      if (move.stage != MoveStage::kOver) write.mark->moves.push_back(move);
    }
  }
  if (!drain.mark->SaysAnything()) write.mark.reset();
  drain.sent_revision = drain.revision;
  turn.Send(drain.write, std::move(write));
}

Duration LongestGraceOn(const engine::Cluster& cluster, engine::NodeIndex node) {
  Duration longest{};
  if (node == engine::kNoNode) return longest;
  for (const engine::PodId id : cluster.PodsOn(node)) {
    if (const engine::Pod& pod = cluster.pod(id); pod.terminating)
      longest = std::max(longest, pod.traits->termination_grace);
  }
  return longest;
}

bool IsFenced(const Turn& turn, const DrainState& drain) {
  return drain.tainted_since &&
         turn.seen.now - *drain.tainted_since >= turn.policy.Scaled(kSettleTime);
}

}  // namespace stowage::consolidator
