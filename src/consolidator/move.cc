#include "consolidator/move.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include <fmt/format.h>

#include "consolidator/foresight.h"
#include "consolidator/renewals.h"
#include "consolidator/replacement.h"
#include "consolidator/setbacks.h"
#include "consolidator/validation.h"
#include "moves/compulsion.h"

namespace stowage::consolidator {
namespace {

using Write = MoveState::Write;

constexpr Duration kWriteRetry = std::chrono::seconds(2);
/// The API server gives a request up after a minute.
constexpr Duration kLostWriteLifetime = std::chrono::minutes(1);

class MoveStep {
 public:
  MoveStep(Turn& turn, MoveState& move) : turn_(turn), move_(move), now_(turn.seen.now) {
    if (const std::optional<engine::PodId> id = turn.FindLive(move.pod))
      pod_ = turn.cluster.pod_ptr(*id);
  }

  void Run() {
    switch (move_.stage) {
      case MoveStage::kPlanned:
        return pod_ ? TryReplacement() : EndMove(turn_, move_);
      case MoveStage::kEvicting:
      case MoveStage::kDetaching:
        return Dispatch();
      case MoveStage::kReplacing:
      case MoveStage::kSurging:
        return AwaitReplacement();
      case MoveStage::kRetiring:
        return Retire();
      case MoveStage::kRestoring:
        return Restore();
      case MoveStage::kOver:
        return;
    }
  }

 private:
  bool IsDetached() const { return pod_ && DetachmentOf(*pod_); }
  /// Whether a detached pod has its label again, so that its ReplicaSet wants no second pod.
  bool IsReclaimed() const {
    return pod_->traits->labels.Get(engine::kTemplateHashLabel).has_value();
  }
  /// "to free node a", or "to repair NodeTaints".
  std::string Purpose() const {
    if (move_.reason == moves::kDrainReason) return "to drain node " + move_.from;
    if (move_.reason == moves::kGuardReason) return "as another tool has asked for its eviction";
    return move_.drain != nullptr ? "to free node " + move_.drain->node->name
                                  : "to repair " + move_.reason;
  }
  /// A stage is stored before its effect, so that the next leader knows what may have happened.
  bool MaySend() const {
    return (move_.drain == nullptr || move_.drain->stage == DrainStage::kMoving) &&
           turn_.seen.fresh && move_.group->stored_revision >= move_.stored_in &&
           now_ >= move_.not_before;
  }

  void Tell(Notice::Kind kind, PodName pod, std::string note, std::string label = {}) {
    turn_.Tell(kind, std::move(pod), std::move(note), std::move(label));
    turn_.effects.notices.back().workload = move_.WorkloadId();
  }

  void Send(Call call) {
    move_.sent = now_;
    turn_.Send(move_.call, std::move(call));
  }

  /// Ends the move, unless its write can still land.
  void Fail(Setback setback) {
    if (IsForAilment(move_) && setback.scope == Setback::Scope::kReplacement) {
      setback.scope = Setback::Scope::kWorkload;
      if (pod_) RememberRenewal(turn_, *pod_);
    }
    Abandon(turn_, move_, setback);
    if (move_.write == Write::kInDoubt && !IsDetached()) return;
    IsDetached() ? BeginRestoring() : EndMove(turn_, move_);
  }

  void TryReplacement() {
    if (!turn_.policy.admission_check) return;
    if (const std::optional<Answer> answer = move_.dry_run.Take()) {
      if (*answer) return OnAdmitted((*answer)->admitted.get());
      const bool refused = IsRefusal(answer->error());
      return Fail({refused ? "ReplacementRefused" : "AdmissionCheckFailed",
                   answer->error().In("a dry run of the replacement of " + move_.pod.Key()).message,
                   refused ? kFailureBackoff : kFaultBackoff, Setback::Scope::kWorkload});
    }
    if (!move_.admitted && !move_.dry_run.busy() && pod_->traits->controller)
      turn_.Send(move_.dry_run, call::TryReplacement{move_.pod, *pod_->traits->controller});
  }

  void OnAdmitted(const engine::PodShape* shape) {
    move_.admitted = now_;
    if (shape == nullptr || TakeAdmitted(turn_, move_, *shape)) return;
    Fail({"ReplacementUnfit",
          fmt::format("as admission makes it, the replacement of {} fits on no node that stays",
                      move_.pod.Key()),
          kFailureBackoff, Setback::Scope::kWorkload});
  }

