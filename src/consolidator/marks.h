#pragma once

// What consolidation stores on Nodes, Pods and bought machines. These are stored formats, which
// docs/state.md describes and every later release must read. The times that they hold
// are stored in whole seconds.

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <boost/json/value.hpp>

#include <stowage/time.h>

#include "advice/plan.h"
#include "client/json_access.h"
#include "engine/objects/objects.h"
#include "moves/facts.h"

namespace stowage::consolidator {

inline constexpr std::string_view kDrainAnnotation = "stowage.dev/drain";
inline constexpr std::string_view kMovesAnnotation = "stowage.dev/moves";
inline constexpr std::string_view kSurgeAnnotation = "stowage.dev/surge";
inline constexpr std::string_view kPurchaseAnnotation = "stowage.dev/purchase";

struct PodName {
  std::string namespace_name;
  std::string name;
  std::string uid;

  static PodName Of(const engine::Pod& pod) { return {pod.namespace_name(), pod.name, pod.uid}; }
  std::string Key() const { return namespace_name + '/' + name; }
  bool operator==(const PodName&) const = default;
};

/// How far a move has come. docs/architecture.md draws the ways between them.
enum class MoveStage {
  kPlanned,
  kEvicting,   ///< The eviction may be sent, or has been.
  kReplacing,  ///< The pod is going, and its replacement is not Ready yet.
  kDetaching,  ///< A surge: the pod may be taken from its ReplicaSet, which then makes another.
  kSurging,    ///< The pod still serves, and its replacement is not Ready yet.
  kRetiring,   ///< The replacement is Ready, so the eviction may be sent, or has been.
  kRestoring,  ///< The surge is undone: the pod goes back to its ReplicaSet.
  kOver,
};
std::string_view NameOf(MoveStage stage);

/// One move of a plan, and how far it has come.
struct StoredMove {
  std::int64_t order = 0;  ///< Among all moves.
  PodName pod;
  std::string controller_uid;
  std::string workload;  ///< "Deployment/web", in the pod's namespace.
  std::string to;
  moves::Method method = moves::Method::kEvict;
  bool steered = true;
  moves::Spread spread = moves::Spread::kOneNode;
  MoveStage stage = MoveStage::kPlanned;
  std::string reason;  ///< The name of its repair; empty for a move of a drain.

  engine::ObjectName WorkloadId() const { return {pod.namespace_name, workload}; }
  bool operator==(const StoredMove&) const = default;
};

/// How often something has failed in a row, and when it may be tried again.
struct Backoff {
  int failures = 0;
  Time until;

  bool operator==(const Backoff&) const = default;
};

/// A workload whose move failed.
struct SetAside {
  engine::ObjectName workload;
  Backoff backoff;
  bool replacement_failed = false;  ///< Rather than a refusal, which left the workload whole.

  bool operator==(const SetAside&) const = default;
};

/// The content of a Node's annotation.
struct Mark {
  enum class Phase { kQueued, kDraining, kDrained, kReturned };

  Phase phase = Phase::kDraining;
  Time since;
  int failures = 0;               ///< How many drains of this node have been undone in a row.
  bool was_empty = false;         ///< The drain had no pod to move.
  std::vector<StoredMove> moves;  ///< With kDraining: those that are not over.

  // With kReturned.

  Time retry_after;  ///< No drain of this node starts before this.
  std::string reason;
  std::vector<SetAside> set_aside;
  std::vector<std::string> resting;  ///< Nodes that are left alone for as long.
  Backoff halt;                      ///< Of all evictions.

  bool WantsTaint() const { return phase != Phase::kReturned; }
  bool SaysAnything() const {
    return WantsTaint() || failures > 0 || !set_aside.empty() || halt.failures > 0;
  }
  bool operator==(const Mark&) const = default;
};
std::string_view NameOf(Mark::Phase phase);

std::string FormatMark(const Mark& mark);
/// Never fails: what cannot be read takes its default, and so the node is looked at afresh.
Mark ParseMark(std::string_view text);
std::optional<Mark> MarkOf(const engine::Node& node);

/// Holds only for that version of the Node, so a write that lands late undoes no later one.
boost::json::object AnnotationPatch(const boost::json::value& node, std::string_view key,
                                    boost::json::value annotation);
/// The merge patch that gives a Node this mark and the taint that goes with it, or without a mark
/// takes both away. It holds only for that version of the Node, so no other writer's taint is lost.
/// Nothing if the Node is that way already.
std::optional<boost::json::object> MarkPatch(const boost::json::value& node,
                                             const std::optional<Mark>& mark, Time now);

/// The content of a Node's second annotation, which has nothing to do with a drain of that node.
struct MovesMark {
  std::vector<StoredMove> moves;  ///< Those under way from this node that belong to no drain.
  /// From failures for which no returned node's mark was there.
  std::vector<SetAside> set_aside;
  Backoff halt;
  std::vector<PodName> renewed;  ///< This node's share of `Circumstances::renewed`.

  bool empty() const {
    return moves.empty() && set_aside.empty() && halt.failures == 0 && renewed.empty();
  }
  bool operator==(const MovesMark&) const = default;
};

std::string FormatMovesMark(const MovesMark& mark);
/// Never fails: what cannot be read is left out.
MovesMark ParseMovesMark(std::string_view text);
/// As `MarkPatch`. An empty mark takes the annotation off.
std::optional<boost::json::object> MovesMarkPatch(const boost::json::value& node,
                                                  const MovesMark& mark);
/// The moves in both of the node's annotations.
std::vector<StoredMove> MovesStoredOn(const engine::Node& node);

/// The content of the annotation on a pod that a surge has taken from its ReplicaSet: all that it
/// takes to give it back.
struct Detachment {
  std::string template_hash;
  std::string replica_set;
  std::string replica_set_uid;
  std::string workload;  ///< As in StoredMove.
};

std::string FormatDetachment(const Detachment& detachment);
std::optional<Detachment> ParseDetachment(std::string_view text);
/// Nothing unless the pod has a surge's annotation.
std::optional<Detachment> DetachmentOf(const engine::Pod& pod);

/// The nodes that a bought one replaces, each with the workloads whose pods come from it.
using Replaced = std::map<std::string, std::set<engine::ObjectName>>;

/// The content of the annotation on a machine that Stowage has made, until it has paid.
struct PurchaseMark {
  Time since;
  pricing::OfferingName offering;
  std::string do_not_disrupt;  ///< The pool's own value of that annotation, to be restored.
  Replaced replaces;
  // For a node of a group.
  std::string group;
  std::string placeholder;
  /// How much of each replaced node's hourly price counts toward this one's.
  std::map<std::string, double> credits;
  bool ahead = false;  ///< It replaces nothing, and is for pods that are still to come.
};

std::string FormatPurchaseMark(const PurchaseMark& mark);
/// Never fails: whatever the annotation says, the machine is Stowage's.
PurchaseMark ParsePurchaseMark(std::string_view text);
/// "on-demand m6a.large in us-east-1a".
std::string Describe(const pricing::OfferingName& offering);

/// The epoch if there is no time in RFC 3339 there.
Time TimeAt(const boost::json::value& document, client::JsonPath path);

}  // namespace stowage::consolidator
