// A policy's `repairs`. Their arguments have the descheduler's names.

#include <algorithm>
#include <chrono>
#include <ranges>

#include <boost/json/array.hpp>
#include <fmt/format.h>

#include "config/policy_formats.h"

namespace stowage::config {
namespace {

using moves::RepairPolicy;

/// A repair, and the arguments that it takes beside those that choose its pods.
struct RepairFormat {
  std::string_view name;
  Words arguments;
};

const std::vector<RepairFormat>& RepairFormats() {
  static const std::vector<RepairFormat> kFormats = {
      {moves::kNodeTaints, {"includedTaints", "excludedTaints", "includePreferNoSchedule"}},
      {moves::kNodeAffinity, {"nodeAffinityType"}},
      {moves::kPodAntiAffinity},
      {moves::kTopologySpread, {"constraints"}},
      {moves::kDuplicatesRepair, {"excludeOwnerKinds"}},
      {moves::kBalanceRepair,
       {"thresholds", "targetThresholds", "useDeviationThresholds", "numberOfNodes",
        "evictionLimits"}},
      {moves::kPendingPodsRepair},
      {moves::kHotNodes, {"thresholds", "targetThresholds", "numberOfNodes", "evictionLimits"}},
      {moves::kDriftRepair},
      {moves::kPodLifetime,
       {"maxPodLifeTimeSeconds", "states", "conditions", "exitCodes", "ownerKinds",
        "includingInitContainers", "includingEphemeralContainers", "includingBarePods"}},
      {moves::kTooManyRestarts, {"podRestartThreshold", "states", "includingInitContainers"}},
      {moves::kFailedPods,
       {"minPodLifetimeSeconds", "reasons", "exitCodes", "excludeOwnerKinds",
        "includingInitContainers", "includingBarePods"}},
  };
  return kFormats;
}

// How each type of argument is read, and written.

void ReadValue(const Field& field, bool& value) { value = field.Flag(); }
void ReadValue(const Field& field, std::int32_t& value) { value = field.Int(0); }
void ReadValue(const Field& field, std::vector<std::string>& value) { value = field.Texts(); }
void ReadValue(const Field& field, Selector& value) { value = ReadSelector(field); }
void ReadValue(const Field& field, moves::Percentages& value) { value = ReadPercentages(field); }
void ReadValue(const Field& field, std::optional<std::int32_t>& value) {
  value = ReadOptionalInt(field, Field::kMinInt);
}
void ReadValue(const Field& field, std::optional<Duration>& value) {
  if (field) value = std::chrono::seconds(field.Int(0));
}
void ReadValue(const Field& field, std::vector<std::int32_t>& value) {
  for (const Field& item : field.Items()) value.push_back(item.Int(0, Field::kMinInt));
}
void ReadValue(const Field& field, std::vector<moves::ConditionFilter>& value) {
  for (const Field& item : field.Items()) {
    item.Allow({"type", "status", "reason", "minTimeSinceLastTransitionSeconds"});
    moves::ConditionFilter filter = {item["type"].Text(), "", item["reason"].Text()};
    // YAML reads a bare True as a boolean.
    const Field status = item["status"];
    filter.status =
        status && status.json().is_bool()
            ? (status.Flag() ? "True" : "False")
            : status.Choice("", {{"True", "True"}, {"False", "False"}, {"Unknown", "Unknown"}});
    ReadValue(item["minTimeSinceLastTransitionSeconds"], filter.min_age);
    if (filter == moves::ConditionFilter()) field.Fail("has an entry that any condition matches");
    value.push_back(std::move(filter));
  }
}

boost::json::value ValueToJson(bool value) { return value; }
boost::json::value ValueToJson(std::int32_t value) { return value; }
boost::json::value ValueToJson(const std::string& value) { return boost::json::string(value); }
boost::json::value ValueToJson(const Selector& value) { return SelectorToJson(value); }
boost::json::value ValueToJson(const moves::Percentages& value) { return PercentagesToJson(value); }
boost::json::value ValueToJson(Duration value) { return value / std::chrono::seconds(1); }
boost::json::value ValueToJson(const moves::ConditionFilter& filter) {
  boost::json::object json;
  if (!filter.type.empty()) json["type"] = filter.type;
  if (!filter.status.empty()) json["status"] = filter.status;
  if (!filter.reason.empty()) json["reason"] = filter.reason;
  if (filter.min_age) json["minTimeSinceLastTransitionSeconds"] = ValueToJson(*filter.min_age);
  return json;
}
template <typename T>
boost::json::value ValueToJson(const std::optional<T>& value) {
  return value ? ValueToJson(*value) : boost::json::value();
}
template <typename T>
boost::json::value ValueToJson(const std::vector<T>& values) {
  boost::json::array list;
  for (const T& value : values) list.push_back(ValueToJson(value));
  return list;
}

struct RepairArgument {
  std::string_view key;
  void (*read)(const Field&, RepairPolicy&);
  boost::json::value (*write)(const RepairPolicy&);
};

template <auto kMember>
RepairArgument PlainArgument(std::string_view key) {
  return {key, [](const Field& field, RepairPolicy& repair) { ReadValue(field, repair.*kMember); },
          [](const RepairPolicy& repair) { return ValueToJson(repair.*kMember); }};
}

template <auto kIncluded, auto kExcluded>
RepairArgument IncludeOrExclude(std::string_view key) {
  return {key,
          [](const Field& field, RepairPolicy& repair) {
            field.Allow({"include", "exclude"});
            repair.*kIncluded = field["include"].Texts();
            repair.*kExcluded = field["exclude"].Texts();
          },
          [](const RepairPolicy& repair) -> boost::json::value {
            boost::json::object json;
            if (!(repair.*kIncluded).empty()) json["include"] = ValueToJson(repair.*kIncluded);
            if (!(repair.*kExcluded).empty()) json["exclude"] = ValueToJson(repair.*kExcluded);
            return json;
          }};
}

moves::Percentages ReadPercentagesOfUse(const Field& field) {
  boost::json::value measured = boost::json::object();
  for (const auto& [resource, value] : field.Entries()) {
    if (value && (resource == engine::kCpu || resource == engine::kMemory)) {
      measured.get_object()[resource] = value.json();
    } else {
      value.Ignore("HotNodes goes only by the use of cpu and memory");
    }
  }
  return ReadPercentages(field.Holding(measured));
}

/// Of what pods request for `Balance`, and of what they use for `HotNodes`.
template <auto kRequested, auto kUsed>
RepairArgument Thresholds(std::string_view key) {
  return {
      key,
      [](const Field& field, RepairPolicy& repair) {
        if (repair.name != moves::kHotNodes) return ReadValue(field, repair.*kRequested);
        repair.*kUsed = ReadPercentagesOfUse(field);
      },
      [](const RepairPolicy& repair) {
        return ValueToJson(repair.name == moves::kHotNodes ? repair.*kUsed : repair.*kRequested);
      }};
}

/// The words for what pods require, and for what they prefer.
Words StrengthsOf(const RepairPolicy& repair) {
  if (repair.name == moves::kTopologySpread) return {"DoNotSchedule", "ScheduleAnyway"};
  return {"requiredDuringSchedulingIgnoredDuringExecution",
          "preferredDuringSchedulingIgnoredDuringExecution"};
}

void ReadStrengths(const Field& field, RepairPolicy& repair) {
  repair.required = field.Items().empty();
  for (const Field& word : field.Items())
    (word.IndexIn(StrengthsOf(repair)) == 1 ? repair.preferred : repair.required) = true;
}

boost::json::value StrengthsToJson(const RepairPolicy& repair) {
  boost::json::array words;
  if (repair.required) words.emplace_back(StrengthsOf(repair)[0]);
  if (repair.preferred) words.emplace_back(StrengthsOf(repair)[1]);
  return words;
}

void ReadStates(const Field& field, RepairPolicy& repair) {
  Words known = {"Running", "CrashLoopBackOff"};
  if (repair.name == moves::kPodLifetime) {
    known.insert(known.end(), {"Pending",
                               "Succeeded",
                               "Failed",
                               "Unknown",
                               "NodeAffinity",
                               "NodeLost",
                               "Shutdown",
                               "UnexpectedAdmissionError",
                               "PodInitializing",
                               "ContainerCreating",
                               "ImagePullBackOff",
                               "CreateContainerConfigError",
                               "ErrImagePull",
                               "CreateContainerError",
                               "InvalidImageName",
                               "OOMKilled",
                               "Error",
                               "Completed",
                               "DeadlineExceeded",
                               "Evicted",
                               "ContainerCannotRun",
                               "StartError"});
  }
  for (const Field& item : field.Items()) {
    if (item.IndexIn(known)) repair.states.push_back(item.Text());
  }
}

const RepairArgument& ArgumentNamed(std::string_view key) {
  using R = RepairPolicy;
  static const std::vector<RepairArgument> kArguments = {
      IncludeOrExclude<&R::namespaces, &R::excluded_namespaces>("namespaces"),
      PlainArgument<&R::pod_selector>("labelSelector"),
      PlainArgument<&R::namespace_selector>("namespaceLabelSelector"),
      PlainArgument<&R::priority_threshold>("priorityThreshold"),
      IncludeOrExclude<&R::owner_kinds, &R::excluded_owner_kinds>("ownerKinds"),
      PlainArgument<&R::excluded_owner_kinds>("excludeOwnerKinds"),
      PlainArgument<&R::included_taints>("includedTaints"),
      PlainArgument<&R::excluded_taints>("excludedTaints"),
      PlainArgument<&R::preferred>("includePreferNoSchedule"),
      {"nodeAffinityType", ReadStrengths, StrengthsToJson},
      {"constraints", ReadStrengths, StrengthsToJson},
      Thresholds<&R::thresholds, &R::use_thresholds>("thresholds"),
      Thresholds<&R::target_thresholds, &R::use_target_thresholds>("targetThresholds"),
      PlainArgument<&R::from_mean>("useDeviationThresholds"),
      PlainArgument<&R::low_nodes>("numberOfNodes"),
      {"evictionLimits",
       [](const Field& field, R& repair) {
         field.Allow({"node"});
         repair.max_evictions_per_node = ReadOptionalInt(field["node"]);
       },
       [](const R& repair) -> boost::json::value {
         return boost::json::object{{"node", ValueToJson(repair.max_evictions_per_node)}};
       }},
      PlainArgument<&R::min_age>("maxPodLifeTimeSeconds"),
      PlainArgument<&R::min_age>("minPodLifetimeSeconds"),
      {"podRestartThreshold",
       [](const Field& field, R& repair) { repair.min_restarts = field.Int(1, 1); },
       [](const R& repair) { return ValueToJson(repair.min_restarts); }},
      {"states", ReadStates, [](const R& repair) { return ValueToJson(repair.states); }},
      PlainArgument<&R::states>("reasons"),
      PlainArgument<&R::conditions>("conditions"),
      PlainArgument<&R::exit_codes>("exitCodes"),
      PlainArgument<&R::init_containers>("includingInitContainers"),
      PlainArgument<&R::ephemeral_containers>("includingEphemeralContainers"),
      PlainArgument<&R::bare_pods>("includingBarePods"),
  };
  return *std::ranges::find(kArguments, key, &RepairArgument::key);
}

Words AllArgumentsOf(std::string_view name) {
  Words keys = ArgumentsOf(name);
  keys.insert(keys.end(),
              {"namespaces", "labelSelector", "namespaceLabelSelector", "priorityThreshold"});
  return keys;
}

void CheckBands(const Field& item, const RepairPolicy& repair) {
  if (repair.thresholds.empty() || !std::ranges::equal(std::views::keys(repair.thresholds),
                                                       std::views::keys(repair.target_thresholds)))
    return item.Fail("thresholds and targetThresholds must name the same resources");
  for (const auto& [resource, low] : repair.thresholds) {
    if (!repair.from_mean && low > repair.target_thresholds.at(resource))
      item["thresholds"][resource].Fail("must not be above its targetThresholds");
  }
}

boost::json::value RepairToJson(const RepairPolicy& repair) {
  const RepairPolicy plain = {repair.name};
  boost::json::object json = {{"name", repair.name}};
  for (const std::string_view key : AllArgumentsOf(repair.name)) {
    const auto write = ArgumentNamed(key).write;
    if (write(repair) != write(plain)) json[key] = write(repair);
  }
  return json.size() == 1 ? json["name"] : boost::json::value(json);
}

}  // namespace

Words ArgumentsOf(std::string_view repair) {
  return std::ranges::find(RepairFormats(), repair, &RepairFormat::name)->arguments;
}

void ReadArguments(const Field& item, const Words& keys, RepairPolicy& repair) {
  for (const std::string_view key : keys) {
    if (item[key]) ArgumentNamed(key).read(item[key], repair);
  }
}

void CompleteRepair(const Field& item, RepairPolicy& repair) {
  if (repair.name == moves::kBalanceRepair) CheckBands(item, repair);
  if (repair.min_age) return;
  if (repair.name == moves::kFailedPods) repair.min_age = std::chrono::hours(1);
  if (repair.name == moves::kPodLifetime && repair.states.empty() && repair.conditions.empty() &&
      repair.exit_codes.empty())
    repair.min_age = std::chrono::days(7);
}

void ReadRepairs(const Field& list, moves::Policy& policy) {
  Words names;
  for (const RepairFormat& format : RepairFormats()) names.push_back(format.name);
  for (const Field& item : list.Items()) {
    const bool is_map = item && item.json().is_object();
    const Field name = is_map ? item["name"] : item;
    if (!name) (is_map ? item : list).Fail("needs the name of a repair");
    if (!name.IndexIn(names)) continue;
    RepairPolicy& repair = policy.repairs.emplace_back(RepairPolicy{name.Text()});
    if (is_map && repair.name == moves::kDriftRepair) item.Allow({"name"});
    if (is_map) {
      Words keys = AllArgumentsOf(repair.name);
      ReadArguments(item, keys, repair);
      keys.emplace_back("name");
      item.Allow(keys);
    }
    CompleteRepair(item, repair);
    if (repair.preferred && policy.preferences != moves::Policy::Handling::kKeep)
      item.Fail("mends preferences, which `preferences: Evict` would give up again; drop one");
  }
}

boost::json::array RepairsToJson(const std::vector<moves::RepairPolicy>& repairs) {
  boost::json::array list;
  for (const RepairPolicy& repair : repairs) list.push_back(RepairToJson(repair));
  return list;
}

}  // namespace stowage::config
