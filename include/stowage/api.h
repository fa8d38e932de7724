#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <boost/json/value.hpp>

#include <stowage/client.h>
#include <stowage/object.h>

namespace stowage {

// The options and results here are plain values.

struct ListOptions {
  std::string label_selector;
  std::string field_selector;
};

struct WriteOptions {
  std::string field_manager;  ///< If empty, the client's user agent.
  bool force = false;         ///< For an apply: take over fields that others manage.
  bool dry_run = false;
  std::string subresource;
  /// Fail with `kInvalid` on a field that the server does not know. Otherwise it drops the field,
  /// and its warning is logged.
  bool strict = false;
};

enum class PatchType { kMerge, kJson, kStrategicMerge, kApply };

struct DeleteOptions {
  enum class Dependents { kBackground, kForeground, kOrphan };

  /// If set, the object must still have this UID, or this version.
  std::string uid;
  std::string resource_version;
  Dependents dependents = Dependents::kBackground;
  std::optional<std::int64_t> grace_period_seconds;
  bool dry_run = false;
};

struct Scale {
  std::int32_t desired = 0;
  std::int32_t current = 0;
  std::string selector;
};

template <typename K>
struct ObjectList {
  std::vector<K> items;
  std::string resource_version;  ///< Where a watch takes up.
};

enum class WatchEvent { kAdded, kModified, kDeleted };

namespace detail {

/// `Api` in terms of JSON.
struct JsonApi {
  using Json = boost::json::value;

  Result<Json> Get(std::string_view name) const;
  Result<std::string> List(const ListOptions& options, bool metadata_only,
                           const std::function<Result<>(const Json&)>& add,
                           const std::function<void()>& clear) const;
  Result<> Watch(const ListOptions& options, std::string version, const std::stop_token& stop,
                 const std::function<Result<>(WatchEvent, const Json&)>& deliver) const;
  Result<Json> Create(Json object, const WriteOptions& options) const;
  Result<Json> Update(Json object, const WriteOptions& options) const;
  Result<Json> Apply(const Shape& shape, Json object, const WriteOptions& options) const;
  Result<Json> ApplyOnly(const Shape& shape, const Json& object,
                         const std::vector<std::string>& fields, const WriteOptions& options) const;
  Result<Json> Patch(const ObjectKey& key, PatchType type, const Json& patch,
                     const WriteOptions& options) const;
  Result<Json> SetFinalizer(const ObjectMeta& metadata, std::string_view finalizer,
                            bool present) const;
  Result<> Delete(std::string_view name, const DeleteOptions& options) const;
  Result<> DeleteCollection(const ListOptions& which, const DeleteOptions& options) const;
  Result<Scale> GetScale(std::string_view name) const;
  Result<Scale> SetScale(std::string_view name, std::int32_t replicas) const;

  Client client;
  std::string namespace_;
  Resource resource;
  bool partial = false;  // Whether reads ask for PartialObjectMetadata.
};

}  // namespace detail

/// Reads and writes objects of one kind on the server; nothing is cached. Lists and watches
/// cover the given namespace, or all without one. Other calls use the object's own namespace,
/// else the given one, else the client's default. Cheap to make and to copy. Thread-safe.
template <Object K>
class Api {
 public:
  explicit Api(Client client, std::string namespace_ = {}, Resource resource = K::Kind())
      : json_{std::move(client), std::move(namespace_), std::move(resource),
              detail::kMetadataOnly<K>} {}

  Result<K> Get(std::string_view name) const { return Typed(json_.Get(name)); }
  Result<ObjectList<K>> List(const ListOptions& options = {}) const { return ListOf<K>(options); }
  Result<ObjectList<ObjectMeta>> ListMetadata(const ListOptions& options = {}) const {
    return ListOf<ObjectMeta>(options);
  }

  /// Calls `on_event`, on this thread, with each change after `resource_version`, until `stop`.
  /// Fails if the connection does or if the version expires; an `Informer` recovers from both.
  Result<> Watch(const ListOptions& options, std::string resource_version,
                 const std::stop_token& stop,
                 const std::function<void(WatchEvent, K)>& on_event) const {
    return json_.Watch(options, std::move(resource_version), stop,
                       [&](WatchEvent event, const boost::json::value& json) -> Result<> {
                         on_event(event, STOWAGE_TRY(FromJson<K>(json)));
                         return {};
                       });
  }

