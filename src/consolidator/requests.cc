#include "consolidator/requests.h"

#include <chrono>
#include <string_view>

#include <fmt/format.h>

#include "api/json.h"
#include "client/json_access.h"
#include "client/list.h"
#include "client/url.h"

namespace stowage::consolidator {
namespace {

constexpr int kMostMarkAttempts = 20;

std::string NodePath(const NodeName& node) { return "/api/v1/nodes/" + client::Escape(node.name); }

std::string MetadataText(const boost::json::value& object, std::string_view key) {
  return client::TextAt(object, {"metadata", key});
}

boost::json::object OnlyThisUid(const std::string& uid) {
  boost::json::object options;
  client::ObjectIn(options, "preconditions")["uid"] = uid;
  return options;
}

/// What `pick` makes of each object in a collection, where it makes anything.
template <typename T, typename Pick>
Result<std::vector<T>> Collect(const Client& client, const client::ListQuery& query,
                               const std::stop_token& stop, Pick pick) {
  std::vector<T> items;
  std::optional<Error> unreadable;
  const auto take = [&](std::string_view text) {
    const Result<boost::json::value> object = api::ParseJson(text);
    if (!object) {
      unreadable = Failure(object.error().In(query.path).message);
    } else if (std::optional<T> item = pick(*object)) {
      items.push_back(*std::move(item));
    }
  };
  STOWAGE_TRY(client::List(client, query, take, [&] { items.clear(); }, stop));
  if (unreadable) return *unreadable;
  return items;
}

}  // namespace

Result<> WriteMark(const Client& client, const NodeName& node, const std::optional<Mark>& mark,
                   const std::stop_token& stop) {
  for (int attempt = 1;; ++attempt) {
    const boost::json::value present =
        STOWAGE_TRY(client.SendForJson({.path = NodePath(node), .stop = stop}));
    if (MetadataText(present, "uid") != node.uid) {
      return Error{ErrorCode::kNotFound, fmt::format("node {} has been replaced", node.name)};
    }
    const auto now = std::chrono::time_point_cast<Duration>(std::chrono::system_clock::now());
    const std::optional<boost::json::object> patch = MarkPatch(present, mark, now);
    if (!patch) return {};
    const Result<std::string> written = client.Send({.method = "PATCH",
                                                     .path = NodePath(node),
                                                     .body = api::ToJson(*patch),
                                                     .content_type = kMergePatch,
                                                     .stop = stop});
    if (written) return {};
    if (written.error().code != ErrorCode::kConflict || attempt == kMostMarkAttempts) {
      return written.error();
    }
  }
}

Result<std::vector<NodeName>> ListMarkedNodes(const Client& client) {
  return Collect<NodeName>(client, {.path = "/api/v1/nodes"}, {},
                           [](const boost::json::value& node) -> std::optional<NodeName> {
                             if (!MarkPatch(node, std::nullopt, {})) return std::nullopt;
                             return NodeName{MetadataText(node, "name"), MetadataText(node, "uid")};
                           });
}

Result<std::vector<PodName>> ListUnfinishedPods(const Client& client, const std::string& node,
                                                const std::stop_token& stop) {
  const client::ListQuery query = {
      .path = "/api/v1/pods",
      .field_selector =
          fmt::format("spec.nodeName={},status.phase!=Succeeded,status.phase!=Failed", node),
      .metadata_only = true};
  return Collect<PodName>(client, query, stop, [](const boost::json::value& pod) {
    return PodName{MetadataText(pod, "namespace"), MetadataText(pod, "name"),
                   MetadataText(pod, "uid")};
  });
}

Result<> RequestEviction(const Client& client, const PodName& pod, const std::stop_token& stop) {
  const boost::json::object eviction = {
      {"apiVersion", "policy/v1"},
      {"kind", "Eviction"},
      {"metadata", boost::json::object{{"name", pod.name}, {"namespace", pod.namespace_name}}},
      {"deleteOptions", OnlyThisUid(pod.uid)}};
  STOWAGE_TRY(client.Send(
      {.method = "POST",
       .path = fmt::format("/api/v1/namespaces/{}/pods/{}/eviction",
                           client::Escape(pod.namespace_name), client::Escape(pod.name)),
       .body = api::ToJson(eviction),
       .retries = 0,
       .stop = stop}));
  return {};
}

Result<> RequestNodeDeletion(const Client& client, const NodeName& node,
                             const std::stop_token& stop) {
  STOWAGE_TRY(client.Send({.method = "DELETE",
                           .path = NodePath(node),
                           .body = api::ToJson(OnlyThisUid(node.uid)),
                           .retries = 0,
                           .stop = stop}));
  return {};
}

}  // namespace stowage::consolidator
