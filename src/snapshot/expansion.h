#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include <stowage/result.h>

#include "engine/objects.h"
#include "engine/pod.h"
#include "engine/rollout.h"
#include "snapshot/claims.h"
#include "snapshot/inventory.h"
#include "snapshot/scenario.h"

namespace stowage::snapshot {

/// The most pods and claims that all workloads together may be expanded to.
inline constexpr std::size_t kMaxExpanded = 500'000;

/// What the controllers would create. Movable.
struct Expansion {
  std::map<const Record*, std::vector<engine::PodPtr>> pods;  ///< By their workload.
  /// The ReplicaSets of Deployments, where the input has none or they are scaled.
  std::vector<engine::Controller> replica_sets;
  std::vector<engine::DaemonSet> daemon_sets;  ///< With their templates as admitted.
  std::vector<engine::Rollout> rollouts;
  std::vector<engine::PodPtr> removed;  ///< Of DaemonSets that no longer select their nodes.
};

/// Makes the pods that workloads lack or roll out, as of the time `created`. The inventory's own
/// pods must all be decoded.
Result<Expansion> ExpandWorkloads(Inventory& inventory, const DecodeContext& context,
                                  NewClaims& claims, Time created, const Retirements& retirements);

/// Warns if a webhook would add a sidecar to a new pod that has this metadata.
void WarnOfSidecar(Inventory& inventory, const Record& record, Field metadata);

}  // namespace stowage::snapshot
