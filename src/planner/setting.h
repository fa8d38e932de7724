#pragma once

#include "engine/framework/profile.h"
#include "engine/state/cluster.h"
#include "planner/plan.h"

namespace stowage::planner {

/// What every part of a plan works from, borrowed.
struct Setting {
  /// Whether the filters keep nodes from running out of it; a configuration can have them overlook
  /// it.
  bool Limits(const std::string& resource) const {
    return std::ranges::all_of(profiles.all,
                               [&](const auto& profile) { return profile->Limits(resource); });
  }

  /// An allocatable amount, lowered to the policy's maxFill.
  std::int64_t FillLimit(const std::string& resource, std::int64_t allocatable) const {
    const auto percent = policy.max_fill.find(resource);
    if (percent == policy.max_fill.end()) return allocatable;
    return static_cast<std::int64_t>(static_cast<double>(allocatable) * percent->second / 100);
  }

  engine::Profile& ProfileOf(engine::PodId pod) const {
    return profiles.FindOrFirst(cluster.pod(pod));
  }

  /// Puts a pod that has no place on the best of these nodes, in the caller's trial. Returns that
  /// node, or kNoNode.
  engine::NodeIndex Place(engine::Attempt& attempt, const engine::NodeSet& among) const {
    engine::Profile& profile = ProfileOf(attempt.pod);
    const Result<engine::NodeIndex> node = profile.Choose(attempt, {&among});
    if (!node || *node == engine::kNoNode) return engine::kNoNode;
    profile.Place(attempt, *node);
    return *node;
  }

  engine::Cluster& cluster;
  const engine::Profiles& profiles;
  const moves::Policy& policy;
  const Request& request;
};

}  // namespace stowage::planner
