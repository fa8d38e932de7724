#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/pod.h"
#include "snapshot/inventory.h"

namespace stowage::snapshot {

/// Which workload each pod of an inventory counts for. It goes by names, not UIDs, so that a
/// manifest takes over the pods of the object that it replaces, and it sees through ReplicaSets
/// that were left out of a dump. Borrows the inventory, whose pods must all be decoded.
class Ownership {
 public:
  explicit Ownership(Inventory& inventory);

  /// A Deployment has the pods of all its ReplicaSets.
  std::span<const engine::Pod* const> PodsOf(const Record& workload) const;
  /// The Deployment that a ReplicaSet belongs to, if the input has it.
  const Record* DeploymentOf(const Record& replica_set) const;

 private:
  const Record* FindDeployment(const std::string& namespace_name, std::string_view replica_set,
                               const Labels& labels) const;
  const Record* WorkloadOf(const engine::PodTraits& pod) const;
  const Record* AdopterOf(const engine::PodTraits& pod) const;

  const Inventory& inventory_;
  std::map<std::string_view, std::vector<const Record*>> by_namespace_;
  std::map<const Record*, std::vector<const engine::Pod*>> pods_;
};

/// The node that a DaemonSet's pod is on, or is meant for.
std::string_view NodeOfDaemon(const engine::Pod& pod);

}  // namespace stowage::snapshot
