#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <stowage/client.h>
#include <stowage/plugin.h>
#include <stowage/result.h>

#include "engine/simulation/simulation.h"
#include "engine/state/cluster.h"

namespace stowage::input {

/// What to read, in this order. A manifest replaces a cluster's object of its name, and otherwise
/// the later one wins.
struct Inputs {
  std::optional<Client> cluster;
  std::vector<std::string> paths;  ///< Files, folders, or "-" for standard input.
  std::vector<std::string> kustomizations;
  std::string default_namespace = "default";
  Needs needs;
  std::function<void(std::size_t objects_read)> progress;

  std::vector<std::string> lost_nodes;  ///< Each a label selector or a name.
  bool for_purchases = false;           ///< Whether to ask the cluster for its node classes.
  bool autoscalers_at_maximum = false;
  /// Whether changed workloads give up pods, as `Snapshot::scenario` then tells.
  bool roll_out = false;
};

/// A cluster as it would be once the input was applied and its controllers had created their pods.
/// A plain value.
struct Snapshot {
  std::vector<engine::NodePtr> nodes;
  std::vector<engine::Object> objects;
  std::vector<engine::PodPtr> pods;  ///< In the order of the input.
  engine::Scenario scenario;
  /// The workloads that are given as manifests, and not as a cluster stores them.
  std::set<engine::ObjectName> manifests;
  std::vector<std::string> warnings;
  /// Why the input seems to lack most pods, if it does. Every report should carry it.
  std::string caveat;

  void MoveInto(engine::Cluster& cluster) &&;
};

Result<Snapshot> Load(const Inputs& inputs);

}  // namespace stowage::input
