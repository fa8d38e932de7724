#pragma once

#include <span>
#include <vector>

#include "plugins/plugin_base.h"

namespace stowage::plugins {

enum class Requests {
  kAsStated,
  kWithDefaults,  ///< 100m and 200Mi stand in for a container's missing requests.
};

/// Fills `out` with the configured resources that count for this pod.
void CollectDemands(const engine::Columns& columns, const engine::PodShape& shape,
                    std::span<const ResourceWeight> resources, Requests requests,
                    std::vector<Demand>& out);

}  // namespace stowage::plugins
