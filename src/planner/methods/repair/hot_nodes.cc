#include <algorithm>
#include <utility>

#include "engine/state/node_loads.h"
#include "planner/methods/repair/strategies.h"

namespace stowage::planner {
namespace {

using engine::DayLoad;

// The busiest replica's week would make nodes look hot that never were.
DayLoad LastDayOf(const engine::Cluster& cluster, engine::PodId id) {
  const engine::Pod& pod = cluster.pod(id);
  if (const engine::Load* load = FindLoad(cluster, id)) {
    if (const auto own = load->last_day.find(pod.name); own != load->last_day.end())
      return own->second;
  }
  return LoadOf(cluster, id, *pod.shape);
}

DayLoad LastDayOn(const engine::Cluster& cluster, engine::NodeIndex node) {
  DayLoad sum;
  for (const engine::PodId pod : cluster.PodsOn(node)) sum.Add(LastDayOf(cluster, pod));
  return sum;
}

/// How much of what `sum` has beyond `limits` is in `part`: in shares of the node, over all hours.
double HeatIn(const DayLoad& part, const DayLoad& sum, const engine::Node& node,
              const moves::Percentages& limits) {
  double heat = 0;
  for (const auto& [resource, by_hour] :
       {std::pair(engine::kCpu, &DayLoad::cpu), std::pair(engine::kMemory, &DayLoad::memory)}) {
    const std::int64_t room = node.allocatable.Get(resource);
    const std::int64_t limit = moves::UseAllowed(limits, node, resource);
    for (std::size_t hour = 0; room > 0 && hour < DayLoad::kHours; ++hour) {
      const std::int64_t excess = std::max<std::int64_t>((sum.*by_hour)[hour] - limit, 0);
      heat +=
          static_cast<double>(std::min((part.*by_hour)[hour], excess)) / static_cast<double>(room);
    }
  }
  return heat;
}

bool HasEnoughIdleNodes(const Survey& survey, const moves::RepairPolicy& repair) {
  if (repair.use_thresholds.empty()) return true;
  std::int32_t idle = 0;
  for (const engine::NodeIndex node : survey.problem.receivers) {
    const DayLoad sum = LastDayOn(survey.cluster, node);
    idle += HeatIn(sum, sum, survey.cluster.node(node), repair.use_thresholds) == 0 ? 1 : 0;
  }
  return idle > repair.low_nodes;
}

}  // namespace

// The rules HotNode and HotNodes keep each destination cool, so no pod moves on from there.
void MendHotNodes(Survey& survey, const moves::RepairPolicy& repair) {
  const engine::Cluster& cluster = survey.cluster;
  if (cluster.table<engine::Load>().empty() || !HasEnoughIdleNodes(survey, repair)) return;
  for (const engine::NodeIndex node : cluster.NodesByName()) {
    DayLoad sum = LastDayOn(cluster, node);
    const auto heat_of = [&](TenantId pod) {
      return HeatIn(LastDayOf(cluster, survey.SubjectOf(pod).id), sum, cluster.node(node),
                    repair.use_target_thresholds);
    };
    if (HeatIn(sum, sum, cluster.node(node), repair.use_target_thresholds) == 0) continue;

    // Within a priority, those that relieve it most go first, so that few have to.
    std::vector<TenantId> pods = survey.SuspectsOn(node);
    std::ranges::stable_sort(pods, {}, [&](TenantId pod) {
      return std::pair(survey.SubjectOf(pod).pod->shape->priority, -heat_of(pod));
    });
    for (const TenantId pod : pods) {
      if (heat_of(pod) > 0 && survey.MayLose(node) &&
          survey.Mend(pod, survey.problem.receivers, Survey::KeptBy::kSteering))
        sum.Add(LastDayOf(cluster, survey.SubjectOf(pod).id), -1);
    }
    const auto hottest = std::ranges::max_element(
        pods, {}, [&](TenantId pod) { return survey.Concerns(pod) ? heat_of(pod) : 0; });
    if (hottest != pods.end() && survey.Concerns(*hottest) && heat_of(*hottest) > 0 &&
        survey.MayLose(node))
      survey.GiveUp(survey.SubjectOf(*hottest).id);
  }
}

}  // namespace stowage::planner
