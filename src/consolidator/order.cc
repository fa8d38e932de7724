#include "consolidator/order.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <functional>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "consolidator/compelled.h"
#include "consolidator/cordon.h"
#include "consolidator/drain.h"
#include "consolidator/move.h"
#include "consolidator/order_moves.h"

namespace stowage::consolidator {
namespace {

/// How long a running Stowage leaves the nodes alone after the command's last sign of life. It
/// allows for a laptop's clock.
constexpr Duration kCordonLasts = std::chrono::minutes(2);
constexpr Duration kCordonRenewal = std::chrono::seconds(20);
/// How long other schedulers get to see the cordon.
constexpr Duration kCordonLag = std::chrono::seconds(2);
/// It outlasts a write that is lost.
constexpr Duration kUndoPatience = std::chrono::seconds(90);
constexpr Duration kProgressInterval = std::chrono::seconds(30);
constexpr int kMostOrderFaults = 5;

/// In the order of moves::Permit.
constexpr std::array kPermitHints = {"--force evicts it all the same",
                                     "--delete-emptydir-data accepts the loss",
                                     "--allow-pending evicts it all the same",
                                     "--wait-for-room waits for an autoscaler to add a node"};

class OrderStep {
 public:
  explicit OrderStep(Turn& turn) : turn_(turn), state_(turn.state), order_(*turn.seen.order) {
    for (const std::string& name : order_.nodes) {
      if (const engine::NodeIndex node = cluster_.FindNode(name); node != engine::kNoNode)
        nodes_.push_back(node);
    }
  }

  void Run(Inbox& inbox) {
    // Each move looks for its places anew when it begins, so none goes by the plan.
    state_.off_plan = false;
    if (order_.stage <= Stage::kMoving) WatchForStop();
    switch (order_.stage) {
      case Stage::kCordoning:
        return Cordon();
      case Stage::kMoving:
        Renew();
        return Move(inbox);
      case Stage::kUndoing:
        return Undo();
      case Stage::kEnding:
        return End();
    }
  }

 private:
  using Stage = DrainOrder::Stage;
  using Write = call::Cordon::Step;

  void Enter(Stage stage) {
    order_.stage = stage;
    order_.entered.reset();
    order_.written.clear();
    order_.faults.clear();
  }

  void Stop(std::string why) {
    if (!order_.failure) order_.failure = std::move(why);
    Enter(Stage::kUndoing);
  }

  void TellOf(engine::NodeIndex node, Notice::Kind kind, std::string note) {
    turn_.effects.notices.push_back(
        {.kind = kind, .node = cluster_.node_ptr(node), .note = std::move(note)});
  }

  void WatchForStop() {
    if (order_.interrupted) return Stop("the drain was interrupted");
    if (turn_.HasLasted(order_.began, order_.timeout) && order_.timeout > Duration())
      return Stop("the drain did not end within " + FormatDuration(order_.timeout));
    if (order_.stage != Stage::kMoving) return;
    for (const engine::NodeIndex index : nodes_) {
      const engine::Node& node = cluster_.node(index);
      const std::optional<CordonMark> mark = CordonMarkOf(node);
      if (mark && mark->holder != order_.holder) {
        Disown(node.name);
        Stop("another `stowage drain` has taken over node " + node.name);
      } else if (!mark || !node.unschedulable) {
        Stop(fmt::format("node {} has been released or uncordoned", node.name));
      }
    }
  }

  void Disown(const std::string& node) {
    auto group = state_.repairs.extract(node);
    if (!group) return;
    for (MoveState& move : group.mapped().moves) {
      ReleaseHold(turn_, move);
      state_.open_moves.erase(move.order);
    }
  }

  /// Returns whether each node has had the write, or it has been given up.
  bool WriteAll(Write write, Time until) {
    bool all = true;
    for (const engine::NodeIndex index : nodes_) {
      const NodeName node = NodeName::Of(cluster_.node(index));
      if (order_.written.contains(node.name)) continue;
      all = false;
      const std::optional<Answer> answer =
          Pursue(turn_, fmt::format("cordon {} {}", static_cast<int>(write), node.name),
                 call::Cordon{node, write, order_.holder, until});
      if (!answer) continue;
      if (!*answer && answer->error().code != ErrorCode::kNotFound) {
        if (!IsRefusal(answer->error()) && ++order_.faults[node.name] < kMostOrderFaults) continue;
        if (!order_.failure)
          order_.failure = answer->error().In("marking node " + node.name).message;
      }
      order_.written.insert(node.name);
    }
    return all;
  }

