#include "resizer/decide.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "usage/own_requests.h"
#include "usage/recommend.h"

namespace stowage::resizer {
namespace {

/// Growth never waits.
constexpr Duration kBetweenCuts = std::chrono::hours(1);
constexpr Duration kAfterSetback = std::chrono::days(7);
/// Long enough for a lone pod to be replaced. Without a pod, a sizing is not checked against the
/// namespace's LimitRanges, so it must not outlast them for long.
constexpr Duration kKeptWithoutPods = std::chrono::minutes(10);

/// When the workload last ran out of memory.
Time LastSetback(const Scene& scene, const usage::Workload& workload) {
  Time last;
  for (const engine::PodPtr& pod : workload.pods) {
    if (pod->oom_killed == 0) continue;
    // By the hour, so that a pod that stays down does not have the sizings stored in every round.
    const Time killed =
        std::chrono::floor<std::chrono::hours>(usage::LatestOomKill(*pod, scene.now));
    last = std::max(last, killed);
  }
  for (const std::string& controller : workload.controllers) {
    const auto eviction = scene.evictions.find({workload.id.namespace_name, controller});
    if (eviction != scene.evictions.end()) last = std::max(last, eviction->second);
  }
  return last;
}

engine::ContainerRequests StandingOf(const usage::Workload& workload, const Sizing& sizing) {
  engine::ContainerRequests standing = usage::RequestsOf(workload.containers);
  for (const engine::Container& own : workload.containers) {
    const auto sized = sizing.containers.find(own.name);
    if (sized != sizing.containers.end() && sized->second.IsFor(own))
      standing[own.name] = sized->second.given;
  }
  return standing;
}

/// A larger pod might be refused by a quota, and a larger daemon might not fit its node.
bool MayRaise(const Scene& scene, const usage::Workload& workload, std::string_view resource) {
  const auto quota = scene.quotas.find(workload.id.namespace_name);
  return workload.kind() != "DaemonSet" &&
         (quota == scene.quotas.end() || !quota->second.Has(resource));
}

void Reconsider(const Scene& scene, const usage::Workload& workload, const usage::Usage& usage,
                Sizing& sizing) {
  if (const Time setback = LastSetback(scene, workload); setback != Time())
    sizing.own_until = std::max(sizing.own_until, setback + kAfterSetback);
  const std::vector<usage::Recommendation> recommendations =
      Recommend(workload, usage,
                {.now = scene.now,
                 .standing = StandingOf(workload, sizing),
                 .may_cut = scene.now - sizing.changed >= kBetweenCuts,
                 .takes_limit_after_kill = false});

  std::map<std::string, Sizing::Container> containers;
  for (std::size_t i = 0; i < recommendations.size(); ++i) {
    const usage::Recommendation& advice = recommendations[i];
    engine::Resources given;
    for (const auto& [resource, own] : advice.requested) {
      std::int64_t amount = own > 0 ? advice.recommended.Get(resource) : 0;
      if (scene.now < sizing.own_until) amount = std::max(amount, own);
      given.Set(resource, MayRaise(scene, workload, resource) ? amount : std::min(amount, own));
    }
    if (given == advice.requested) continue;
    containers[advice.container] = {
        advice.requested, usage::CpuAndMemory(workload.containers[i].limits), std::move(given)};
  }
  if (std::exchange(sizing.containers, containers) != containers) sizing.changed = scene.now;
  sizing.controllers = workload.controllers;
  sizing.empty_since = {};
}

}  // namespace

Sizings Decide(const Scene& scene, const usage::Usage& usage, const Sizings& before) {
  Sizings sizings;
  for (const usage::Workload& workload : scene.workloads) {
    if (!scene.opted_in.contains(workload.id.namespace_name)) continue;
    const auto earlier = before.find(workload.id);
    Sizing sizing = earlier != before.end() ? earlier->second : Sizing();
    if (workload.pods.empty()) {
      if (sizing.empty_since == Time()) sizing.empty_since = scene.now;
      if (scene.now - sizing.empty_since > kKeptWithoutPods) sizing.containers.clear();
    } else if (std::ranges::any_of(workload.pods,
                                   [](const auto& pod) { return MayResize(*pod); })) {
      Reconsider(scene, workload, usage, sizing);
    } else {
      continue;
    }
    if (!sizing.containers.empty() || scene.now < sizing.own_until)
      sizings[workload.id] = std::move(sizing);
  }
  return sizings;
}

}  // namespace stowage::resizer