  /// Takes the answer to the stage's write, and returns false if that has ended the stage.
  bool TakeAnswer() {
    const std::optional<Answer> answer = move_.call.Take();
    if (!answer) return true;
    const bool detaching = move_.stage == MoveStage::kDetaching;
    move_.not_before = now_ + kWriteRetry;
    if (*answer) {
      move_.write = Write::kAccepted;
      return true;
    }
    const Error error =
        answer->error().In((detaching ? "detaching " : "evicting ") + move_.pod.Key());
    const bool refused = IsLasting(error);
    if (error.code == ErrorCode::kUnavailable) move_.write = Write::kInDoubt;
    const Duration patience =
        move_.write == Write::kInDoubt ? kFaultBackoff : turn_.policy.replacement_timeout;
    if (!pod_ || (!refused && now_ - move_.entered < patience)) return true;

    const bool unanswered = !refused && move_.write == Write::kInDoubt;
    Fail({detaching    ? "SurgeFailed"
          : unanswered ? "EvictionFailed"
                       : "EvictionRefused",
          error.message, unanswered ? 2 * kLostWriteLifetime : kFailureBackoff,
          Setback::Scope::kWorkload});
    return false;
  }

  /// Sends the eviction or the detachment, again if need be, until the watch shows it.
  void Dispatch() {
    if (!TakeAnswer() || move_.call.busy()) return;
    const bool surge = move_.stage == MoveStage::kDetaching;
    if (!pod_ || IsDetached()) {
      if (pod_ && !IsReclaimed()) {
        Tell(Notice::Kind::kSurging, move_.pod,
             fmt::format("A replacement starts first, {}; this pod serves until that is Ready",
                         Purpose()));
      } else if (!pod_ && !surge && move_.write != Write::kUnsent) {
        TellEvicted();
      }
      move_.Enter(pod_ ? MoveStage::kSurging : MoveStage::kReplacing, now_);
      return AwaitReplacement();
    }
    const bool may_land = move_.write != Write::kUnsent && now_ - move_.sent < kLostWriteLifetime;
    if (!move_.IsWanted() || move_.write == Write::kAccepted) {
      if (may_land) return;
      if (!surge || !move_.IsWanted() || !turn_.seen.fresh) return EndMove(turn_, move_);
      return Fail(Reclaimed());
    }
    if (!MaySend()) return;
    const Validation validation = Validate(turn_, move_);
    if (validation == Validation::kLost && !may_land && move_.IsWanted()) {
      ReleaseHold(turn_, move_);
      move_.Enter(MoveStage::kPlanned, now_);
    }
    if (validation != Validation::kValid) return;
    turn_.seen.holds.Open(*move_.hold);
    if (!surge) return Send(call::Evict{move_.pod});
    const engine::Owner& owner = *pod_->traits->controller;
    Send(call::Detach{move_.pod,
                      {std::string(*pod_->traits->labels.Get(engine::kTemplateHashLabel)),
                       owner.name, owner.uid, move_.workload}});
  }

  Setback Reclaimed() const {
    return {"SurgeFailed",
            fmt::format("something has put the label {} back on {}, so no second pod runs",
                        engine::kTemplateHashLabel, move_.pod.Key()),
            kFailureBackoff, Setback::Scope::kWorkload};
  }

  /// For a pod that is detached: ends the surge, and returns true, if no second pod is to be had.
  bool GiveUpSurge() {
    const auto workload = engine::Workload::Named(turn_.cluster, move_.WorkloadId());
    // A ReplicaSet that wants no pod deletes this one, which a budget could keep from eviction.
    if (!move_.IsWanted() ||
        (workload && workload->StatesReplicas() && workload->Replicas() == 0)) {
      BeginRestoring();
    } else if (IsReclaimed()) {
      Fail(Reclaimed());
    }
    return move_.stage == MoveStage::kRestoring;
  }

  void AwaitReplacement() {
    if (move_.stage == MoveStage::kSurging) {
      if (pod_ && !IsDetached())
        return EndMove(turn_, move_);  // `stowage release` has given it back.
      if (pod_ && GiveUpSurge()) return;
      if (!pod_) move_.stage = MoveStage::kReplacing;
    }
    if (!turn_.seen.fresh) return;
    const Outcome outcome = FollowReplacement(turn_, move_);
    if (outcome.failure) return Fail(*outcome.failure);
    if (outcome.ready) pod_ ? move_.Enter(MoveStage::kRetiring, now_) : Succeed();
  }

  // The eviction names the pod's version, so that it cannot land after the pod is given back.
  void Retire() {
    if (!TakeAnswer() || move_.call.busy()) return;
    if (!pod_) {
      if (move_.write != Write::kUnsent) TellEvicted();
      return Succeed();
    }
    if (!IsDetached()) return EndMove(turn_, move_);
    if (move_.write == Write::kAccepted && now_ - move_.sent < kLostWriteLifetime) return;
    if (GiveUpSurge() || !MaySend()) return;
    const Outcome outcome = FollowReplacement(turn_, move_);
    if (outcome.failure) return Fail(*outcome.failure);
    if (outcome.ready) Send(call::Evict{move_.pod, pod_->resource_version});
  }