  void Cordon() {
    // What a running Stowage has learnt about moves that only save money does not hold here.
    state_.backoffs = {};
    const bool written =
        turn_.seen.fresh && WriteAll(Write::kBegin, turn_.seen.time + kCordonLasts);
    if (order_.failure) return Enter(Stage::kUndoing);
    const auto is_ours = [&](engine::NodeIndex node) {
      return IsInCharge(turn_, cluster_.node(node));
    };
    if (!written || !std::ranges::all_of(nodes_, is_ours)) {
      if (turn_.HasLasted(order_.entered, kUndoPatience))
        Stop("the watches of the cluster do not show the nodes cordoned");
      return;
    }
    if (!turn_.HasLasted(order_.cordoned_since, kCordonLag)) return;
    for (const engine::PodId id : cluster_.Pods()) {
      const engine::Pod& pod = cluster_.pod(id);
      if (pod.node_name.empty() || order_.nodes.contains(pod.node_name))
        order_.known_pods.insert(pod.uid);
    }
    for (const engine::NodeIndex node : nodes_)
      TellOf(node, Notice::Kind::kDrainStarted, "Cordoned");
    Enter(Stage::kMoving);
  }

  void Renew() {
    for (const engine::NodeIndex index : nodes_) {
      const engine::Node& node = cluster_.node(index);
      const Time until = turn_.seen.time + kCordonLasts;
      if (until - CordonMarkOf(node)->until < kCordonRenewal) continue;
      Pursue(turn_, "renew " + node.name,
             call::Cordon{NodeName::Of(node), Write::kRenew, order_.holder, until});
    }
  }

  /// Whether no move is left, nor the mark of one that can still be taken off.
  bool IsAtRest() const {
    return std::ranges::all_of(state_.repairs, [](const auto& entry) {
      const RepairState& group = entry.second;
      return group.moves.empty() && group.mark.moves.empty() &&
             (group.stored_revision == group.revision || group.failed_writes >= kMostFailedWrites);
    });
  }

  void Move(Inbox& inbox) {
    if (inbox.plan && std::exchange(order_.planning, false) && !order_.failure)
      TakeOrderPlan(turn_, order_, *inbox.plan);
    if (order_.failure) {
      for (auto& [node, group] : state_.repairs) CancelMoves(turn_, group);
    }
    TellProgress();
    if (!turn_.seen.fresh) return;
    EvictForOrder(turn_, order_);
    if (order_.planning || !order_.evictions.empty() || !IsAtRest()) return;
    if (order_.failure) return Enter(Stage::kEnding);

    const auto must_move = [&](const engine::Pod& pod) {
      return moves::NeedsMoving(pod) && order_.known_pods.contains(pod.uid);
    };
    if (PodsThat(must_move).empty()) return AwaitEmptiness();
    if (turn_.seen.now < order_.next_plan) return;
    order_.next_plan = turn_.seen.now + std::chrono::seconds(2);
    order_.planning = true;
    turn_.effects.plan = RequestFor(order_, turn_.policy, cluster_, turn_.seen.time);
    for (const engine::Pod* pod : PodsThat(std::not_fn(must_move)))
      turn_.effects.plan->spared.insert(pod->uid);
  }

  template <typename Test>
  std::vector<const engine::Pod*> PodsThat(Test test) const {
    std::vector<const engine::Pod*> pods;
    for (const engine::NodeIndex node : nodes_) {
      for (const engine::PodId id : cluster_.PodsOn(node)) {
        if (test(cluster_.pod(id))) pods.push_back(&cluster_.pod(id));
      }
    }
    return pods;
  }

  static bool IsLeavingPod(const engine::Pod& pod) {
    return pod.terminating && !pod.BelongsToNode();
  }

  void AwaitEmptiness() {
    Duration patience = turn_.policy.removal_timeout;
    for (const engine::NodeIndex node : nodes_)
      patience = std::max(patience, turn_.policy.removal_timeout + LongestGraceOn(cluster_, node));
    const std::vector<const engine::Pod*> leaving = PodsThat(IsLeavingPod);
    if (turn_.HasLasted(order_.emptying_since, patience)) {
      return Stop(leaving.empty() ? "the watch of pods does not show all that the nodes hold"
                                  : leaving[0]->Key() + " is still terminating");
    }
    if (!leaving.empty()) return;
    for (const engine::NodeIndex node : nodes_) Confirm(cluster_.node(node));
    const auto is_confirmed = [&](engine::NodeIndex node) {
      return order_.written.contains(cluster_.node(node).name);
    };
    if (!std::ranges::all_of(nodes_, is_confirmed)) return;
    for (const engine::Pod* pod : PodsThat(moves::NeedsMoving)) {
      turn_.Tell(Notice::Kind::kMoveAbandoned, PodName::Of(*pod),
                 fmt::format("It has come to {} despite the cordon, and stays", pod->node_name));
    }
    for (const engine::NodeIndex node : nodes_) TellOf(node, Notice::Kind::kDrained, "Drained");
    Enter(Stage::kEnding);
  }

  /// Asks the server whether the watch has shown every pod of the node.
  void Confirm(const engine::Node& node) {
    if (order_.written.contains(node.name)) return;
    const std::optional<Answer> answer =
        Pursue(turn_, "list " + node.name, call::ListPods{NodeName::Of(node)});
    const auto is_shown = [&](const PodName& pod) {
      const std::optional<engine::PodId> id = turn_.Find(pod);
      return id && cluster_.pod(*id).node_name == node.name;
    };
    if (answer && *answer && std::ranges::all_of((*answer)->pods, is_shown))
      order_.written.insert(node.name);
  }

