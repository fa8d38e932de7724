#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include <stowage/result.h>

#include "engine/cluster.h"
#include "engine/outcomes.h"
#include "engine/profile.h"

namespace stowage::engine {

/// Told now and then how far long work has come. May be empty.
using Progress = std::function<void(std::size_t done, std::size_t total)>;

/// Where the pending pods went, in the order they were tried. A plain value.
struct Simulation {
  struct Placement {
    PodPtr pod;
    NodeIndex node = kNoNode;
    std::vector<PodPtr> preempts;
  };
  struct Unplaced {
    PodPtr pod;
    std::string message;
  };

  std::vector<Placement> placements;
  std::vector<Unplaced> unplaced;
  /// How many pods asked for each scheduler that matches no profile, and so used the first.
  std::map<std::string, std::size_t> unknown_schedulers;
};

/// The pods that wait for a place, in queue order.
std::vector<PodId> PendingPods(const Cluster& cluster, const Profiles& profiles);

/// Places the cluster's pending pods and leaves them placed. Victims of preemption lose their
/// places for good. A pod is tried again while the placing of others could still help it.
Simulation Simulate(Cluster& cluster, const Profiles& profiles, const Progress& progress = {});

/// Explains a pod as if it were pending, and leaves the cluster as it was.
Result<Explanation> Explain(Cluster& cluster, const Profiles& profiles, PodId pod);

}  // namespace stowage::engine
