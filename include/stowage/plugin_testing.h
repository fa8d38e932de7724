#pragma once

#include <filesystem>
#include <memory>
#include <string_view>
#include <utility>

#include <stowage/plugin.h>
#include <stowage/result.h>

// For a plugin's unit tests. Link stowage::plugin_testing.
namespace stowage {

/// Pods and nodes to call a plugin's phases with, read as `stowage simulate` reads them. A pod that
/// names a node is placed there. Views are valid while any copy of it is. Not thread-safe.
class TestCluster {
 public:
  /// Pass the plugin's `needs()`, so that views hold what they will when it runs.
  static Result<TestCluster> FromManifests(std::string_view yaml, Needs needs = {});
  /// A file, or a folder of them.
  static Result<TestCluster> FromPath(const std::filesystem::path& path, Needs needs = {});

  /// Both throw `std::out_of_range` if there is none.
  PodView pod(std::string_view name, std::string_view namespace_ = "default") const;
  NodeView node(std::string_view name) const;
  ClusterView view() const { return ClusterView(*cluster_); }

 private:
  explicit TestCluster(std::shared_ptr<const engine::Cluster> cluster)
      : cluster_(std::move(cluster)) {}

  std::shared_ptr<const engine::Cluster> cluster_;
};

}  // namespace stowage
