#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "consolidator/passes.h"
#include "consolidator/readiness.h"
#include "consolidator/reporter.h"
#include "consolidator/world.h"
#include "planner/policy.h"
#include "scheduler/host.h"

namespace stowage::consolidator {

/// Consolidates the cluster while the scheduler leads. It borrows the host and the world, and runs
/// on the engine's thread.
class Consolidator : public scheduler::Companion {
 public:
  Consolidator(scheduler::Host& host, World& world, planner::Policy policy);

  void SetPolicy(planner::Policy policy);
  /// Asks for a step soon, as when a reply has come.
  void Wake();

  void OnPod(const engine::PodPtr& before, const engine::PodPtr& after) override;
  void OnNode(const engine::NodePtr& before, const engine::NodePtr& after) override;
  void OnLeading(bool leading) override;

 private:
  void StepIn(Duration delay);
  void Step();
  void LookForDemand(Context& context);
  void WarnOfTaints() const;

  scheduler::Host& host_;
  World& world_;
  planner::Policy policy_;
  Readiness readiness_;
  Reporter reporter_;
  std::optional<Passes> passes_;  // While leading.

  std::set<engine::ObjectName> unschedulable_;  // As the pods' conditions say, whoever wrote them.
  bool cluster_changed_ = false;
  bool demand_rose_ = false;
  Time next_demand_check_;

  std::uint64_t timer_ = 0;  // Only the latest timer counts.
  bool woken_ = false;
};

}  // namespace stowage::consolidator
