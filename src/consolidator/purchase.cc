#include "consolidator/purchase.h"

#include <algorithm>
#include <chrono>
#include <map>
#include <set>
#include <utility>
#include <variant>

#include <fmt/format.h>

#include "client/waiting.h"
#include "consolidator/buying.h"
#include "consolidator/move.h"
#include "consolidator/payoff.h"
#include "consolidator/providers/provider.h"

namespace stowage::consolidator {
namespace {

/// While any machine has not launched, an autoscaler may buy and remove nothing.
constexpr Duration kLaunchPatience = std::chrono::seconds(45);
/// By default that makes 15 minutes, which is how long autoscalers wait for a node to register.
constexpr int kReplacementTimeoutsToInitialize = 3;
/// How long the DaemonSet controller gets to create a new node's pods.
constexpr Duration kDaemonsAppear = std::chrono::seconds(2);
constexpr Duration kFirstMachineRetry = std::chrono::seconds(1);
/// Also how long the watch gets to show an accepted write before that is sent again.
constexpr Duration kLongestMachineRetry = std::chrono::seconds(30);

/// Makes the plan's moves to a purchase go to the node that it has become.
void ReplacePurchase(std::vector<planner::Action>& plan, const std::string& name,
                     const std::string& node) {
  const auto buy = std::ranges::find_if(plan, [&](const planner::Action& action) {
    const auto* found = std::get_if<planner::Buy>(&action.what);
    return found != nullptr && found->purchase.node->name == name;
  });
  if (buy == plan.end()) return;
  const auto position = static_cast<std::size_t>(buy - plan.begin());
  plan.erase(buy);
  for (planner::Action& action : plan) {
    std::erase(action.after, position);
    for (std::size_t& earlier : action.after) earlier -= earlier > position ? 1 : 0;
    auto* move = std::get_if<planner::Move>(&action.what);
    if (move != nullptr && move->to == name) move->to = node;
  }
}

void GiveUp(Turn& turn, PurchaseState& purchase, const Setback& setback) {
  for (DrainState& drain : turn.state.drains) {
    if (drain.IsInPass() && drain.Needs(purchase)) Return(turn, drain, setback);
  }
  turn.state.planned_version.reset();
  purchase.Enter(purchase.machine.empty() ? PurchaseStage::kOver : PurchaseStage::kDiscarding,
                 turn.seen.now);
}

class PurchaseStep {
 public:
  /// `machine` is null if it is not there, is being deleted, or has lost its mark.
  PurchaseStep(Turn& turn, PurchaseState& purchase, const Machine* machine, bool needed)
      : turn_(turn),
        purchase_(purchase),
        cluster_(turn.cluster),
        now_(turn.seen.now),
        needed_(needed),
        machine_(machine) {
    if (machine != nullptr) {
      purchase.was_seen = true;
      if (!machine->uid.empty()) purchase.machine_uid = machine->uid;
      if (!machine->node.empty()) purchase.node = machine->node;
    }
    if (!purchase.node.empty()) node_ = cluster_.FindNode(purchase.node);
  }

  void Run() {
    if (purchase_.stage == PurchaseStage::kPlanned && !needed_)
      purchase_.stage = PurchaseStage::kOver;
    if (!turn_.seen.fresh) return;
    if (purchase_.stage == PurchaseStage::kLaunching) Launch();
    if (purchase_.stage == PurchaseStage::kReady) AwaitUse();
    if (purchase_.stage == PurchaseStage::kDiscarding) Discard();
  }

 private:
  std::string Kind() const { return purchase_.seller->names().machine_kind; }
  MachineName NameWith(const std::string& node) const {
    return {purchase_.machine, node, turn_.seen.own_namespace};
  }
  bool HasTenants() const {
    return node_ != engine::kNoNode &&
           (moves::HasPodsToMove(cluster_, node_) || turn_.seen.has_binds_in_flight(node_));
  }
  void Fail(std::string_view reason, std::string message) {
    FailPurchase(turn_, purchase_, {reason, std::move(message)});
  }

  void Send(Call call) {
    purchase_.not_before =
        now_ + client::Backoff(kFirstMachineRetry, kLongestMachineRetry, purchase_.attempts++);
    turn_.Send(purchase_.call, std::move(call));
  }

