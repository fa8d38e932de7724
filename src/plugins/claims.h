#pragma once

#include <string>
#include <string_view>

#include <fmt/format.h>

#include "plugins/plugin_base.h"

namespace stowage::plugins {

/// A filter about volumes. Its verdicts follow storage objects, and the pods that use them.
using VolumeFilter = ClusterFilter<engine::kStorageChanged | engine::kRoomFreed>;

inline const engine::Claim* FindClaim(const Cluster& cluster, const engine::Pod& pod,
                                      std::string_view name) {
  return cluster.table<engine::Claim>().Find(pod.namespace_name(), name);
}

/// In the API server's words.
inline std::string NotFound(std::string_view resource, std::string_view name) {
  return fmt::format("{} {:?} not found", resource, name);
}

}  // namespace stowage::plugins