  void BeginRestoring() {
    if (const engine::Pod* replacement = ReplacementOf(turn_, move_))
      move_.surplus = PodName::Of(*replacement);
    ReleaseHold(turn_, move_);
    move_.Enter(MoveStage::kRestoring, now_);
  }

  // The ReplicaSet then has a pod too many, and deletes the replacement.
  void Restore() {
    if (const std::optional<Answer> answer = move_.call.Take(); answer && pod_) {
      if (*answer) {
        Tell(Notice::Kind::kRestored, move_.pod,
             "The move is undone, and this pod is its ReplicaSet's again");
      } else if (IsLasting(answer->error()) || now_ - move_.entered >= kFaultBackoff) {
        Tell(Notice::Kind::kUndoRefused, move_.pod,
             answer->error().In("giving the pod back to its ReplicaSet").message);
      }
    }
    if (move_.call.busy()) return;
    if (!IsDetached()) return EndMove(turn_, move_);
    const Detachment detachment = *DetachmentOf(*pod_);
    if (now_ < move_.not_before || !turn_.seen.fresh || IsNeededThroughRollout(detachment)) return;
    move_.not_before = now_ + kWriteRetry;
    Send(call::Reattach{move_.pod, detachment, move_.surplus});
  }

  /// Whether a rollout has scaled the pod's ReplicaSet down, which would delete it too early.
  bool IsNeededThroughRollout(const Detachment& detachment) const {
    const auto* replica_set = turn_.cluster.table<engine::Controller>().Find(
        move_.pod.namespace_name, "ReplicaSet/" + detachment.replica_set);
    const auto workload = engine::Workload::Named(turn_.cluster, move_.WorkloadId());
    return replica_set != nullptr && replica_set->replicas == 0 && workload && pod_->ready &&
           workload->HealthAt(turn_.seen.time).available < workload->Replicas();
  }

  void Succeed() {
    if (const engine::Pod* replacement = ReplacementOf(turn_, move_);
        replacement != nullptr && replacement->ready) {
      NoteMoved(turn_, move_.pod, *replacement);
      Tell(Notice::Kind::kMoved, PodName::Of(*replacement),
           fmt::format("Ready on {} in place of {}, which was evicted {}", replacement->node_name,
                       move_.pod.name, Purpose()));
    }
    if (move_.soak && !IsForAilment(move_)) turn_.state.soaks.push_back(*move_.soak);
    EndMove(turn_, move_);
  }

  void TellEvicted() {
    std::string note = fmt::format("Evicted {}; ", Purpose());
    if (move_.method == moves::Method::kSurge) {
      note += "its replacement is Ready" + (move_.to.empty() ? "" : " on " + move_.to);
    } else if (move_.to.empty()) {
      note += "its replacement waits for room";
    } else if (move_.steered) {
      note += "a place is held on " + move_.to;
    } else {
      note += fmt::format("there is room on {}, and its own scheduler chooses", move_.to);
    }
    Tell(Notice::Kind::kEvicted, move_.pod, std::move(note), move_.steered ? "true" : "false");
  }

  Turn& turn_;
  MoveState& move_;
  const Instant now_;
  engine::PodPtr pod_;  // Null once it is terminating or gone.
};

}  // namespace

void AdvanceMove(Turn& turn, MoveState& move) { MoveStep(turn, move).Run(); }

bool MayHoldSurplus(const Turn& turn, const std::string& node) {
  // How long a ReplicaSet gets to delete the pod that it has too many.
  constexpr Duration kSurplusLingers = std::chrono::seconds(10);
  const auto is_undone = [&](const MoveState* move) {
    return move->to == node && move->stage >= MoveStage::kDetaching &&
           move->stage <= MoveStage::kRestoring;
  };
  const auto was_undone = [&](const RecentMove& move) {
    return move.to == node && turn.seen.now - move.ended < kSurplusLingers &&
           turn.FindLive(move.pod);
  };
  return std::ranges::any_of(turn.state.ActiveMoves(), is_undone) ||
         std::ranges::any_of(turn.state.recent, was_undone);
}

void ReleaseHold(const Turn& turn, MoveState& move) {
  if (move.hold) turn.seen.holds.Release(*move.hold);
  move.hold.reset();
}

void EndMove(Turn& turn, MoveState& move) {
  ReleaseHold(turn, move);
  const MoveStage last = std::exchange(move.stage, MoveStage::kOver);
  if (last == MoveStage::kPlanned || last == MoveStage::kOver) return;
  std::deque<RecentMove>& recent = turn.state.recent;
  recent.push_back({turn.seen.now, move.pod, move.WorkloadId(), move.budget, move.to});
  while (turn.seen.now - recent.front().ended > turn.policy.Scaled(kJustMoved)) recent.pop_front();
}

void CancelMoves(Turn& turn, MoveGroup& group) {
  for (MoveState& move : group.moves) {
    if (move.stage == MoveStage::kPlanned) EndMove(turn, move);
  }
}

}  // namespace stowage::consolidator