  Result<K> Create(const K& object, const WriteOptions& options = {}) const {
    return Typed(json_.Create(ToJson(object), options));
  }
  /// Fails with `kConflict` if the object has changed since it was read.
  Result<K> Update(const K& object, const WriteOptions& options = {}) const {
    static_assert(!detail::kMetadataOnly<K>,
                  "an update would erase all but the metadata; patch it");
    return Typed(json_.Update(ToJson(object), options));
  }
  Result<K> UpdateStatus(const K& object, WriteOptions options = {}) const {
    options.subresource = "status";
    return Update(object, options);
  }

  /// Server-side apply: creates the object, or sets the fields that `object` has and removes
  /// those that the same field manager set before. A generated struct that was left untouched,
  /// such as a whole `spec`, is not sent. In any other a plain member counts as set even when it is
  /// zero, so apply a part of an object with `ApplyOnly`.
  Result<K> Apply(const K& object, const WriteOptions& options = {}) const {
    return Typed(json_.Apply(detail::ShapeOf<K>(), ToJson(object), options));
  }
  /// Applies these fields of `object` and no others. They go by their names in JSON:
  /// `{"metadata.annotations", "spec.replicas"}`; one that `K` lacks is `kInvalid`. If `object` was
  /// read from the server and has changed since, it fails with `kConflict`.
  Result<K> ApplyOnly(const K& object, const std::vector<std::string>& fields,
                      const WriteOptions& options = {}) const {
    return Typed(json_.ApplyOnly(detail::ShapeOf<K>(), ToJson(object), fields, options));
  }
  Result<K> ApplyStatus(const K& object, WriteOptions options = {}) const {
    options.force = true;
    options.subresource = "status";
    return ApplyOnly(object, {"status"}, options);
  }

  Result<K> Patch(std::string_view name, PatchType type, const boost::json::value& patch,
                  const WriteOptions& options = {}) const {
    return Typed(json_.Patch({{}, std::string(name)}, type, patch, options));
  }

  /// Both fail with `kConflict` if the object has changed since it was read.
  Result<K> AddFinalizer(const K& object, std::string_view finalizer) const {
    return Typed(json_.SetFinalizer(object.metadata, finalizer, true));
  }
  Result<K> RemoveFinalizer(const K& object, std::string_view finalizer) const {
    return Typed(json_.SetFinalizer(object.metadata, finalizer, false));
  }

  Result<> Delete(std::string_view name, const DeleteOptions& options = {}) const {
    return json_.Delete(name, options);
  }
  /// Deletes the objects that the selectors match, and all without any. It acts in one namespace:
  /// the given one, else the client's default.
  Result<> DeleteCollection(const ListOptions& which, const DeleteOptions& options = {}) const {
    return json_.DeleteCollection(which, options);
  }

  Result<Scale> GetScale(std::string_view name) const { return json_.GetScale(name); }
  Result<Scale> SetScale(std::string_view name, std::int32_t replicas) const {
    return json_.SetScale(name, replicas);
  }

 private:
  static Result<K> Typed(const Result<boost::json::value>& json) {
    if (!json) return json.error();
    return FromJson<K>(*json);
  }

  template <typename T>
  Result<ObjectList<T>> ListOf(const ListOptions& options) const {
    ObjectList<T> list;
    const auto add = [&list](const boost::json::value& json) {
      return detail::Decode(detail::ShapeOf<T>(), json, &list.items.emplace_back());
    };
    list.resource_version =
        STOWAGE_TRY(json_.List(options, !std::same_as<T, K>, add, [&list] { list.items.clear(); }));
    return list;
  }

  detail::JsonApi json_;
};

/// For kinds known only at run time: `DynamicApi(client, "default", *discovery.ForName("deploy"))`.
using DynamicApi = Api<Unstructured>;

/// Success if the call succeeded or if its object was gone.
template <typename T>
Result<> IgnoreNotFound(const Result<T>& result) {
  if (result || result.error().code == ErrorCode::kNotFound) return {};
  return result.error();
}

}  // namespace stowage
