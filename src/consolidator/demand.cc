#include "consolidator/demand.h"

#include <algorithm>
#include <chrono>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "consolidator/setbacks.h"
#include "engine/gangs/gang.h"
#include "engine/objects/steering.h"

namespace stowage::consolidator {
namespace {

using engine::kNoNode;
using engine::NodeIndex;
using engine::PodId;
using Seats = std::vector<std::pair<PodId, engine::Eviction>>;

constexpr Duration kDemandRecheck = std::chrono::seconds(2);

/// Places pending pods in a trial, opening tainted nodes for those that fit nowhere else.
class DemandFinder {
 public:
  explicit DemandFinder(Turn& turn) : turn_(turn), cluster_(turn.cluster) {}

  void Run(std::vector<PodId> pending) {
    std::ranges::stable_sort(pending, [&](PodId a, PodId b) {
      return turn_.seen.profiles.all[0]->Before(cluster_.pod(a), cluster_.pod(b));
    });
    {
      const engine::Trial trial(cluster_);
      FindTainted();
      for (const PodId id : pending) {
        if (!Place(id)) left_out_.push_back(id);
      }
    }
    for (const PodId id : left_out_) turn_.seen.holds.StopShielding(id);
    for (const auto& [drain, pod] : needed_)
      Return(turn_, *drain,
             {"PendingPods", pod->Key() + " fits nowhere else", kFailureBackoff,
              Setback::Scope::kPass});
  }

 private:
  void FindTainted() {
    for (DrainState& drain : turn_.state.drains) {
      const NodeIndex node = turn_.Find(*drain.node);
      if (node == kNoNode || drain.stage == DrainStage::kDeleting) continue;
      if (!moves::IsDraining(cluster_.node(node)) || moves::IsBeingRemoved(cluster_.node(node)))
        continue;
      if (drain.stage >= DrainStage::kReturning) {
        Untaint(node);
      } else {
        tainted_.Add(node);
        drains_[node] = &drain;
      }
    }
  }

  void Untaint(NodeIndex node) { cluster_.SetNode(moves::WithoutDrainTaint(cluster_.node(node))); }

  NodeIndex Choose(PodId id, const engine::NodeSet* allowed) const {
    engine::Attempt attempt = {id};
    const Result<NodeIndex> chosen =
        turn_.seen.profiles.FindOrFirst(cluster_.pod(id)).Choose(attempt, {allowed});
    return chosen ? *chosen : kNoNode;
  }

  /// A node that is drained already is the first choice, since returning it undoes no work.
  NodeIndex ChooseAmongTainted(PodId id) {
    const engine::Trial trial(cluster_);
    engine::NodeSet drained;
    for (const NodeIndex node : tainted_) {
      Untaint(node);
      drained.Assign(node, drains_[node]->stage == DrainStage::kDrained);
    }
    const NodeIndex node = Choose(id, &drained);
    return node != kNoNode ? node : Choose(id, &tainted_);
  }

  /// The pod's gang, if its scheduler will place it only together with others.
  std::optional<engine::Gang> IncompleteGangOf(PodId id) const {
    const engine::Pod& pod = cluster_.pod(id);
    std::optional<engine::Gang> gang =
        engine::GangOf(cluster_, turn_.seen.profiles.FindOrFirst(pod), id);
    if (!gang || gang->IsWhole()) return std::nullopt;
    // kube-scheduler knows no PodGroup but Kubernetes's own.
    if (turn_.seen.profiles.Find(pod) == nullptr &&
        engine::IsDefaultScheduler(pod.shape->scheduler_name) &&
        engine::PodGroup::ApiOf(gang->id.name) != "scheduling.k8s.io")
      return std::nullopt;
    // Members that have succeeded are in no watch, and may make up for those that seem missing.
    if (gang->group != nullptr && !gang->placed.empty() && !gang->HasEnoughMembers())
      return std::nullopt;
    return gang;
  }

  /// Empty if the gang would not fit even with these nodes in service.
  Seats SeatsWith(const engine::Gang& gang, engine::Profile& profile,
                  const engine::NodeSet& returned) {
    const engine::Trial trial(cluster_);
    for (const NodeIndex node : returned) Untaint(node);
    Result<engine::GangPlacement> placement = engine::PlaceGang(cluster_, profile, gang, {});
    return placement ? std::move(placement->seats) : Seats();
  }

