#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "plugins/plugin_base.h"

namespace stowage::plugins {

/// A filter about volumes. Its verdicts follow storage objects, and the pods that use them.
class VolumeFilter : public ClusterFilter<engine::kStorageChanged | engine::kRoomFreed> {
 public:
  using FilterOf::FilterOf;

  bool Concerns(const Subject& subject) override {
    return !subject.pod.claims.empty() || !subject.pod.disks.empty();
  }
};

/// The nodes whose CSINode has a name in one of its lists, found once for each name.
class CsiNodeIndex {
 public:
  using List = std::vector<std::string> engine::CsiNode::*;

  CsiNodeIndex(const Cluster& cluster, List list) : cluster_(cluster), list_(list) {}

  /// Valid until the next call.
  const NodeSet& NodesWith(const std::string& name) {
    const std::uint64_t version =
        cluster_.table<engine::CsiNode>().version() + cluster_.lookup().slots_version();
    if (std::exchange(version_, version) != version) nodes_.clear();
    const auto [entry, added] = nodes_.try_emplace(name);
    if (!added) return entry->second;
    for (const NodeIndex node : cluster_.nodes()) {
      const engine::CsiNode* csi_node = cluster_.CsiNodeOf(node);
      if (csi_node != nullptr && std::ranges::count(csi_node->*list_, name) > 0)
        entry->second.Add(node);
    }
    return entry->second;
  }

 private:
  const Cluster& cluster_;
  const List list_;
  std::uint64_t version_ = 0;
  std::map<std::string, NodeSet> nodes_;
};

inline const engine::Claim* FindClaim(const Cluster& cluster, const engine::Pod& pod,
                                      std::string_view name) {
  return cluster.table<engine::Claim>().Find(pod.namespace_name(), name);
}

/// In the API server's words.
inline std::string NotFound(std::string_view resource, std::string_view name) {
  return fmt::format("{} {:?} not found", resource, name);
}

}  // namespace stowage::plugins
