#include "consolidator/validation.h"

#include <algorithm>
#include <chrono>
#include <vector>

#include "consolidator/compelled.h"
#include "consolidator/drain.h"
#include "consolidator/guard.h"
#include "consolidator/move.h"
#include "consolidator/renewals.h"
#include "consolidator/setbacks.h"
#include "moves/compulsion.h"

namespace stowage::consolidator {
namespace {

constexpr Duration kBlockedRetry = std::chrono::milliseconds(200);

/// How long a budget's or a quota's status may trail the move that changed it.
constexpr Duration kStatusLag = std::chrono::seconds(30);

/// Whether our own moves may be why the pod's workload, budget or quota looks as it does.
bool IsDisturbed(const Turn& turn, const moves::Subject& subject) {
  if (subject.workload == nullptr) return false;
  const engine::ObjectName& own = subject.workload->view.id();
  const bool has_quota =
      !turn.cluster.table<engine::ResourceQuota>().In(own.namespace_name).empty();
  const auto touches = [&](const engine::ObjectName& workload,
                           const std::optional<engine::ObjectName>& budget) {
    return workload == own || (has_quota && workload.namespace_name == own.namespace_name) ||
           (!subject.budgets.empty() && budget == subject.budgets[0]->id);
  };
  for (auto move = turn.state.recent.rbegin();
       move != turn.state.recent.rend() &&
       turn.seen.now - move->ended < turn.policy.Scaled(kStatusLag);
       ++move) {
    if (touches(move->workload, move->budget)) return true;
  }
  return std::ranges::any_of(turn.state.MovesUnderWay(), [&](const MoveState* move) {
    return touches(move->WorkloadId(), move->budget);
  });
}

// A workload or a budget that is short of a pod looks more protected than it is.
bool WillPass(const Turn& turn, const moves::Subject& subject, const moves::Blocker& blocker) {
  return blocker.reason->passes ||
         (blocker.reason != &moves::rules::kPodOptOut.reason && IsDisturbed(turn, subject));
}

class Validator {
 public:
  Validator(Turn& turn, MoveState& move)
      : turn_(turn), move_(move), subject_(SubjectOf(turn, move)) {}

  Validation Run() {
    moves::Mobility& mobility = turn_.mobility();
    const std::optional<moves::Blocker> own = mobility.OfPod(subject_);
    // An ailing pod's state changes by itself, so that is no setback. The next plan looks again.
    if (HasRecovered(turn_, move_, subject_) ||
        (subject_.ailing && (own || subject_.method != move_.method)))
      return Drop();
    if (own) {
      const Setback setback = Setback::Of(*own, kFailureBackoff);
      return WillPass(turn_, subject_, *own) ? Wait(setback) : Stop(setback);
    }
    if (move_.drain != nullptr) {
      const std::optional<moves::Blocker> other = FindObstacle(turn_, *move_.drain);
      if (other && !other->reason->passes)
        return Stop(Setback::Of(*other, other->pod ? kFailureBackoff : Duration()));
    }
    if (subject_.method != move_.method && IsDisturbed(turn_, subject_))
      return Wait({"DisruptionBudget",
                   move_.pod.Key() + " is under a budget that has not recovered", kFailureBackoff});

    const bool rearranges = move_.drain != nullptr && move_.from != move_.drain->node->name;
    const bool as_planned = subject_.method == move_.method && subject_.steered == move_.steered &&
                            (!rearranges || !mobility.OfNode(subject_.source));
    if (as_planned && Hold(false)) {
      move_.blocked_since.reset();
      return Validation::kValid;
    }
    if (as_planned && HasRoomOnceTerminated()) {
      return Wait(
          {"NoRoom", "an evicted pod still takes the room of " + move_.pod.Key(), kFailureBackoff},
          LongestGraceOn(turn_.cluster, turn_.cluster.FindNode(move_.to)));
    }
    // Another scheduler's pods that are on their way count twice, where held and where they land.
    if (as_planned && !move_.steered &&
        turn_.state.MovesUnderWay().size() > (move_.IsUnderWay() ? 1 : 0))
      return move_.IsUnderWay() ? Validation::kLost : Validation::kWait;
    LosePlace(turn_, move_);
    return Validation::kLost;
  }

  bool HasRoom() { return !Places(false).empty() || HasRoomOnceTerminated(); }

  bool Hold(bool ahead) {
    if (move_.to.empty()) {
      HoldNoPlace(turn_, move_, subject_);
      return true;
    }
    const std::vector<engine::NodeIndex> places = Places(false);
    if (places.empty()) return false;
    const scheduler::Holds::Hold* hold = OwnHold();
    if (hold == nullptr || hold->node != places[0] || hold->replacement ||
        turn_.cluster.pod(*hold->placeholder).shape->requests != subject_.replacement->requests) {
      ReleaseHold(turn_, move_);
      move_.hold =
          turn_.seen.holds.Add(turn_.cluster.pod_ptr(subject_.id), subject_.replacement, places[0]);
    }
    if (ahead) return true;
    move_.to = turn_.cluster.node(places[0]).name;
    move_.choices = places.size();
    move_.is_sound = !subject_.ailing;
    move_.replicas_were_stated = subject_.workload->view.StatesReplicas();
    if (!subject_.budgets.empty()) move_.budget = subject_.budgets[0]->id;
    return true;
  }

 private:
  const scheduler::Holds::Hold* OwnHold() const {
    return move_.hold ? turn_.seen.holds.Find(*move_.hold) : nullptr;
  }

  bool HasRoomOnceTerminated() { return !Places(true).empty(); }

