#pragma once

// The executor carries out plans. It is a step function, with no clock, thread or connection of its
// own, so that a test can drive it through any history.

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <stowage/events.h>

#include "advice/plan.h"
#include "consolidator/calls.h"
#include "consolidator/state.h"
#include "scheduler/holds.h"

namespace stowage::consolidator {

struct DrainOrder;

/// What has come in since the last step.
struct Inbox {
  std::map<CallId, Answer> answers;
  std::optional<advice::Plan> plan;  ///< For the last request.
  std::vector<StoredSoak> soaks;     ///< Those of the leader before.
  bool policy_changed = false;       ///< Also when a pause begins or ends.
  bool demand_rose = false;
  /// Once in a term: for each of the hours before it, by how much the price of all requests was
  /// above what the last leader saw last.
  std::vector<double> past_demand;
  std::size_t arrivals = 0;  ///< Of pods that do not run to completion.
  std::size_t turnover = 0;  ///< How many pods and nodes have come or gone.
};

/// The world as one step finds it. All is borrowed. A step changes the holds, and otherwise leaves
/// the cluster as it was.
struct Observed {
  engine::Cluster& cluster;
  const engine::Profiles& profiles;
  scheduler::Holds& holds;
  const moves::Policy& policy;

  Time time;
  Instant now;
  bool fresh = false;         ///< The watches are known to be current.
  bool has_webhook = false;   ///< For steering.
  std::uint64_t version = 0;  ///< Differs after any change of the cluster.
  std::function<bool(engine::NodeIndex)> has_binds_in_flight;
  const std::set<engine::ObjectName>& unschedulable;  ///< Pods whose condition says so.
  const std::set<engine::ObjectName>& detached;       ///< Pods that a surge has marked.
  const std::string& own_namespace;
  const std::set<std::string>& placeholders;    ///< Its pods that have a purchase's mark.
  const std::set<engine::ObjectName>& guarded;  ///< Pods that the guard has marked.
  DrainOrder* order = nullptr;                  ///< Under `stowage drain`. A step takes it further.
  std::optional<Pause> pause;                   ///< Only while it holds.

  /// Otherwise nothing begins, and what has begun is undone.
  bool Enforcing() const { return policy.mode == moves::Policy::Mode::kEnforce && !pause; }
};

/// Something for people to hear.
struct Notice {
  enum class Kind {
    // Of a node.
    kTakenOver,
    kPostponed,
    kDrainStarted,
    kDrained,
    kNotDeleted,
    kRemoved,
    kAbandoned,
    kReturned,
    kHalted,
    // Of a bought machine.
    kMachineTakenOver,
    kBuying,
    kBought,
    kPurchaseKept,
    kPurchaseDeleted,
    kPurchaseFailed,
    kPurchaseStuck,
    // Of a pod.
    kSurging,
    kEvicted,
    kMoved,
    kCleanedUp,
    kRestored,
    kMoveAbandoned,
    kReplacementFailed,
    kNotSteered,
    // Of a node or a pod.
    kUndoRefused,
  };

  Kind kind = Kind::kTakenOver;
  engine::NodePtr node;
  PodName pod;
  std::string label;  ///< For its metric: a reason, or whether the pod is steered.
  std::string note;
  bool warning = false;
  EventSubject machine;
  engine::ObjectName workload;  ///< Of a pod that may be gone or detached.
};

/// What a step wants done.
struct Effects {
  std::vector<std::pair<CallId, Call>> calls;
  std::optional<planner::Request> plan;  ///< It voids any earlier request.
  std::vector<Notice> notices;
};

/// A leader starts from an empty state, and the first steps fill it from the marks.
Effects Step(State& state, const Observed& observed, Inbox inbox);

}  // namespace stowage::consolidator
