#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include <absl/strings/numbers.h>
#include <boost/json/array.hpp>
#include <fmt/format.h>

#include <stowage/cron.h>

#include "config/policy.h"
#include "config/policy_formats.h"

namespace stowage::config {
namespace {

using moves::Policy;

constexpr std::string_view kPolicyApiVersion = "stowage.dev/v1";
/// Times are stored to the second, and the shortest default is a minute.
constexpr std::int32_t kLargestTimeScale = 60;

/// A field whose value is one of a few words.
struct WordField {
  std::string_view key;
  Words words;  ///< By the enumerators' values; empty for one that this field does not take.
  std::size_t (*get)(const Policy&);
  void (*set)(Policy&, std::size_t);
};

template <auto kMember>
WordField WordsFor(std::string_view key, Words words = {"Keep", "Evict"}) {
  return {key, std::move(words),
          [](const Policy& policy) { return static_cast<std::size_t>(policy.*kMember); },
          [](Policy& policy, std::size_t word) {
            policy.*kMember = static_cast<std::remove_reference_t<decltype(policy.*kMember)>>(word);
          }};
}

const std::vector<WordField>& WordFields() {
  static const std::vector<WordField> kFields = {
      WordsFor<&Policy::preset>("preset", {"Basic", "Recommended"}),
      WordsFor<&Policy::mode>("mode", {"Enforce", "Observe"}),
      WordsFor<&Policy::singletons>("singletons", {"Keep", "Evict", "Surge"}),
      WordsFor<&Policy::local_storage>("localStorage", {"Keep", "Evict", "", "Scratch"}),
      WordsFor<&Policy::system_critical>("systemCritical"),
      WordsFor<&Policy::jobs>("jobs"),
      WordsFor<&Policy::foreign_pods>("foreignPods"),
      WordsFor<&Policy::pods_with_claims>("podsWithClaims"),
      WordsFor<&Policy::pods_with_resource_claims>("podsWithResourceClaims"),
      WordsFor<&Policy::pods_without_budget>("podsWithoutBudget"),
      WordsFor<&Policy::soft_anti_affinity>("softAntiAffinity"),
      WordsFor<&Policy::preferences>("preferences"),
      WordsFor<&Policy::spread>("spread"),
      WordsFor<&Policy::platform>("platform"),
      WordsFor<&Policy::hardware>("hardware"),
      WordsFor<&Policy::spot>("spot", {"Existing", "Never", "Buy"}),
      WordsFor<&Policy::steering>("steering", {"None", "Moves", "Namespaces"}),
      WordsFor<&Policy::requests>("requests", {"Keep", "Resize"}),
      WordsFor<&Policy::deletion_cost>("podDeletionCost", {"Keep", "Set"}),
      WordsFor<&Policy::survive>("survive", {"None", "Node", "Zone"}),
      WordsFor<&Policy::replacement>("replacement", {"None", "Karpenter", "Autoscaler"}),
      WordsFor<&Policy::removal>("removal", {"Autoscaler", "DeleteNode"}),
  };
  return kFields;
}

constexpr std::array<std::pair<std::string_view, std::optional<std::int32_t> Policy::*>, 3>
    kEvictionLimitFields = {{
        {"maxEvictions", &Policy::max_evictions},
        {"maxEvictionsPerNode", &Policy::max_evictions_per_node},
        {"maxEvictionsPerNamespace", &Policy::max_evictions_per_namespace},
    }};

engine::CountOrPercent ReadNodeCount(const Field& field) {
  if (!field) return moves::NodeBudget{}.nodes;
  if (field.json().is_number()) return {field.Int(0), false};
  std::string text = field.Text();
  engine::CountOrPercent count{.percent = text.ends_with('%')};
  if (count.percent) text.pop_back();
  if (!absl::SimpleAtoi(text, &count.value) || count.value < 0 ||
      (count.percent && count.value > 100)) {
    field.Fail("must be a count such as 5, or a percentage from 0% to 100%");
  }
  return count;
}

/// Crontabs name the zone before the schedule.
void ReadWindow(const Field& item, moves::Window& window) {
  window.schedule = item["schedule"].Text();
  window.duration = item["duration"].Span({});
  window.time_zone = item["timeZone"].Text();
  if (window.schedule.empty() != (window.duration == Duration::zero()))
    return item.Fail("schedule and duration go together; give both or neither");
  if (window.schedule.empty()) {
    if (!window.time_zone.empty()) item["timeZone"].Fail("needs a schedule");
    return;
  }
  const std::size_t space = window.schedule.find(' ');
  if (window.time_zone.empty() && space != std::string::npos &&
      (window.schedule.starts_with("CRON_TZ=") || window.schedule.starts_with("TZ="))) {
    const std::size_t zone = window.schedule.find('=') + 1;
    window.time_zone = window.schedule.substr(zone, space - zone);
    window.schedule.erase(0, space + 1);
    item["schedule"].Warn(fmt::format("its zone is read as `timeZone: {}`", window.time_zone));
  }
  if (const Result<CronSchedule> in_utc = CronSchedule::Parse(window.schedule); !in_utc) {
    item["schedule"].Fail(in_utc.error().message);
  } else if (const auto local = CronSchedule::Parse(window.schedule, window.time_zone); !local) {
    item[item["timeZone"] ? "timeZone" : "schedule"].Fail(local.error().message);
  } else if (window.schedule.find("@every") != std::string::npos) {
    item["schedule"].Fail("must name times of day, as in \"0 9 * * mon-fri\"");
  }
}

/// 20 or "20%".
double ReadPercent(const Field& field, double most) {
  boost::json::value number = field ? field.json() : "";
  if (double parsed = 0; number.is_string()) {
    std::string text(number.get_string());
    if (text.ends_with('%')) text.pop_back();
    if (absl::SimpleAtod(text, &parsed)) number = parsed;
  }
  const double percent = field.Holding(number).Number(0, 0, most);
  if (percent > 0 && percent < 1)
    field.Warn(fmt::format("is a percentage; for {:g}% write {:g}", percent * 100, percent * 100));
  return percent;
}

boost::json::value PercentToJson(double percent) {
  if (percent == std::trunc(percent)) return static_cast<int>(percent);
  return percent;
}

void AddWindow(const moves::Window& window, boost::json::object& item) {
  if (window.schedule.empty()) return;
  item["schedule"] = window.schedule;
  item["duration"] = FormatDuration(window.duration);
  if (!window.time_zone.empty()) item["timeZone"] = window.time_zone;
}

moves::NodeBudget ReadNodeBudget(const Field& item) {
  item.Allow({"nodes", "schedule", "duration", "timeZone", "reasons"});
  moves::NodeBudget budget{ReadNodeCount(item["nodes"])};
  ReadWindow(item, budget.window);

  const std::vector<Field> reasons = item["reasons"].Items();
  budget.covers_empty = budget.covers_underused = reasons.empty();
  bool drifted = false;
  for (const Field& reason : reasons) {
    *reason.Choice(&drifted, {{"Empty", &budget.covers_empty},
                              {"Underutilized", &budget.covers_underused},
                              {"Drifted", &drifted}}) = true;
  }
  return budget;
}

Duration ReadPositiveSpan(const Field& field, Duration otherwise) {
  const Duration span = field.Span(otherwise);
  if (span == Duration::zero()) field.Fail("must be longer than 0s");
  return span;
}

void ReadWords(const Field& spec, Policy& policy) {
  for (const WordField& field : WordFields()) {
    Words taken = field.words;
    std::erase(taken, "");
    if (const std::optional<std::size_t> index = spec[field.key].IndexIn(taken))
      field.set(policy, std::ranges::find(field.words, taken[*index]) - field.words.begin());
  }
}

// What a pool leaves unsaid is as in `pool`.
void ReadPool(const Field& spec, moves::PoolPolicy& pool) {
  pool.node_selector = ReadSelector(spec["nodeSelector"]);
  if (spec["consolidateAfter"])
    pool.consolidate_after = ReadConsolidateAfter(spec["consolidateAfter"], {});
  if (spec["budgets"]) pool.budgets = ReadNodeBudgets(spec["budgets"]);
  pool.only_empty_nodes = spec["onlyEmptyNodes"].Flag(pool.only_empty_nodes);
}

void ReadPace(const Field& spec, Policy& policy) {
  policy.time_scale = spec["timeScale"].Int(policy.time_scale, 1, kLargestTimeScale);
  for (Duration* wait : {&policy.interval, &*policy.consolidate_after, &policy.replacement_timeout,
                         &policy.removal_timeout, &policy.soak, &policy.rest_after_move})
    *wait = policy.Scaled(*wait);
  policy.interval = ReadPositiveSpan(spec["interval"], policy.interval);
  policy.replacement_timeout =
      ReadPositiveSpan(spec["replacementTimeout"], policy.replacement_timeout);
  policy.removal_timeout = ReadPositiveSpan(spec["removalTimeout"], policy.removal_timeout);
  policy.soak = spec["soak"].Span(policy.soak);
  policy.rest_after_move = spec["restAfterMove"].Span(policy.rest_after_move);
  policy.admission_check = spec["admissionCheck"].Flag();
  policy.buy_ahead = spec["buyAhead"].Flag();
  if (policy.buy_ahead && policy.replacement != Policy::Replacement::kKarpenter)
    spec["buyAhead"].Fail("needs `replacement: Karpenter`");
  policy.guard_evictions = spec["guardEvictions"].Flag();
  policy.max_purchases = spec["maxPurchases"].Int(policy.max_purchases, 1);
  policy.max_overlap_percent = spec["maxOverlapPercent"].Int(policy.max_overlap_percent, 1);
  for (const auto& [key, member] : kEvictionLimitFields)
    policy.*member = ReadOptionalInt(spec[key]);
}

void ReadScope(const Field& spec, Policy& policy) {
  ReadPool(spec, policy);
  for (const Field& item : spec["pools"].Items()) {
    item.Allow({"nodeSelector", "consolidateAfter", "budgets", "onlyEmptyNodes", "minNodes"});
    ReadPool(item, policy.pools.emplace_back(static_cast<const moves::PoolPolicy&>(policy)));
    policy.pools.back().min_nodes = ReadOptionalInt(item["minNodes"]);
  }
  policy.thresholds = ReadPercentages(spec["thresholds"]);
  policy.max_fill = ReadPercentages(spec["maxFill"]);
  for (const Field& item : spec["headroom"].Items()) {
    item.Allow({"percent", "schedule", "duration", "timeZone"});
    if (!item["percent"]) item.Fail("needs a percent, as in {percent: 20}");
    ReadWindow(
        item,
        policy.headroom.emplace_back(moves::Headroom{ReadPercent(item["percent"], 1000)}).window);
  }
  policy.min_candidate_nodes = spec["minCandidateNodes"].Int(0);
  policy.rearrange = spec["rearrange"].Flag();
  ReadRepairs(spec["repairs"], policy);
  policy.scratch_volumes = spec["scratchVolumes"].Texts();
  policy.harmless_fields = spec["harmlessFields"].Texts();
  policy.min_replicas = spec["minReplicas"].Int(0);
  policy.min_pod_age = spec["minPodAge"].Span({});
  policy.priority_threshold = ReadOptionalInt(spec["priorityThreshold"], Field::kMinInt);
  policy.pod_selector = ReadSelector(spec["podSelector"]);
  policy.namespace_selector = ReadSelector(spec["namespaceSelector"]);
  policy.excluded_namespaces = spec["excludedNamespaces"].Texts();
}

boost::json::array BudgetsToJson(const std::vector<moves::NodeBudget>& budgets) {
  boost::json::array list;
  for (const moves::NodeBudget& budget : budgets) {
    boost::json::object item = {
        {"nodes", fmt::format("{}{}", budget.nodes.value, budget.nodes.percent ? "%" : "")}};
    AddWindow(budget.window, item);
    if (budget.covers_empty != budget.covers_underused) {
      item["reasons"] = TextsToJson({budget.covers_empty ? "Empty" : "Underutilized"});
    }
    list.emplace_back(std::move(item));
  }
  return list;
}

void AddPool(const moves::PoolPolicy& pool, boost::json::object& spec) {
  spec["consolidateAfter"] =
      pool.consolidate_after ? FormatDuration(*pool.consolidate_after) : "Never";
  spec["budgets"] = BudgetsToJson(pool.budgets);
  spec["nodeSelector"] = SelectorToJson(pool.node_selector);
  if (pool.only_empty_nodes) spec["onlyEmptyNodes"] = true;
  if (pool.min_nodes) spec["minNodes"] = *pool.min_nodes;
}

// The fields that few policies need are printed only where they are set.
void AddRareFields(const Policy& policy, boost::json::object& spec) {
  const auto add = [&](std::string_view key, bool set, const auto& value) {
    if (set) spec[key] = value;
  };
  boost::json::array pools;
  for (const moves::PoolPolicy& pool : policy.pools)
    AddPool(pool, pools.emplace_back(nullptr).emplace_object());
  add("pools", !pools.empty(), pools);
  boost::json::array headroom;
  for (const auto& [percent, window] : policy.headroom) {
    boost::json::object& item = headroom.emplace_back(nullptr).emplace_object();
    item["percent"] = PercentToJson(percent);
    AddWindow(window, item);
  }
  add("headroom", !headroom.empty(), headroom);
  add("scratchVolumes", !policy.scratch_volumes.empty(), TextsToJson(policy.scratch_volumes));
  add("harmlessFields", !policy.harmless_fields.empty(), TextsToJson(policy.harmless_fields));
  add("repairs", !policy.repairs.empty(), RepairsToJson(policy.repairs));
  add("maxPurchases", policy.max_purchases != Policy().max_purchases, policy.max_purchases);
  add("maxOverlapPercent", policy.max_overlap_percent != Policy().max_overlap_percent,
      policy.max_overlap_percent);
  add("timeScale", policy.time_scale != 1, policy.time_scale);
  add("minCandidateNodes", policy.min_candidate_nodes > 0, policy.min_candidate_nodes);
  add("minReplicas", policy.min_replicas > 0, policy.min_replicas);
  add("minPodAge", policy.min_pod_age > Duration::zero(), FormatDuration(policy.min_pod_age));
  if (policy.priority_threshold) spec["priorityThreshold"] = *policy.priority_threshold;
  add("podSelector", policy.pod_selector != Selector{}, SelectorToJson(policy.pod_selector));
  add("namespaceSelector", policy.namespace_selector != Selector{},
      SelectorToJson(policy.namespace_selector));
  add("excludedNamespaces", !policy.excluded_namespaces.empty(),
      TextsToJson(policy.excluded_namespaces));
  for (const auto& [key, member] : kEvictionLimitFields) {
    if (policy.*member) spec[key] = *(policy.*member);
  }
}

}  // namespace

boost::json::array TextsToJson(const std::vector<std::string>& texts) {
  boost::json::array list;
  for (const std::string& text : texts) list.emplace_back(text);
  return list;
}

boost::json::object SelectorToJson(const Selector& selector) {
  constexpr std::array kOperators = {"In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"};
  boost::json::array expressions;
  for (const Requirement& requirement : selector.requirements) {
    boost::json::object item = {{"key", requirement.key},
                                {"operator", kOperators[static_cast<std::size_t>(requirement.op)]}};
    if (!requirement.values.empty()) item["values"] = TextsToJson(requirement.values);
    expressions.emplace_back(std::move(item));
  }
  boost::json::object json;
  if (!expressions.empty()) json["matchExpressions"] = std::move(expressions);
  return json;
}

boost::json::object PercentagesToJson(const moves::Percentages& percentages) {
  boost::json::object json;
  for (const auto& [resource, percent] : percentages) json[resource] = PercentToJson(percent);
  return json;
}

moves::Percentages ReadPercentages(const Field& field) {
  moves::Percentages percentages;
  for (const auto& [resource, value] : field.Entries()) {
    const Words native = {"cpu", "memory", "pods", "ephemeral-storage"};
    if (std::ranges::count(native, resource) == 0 && !resource.starts_with("hugepages-") &&
        resource.find('/') == std::string::npos) {
      value.Fail("unknown resource; " + SuggestWord(resource, native));
    }
    percentages[resource] = ReadPercent(value, 100);
  }
  return percentages;
}

std::vector<moves::NodeBudget> ReadNodeBudgets(const Field& list) {
  std::vector<moves::NodeBudget> budgets;
  for (const Field& item : list.Items()) {
    moves::NodeBudget budget = ReadNodeBudget(item);
    if (budget.covers_empty || budget.covers_underused) {
      budgets.push_back(std::move(budget));
    } else {
      item.Ignore("Stowage's drains of drifted nodes count as Underutilized");
    }
  }
  return budgets;
}

std::optional<Duration> ReadConsolidateAfter(const Field& field, Duration otherwise) {
  if (field && field.json() == "Never") return std::nullopt;
  return field.Span(otherwise);
}

std::optional<std::int32_t> ReadOptionalInt(const Field& field, std::int32_t min) {
  return field ? std::optional(field.Int(0, min)) : std::nullopt;
}

Policy ReadNativePolicy(const Field& root) {
  root.Allow({"apiVersion", "kind", "metadata", "spec"});
  root["apiVersion"].Choice(true, {{kPolicyApiVersion, true}});
  const Field spec = root["spec"];
  Words keys = {"mode",
                "interval",
                "consolidateAfter",
                "budgets",
                "nodeSelector",
                "thresholds",
                "maxFill",
                "headroom",
                "replacementTimeout",
                "removal",
                "removalTimeout",
                "onlyEmptyNodes",
                "minCandidateNodes",
                "minReplicas",
                "minPodAge",
                "priorityThreshold",
                "podSelector",
                "namespaceSelector",
                "excludedNamespaces",
                "pools",
                "scratchVolumes",
                "rearrange",
                "admissionCheck",
                "guardEvictions",
                "maxPurchases",
                "maxOverlapPercent",
                "harmlessFields",
                "soak",
                "restAfterMove",
                "timeScale",
                "buyAhead",
                "repairs"};
  for (const WordField& field : WordFields()) keys.push_back(field.key);
  for (const auto& field : kEvictionLimitFields) keys.push_back(field.first);
  spec.Allow(keys);

  Policy policy;
  ReadWords(spec, policy);
  ReadPace(spec, policy);
  ReadScope(spec, policy);
  for (const moves::PresetField& field : moves::PresetFields()) {
    if (spec[field.name]) policy.written.emplace(field.name);
  }
  return WithPreset(policy, policy.preset);
}

boost::json::object ToDocument(const Policy& policy) {
  boost::json::object spec;
  for (const WordField& field : WordFields()) spec[field.key] = field.words[field.get(policy)];
  spec["rearrange"] = policy.rearrange;
  spec["admissionCheck"] = policy.admission_check;
  if (policy.buy_ahead) spec["buyAhead"] = true;
  if (policy.guard_evictions) spec["guardEvictions"] = true;
  spec["interval"] = FormatDuration(policy.interval);
  AddPool(policy, spec);
  spec["thresholds"] = PercentagesToJson(policy.thresholds);
  spec["maxFill"] = PercentagesToJson(policy.max_fill);
  spec["replacementTimeout"] = FormatDuration(policy.replacement_timeout);
  spec["soak"] = FormatDuration(policy.soak);
  spec["restAfterMove"] = FormatDuration(policy.rest_after_move);
  spec["removalTimeout"] = FormatDuration(policy.removal_timeout);
  AddRareFields(policy, spec);
  return {{"apiVersion", kPolicyApiVersion}, {"kind", "ConsolidationPolicy"}, {"spec", spec}};
}

}  // namespace stowage::config
