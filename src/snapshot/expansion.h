#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include <stowage/result.h>

#include "engine/objects.h"
#include "engine/pod.h"
#include "snapshot/claims.h"
#include "snapshot/inventory.h"

namespace stowage::snapshot {

/// The most pods and claims that all workloads together may be expanded to.
inline constexpr std::size_t kMaxExpanded = 500'000;

/// What the controllers would create. Movable.
struct Expansion {
  std::map<const Record*, std::vector<engine::PodPtr>> pods;  ///< By their workload.
  /// The ReplicaSets of Deployments, where the input has none or they are scaled.
  std::vector<engine::Controller> replica_sets;
};

/// Makes the pods that workloads lack, as of the time `created`. The inventory's own pods must all
/// be decoded.
Result<Expansion> ExpandWorkloads(Inventory& inventory, const DecodeContext& context,
                                  NewClaims& claims, Time created);

}  // namespace stowage::snapshot