  /// Seats it whole or not at all, and then takes no node that it can do without.
  bool PlaceGang(const engine::Gang& gang, const engine::PodPtr& pod) {
    engine::Profile& profile = turn_.seen.profiles.FindOrFirst(*pod);
    Seats seats = SeatsWith(gang, profile, {});
    if (seats.empty() && !tainted_.empty()) seats = SeatsWith(gang, profile, tainted_);
    for (const bool drained : {false, true}) {
      for (const NodeIndex node : TaintedAmong(seats)) {
        engine::NodeSet fewer = TaintedAmong(seats);
        if (!fewer.Has(node) || (drains_[node]->stage == DrainStage::kDrained) != drained) continue;
        fewer.Remove(node);
        if (Seats without = SeatsWith(gang, profile, fewer); !without.empty()) seats = without;
      }
    }
    for (const NodeIndex node : TaintedAmong(seats)) Open(node, pod);
    for (const auto& [member, way] : seats) {
      engine::Attempt attempt = {member};
      profile.Place(attempt, way.node);
    }
    return !seats.empty();
  }

  engine::NodeSet TaintedAmong(const Seats& seats) const {
    engine::NodeSet nodes;
    for (const auto& [member, way] : seats) nodes.Assign(way.node, tainted_.Has(way.node));
    return nodes;
  }

  void Open(NodeIndex node, const engine::PodPtr& pod) {
    needed_.emplace_back(drains_[node], pod);
    tainted_.Remove(node);
    Untaint(node);
  }

  bool Place(PodId id) {
    if (cluster_.NodeOf(id) != kNoNode) return true;  // With its gang.
    if (const std::optional<engine::Gang> gang = IncompleteGangOf(id)) {
      if (!tried_gangs_.insert(gang->id).second || !PlaceGang(*gang, cluster_.pod_ptr(id)))
        return false;
      if (cluster_.NodeOf(id) != kNoNode) return true;
    }
    const engine::PodPtr pod = cluster_.pod_ptr(id);
    const std::pair kind(pod->shape.get(), pod->traits.get());
    if (hopeless_.contains(kind)) return false;
    NodeIndex node = Choose(id, nullptr);
    if (node == kNoNode) {
      node = tainted_.empty() ? kNoNode : ChooseAmongTainted(id);
      if (node == kNoNode) {
        if (pod->claims.empty()) hopeless_.insert(kind);
        return false;
      }
      Open(node, pod);
    }
    engine::Attempt attempt = {id};
    turn_.seen.profiles.FindOrFirst(*pod).Place(attempt, node);
    return true;
  }

  Turn& turn_;
  engine::Cluster& cluster_;
  engine::NodeSet tainted_;
  std::map<NodeIndex, DrainState*> drains_;
  std::set<std::pair<const engine::PodShape*, const engine::PodTraits*>> hopeless_;
  std::set<engine::ObjectName> tried_gangs_;
  std::vector<std::pair<DrainState*, engine::PodPtr>> needed_;
  std::vector<PodId> left_out_;
};

}  // namespace

void MeetDemand(Turn& turn, bool at_once) {
  State& state = turn.state;
  std::vector<std::string> returnable;
  for (const DrainState& drain : state.drains) {
    if (drain.stage != DrainStage::kDeleting) returnable.push_back(drain.node->name);
  }
  turn.seen.holds.SetReturnable(std::move(returnable));
  if (state.drains.empty()) return;
  // The plan left no room for the pods of a node that has begun to go since.
  const std::size_t departing = CountDepartingNodes(turn);
  if (departing > std::exchange(state.departing_nodes, departing)) state.off_plan = true;

  std::vector<PodId> pending = turn.seen.holds.Stranded();
  const bool due =
      state.demand_version != turn.seen.version && turn.seen.now >= state.next_demand_check;
  if (!at_once && !due && pending.empty()) return;
  state.demand_version = turn.seen.version;
  state.next_demand_check = turn.seen.now + turn.policy.Scaled(kDemandRecheck);
  for (const engine::ObjectName& name : turn.seen.unschedulable) {
    const PodId id = *turn.cluster.FindPod(name.namespace_name, name.name);
    // A replacement that waits for its predecessor to terminate has its room.
    const scheduler::Holds::Hold* hold = turn.seen.holds.Of(id);
    if (hold != nullptr && (hold->stranded || turn.seen.holds.OriginalIsTerminating(*hold)))
      continue;
    pending.push_back(id);
  }
  std::erase_if(pending, [&](PodId id) { return turn.cluster.NodeOf(id) != kNoNode; });
  if (!pending.empty()) DemandFinder(turn).Run(std::move(pending));
}

std::size_t CountDepartingNodes(const Turn& turn) {
  std::size_t count = 0;
  for (const NodeIndex node : turn.cluster.nodes_in_use()) {
    if (moves::IsBeingRemoved(turn.cluster.node(node)) && moves::HasPodsToMove(turn.cluster, node))
      ++count;
  }
  return count;
}

}  // namespace stowage::consolidator
