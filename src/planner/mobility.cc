#include "planner/mobility.h"

#include <algorithm>
#include <array>
#include <utility>

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "engine/pod_counts.h"

namespace stowage::planner {
namespace {

using engine::DisruptionBudget;
using engine::Pod;

constexpr std::string_view kSafeToEvict = "cluster-autoscaler.kubernetes.io/safe-to-evict";
constexpr std::string_view kDoNotDisrupt = "karpenter.sh/do-not-disrupt";
constexpr std::int32_t kSystemCriticalPriority = 2'000'000'000;
constexpr auto kKeep = Policy::Handling::kKeep;

bool HasTaint(const engine::Node& node, std::string_view key) {
  return std::ranges::count(node.taints, key, &engine::Taint::key) > 0;
}

bool HoldsDatasetCache(const engine::Node& node) {
  return std::ranges::any_of(node.labels, [](const Labels::Entry& label) {
    return label.first.starts_with("fluid.io/s-") && label.second == "true";
  });
}

bool IsControlPlane(const engine::Node& node) {
  return std::ranges::any_of(
      std::array{"node-role.kubernetes.io/control-plane", "node-role.kubernetes.io/master"},
      [&](std::string_view key) { return node.labels.Get(key) || HasTaint(node, key); });
}

/// The annotation by which the node opts out, or nothing.
std::string_view NodeOptOut(const engine::Node& node) {
  for (const std::string_view key :
       {std::string_view("cluster-autoscaler.kubernetes.io/scale-down-disabled"), kDoNotDisrupt,
        std::string_view("karpenter.sh/do-not-consolidate")}) {
    if (node.annotations.Get(key) == "true") return key;
  }
  return {};
}

std::string_view PodOptOut(const Pod& pod, Time now) {
  const Labels& annotations = pod.traits->annotations;
  if (const auto safe = annotations.Get(kSafeToEvict); safe == "false" || safe == "on-completion") {
    return kSafeToEvict;
  }
  if (const auto value = annotations.Get(kDoNotDisrupt)) {
    const Result<Duration> span = ParseDuration(*value);
    if (value == "true" || (span && (!pod.started || now - *pod.started < *span)))
      return kDoNotDisrupt;
  }
  constexpr std::string_view kDoNotEvict = "karpenter.sh/do-not-evict";
  if (annotations.Get(kDoNotEvict) == "true") return kDoNotEvict;
  constexpr std::string_view kPreferNoEviction =
      "descheduler.alpha.kubernetes.io/prefer-no-eviction";
  return annotations.Get(kPreferNoEviction) ? kPreferNoEviction : std::string_view();
}

/// A local volume that the pod has not declared safe to lose, or nothing.
std::string_view LocalVolumeAtRisk(const Pod& pod) {
  if (pod.traits->local_volumes.empty()) return {};
  const auto listed = pod.traits->annotations.Get(std::string(kSafeToEvict) + "-local-volumes");
  const std::vector<std::string> safe = absl::StrSplit(std::string(listed.value_or("")), ',');
  for (const engine::LocalVolume& volume : pod.traits->local_volumes) {
    if (std::ranges::count(safe, volume.name) == 0) return volume.name;
  }
  return {};
}

std::string OwnerKey(const engine::PodTraits& traits) {
  return fmt::format("{}/{}/{}", traits.namespace_name, traits.controller->kind,
                     traits.controller->name);
}

}  // namespace

bool IsDraining(const engine::Node& node) { return HasTaint(node, kDrainTaint); }

bool IsBeingRemoved(const engine::Node& node) {
  // Cluster Autoscaler's soft taint follows our own drain, which it must not then interrupt.
  return node.deleting || HasTaint(node, "ToBeDeletedByClusterAutoscaler") ||
         HasTaint(node, "karpenter.sh/disrupted") || HasTaint(node, "karpenter.sh/disruption") ||
         (HasTaint(node, "DeletionCandidateOfClusterAutoscaler") && !IsDraining(node));
}

bool MayReceive(const engine::Node& node) {
  return node.ready && !node.unschedulable && !IsDraining(node) && !IsBeingRemoved(node);
}

std::string DescribeWorkload(const engine::Cluster& cluster, const Pod& pod) {
  if (!pod.traits->controller) return "Pod " + pod.Key();
  const engine::Controller* workload = cluster.ControllerOf(pod);
  const engine::Owner& owner =
      workload != nullptr && workload->controller ? *workload->controller : *pod.traits->controller;
  return fmt::format("{} {}/{}", owner.kind, pod.namespace_name(), owner.name);
}

class Mobility::First {
 public:
  explicit First(const std::set<std::string>& lifted) : lifted_(lifted) {}

