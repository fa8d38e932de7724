#pragma once

#include <cstdint>

#include "engine/pod.h"
#include "engine/rollout.h"
#include "snapshot/record.h"

namespace stowage::snapshot {

/// Whether applying the template `next` over `old`, which may have an API server's defaults, would
/// start a rollout. Amounts have many spellings, so containers' resources are left to the caller.
bool TemplateChanged(Field old, Field next);

/// For want of the old template: whether admission could have made this pod of `shape`.
bool MayComeFrom(const engine::Pod& pod, const engine::PodShape& shape);

/// A rollout of the workload that has this `spec`, without its pods.
engine::Rollout DecodeRolloutStrategy(const Record& workload, Field spec, std::int32_t replicas);

}  // namespace stowage::snapshot
