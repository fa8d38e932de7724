#include "consolidator/readiness.h"

#include <algorithm>

#include <fmt/format.h>

namespace stowage::consolidator {

void Readiness::OnPod(const engine::PodPtr& before, const engine::PodPtr& after) {
  Count(after, 1);
  Count(before, -1);
}

void Readiness::Count(const engine::PodPtr& pod, int sign) {
  if (!pod || pod->terminating || !pod->traits->controller) return;
  const auto entry = by_controller_uid_.try_emplace(pod->traits->controller->uid).first;
  entry->second.pods += sign;
  if (pod->ready) entry->second.ready += sign;
  if (entry->second.pods == 0) by_controller_uid_.erase(entry);
}

Readiness::Tally Readiness::TallyOf(const engine::Pod& pod) const {
  Tally tally;
  if (!pod.traits->controller) return tally;
  const auto found = by_controller_uid_.find(pod.traits->controller->uid);
  if (found != by_controller_uid_.end()) tally = found->second;
  if (const engine::Controller* workload = cluster_.ControllerOf(pod)) {
    tally.pods = std::max(tally.pods, workload->replicas);
  }
  return tally;
}

bool Readiness::IsWhole(const engine::Pod& pod) const {
  const Tally tally = TallyOf(pod);
  return tally.ready == tally.pods;
}

std::optional<planner::Hindrance> Readiness::WhyWait(const engine::PodPtr& pod) const {
  if (const Tally tally = TallyOf(*pod); tally.ready < tally.pods) {
    return planner::Hindrance{
        "WorkloadNotReady",
        fmt::format("{} belongs to {}, which has {} of {} pods Ready", pod->Key(),
                    planner::DescribeWorkload(cluster_, *pod), tally.ready, tally.pods),
        pod};
  }
  for (const engine::DisruptionBudget* budget : cluster_.BudgetsOf(*pod)) {
    if (budget->status && budget->status->disruptions_allowed > 0) continue;
    return planner::Hindrance{
        "DisruptionBudget",
        fmt::format("{} is under budget {}, which allows no disruption for now", pod->Key(),
                    budget->id.name),
        pod};
  }
  return std::nullopt;
}

}  // namespace stowage::consolidator
