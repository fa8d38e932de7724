#pragma once

// The writes that the scheduler makes to a pod.

#include <optional>
#include <string>
#include <string_view>

#include <stowage/client.h>

#include "engine/pod.h"

namespace stowage::scheduler {

Request BindRequest(const engine::Pod& pod, std::string_view node);

/// Fails with a conflict if the pod has changed, since the server would otherwise mark a pod that
/// has just been bound as unschedulable. An empty `nominated_node` clears that field.
Request NotScheduledRequest(const engine::Pod& pod, const std::optional<engine::NotScheduled>& why,
                            std::string_view nominated_node);

Request MarkPreemptedRequest(const engine::Pod& victim, std::string_view scheduler_name);
Request DeleteRequest(const engine::Pod& pod);

}  // namespace stowage::scheduler
