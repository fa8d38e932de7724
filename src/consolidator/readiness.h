#pragma once

#include <optional>
#include <string>

#include <absl/container/flat_hash_map.h>

#include "engine/cluster.h"
#include "planner/mobility.h"

namespace stowage::consolidator {

/// Knows which workloads have all their replicas Ready. Borrows the cluster. Not thread-safe.
class Readiness {
 public:
  explicit Readiness(const engine::Cluster& cluster) : cluster_(cluster) {}

  void OnPod(const engine::PodPtr& before, const engine::PodPtr& after);

  /// Whether every pod of this pod's controller is Ready, and none is missing.
  bool IsWhole(const engine::Pod& pod) const;
  /// Why the pod should not be evicted just now, though it may be later: a replica is not Ready, or
  /// its budget is spent.
  std::optional<planner::Hindrance> WhyWait(const engine::PodPtr& pod) const;

 private:
  /// Without terminating pods.
  struct Tally {
    int pods = 0;
    int ready = 0;
  };

  void Count(const engine::PodPtr& pod, int sign);
  /// With as many pods as the controller wants, if it has fewer.
  Tally TallyOf(const engine::Pod& pod) const;

  const engine::Cluster& cluster_;
  absl::flat_hash_map<std::string, Tally> by_controller_uid_;
};

}  // namespace stowage::consolidator
