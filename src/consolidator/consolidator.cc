#include "consolidator/consolidator.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include <stowage/log.h>

namespace stowage::consolidator {
namespace {

constexpr Duration kWakeDelay = std::chrono::milliseconds(20);
constexpr Duration kBusyStep = std::chrono::milliseconds(100);
constexpr Duration kIdleStep = std::chrono::seconds(1);
/// Between checks for the same pending pods. A new one is looked at at once.
constexpr Duration kDemandRecheck = std::chrono::seconds(2);

bool SaysUnschedulable(const engine::PodPtr& pod) {
  return pod && pod->node_name.empty() && !pod->terminating && !pod->BelongsToNode() &&
         pod->not_scheduled && pod->not_scheduled->reason == "Unschedulable";
}

}  // namespace

Consolidator::Consolidator(scheduler::Host& host, World& world, planner::Policy policy)
    : host_(host),
      world_(world),
      policy_(std::move(policy)),
      readiness_(host.cluster()),
      reporter_(world, host.metrics(), host.cluster()) {}

void Consolidator::SetPolicy(planner::Policy policy) {
  policy_ = std::move(policy);
  if (passes_) passes_->OnPolicyChanged();
  Wake();
}

void Consolidator::OnPod(const engine::PodPtr& before, const engine::PodPtr& after) {
  readiness_.OnPod(before, after);
  const bool was_unschedulable = SaysUnschedulable(before);
  if (was_unschedulable) unschedulable_.erase({before->namespace_name(), before->name});
  if (SaysUnschedulable(after)) {
    unschedulable_.insert({after->namespace_name(), after->name});
    demand_rose_ |= !was_unschedulable;
  }
  cluster_changed_ = true;
  if (!passes_) return;
  passes_->OnPod(before, after);
  if (demand_rose_ && passes_->HasDrains()) Wake();
}

void Consolidator::OnNode(const engine::NodePtr& /*before*/, const engine::NodePtr& after) {
  cluster_changed_ = true;
  if (!passes_) return;
  passes_->OnNodeChanged();
  if (after && planner::IsDraining(*after)) Wake();
}

void Consolidator::OnLeading(bool leading) {
  ++timer_;
  woken_ = false;
  if (!leading) {
    passes_.reset();
    reporter_.StepDown();
    return;
  }
  passes_.emplace();
  cluster_changed_ = true;
  if (policy_.mode == planner::Policy::Mode::kObserve) WarnOfTaints();
  Wake();
}

void Consolidator::WarnOfTaints() const {
  std::size_t tainted = 0;
  for (const engine::NodeIndex node : host_.cluster().nodes()) {
    if (planner::IsDraining(host_.cluster().node(node))) ++tainted;
  }
  if (tainted == 0) return;
  LogWarning("Nodes carry the drain's taint, which Observe leaves; `stowage release` removes it",
             {{"nodes", tainted}});
}

void Consolidator::Wake() {
  if (passes_ && !std::exchange(woken_, true)) StepIn(kWakeDelay);
}

void Consolidator::StepIn(Duration delay) {
  host_.After(delay, [this, timer = ++timer_] {
    if (timer == timer_) Step();
  });
}

void Consolidator::Step() {
  woken_ = false;
  Context context{host_, host_.cluster(), world_, reporter_, readiness_, policy_, world_.Now()};
  if (policy_.mode == planner::Policy::Mode::kEnforce && host_.fresh()) {
    passes_->AdoptStrays(context);
    LookForDemand(context);
  }
  passes_->Step(context);
  StepIn(passes_->IsBusy() ? kBusyStep : std::clamp(policy_.interval, kBusyStep, kIdleStep));
}

void Consolidator::LookForDemand(Context& context) {
  if (!demand_rose_ && (!cluster_changed_ || context.now < next_demand_check_)) return;
  demand_rose_ = cluster_changed_ = false;
  next_demand_check_ = context.now + kDemandRecheck;
  if (!passes_->HasDrains()) return;

  std::vector<engine::PodId> pending;
  for (const engine::ObjectName& name : unschedulable_) {
    const std::optional<engine::PodId> id = context.cluster.FindPod(name.namespace_name, name.name);
    if (id && context.cluster.NodeOf(*id) == engine::kNoNode) pending.push_back(*id);
  }
  if (!pending.empty()) passes_->MakeRoom(context, std::move(pending));
}

}  // namespace stowage::consolidator
