// No move brings about what one of the policy's repairs would then undo.

#include <algorithm>

#include "engine/state/node_loads.h"
#include "engine/state/node_lookup.h"
#include "engine/state/ownership.h"
#include "moves/nodes.h"
#include "moves/rule.h"

namespace stowage::moves::rules {
namespace {

/// How many pods each controller has that are neither terminating nor finished.
struct LiveReplicas {
  absl::flat_hash_map<const engine::Owned*, std::size_t> by_owner;
};

// A node that is being drained still counts toward the share. Otherwise the next plan would drain
// the node to which this one has moved a duplicate, and move that back.
void ConstrainForDuplicates(Facts& facts, const Subject& subject, Constraints& constraints) {
  const engine::Cluster& cluster = facts.cluster;
  const auto asks = [&](const RepairPolicy& repair) {
    return repair.name == kDuplicatesRepair && repair.Selects(cluster, *subject.pod);
  };
  if (subject.workload == nullptr || std::ranges::none_of(facts.policy.repairs, asks)) return;
  engine::NodeSet usable = cluster.lookup().Selected(*subject.replacement);
  for (const auto& [taint, tainted] : cluster.lookup().taints()) {
    if (taint.key != kDrainTaint && taint.effect != engine::TaintEffect::kPreferNoSchedule &&
        !engine::Tolerates(subject.replacement->tolerations, taint))
      tainted.RemoveFrom(usable);
  }
  usable &= facts.NodesThat("in service", [&](engine::NodeIndex index) {
    const engine::Node& node = cluster.node(index);
    return !node.for_sale && (IsDraining(node) || MayReceive(node));
  });
  const engine::Owned& owner = *cluster.OwnerOf(subject.id);
  const auto [replicas, added] = facts.Memo<LiveReplicas>().by_owner.try_emplace(&owner);
  if (added) {
    replicas->second = std::ranges::count_if(owner.pods, [&](engine::PodId id) {
      return !cluster.pod(id).terminating && !cluster.pod(id).Finished();
    });
  }
  if (usable.size() < 2 || replicas->second < 2) return;
  constraints.push_back({Constraint::Kind::kAtMost, &owner.placed, engine::kHostnameLabel,
                         static_cast<std::int32_t>((replicas->second - 1) / usable.size())});
}

void MeasureForBalance(Facts& facts, Capacities& capacities) {
  for (const RepairPolicy& repair : facts.policy.repairs) {
    if (repair.name != kBalanceRepair) continue;
    for (const Band& band : BandsOf(facts.cluster, repair)) {
      capacities.push_back({[band](const engine::Pod&, const engine::PodShape& shape) {
                              return band.RequestOf(shape);
                            },
                            [band, &cluster = facts.cluster](engine::NodeIndex node) {
                              return band.Of(cluster.node(node), band.high);
                            }});
    }
  }
}

// Each pod counts with its busiest hour, which errs toward a cool destination.
void MeasureForHotNodes(Facts& facts, Capacities& capacities) {
  const engine::Cluster& cluster = facts.cluster;
  if (cluster.table<engine::Load>().empty()) return;
  for (const RepairPolicy& repair : facts.policy.repairs) {
    for (const auto& target : repair.use_target_thresholds) {
      const std::string& resource = target.first;
      const auto peak_of = [&](const engine::Pod& pod, const engine::PodShape& shape) {
        const std::optional<engine::PodId> id = cluster.FindPod(pod.namespace_name(), pod.name);
        if (!id) return shape.requests.Get(resource);
        const engine::DayLoad load = LoadOf(cluster, *id, shape);
        return std::ranges::max(resource == engine::kCpu ? load.cpu : load.memory);
      };
      capacities.push_back({peak_of, [&](engine::NodeIndex node) {
                              return UseAllowed(repair.use_target_thresholds, cluster.node(node),
                                                resource);
                            }});
    }
  }
}

}  // namespace

const Rule kDuplicates = {
    .reason = {"Duplicates", "{} kept apart by a repair", "remove `Duplicates` from `repairs`"},
    .constrain = ConstrainForDuplicates,
    .no_place = "fits only on nodes that have their share of its replicas",
    .yields_to_repairs = true};

const Rule kBalance = {
    .reason = {"Balance", "{} fitting only past `targetThresholds`",
               "raise the `targetThresholds` of `Balance`"},
    .measure = MeasureForBalance,
    .no_place = "fits only by filling a node past the targetThresholds of Balance",
    .yields_to_repairs = true};

const Rule kUseTarget = {
    .reason = {kHotNodes, "{} fitting only past the use that is aimed at",
               "raise the `targetThresholds` of `HotNodes`"},
    .measure = MeasureForHotNodes,
    .no_place = "fits only by taking a node's use past the targetThresholds of HotNodes",
    .yields_to_repairs = true};

}  // namespace stowage::moves::rules
