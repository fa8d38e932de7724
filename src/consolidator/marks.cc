#include "consolidator/marks.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include <fmt/format.h>

#include "api/json.h"
#include "client/json_access.h"
#include "moves/nodes.h"

namespace stowage::consolidator {
namespace {

constexpr std::array<std::string_view, 4> kPhaseNames = {"Queued", "Draining", "Drained",
                                                         "Returned"};
constexpr std::array<std::string_view, 8> kStageNames = {
    "Planned", "Evicting", "Replacing", "Detaching", "Surging", "Retiring", "Restoring", "Over"};
constexpr std::array<std::string_view, 2> kMethodNames = {"Evict", "Surge"};
constexpr std::array<std::string_view, 3> kSpreadNames = {"OneNode", "OneZone", "Zones"};
constexpr std::int64_t kMostFailures = 1000;

int FailuresIn(const boost::json::value& document) {
  return static_cast<int>(
      std::clamp<std::int64_t>(client::IntAt(document, {"failures"}), 0, kMostFailures));
}

template <typename Enum, std::size_t kCount>
std::optional<Enum> WordIn(const boost::json::value& document, std::string_view key,
                           const std::array<std::string_view, kCount>& names) {
  const auto found = std::ranges::find(names, client::TextAt(document, {key}));
  return found == names.end() ? std::nullopt
                              : std::optional(static_cast<Enum>(found - names.begin()));
}

boost::json::object ToObject(const Backoff& backoff) {
  return {{"failures", backoff.failures}, {"until", FormatTime(backoff.until)}};
}

Backoff ToBackoff(const boost::json::value& document) {
  return {FailuresIn(document), TimeAt(document, {"until"})};
}

boost::json::object ToObject(const StoredMove& move) {
  boost::json::object document = {{"order", move.order},
                                  {"namespace", move.pod.namespace_name},
                                  {"pod", move.pod.name},
                                  {"uid", move.pod.uid},
                                  {"controller", move.controller_uid},
                                  {"workload", move.workload},
                                  {"to", move.to},
                                  {"method", kMethodNames[static_cast<std::size_t>(move.method)]},
                                  {"steered", move.steered},
                                  {"spread", kSpreadNames[static_cast<std::size_t>(move.spread)]},
                                  {"stage", NameOf(move.stage)}};
  if (!move.reason.empty()) document["reason"] = move.reason;
  return document;
}

// A move of a later release's method or stage is left out, and its pod is planned afresh.
std::optional<StoredMove> ToMove(const boost::json::value& document) {
  const auto text = [&](std::string_view key) { return client::TextAt(document, {key}); };
  const auto method = WordIn<moves::Method>(document, "method", kMethodNames);
  const auto stage = WordIn<MoveStage>(document, "stage", kStageNames);
  if (!method || !stage || text("workload").find('/') == std::string::npos) return std::nullopt;
  return StoredMove{
      client::IntAt(document, {"order"}),
      {text("namespace"), text("pod"), text("uid")},
      text("controller"),
      text("workload"),
      text("to"),
      *method,
      client::At(document, {"steered"}) == true,
      WordIn<moves::Spread>(document, "spread", kSpreadNames).value_or(moves::Spread::kZones),
      *stage,
      text("reason")};
}

void AddMoves(const std::vector<StoredMove>& moves, boost::json::object& document) {
  boost::json::array entries;
  for (const StoredMove& move : moves) entries.emplace_back(ToObject(move));
  if (!entries.empty()) document["moves"] = std::move(entries);
}

std::vector<StoredMove> MovesIn(const boost::json::value& document) {
  std::vector<StoredMove> moves;
  for (const boost::json::value& entry : client::ArrayAt(document, {"moves"})) {
    if (std::optional<StoredMove> move = ToMove(entry)) moves.push_back(*std::move(move));
  }
  return moves;
}

void AddSetAside(const std::vector<SetAside>& set_aside, boost::json::object& document) {
  boost::json::array entries;
  for (const auto& [workload, backoff, replacement_failed] : set_aside) {
    boost::json::object& entry = entries.emplace_back(ToObject(backoff)).get_object();
    entry["namespace"] = workload.namespace_name;
    entry["workload"] = workload.name;
    entry["replacementFailed"] = replacement_failed;
  }
  if (!entries.empty()) document["setAside"] = std::move(entries);
}

std::vector<SetAside> SetAsideIn(const boost::json::value& document) {
  std::vector<SetAside> set_aside;
  for (const boost::json::value& entry : client::ArrayAt(document, {"setAside"})) {
    set_aside.push_back(
        {{client::TextAt(entry, {"namespace"}), client::TextAt(entry, {"workload"})},
         ToBackoff(entry),
         client::At(entry, {"replacementFailed"}) == true});
  }
  return set_aside;
}

void AddSetback(const Mark& mark, boost::json::object& document) {
  document["retryAfter"] = FormatTime(mark.retry_after);
  document["reason"] = mark.reason;
  AddSetAside(mark.set_aside, document);
  if (!mark.resting.empty())
    document["resting"] = boost::json::array(mark.resting.begin(), mark.resting.end());
  if (mark.halt.failures > 0) document["halt"] = ToObject(mark.halt);
}

boost::json::array WithDrainTaint(boost::json::array taints, bool wanted, Time now) {
  const auto is_ours = [](const boost::json::value& taint) {
    return client::TextAt(taint, {"key"}) == moves::kDrainTaint;
  };
  const auto repels = [&](const boost::json::value& taint) {
    return is_ours(taint) && client::TextAt(taint, {"effect"}) == "NoSchedule";
  };
  if (wanted && std::ranges::any_of(taints, repels)) return taints;
  taints.erase(std::remove_if(taints.begin(), taints.end(), is_ours), taints.end());
  if (wanted) {
    taints.emplace_back(boost::json::object{
        {"key", moves::kDrainTaint}, {"effect", "NoSchedule"}, {"timeAdded", FormatTime(now)}});
  }
  return taints;
}

}  // namespace

std::string_view NameOf(MoveStage stage) { return kStageNames[static_cast<std::size_t>(stage)]; }
std::string_view NameOf(Mark::Phase phase) { return kPhaseNames[static_cast<std::size_t>(phase)]; }

boost::json::object AnnotationPatch(const boost::json::value& node, std::string_view key,
                                    boost::json::value annotation) {
  boost::json::object patch;
  boost::json::object& metadata = client::ObjectIn(patch, "metadata");
  metadata["resourceVersion"] = client::TextAt(node, {"metadata", "resourceVersion"});
  client::ObjectIn(metadata, "annotations")[key] = std::move(annotation);
  return patch;
}

std::string FormatMark(const Mark& mark) {
  boost::json::object document = {{"phase", NameOf(mark.phase)}, {"since", FormatTime(mark.since)}};
  if (mark.failures > 0) document["failures"] = mark.failures;
  if (mark.was_empty) document["wasEmpty"] = true;
  AddMoves(mark.moves, document);
  if (mark.phase == Mark::Phase::kReturned) AddSetback(mark, document);
  return api::ToJson(document);
}

Mark ParseMark(std::string_view text) {
  const Result<boost::json::value> document = api::ParseJson(text);
  if (!document) return {};
  Mark mark{
      .phase =
          WordIn<Mark::Phase>(*document, "phase", kPhaseNames).value_or(Mark::Phase::kDraining),
      .since = TimeAt(*document, {"since"}),
      .failures = FailuresIn(*document),
      .was_empty = client::At(*document, {"wasEmpty"}) == true,
      .moves = MovesIn(*document),
      .retry_after = TimeAt(*document, {"retryAfter"}),
      .reason = client::TextAt(*document, {"reason"}),
      .set_aside = SetAsideIn(*document),
      .halt = ToBackoff(client::At(*document, {"halt"}))};
  for (const boost::json::value& node : client::ArrayAt(*document, {"resting"}))
    mark.resting.push_back(client::TextAt(node, {}));
  return mark;
}

std::optional<Mark> MarkOf(const engine::Node& node) {
  const std::optional<std::string_view> text = node.annotations.Get(kDrainAnnotation);
  if (!text) return std::nullopt;
  return ParseMark(*text);
}

std::optional<boost::json::object> MarkPatch(const boost::json::value& node,
                                             const std::optional<Mark>& mark, Time now) {
  const boost::json::array& old_taints = client::ArrayAt(node, {"spec", "taints"});
  boost::json::array taints = WithDrainTaint(old_taints, mark && mark->WantsTaint(), now);
  boost::json::value annotation;
  if (mark) annotation = FormatMark(*mark);
  const bool same_taints = taints == old_taints;
  if (same_taints &&
      annotation == client::At(node, {"metadata", "annotations", kDrainAnnotation})) {
    return std::nullopt;
  }

  boost::json::object patch = AnnotationPatch(node, kDrainAnnotation, std::move(annotation));
  if (!same_taints) client::ObjectIn(patch, "spec")["taints"] = std::move(taints);
  return patch;
}

std::string FormatMovesMark(const MovesMark& mark) {
  boost::json::object document;
  AddMoves(mark.moves, document);
  AddSetAside(mark.set_aside, document);
  if (mark.halt.failures > 0) document["halt"] = ToObject(mark.halt);
  boost::json::array renewed;
  for (const PodName& pod : mark.renewed) {
    renewed.push_back(boost::json::object{
        {"namespace", pod.namespace_name}, {"name", pod.name}, {"uid", pod.uid}});
  }
  if (!renewed.empty()) document["renewed"] = std::move(renewed);
  return api::ToJson(document);
}

MovesMark ParseMovesMark(std::string_view text) {
  const Result<boost::json::value> document = api::ParseJson(text);
  if (!document) return {};
  MovesMark mark = {MovesIn(*document), SetAsideIn(*document),
                    ToBackoff(client::At(*document, {"halt"}))};
  for (const boost::json::value& pod : client::ArrayAt(*document, {"renewed"})) {
    mark.renewed.push_back({client::TextAt(pod, {"namespace"}), client::TextAt(pod, {"name"}),
                            client::TextAt(pod, {"uid"})});
  }
  return mark;
}

std::optional<boost::json::object> MovesMarkPatch(const boost::json::value& node,
                                                  const MovesMark& mark) {
  boost::json::value annotation;
  if (!mark.empty()) annotation = FormatMovesMark(mark);
  if (annotation == client::At(node, {"metadata", "annotations", kMovesAnnotation}))
    return std::nullopt;
  return AnnotationPatch(node, kMovesAnnotation, std::move(annotation));
}

std::vector<StoredMove> MovesStoredOn(const engine::Node& node) {
  std::vector<StoredMove> moves = MarkOf(node).value_or(Mark()).moves;
  if (const std::optional<std::string_view> text = node.annotations.Get(kMovesAnnotation))
    std::ranges::move(ParseMovesMark(*text).moves, std::back_inserter(moves));
  return moves;
}

std::string FormatDetachment(const Detachment& detachment) {
  return api::ToJson(boost::json::object{{"podTemplateHash", detachment.template_hash},
                                         {"replicaSet", detachment.replica_set},
                                         {"replicaSetUid", detachment.replica_set_uid},
                                         {"workload", detachment.workload}});
}

std::optional<Detachment> DetachmentOf(const engine::Pod& pod) {
  const std::optional<std::string_view> text = pod.traits->annotations.Get(kSurgeAnnotation);
  return text ? ParseDetachment(*text) : std::nullopt;
}

std::optional<Detachment> ParseDetachment(std::string_view text) {
  const Result<boost::json::value> document = api::ParseJson(text);
  if (!document) return std::nullopt;
  const auto field = [&](std::string_view key) { return client::TextAt(*document, {key}); };
  if (field("podTemplateHash").empty() || field("replicaSetUid").empty()) return std::nullopt;
  return Detachment{field("podTemplateHash"), field("replicaSet"), field("replicaSetUid"),
                    field("workload")};
}

std::string FormatPurchaseMark(const PurchaseMark& mark) {
  boost::json::object document = {
      {"since", FormatTime(std::chrono::floor<std::chrono::seconds>(mark.since))},
      {"instanceType", mark.offering.instance_type},
      {"zone", mark.offering.zone},
      {"capacityType", NameOf(mark.offering.capacity_type)}};
  if (!mark.do_not_disrupt.empty()) document["doNotDisrupt"] = mark.do_not_disrupt;
  for (const auto& [node, workloads] : mark.replaces) {
    boost::json::array& names = client::ObjectIn(document, "replaces")[node].emplace_array();
    for (const engine::ObjectName& id : workloads)
      names.emplace_back(id.namespace_name + '/' + id.name);
  }
  for (const auto& [node, hourly] : mark.credits)
    client::ObjectIn(document, "credits")[node] = hourly;
  if (mark.ahead) document["ahead"] = true;
  if (!mark.group.empty()) document["group"] = mark.group;
  if (!mark.placeholder.empty()) document["placeholder"] = mark.placeholder;
  return api::ToJson(document);
}

PurchaseMark ParsePurchaseMark(std::string_view text) {
  const Result<boost::json::value> document = api::ParseJson(text);
  if (!document) return {};
  const auto field = [&](std::string_view key) { return client::TextAt(*document, {key}); };
  const engine::Node node = {
      .labels = {{std::string(engine::kCapacityTypeLabel), field("capacityType")}}};
  Replaced replaces;
  for (const auto& entry : client::ObjectAt(*document, {"replaces"})) {
    std::set<engine::ObjectName>& workloads = replaces[entry.key()];
    for (const boost::json::value& workload : client::ArrayAt(entry.value())) {
      const std::string text = client::TextAt(workload);
      if (const std::size_t slash = text.find('/'); slash != std::string::npos)
        workloads.insert({text.substr(0, slash), text.substr(slash + 1)});
    }
  }
  std::map<std::string, double> credits;
  for (const auto& entry : client::ObjectAt(*document, {"credits"})) {
    if (entry.value().is_number()) credits[entry.key()] = entry.value().to_number<double>();
  }
  return {TimeAt(*document, {"since"}),
          {field("instanceType"), field("zone"), engine::CapacityTypeOf(node)},
          field("doNotDisrupt"),
          std::move(replaces),
          field("group"),
          field("placeholder"),
          std::move(credits),
          client::At(*document, {"ahead"}) == true};
}

std::string Describe(const pricing::OfferingName& offering) {
  return fmt::format("{} {}{}{}", NameOf(offering.capacity_type), offering.instance_type,
                     offering.zone.empty() ? "" : " in ", offering.zone);
}

Time TimeAt(const boost::json::value& document, client::JsonPath path) {
  const Result<Time> time = ParseTime(client::TextAt(document, path));
  return time ? *time : Time();
}

}  // namespace stowage::consolidator
