#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include <absl/container/flat_hash_set.h>

#include "engine/simulation/rollout.h"

namespace stowage::engine {

struct ObjectQuotas;

/// Nodes that have stopped answering. The cluster keeps a Node for each, tainted and without room,
/// as a real one does until someone deletes it. So a topology spread still counts their domains.
struct Loss {
  std::vector<NodePtr> nodes;                    ///< As they were, in name order.
  std::map<std::string, std::string> displaced;  ///< The node of each pod that is pending again.
};

/// The most replicas that a HorizontalPodAutoscaler gives a workload.
struct Peak {
  ObjectName workload;
  std::int32_t replicas = 0;
};

/// What happens to a cluster besides the arrival of pending pods.
struct Scenario {
  Loss loss;
  std::vector<PodPtr> removed;  ///< Deleted already, by their workloads.
  std::vector<Rollout> rollouts;
  /// The pending pods that are yet to be created, and so must pass the quotas.
  absl::flat_hash_set<const Pod*> new_pods;
  std::vector<Peak> peaks;
  /// With the input's manifests applied. Null if it has no quota.
  std::shared_ptr<const ObjectQuotas> object_quotas;
};

}  // namespace stowage::engine
