#pragma once

#include <optional>
#include <string>
#include <vector>

#include "consolidator/context.h"
#include "consolidator/marks.h"
#include "consolidator/mover.h"
#include "consolidator/route.h"
#include "consolidator/setback.h"

namespace stowage::consolidator {

/// One node's way out of the cluster, or back into service, as a state machine. It owns the node's
/// mark, and takes no step until the watch has shown the last one. Not thread-safe.
class Drain {
 public:
  enum class Stage {
    kPlanned,    ///< Not marked yet.
    kQueued,     ///< Tainted, so that another scheduler puts no moved pod here.
    kSettling,   ///< Tainted; waiting for binds that began before, then reading the node again.
    kMoving,     ///< Its pods may be evicted.
    kEmptying,   ///< Waiting for them to terminate, then reading the node again.
    kDrained,    ///< Waiting to be removed.
    kDeleting,   ///< Under `removal: DeleteNode`.
    kReturning,  ///< Taking the taint off.
    kOver,
  };

  /// `failures` are those of the node's earlier drains.
  Drain(engine::NodePtr node, Route route, int failures);
  /// Takes over a node that is tainted already.
  static Drain Adopt(Context& context, Mover& mover, engine::NodeIndex node);

  void Queue(const Context& context);
  void Begin(Context& context, Mover& mover);
  /// For a drained node.
  void Delete(const Context& context);
  /// Does nothing if the node is on its way back already.
  void Return(Context& context, Mover& mover, const Setback& setback);
  /// Replaces the moves that have not begun.
  void Reroute(Context& context, Mover& mover, Route route);
  /// A move no longer fits, so only a new route can help.
  void LoseRoute(Context& context, Mover& mover);

  void Step(Context& context, Mover& mover);

  const engine::Node& node() const { return *node_; }
  Stage stage() const { return stage_; }
  const Route& route() const { return route_; }
  const Mark& mark() const { return mark_; }
  /// Why it returned to service, if it did.
  const std::optional<Setback>& setback() const { return setback_; }
  bool IsWaiting() const { return stage_ <= Stage::kQueued; }
  bool IsActive() const { return stage_ >= Stage::kSettling && stage_ <= Stage::kEmptying; }
  /// Whether every scheduler has had the time to see the taint.
  bool IsFenced(Time now) const;
  /// Whether the node holds a pod that has no move.
  bool NeedsRoute() const { return stage_ == Stage::kMoving && unrouted_since_; }

 private:
  void Enter(Stage stage, Time now);
  void SetMark(Mark::Phase phase, Time now);
  void WriteMark(Context& context, Mover& mover);
  void OnMarkFailed(Context& context, Mover& mover, const Error& error);
  bool MarkIsShown() const;
  std::optional<Setback> CheckNode(const Context& context, engine::NodeIndex node) const;

  std::optional<Setback> Advance(Context& context, const Mover& mover, engine::NodeIndex node);
  std::optional<Setback> Settle(Context& context, engine::NodeIndex node);
  std::optional<Setback> AwaitMoves(const Context& context, const Mover& mover,
                                    engine::NodeIndex node);
  std::optional<Setback> AwaitEmptiness(Context& context, engine::NodeIndex node);
  std::optional<Setback> AwaitRemoval(Context& context, engine::NodeIndex node);
  Result<bool> ViewIsComplete(Context& context);

  engine::NodePtr node_;
  Route route_;  // Until the drain begins.
  Stage stage_ = Stage::kPlanned;
  Time entered_;
  std::optional<Setback> setback_;

  Mark mark_;
  enum class Writing { kDue, kSent, kAccepted, kShown } writing_ = Writing::kShown;
  Reply<> write_;
  Time write_time_;  // When it is due, or when it was accepted.
  int failed_writes_ = 0;
  bool may_be_tainted_ = false;
  std::optional<Time> tainted_since_;

  Reply<std::vector<PodName>> listing_;
  std::optional<Time> doubted_since_;
  Time next_listing_;
  Reply<> deletion_;

  std::optional<Time> unrouted_since_;
  int lost_routes_ = 0;
};

}  // namespace stowage::consolidator
