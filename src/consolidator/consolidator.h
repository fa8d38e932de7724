#pragma once

#include <cstdint>
#include <memory>
#include <set>

#include "consolidator/executor.h"
#include "consolidator/reporter.h"
#include "consolidator/world.h"
#include "scheduler/host.h"

namespace stowage::consolidator {

/// Steps the executor while the scheduler leads, and carries out its effects. It borrows the host
/// and the world, and runs on the engine's thread.
class Consolidator : public scheduler::Companion {
 public:
  Consolidator(scheduler::Host& host, World& world, moves::Policy policy, bool has_webhook);

  void SetPolicy(moves::Policy policy);
  const moves::Policy& policy() const { return policy_; }

  void OnPod(const engine::PodPtr& before, const engine::PodPtr& after) override;
  void OnNode(const engine::NodePtr& before, const engine::NodePtr& after) override;
  void OnLeading(bool leading) override;

 private:
  /// What ends with a term as leader.
  struct Term {
    State state;
    Inbox inbox;
    std::uint64_t plan_requests = 0;
    std::uint64_t timer = 0;  // Only the latest counts.
    bool woken = false;
  };

  void Wake();
  void StepIn(Duration delay);
  void TakeStep();
  void AskForPlan(planner::Request request);
  void WarnOfTaints() const;

  scheduler::Host& host_;
  World& world_;
  moves::Policy policy_;
  const bool has_webhook_;
  Reporter reporter_;
  std::shared_ptr<Term> term_;

  std::set<engine::ObjectName> unschedulable_;  // As the pods' conditions say, whoever wrote them.
  std::set<engine::ObjectName> detached_;
  std::uint64_t changes_ = 0;
};

}  // namespace stowage::consolidator
