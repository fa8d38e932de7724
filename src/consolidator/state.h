#pragma once

// All that the executor knows from one step to the next, as plain values. What a new leader needs
// of it is in the marks; the rest is timers, and answers that are still to come.

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <deque>
#include <list>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "consolidator/calls.h"
#include "consolidator/caution.h"
#include "consolidator/marks.h"
#include "planner/actions.h"
#include "scheduler/holds.h"

namespace stowage::consolidator {

/// Timeouts run on a steady clock. Only what is stored goes by the wall's.
using Instant = std::chrono::steady_clock::time_point;

/// A call that has been made, until its answer is taken.
struct Awaited {
  CallId id = 0;
  std::optional<Answer> answer;

  bool busy() const { return id != 0; }
  std::optional<Answer> Take() {
    if (!answer) return std::nullopt;
    return std::exchange(*this, {}).answer;
  }
};

struct MoveState : StoredMove {
  std::vector<std::int64_t> after;  ///< The orders of the moves that it waits for.
  std::string from;
  Instant entered;              ///< When its stage began.
  std::uint64_t stored_in = 0;  ///< The revision of the drain's mark that has that stage.
  std::optional<scheduler::HoldId> hold;

  double size = 0;          ///< The hourly price of its requests.
  std::size_t choices = 0;  ///< On how many nodes it fitted when it began.
  std::optional<engine::ObjectName> budget;
  bool replicas_were_stated = false;

  Awaited dry_run;
  std::optional<Instant> admitted;  ///< When a dry run last passed.
  std::optional<Instant> blocked_since;
  Instant not_before;

  /// What is known of the write that its stage calls for.
  enum class Write { kUnsent, kInDoubt, kAccepted } write = Write::kUnsent;
  Awaited call;
  Instant sent;

  std::string replacement_uid;  ///< Once it is seen on a node.
  std::optional<Instant> ready_since;
  std::optional<Instant> unschedulable_since;

  /// Whether its workload may be short of a pod, or about to be.
  bool IsUnderWay() const {
    return stage != MoveStage::kPlanned && stage != MoveStage::kRestoring &&
           stage != MoveStage::kOver;
  }
};

enum class PurchaseStage {
  kPlanned,
  kLaunching,   ///< Its NodeClaim may exist. No pod moves there yet.
  kReady,       ///< Initialized, large enough, and protected until no move goes there.
  kDiscarding,  ///< Lifting the protection, or if it holds no pod, deleting the claim.
  kOver,
};

struct PurchaseState {
  std::optional<planner::Purchase> plan;  ///< Absent for a claim that was taken over.
  std::string name;                       ///< In the pass's plan; empty after the pass.
  planner::OfferingName offering;
  std::string claim;
  std::string claim_uid;  ///< Once the watch has shown it.
  std::string node;       ///< Once the claim names it.
  PurchaseStage stage = PurchaseStage::kPlanned;
  Instant entered;

  // Of the write that its stage calls for.
  Awaited call;
  int attempts = 0;
  bool accepted = false;
  Instant not_before;

  std::optional<Instant> initialized_since;
  std::optional<Instant> idle_since;

  bool IsAwaited() const { return stage <= PurchaseStage::kLaunching; }
  /// Whether its Node may be there without being one that pods can count on.
  bool IsUnsettled(Instant now) const {
    return stage == PurchaseStage::kLaunching ||
           (stage == PurchaseStage::kDiscarding && now - entered < std::chrono::minutes(1));
  }
  bool IsDestinationOf(const MoveState& move) const {
    return move.stage != MoveStage::kOver && !move.to.empty() &&
           (move.to == name || move.to == node);
  }
};

enum class DrainStage {
  kPlanned,    ///< Not marked yet.
  kQueued,     ///< Tainted, so that another scheduler puts no moved pod here.
  kSettling,   ///< Tainted; waiting for binds that began before, then reading the node again.
  kMoving,     ///< Its moves may begin.
  kEmptying,   ///< Waiting for its pods to terminate, then reading the node again.
  kDrained,    ///< Waiting to be removed.
  kDeleting,   ///< Under `removal: DeleteNode`.
  kReturning,  ///< Taking the taint off.
  kOver,       ///< The node is in service or gone. Moves that had begun run their course.
};

struct DrainState {
  engine::NodePtr node;
  DrainStage stage = DrainStage::kPlanned;
  Instant entered;
  std::vector<MoveState> moves;

  /// Its `moves` are filled in when it is written. Absent if nothing is to be written any more.
  std::optional<Mark> mark;
  /// Each change of the mark makes a new revision. Writes go one at a time, so the last stays.
  std::uint64_t revision = 0;
  std::uint64_t sent_revision = 0;
  std::uint64_t stored_revision = 0;
  Awaited write;
  Instant write_time;  ///< When the next is due, or when the last was accepted.
  int failed_writes = 0;
  bool may_be_tainted = false;
  std::optional<Instant> tainted_since;  ///< As the watch showed it.

  Awaited listing;
  Instant next_listing;
  std::optional<Instant> doubted_since;
  Awaited deletion;
  bool deletion_settled = false;  ///< Accepted, or given up with an event.

  Instant next_check;
  std::optional<Instant> unplanned_since;  ///< It has a pod for which there is no move.
  int lost_places = 0;

  bool IsWaiting() const { return stage <= DrainStage::kQueued; }
  bool IsActive() const { return stage >= DrainStage::kSettling && stage <= DrainStage::kEmptying; }
  bool IsInPass() const { return stage <= DrainStage::kMoving; }
  bool Needs(const PurchaseState& purchase) const {
    return std::ranges::any_of(moves, [&](auto& move) { return purchase.IsDestinationOf(move); });
  }
};

/// A move that has ended, whose effects may not have.
struct RecentMove {
  Instant ended;
  PodName pod;
  engine::ObjectName workload;
  std::optional<engine::ObjectName> budget;
  std::string to;
};

struct State {
  /// A pass carries out the ripe part of one plan. It may lose drains, and never gains one. Those
  /// that wait stand in the order in which they begin.
  std::list<DrainState> drains;
  std::list<PurchaseState> purchases;
  std::uint64_t claims_named = 0;
  std::set<std::int64_t> open_moves;  ///< Those that are not over, or wait for one that is not.
  std::int64_t last_order = 0;
  CallId last_call = 0;
  std::deque<RecentMove> recent;
  Caution caution;
  bool has_read_marks = false;

  enum class Planning { kIdle, kWhole, kRevision } planning = Planning::kIdle;
  bool off_plan = false;  ///< No move begins until the rest of the pass is planned again.
  std::vector<planner::Action> plan;
  Instant plan_asked;  ///< When that was asked for.
  std::optional<std::uint64_t> planned_version;
  std::size_t planned_backoffs = 0;
  Instant planned;
  std::optional<Instant> short_of_room_since;  ///< A revision waits for a pod to terminate.
  std::optional<Instant> looked;
  std::optional<Instant> priced;
  /// When plans began to do without a node, and when one last did.
  std::map<std::string, std::pair<Instant, Instant>> removable;

  std::size_t departing_nodes = 0;
  std::optional<Instant> stale_since;
  std::optional<Instant> stalled_since;
  Instant paused_until;
  Instant unsteered_until;
  Instant next_demand_check;
  std::uint64_t demand_version = 0;
};

}  // namespace stowage::consolidator
