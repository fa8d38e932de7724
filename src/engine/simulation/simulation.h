#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include <stowage/result.h>

#include "engine/framework/outcomes.h"
#include "engine/framework/profile.h"
#include "engine/simulation/scenario.h"
#include "engine/state/cluster.h"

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
  struct RolledOut {
    std::string workload;
    std::size_t updated = 0;  ///< It is stuck if that is less than `wanted`.
    std::size_t wanted = 0;
  };

  std::vector<NodePtr> purchases;  ///< Added to the cluster for pods that fitted nowhere.
  std::vector<Placement> placements;
  std::vector<Unplaced> unplaced;
  std::vector<Unplaced> refused;  ///< By a quota, so that no node would help.
  Loss loss;
  std::vector<PodPtr> removed;  ///< By a rollout, or as a workload was scaled down.
  std::vector<RolledOut> rollouts;
  /// How many pods asked for each scheduler that matches no profile, and so used the first.
  std::map<std::string, std::size_t> unknown_schedulers;
  /// Why a quota refuses each object other than a pod, by a name such as "Service shop/web".
  std::map<std::string, std::string> refused_objects;
};

/// The pods that wait for a place, in queue order. The order in which they were added has no part.
std::vector<PodId> PendingPods(const Cluster& cluster, const Profiles& profiles);

/// Places the cluster's pending pods and leaves them placed. Victims of preemption lose their
/// places for good. A pod is tried again while the placing of others could still help it.
/// New pods must first pass the quotas. The rollouts come next, side by side, each until it ends or
/// is stuck.
Simulation Simulate(Cluster& cluster, const Profiles& profiles, const Progress& progress = {},
                    const Scenario& scenario = {});

/// Explains a pod as if it were pending, and leaves the cluster as it was.
Result<Explanation> Explain(Cluster& cluster, const Profiles& profiles, PodId pod);

}  // namespace stowage::engine
