#pragma once

#include <list>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "consolidator/context.h"
#include "consolidator/drain.h"
#include "consolidator/mover.h"
#include "consolidator/node_budget.h"
#include "consolidator/planning.h"

namespace stowage::consolidator {

/// Runs the drains of one term as leader, in passes. A pass carries out the ripe part of one plan,
/// within the budgets; it may lose sources on the way, and never gains one. Not thread-safe.
class Passes {
 public:
  void OnPod(const engine::PodPtr& before, const engine::PodPtr& after);
  void OnNodeChanged() { planning_.NoteChange(); }
  void OnPolicyChanged();

  /// Takes over the tainted nodes that no drain owns.
  void AdoptStrays(Context& context);
  /// Puts back in service the nodes that these pods need.
  void MakeRoom(Context& context, std::vector<engine::PodId> pending);
  void Step(Context& context);

  /// Whether anything is under way beyond waiting for removal.
  bool IsBusy() const;
  bool HasDrains() const { return !drains_.empty(); }

 private:
  void StepDrains(Context& context);
  void Absorb(Context& context, const Mover::News& news);
  void CallOff(Context& context, const Setback& setback, Drain::Stage up_to);
  bool IsCalm(const Context& context, const Drain& drain) const;

  void Start(Context& context, std::vector<Proposal> proposals);
  bool WantsRevision(const Context& context) const;
  bool HasRecovered(const Context& context) const;
  void Revise(Context& context);
  void Admit(Context& context, const DrainLimits& limits);
  std::optional<Setback> CheckBeforeBeginning(Context& context, const Drain& drain) const;
  void Launch(Context& context);
  void DeleteDrained(const Context& context, const DrainLimits& limits);
  void Report(Context& context) const;

  Planning planning_;
  Mover mover_;
  std::list<Drain> drains_;  // Those that wait stand in the order in which they begin.
  bool off_plan_ = false;
  std::optional<Time> stale_since_;
  std::optional<Time> stalled_since_;
  Time last_move_;
  Time paused_until_;
};

}  // namespace stowage::consolidator
