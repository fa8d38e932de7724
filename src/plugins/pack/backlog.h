#pragma once

#include <span>

#include <absl/container/flat_hash_map.h>

#include "plugins/plugin_base.h"

namespace stowage::plugins::pack {

using Layout = absl::flat_hash_map<engine::PodId, NodeIndex>;

/// Proposes a node for each pod of a backlog, at the least price of the nodes that it opens. Pods
/// for which more than room matters are placed one by one first, and the rest are laid out around
/// them. Leaves out those that it finds no room for, and the cluster as it was.
Layout LayOut(std::span<const engine::PodId> backlog, engine::Rehearsal& rehearsal);

}  // namespace stowage::plugins::pack
