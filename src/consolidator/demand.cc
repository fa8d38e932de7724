#include "consolidator/demand.h"

#include <algorithm>
#include <chrono>
#include <map>
#include <set>
#include <utility>
#include <vector>

namespace stowage::consolidator {
namespace {

using engine::kNoNode;
using engine::NodeIndex;
using engine::PodId;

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
      turn_.Return(*drain, {"PendingPods", pod->Key() + " fits nowhere else", kFailureBackoff,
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

  bool Place(PodId id) {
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
      needed_.emplace_back(drains_[node], pod);
      tainted_.Remove(node);
      Untaint(node);
    }
    cluster_.Place(id, node);
    return true;
  }

  Turn& turn_;
  engine::Cluster& cluster_;
  engine::NodeSet tainted_;
  std::map<NodeIndex, DrainState*> drains_;
  std::set<std::pair<const engine::PodShape*, const engine::PodTraits*>> hopeless_;
  std::vector<std::pair<DrainState*, engine::PodPtr>> needed_;
  std::vector<PodId> left_out_;
};

}  // namespace

void MeetDemand(Turn& turn, bool at_once) {
  State& state = turn.state;
  if (state.drains.empty()) return;
  // The plan left no room for the pods of a node that has begun to go since.
  const std::size_t departing = CountDepartingNodes(turn);
  if (departing > std::exchange(state.departing_nodes, departing)) state.off_plan = true;

  std::vector<PodId> pending = turn.seen.holds.Stranded();
  const bool due =
      state.demand_version != turn.seen.version && turn.seen.now >= state.next_demand_check;
  if (!at_once && !due && pending.empty()) return;
  state.demand_version = turn.seen.version;
  state.next_demand_check = turn.seen.now + kDemandRecheck;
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
