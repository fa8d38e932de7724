#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>

#include <absl/container/flat_hash_set.h>

#include "scheduler/binder.h"
#include "scheduler/core.h"
#include "scheduler/feed.h"
#include "scheduler/gang_decider.h"
#include "scheduler/preemptor.h"
#include "scheduler/rivals.h"

namespace stowage::scheduler {

/// Finds each queued pod a node and hands it to the binder, or says why there is none. Pods that
/// need an extender stand aside and consult it one at a time, as extenders expect, while the rest
/// go by. Used on the engine's thread.
class Decider {
 public:
  Decider(const Core& core, const Feed& feed, Binder& binder)
      : core_(core),
        feed_(feed),
        binder_(binder),
        preemptor_(core, binder),
        gangs_(core, binder, preemptor_, [this](engine::PodId id) { return IsReady(id); }) {}

  /// Queues a pending pod of `profile`, new or changed, as its PreEnqueue plugins allow.
  void Offer(engine::PodId id, engine::Profile& profile);
  /// Takes note of a pending pod of another scheduler.
  void NoticeRival(engine::PodId id) { rivals_.Add(id); }
  /// Tries one pod, and returns whether there was one to try.
  bool DecideNext(Instant now);
  /// Wakes what waits on the cluster's changes since the last call.
  void AbsorbChanges();
  /// The pod is bound or gone.
  void Forget(engine::PodId id);
  /// Returns the pods that wait for extenders to the queue.
  void Abandon();

 private:
  void AnticipateBurst(Instant now);
  bool PassesFailedGate(const Cycle& cycle);
  bool IsReady(engine::PodId id) const;
  bool PassesClaimsGate(const Cycle& cycle);
  std::optional<engine::PodId> Pop(Instant now);
  Cycle Begin(engine::PodId id) const;
  void StandAside(engine::PodId id);

  /// Each of these leaves the pod with the binder, the queue or an extender, unless it fails.
  Result<> Decide(Cycle& cycle, const Advice* advice);
  Result<> DecideGang(Cycle& cycle, const engine::Gang& gang);
  /// `passed` has the nodes that extenders allow each member, by its UID.
  Result<> DecideAdvisedGang(Cycle& cycle,
                             std::map<std::string, std::vector<engine::NodePtr>> passed);
  Result<bool> DecideHeld(Cycle& cycle, const engine::NodeSet* allowed);
  bool YieldsToRivals(Cycle& cycle, engine::NodeIndex node);
  bool YieldsNewNode(Cycle& cycle, engine::NodeIndex node);
  Result<> Reserve(Cycle& cycle, engine::NodeIndex node);
  Result<> Consult(Cycle& cycle);
  Result<> Reject(Cycle& cycle, const Advice* advice);
  void ReviewPreemption(Cycle& cycle, const engine::Diagnosis& diagnosis,
                        const engine::Preemption& preemption, bool by_extender);
  void Park(const Cycle& cycle, const engine::Diagnosis& diagnosis,
            const engine::Preemption& preemption, bool by_extender);

  using Resume = std::function<Result<>(Cycle&)>;
  /// Runs `call` on a worker, and then what it returns here, unless the pod has gone meanwhile.
  void CallExtenders(Cycle& cycle, std::function<Resume(const std::stop_token&)> call);

  const Core& core_;
  const Feed& feed_;
  Binder& binder_;
  Preemptor preemptor_;
  GangDecider gangs_;
  Rivals rivals_{core_};

  absl::flat_hash_set<engine::PodId> gate_failed_;
  std::set<engine::PodId> awaiting_claims_;  // Gated, for claims that their status names.
  std::deque<engine::PodId> aside_;          // In queue order.
  bool call_in_flight_ = false;
  std::optional<Cycle> caller_;
  engine::Changes changes_during_call_ = engine::kNoChange;

  std::uint64_t anticipated_arrivals_ = 0;
  Instant next_anticipation_;
};

}  // namespace stowage::scheduler
