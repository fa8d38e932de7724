#include "engine/simulation/simulation.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <span>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "engine/gangs/gang.h"
#include "engine/gangs/gang_index.h"
#include "engine/simulation/quota_ledger.h"
#include "engine/state/workload.h"

namespace stowage::engine {
namespace {

/// How many pods plugins are shown at once, which bounds the work of planning for them.
constexpr std::size_t kBacklogWindow = 20000;

class Simulator {
 public:
  Simulator(Cluster& cluster, const Profiles& profiles, const Progress& progress,
            const Scenario& scenario)
      : cluster_(cluster), profiles_(profiles), progress_(progress), quotas_(cluster, scenario) {}

  Simulation Run(const Scenario& scenario) {
    result_.loss = scenario.loss;
    result_.removed = scenario.removed;
    if (scenario.object_quotas) {
      for (const auto& [id, why] : scenario.object_quotas->refused)
        result_.refused_objects[DescribeWorkload(id)] = why;
    }
    std::vector<PodId> pending = PendingPods(cluster_, profiles_);
    // A daemon has only one node to go to, and in a cluster it is there before the rest.
    std::ranges::stable_partition(pending,
                                  [&](PodId id) { return cluster_.pod(id).BelongsToNode(); });
    std::erase_if(pending, [&](PodId id) {
      return scenario.new_pods.contains(&cluster_.pod(id)) && !Create(id);
    });
    cluster_.TakeChanges();
    PlaceWhileItHelps(Enqueue(pending));
    if (!scenario.rollouts.empty()) RollOut(scenario.rollouts);
    for (Waiting& waiting : waiting_) {
      if (cluster_.NodeOf(waiting.pod) != kNoNode) continue;
      result_.unplaced.push_back({cluster_.pod_ptr(waiting.pod), std::move(waiting.message)});
    }
    for (const auto& profile : profiles_.all) profile->Anticipate({});
    for (const Simulation::Unplaced& refused : result_.refused) cluster_.SetPod(refused.pod);
    return std::move(result_);
  }

 private:
  struct Waiting {
    PodId pod;
    std::string message;
    Changes retry_on = kNoChange;
  };

  /// A pod that a quota refuses leaves the cluster until the end, so that no gang counts on it.
  bool Create(PodId id) {
    std::optional<std::string> refusal = quotas_.Admit(cluster_.pod(id));
    if (!refusal) return true;
    result_.refused.push_back({cluster_.pod_ptr(id), *std::move(refusal)});
    cluster_.ErasePod(id);
    return false;
  }

  /// Returns those that the quotas have room for by now.
  std::vector<PodId> RetryRefused() {
    std::vector<PodId> created;
    for (const Simulation::Unplaced& refused : std::exchange(result_.refused, {})) {
      if (const PodId id = cluster_.SetPod(refused.pod); Create(id)) created.push_back(id);
    }
    return created;
  }

  void PlaceWhileItHelps(std::vector<PodId> queue) {
    do {
      for (std::size_t first = 0; first < queue.size(); first += kBacklogWindow) {
        PlaceAll(std::span(queue).subspan(first, std::min(kBacklogWindow, queue.size() - first)));
      }
      queue = TakeThoseWorthRetrying();
    } while (!queue.empty());
  }

  // Other pods that wait are tried again once, at the end, and not after each of the many steps.
  void RollOut(const std::vector<Rollout>& rollouts) {
    std::vector<PodId> others;
    for (const Waiting& waiting : std::exchange(waiting_, {})) others.push_back(waiting.pod);
    std::vector<RolloutController> controllers;
    controllers.reserve(rollouts.size());
    for (const Rollout& rollout : rollouts) controllers.emplace_back(cluster_, quotas_, rollout);
    for (bool moved = true; std::exchange(moved, false);) {
      std::vector<PodId> created;
      for (RolloutController& one : controllers) moved |= one.Step(created, result_.removed);
      if (!moved) created = RetryRefused();
      PlaceWhileItHelps(Enqueue(created));
      if (!moved && !others.empty()) {
        PlaceWhileItHelps(std::exchange(others, {}));
        moved = true;
      }
    }
    for (std::size_t i = 0; i < rollouts.size(); ++i) {
      result_.rollouts.push_back(
          {rollouts[i].workload, controllers[i].Updated(), rollouts[i].new_pods.size()});
      if (const auto& refusal = controllers[i].refusal())
        result_.refused.push_back({controllers[i].Next(), *refusal});
    }
  }

  std::vector<PodId> Enqueue(std::span<const PodId> pending) {
    std::vector<PodId> queue;
    total_ += pending.size();
    for (const PodId id : pending) {
      const Pod& pod = cluster_.pod(id);
      if (profiles_.Find(pod) == nullptr) ++result_.unknown_schedulers[pod.shape->scheduler_name];
      if (auto gated = profiles_.FindOrFirst(pod).Gate(pod)) {
        result_.unplaced.push_back({cluster_.pod_ptr(id), std::move(gated->reason)});
      } else {
        queue.push_back(id);
      }
    }
    return queue;
  }

