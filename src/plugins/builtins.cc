#include "plugins/builtins.h"

#include <algorithm>

namespace stowage::plugins {
namespace {

template <typename Phase>
void AddIfTakesPart(Plugin& plugin, Point point, std::vector<Point>& points) {
  if (dynamic_cast<Phase*>(&plugin) != nullptr) points.push_back(point);
}

void EnableEverywhere(const BuiltinInfo& plugin, std::int32_t weight, ProfileSpec& spec) {
  for (const Point point : plugin.points)
    spec.at(point).push_back({std::string(plugin.name), weight});
}

}  // namespace

std::span<const BuiltinInfo> Builtins() {
  using enum Point;
  const auto both = {kPreFilter, kFilter, kPreScore, kScore};
  static const std::vector<BuiltinInfo> builtins = {
      {"SchedulingGates", {kPreEnqueue}},
      {"PrioritySort", {kQueueSort}},
      {"NodeUnschedulable", {kFilter}, 1, true, MakeNodeUnschedulableFilter},
      {"NodeName", {kFilter}, 1, true, MakeNodeNameFilter},
      {"TaintToleration",
       {kFilter, kPreScore, kScore},
       3,
       true,
       MakeTaintTolerationFilter,
       MakeTaintTolerationScorer},
      {"NodeAffinity", both, 2, true, MakeNodeAffinityFilter, MakeNodeAffinityScorer},
      {"NodePorts", {kPreFilter, kFilter}, 1, true, MakeNodePortsFilter},
      {"NodeResourcesFit", both, 1, true, MakeNodeResourcesFitFilter, MakeNodeResourcesFitScorer},
      {"VolumeRestrictions", {kPreFilter, kFilter}, 1, true, MakeVolumeRestrictionsFilter},
      {"NodeVolumeLimits", {kPreFilter, kFilter}, 1, true, MakeNodeVolumeLimitsFilter},
      {"VolumeBinding",
       {kPreFilter, kFilter, kPreScore, kScore, kReserve, kPreBind},
       1,
       true,
       MakeVolumeBindingFilter},
      {"VolumeZone", {kPreFilter, kFilter}, 1, true, MakeVolumeZoneFilter},
      {"PodTopologySpread", both, 2, true, MakePodTopologySpreadFilter,
       MakePodTopologySpreadScorer},
      {"InterPodAffinity", both, 2, true, MakeInterPodAffinityFilter, MakeInterPodAffinityScorer},
      {"DynamicResources",
       {kPreEnqueue, kPreFilter, kFilter, kPostFilter, kScore, kReserve, kPreBind},
       2,
       true,
       MakeDynamicResourcesFilter,
       MakeDynamicResourcesScorer},
      {"NodeDeclaredFeatures", {kPreFilter, kFilter}, 1, true, MakeNodeDeclaredFeaturesFilter},
      {"DefaultPreemption", {kPreEnqueue, kPostFilter}},
      {"NodeResourcesBalancedAllocation",
       {kPreScore, kScore},
       1,
       true,
       nullptr,
       MakeBalancedAllocationScorer},
      {"ImageLocality", {kScore}, 1, true, nullptr, MakeImageLocalityScorer},
      {"DefaultBinder", {kBind}},
      {"DatasetLocality", both, 2, false, MakeDatasetLocalityFilter, MakeDatasetLocalityScorer},
      {"Pack", {kPreScore, kScore}, 1, false, nullptr, MakePackScorer},
      // Known by name: gangs are placed whole whether or not these are listed.
      {"Coscheduling",
       {kPreEnqueue, kQueueSort, kPreFilter, kPostFilter, kReserve, kPermit, kPostBind},
       1,
       false},
      {"GangScheduling", {kPreEnqueue, kPermit}, 1, false},
      {"TopologyPlacementGenerator", {}, 1, false},
      {"PodGroupPodsCount", {}, 1, false},
  };
  return builtins;
}

bool YieldsItsName(std::string_view builtin) {
  return builtin == "NodeDeclaredFeatures" || builtin == "Coscheduling" ||
         builtin == "GangScheduling" || builtin == "TopologyPlacementGenerator" ||
         builtin == "PodGroupPodsCount";
}

std::vector<Point> PointsOf(Plugin& plugin) {
  std::vector<Point> points;
  AddIfTakesPart<PreEnqueuePlugin>(plugin, Point::kPreEnqueue, points);
  AddIfTakesPart<QueueSortPlugin>(plugin, Point::kQueueSort, points);
  AddIfTakesPart<PreFilterPlugin>(plugin, Point::kPreFilter, points);
  AddIfTakesPart<FilterPlugin>(plugin, Point::kFilter, points);
  AddIfTakesPart<PostFilterPlugin>(plugin, Point::kPostFilter, points);
  AddIfTakesPart<PreScorePlugin>(plugin, Point::kPreScore, points);
  AddIfTakesPart<ScorePlugin>(plugin, Point::kScore, points);
  AddIfTakesPart<ReservePlugin>(plugin, Point::kReserve, points);
  AddIfTakesPart<PermitPlugin>(plugin, Point::kPermit, points);
  AddIfTakesPart<PreBindPlugin>(plugin, Point::kPreBind, points);
  AddIfTakesPart<BindPlugin>(plugin, Point::kBind, points);
  AddIfTakesPart<PostBindPlugin>(plugin, Point::kPostBind, points);
  return points;
}

ProfileSpec UpstreamProfile(std::string name) {
  ProfileSpec spec = {std::move(name)};
  for (const BuiltinInfo& plugin : Builtins()) {
    if (plugin.upstream_default) EnableEverywhere(plugin, plugin.weight, spec);
  }
  return spec;
}

ProfileSpec StowageProfile() {
  // With ten times their usual weights, what a pod prefers outranks what Pack prefers.
  constexpr std::int32_t kPreferenceFactor = 10;
  ProfileSpec spec = {"stowage"};
  for (const BuiltinInfo& plugin : Builtins()) {
    if (!plugin.upstream_default && plugin.make_scorer == nullptr) continue;
    EnableEverywhere(plugin, plugin.weight == 1 ? 1 : plugin.weight * kPreferenceFactor, spec);
  }
  for (const Point point : {Point::kPreScore, Point::kScore}) {
    std::erase_if(spec.at(point), [](const PluginRef& plugin) {
      return plugin.name.starts_with("NodeResources") || plugin.name == "ImageLocality";
    });
  }
  spec.spread.system_defaults = false;
  return spec;
}

}  // namespace stowage::plugins
