#pragma once

// What a node's labels say of its machine.

#include <compare>
#include <string>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "engine/state/cluster.h"

namespace stowage::moves {

/// What sets GPUs of one model apart. Each is 0 where no label tells.
struct Card {
  int memory = 0;   ///< In MiB.
  int sharers = 0;  ///< How many pods take turns on one.
  int driver = 0;   ///< Its major version.

  bool IsKnownToBeWorseThan(const Card& other) const;
  auto operator<=>(const Card&) const = default;
};

/// All that the rules read of a node for sale, beside its size, zone, pool, platform and capacity
/// type.
struct Hardware {
  /// The model of its GPUs, and how they are divided: "t4", "a100-40gb/mig-1g.5gb". Where no label
  /// names one it is made up from the machine family. Empty if the node has none.
  std::string accelerator;
  Card card;
  bool burstable = false;  ///< Its CPUs are throttled under lasting load.
  bool old = false;        ///< Its cloud lists it as a previous generation.
  bool local_disk = false;
  bool fast_network = false;
  bool fast_storage = false;  ///< To disks on the network.
  bool behind_load_balancers = true;

  auto operator<=>(const Hardware&) const = default;
};

Hardware HardwareOf(const engine::Node& node);

/// Whether any of them is a GPU or another accelerator.
bool HasAccelerator(const engine::Resources& resources);

/// The same for many nodes: it looks each node object, and each type of machine, up once.
class HardwareCache {
 public:
  /// Valid until the next call.
  const Hardware& Of(engine::NodeIndex index, const engine::NodePtr& node);

 private:
  absl::flat_hash_map<std::string, Hardware> of_type_;
  std::vector<std::pair<engine::NodePtr, Hardware>> of_node_;
};

/// Whether the node is of a burstable or old type that its NodePool does not name. It then takes
/// only pods from its like.
bool IsBoughtOnlyOnRequest(const engine::Cluster& cluster, const engine::Node& node);

}  // namespace stowage::moves
