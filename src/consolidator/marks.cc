#include "consolidator/marks.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <utility>

#include "api/json.h"
#include "client/json_access.h"
#include "planner/policy.h"

namespace stowage::consolidator {
namespace {

constexpr std::array<std::string_view, 4> kPhaseNames = {"Queued", "Draining", "Drained",
                                                         "Returned"};
constexpr std::int64_t kMostFailures = 1000;

Time TimeIn(const boost::json::value& document, std::string_view key) {
  const Result<Time> time = ParseTime(client::TextAt(document, {key}));
  return time ? *time : Time();
}

boost::json::array WithDrainTaint(boost::json::array taints, bool wanted, Time now) {
  const auto is_ours = [](const boost::json::value& taint) {
    return client::TextAt(taint, {"key"}) == planner::kDrainTaint;
  };
  const auto repels = [&](const boost::json::value& taint) {
    return is_ours(taint) && client::TextAt(taint, {"effect"}) == "NoSchedule";
  };
  if (wanted && std::ranges::any_of(taints, repels)) return taints;
  taints.erase(std::remove_if(taints.begin(), taints.end(), is_ours), taints.end());
  if (wanted) {
    taints.emplace_back(boost::json::object{
        {"key", planner::kDrainTaint}, {"effect", "NoSchedule"}, {"timeAdded", FormatTime(now)}});
  }
  return taints;
}

}  // namespace

std::string FormatMark(const Mark& mark) {
  boost::json::object document = {{"phase", kPhaseNames[static_cast<std::size_t>(mark.phase)]},
                                  {"since", FormatTime(mark.since)}};
  if (mark.failures > 0) document["failures"] = mark.failures;
  if (mark.phase == Mark::Phase::kReturned) {
    document["retryAfter"] = FormatTime(mark.retry_after);
    document["reason"] = mark.reason;
  }
  return api::ToJson(document);
}

Mark ParseMark(std::string_view text) {
  const Result<boost::json::value> document = api::ParseJson(text);
  if (!document) return {};
  Mark mark{.since = TimeIn(*document, "since"),
            .failures = static_cast<int>(
                std::clamp<std::int64_t>(client::IntAt(*document, {"failures"}), 0, kMostFailures)),
            .retry_after = TimeIn(*document, "retryAfter"),
            .reason = client::TextAt(*document, {"reason"})};
  const std::string phase = client::TextAt(*document, {"phase"});
  for (std::size_t i = 0; i < kPhaseNames.size(); ++i) {
    if (phase == kPhaseNames[i]) mark.phase = static_cast<Mark::Phase>(i);
  }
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

  boost::json::object patch;
  boost::json::object& metadata = client::ObjectIn(patch, "metadata");
  metadata["resourceVersion"] = client::TextAt(node, {"metadata", "resourceVersion"});
  client::ObjectIn(metadata, "annotations")[kDrainAnnotation] = std::move(annotation);
  if (!same_taints) client::ObjectIn(patch, "spec")["taints"] = std::move(taints);
  return patch;
}

engine::NodePtr Untainted(const engine::Node& node) {
  auto copy = std::make_shared<engine::Node>(node);
  std::erase_if(copy->taints,
                [](const engine::Taint& taint) { return taint.key == planner::kDrainTaint; });
  return copy;
}

}  // namespace stowage::consolidator