  template <typename... Args>
  void Note(const std::string& reason, fmt::format_string<Args...> format, Args&&... args) {
    if (found_ || lifted_.contains(reason)) return;
    found_ = {reason, fmt::format(format, std::forward<Args>(args)...)};
  }
  std::optional<Hindrance> Take() { return std::move(found_); }

 private:
  const std::set<std::string>& lifted_;
  std::optional<Hindrance> found_;
};

Mobility::Mobility(const engine::Cluster& cluster, const engine::Profiles& profiles,
                   const Policy& policy, Time now, std::set<std::string> lifted)
    : cluster_(cluster),
      profiles_(profiles),
      policy_(policy),
      now_(now),
      lifted_(std::move(lifted)) {}

std::optional<Hindrance> Mobility::OfPod(engine::PodId id) {
  const Pod& pod = cluster_.pod(id);
  First first(lifted_);
  CheckNeverMoved(pod, first);
  if (pod.traits->annotations.Get(kSafeToEvict) != "true") CheckPolicy(pod, first);
  CheckEvictorRules(pod, first);
  CheckBudgets(pod, first);
  std::optional<Hindrance> hindrance = first.Take();
  if (hindrance) {
    hindrance->pod = cluster_.pod_ptr(id);
    hindrance->message.insert(0, pod.Key() + ' ');
  }
  return hindrance;
}

void Mobility::CheckNeverMoved(const Pod& pod, First& first) const {
  const engine::PodShape& shape = *pod.shape;
  if (!pod.traits->controller) first.Note("NoController", "has no controller to replace it");
  if (shape.priority >= kSystemCriticalPriority) first.Note("SystemCritical", "is system-critical");
  if (const auto key = PodOptOut(pod, now_); !key.empty())
    first.Note("PodOptOut", "opts out with {}", key);
  if (!shape.unsupported.empty()) {
    first.Note("Unsupported", "needs {}, which Stowage does not support", shape.unsupported);
  }
  if (profiles_.Find(pod) == nullptr &&
      engine::Tolerates(shape.tolerations, {std::string(kDrainTaint)})) {
    first.Note("ToleratesDrain", "tolerates the drain's taint, so {} could put it back",
               shape.scheduler_name);
  }
}

void Mobility::CheckPolicy(const Pod& pod, First& first) {
  const bool job = pod.traits->controller && pod.traits->controller->kind == "Job";
  if (job && policy_.jobs == kKeep)
    first.Note("Job", "belongs to a Job, which would count it as failed");
  if (!job && pod.traits->controller && policy_.singletons == kKeep && ReplicasOf(pod) <= 1) {
    first.Note("Singleton", "is the only replica of {}", DescribeWorkload(cluster_, pod));
  }
  if (const auto volume = LocalVolumeAtRisk(pod);
      !volume.empty() && policy_.local_storage == kKeep) {
    first.Note("LocalStorage", "would lose its local volume {}", volume);
  }
  if (policy_.foreign_pods == kKeep && profiles_.Find(pod) == nullptr) {
    first.Note("ForeignPod", "belongs to the scheduler {}", pod.shape->scheduler_name);
  }
  if (policy_.pods_with_claims == kKeep && !pod.claims.empty())
    first.Note("HasClaim", "mounts a claim");
  if (policy_.pods_without_budget == kKeep && BudgetsOf(pod).empty()) {
    first.Note("NoDisruptionBudget", "has no disruption budget");
  }
}

void Mobility::CheckEvictorRules(const Pod& pod, First& first) {
  const std::string reason = "PodExcluded";
  if (policy_.min_replicas > 1 && pod.traits->controller &&
      ReplicasOf(pod) < policy_.min_replicas) {
    first.Note(reason, "has fewer than minReplicas ({}) replicas", policy_.min_replicas);
  }
  if (policy_.min_pod_age > Duration() &&
      now_ - pod.started.value_or(pod.created) < policy_.min_pod_age) {
    first.Note(reason, "is younger than minPodAge ({})", FormatDuration(policy_.min_pod_age));
  }
  if (policy_.priority_threshold && pod.shape->priority >= *policy_.priority_threshold) {
    first.Note(reason, "has a priority of {} or more", *policy_.priority_threshold);
  }
  if (!policy_.pod_selector.Matches(pod.traits->labels))
    first.Note(reason, "is outside the policy's pod selector");
  if (policy_.excluded_namespaces.empty() && policy_.namespace_selector.requirements.empty())
    return;
  const engine::PodMatcher selected = {Selector(), {}, policy_.namespace_selector};
  if (std::ranges::count(policy_.excluded_namespaces, pod.namespace_name()) > 0 ||
      !cluster_.counts().Matches(selected, *pod.traits)) {
    first.Note(reason, "is in a namespace that the policy leaves alone");
  }
}

// Replicas move one at a time, each after the last is Ready, so an allowance of one serves all.
void Mobility::CheckBudgets(const Pod& pod, First& first) {
  const std::string reason = "DisruptionBudget";
  const std::vector<const DisruptionBudget*>& budgets = BudgetsOf(pod);
  if (budgets.empty()) return;
  const DisruptionBudget& budget = *budgets[0];
  if (budgets.size() > 1) {
    return first.Note(reason,
                      "is under both budgets {} and {}, and the API server evicts no such pod",
                      budget.id.name, budgets[1]->id.name);
  }
  const DisruptionBudget::Status& status = StatusOf(budget);
  const bool unhealthy = pod.phase == engine::PodPhase::kRunning && !pod.ready;
  if (status.disruptions_allowed > 0 || (unhealthy && budget.always_allow_unhealthy)) return;
  if (status.current_healthy < status.expected_pods &&
      status.desired_healthy < status.expected_pods) {
    first.Note(reason,
               "is under budget {}, which allows no disruption for now: {} of {} pods are healthy",
               budget.id.name, status.current_healthy, status.expected_pods);
  } else {
    first.Note(reason,
               "is under budget {}, which never allows a disruption: it needs {} of {} pods",
               budget.id.name, status.desired_healthy, status.expected_pods);
  }
}

std::optional<Hindrance> Mobility::OfNode(engine::NodeIndex index) const {
  const engine::Node& node = cluster_.node(index);
  First first(lifted_);
  if (IsControlPlane(node)) first.Note("ControlPlane", "is a control-plane node");
  if (const auto key = NodeOptOut(node); !key.empty())
    first.Note("NodeOptOut", "opts out with {}", key);
  if (IsBeingRemoved(node)) first.Note("BeingRemoved", "is already being removed");
  if (HoldsDatasetCache(node)) first.Note("DatasetCache", "holds the cache of a dataset");
  if (!policy_.node_selector.Matches(node.labels))
    first.Note("NotSelected", "is outside the policy's nodeSelector");
  if (!policy_.consolidate_after) first.Note("Disabled", "the policy's consolidateAfter is Never");

  const bool empty = std::ranges::none_of(
      cluster_.PodsOn(index), [&](engine::PodId id) { return NeedsMoving(cluster_.pod(id)); });
  for (const NodeBudget& budget : policy_.budgets) {
    if (budget.nodes.value == 0 && budget.schedule.empty() &&
        (empty ? budget.covers_empty : budget.covers_underused)) {
      first.Note("NodeBudget", "the policy has a budget of 0 nodes");
    }
  }
  if (!empty && !node.ready)
    first.Note("NotReady", "is not Ready, so its pods would not finish terminating");
  if (!empty && policy_.only_empty_nodes)
    first.Note("NotEmpty", "the policy removes only empty nodes");
  if (const auto above = AboveThreshold(index)) first.Note("AboveThreshold", "{}", *above);
  return first.Take();
}

std::optional<std::string> Mobility::AboveThreshold(engine::NodeIndex node) const {
  for (const auto& [resource, threshold] : policy_.thresholds) {
    const auto allocatable = static_cast<double>(cluster_.Allocatable(node, resource));
    const double used = 100 * static_cast<double>(cluster_.Requested(node, resource));
    if (used == 0 || used < threshold * allocatable) continue;
    return fmt::format("uses {:.0f}% of its {}, and the threshold is {:g}%",
                       used / std::max(allocatable, 1.0), resource, threshold);
  }
  return std::nullopt;
}

std::optional<Hindrance> Mobility::OfDrain(engine::NodeIndex node) {
  if (auto own = OfNode(node)) return own;
  for (const engine::PodId id : cluster_.PodsOn(node)) {
    if (!NeedsMoving(cluster_.pod(id))) continue;
    if (auto hindrance = OfPod(id)) return hindrance;
  }
  return std::nullopt;
}

std::vector<Hindrance> Mobility::OfPodsOn(engine::NodeIndex node) {
  std::vector<Hindrance> hindrances;
  for (const engine::PodId id : cluster_.PodsOn(node)) {
    if (!NeedsMoving(cluster_.pod(id))) continue;
    if (auto hindrance = OfPod(id)) hindrances.push_back(*std::move(hindrance));
  }
  return hindrances;
}

// Counts the pods that have a node, whatever their workload's spec hopes for.
std::int32_t Mobility::ReplicasOf(const Pod& pod) {
  if (replicas_.empty()) {
    absl::flat_hash_map<const engine::PodTraits*, std::int32_t> by_traits;
    for (const engine::PodId id : cluster_.Pods()) {
      const Pod& other = cluster_.pod(id);
      if (other.traits->controller && !other.terminating && !other.Finished() &&
          !other.node_name.empty()) {
        ++by_traits[other.traits.get()];
      }
    }
    for (const auto& [traits, count] : by_traits) replicas_[OwnerKey(*traits)] += count;
  }
  return replicas_[OwnerKey(*pod.traits)];
}

const std::vector<const DisruptionBudget*>& Mobility::BudgetsOf(const Pod& pod) {
  const auto [entry, added] = budgets_.try_emplace(pod.traits.get());
  if (added) entry->second = cluster_.BudgetsOf(pod);
  return entry->second;
}

// A budget from a manifest has no status, so its controller's sum is done here. Where no pod says
// that it is Ready, the pods come from manifests too, and all that have a node count as healthy.
const DisruptionBudget::Status& Mobility::StatusOf(const DisruptionBudget& budget) {
  if (budget.status) return *budget.status;
  const auto [entry, added] = derived_.try_emplace(&budget);
  DisruptionBudget::Status& status = entry->second;
  if (!added) return status;

  const auto& query =
      cluster_.counts().Find(engine::PodMatcher{budget.selector, {budget.id.namespace_name}});
  std::int32_t placed = 0;
  for (const auto& on_node : query.matches) {
    placed += on_node.staying;
    for (const engine::PodId id : cluster_.PodsOn(on_node.node)) {
      const Pod& pod = cluster_.pod(id);
      if (pod.ready && !pod.terminating && pod.namespace_name() == budget.id.namespace_name &&
          budget.selector->Matches(pod.traits->labels)) {
        ++status.current_healthy;
      }
    }
  }
  if (status.current_healthy == 0) status.current_healthy = placed;
  status.expected_pods = placed;
  if (budget.min_available) status.desired_healthy = budget.min_available->Of(placed);
  if (budget.max_unavailable)
    status.desired_healthy = std::max(0, placed - budget.max_unavailable->Of(placed));
  status.disruptions_allowed = std::max(0, status.current_healthy - status.desired_healthy);
  return status;
}

}  // namespace stowage::planner
