// Old plugin names are converted in a file of any version, since guides mix them freely.

#include <algorithm>
#include <functional>
#include <utility>

#include <boost/json/array.hpp>
#include <fmt/format.h>

#include "config/profile_draft.h"

namespace stowage::config {
namespace {

using plugins::Point;

constexpr std::string_view kFitPlugin = "NodeResourcesFit";
constexpr std::string_view kLeastAllocatedPlugin = "NodeResourcesLeastAllocated";

struct ResourceScorer {
  std::string_view plugin;
  std::string_view strategy;
};

// Where several are enabled, the last one here wins.
constexpr std::array<ResourceScorer, 3> kResourceScorers = {{
    {kLeastAllocatedPlugin, "LeastAllocated"},
    {"RequestedToCapacityRatio", "RequestedToCapacityRatio"},
    {"NodeResourcesMostAllocated", "MostAllocated"},
}};

struct RemovedPlugin {
  std::string_view name;
  std::string_view successor;  ///< Empty if nothing does its work.
};

constexpr std::array<RemovedPlugin, 10> kRemovedPlugins = {{
    {"SelectorSpread", "PodTopologySpread"},
    {"DefaultPodTopologySpread", "PodTopologySpread"},
    {"EBSLimits", "NodeVolumeLimits"},
    {"GCEPDLimits", "NodeVolumeLimits"},
    {"AzureDiskLimits", "NodeVolumeLimits"},
    {"CinderLimits", "NodeVolumeLimits"},
    {"NodeLabel", "NodeAffinity"},
    {"NodePreferAvoidPods", ""},
    {"NodeResourceLimits", ""},
    {"ServiceAffinity", ""},
}};

std::optional<PluginEntry> TakeEntry(std::vector<PluginEntry>& entries, std::string_view name) {
  const auto found = std::ranges::find(entries, name, &PluginEntry::name);
  if (found == entries.end()) return std::nullopt;
  PluginEntry entry = std::move(*found);
  entries.erase(found);
  return entry;
}

std::optional<PluginArgs> TakeArgs(ProfileDraft& draft, std::string_view name) {
  const auto found = std::ranges::find(draft.args, name, &PluginArgs::name);
  if (found == draft.args.end()) return std::nullopt;
  PluginArgs args = std::move(*found);
  draft.args.erase(found);
  return args;
}

boost::json::object& ArgsToEdit(ProfileDraft& draft, std::string_view name, const Field& origin) {
  const auto found = std::ranges::find(draft.args, name, &PluginArgs::name);
  if (found != draft.args.end()) return found->args.get_object();
  draft.args.push_back({std::string(name), boost::json::object{}, origin});
  return draft.args.back().args.get_object();
}

boost::json::object StrategyOf(const ResourceScorer& scorer, const std::optional<PluginArgs>& old) {
  boost::json::object strategy = {{"type", scorer.strategy}};
  if (!old) return strategy;
  const Field args = old->field();
  args.Allow({"resources", "shape"});
  if (args["resources"]) strategy["resources"] = args["resources"].json();
  if (args["shape"]) {
    strategy["requestedToCapacityRatio"].emplace_object()["shape"] = args["shape"].json();
  }
  return strategy;
}

// The three resource scorers became strategies of NodeResourcesFit.
void UpgradeResourceScorers(ProfileDraft& draft) {
  PluginSet& score = draft.at(Point::kScore);
  const bool least_off = score.Disables(kLeastAllocatedPlugin) || score.Disables(kFitPlugin) ||
                         draft.multi_point.Disables(kLeastAllocatedPlugin);
  for (const ResourceScorer& scorer : kResourceScorers) {
    const bool was_default = scorer.plugin == kLeastAllocatedPlugin;
    std::optional<PluginEntry> off = TakeEntry(score.disabled, scorer.plugin);
    if (!off) off = TakeEntry(draft.multi_point.disabled, scorer.plugin);
    if (off && was_default && !score.Disables(kFitPlugin)) {
      score.disabled.push_back({std::string(kFitPlugin), 0, off->origin});
    }

    std::optional<PluginEntry> on = TakeEntry(score.enabled, scorer.plugin);
    if (!on) on = TakeEntry(draft.multi_point.enabled, scorer.plugin);
    const std::optional<PluginArgs> args = TakeArgs(draft, scorer.plugin);
    const bool tuned_default = args && was_default && !least_off;
    if (!on && !tuned_default) {
      if (args) args->origin.Ignore(fmt::format("{} is not enabled at score", scorer.plugin));
      continue;
    }

    const Field origin = on ? on->origin : args->origin;
    const bool displaces =
        TakeEntry(score.enabled, kFitPlugin).has_value() || (!was_default && !least_off);
    origin.Warn(fmt::format("{} is now the {} strategy of NodeResourcesFit; converted{}",
                            scorer.plugin, scorer.strategy,
                            displaces ? ", and it replaces the other resource scorer" : ""));
    TakeEntry(score.disabled, kFitPlugin);
    score.enabled.push_back({std::string(kFitPlugin), on ? on->weight : 0, origin});
    ArgsToEdit(draft, kFitPlugin, args ? args->origin : draft.origin)["scoringStrategy"] =
        StrategyOf(scorer, args);
  }
}

boost::json::array LabelConditions(const Field& present, const Field& absent) {
  boost::json::array conditions;
  for (const std::string& key : present.Texts()) {
    conditions.emplace_back(boost::json::object{{"key", key}, {"operator", "Exists"}});
  }
  for (const std::string& key : absent.Texts()) {
    conditions.emplace_back(boost::json::object{{"key", key}, {"operator", "DoesNotExist"}});
  }
  return conditions;
}

// NodeLabel's lists of labels became NodeAffinity's addedAffinity.
void UpgradeNodeLabel(ProfileDraft& draft) {
  const auto enabled_at = [&](Point point) {
    return draft.at(point).Enables("NodeLabel") != nullptr ||
           draft.multi_point.Enables("NodeLabel") != nullptr;
  };
  if (!enabled_at(Point::kFilter) && !enabled_at(Point::kScore)) return;
  const std::optional<PluginArgs> old = TakeArgs(draft, "NodeLabel");
  if (!old) return;
  const Field args = old->field();
  args.Allow(
      {"presentLabels", "absentLabels", "presentLabelsPreference", "absentLabelsPreference"});

  boost::json::object added;
  const boost::json::array required = LabelConditions(args["presentLabels"], args["absentLabels"]);
  if (enabled_at(Point::kFilter) && !required.empty()) {
    boost::json::array& terms = added["requiredDuringSchedulingIgnoredDuringExecution"]
                                    .emplace_object()["nodeSelectorTerms"]
                                    .emplace_array();
    terms.emplace_back(boost::json::object{{"matchExpressions", required}});
  }
  boost::json::array preferred;
  for (const boost::json::value& condition :
       LabelConditions(args["presentLabelsPreference"], args["absentLabelsPreference"])) {
    boost::json::object term = {{"weight", 1}};
    term["preference"].emplace_object()["matchExpressions"].emplace_array().push_back(condition);
    preferred.emplace_back(std::move(term));
  }
  if (enabled_at(Point::kScore) && !preferred.empty()) {
    added["preferredDuringSchedulingIgnoredDuringExecution"] = std::move(preferred);
  }
  if (!ArgsToEdit(draft, "NodeAffinity", old->origin).emplace("addedAffinity", added).second) {
    old->origin.Fail("NodeLabel is gone; move its labels into NodeAffinity's addedAffinity");
  }
}

void DropRemovedPlugin(const RemovedPlugin& removed, PluginSet& set, const PluginSet& multi_point) {
  if (const auto off = TakeEntry(set.disabled, removed.name)) {
    off->origin.Warn(fmt::format(
        "{} no longer exists, so there is nothing to disable{}", removed.name,
        removed.successor.empty() ? "" : fmt::format("; {} does its work", removed.successor)));
  }
  const auto on = TakeEntry(set.enabled, removed.name);
  if (!on) return;
  if (removed.name == "ServiceAffinity") {
    on->origin.Fail("ServiceAffinity is not implemented; give the pods podAffinity in its place");
  } else if (removed.successor.empty()) {
    on->origin.Warn(fmt::format("{} no longer exists, and is left out", removed.name));
  } else {
    on->origin.Warn(
        fmt::format("{} is now part of {}; converted", removed.name, removed.successor));
    const bool off = set.Disables(removed.successor) || multi_point.Disables(removed.successor);
    if (off && set.Enables(removed.successor) == nullptr) {
      set.enabled.push_back({std::string(removed.successor), on->weight, on->origin});
    }
  }
}

// Until v1beta3 these three weighed 1.
void KeepOldWeights(ProfileDraft& draft) {
  for (const char* name : {"TaintToleration", "NodeAffinity", "InterPodAffinity"}) {
    PluginSet& all = draft.multi_point;
    const bool scores = !all.Disables(name) && !draft.at(Point::kScore).Disables(name);
    if (scores && all.Enables(name) == nullptr) all.enabled.push_back({name, 1, draft.origin});
  }
}

}  // namespace

void UpgradeToV1(ProfileDraft& draft, ConfigVersion version) {
  UpgradeResourceScorers(draft);
  UpgradeNodeLabel(draft);
  for (const RemovedPlugin& removed : kRemovedPlugins) {
    DropRemovedPlugin(removed, draft.multi_point, draft.multi_point);
    for (PluginSet& set : draft.points) DropRemovedPlugin(removed, set, draft.multi_point);
    if (const auto args = TakeArgs(draft, removed.name)) {
      args->origin.Ignore(fmt::format("{} no longer exists", removed.name));
    }
  }
  if (version <= ConfigVersion::kV1beta2) KeepOldWeights(draft);

  // In v1beta1, listing constraints was enough to choose them.
  const PluginArgs* spread = draft.ArgsOf("PodTopologySpread");
  if (version == ConfigVersion::kV1beta1 && spread != nullptr &&
      !spread->field()["defaultConstraints"].Items().empty()) {
    ArgsToEdit(draft, "PodTopologySpread", draft.origin).emplace("defaultingType", "List");
  }
}

}  // namespace stowage::config
