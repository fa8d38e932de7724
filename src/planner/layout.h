#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "planner/problem.h"

namespace stowage::planner {

struct Target {
  TenantId pod = 0;
  engine::NodePtr to;  ///< A node, or a purchase's.
};

/// A pod that should leave its node, whether or not the node goes.
struct Repair {
  moves::Subject SubjectIn(const Problem& problem) const {
    return problem.mobility.ForRepair(problem.tenants[pod].subject, reason);
  }
  /// Whether its replacement passes the filters on its own node, as the cluster now is.
  bool FitsInPlace(const Problem& problem) const;

  TenantId pod = 0;
  std::string_view reason;
  engine::NodeSet to;  ///< The nodes on which it would be mended.
  /// The one of them that later repairs have reckoned with, if any.
  engine::NodeIndex place = engine::kNoNode;
};

struct Repairs {
  std::vector<Repair> moves;     ///< In an order in which each lessens a violation.
  std::vector<Repair> in_place;  ///< Pods that are replaced on their own nodes, after those moves.
  /// The nodes on which they make room, each with a pod that waits for it. Such a node stays, and
  /// receives no other.
  std::map<engine::NodeIndex, engine::PodId> reserved;
  std::vector<Unmended> unmended;
};

/// What a method proposes: where a plan is meant to end. Nothing in it has been checked.
struct Layout {
  Repairs repairs;
  std::vector<engine::NodeIndex> going;  ///< In the order to empty them.
  std::vector<Purchase> purchases;
  /// Of the pods that move. Those on nodes that stay do so only if their room is needed.
  std::vector<Target> targets;
  std::map<engine::PodId, engine::NodeIndex> seats;  ///< Of pending pods.
};

}  // namespace stowage::planner
