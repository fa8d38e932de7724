#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <stowage/client.h>
#include <stowage/plugin.h>
#include <stowage/result.h>

#include "engine/cluster.h"

namespace stowage::snapshot {

/// What to read, in this order. An object replaces an earlier one of its name. A plain value.
struct Inputs {
  std::optional<Client> cluster;
  std::vector<std::string> paths;  ///< Files, folders, or "-" for standard input.
  std::vector<std::string> kustomizations;
  std::string default_namespace = "default";
  Needs needs;
  std::function<void(std::size_t objects_read)> progress;
};

/// A cluster as it would be once the input was applied and its controllers had created their pods.
/// A plain value.
struct Snapshot {
  std::vector<engine::NodePtr> nodes;
  std::vector<engine::Object> objects;
  std::vector<engine::PodPtr> pods;  ///< In the order of the input.
  std::vector<std::string> warnings;

  void MoveInto(engine::Cluster& cluster) &&;
};

Result<Snapshot> Load(const Inputs& inputs);

}  // namespace stowage::snapshot
