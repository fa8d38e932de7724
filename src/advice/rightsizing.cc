#include "advice/rightsizing.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <utility>

#include "advice/options.h"
#include "usage/own_requests.h"

namespace stowage::advice {
namespace {

using engine::ContainerRequests;

ContainerRequests ChangesIn(std::span<const usage::Recommendation> recommendations) {
  ContainerRequests changes;
  for (const usage::Recommendation& each : recommendations) {
    if (engine::Resources amounts = each.Changes(); !amounts.empty())
      changes[each.container] = std::move(amounts);
  }
  return changes;
}

/// What one of its pods requests in all, with and without the changes.
Oversized Compare(const engine::Cluster& cluster, const usage::Workload& workload,
                  const ContainerRequests& changes) {
  const engine::PodShape own =
      WithRequests(*workload.pods.back()->shape, usage::RequestsOf(workload.containers));
  Oversized entry = {workload.id, workload.pods.size(), own.requests,
                     WithRequests(own, changes).requests};
  entry.hourly_cost = static_cast<double>(entry.pods) *
                      (cluster.prices().Of(entry.requested) - cluster.prices().Of(entry.used));
  return entry;
}

/// Changes the requests of pods and of their templates, for as long as it lives.
class TrialRequests {
 public:
  explicit TrialRequests(engine::Cluster& cluster) : cluster_(cluster) {}
  TrialRequests(const TrialRequests&) = delete;
  TrialRequests& operator=(const TrialRequests&) = delete;
  ~TrialRequests() {
    for (engine::Object& object : objects_) cluster_.Set(std::move(object));
    for (const engine::PodPtr& pod : pods_) cluster_.SetPod(pod);
  }

  void Change(const usage::Workload& workload, const ContainerRequests& changes) {
    if (changes.empty()) return;
    const std::string& namespace_name = workload.id.namespace_name;
    std::set<std::string> controllers = workload.controllers;
    controllers.insert(workload.id.name);
    for (const std::string& name : controllers)
      ChangeTemplate(cluster_.table<engine::Controller>().Find(namespace_name, name), changes);
    if (workload.kind() == "DaemonSet")
      ChangeTemplate(cluster_.table<engine::DaemonSet>().Find(namespace_name, workload.name()),
                     changes);

    // Replicas go on sharing a shape.
    std::map<const engine::PodShape*, std::shared_ptr<const engine::PodShape>> shapes;
    for (const engine::PodPtr& pod : workload.pods) {
      auto& shape = shapes[pod->shape.get()];
      if (!shape) shape = Changed(*pod->shape, changes);
      const auto changed = std::make_shared<engine::Pod>(*pods_.emplace_back(pod));
      changed->shape = shape;
      cluster_.SetPod(changed);
    }
  }

  bool empty() const { return pods_.empty(); }

 private:
  static std::shared_ptr<const engine::PodShape> Changed(const engine::PodShape& shape,
                                                         const ContainerRequests& changes) {
    return std::make_shared<const engine::PodShape>(WithRequests(shape, changes));
  }

  template <typename T>
  void ChangeTemplate(const T* object, const ContainerRequests& changes) {
    if (object == nullptr || !object->shape) return;
    objects_.emplace_back(*object);
    T changed = *object;
    changed.shape = Changed(*object->shape, changes);
    cluster_.Set(std::move(changed));
  }

