#include "scheduler/requests.h"

#include <chrono>
#include <utility>

#include <boost/json/array.hpp>
#include <boost/json/object.hpp>
#include <fmt/format.h>

#include "api/json.h"
#include "client/url.h"

namespace stowage::scheduler {
namespace {

std::string PodPath(const engine::Pod& pod, std::string_view rest = {}) {
  return fmt::format("/api/v1/namespaces/{}/pods/{}{}", client::Escape(pod.namespace_name()),
                     client::Escape(pod.name), rest);
}

}  // namespace

std::string TransitionTime() {
  return FormatTime(std::chrono::floor<Duration>(std::chrono::system_clock::now()));
}

Request StatusPatch(const engine::Pod& pod, boost::json::object metadata,
                    boost::json::object status) {
  const boost::json::object patch = {{"metadata", std::move(metadata)},
                                     {"status", std::move(status)}};
  return {.method = "PATCH",
          .path = PodPath(pod, "/status"),
          .body = api::ToJson(patch),
          .content_type = kStrategicMergePatch,
          .accept = kMetadataOnly};
}

Request BindRequest(const engine::Pod& pod, std::string_view node) {
  const auto quoted = [](std::string_view text) { return api::ToJson(boost::json::string(text)); };
  return {.method = "POST",
          .path = PodPath(pod, "/binding"),
          .body = fmt::format(R"({{"apiVersion":"v1","kind":"Binding",)"
                              R"("metadata":{{"name":{},"uid":{}}},)"
                              R"("target":{{"kind":"Node","name":{}}}}})",
                              quoted(pod.name), quoted(pod.uid), quoted(node))};
}

Request NotScheduledRequest(const engine::Pod& pod, const std::optional<engine::NotScheduled>& why,
                            std::string_view nominated_node) {
  boost::json::object status;
  if (why) {
    boost::json::object condition = {{"type", "PodScheduled"},
                                     {"status", "False"},
                                     {"reason", why->reason},
                                     {"message", why->message}};
    if (!pod.not_scheduled) condition["lastTransitionTime"] = TransitionTime();
    status["conditions"].emplace_array().emplace_back(std::move(condition));
  }
  if (nominated_node != pod.nominated_node) {
    boost::json::value& field = status["nominatedNodeName"];
    if (!nominated_node.empty()) field = nominated_node;
  }
  return StatusPatch(pod, {{"resourceVersion", pod.resource_version}}, std::move(status));
}

Request MarkPreemptedRequest(const engine::Pod& victim, std::string_view scheduler_name) {
  boost::json::object status;
  status["conditions"].emplace_array().emplace_back(boost::json::object{
      {"type", "DisruptionTarget"},
      {"status", "True"},
      {"reason", "PreemptionByScheduler"},
      {"message",
       fmt::format("{}: preempting to accommodate a higher priority pod", scheduler_name)},
      {"lastTransitionTime", TransitionTime()}});
  return StatusPatch(victim, {{"uid", victim.uid}}, std::move(status));
}

Request DeleteRequest(const engine::Pod& pod) {
  boost::json::object options = {{"apiVersion", "v1"}, {"kind", "DeleteOptions"}};
  options["preconditions"].emplace_object()["uid"] = pod.uid;
  return {.method = "DELETE", .path = PodPath(pod), .body = api::ToJson(options)};
}

}  // namespace stowage::scheduler
