#include "config/descheduler_strategies.h"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/format.h>

#include "config/policy_formats.h"

namespace stowage::config {
namespace {

struct Counterpart {
  std::string_view strategy;
  std::string_view repair;
  std::string_view group;  ///< The key under which v1alpha1 has its arguments, if any.
};

constexpr auto kCounterparts = std::to_array<Counterpart>({
    {"RemovePodsViolatingNodeTaints", moves::kNodeTaints},
    {"RemovePodsViolatingNodeAffinity", moves::kNodeAffinity},
    {"RemovePodsViolatingInterPodAntiAffinity", moves::kPodAntiAffinity},
    {"RemovePodsViolatingTopologySpreadConstraint", moves::kTopologySpread},
    {"RemoveDuplicates", moves::kDuplicatesRepair, "removeDuplicates"},
    {"LowNodeUtilization", moves::kBalanceRepair, "nodeResourceUtilizationThresholds"},
    {"PodLifeTime", moves::kPodLifetime, "podLifeTime"},
    {"RemovePodsHavingTooManyRestarts", moves::kTooManyRestarts, "podsHavingTooManyRestarts"},
    {"RemoveFailedPods", moves::kFailedPods, "failedPods"},
});

/// Something that is not there, if the profile has no entry of that name.
Field ArgsIn(const Field& profile, std::string_view plugin) {
  for (const Field& item : profile["pluginConfig"].Items()) {
    if (item["name"].Text() == plugin) return item["args"];
  }
  return profile[plugin];
}

/// Reads those that have another name in a repair, or none, and adds their keys to `known`.
void ReadRenamed(const Field& args, Words& known, moves::RepairPolicy& repair) {
  const auto take = [&](std::string_view of, std::string_view key) {
    if (repair.name == of) known.push_back(key);
    return args[key];
  };
  repair.preferred |= take(moves::kTopologySpread, "includeSoftConstraints").Flag();
  if (const Field fit = take(moves::kTopologySpread, "topologyBalanceNodeFit"); !fit.Flag(true))
    fit.Ignore("no pod is evicted without a place to land");
  if (const Field phases = take(moves::kPodLifetime, "podStatusPhases"))
    repair.states = phases.Texts();
  if (repair.name == moves::kBalanceRepair || repair.name == moves::kHotNodes) {
    known.insert(known.end(), {"evictableNamespaces", "metricsUtilization"});
    args["evictableNamespaces"].Allow({"exclude"});
    std::ranges::copy(args["evictableNamespaces"]["exclude"].Texts(),
                      std::back_inserter(repair.excluded_namespaces));
  }
}

/// LowNodeUtilization by what pods use is another repair. Adds the key that it lacks to `known`.
void ReadMetrics(const Field& metrics, Words& known, moves::RepairPolicy& repair) {
  metrics.Allow({"source", "metricsServer", "prometheus"});
  if (!metrics["metricsServer"].Flag() && metrics["source"].Text().empty() &&
      !metrics["prometheus"])
    return;
  known.emplace_back("useDeviationThresholds");
  repair.name = moves::kHotNodes;
  metrics.Warn(
      "becomes `HotNodes`, which goes by each node's busiest hour of the last day; without "
      "targetThresholds for cpu or memory, it relieves only a node whose pods have used more than "
      "it has");
  metrics["prometheus"].Ignore("Stowage reads what each pod uses from where --usage says");
}

/// Taken for shares of a node, distances from the mean would make nearly every node hot.
void DropDeviations(const Field& flag, moves::RepairPolicy& repair) {
  if (repair.name != moves::kHotNodes || !flag.Flag()) return;
  flag.Warn("HotNodes takes only shares of a node, so both thresholds are left out");
  repair.use_thresholds = repair.use_target_thresholds = {};
}

}  // namespace

std::vector<EnabledStrategy> FindOtherStrategies(const Field& root) {
  std::vector<EnabledStrategy> found;
  for (const auto& [name, strategy] : root["strategies"].Entries()) {
    if (strategy["enabled"].Flag() && name != kHighUtilization)
      found.push_back({name, strategy, strategy["params"]});
  }
  for (const Field& profile : root["profiles"].Items()) {
    std::set<std::string, std::less<>> seen;
    for (const auto& [point, set] : profile["plugins"].Entries()) {
      for (const Field& item : set["enabled"].Items()) {
        const std::string name = item.Text();
        if (name != kHighUtilization && name != kDefaultEvictor && seen.insert(name).second)
          found.push_back({name, item, ArgsIn(profile, name), ArgsIn(profile, kDefaultEvictor)});
      }
    }
  }
  return found;
}

std::optional<moves::RepairPolicy> ToRepair(const EnabledStrategy& strategy) {
  const auto counterpart = std::ranges::find(kCounterparts, strategy.name, &Counterpart::strategy);
  if (counterpart == kCounterparts.end()) {
    Words names;
    for (const Counterpart& known : kCounterparts) names.push_back(known.strategy);
    strategy.mention.Warn(
        fmt::format("{} is left out, since it is none of the descheduler's own strategies; {}",
                    strategy.name, SuggestWord(strategy.name, names)));
    return std::nullopt;
  }
  moves::RepairPolicy repair = {std::string(counterpart->repair)};
  const auto read = [&](const Field& args, Words known) {
    ReadArguments(args, ArgumentsOf(repair.name), repair);
    ReadRenamed(args, known, repair);
    std::ranges::copy(ArgumentsOf(repair.name), std::back_inserter(known));
    args.Allow(known);
  };
  Words outer = {"namespaces", "labelSelector"};
  ReadArguments(strategy.args, outer, repair);
  if (repair.name == moves::kBalanceRepair)
    ReadMetrics(strategy.args["metricsUtilization"], outer, repair);
  if (!strategy.evictor) {
    outer.insert(outer.end(), {"nodeFit", "thresholdPriority", "thresholdPriorityClassName"});
    if (!counterpart->group.empty()) {
      outer.push_back(counterpart->group);
      read(strategy.args[counterpart->group], {});
    }
  }
  read(strategy.args, outer);
  DropDeviations(strategy.args["useDeviationThresholds"], repair);
  if (repair.name == moves::kPodLifetime && !repair.min_age && repair.states.empty() &&
      repair.conditions.empty() && repair.exit_codes.empty())
    strategy.mention.Fail("needs maxPodLifeTimeSeconds, states, conditions or exitCodes");
  CompleteRepair(strategy.args ? strategy.args : strategy.mention, repair);
  return repair;
}

}  // namespace stowage::config