  /// Sends the creation, again under the same name while its outcome is unknown. Returns false if
  /// it is refused.
  bool Create() {
    if (const std::optional<Answer> answer = purchase_.call.Take(); answer && !purchase_.accepted) {
      purchase_.accepted = *answer || answer->error().code == ErrorCode::kAlreadyExists;
      if (purchase_.accepted) purchase_.attempts = 0;
      if (!purchase_.accepted && IsRefusal(answer->error())) {
        turn_.state.backoffs.HaltPurchases(turn_.seen.time);
        Fail("PurchaseRefused", answer->error().In("creating the " + Kind()).message);
        return false;
      }
    }
    purchase_.accepted |= machine_ != nullptr && !purchase_.call.busy() &&
                          !(machine_->node.empty() && machine_->to_claim.empty());
    // What has been seen and is gone must not be made again.
    if (!purchase_.plan || purchase_.accepted || (purchase_.was_seen && machine_ == nullptr) ||
        purchase_.call.busy() || now_ < purchase_.not_before)
      return true;
    call::CreateMachine call = {.machine = NameWith({}),
                                .purchase = *purchase_.plan,
                                .mark = {.since = turn_.seen.time,
                                         .offering = purchase_.offering,
                                         .replaces = purchase_.replaces,
                                         .credits = purchase_.credits,
                                         .ahead = purchase_.ahead},
                                .seller = purchase_.seller};
    purchase_.seller->Prepare(cluster_, call);
    Send(std::move(call));
    return true;
  }

  // Whether it has worked shows in the watches.
  void ClaimNode() {
    if (machine_->to_claim.empty() || purchase_.call.busy() || now_ < purchase_.not_before) return;
    Send(call::ClaimNode{NameWith(machine_->to_claim), *machine_->mark, !machine_->node.empty(),
                         purchase_.seller});
  }

  /// A device plugin reports some time after its node is Ready.
  bool IsInitialized() const {
    if (!machine_->initialized || node_ == engine::kNoNode) return false;
    const engine::Node& node = cluster_.node(node_);
    const auto is_missing = [&](const auto& request) {
      return engine::IsExtended(request.first) && request.second > 0 &&
             node.allocatable.Get(request.first) == 0;
    };
    return moves::MayReceive(node) &&
           !(purchase_.plan && std::ranges::any_of(purchase_.plan->requests, is_missing));
  }

  void Launch() {
    // A node that will come in any case is waited for, so that it is not left unaccounted.
    if (purchase_.plan && !needed_ && !purchase_.seller->StopsMachines() && machine_ != nullptr) {
      purchase_.plan.reset();
      purchase_.name.clear();
      purchase_.accepted = true;
    }
    if ((purchase_.plan && !needed_ && !purchase_.ahead) || !turn_.Enforcing())
      return GiveUp(turn_, purchase_, {"Replanned", "its purchase is called off"});
    if (!Create()) return;
    if (purchase_.was_seen && machine_ == nullptr)
      return Fail("NotLaunched",
                  fmt::format("the {} was deleted, as happens when a type is sold out", Kind()));
    const Duration timeout = turn_.policy.replacement_timeout;
    const Duration waited = std::chrono::floor<std::chrono::seconds>(now_ - purchase_.entered);
    if (machine_ == nullptr || !machine_->launched) {
      if (waited >= std::min(kLaunchPatience, timeout))
        Fail("NotLaunched",
             fmt::format("the {} did not launch within {}", Kind(), FormatDuration(waited)));
    } else if (IsInitialized()) {
      if (turn_.HasLasted(purchase_.initialized_since, turn_.policy.Scaled(kDaemonsAppear)))
        Accept();
    } else if (waited < timeout * kReplacementTimeoutsToInitialize) {
      ClaimNode();
    } else if (node_ == engine::kNoNode) {
      Fail("NotLaunched", "no node came within " + FormatDuration(waited));
    } else {
      Fail("NotInitialized", "the node was not initialized within " + FormatDuration(waited));
    }
  }

