#pragma once

// Two schedulers can give one slot away twice. Neither can prevent it; these say when it happened.

#include "scheduler/core.h"

namespace stowage::scheduler {

/// Reports it if a pod that someone else has just bound overfills a node that holds ours too.
void CheckForRace(const Core& core, engine::PodId landed);

/// Reports it if one of our pods failed because its kubelet refused it.
void CheckForRejection(const Core& core, const engine::Pod& failed);

}  // namespace stowage::scheduler
