#include "resizer/requests.h"

#include <algorithm>
#include <functional>
#include <utility>

#include <fmt/format.h>

#include "api/json.h"
#include "client/json_access.h"
#include "client/list.h"
#include "client/url.h"
#include "kube/kinds.h"
#include "kube/projections.h"
#include "resizer/sizing.h"
#include "usage/own_requests.h"

namespace stowage::resizer {
namespace {

/// Calls `take(decoded, text)` for each object whose text has `word`, so that no other can fail the
/// list. After a restart of the list, some come twice.
Result<> ListDecoded(const Client& client, const kube::WatchedKind& kind, client::ListQuery query,
                     std::string_view word, const std::stop_token& stop,
                     const std::function<void(kube::Decoded, std::string_view)>& take) {
  engine::PodParts parts;
  kube::Decoder decoder(parts);
  Result<> sound;
  query.path = kind.Path();
  const auto decode = [&](std::string_view text) {
    if (text.find(word) == std::string_view::npos) return;
    Result<kube::Decoded> object = decoder.Decode(kind, text);
    object ? take(*std::move(object), text) : void(sound = object.error());
  };
  STOWAGE_TRY(client::List(client, query, decode, {}, stop));
  return sound;
}

}  // namespace

Result<> ResizePod(const Client& client, const engine::Pod& pod,
                   const engine::ContainerRequests& requests, const std::stop_token& stop) {
  const std::string path =
      fmt::format("/api/v1/namespaces/{}/pods/{}", client::Escape(pod.namespace_name()),
                  client::Escape(pod.name));
  const auto patch = [&](std::string_view subresource, boost::json::object body) -> Result<> {
    client::ObjectIn(body, "metadata")["uid"] = pod.uid;
    STOWAGE_TRY(client.Send({.method = "PATCH",
                             .path = path + std::string(subresource),
                             .body = api::ToJson(body),
                             .content_type = kStrategicMergePatch,
                             .stop = stop}));
    return {};
  };
  const auto marked = [](const boost::json::value& own) {
    boost::json::object body;
    client::ObjectIn(client::ObjectIn(body, "metadata"),
                     "annotations")[usage::kOwnRequestsAnnotation] = own;
    return body;
  };

  const engine::ContainerRequests own = RequestsFor(pod, nullptr);
  // A mark from admission lacks the containers that later webhooks added.
  if (const std::string mark = api::ToJson(usage::ToQuantities(own));
      pod.traits->annotations.Get(usage::kOwnRequestsAnnotation) != mark) {
    // With the version, a view that lags cannot record resized requests as the pod's own.
    boost::json::object body = marked(boost::json::string(mark));
    client::ObjectIn(body, "metadata")["resourceVersion"] = pod.resource_version;
    STOWAGE_TRY(patch("", std::move(body)));
  }
  STOWAGE_TRY(patch("/resize", {{"spec", usage::ToPodSpec(pod.shape->containers, requests)}}));
  return requests == own ? patch("", marked(nullptr)) : Result<>();
}

Result<std::vector<consolidator::Leftover>> FindResizedPods(const Client& client) {
  std::map<std::string, engine::PodPtr> pods;
  STOWAGE_TRY(ListDecoded(client, *kube::FindWatchedKind("Pod"),
                          {.projection = kube::PodProjection()}, usage::kOwnRequestsAnnotation, {},
                          [&](kube::Decoded decoded, std::string_view /*text*/) {
                            const engine::PodPtr& pod = std::get<engine::PodPtr>(decoded);
                            if (usage::IsResized(*pod) && !pod->Finished() && !pod->terminating)
                              pods[pod->Key()] = pod;
                          }));
  std::vector<consolidator::Leftover> leftovers;
  for (const auto& [key, pod] : pods) {
    leftovers.push_back({"pod/" + key, "has its own requests again", [&client, pod = pod] {
                           return ResizePod(client, *pod, RequestsFor(*pod, nullptr));
                         }});
  }
  return leftovers;
}

Result<std::vector<engine::HorizontalPodAutoscaler>> ListAutoscalers(const Client& client,
                                                                     const std::stop_token& stop) {
  std::vector<engine::HorizontalPodAutoscaler> autoscalers;
  const kube::WatchedKind* kind =
      STOWAGE_TRY(kube::ResolveKind("autoscaling/v2", "HorizontalPodAutoscaler"));
  STOWAGE_TRY(ListDecoded(client, *kind, {}, "scaleTargetRef", stop,
                          [&](kube::Decoded decoded, std::string_view /*text*/) {
                            autoscalers.push_back(std::get<engine::HorizontalPodAutoscaler>(
                                std::get<engine::Object>(decoded)));
                          }));
  return autoscalers;
}

// Only a pod's message says what its node ran short of, so every eviction by a kubelet counts.
Result<std::map<engine::ObjectName, Time>> ListEvictions(const Client& client,
                                                         const std::stop_token& stop) {
  std::map<engine::ObjectName, Time> evictions;
  const auto take = [&](kube::Decoded decoded, std::string_view text) {
    const engine::Pod& pod = *std::get<engine::PodPtr>(decoded);
    const Result<boost::json::value> json = api::ParseJson(text);
    if (pod.failure_reason != "Evicted" || !pod.traits->controller || !json) return;
    Time& last = evictions[{pod.namespace_name(), pod.traits->controller->KindAndName()}];
    last = std::max(last, pod.created);
    for (const boost::json::value& condition : client::ArrayAt(*json, {"status", "conditions"})) {
      if (const Result<Time> time = ParseTime(client::TextAt(condition, {"lastTransitionTime"})))
        last = std::max(last, *time);
    }
  };
  STOWAGE_TRY(
      ListDecoded(client, *kube::FindWatchedKind("Pod"),
                  {.field_selector = "status.phase=Failed", .projection = kube::PodProjection()},
                  "Evicted", stop, take));
  return evictions;
}

}  // namespace stowage::resizer