  /// What the node lacks for the pods that are to move there, if anything.
  std::optional<std::string> FindShortfall(const engine::Node& node) const {
    engine::Resources wanted = purchase_.plan->requests;
    for (const engine::PodId id : cluster_.Pods()) {
      const engine::Pod& pod = cluster_.pod(id);
      if (!pod.BelongsToNode() || pod.terminating) continue;
      const auto& affinity = pod.shape->required_nodes;
      if (pod.node_name.empty() ? !affinity || !affinity->Matches(node)
                                : pod.node_name != node.name)
        continue;
      wanted.Add(pod.shape->requests);
      wanted.Add({{std::string(engine::kPods), 1}});
    }
    for (const auto& [name, amount] : wanted) {
      if (const std::int64_t has = node.allocatable.Get(name); amount > has) {
        return fmt::format("the node has {} {}, where its pods and daemons need {}",
                           engine::FormatAmount(name, has), name,
                           engine::FormatAmount(name, amount));
      }
    }
    return std::nullopt;
  }

  void Accept() {
    const engine::Node& node = cluster_.node(node_);
    if (purchase_.plan) {
      turn_.state.backoffs.NoteSize(pricing::OfferingName::Of(node).instance_type,
                                    node.allocatable);
      if (auto shortfall = purchase_.ahead ? std::nullopt : FindShortfall(node))
        return Fail("TooSmall", *std::move(shortfall));
      if (const auto too_dear = CheckPrice(turn_, purchase_, node))
        return FailPurchase(turn_, purchase_, *too_dear);
      ReplacePurchase(turn_.state.plan, purchase_.name, node.name);
      for (DrainState& drain : turn_.state.drains) {
        for (MoveState& move : drain.moves) {
          if (move.to == purchase_.name) move.to = node.name;
        }
      }
    }
    purchase_.Enter(PurchaseStage::kReady, turn_.seen.now);
    turn_.Tell(Notice::Kind::kBought, purchase_,
               fmt::format("Node {} (${:.2f} an hour) is initialized, and may receive pods",
                           node.name, turn_.CostOf(node)));
  }

  void AwaitUse() {
    if (machine_ == nullptr) return purchase_.Enter(PurchaseStage::kOver, now_);
    if (needed_) {
      purchase_.Resume();
    } else if (!turn_.Enforcing() || node_ == engine::kNoNode) {
      purchase_.Enter(PurchaseStage::kDiscarding, now_);
    } else if (purchase_.ahead) {
      AwaitDemand(turn_, purchase_, node_);
    } else {
      AwaitPayoff(turn_, purchase_, node_);
    }
  }

  /// Whether the next plan could miss a node that is still to come, or count on one that is going.
  bool MayMislead() const {
    if (!purchase_.IsUnsettled(now_)) return false;
    if (!purchase_.was_seen) return true;
    // The provider gets to a deleted machine's Node a moment later.
    return purchase_.seller->StopsMachines() && node_ != engine::kNoNode && !HasTenants() &&
           cluster_.node(node_).annotations.Get(kPurchaseAnnotation) &&
           !moves::IsBeingRemoved(cluster_.node(node_));
  }

  // A creation that lands after this has ended is adopted, so nothing is left behind.
  void Discard() {
    if (const std::optional<Answer> answer = purchase_.call.Take();
        answer && purchase_.attempts > 0) {
      purchase_.accepted = *answer || answer->error().code == ErrorCode::kNotFound;
      if (purchase_.accepted) purchase_.not_before = now_ + kLongestMachineRetry;
      if (!purchase_.accepted && IsRefusal(answer->error())) {
        turn_.Tell(Notice::Kind::kPurchaseStuck, purchase_, answer->error().message);
        purchase_.accepted = !purchase_.was_seen;
      }
    }
    if (purchase_.call.busy()) return;
    if (machine_ == nullptr && (purchase_.was_seen || purchase_.accepted)) {
      if (!MayMislead()) purchase_.Enter(PurchaseStage::kOver, now_);
      return;
    }
    if (now_ < purchase_.not_before) return;
    const bool keep = HasTenants();
    if (keep && MayHoldSurplus(turn_, purchase_.node)) return;
    // Pods have come to a node that was turned down, so it takes a drain to be rid of it.
    if (keep && !purchase_.stays && turn_.Enforcing())
      return purchase_.Enter(PurchaseStage::kReady, now_);
    if (purchase_.attempts == 0) {
      turn_.Tell(keep ? Notice::Kind::kPurchaseKept : Notice::Kind::kPurchaseDeleted, purchase_,
                 keep ? fmt::format("Node {} stays, and its autoscaler may disrupt it again",
                                    purchase_.node)
                      : "No pod is on the node that was asked for, and none is to move there");
    }
    keep ? Send(call::ReleaseMachine{NameWith(purchase_.node), purchase_.seller})
         : Send(call::DeleteMachine{NameWith(purchase_.node), purchase_.seller});
  }

