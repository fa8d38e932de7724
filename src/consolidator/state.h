#pragma once

// All that the executor knows from one step to the next. What a new leader needs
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

#include "consolidator/backoffs.h"
#include "consolidator/calls.h"
#include "consolidator/marks.h"
#include "consolidator/rhythm.h"
#include "consolidator/summary.h"
#include "moves/renewal.h"
#include "planner/actions.h"
#include "planner/outlook.h"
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

/// How a replacement has done since it was first Ready.
struct Soak : StoredSoak {
  Instant began;
  Instant since;  ///< It has been Ready, or not, since then.

  bool HasBeenReadyFor(Duration span, Instant now) const { return ready && now - since >= span; }
};

struct MoveGroup;
struct DrainState;

struct MoveState : StoredMove {
  MoveGroup* group = nullptr;       ///< It is among that group's moves, and stored in its mark.
  DrainState* drain = nullptr;      ///< The same, or null for a repair.
  bool called_off = false;          ///< For a repair. Other moves go by their drain.
  std::vector<std::int64_t> after;  ///< The orders of the moves that it waits for.
  std::string from;
  Instant entered;              ///< When its stage began.
  std::uint64_t stored_in = 0;  ///< The revision of the group's mark that has that stage.
  std::optional<scheduler::HoldId> hold;

  double size = 0;          ///< The hourly price of its requests.
  std::size_t choices = 0;  ///< On how many nodes it fitted when it began.
  std::optional<engine::ObjectName> budget;
  bool replicas_were_stated = false;
  bool is_sound = false;  ///< Its pod was seen not to ail. After a takeover that is not known.

  Awaited dry_run;
  std::optional<Instant> admitted;  ///< When a dry run last passed.
  /// What the replacement asks for, where that dry run has shown it to differ from the forecast.
  std::shared_ptr<const engine::PodShape> admitted_shape;
  std::optional<Instant> blocked_since;
  std::optional<Instant> soak_awaited_since;
  Instant not_before;

  /// What is known of the write that its stage calls for.
  enum class Write { kUnsent, kInDoubt, kAccepted } write = Write::kUnsent;
  Awaited call;
  Instant sent;

  std::string replacement_uid;  ///< Once it is seen on a node.
  std::optional<Soak> soak;
  std::optional<PodName> surplus;  ///< The replacement, once its surge is being undone.
  Instant shut_down;               ///< When the old pod was last seen to use its grace period.
  std::optional<Instant> unschedulable_since;

  /// Whether its workload may be short of a pod, or about to be.
  bool IsUnderWay() const {
    return stage != MoveStage::kPlanned && stage != MoveStage::kRestoring &&
           stage != MoveStage::kOver;
  }
  /// Whether it may go on to its next write.
  bool IsWanted() const;
  /// A stage that leads to a write is stored first.
  void Enter(MoveStage next, Instant now);
};

inline constexpr int kMostFailedWrites = 5;

/// Moves that are stored in one annotation of a node, and the writes of that annotation.
struct MoveGroup {
  std::vector<MoveState> moves;

  /// Each change of the mark makes a new revision. Writes go one at a time, so the last stays.
  std::uint64_t revision = 0;
  std::uint64_t sent_revision = 0;
  std::uint64_t stored_revision = 0;
  Awaited write;
  Instant write_time;  ///< When the next is due, or when the last was accepted.
  int failed_writes = 0;

  bool IsDueToWrite(Instant now) const {
    return stored_revision != revision && !write.busy() && now >= write_time;
  }
  /// Takes the write's answer, if it has come, and backs off after a failure.
  std::optional<Answer> TakeWrite(Instant now);
};

/// The moves off one node that belong to no drain.
struct RepairState : MoveGroup {
  MovesMark mark;
  engine::NodePtr planned_on;  ///< The node as it was when its waiting moves were planned.
};

/// The deletion of finished pods.
struct CleanupState {
  struct Deletion {
    moves::Cleanup cleanup;
    Awaited call;
  };

  Awaited listing;
  std::optional<Instant> listed;
  std::deque<moves::Cleanup> queue;
  std::list<Deletion> deletions;
  std::set<std::string> refused;  ///< The UIDs of the pods whose refusal has been told of.
};

enum class PurchaseStage {
  kPlanned,
  kLaunching,   ///< Its machine may exist. No pod moves there yet.
  kReady,       ///< Initialized, large enough, and protected until it has paid.
  kDiscarding,  ///< Lifting the protection, or if it holds no pod, deleting the machine.
  kOver,
};

struct PurchaseState {
  std::optional<planner::Purchase> plan;  ///< Absent for a machine that was taken over.
  std::string name;                       ///< In the pass's plan; empty after the pass.
  pricing::OfferingName offering;
  const Seller* seller = nullptr;
  std::string machine;
  std::string machine_uid;  ///< Once the watch has shown it.
  std::string node;         ///< Once the machine names it.
  Replaced replaces;
  std::map<std::string, double> credits;  ///< As in its mark.
  bool ahead = false;                     ///< Likewise.
  PurchaseStage stage = PurchaseStage::kPlanned;
  Instant entered;

  // Of the write that its stage calls for.
  Awaited call;
  int attempts = 0;
  bool accepted = false;
  Instant not_before;

