#pragma once

// What the executor asks of the API server. A call about a node or pod that
// has since been replaced by another of its name fails with kNotFound or kConflict.

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include <stowage/result.h>

#include "consolidator/marks.h"
#include "planner/actions.h"

namespace stowage::consolidator {

class Seller;

struct NodeName {
  std::string name;
  std::string uid;

  static NodeName Of(const engine::Node& node) { return {node.name, node.uid}; }
};

struct MachineName {
  std::string name;
  std::string node;            ///< Empty if it has none.
  std::string namespace_name;  ///< Of a placeholder.
};

namespace call {

/// As `MarkPatch` has it.
struct SetMark {
  NodeName node;
  std::optional<Mark> mark;
  /// Fail with kConflict if the taint is off, since whoever took it off wants it so.
  bool only_if_tainted = false;
};

struct SetMovesMark {
  NodeName node;
  MovesMark mark;
};

/// Has these pods of the node tolerate the drain's taint. One that has gone is no failure.
struct Tolerate {
  NodeName node;
  std::set<std::string> uids;
};

/// Asks the server, not a cache, for the node's unfinished pods.
struct ListPods {
  NodeName node;
};

/// Asks the server for the pods of all nodes that have finished in these phases.
struct ListFinished {
  std::set<engine::PodPhase> phases;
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
  std::optional<PodName> surplus;  ///< The pod that the ReplicaSet is then to delete.
};

struct DeleteNode {
  NodeName node;
};

struct CreateMachine {
  MachineName machine;
  planner::Purchase purchase;
  PurchaseMark mark;
  /// For a node of a group: the labels that tell it, and the zone to ask for, if any.
  Labels selector;
  std::string zone;
  const Seller* seller = nullptr;
};

/// Gives a placeholder's mark, and the protection, to the node that has come for it. Once that
/// shows, it deletes the placeholder instead.
struct ClaimNode {
  MachineName machine;
  PurchaseMark mark;
  bool is_marked = false;
  const Seller* seller = nullptr;
};

/// Takes the purchase's mark, taint and protection off the machine and its Node.
struct ReleaseMachine {
  MachineName machine;
  const Seller* seller = nullptr;
};

/// Where the seller cannot stop a machine, it lifts the protection so that the autoscaler will.
struct DeleteMachine {
  MachineName machine;
  const Seller* seller = nullptr;
};

/// A write of `stowage drain` to its node. The middle three hold only while the mark is `holder`'s.
struct Cordon {
  enum class Step {
    kBegin,
    kRenew,
    kFinish,   ///< Only the cordon stays.
    kGiveUp,   ///< The mark stays too, if it has a cordon to lift.
    kRelease,  ///< The node is as it was before.
  };

  NodeName node;
  Step step = Step::kBegin;
  std::string holder;
  Time until;
};

/// Sets when the pod's evictions begin to pass, or takes the mark off.
struct SetGuardMark {
  PodName pod;
  std::optional<Time> until;
};

/// 0 takes the annotation off. It fails if the pod has changed, since its owner may have set one.
struct SetDeletionCost {
  PodName pod;
  std::string resource_version;
  std::int32_t cost = 0;
};

}  // namespace call

using Call =
    std::variant<call::SetMark, call::ListPods, call::TryReplacement, call::Evict, call::Detach,
                 call::Reattach, call::DeleteNode, call::CreateMachine, call::ReleaseMachine,
                 call::DeleteMachine, call::SetMovesMark, call::Tolerate, call::ClaimNode,
                 call::Cordon, call::SetGuardMark, call::ListFinished, call::SetDeletionCost>;
/// Never 0, and never reused by one executor.
using CallId = std::uint64_t;

struct Reply {
  std::vector<PodName> pods;  ///< From ListPods.
  /// From TryReplacement: what the pod asks for after admission, if that could be learnt.
  std::shared_ptr<const engine::PodShape> admitted;
  std::vector<engine::PodPtr> finished;  ///< From ListFinished.
};
using Answer = Result<Reply>;

/// Whether the server did nothing, and would not if asked again. A webhook that refuses with a
/// status of 500 cannot be told from a server that failed half way.
inline bool IsRefusal(const Error& error) {
  return error.code != ErrorCode::kUnavailable && error.code != ErrorCode::kThrottled &&
         error.code != ErrorCode::kCancelled;
}

/// Whether it is a refusal that no change of the object explains.
inline bool IsLasting(const Error& error) {
  return IsRefusal(error) && error.code != ErrorCode::kNotFound &&
         error.code != ErrorCode::kConflict;
}

}  // namespace stowage::consolidator
