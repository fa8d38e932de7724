#include "consolidator/foresight.h"

#include <algorithm>
#include <chrono>
#include <optional>
#include <set>
#include <string>

#include <stowage/log.h>

#include "consolidator/compelled.h"
#include "consolidator/scale_down.h"
#include "moves/nodes.h"

namespace stowage::consolidator {
namespace {

constexpr Duration kMinute = std::chrono::minutes(1);
/// A little over a day, so that last night's trough counts until tonight's.
constexpr Duration kTroughLasts = std::chrono::hours(26);
/// A move counts for less by the minute, and is forgotten when little is left of it.
constexpr double kMinutesOfAMove = 1440;
constexpr double kForgotten = 0.1;
/// No forecast is surer than this.
constexpr Duration kShortestOutlook = std::chrono::minutes(5);
/// About how long a node takes to be bought and ready.
constexpr Duration kLeadOfANode = std::chrono::minutes(2);
/// However long `interval` is, no node is bought to stand empty for longer.
constexpr Duration kLongestLead = std::chrono::minutes(10);

/// New pods land wherever there is room, so a saving is undone by the time that this share of the
/// pods is new. Not all of a large one is, however fast they come.
constexpr double kShareThatUndoes = 0.25;
constexpr Duration kLeastLifeOfASaving = std::chrono::minutes(120);
constexpr double kMinutesOfArrivals = 180;
constexpr Rhythm::Minutes kMinutesLately = 15;

/// An autoscaler would have brought a node by then, if any node would do.
constexpr Duration kLongestWaitForANode = std::chrono::minutes(15);

constexpr std::size_t kMostCostsAtOnce = 8;

/// The price of all lasting requests. A surge's old pod does not count beside its replacement, nor
/// does a pod that no node will take.
double DemandOf(const Turn& turn) {
  const engine::Cluster& cluster = turn.cluster;
  double demand = 0;
  const engine::PodShape* shape = nullptr;
  double price = 0;
  for (const engine::PodId id : cluster.Pods()) {
    const engine::Pod& pod = cluster.pod(id);
    if (!moves::NeedsMoving(pod) || !pod.traits->controller || pod.RunsToCompletion() ||
        (pod.node_name.empty() && turn.seen.time - pod.created > kLongestWaitForANode))
      continue;
    if (std::exchange(shape, pod.shape.get()) != pod.shape.get())
      price = cluster.prices().Of(shape->requests);
    demand += price;
  }
  return demand;
}

// Each Deployment keeps the sliding minimum of its replicas.
void NoteReplicas(Turn& turn) {
  std::map<engine::ObjectName, Troughs> known;
  for (const engine::Controller& controller : turn.cluster.table<engine::Controller>().All()) {
    if (!controller.id.name.starts_with("Deployment/") || controller.replicas == 0) continue;
    auto entry = turn.state.troughs.extract(controller.id);
    Troughs& troughs =
        entry ? known.insert(known.end(), std::move(entry))->second : known[controller.id];
    // The costs that the last leader set show how far it had grown.
    if (const std::int32_t surplus =
            troughs.empty() ? CountOwnCosts(turn.cluster, controller.id) : 0;
        surplus > 0)
      troughs.push_back({turn.seen.now, std::max(controller.replicas - surplus, 1)});
    while (!troughs.empty() && troughs.back().replicas >= controller.replicas) troughs.pop_back();
    troughs.push_back({turn.seen.now, controller.replicas});
    while (turn.seen.now - troughs.front().seen > turn.policy.Scaled(kTroughLasts))
      troughs.erase(troughs.begin());
  }
  turn.state.troughs = std::move(known);
}

bool SetsCosts(const Turn& turn) {
  return turn.policy.deletion_cost == moves::Policy::DeletionCost::kSet && turn.Enforcing();
}

Surplus SurplusOf(const State& state) {
  Surplus surplus;
  for (const auto& [workload, troughs] : state.troughs) {
    if (troughs.size() > 1) surplus[workload] = troughs.back().replicas - troughs.front().replicas;
  }
  return surplus;
}

void ListCosts(Turn& turn) {
  const engine::Cluster& cluster = turn.cluster;
  std::map<engine::PodId, std::int32_t> wanted;
  for (const engine::PodId id : cluster.Pods()) {
    if (IsOwnCost(cluster.pod(id).deletion_cost) && moves::NeedsMoving(cluster.pod(id)))
      wanted[id] = 0;
  }
  const Surplus surplus = SetsCosts(turn) ? SurplusOf(turn.state) : Surplus();
  for (const auto& [workload, pods] :
       ChooseDepartures(cluster, turn.policy, turn.seen.time, surplus)) {
    std::vector<std::int32_t> costs;
    for (const engine::PodId id : pods) costs.push_back(cluster.pod(id).deletion_cost);
    costs = NumberCosts(costs);
    for (std::size_t i = 0; i < pods.size(); ++i) wanted[pods[i]] = costs[i];
  }
  turn.state.costs_to_set.clear();
  for (const auto& [id, cost] : wanted) {
    const engine::Pod& pod = cluster.pod(id);
    if (pod.deletion_cost != cost)
      turn.state.costs_to_set.push_back({PodName::Of(pod), pod.resource_version, cost});
  }
}

// They are only hints, and one that fails is listed again. What refuses one, such as an admission
// policy, would refuse the rest of that namespace.
void WriteCosts(Turn& turn) {
  std::vector<call::SetDeletionCost>& calls = turn.state.costs_to_set;
  std::set<std::string> refusing;
  if (!SetsCosts(turn)) std::erase_if(calls, [](const auto& call) { return call.cost != 0; });
  for (std::size_t i = std::min(calls.size(), kMostCostsAtOnce); i-- > 0;) {
    const PodName pod = calls[i].pod;
    const std::optional<Answer> answer = Pursue(turn, "cost " + pod.uid, calls[i]);
    if (!answer) continue;
    calls.erase(calls.begin() + static_cast<std::ptrdiff_t>(i));
    if (!*answer && IsLasting(answer->error()) && refusing.insert(pod.namespace_name).second)
      LogWarning("Cannot write a deletion cost",
                 {{"pod", pod.Key()}, {"error", answer->error().message}});
  }
  if (!refusing.empty())
    std::erase_if(calls,
                  [&](const auto& call) { return refusing.contains(call.pod.namespace_name); });
}

}  // namespace

void FollowDemand(Turn& turn, const Inbox& inbox) {
  State& state = turn.state;
  state.arrivals += static_cast<double>(inbox.arrivals);
  if (turn.seen.now >= state.next_sample || inbox.policy_changed) {
    const Duration minute = turn.policy.Scaled(kMinute);
    const double demand = DemandOf(turn);
    if (state.rhythm.empty()) state.next_sample = turn.seen.now;
    for (; state.next_sample <= turn.seen.now; state.next_sample += minute) {
      state.rhythm.Add(demand);
      for (auto& [uid, moved] : state.moved) moved.times *= 1 - 1 / kMinutesOfAMove;
      state.arrivals *= 1 - 1 / kMinutesOfArrivals;
    }
    NoteReplicas(turn);
    ListCosts(turn);
  }
  if (!inbox.past_demand.empty() && turn.policy.time_scale == 1) {
    std::vector<double> hours = inbox.past_demand;
    const double demand = DemandOf(turn);
    for (double& hour : hours) hour = std::max(hour + demand, 0.0);
    state.rhythm.Recall(hours);
  }
  WriteCosts(turn);
}

void NoteMoved(Turn& turn, const PodName& pod, const engine::Pod& replacement) {
  State& state = turn.state;
  const auto earlier = state.moved.extract(pod.uid);
  state.moved[replacement.uid] = {turn.seen.time, 1 + (earlier ? earlier.mapped().times : 0)};
  --state.arrivals;
}

planner::Outlook LookAhead(Turn& turn) {
  const moves::Policy& policy = turn.policy;
  State& state = turn.state;
  std::erase_if(state.moved, [&](const auto& entry) {
    return entry.second.times < kForgotten &&
           turn.seen.time - entry.second.when > policy.rest_after_move;
  });

  const Rhythm::Forecast forecast = state.rhythm.Foresee();
  const std::chrono::duration<double> minute = policy.Scaled(kMinute);
  const auto span = [&](Rhythm::Minutes minutes) {
    return policy.Scaled(std::max<Duration>(kMinute * minutes, kShortestOutlook));
  };
  const double renewed = std::max(state.arrivals, 0.0) / kMinutesOfArrivals /
                         static_cast<double>(turn.cluster.pod_count() + 1);
  const double decay =
      std::min(renewed / kShareThatUndoes, minute / policy.Scaled(kLeastLifeOfASaving));
  const double lead =
      std::min(policy.interval + policy.Scaled(kLeadOfANode), policy.Scaled(kLongestLead)) / minute;
  // The pods that were there at the start have not been seen to come.
  const Duration lately = kMinute * std::min(state.rhythm.Known() - 1, kMinutesLately);
  planner::Outlook outlook = {.decay = decay * (std::chrono::hours(1) / minute),
                              .watched = span(state.rhythm.Known()),
                              .lately = policy.Scaled(lately),
                              .until_rise = span(forecast.until_rise),
                              .rise = {.soon = forecast.slope * lead,
                                       .left = forecast.rise,
                                       .whole = forecast.risen + forecast.rise},
                              .swing = forecast.swing,
                              .moved = state.moved};
  const Surplus surplus = SurplusOf(state);
  for (const auto& [workload, pods] : ForeseeDepartures(turn.cluster, surplus)) {
    double turn_to_go = 0.5;
    for (const engine::PodId id : pods)
      outlook.stays[turn.cluster.pod(id).uid] =
          span(forecast.UntilFallen(turn_to_go++ / surplus.at(workload)));
  }
  return outlook;
}

}  // namespace stowage::consolidator
