#include <algorithm>
#include <array>

#include <fmt/format.h>

#include <stowage/api.h>

#include "api/json.h"
#include "client/apply.h"
#include "client/framing.h"
#include "client/json_access.h"
#include "client/list.h"
#include "client/object_requests.h"
#include "client/status.h"
#include "client/url.h"
#include "client/waiting.h"
#include "client/watch.h"

namespace stowage::detail {
namespace {

using Json = boost::json::value;
using client::NamespaceFor;
using client::ObjectPath;

ObjectKey KeyOfJson(const Json& object) {
  return {client::TextAt(object, {"metadata", "namespace"}),
          client::TextAt(object, {"metadata", "name"})};
}

std::string WithOptions(std::string path, const WriteOptions& options) {
  client::AddParameter(path, "fieldManager", options.field_manager);
  if (options.dry_run) client::AddParameter(path, "dryRun", "All");
  if (options.strict) client::AddParameter(path, "fieldValidation", "Strict");
  return path;
}

Json WithKind(Json object, const Resource& resource) {
  if (!object.is_object()) return object;
  object.get_object().emplace("apiVersion", resource.api_version);
  object.get_object().emplace("kind", resource.kind);
  return object;
}

client::ListQuery QueryOf(const JsonApi& api, const ListOptions& options) {
  return {api.resource.Path(api.namespace_), options.label_selector, options.field_selector,
          api.partial};
}

Result<Json> Call(const JsonApi& api, Request request) {
  Result<Json> answer = api.client.SendForJson(std::move(request));
  if (!answer) return client::NameMissingKind(answer.error(), api.resource);
  return answer;
}

Result<> DeletePath(const JsonApi& api, const std::string& path, const DeleteOptions& options) {
  const auto deleted =
      api.client.Send({"DELETE", path, api::ToJson(client::DeleteOptionsJson(options))});
  if (!deleted) return client::NameMissingKind(deleted.error(), api.resource);
  return {};
}

Scale ScaleOf(const Json& scale) {
  return {static_cast<std::int32_t>(client::IntAt(scale, {"spec", "replicas"})),
          static_cast<std::int32_t>(client::IntAt(scale, {"status", "replicas"})),
          client::TextAt(scale, {"status", "selector"})};
}

}  // namespace

Result<Json> JsonApi::Get(std::string_view name) const {
  const std::string path = STOWAGE_TRY(ObjectPath(*this, {{}, std::string(name)}));
  Request request{.path = path};
  if (partial) request.accept = client::kPartialObject;
  return Call(*this, std::move(request));
}

Result<std::string> JsonApi::List(const ListOptions& options, bool metadata_only,
                                  const std::function<Result<>(const Json&)>& add,
                                  const std::function<void()>& clear) const {
  client::ListQuery query = QueryOf(*this, options);
  query.metadata_only |= metadata_only;
  const auto decode = [&](std::string_view item) -> Result<> {
    if (metadata_only) return add(STOWAGE_TRY(api::ParseJson(client::RawMember(item, "metadata"))));
    return add(WithKind(STOWAGE_TRY(api::ParseJson(item)), resource));
  };
  std::optional<Error> failure;
  const auto on_item = [&](std::string_view item) {
    if (const auto added = decode(item); !added && !failure) {
      failure = added.error().In(fmt::format(
          "{} {}", resource.kind, client::RawString(client::RawMember(item, "metadata"), "name")));
    }
  };
  auto version = client::List(client, query, on_item, clear);
  if (failure) return *failure;
  if (!version) return client::NameMissingKind(version.error(), resource);
  return version;
}

Result<> JsonApi::Watch(const ListOptions& options, std::string version,
                        const std::stop_token& stop,
                        const std::function<Result<>(WatchEvent, const Json&)>& deliver) const {
  const auto consume = [&](std::string_view type, std::string_view object) -> Result<> {
    if (type == "BOOKMARK" || stop.stop_requested()) return {};
    const WatchEvent event = type == "ADDED"     ? WatchEvent::kAdded
                             : type == "DELETED" ? WatchEvent::kDeleted
                                                 : WatchEvent::kModified;
    return deliver(event, STOWAGE_TRY(api::ParseJson(object)));
  };
  do {
    auto ended =
        client::WatchOnce(client, QueryOf(*this, options), version, std::chrono::seconds(60),
                          std::chrono::seconds(10), consume, stop);
    if (!ended && !stop.stop_requested()) return client::NameMissingKind(ended.error(), resource);
  } while (client::SleepFor(std::chrono::milliseconds(100), stop));
  return {};
}

Result<Json> JsonApi::Create(Json object, const WriteOptions& options) const {
  const ObjectKey key = KeyOfJson(object);
  const std::string path = options.subresource.empty()
                               ? resource.Path(STOWAGE_TRY(NamespaceFor(*this, key.namespace_)))
                               : STOWAGE_TRY(ObjectPath(*this, key, options.subresource));
  return Call(*this, {"POST", WithOptions(path, options),
                      api::ToJson(WithKind(std::move(object), resource))});
}

Result<Json> JsonApi::Update(Json object, const WriteOptions& options) const {
  const std::string path = STOWAGE_TRY(ObjectPath(*this, KeyOfJson(object), options.subresource));
  return Call(*this, {"PUT", WithOptions(path, options),
                      api::ToJson(WithKind(std::move(object), resource))});
}

Result<Json> JsonApi::Apply(const Shape& shape, Json object, const WriteOptions& options) const {
  const ObjectKey key = KeyOfJson(object);
  client::DropUntouched(shape, object);
  return Patch(key, PatchType::kApply, WithKind(std::move(object), resource), options);
}

Result<Json> JsonApi::ApplyOnly(const Shape& shape, const Json& object,
                                const std::vector<std::string>& fields,
                                const WriteOptions& options) const {
  Json picked = STOWAGE_TRY(client::PickFields(shape, object, fields));
  return Patch(KeyOfJson(object), PatchType::kApply, WithKind(std::move(picked), resource),
               options);
}

Result<Json> JsonApi::Patch(const ObjectKey& key, PatchType type, const Json& patch,
                            const WriteOptions& options) const {
  constexpr std::array kContentTypes = {kMergePatch, kJsonPatch, kStrategicMergePatch, kApplyPatch};
  std::string path = WithOptions(STOWAGE_TRY(ObjectPath(*this, key, options.subresource)), options);
  if (type == PatchType::kApply) {
    const std::string& agent = client.user_agent();
    // Under the same manager, an apply of metadata alone would erase what the program applied.
    const std::string manager = agent.substr(0, agent.find('/')) + (partial ? "-metadata" : "");
    if (options.field_manager.empty()) client::AddParameter(path, "fieldManager", manager);
    if (options.force) client::AddParameter(path, "force", "true");
  }
  return Call(
      *this, {"PATCH", path, api::ToJson(patch), kContentTypes.at(static_cast<std::size_t>(type))});
}

Result<Json> JsonApi::SetFinalizer(const ObjectMeta& metadata, std::string_view finalizer,
                                   bool present) const {
  // The patch replaces the whole list, so it must be made against the version that was read.
  if (metadata.resource_version.empty())
    return Invalid("read the object before changing its finalizers");
  std::vector<std::string> finalizers = metadata.finalizers;
  if (!present) std::erase(finalizers, finalizer);
  if (present && !metadata.HasFinalizer(finalizer)) finalizers.emplace_back(finalizer);
  const boost::json::object change{
      {"resourceVersion", metadata.resource_version},
      {"finalizers", boost::json::array(finalizers.begin(), finalizers.end())}};
  return Patch(metadata.key(), PatchType::kMerge, boost::json::object{{"metadata", change}}, {});
}

Result<> JsonApi::Delete(std::string_view name, const DeleteOptions& options) const {
  const std::string path = STOWAGE_TRY(ObjectPath(*this, {{}, std::string(name)}));
  return DeletePath(*this, path, options);
}

Result<> JsonApi::DeleteCollection(const ListOptions& which, const DeleteOptions& options) const {
  client::ListQuery query = QueryOf(*this, which);
  query.path = resource.Path(STOWAGE_TRY(NamespaceFor(*this)));
  return DeletePath(*this, query.Url(), options);
}

Result<Scale> JsonApi::GetScale(std::string_view name) const {
  const std::string path = STOWAGE_TRY(ObjectPath(*this, {{}, std::string(name)}, "scale"));
  return ScaleOf(STOWAGE_TRY(client.SendForJson({.path = path})));
}

Result<Scale> JsonApi::SetScale(std::string_view name, std::int32_t replicas) const {
  const boost::json::object patch{{"spec", {{"replicas", replicas}}}};
  return ScaleOf(STOWAGE_TRY(
      Patch({{}, std::string(name)}, PatchType::kMerge, patch, {.subresource = "scale"})));
}

}  // namespace stowage::detail
