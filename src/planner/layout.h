#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "planner/problem.h"

namespace stowage::planner {

/// Where a plan is meant to end. Nothing in it has been checked. It points into its problem.
struct Layout {
  struct Target {
    const Movable* pod = nullptr;
    std::string node;
  };

  std::vector<const Candidate*> going;  ///< In the order to empty them.
  std::vector<Purchase> purchases;
  /// Of the pods that move. Those on nodes that stay do so only if their room is needed.
  std::vector<Target> targets;
  std::map<engine::PodId, engine::NodeIndex> seats;  ///< Of pending pods.
};

/// What still applies of an earlier plan.
Layout LayoutOf(const Problem& problem, std::span<const Action> actions);

}  // namespace stowage::planner