  engine::Cluster& cluster_;
  std::vector<engine::PodPtr> pods_;
  std::vector<engine::Object> objects_;
};

std::size_t CountOverfull(const engine::Cluster& cluster) {
  std::size_t count = 0;
  for (const engine::NodeIndex node : cluster.nodes()) {
    const auto over = [&](std::string_view resource) {
      return cluster.Requested(node, resource) > cluster.Allocatable(node, resource);
    };
    if (over(engine::kCpu) || over(engine::kMemory)) ++count;
  }
  return count;
}

// Behind an init container or at its side, a change may do less for the pod than for itself. So
// each is priced on top of those before it.
void AddContainers(const engine::Cluster& cluster, const usage::Workload& workload,
                   std::vector<usage::Recommendation> recommendations, const usage::Usage& usage,
                   Rightsizing& result) {
  ContainerRequests so_far;
  double excess = 0;
  for (usage::Recommendation& each : recommendations) {
    Rightsizing::Container container = {std::move(each), &workload};
    container.history = usage.Find(workload.id, container.container);
    if (container.history != nullptr)
      container.backtest = RunBacktest(*container.history, result.at, container.requested);
    so_far[container.container] = container.Changes();
    const double before = std::exchange(excess, Compare(cluster, workload, so_far).hourly_cost);
    container.hourly_excess = excess - before;
    result.containers.push_back(std::move(container));
  }
}

void ShareSaving(double saving, std::vector<Rightsizing::Container>& containers) {
  double excess = 0;
  for (const auto& container : containers) excess += std::max(container.hourly_excess, 0.0);
  if (saving <= 0 || excess <= 0) return;
  for (auto& container : containers)
    container.hourly_saving = saving * std::max(container.hourly_excess, 0.0) / excess;
}

}  // namespace

Rightsizing Rightsize(const planner::Setting& setting, std::span<const usage::Workload> workloads,
                      const usage::Usage& usage, Time at) {
  Rightsizing result = {.at = at};
  if (!setting.cluster.nodes().empty())
    result.packing = Rightsizing::Packing{.before = PlanOption(setting, setting.policy, {})};
  const std::size_t overfull_before = CountOverfull(setting.cluster);

  TrialRequests trial(setting.cluster);
  for (const usage::Workload& workload : workloads) {
    std::vector<usage::Recommendation> recommendations = Recommend(workload, usage, {.now = at});
    trial.Change(workload, ChangesIn(recommendations));
    AddContainers(setting.cluster, workload, std::move(recommendations), usage, result);
  }
  std::ranges::stable_sort(result.containers, std::greater(), [](const auto& container) {
    return std::pair(container.requested != container.recommended,
                     std::abs(container.hourly_excess));
  });
  if (!result.packing) return result;

  Rightsizing::Packing& packing = *result.packing;
  packing.after = trial.empty() ? packing.before : PlanOption(setting, setting.policy, {});
  packing.overfull_nodes =
      std::max(CountOverfull(setting.cluster), overfull_before) - overfull_before;
  ShareSaving(packing.hourly_saving(), result.containers);
  return result;
}

std::size_t AddRightsizing(const planner::Setting& setting,
                           std::span<const usage::Workload> workloads, const usage::Usage& usage,
                           Plan& plan) {
  std::size_t known_pods = 0;
  TrialRequests trial(setting.cluster);
  for (const usage::Workload& workload : workloads) {
    const std::vector<usage::Recommendation> recommendations = Recommend(
        workload, usage, {.now = setting.request.circumstances.now, .trusts_one_sample = true});
    if (std::ranges::none_of(recommendations, &usage::Recommendation::known)) continue;
    known_pods += workload.pods.size();
    const ContainerRequests changes = ChangesIn(recommendations);
    trial.Change(workload, changes);
    if (Oversized entry = Compare(setting.cluster, workload, changes); entry.hourly_cost > 0)
      plan.oversized.push_back(std::move(entry));
  }
  if (plan.oversized.empty()) return known_pods;
  std::ranges::stable_sort(plan.oversized, std::greater(), &Oversized::hourly_cost);

  const bool on_top = !plan.options.empty();
  Option option = PlanOption(
      setting,
      on_top ? WithPreset(setting.policy, moves::Policy::Preset::kRecommended) : setting.policy,
      on_top ? plan.options[0].fields : std::vector<Option::Field>());
  option.name = on_top ? "Recommended, with requests cut to use" : "Requests cut to use";
  option.cuts_requests = true;
  plan.options.push_back(std::move(option));
  return known_pods;
}

}  // namespace stowage::advice
