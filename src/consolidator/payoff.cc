#include "consolidator/payoff.h"

#include <algorithm>
#include <chrono>
#include <limits>
#include <map>
#include <set>
#include <utility>
#include <variant>

#include "consolidator/purchase.h"
#include "engine/state/workload.h"
#include "moves/rule.h"

namespace stowage::consolidator {
namespace {

using Revocable = PurchaseState::Revocable;

/// A drain that failed only for a fault of the API server is tried again by then.
constexpr Duration kSecondChance = 2 * kFaultBackoff;

/// Outlasts any backoff. Until then the node's protection keeps its autoscaler from replacing it.
constexpr Duration kLongestUnpaid = std::chrono::hours(12);

/// After a change of leader, the drains that would fill a node first wait for `consolidateAfter`.
Duration PatienceOf(const moves::Policy& policy) {
  return policy.consolidate_after.value_or(Duration()) + policy.removal_timeout;
}

/// Null unless one is under way.
const DrainState* DrainOfNode(const State& state, const std::string& node) {
  const auto drain = std::ranges::find_if(state.drains, [&](const DrainState& one) {
    return one.node->name == node && one.stage != DrainStage::kOver;
  });
  return drain == state.drains.end() ? nullptr : &*drain;
}

/// How long until every old node that is left may be drained again.
Duration DelayOfSwap(const Turn& turn, const PurchaseState& purchase) {
  Duration delay{};
  for (const auto& [name, workloads] : purchase.replaces) {
    const Time until = turn.state.backoffs.BackedOffUntil(name);
    if (until > turn.seen.time && turn.cluster.FindNode(name) != engine::kNoNode)
      delay = std::max<Duration>(delay, until - turn.seen.time);
  }
  return delay;
}

// The last plan must not be repaired, since it was made without this choice.
void MakeRevocable(Turn& turn, PurchaseState& purchase, Revocable how) {
  purchase.revocable = how;
  purchase.revocable_since = turn.seen.now;
  turn.state.planned_version.reset();
  turn.state.planned_backoffs = std::numeric_limits<std::size_t>::max();
}

void LetStay(Turn& turn, PurchaseState& purchase) {
  purchase.stays = true;
  purchase.Enter(PurchaseStage::kDiscarding, turn.seen.now);
}

// The fleet may be dearer for it, so the next such swap must wait.
void KeepUnpaid(Turn& turn, PurchaseState& purchase) {
  turn.state.backoffs.HaltPurchases(turn.seen.time);
  LetStay(turn, purchase);
}

bool PlanFills(const State& state, const PurchaseState& purchase) {
  return std::ranges::any_of(state.plan, [&](const planner::Action& action) {
    const auto* move = std::get_if<planner::Move>(&action.what);
    return move != nullptr && move->to == purchase.node;
  });
}

/// Null unless the node was bought and has yet to pay.
const PurchaseState* UnpaidPurchaseOf(const State& state, const engine::Node& node) {
  const auto purchase = std::ranges::find(state.purchases, node.name, &PurchaseState::node);
  return purchase == state.purchases.end() || purchase->stays ? nullptr : &*purchase;
}

/// Where the replicas on a bought node go back to, of the nodes that they came from. Null leaves it
/// to the rules. Those of several nodes gather on one only if they stay as spread as they were.
const engine::Node* ChooseOrigin(const Turn& turn, const PurchaseState& purchase,
                                 const engine::ObjectName& id,
                                 const std::vector<engine::NodeIndex>& origins) {
  const engine::Cluster& cluster = turn.cluster;
  if (std::ranges::count(origins, engine::kNoNode) > 0) return nullptr;
  if (origins.size() == 1) return &cluster.node(origins[0]);

  // The members of other kinds may vote, and then no node may hold most of them.
  const std::optional<engine::Workload> workload = engine::Workload::Named(cluster, id);
  if (!workload || workload->kind() != "Deployment") return nullptr;
  const auto domain = [&](engine::NodeIndex node) {
    const auto offering = pricing::OfferingName::Of(cluster.node(node));
    return std::pair(offering.zone, offering.capacity_type);
  };
  if (std::ranges::any_of(origins, [&](auto node) { return domain(node) != domain(origins[0]); }))
    return nullptr;
  std::map<engine::NodeIndex, std::int32_t> replicas;
  workload->ForEachPlace(
      [&](engine::NodeIndex node, std::int32_t some) { replicas[node] += some; });
  engine::NodeIndex chosen =
      std::ranges::min(origins, {}, [&](engine::NodeIndex node) { return replicas[node]; });
  // A drain keeps to the choice that it was planned with, which its own moves would change.
  if (const DrainState* drain = DrainOfNode(turn.state, purchase.node)) {
    for (const MoveState& move : drain->moves) {
      const engine::NodeIndex to = cluster.FindNode(move.to);
      if (move.WorkloadId() == id && std::ranges::count(origins, to) > 0) chosen = to;
    }
  }
  const bool stays_spread = workload->AnyPlace([&](engine::NodeIndex node, std::int32_t /*some*/) {
    return node != chosen && cluster.node(node).name != purchase.node;
  });
  return stays_spread ? &cluster.node(chosen) : nullptr;
}

// A plan takes the room of a node that it may not drain for free, whatever that node costs.
bool IsUnwanted(const Turn& turn, engine::NodeIndex index) {
  const engine::Node& node = turn.cluster.node(index);
  if (!node.annotations.Get(kPurchaseAnnotation) || moves::HasPodsToMove(turn.cluster, index))
    return false;
  const auto purchase = std::ranges::find(turn.state.purchases, node.name, &PurchaseState::node);
  return purchase == turn.state.purchases.end() || purchase->stage == PurchaseStage::kDiscarding ||
         turn.state.backoffs.BackedOffUntil(node.name) > turn.seen.time;
}

// The pass that has bought a node may fill it as it likes. Later ones could make the swap
// impossible to take back, for a saving that is less than what it still owes.
void DescribeSwaps(const Turn& turn, moves::Circumstances& circumstances) {
  std::set<std::string_view> unwanted;
  for (const engine::NodeIndex index : turn.cluster.nodes()) {
    if (!IsUnwanted(turn, index)) continue;
    unwanted.insert(turn.cluster.node(index).name);
    circumstances.swaps.try_emplace(turn.cluster.node(index).name);
  }
  const State& state = turn.state;
  const bool in_pass = std::ranges::any_of(state.drains, &DrainState::IsInPass);
  const auto has_returned = [&](const auto& old) {
    return turn.cluster.FindNode(old.first) != engine::kNoNode &&
           DrainOfNode(state, old.first) == nullptr;
  };
  // Where the pods that a workload had on an old node may be by now.
  std::map<std::pair<std::string, engine::ObjectName>, std::set<std::string>> places;
  for (const PurchaseState& purchase : state.purchases) {
    const bool is_going_well =
        in_pass && !purchase.name.empty() && std::ranges::none_of(purchase.replaces, has_returned);
    if (purchase.stage != PurchaseStage::kReady || purchase.tried_both || is_going_well ||
        unwanted.contains(purchase.node))
      continue;
    for (const auto& [old, workloads] : purchase.replaces) {
      circumstances.swaps.try_emplace(old);
      circumstances.swaps.try_emplace(purchase.node);
      for (const engine::ObjectName& workload : workloads)
        places[{old, workload}].insert({old, purchase.node});
    }
  }
  for (const auto& [origin, nodes] : places) {
    for (const std::string& node : nodes)
      circumstances.swaps[node][origin.second].insert(nodes.begin(), nodes.end());
  }
}

}  // namespace

void NoteReplaced(Turn& turn, PurchaseState& purchase, const engine::Node& old,
                  const std::optional<engine::ObjectName>& workload) {
  bool has_origin = false;
  if (const PurchaseState* unpaid = UnpaidPurchaseOf(turn.state, old);
      unpaid != nullptr && unpaid != &purchase) {
    for (const auto& [name, workloads] : unpaid->replaces) {
      if (name == purchase.node) continue;
      std::set<engine::ObjectName>& inherited = purchase.replaces[name];
      if (!workload || !workloads.contains(*workload)) continue;
      inherited.insert(*workload);
      has_origin = true;
    }
  }
  std::set<engine::ObjectName>& workloads = purchase.replaces[old.name];
  if (workload && !has_origin) workloads.insert(*workload);
}

void NoteStrays(Turn& turn, PurchaseState& purchase) {
  std::set<engine::ObjectName> known;
  for (const auto& [name, workloads] : purchase.replaces)
    known.insert(workloads.begin(), workloads.end());
  for (const DrainState& drain : turn.state.drains) {
    if (!drain.Needs(purchase)) continue;
    for (const MoveState& move : drain.moves) {
      if (move.from == drain.node->name && !known.contains(move.WorkloadId()))
        NoteReplaced(turn, purchase, *drain.node, move.WorkloadId());
    }
  }
}

void ShareCredit(Turn& turn, const engine::Node& old, std::vector<PurchaseState*> destinations) {
  std::erase_if(destinations,
                [&](const PurchaseState* to) { return to->credits.contains(old.name); });
  if (destinations.empty()) return;
  double left = turn.CostOf(old);
  // The fleet was dearer by what an unpaid node still owed, so ending that part saves nothing.
  if (const PurchaseState* unpaid = UnpaidPurchaseOf(turn.state, old))
    left = std::min(left, CreditOf(turn, *unpaid));
  for (const PurchaseState& purchase : turn.state.purchases) {
    if (const auto given = purchase.credits.find(old.name); given != purchase.credits.end())
      left -= given->second;
  }
  for (PurchaseState* to : destinations)
    to->credits[old.name] += std::max(left, 0.0) / static_cast<double>(destinations.size());
}

double CreditOf(const Turn& turn, const PurchaseState& purchase) {
  double credit = 0;
  for (const auto& [name, hourly] : purchase.credits)
    credit += turn.cluster.FindNode(name) == engine::kNoNode ? hourly : 0;
  return credit;
}

void AwaitPayoff(Turn& turn, PurchaseState& purchase, engine::NodeIndex node) {
  const State& state = turn.state;
  if (const DrainState* own = DrainOfNode(state, purchase.node)) {
    if (own->stage == DrainStage::kDrained || own->stage == DrainStage::kDeleting) {
      FailPurchase(turn, purchase,
                   own->mark && own->mark->was_empty
                       ? Setback{"Unused", "no pod has moved to the node"}
                       : Setback{"TakenBack", "the nodes that it was to replace have stayed"});
    }
    return;
  }

  bool any_left = false;
  for (const auto& [name, workloads] : purchase.replaces) {
    if (turn.cluster.FindNode(name) == engine::kNoNode) continue;
    if (DrainOfNode(state, name) != nullptr) return purchase.Resume();
    any_left = true;
  }
  const bool in_use = moves::HasPodsToMove(turn.cluster, node);
  if (in_use && (!any_left || CreditOf(turn, purchase) >= turn.CostOf(turn.cluster.node(node)))) {
    turn.state.backoffs.NotePurchaseInUse();
    return LetStay(turn, purchase);
  }

  if (turn.HasLasted(purchase.idle_since,
                     in_use ? turn.policy.Scaled(kLongestUnpaid) : PatienceOf(turn.policy))) {
    return in_use ? KeepUnpaid(turn, purchase)
                  : FailPurchase(turn, purchase, {"Unused", "no pod has moved to the node"});
  }
  if (purchase.revocable != Revocable::kNo) return;
  if (const Duration delay = DelayOfSwap(turn, purchase);
      !in_use || delay == Duration() || delay > turn.policy.Scaled(kSecondChance))
    MakeRevocable(turn, purchase, Revocable::kByTheRules);
}

void JudgePurchases(Turn& turn, std::span<const planner::Kept> kept) {
  State& state = turn.state;
  for (PurchaseState& purchase : state.purchases) {
    const engine::NodeIndex node = turn.cluster.FindNode(purchase.node);
    if (purchase.stage != PurchaseStage::kReady || purchase.revocable == Revocable::kNo ||
        state.plan_asked < purchase.revocable_since || node == engine::kNoNode ||
        !purchase.idle_since || DrainOfNode(state, purchase.node) != nullptr ||
        PlanFills(state, purchase))
      continue;
    const auto verdict = std::ranges::find_if(
        kept, [&](const planner::Kept& one) { return one.node->name == purchase.node; });
    const moves::Reason* reason = verdict == kept.end() ? nullptr : verdict->why.reason;
    const auto is_going = [&](const auto& old) {
      const engine::NodeIndex index = turn.cluster.FindNode(old.first);
      return state.removable.contains(old.first) ||
             (index != engine::kNoNode && moves::IsBeingRemoved(turn.cluster.node(index)));
    };
    if (!moves::HasPodsToMove(turn.cluster, node)) {
      if (reason != &planner::kPendingPods)
        FailPurchase(turn, purchase, {"Unused", "no pod has moved to the node"});
    } else if (reason == nullptr || reason->passes || reason == &moves::rules::kBackoff.reason ||
               reason == &moves::rules::kSetAside.reason ||
               std::ranges::any_of(purchase.replaces, is_going)) {
      continue;
    } else if (purchase.revocable == Revocable::kToOrigins) {
      purchase.tried_both = true;
      MakeRevocable(turn, purchase, Revocable::kByTheRules);
    } else if (!purchase.tried_both ||
               turn.seen.now - purchase.revocable_since >= turn.policy.Scaled(kFailureBackoff)) {
      MakeRevocable(turn, purchase, Revocable::kToOrigins);
    }
  }
}

void DescribeRevocable(const Turn& turn, moves::Circumstances& circumstances) {
  DescribeSwaps(turn, circumstances);
  for (const PurchaseState& purchase : turn.state.purchases) {
    if (purchase.revocable == Revocable::kNo) continue;
    circumstances.resting.erase(purchase.node);
    auto& origins = circumstances.revocable[purchase.node];
    if (purchase.revocable != Revocable::kToOrigins) continue;
    std::map<engine::ObjectName, std::vector<engine::NodeIndex>> sources;
    for (const auto& [node, workloads] : purchase.replaces) {
      for (const engine::ObjectName& workload : workloads)
        sources[workload].push_back(turn.cluster.FindNode(node));
    }
    for (const auto& [workload, nodes] : sources) {
      if (const engine::Node* origin = ChooseOrigin(turn, purchase, workload, nodes))
        origins[workload] = origin->name;
    }
  }
}

bool IsBeingTakenBack(const Turn& turn, const engine::Node& node) {
  return std::ranges::any_of(turn.state.purchases, [&](const PurchaseState& purchase) {
    return purchase.stage == PurchaseStage::kReady && purchase.revocable != Revocable::kNo &&
           purchase.node == node.name;
  });
}

}  // namespace stowage::consolidator