  Turn& turn_;
  PurchaseState& purchase_;
  const engine::Cluster& cluster_;
  const Instant now_;
  const bool needed_;  // A move that is not over goes there.
  const Machine* const machine_;
  engine::NodeIndex node_ = engine::kNoNode;
};

}  // namespace

void AdoptMachines(Turn& turn) {
  std::list<PurchaseState>& purchases = turn.state.purchases;
  for (const Seller* seller : AllSellers()) {
    for (const Machine& machine : seller->Marked(turn.seen)) {
      if (std::ranges::count(purchases, machine.name, &PurchaseState::machine) > 0) continue;
      PurchaseState& purchase =
          purchases.emplace_back(PurchaseState{.offering = machine.mark->offering,
                                               .seller = seller,
                                               .machine = machine.name,
                                               .machine_uid = machine.uid,
                                               .node = machine.node,
                                               .replaces = machine.mark->replaces,
                                               .credits = machine.mark->credits,
                                               .ahead = machine.mark->ahead});
      const engine::NodeIndex node = turn.cluster.FindNode(machine.node);
      const bool draining = node != engine::kNoNode && moves::IsDraining(turn.cluster.node(node));
      const bool used = draining || (machine.initialized && node != engine::kNoNode &&
                                     moves::HasPodsToMove(turn.cluster, node));
      purchase.Enter(used ? PurchaseStage::kReady : PurchaseStage::kLaunching, turn.seen.now);
      purchase.accepted = true;
      // A creation that lands late has no room under the cap beside what was planned without it.
      if (!used &&
          std::ranges::any_of(purchases, [](const auto& other) { return other.plan.has_value(); }))
        purchase.Enter(PurchaseStage::kDiscarding, turn.seen.now);
      if (draining) purchase.revocable = PurchaseState::Revocable::kToOrigins;
      turn.Tell(Notice::Kind::kMachineTakenOver, purchase, "");
    }
  }
}

void AdvancePurchases(Turn& turn) {
  if (turn.state.purchases.empty()) return;
  std::map<std::string_view, PurchaseState*> by_name;
  for (PurchaseState& purchase : turn.state.purchases)
    by_name[purchase.name] = by_name[purchase.node] = &purchase;
  std::set<const PurchaseState*> needed;
  for (const DrainState& drain : turn.state.drains) {
    std::vector<PurchaseState*> destinations;
    for (const MoveState& move : drain.moves) {
      const auto to = by_name.find(move.to);
      if (move.stage == MoveStage::kOver || move.to.empty() || to == by_name.end()) continue;
      needed.insert(destinations.emplace_back(to->second));
      NoteReplaced(turn, *to->second, *drain.node,
                   move.from == drain.node->name ? std::optional(move.WorkloadId()) : std::nullopt);
    }
    ShareCredit(turn, *drain.node, std::move(destinations));
  }
  std::vector<Machine> machines;
  for (const Seller* seller : AllSellers())
    std::ranges::move(seller->Marked(turn.seen), std::back_inserter(machines));
  for (PurchaseState& purchase : turn.state.purchases) {
    if (needed.contains(&purchase)) NoteStrays(turn, purchase);
    const auto machine = std::ranges::find(machines, purchase.machine, &Machine::name);
    PurchaseStep(turn, purchase, machine == machines.end() ? nullptr : &*machine,
                 needed.contains(&purchase))
        .Run();
  }
  turn.state.purchases.remove_if(
      [](const PurchaseState& purchase) { return purchase.stage == PurchaseStage::kOver; });
}

void FailPurchase(Turn& turn, PurchaseState& purchase, const Setback& setback) {
  const Time until = turn.state.backoffs.MarkUnavailable(purchase.offering, turn.seen.time).until;
  const std::string message =
      fmt::format("{}: {}; that offering counts as unavailable until {}",
                  Describe(purchase.offering), setback.message, FormatTime(until));
  if (!purchase.machine.empty()) {
    turn.Tell(Notice::Kind::kPurchaseFailed, purchase,
              fmt::format("{}: {}", setback.reason, message), std::string(setback.reason));
  }
  GiveUp(turn, purchase, {setback.reason, message});
}

}  // namespace stowage::consolidator
