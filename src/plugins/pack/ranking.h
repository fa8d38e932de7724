#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "engine/devices/device_allocator.h"
#include "engine/state/node_loads.h"
#include "plugins/pack/demand_mix.h"
#include "plugins/pack/node_sorts.h"
#include "plugins/plugin_base.h"

namespace stowage::plugins::pack {

/// Ranks the nodes for one pod, in three tiers: nodes in use, the fullest first but away from the
/// pod's fellow replicas, and beside others like it if it will pin its node; then unused nodes, by
/// their price for the demand that they would meet; last, nodes in use on which the pod would
/// strand a device, give one node a majority of a StatefulSet, or use more than the node has left.
/// A claim goes where it begins the fewest idle devices and leaves the fewest. Pods that opt out of
/// consolidation are gathered on nodes of their own, which are a last resort for the others.
/// Borrows the cluster.
class Ranking {
 public:
  explicit Ranking(const Cluster& cluster) : cluster_(cluster) {}

  /// `leaders` are the nodes that the other scorers put first.
  void Score(const Subject& subject, const NodeSet& leaders, Tally& tally);
  /// The nodes that would have a majority of the pod's StatefulSet with it, and so be able to end
  /// its quorum alone.
  NodeSet Outvoting(engine::PodId pod) const;
  /// Whether the pod opts out, or the node is kept for those that do. A layout knows of neither.
  bool Gathers(engine::PodId pod, NodeIndex node) const;
  /// Those of `nodes` that the pod's use would overload.
  NodeSet Overloaded(const Subject& subject, NodeSet nodes);
  /// So many pods are about to be placed. It learns the mix anew whenever an eighth more have come.
  void Expect(std::size_t pods);

 private:
  void CostOpen(const Subject& subject, const Size& pod);
  void CostNeighbours(engine::PodId pod);
  void GatherOptOuts(engine::PodId pod);
  void CostDevices();
  void CostClosed(const Size& pod);
  double ExpectedDeviceFill(NodeIndex node) const;
  void ScoreTier(const NodeSet& tier, double best, double worst, Tally& tally) const;

  const Cluster& cluster_;
  DemandMix mix_;
  NodeSorts sorts_{cluster_};
  engine::NodeLoads loads_{cluster_};
  std::size_t decisions_left_ = 0;
  std::uint64_t nodes_version_ = 0;

  std::optional<engine::DeviceDemand> claims_;  ///< Of the pod at hand, if it has any to meet.
  NodeSet open_;
  NodeSet closed_;
  NodeSet last_resort_;
  NodeSet unpinned_;
  std::vector<double> cost_;  ///< Lower is better, within a tier.
  std::vector<Demand> demands_;
};

}  // namespace stowage::plugins::pack
