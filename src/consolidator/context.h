#pragma once

#include <optional>

#include "consolidator/readiness.h"
#include "consolidator/reporter.h"
#include "consolidator/world.h"
#include "planner/mobility.h"
#include "planner/policy.h"
#include "scheduler/host.h"

namespace stowage::consolidator {

/// What one step works with. It borrows all of it, and lives for that step alone.
struct Context {
  scheduler::Host& host;
  engine::Cluster& cluster;
  World& world;
  Reporter& reporter;
  const Readiness& readiness;
  const planner::Policy& policy;
  const Time now;
  planner::Mobility mobility{cluster, host.profiles(), policy, now};

  /// Nothing if the pod is gone, though another may have its name.
  std::optional<engine::PodId> Find(const PodName& pod) const {
    const std::optional<engine::PodId> id = cluster.FindPod(pod.namespace_name, pod.name);
    return id && cluster.pod(*id).uid == pod.uid ? id : std::nullopt;
  }
  std::optional<engine::PodId> Find(const engine::Pod& pod) const {
    return Find(PodName{pod.namespace_name(), pod.name, pod.uid});
  }
  /// The same, for a pod that is not terminating either.
  std::optional<engine::PodId> FindLive(const engine::Pod& pod) const {
    const std::optional<engine::PodId> id = Find(pod);
    return id && !cluster.pod(*id).terminating ? id : std::nullopt;
  }
};

}  // namespace stowage::consolidator