  std::optional<Instant> initialized_since;
  std::optional<Instant> idle_since;  ///< No move goes there, and no node that it replaces drains.
  /// How far plans may go to take the swap back: as for any node, or even by giving up what its
  /// pods have gained. Only plans that were asked for since it last changed count.
  enum class Revocable { kNo, kByTheRules, kToOrigins } revocable = Revocable::kNo;
  Instant revocable_since;
  bool tried_both = false;  ///< No plan could take it back in either way.
  bool was_seen = false;    ///< The watch has shown its machine.
  bool stays = false;       ///< It is to be released rather than taken back.

  void Enter(PurchaseStage next, Instant now);
  /// Its swap is under way again.
  void Resume() {
    idle_since.reset();
    revocable = Revocable::kNo;
  }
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

struct DrainState : MoveGroup {
  explicit DrainState(engine::NodePtr to_drain) : node(std::move(to_drain)) {}

  engine::NodePtr node;
  DrainStage stage = DrainStage::kPlanned;
  Instant entered;

  /// Its `moves` are filled in when it is written. Absent if nothing is to be written any more.
  std::optional<Mark> mark;
  bool drifted = false;  ///< It need not save anything.
  bool may_be_tainted = false;
  std::optional<Instant> tainted_since;  ///< As the watch showed it.

  Awaited toleration;
  std::set<std::string> tolerating;  ///< The UIDs of the pods that have been asked to.

  Awaited listing;
  Instant next_listing;
  std::optional<Instant> doubted_since;
  Awaited deletion;
  bool deletion_settled = false;  ///< Accepted, or given up with an event.

  Instant next_check;
  std::optional<Instant> unplanned_since;  ///< It has a pod for which there is no move.
  int lost_places = 0;

  void Enter(DrainStage next, Instant now);
  bool IsWaiting() const { return stage <= DrainStage::kQueued; }
  bool IsActive() const { return stage >= DrainStage::kSettling && stage <= DrainStage::kEmptying; }
  bool IsInPass() const { return stage <= DrainStage::kMoving; }
  /// Whether each pod that was to leave has been evicted.
  bool IsVacated() const;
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

/// A call that belongs to no move, drain or purchase.
struct Errand {
  Awaited call;
  Instant not_before;
  Instant pursued;  ///< It is forgotten soon after.
};

/// The fewest replicas that a Deployment has had since each of some times, the longest ago first.
struct Trough {
  Instant seen;
  std::int32_t replicas = 0;
};
using Troughs = std::vector<Trough>;

/// Moves point to their groups, so it is never copied.
struct State {
  State() = default;
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  /// Gives the move a new order, and adds it to the drain, or without one to its node's repairs.
  MoveState& Add(MoveState move, DrainState* drain);
  /// Those of the repairs and of the drains that have begun. Valid until a move is added or swept.
  std::vector<MoveState*> ActiveMoves();
  std::vector<MoveState*> MovesUnderWay();
  /// Whether the move goes to a node that is yet to be bought or initialized.
  bool AwaitsPurchase(const MoveState& move) const;
  /// Whether anything waits on a short timer.
  bool IsBusy() const;

  /// A pass carries out the ripe part of one plan. It may lose drains, and never gains one. Those
  /// that wait stand in the order in which they begin.
  std::list<DrainState> drains;
  std::map<std::string, RepairState> repairs;  ///< By the node that their pods leave.
  std::list<Soak> soaks;                       ///< Of the moves that have ended lately.
  std::list<PurchaseState> purchases;
  std::map<std::string, Errand> errands;
  /// The end of the hold for which each guarded pod has had its one surge, by UID.
  std::map<std::string, Time> guard_tries;
  CleanupState cleanup;
  std::uint64_t machines_named = 0;
  double overlap_cap = 0;             ///< As it was when the pass began.
  std::set<std::int64_t> open_moves;  ///< Those that are not over, or wait for one that is not.
  std::int64_t last_order = 0;
  CallId last_call = 0;
  std::deque<RecentMove> recent;
  Backoffs backoffs;
  bool has_read_marks = false;

  enum class Planning { kIdle, kWhole, kRevision, kSurvey } planning = Planning::kIdle;
  bool off_plan = false;  ///< No move begins until the rest of the pass is planned again.
  std::vector<planner::Action> plan;
  Instant plan_asked;  ///< When that was asked for.
  std::optional<std::uint64_t> planned_version;
  std::size_t planned_backoffs = 0;
  double headroom = 0;  ///< What the policy's schedule asks for now.
  Instant planned;
  std::optional<Instant> short_of_room_since;  ///< A revision waits for a pod to terminate.
  std::optional<Instant> looked;
  std::optional<Instant> priced;
  Instant surveyed;             ///< When the last look for new repairs during a pass ended.
  std::set<std::string> urged;  ///< The UIDs of the pods that it found.
  /// When plans began to do without a node, and when one last did.
  std::map<std::string, std::pair<Instant, Instant>> removable;

  double effort = 1;  ///< As the next plan's request will have it.

  Rhythm rhythm;
  double arrivals = 0;  ///< Of the last hours, fading, and without the replacements of moves.
  Instant next_sample;
  std::map<engine::ObjectName, Troughs> troughs;
  std::vector<call::SetDeletionCost> costs_to_set;
  std::map<std::string, planner::Outlook::Moved> moved;  ///< As an outlook's.

  std::size_t departing_nodes = 0;
  std::optional<Instant> stale_since;
  std::optional<Instant> stalled_since;
  Instant paused_until;
  Instant unsteered_until;
  Instant next_ahead;  ///< No node is bought ahead before then.
  Instant next_demand_check;
  std::uint64_t demand_version = 0;
};

}  // namespace stowage::consolidator