  void PlaceAll(std::span<const PodId> pods) {
    for (const auto& profile : profiles_.all) {
      std::vector<PodId> own;
      std::ranges::copy_if(pods, std::back_inserter(own), [&](PodId id) {
        return cluster_.NodeOf(id) == kNoNode &&
               &profiles_.FindOrFirst(cluster_.pod(id)) == profile.get();
      });
      profile->Anticipate(own);
    }
    refused_gangs_.clear();
    for (const PodId id : pods) {
      if (const Result<void> tried = Try(id); !tried)
        waiting_.push_back({id, tried.error().message});
      if (progress_ && ++done_ % 1024 == 0) progress_(std::min(done_, total_), total_);
    }
  }

  Result<void> Try(PodId id) {
    Profile& profile = profiles_.FindOrFirst(cluster_.pod(id));
    if (!STOWAGE_TRY(TryGang(profile, id))) return {};
    Attempt attempt = {id};
    Eviction way = {STOWAGE_TRY(profile.Choose(attempt))};
    if (way.node != kNoNode) return Settle(profile, {&attempt, 1}, {&way, 1});

    const Diagnosis diagnosis = STOWAGE_TRY(profile.Diagnose(attempt));
    const Preemption preemption = STOWAGE_TRY(profile.Preempt(attempt, diagnosis, 1));
    if (!preemption.options.empty() && !preemption.options.front().victims.empty()) {
      return Settle(profile, {&attempt, 1}, {preemption.options.data(), 1});
    }
    if (preemption.clear_nomination) cluster_.Nominate(id, kNoNode);
    waiting_.push_back({id, diagnosis.Message(), diagnosis.retry_on});
    return {};
  }

  /// Returns whether the pod is now to be tried alone.
  Result<bool> TryGang(Profile& profile, PodId id) {
    const std::optional<ObjectName> group = cluster_.gangs().GroupOf(cluster_.pod(id));
    if (!group || cluster_.NodeOf(id) != kNoNode) return cluster_.NodeOf(id) == kNoNode;
    if (const auto refused = refused_gangs_.find(*group); refused != refused_gangs_.end()) {
      waiting_.push_back({id, refused->second.message, refused->second.retry_on});
      return false;
    }
    const std::optional<Gang> gang = GangOf(cluster_, profile, id);
    if (!gang || gang->IsWhole()) return true;

    GangPlacement found = STOWAGE_TRY(PlaceGang(cluster_, profile, *gang, {.may_preempt = true}));
    std::vector<Attempt> attempts;
    std::vector<Eviction> ways;
    for (const auto& [member, way] : found.seats) {
      // Its plugins must have seen this attempt before they are asked to reserve.
      STOWAGE_TRY(profile.Fits(attempts.emplace_back(Attempt{member}), way.node));
      ways.push_back(way);
    }
    STOWAGE_TRY(Settle(profile, attempts, ways));
    if (ways.empty()) refused_gangs_[*group] = std::move(found);
    return TryGang(profile, id);
  }

  /// Places all of the pods, each in its way, or none.
  Result<void> Settle(Profile& profile, std::span<Attempt> attempts,
                      std::span<const Eviction> ways) {
    Trial trial(cluster_);
    for (std::size_t i = 0; i < ways.size(); ++i) {
      for (const PodId victim : ways[i].victims) cluster_.Unplace(victim);
      const Result<void> reserved = profile.Reserve(attempts[i], ways[i].node);
      if (reserved) continue;
      for (Attempt& earlier : attempts.first(i)) profile.Unreserve(earlier);
      return reserved;
    }
    trial.Commit();
    for (std::size_t i = 0; i < ways.size(); ++i) Record(attempts[i].pod, ways[i]);
    return {};
  }

  void Record(PodId id, const Eviction& way) {
    Simulation::Placement placement = {cluster_.pod_ptr(id), way.node};
    for (const PodId victim : way.victims) placement.preempts.push_back(cluster_.pod_ptr(victim));
    // A pod that was tried again can displace one placed meanwhile, which then never ran.
    for (const PodPtr& victim : std::vector(placement.preempts)) {
      if (!victim->node_name.empty()) continue;
      std::erase_if(result_.placements, [&](const auto& earlier) { return earlier.pod == victim; });
      std::erase(placement.preempts, victim);
      displaced_.push_back(*cluster_.FindPod(victim->namespace_name(), victim->name));
    }
    result_.placements.push_back(std::move(placement));
  }

  std::vector<PodId> TakeThoseWorthRetrying() {
    const Changes changes = cluster_.TakeChanges();
    std::vector<PodId> again;
    std::erase_if(waiting_, [&](const Waiting& waiting) {
      if ((waiting.retry_on & changes) != 0) again.push_back(waiting.pod);
      return (waiting.retry_on & changes) != 0;
    });
    std::ranges::copy(std::exchange(displaced_, {}), std::back_inserter(again));
    return again;
  }

