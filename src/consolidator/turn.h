#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "consolidator/executor.h"
#include "moves/mobility.h"

namespace stowage::consolidator {

/// Why a node goes back into service. A plain value.
struct Setback {
  /// Whom else it concerns.
  enum class Scope {
    kNode,
    kPass,         ///< The drains that have not begun are called off too.
    kWorkload,     ///< The moved pod's workload is set aside.
    kReplacement,  ///< That too, and a second such workload stops all evictions.
  };

  std::string_view reason;  ///< A code, such as "ReplacementTimeout".
  std::string message;
  Duration backoff{};  ///< Doubled for each earlier failure. Zero if nothing went wrong.
  Scope scope = Scope::kNode;

  static Setback Of(const moves::Hindrance& hindrance, Duration backoff = {}) {
    return {hindrance.reason->code, hindrance.message, backoff};
  }
};

/// How long a pod counts as having just moved.
inline constexpr Duration kJustMoved = std::chrono::minutes(10);

/// One step of the executor while it is taken, with the changes that all its parts can make.
class Turn {
 public:
  Turn(State& to_change, const Observed& observed)
      : state(to_change), seen(observed), cluster(observed.cluster), policy(observed.policy) {}

  // Reading.

  bool Enforcing() const { return policy.mode == moves::Policy::Mode::kEnforce; }
  /// Whether the engine sees the cluster as it is. Until a taint is seen to be off, it would plan
  /// and check without that node.
  bool HasClearView() const;
  /// Starts the timer if it does not run, and returns whether it has run for that long.
  bool HasLasted(std::optional<Instant>& since, Duration span) const;
  /// Nothing if the pod is gone, though another may have its name.
  std::optional<engine::PodId> Find(const PodName& pod) const;
  /// The same, for a pod that is not terminating either.
  std::optional<engine::PodId> FindLive(const PodName& pod) const;
  /// kNoNode if the node is gone, though another may have its name.
  engine::NodeIndex Find(const engine::Node& node) const;
  std::vector<const MoveState*> MovesUnderWay() const;
  /// Whether our own moves may be why the pod's workload, budget or quota looks as it does.
  bool IsDisturbed(const moves::Subject& subject) const;
  /// Whether the move goes to a node that is yet to be bought or initialized.
  bool AwaitsPurchase(const MoveState& move) const;
  double CostOf(const engine::Node& node) const { return cluster.prices().Of(node).hourly; }

  moves::Circumstances MakeCircumstances() const;
  moves::Mobility& mobility();

  // Changing.

  void Send(Awaited& awaited, Call call);
  void Tell(Notice::Kind kind, const DrainState& drain, std::string note);
  void Tell(Notice::Kind kind, PodName pod, std::string note, std::string label = {});
  void Tell(Notice::Kind kind, const PurchaseState& purchase, std::string note,
            std::string label = {});

  void Enter(PurchaseState& purchase, PurchaseStage stage) const;
  void Enter(DrainState& drain, DrainStage stage) const;
  /// Asks for a new mark.
  void SetPhase(DrainState& drain, Mark::Phase phase) const;
  /// The stage will be in the drain's next mark, if `stored`.
  void Enter(DrainState& drain, MoveState& move, MoveStage stage, bool stored = false) const;
  /// Gives the drain a move, under a new order, which is returned.
  std::int64_t Add(DrainState& drain, MoveState move);
  void ReleaseHold(MoveState& move) const;
  void End(MoveState& move);
  /// Ends the drain's moves that have not begun. The others run their course.
  void Cancel(DrainState& drain);

  /// Undoes a drain. `move` is the one at fault, for a setback that concerns its workload.
  void Return(DrainState& drain, const Setback& setback, const MoveState* move = nullptr);
  void CallOff(const Setback& setback, DrainStage up_to);
  /// A move no longer fits where it was to go, so only a new plan can help.
  void LosePlace(DrainState& drain);

  State& state;
  const Observed& seen;
  engine::Cluster& cluster;
  const moves::Policy& policy;
  Effects effects;

 private:
  void Withdraw(DrainState& drain, const Setback& setback);
  void RestDestinations(Mark& mark);
  void Blame(DrainState& drain, const MoveState& move, const Setback& setback);

  moves::Circumstances circumstances_;
  std::optional<moves::Mobility> mobility_;
};

}  // namespace stowage::consolidator
