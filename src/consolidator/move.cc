#include "consolidator/move.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include <fmt/format.h>

#include "consolidator/clearance.h"
#include "consolidator/replacement.h"

namespace stowage::consolidator {
namespace {

using Write = MoveState::Write;

constexpr Duration kWriteRetry = std::chrono::seconds(2);
/// The API server gives a request up after a minute.
constexpr Duration kLostWriteLifetime = std::chrono::minutes(1);

class MoveStep {
 public:
  MoveStep(Turn& turn, DrainState& drain, MoveState& move)
      : turn_(turn), drain_(drain), move_(move), now_(turn.seen.now) {
    if (const std::optional<engine::PodId> id = turn.FindLive(move.pod))
      pod_ = turn.cluster.pod_ptr(*id);
  }

  void Run() {
    switch (move_.stage) {
      case MoveStage::kPlanned:
        return pod_ ? TryReplacement() : turn_.End(move_);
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
  bool DrainGoesOn() const {
    return drain_.stage == DrainStage::kSettling || drain_.stage == DrainStage::kMoving;
  }
  /// A stage is stored before its effect, so that the next leader knows what may have happened.
  bool MaySend() const {
    return drain_.stage == DrainStage::kMoving && turn_.seen.fresh &&
           drain_.stored_revision >= move_.stored_in && now_ >= move_.not_before;
  }

  void Send(Call call) {
    move_.sent = now_;
    turn_.Send(move_.call, std::move(call));
  }

  /// Undoes the drain, and ends the move unless its write can still land.
  void Fail(const Setback& setback) {
    turn_.Return(drain_, setback, &move_);
    if (move_.write == Write::kInDoubt && !IsDetached()) return;
    IsDetached() ? BeginRestoring() : turn_.End(move_);
  }

  void TryReplacement() {
    if (!turn_.policy.admission_check) return;
    if (const std::optional<Answer> answer = move_.dry_run.Take()) {
      if (*answer || IsOnlyOwnShareOfQuota(answer->error())) {
        move_.admitted = now_;
        return;
      }
      const bool refused = IsRefusal(answer->error());
      return Fail({refused ? "ReplacementRefused" : "AdmissionCheckFailed",
                   answer->error().In("a dry run of the replacement of " + move_.pod.Key()).message,
                   refused ? kFailureBackoff : kFaultBackoff, Setback::Scope::kWorkload});
    }
    if (!move_.admitted && !move_.dry_run.busy() && pod_->traits->controller)
      turn_.Send(move_.dry_run, call::TryReplacement{move_.pod, *pod_->traits->controller});
  }

  // The pod still counts in a dry run. Where the quotas can be read, a rule has done that sum.
  bool IsOnlyOwnShareOfQuota(const Error& error) const {
    return error.message.find("exceeded quota") != std::string::npos &&
           !turn_.cluster.table<engine::ResourceQuota>().In(move_.pod.namespace_name).empty();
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
    // The pod has gone or changed, as the watch is about to show.
    const bool outdated = error.code == ErrorCode::kNotFound || error.code == ErrorCode::kConflict;
    const bool refused = !outdated && IsRefusal(error);
    if (!refused && error.code == ErrorCode::kUnavailable) move_.write = Write::kInDoubt;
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
      if (pod_) {
        turn_.Tell(
            Notice::Kind::kSurging, move_.pod,
            fmt::format(
                "A replacement starts first, to free node {}; this pod serves until that is Ready",
                drain_.node->name));
      } else if (!surge && move_.write != Write::kUnsent) {
        TellEvicted();
      }
      turn_.Enter(drain_, move_, pod_ ? MoveStage::kSurging : MoveStage::kReplacing);
      return AwaitReplacement();
    }
    const bool may_land = move_.write != Write::kUnsent && now_ - move_.sent < kLostWriteLifetime;
    if (!DrainGoesOn() || move_.write == Write::kAccepted) {
      if (!may_land) turn_.End(move_);
      return;
    }
    if (!MaySend()) return;
    const Clearance clearance = Clear(turn_, drain_, move_);
    if (clearance == Clearance::kLost && !may_land) {
      turn_.ReleaseHold(move_);
      turn_.Enter(drain_, move_, MoveStage::kPlanned);
    }
    if (clearance != Clearance::kGo) return;
    turn_.seen.holds.Open(*move_.hold);
    if (!surge) return Send(call::Evict{move_.pod});
    const engine::Owner& owner = *pod_->traits->controller;
    Send(call::Detach{move_.pod,
                      {std::string(*pod_->traits->labels.Get(engine::kTemplateHashLabel)),
                       owner.name, owner.uid, move_.workload}});
  }

  void AwaitReplacement() {
    if (move_.stage == MoveStage::kSurging) {
      if (pod_ && !IsDetached()) return turn_.End(move_);  // `stowage release` has given it back.
      if (pod_ && !DrainGoesOn()) return BeginRestoring();
      if (!pod_) move_.stage = MoveStage::kReplacing;
    }
    if (!turn_.seen.fresh) return;
    const Outcome outcome = FollowReplacement(turn_, drain_, move_);
    if (outcome.failure) return Fail(*outcome.failure);
    if (outcome.ready) pod_ ? turn_.Enter(drain_, move_, MoveStage::kRetiring, true) : Succeed();
  }

  // The eviction names the pod's version, so that it cannot land after the pod is given back.
  void Retire() {
    if (!TakeAnswer() || move_.call.busy()) return;
    if (!pod_) {
      if (move_.write != Write::kUnsent) TellEvicted();
      return Succeed();
    }
    if (!IsDetached()) return turn_.End(move_);
    if (move_.write == Write::kAccepted && now_ - move_.sent < kLostWriteLifetime) return;
    if (!DrainGoesOn()) return BeginRestoring();
    if (!MaySend()) return;
    const Outcome outcome = FollowReplacement(turn_, drain_, move_);
    if (outcome.failure) return Fail(*outcome.failure);
    if (outcome.ready) Send(call::Evict{move_.pod, pod_->resource_version});
  }

  void BeginRestoring() {
    turn_.ReleaseHold(move_);
    turn_.Enter(drain_, move_, MoveStage::kRestoring);
  }

  // The ReplicaSet then has a pod too many, and deletes the one that is not Ready.
  void Restore() {
    if (const std::optional<Answer> answer = move_.call.Take(); answer && *answer && pod_)
      turn_.Tell(Notice::Kind::kRestored, move_.pod,
                 "The move is undone, and this pod is its ReplicaSet's again");
    if (move_.call.busy()) return;
    if (!IsDetached()) return turn_.End(move_);
    const Detachment detachment = *DetachmentOf(*pod_);
    if (now_ < move_.not_before || !turn_.seen.fresh || IsNeededThroughRollout(detachment)) return;
    move_.not_before = now_ + kWriteRetry;
    Send(call::Reattach{move_.pod, detachment});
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
      turn_.Tell(Notice::Kind::kMoved, PodName::Of(*replacement),
                 fmt::format("Ready on {} in place of {}, which was evicted to free node {}",
                             replacement->node_name, move_.pod.name, drain_.node->name));
      turn_.state.caution.NoteSuccess(turn_.seen.time);
    }
    turn_.End(move_);
  }

  void TellEvicted() {
    const std::string& node = drain_.node->name;
    std::string note = fmt::format("Evicted to free node {}; ", node);
    if (move_.method == moves::Method::kSurge) {
      note += "its replacement is Ready on " + move_.to;
    } else if (move_.steered) {
      note += "a place is held on " + move_.to;
    } else {
      note += fmt::format("there is room on {}, and its own scheduler chooses", move_.to);
    }
    turn_.Tell(Notice::Kind::kEvicted, move_.pod, std::move(note),
               move_.steered ? "true" : "false");
  }

  Turn& turn_;
  DrainState& drain_;
  MoveState& move_;
  const Instant now_;
  engine::PodPtr pod_;  // Null once it is terminating or gone.
};

}  // namespace

void AdvanceMove(Turn& turn, DrainState& drain, MoveState& move) {
  MoveStep(turn, drain, move).Run();
}

}  // namespace stowage::consolidator
