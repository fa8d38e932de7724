#pragma once

// Questions to the engine about its present state. Each leaves the cluster as it was.

#include <cstddef>
#include <span>
#include <vector>

#include "consolidator/context.h"
#include "consolidator/route.h"

namespace stowage::consolidator {

/// Where a pod can go if it leaves its node now. A plain value.
struct Prospect {
  engine::NodeIndex node = engine::kNoNode;
  std::size_t choices = 0;  ///< For another scheduler's pod: on how many nodes it fits.
};

/// The move's own destination, if that still serves. Another scheduler picks for itself, so for its
/// pod any node will do.
Prospect ProspectOf(Context& context, engine::PodId pod, const Move& move);
/// Where the pod's own profile would put it, or kNoNode.
engine::NodeIndex BestPlaceFor(Context& context, engine::PodId pod);

/// Makes the moves in the trial that the caller has open, and says whether each fitted.
bool Rehearse(Context& context, std::span<const Move> moves);

/// Whether a hard constraint of either pod counts the other, so that the order of their moves
/// matters.
bool AreEntangled(const engine::Cluster& cluster, const engine::Pod& a, const engine::Pod& b);

/// A node that is out of service, and a pending pod that fits nowhere else.
struct Demand {
  engine::NodeIndex node = engine::kNoNode;
  engine::PodPtr pod;
};

/// Which of the `tainted` nodes the pending pods need, given that the `returning` ones are coming.
std::vector<Demand> FindDemand(Context& context, std::vector<engine::PodId> pending,
                               engine::NodeSet tainted, const engine::NodeSet& returning);

}  // namespace stowage::consolidator