  void TellProgress() {
    if (!turn_.HasLasted(order_.quiet_since, kProgressInterval)) return;
    order_.quiet_since.reset();
    const auto tell = [&](const PodName& pod, std::string note) {
      turn_.Tell(Notice::Kind::kPostponed, pod, std::move(note));
    };
    for (const MoveState* move : state_.ActiveMoves()) {
      const std::optional<engine::PodId> id = turn_.FindLive(move->pod);
      if (move->stage == MoveStage::kSurging || move->stage == MoveStage::kReplacing) {
        tell(move->pod, move->soak ? "Its replacement is Ready, and has yet to prove itself"
                                   : "Its replacement is not Ready yet");
      } else if (move->stage == MoveStage::kPlanned && move->blocked_since && id) {
        const auto why = turn_.mobility().OfPod(turn_.mobility().SubjectOf(*id));
        if (why) tell(move->pod, "Waiting: " + WithRemedy(why->reason->code, why->message));
      } else if (move->stage == MoveStage::kEvicting || move->stage == MoveStage::kRetiring) {
        tell(move->pod, "Its eviction has not been accepted yet");
      }
    }
    for (const auto& [uid, eviction] : order_.evictions)
      tell(eviction.pod, "Its eviction has not been accepted yet");
    for (const engine::Pod* pod : PodsThat(IsLeavingPod)) tell(PodName::Of(*pod), "Terminating");
  }

  void Undo() {
    CallOff(turn_, {"CalledOff", *order_.failure}, DrainStage::kEmptying);
    for (MoveState* move : state_.ActiveMoves()) {
      if (move->stage == MoveStage::kReplacing) EndMove(turn_, *move);
    }
    if (IsAtRest() || turn_.HasLasted(order_.entered, kUndoPatience)) Enter(Stage::kEnding);
  }

  void End() {
    if (order_.outcome ||
        !WriteAll(order_.failure ? Write::kGiveUp : Write::kFinish, turn_.seen.time))
      return;
    order_.outcome = order_.failure ? Failure(*order_.failure) : Result<>();
  }

  Turn& turn_;
  State& state_;
  DrainOrder& order_;
  const engine::Cluster& cluster_ = turn_.cluster;
  std::vector<engine::NodeIndex> nodes_;  // Those of the order that are still there.
};

}  // namespace

moves::Policy PolicyForDrain(moves::Policy policy) {
  using moves::Policy;
  if (!policy.written.contains("singletons")) policy.singletons = Policy::Handling::kSurge;
  policy.mode = Policy::Mode::kEnforce;
  policy.steering = Policy::Steering::kNone;
  policy.replacement = Policy::Replacement::kNone;
  policy.removal = Policy::Removal::kAutoscaler;
  policy.survive = Policy::Survive::kNone;
  policy.rearrange = policy.guard_evictions = false;
  policy.repairs.clear();
  policy.max_fill.clear();
  policy.headroom.clear();
  policy.max_evictions = policy.max_evictions_per_node = policy.max_evictions_per_namespace = {};
  return policy;
}

planner::Request RequestFor(const DrainOrder& order, const moves::Policy& policy,
                            const engine::Cluster& cluster, Time now) {
  planner::Request request = {.circumstances = {now}};
  request.circumstances.compulsion = moves::RulesOfDrain(policy, order.permits);
  request.sources.emplace();
  request.vacate = order.nodes;
  request.list_actions = true;
  // The surge of such a pod is under way, and its replacement has taken its room.
  for (const engine::PodId id : cluster.Pods()) {
    if (DetachmentOf(cluster.pod(id))) request.spared.insert(cluster.pod(id).uid);
  }
  return request;
}

std::optional<moves::Permit> PermitFor(const DrainOrder& order, const moves::Blocker& blocker) {
  for (const moves::Permit permit : moves::PermitsFor(blocker.reason->code)) {
    if (order.permits.contains(permit)) return permit;
  }
  return std::nullopt;
}

std::string WithRemedy(std::string_view code, std::string message) {
  for (const moves::Permit permit : moves::PermitsFor(code))
    message += fmt::format("; {}", kPermitHints[static_cast<std::size_t>(permit)]);
  return message;
}

void FollowOrder(Turn& turn, Inbox& inbox) { OrderStep(turn).Run(inbox); }

void BlameOrder(Turn& turn, const PodName& pod, const Setback& setback) {
  DrainOrder& order = *turn.seen.order;
  const bool may_pass =
      setback.backoff < kFailureBackoff && ++order.faults[pod.uid] < kMostOrderFaults;
  if (!may_pass && !order.failure) order.failure = WithRemedy(setback.reason, setback.message);
}

}  // namespace stowage::consolidator