  std::vector<engine::NodeIndex> Places(bool once_terminated) {
    const moves::Replacement replacement(turn_.cluster, subject_);
    const engine::Trial trial(turn_.cluster);
    if (once_terminated && !ClearTerminating(turn_)) return {};
    if (const auto* hold = OwnHold(); hold != nullptr && hold->placeholder)
      turn_.cluster.Unplace(*hold->placeholder);
    engine::Attempt attempt = {replacement.id()};
    return FindPlaces(turn_, move_, subject_, attempt);
  }

  // A write that is on its way runs its course.
  Validation Drop() {
    move_.called_off = true;
    if (move_.stage == MoveStage::kPlanned) EndMove(turn_, move_);
    return Validation::kStopped;
  }

  Validation Stop(const Setback& setback) {
    Abandon(turn_, move_, setback);
    return Validation::kStopped;
  }

  Validation Wait(const Setback& if_it_lasts, Duration grace = {}) {
    move_.not_before = turn_.seen.now + kBlockedRetry;
    return turn_.HasLasted(move_.blocked_since, turn_.policy.replacement_timeout + grace)
               ? Stop(if_it_lasts)
               : Validation::kWait;
  }

  Turn& turn_;
  MoveState& move_;
  const moves::Subject subject_;
};

}  // namespace

Validation Validate(Turn& turn, MoveState& move) {
  return move.reason == moves::kGuardReason ? ValidateGuarded(turn, move)
                                            : Validator(turn, move).Run();
}

// A dry run lacks what only a controller adds, such as a StatefulSet's labels, so the forecast
// keeps its constraints between pods.
bool TakeAdmitted(Turn& turn, MoveState& move, const engine::PodShape& admitted) {
  move.admitted_shape.reset();
  const moves::Subject subject = SubjectOf(turn, move);
  const engine::PodShape& forecast = *subject.replacement;
  engine::PodShape shape = forecast;
  shape.requests.Max(admitted.requests);
  shape.node_selector = admitted.node_selector;
  shape.required_nodes = admitted.required_nodes;
  shape.ports = admitted.ports;
  if (!std::ranges::is_permutation(shape.tolerations, admitted.tolerations))
    shape.tolerations = admitted.tolerations;
  if (shape == forecast) return true;
  shape.containers = admitted.containers;
  // Where the forecast has no room either, the move is waiting for a purchase or an earlier move.
  const bool had_room = !turn.state.AwaitsPurchase(move) && Validator(turn, move).HasRoom();
  move.admitted_shape = std::make_shared<const engine::PodShape>(std::move(shape));
  return !had_room || Validator(turn, move).HasRoom();
}

moves::Subject SubjectOf(Turn& turn, const MoveState& move) {
  moves::Subject subject = turn.mobility().SubjectOf(*turn.Find(move.pod));
  if (move.drain == nullptr) {
    subject = turn.mobility().ForRepair(std::move(subject), move.reason);
    subject.in_place = move.to == move.from;
  }
  if (move.admitted_shape) {
    subject.replacement = move.admitted_shape;
    subject.reshaped = true;
  }
  return subject;
}

void HoldAhead(Turn& turn, MoveState& move) { Validator(turn, move).Hold(true); }

std::optional<moves::Blocker> FindObstacle(Turn& turn, const DrainState& drain) {
  moves::Mobility& mobility = turn.mobility();
  const engine::NodeIndex node = turn.Find(*drain.node);
  if (auto own = mobility.OfNode(node)) return own;
  std::optional<moves::Blocker> passing;
  for (const engine::PodId id : turn.cluster.PodsOn(node)) {
    const engine::Pod& pod = turn.cluster.pod(id);
    if (!moves::NeedsMoving(pod) || DetachmentOf(pod)) continue;
    const moves::Subject subject = mobility.SubjectOf(id);
    std::optional<moves::Blocker> blocker = mobility.OfPod(subject);
    if (!blocker) continue;
    if (!WillPass(turn, subject, *blocker)) return blocker;
    if (!passing && !IsDisturbed(turn, subject)) passing = std::move(blocker);
  }
  return passing;
}

std::vector<engine::NodeIndex> FindPlaces(Turn& turn, const MoveState& move,
                                          const moves::Subject& subject, engine::Attempt& attempt) {
  const engine::NodeIndex planned = turn.cluster.FindNode(move.to);
  engine::NodeSet nodes;
  if (!move.steered || move.admitted_shape) nodes = turn.cluster.nodes();
  // Without another scheduler's pods, the nodes that are still to go have no taint yet.
  if (move.admitted_shape) {
    for (const DrainState& drain : turn.state.drains) {
      const engine::NodeIndex node = turn.Find(*drain.node);
      if (drain.IsInPass() && node != engine::kNoNode) nodes.Remove(node);
    }
  }
  if (planned != engine::kNoNode) nodes.Add(planned);
  turn.mobility().Depart(subject, attempt, nodes);
  std::vector<engine::NodeIndex> places;
  for (const engine::NodeIndex node : nodes) {
    if (!moves::MayReceive(turn.cluster.node(node))) continue;
    places.push_back(node);
    if (node == planned) std::swap(places.front(), places.back());
  }
  return places;
}

bool ClearTerminating(Turn& turn) {
  bool any = false;
  for (const RecentMove& move : turn.state.recent) {
    const std::optional<engine::PodId> id = turn.Find(move.pod);
    if (!id || !turn.cluster.pod(*id).terminating) continue;
    turn.cluster.Unplace(*id);
    any = true;
  }
  return any;
}

}  // namespace stowage::consolidator
