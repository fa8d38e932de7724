#include <algorithm>
#include <chrono>

#include <fmt/format.h>

#include "config/profile_draft.h"

namespace stowage::config {
namespace {

using plugins::ProfileSpec;

void ReadResourceWeights(const Field& list, std::int32_t max_weight,
                         std::vector<plugins::ResourceWeight>& weights) {
  const std::vector<Field> items = list.Items();
  if (!items.empty()) weights.clear();
  for (const Field& item : items) {
    item.Allow({"name", "weight"});
    weights.push_back(
        {item["name"].RequiredText(), std::max(item["weight"].Int(1, 0, max_weight), 1)});
  }
}

std::vector<plugins::ShapePoint> ReadShape(const Field& list) {
  std::vector<plugins::ShapePoint> shape;
  for (const Field& item : list.Items()) {
    item.Allow({"utilization", "score"});
    const plugins::ShapePoint point = {item["utilization"].Int(0, 0, 100),
                                       item["score"].Int(0, 0, 10)};
    if (!shape.empty() && point.utilization <= shape.back().utilization) {
      item["utilization"].Fail("must be greater than that of the point before it");
    }
    shape.push_back(point);
  }
  return shape;
}

void ReadFitArgs(const Field& args, ProfileSpec& spec) {
  using Strategy = plugins::FitArgs::Strategy;
  plugins::FitArgs& fit = spec.fit;
  args.Allow({"scoringStrategy", "ignoredResources", "ignoredResourceGroups"});
  fit.ignored_resources = args["ignoredResources"].Texts();
  fit.ignored_resource_groups = args["ignoredResourceGroups"].Texts();
  for (const std::string& group : fit.ignored_resource_groups) {
    if (group.find('/') == std::string::npos) continue;
    args["ignoredResourceGroups"].Fail("a group is the part of a resource's name before the \"/\"");
  }

  const Field strategy = args["scoringStrategy"];
  strategy.Allow({"type", "resources", "requestedToCapacityRatio"});
  fit.strategy = strategy["type"].Choice(
      fit.strategy, {{"LeastAllocated", Strategy::kLeastAllocated},
                     {"MostAllocated", Strategy::kMostAllocated},
                     {"RequestedToCapacityRatio", Strategy::kRequestedToCapacityRatio}});
  ReadResourceWeights(strategy["resources"], 100, fit.resources);

  const Field ratio = strategy["requestedToCapacityRatio"];
  ratio.Allow({"shape"});
  fit.shape = ReadShape(ratio["shape"]);
  if (fit.strategy != Strategy::kRequestedToCapacityRatio) {
    ratio.Ignore("the type is not RequestedToCapacityRatio");
  } else if (fit.shape.empty()) {
    ratio["shape"].Fail("needs at least one {utilization, score}");
  }
}

void ReadBalancedArgs(const Field& args, ProfileSpec& spec) {
  args.Allow({"resources"});
  ReadResourceWeights(args["resources"], 1, spec.balanced_allocation.resources);
}

engine::NodeSelectorTerm ReadNodeTerm(const Field& term) {
  term.Allow({"matchExpressions", "matchFields"});
  return {ReadRequirements(term["matchExpressions"]), ReadRequirements(term["matchFields"])};
}

void ReadNodeAffinityArgs(const Field& args, ProfileSpec& spec) {
  constexpr std::string_view kRequired = "requiredDuringSchedulingIgnoredDuringExecution";
  constexpr std::string_view kPreferred = "preferredDuringSchedulingIgnoredDuringExecution";
  args.Allow({"addedAffinity"});
  const Field added = args["addedAffinity"];
  added.Allow({kRequired, kPreferred});
  if (const Field required = added[kRequired]) {
    required.Allow({"nodeSelectorTerms"});
    engine::NodeSelector selector;
    for (const Field& term : required["nodeSelectorTerms"].Items()) {
      selector.terms.push_back(ReadNodeTerm(term));
    }
    spec.node_affinity.required = std::move(selector);
  }
  for (const Field& item : added[kPreferred].Items()) {
    item.Allow({"weight", "preference"});
    spec.node_affinity.preferred.push_back(
        {item["weight"].Int(0, 0, 100), ReadNodeTerm(item["preference"])});
  }
}

engine::SpreadConstraint ReadDefaultConstraint(const Field& item) {
  if (item["labelSelector"]) {
    item["labelSelector"].Fail("remove it: each pod's selector comes from its Services and owner");
  }
  item.Allow({"maxSkew", "topologyKey", "whenUnsatisfiable", "minDomains", "nodeAffinityPolicy",
              "nodeTaintsPolicy", "matchLabelKeys", "labelSelector"});
  item["matchLabelKeys"].Ignore("each pod's selector comes from its Services and owner");
  if (!item["maxSkew"]) item["maxSkew"].Fail("is required");
  item["whenUnsatisfiable"].RequiredText();
  const auto honors = [&](std::string_view key, bool otherwise) {
    return item[key].Choice(otherwise, {{"Honor", true}, {"Ignore", false}});
  };
  return {.topology_key = item["topologyKey"].RequiredText(),
          .max_skew = item["maxSkew"].Int(1, 1),
          .hard = item["whenUnsatisfiable"].Choice(
              true, {{"DoNotSchedule", true}, {"ScheduleAnyway", false}}),
          .min_domains = item["minDomains"].Int(1, 1),
          .honor_node_affinity = honors("nodeAffinityPolicy", true),
          .honor_taints = honors("nodeTaintsPolicy", false)};
}

void ReadSpreadArgs(const Field& args, ProfileSpec& spec) {
  args.Allow({"defaultConstraints", "defaultingType"});
  plugins::SpreadArgs& spread = spec.spread;
  spread.system_defaults = args["defaultingType"].Choice(true, {{"System", true}, {"List", false}});
  for (const Field& item : args["defaultConstraints"].Items()) {
    spread.default_constraints.push_back(ReadDefaultConstraint(item));
  }
  if (spread.system_defaults && !spread.default_constraints.empty()) {
    args["defaultConstraints"].Fail("needs \"defaultingType: List\" beside it");
  }
}

void ReadPodAffinityArgs(const Field& args, ProfileSpec& spec) {
  args.Allow({"hardPodAffinityWeight", "ignorePreferredTermsOfExistingPods"});
  spec.inter_pod_affinity = {args["hardPodAffinityWeight"].Int(1, 0, 100),
                             args["ignorePreferredTermsOfExistingPods"].Flag()};
}

void ReadVolumeBindingArgs(const Field& args, ProfileSpec& spec) {
  args.Allow({"bindTimeoutSeconds", "shape"});
  if (args["bindTimeoutSeconds"]) {
    spec.volume_binding.bind_timeout = std::chrono::seconds(args["bindTimeoutSeconds"].Int(0));
  }
  args["shape"].Ignore("nodes are not scored by their storage capacity");
}

void ReadPreemptionArgs(const Field& args, ProfileSpec& /*spec*/) {
  args.Allow({"minCandidateNodesPercentage", "minCandidateNodesAbsolute"});
  for (const auto& [key, value] : args.Entries()) {
    value.Int(0);
    value.Ignore("every node is a candidate for preemption");
  }
}

void ReadDynamicResourcesArgs(const Field& args, ProfileSpec& spec) {
  args.Allow({"filterTimeout", "bindingTimeout"});
  args["filterTimeout"].Span({});
  args["filterTimeout"].Ignore("the search for devices is limited in steps, not in time");
  Duration& timeout = spec.dynamic_resources.binding_timeout;
  timeout = args["bindingTimeout"].Span(timeout);
}

void ReadCoschedulingArgs(const Field& args, ProfileSpec& spec) {
  args.Allow({"permitWaitingTimeSeconds", "podGroupBackoffSeconds", "podGroupRejectPercentage",
              "deniedPGExpirationTimeSeconds"});
  for (const auto& [key, value] : args.Entries()) {
    const std::int32_t number = value.Int(0);
    if (key == "permitWaitingTimeSeconds") {
      spec.gangs.timeout = std::chrono::seconds(number);
    } else {
      value.Ignore("a gang is tried whole, and again when there may be room");
    }
  }
}

using ArgsReader = void (*)(const Field&, ProfileSpec&);

constexpr std::array<std::pair<std::string_view, ArgsReader>, 9> kArgsReaders = {{
    {"NodeResourcesFit", ReadFitArgs},
    {"NodeResourcesBalancedAllocation", ReadBalancedArgs},
    {"NodeAffinity", ReadNodeAffinityArgs},
    {"PodTopologySpread", ReadSpreadArgs},
    {"InterPodAffinity", ReadPodAffinityArgs},
    {"VolumeBinding", ReadVolumeBindingArgs},
    {"DynamicResources", ReadDynamicResourcesArgs},
    {"Coscheduling", ReadCoschedulingArgs},
    {"DefaultPreemption", ReadPreemptionArgs},
}};

}  // namespace

void ReadBuiltinArgs(const PluginArgs& entry, ProfileSpec& spec) {
  for (const auto& [name, read] : kArgsReaders) {
    if (name == entry.name) return read(entry.field(), spec);
  }
  if (!entry.args.get_object().empty()) {
    entry.field().Fail(fmt::format("{} takes no arguments; remove them", entry.name));
  }
}

}  // namespace stowage::config
