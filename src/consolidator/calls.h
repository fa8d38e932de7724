#pragma once

// What the executor asks of the API server. All are plain values. A call about a node or pod that
// has since been replaced by another of its name fails with kNotFound or kConflict.

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <stowage/result.h>

#include "consolidator/marks.h"
#include "planner/actions.h"

namespace stowage::consolidator {

struct NodeName {
  std::string name;
  std::string uid;

  static NodeName Of(const engine::Node& node) { return {node.name, node.uid}; }
};

namespace call {

/// As `MarkPatch` has it.
struct SetMark {
  NodeName node;
  std::optional<Mark> mark;
  /// Fail with kConflict if the taint is off, since whoever took it off wants it so.
  bool only_if_tainted = false;
};

/// Asks the server, not a cache, for the node's unfinished pods.
struct ListPods {
  NodeName node;
};

/// Creates the pod's replacement as a dry run.
struct TryReplacement {
  PodName pod;
  engine::Owner controller;
};

struct Evict {
  PodName pod;
  std::string resource_version;  ///< If set, the pod must not have changed since.
};

/// Takes a pod from its ReplicaSet, which stays its owner but is no longer its controller.
struct Detach {
  PodName pod;
  Detachment detachment;
};

struct Reattach {
  PodName pod;
  Detachment detachment;
};

struct DeleteNode {
  NodeName node;
};

struct CreateClaim {
  std::string claim;
  planner::Purchase purchase;
  Time time;
};

/// Takes the purchase's mark and protection off the NodeClaim and its Node.
struct ReleaseClaim {
  std::string claim;
};

struct DeleteClaim {
  std::string claim;
};

}  // namespace call

using Call = std::variant<call::SetMark, call::ListPods, call::TryReplacement, call::Evict,
                          call::Detach, call::Reattach, call::DeleteNode, call::CreateClaim,
                          call::ReleaseClaim, call::DeleteClaim>;
/// Never 0, and never reused by one executor.
using CallId = std::uint64_t;
/// Only ListPods gives any pods.
using Answer = Result<std::vector<PodName>>;

/// Whether the server did nothing, and would not if asked again. A webhook may refuse with 500.
inline bool IsRefusal(const Error& error) {
  if (error.code == ErrorCode::kUnavailable)
    return error.message.find("admission webhook") != std::string::npos;
  return error.code != ErrorCode::kThrottled && error.code != ErrorCode::kCancelled;
}

}  // namespace stowage::consolidator