  Cluster& cluster_;
  const Profiles& profiles_;
  const Progress& progress_;
  QuotaLedger quotas_;
  Simulation result_;
  std::vector<Waiting> waiting_;
  std::vector<PodId> displaced_;
  std::map<ObjectName, GangPlacement> refused_gangs_;
  std::size_t done_ = 0;
  std::size_t total_ = 0;
};

// Namespaces and owners are ranked first, so that replicas compare only numbers and their own
// names. Shorter names come first, so that web-2 is before web-10.
void SortByAgeAndName(const Cluster& cluster, std::vector<PodId>& pods) {
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> ranks;
  std::vector<const std::size_t*> rank_of;
  const PodTraits* last = nullptr;
  for (const PodId id : pods) {
    const PodTraits* traits = cluster.pod(id).traits.get();
    const std::string_view owner =
        traits->controller ? traits->controller->name : std::string_view();
    rank_of.push_back(std::exchange(last, traits) == traits
                          ? rank_of.back()
                          : &ranks[{traits->namespace_name, owner}]);
  }
  for (std::size_t next = 0; auto& [owner, rank] : ranks) rank = next++;

  std::vector<std::tuple<Time, std::size_t, std::size_t, std::string_view, PodId>> keys;
  keys.reserve(pods.size());
  for (const PodId id : pods) {
    const Pod& pod = cluster.pod(id);
    keys.emplace_back(pod.created, *rank_of[keys.size()], pod.name.size(), pod.name, id);
  }
  std::ranges::sort(keys);
  std::ranges::copy(std::views::elements<4>(keys), pods.begin());
}

/// Returns whether the pod's fate is its gang's.
Result<bool> ExplainGang(Cluster& cluster, Profile& profile, PodId pod, Explanation& explanation) {
  const std::optional<Gang> gang = GangOf(cluster, profile, pod);
  if (!gang || gang->IsWhole()) return false;
  const GangPlacement found =
      STOWAGE_TRY(PlaceGang(cluster, profile, *gang, {.may_preempt = true}));
  if (found.seats.empty()) {
    explanation.chosen = kNoNode;
    explanation.message = found.message;
    return true;
  }
  const auto own = std::ranges::find(found.seats, pod, &std::pair<PodId, Eviction>::first);
  if (own == found.seats.end()) return false;
  for (const auto& [member, way] : found.seats) {
    for (const PodId victim : way.victims) explanation.victims.push_back(cluster.pod_ptr(victim));
  }
  explanation.chosen = kNoNode;
  (explanation.victims.empty() ? explanation.chosen : explanation.preempts_on) = own->second.node;
  explanation.message = fmt::format(
      "pod group {} fits whole{}, with this pod on {}.", PodGroup::NameOf(gang->id.name),
      explanation.victims.empty() ? "" : " after preemption", cluster.node(own->second.node).name);
  return true;
}

}  // namespace

std::vector<PodId> PendingPods(const Cluster& cluster, const Profiles& profiles) {
  std::vector<PodId> pending = cluster.Pods();
  std::erase_if(pending, [&](PodId id) { return cluster.NodeOf(id) != kNoNode; });
  std::erase_if(pending, [&](PodId id) {
    const Pod& pod = cluster.pod(id);
    return !pod.node_name.empty() || pod.Finished() || pod.terminating;
  });
  SortByAgeAndName(cluster, pending);
  const auto before = [&](PodId a, PodId b) {
    return profiles.all.front()->Before(cluster.pod(a), cluster.pod(b));
  };
  if (!std::ranges::is_sorted(pending, before)) std::ranges::stable_sort(pending, before);
  return pending;
}

Simulation Simulate(Cluster& cluster, const Profiles& profiles, const Progress& progress,
                    const Scenario& scenario) {
  return Simulator(cluster, profiles, progress, scenario).Run(scenario);
}

Result<Explanation> Explain(Cluster& cluster, const Profiles& profiles, PodId pod) {
  const Trial trial(cluster);
  cluster.Unplace(pod);
  Attempt attempt = {pod};
  Profile& profile = profiles.FindOrFirst(cluster.pod(pod));
  Explanation explanation = STOWAGE_TRY(profile.Explain(attempt));
  if (auto gated = profile.Gate(cluster.pod(pod))) {
    explanation.chosen = kNoNode;
    explanation.message = std::move(gated->reason);
  } else if (!STOWAGE_TRY(ExplainGang(cluster, profile, pod, explanation)) &&
             explanation.chosen == kNoNode) {
    const Preemption preemption =
        STOWAGE_TRY(profile.Preempt(attempt, STOWAGE_TRY(profile.Diagnose(attempt))));
    if (!preemption.options.empty() && !preemption.options.front().victims.empty()) {
      explanation.preempts_on = preemption.options.front().node;
      for (const PodId victim : preemption.options.front().victims) {
        explanation.victims.push_back(cluster.pod_ptr(victim));
      }
    }
  }
  return explanation;
}

}  // namespace stowage::engine
