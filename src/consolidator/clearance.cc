#include "consolidator/clearance.h"

#include <algorithm>
#include <chrono>
#include <vector>

namespace stowage::consolidator {
namespace {

constexpr Duration kBlockedRetry = std::chrono::milliseconds(200);

// A workload or a budget that is short of a pod looks more protected than it is.
bool WillPass(const Turn& turn, const moves::Subject& subject, const moves::Hindrance& hindrance) {
  return hindrance.reason->passes ||
         (hindrance.reason != &moves::rules::kPodOptOut.reason && turn.IsDisturbed(subject));
}

class Clearer {
 public:
  Clearer(Turn& turn, MoveState& move)
      : turn_(turn), move_(move), subject_(turn.mobility().SubjectOf(*turn.Find(move.pod))) {}

  Clearance Run(DrainState& drain) {
    moves::Mobility& mobility = turn_.mobility();
    if (const std::optional<moves::Hindrance> own = mobility.OfPod(subject_)) {
      if (WillPass(turn_, subject_, *own)) return Wait(drain, Setback::Of(*own, kFailureBackoff));
      turn_.Return(drain, Setback::Of(*own, kFailureBackoff));
      return Clearance::kStopped;
    }
    if (const std::optional<moves::Hindrance> other = FindObstacle(turn_, drain);
        other && !other->reason->passes) {
      turn_.Return(drain, Setback::Of(*other, other->pod ? kFailureBackoff : Duration()));
      return Clearance::kStopped;
    }
    if (subject_.method != move_.method && turn_.IsDisturbed(subject_))
      return Wait(
          drain, {"DisruptionBudget", move_.pod.Key() + " is under a budget that has not recovered",
                  kFailureBackoff});

    const bool as_planned = subject_.method == move_.method && subject_.steered == move_.steered &&
                            (move_.from == drain.node->name || !mobility.OfNode(subject_.source));
    if (as_planned && Hold(false)) {
      move_.blocked_since.reset();
      return Clearance::kGo;
    }
    if (as_planned && !Places(true).empty())
      return Wait(drain, {"NoRoom", "an evicted pod still takes the room of " + move_.pod.Key(),
                          kFailureBackoff});
    // Another scheduler's pods that are on their way count twice, where held and where they land.
    if (as_planned && !move_.steered && turn_.MovesUnderWay().size() > (move_.IsUnderWay() ? 1 : 0))
      return move_.IsUnderWay() ? Clearance::kLost : Clearance::kWait;
    turn_.LosePlace(drain);
    return Clearance::kLost;
  }

  bool Hold(bool ahead) {
    const std::vector<engine::NodeIndex> places = Places(false);
    if (places.empty()) return false;
    const scheduler::Holds::Hold* hold = OwnHold();
    if (hold == nullptr || hold->node != places[0] || hold->replacement) {
      turn_.ReleaseHold(move_);
      move_.hold =
          turn_.seen.holds.Add(turn_.cluster.pod_ptr(subject_.id), subject_.replacement, places[0]);
    }
    if (ahead) return true;
    move_.to = turn_.cluster.node(places[0]).name;
    move_.choices = places.size();
    move_.replicas_were_stated = subject_.workload->view.StatesReplicas();
    if (!subject_.budgets.empty()) move_.budget = subject_.budgets[0]->id;
    return true;
  }

 private:
  const scheduler::Holds::Hold* OwnHold() const {
    return move_.hold ? turn_.seen.holds.Find(*move_.hold) : nullptr;
  }

  std::vector<engine::NodeIndex> Places(bool once_terminated) {
    const moves::Replacement replacement(turn_.cluster, subject_);
    const engine::Trial trial(turn_.cluster);
    if (once_terminated && !ClearTerminating(turn_)) return {};
    if (const auto* hold = OwnHold(); hold != nullptr && hold->placeholder)
      turn_.cluster.Unplace(*hold->placeholder);
    engine::Attempt attempt = {replacement.id()};
    return FindPlaces(turn_, move_, subject_, attempt);
  }

  Clearance Wait(DrainState& drain, const Setback& if_it_lasts) {
    move_.not_before = turn_.seen.now + kBlockedRetry;
    if (!turn_.HasLasted(move_.blocked_since, turn_.policy.replacement_timeout))
      return Clearance::kWait;
    turn_.Return(drain, if_it_lasts);
    return Clearance::kStopped;
  }

  Turn& turn_;
  MoveState& move_;
  const moves::Subject subject_;
};

}  // namespace

Clearance Clear(Turn& turn, DrainState& drain, MoveState& move) {
  return Clearer(turn, move).Run(drain);
}

void HoldAhead(Turn& turn, MoveState& move) { Clearer(turn, move).Hold(true); }

std::optional<moves::Hindrance> FindObstacle(Turn& turn, const DrainState& drain) {
  moves::Mobility& mobility = turn.mobility();
  const engine::NodeIndex node = turn.Find(*drain.node);
  if (auto own = mobility.OfNode(node)) return own;
  std::optional<moves::Hindrance> passing;
  for (const engine::PodId id : turn.cluster.PodsOn(node)) {
    const engine::Pod& pod = turn.cluster.pod(id);
    if (!moves::NeedsMoving(pod) || DetachmentOf(pod)) continue;
    const moves::Subject subject = mobility.SubjectOf(id);
    std::optional<moves::Hindrance> hindrance = mobility.OfPod(subject);
    if (!hindrance) continue;
    if (!WillPass(turn, subject, *hindrance)) return hindrance;
    if (!passing && !turn.IsDisturbed(subject)) passing = std::move(hindrance);
  }
  return passing;
}

std::vector<engine::NodeIndex> FindPlaces(Turn& turn, const MoveState& move,
                                          const moves::Subject& subject, engine::Attempt& attempt) {
  const engine::NodeIndex planned = turn.cluster.FindNode(move.to);
  engine::NodeSet nodes;
  if (!move.steered) nodes = turn.cluster.nodes();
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
