#pragma once

#include <compare>
#include <concepts>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/json/value.hpp>

#include <stowage/resource.h>
#include <stowage/schema.h>
#include <stowage/values.h>

// What all objects have in common. Every type here is a plain value.
namespace stowage {

struct ObjectKey {
  std::string namespace_;  ///< Empty for a cluster-scoped object.
  std::string name;

  /// "namespace/name", or "name".
  std::string ToString() const { return namespace_.empty() ? name : namespace_ + "/" + name; }
  auto operator<=>(const ObjectKey&) const = default;
};

struct OwnerReference {
  std::string api_version;
  std::string kind;
  std::string name;
  std::string uid;
  bool controller = false;
  bool block_owner_deletion = false;

  void Describe(Schema& schema) const;
  bool operator==(const OwnerReference&) const = default;
};

struct ObjectMeta {
  std::string name;
  std::string namespace_;
  std::string generate_name;
  Labels labels;
  std::map<std::string, std::string> annotations;
  std::vector<OwnerReference> owner_references;
  std::vector<std::string> finalizers;

  // The server sets these.
  std::string uid;
  std::string resource_version;
  std::int64_t generation = 0;
  std::optional<Time> creation_timestamp;
  std::optional<Time> deletion_timestamp;
  std::optional<std::int64_t> deletion_grace_period_seconds;

  /// Carries the fields that the object's struct does not know through an update.
  detail::Original original;

  ObjectKey key() const { return {namespace_, name}; }
  bool HasFinalizer(std::string_view finalizer) const;
  /// The owner that manages the object, or null.
  const OwnerReference* Controller() const;
  /// Compares UIDs, so that an owner made anew under an old name has no children.
  bool IsControlledBy(const ObjectMeta& owner) const;

  void Describe(Schema& schema) const;
  bool operator==(const ObjectMeta&) const = default;
};

/// A struct for a kind of object. Most also have `static stowage::Resource Kind()`.
template <typename K>
concept Object = std::same_as<decltype(K::metadata), ObjectMeta>;

/// An object of any kind.
struct Unstructured {
  ObjectMeta metadata;
  boost::json::object content;  ///< Every field but `metadata`.

  void Describe(Schema& schema) const;
  bool operator==(const Unstructured&) const = default;
};

/// An object of any kind, of which the server is asked to send only the metadata.
struct PartialObjectMetadata {
  ObjectMeta metadata;

  void Describe(Schema& schema) const;
  bool operator==(const PartialObjectMetadata&) const = default;
};

/// The same for a `K`: `Owns<MetadataOf<Secret>>()` caches no Secret's data.
template <Object K>
struct MetadataOf : PartialObjectMetadata {
  static Resource Kind() { return K::Kind(); }
};

/// A struct without `Kind()`, such as `Unstructured`, which goes with a `Resource` given at run
/// time.
template <typename K>
concept DynamicObject = Object<K> && !requires { K::Kind(); };

namespace detail {
template <typename K>
inline constexpr bool kMetadataOnly = std::derived_from<K, PartialObjectMetadata>;
}

/// Makes `controller` manage `child`, which is then deleted with it. Fails if another does, or if
/// the two are in different namespaces.
Result<> SetController(ObjectMeta& child, const ObjectMeta& controller, const Resource& kind);

template <Object K>
Result<> SetController(ObjectMeta& child, const K& controller) {
  return SetController(child, controller.metadata, K::Kind());
}

struct Condition {
  std::string type;
  std::string status;  ///< "True", "False" or "Unknown".
  std::string reason;
  std::string message;
  std::int64_t observed_generation = 0;
  Time last_transition_time;

  void Describe(Schema& schema) const;
  bool operator==(const Condition&) const = default;
};

/// Adds the condition or replaces the one of its type, and sets `last_transition_time` to now if
/// the status is new. Returns whether anything changed.
bool SetCondition(std::vector<Condition>& conditions, Condition condition);
const Condition* FindCondition(const std::vector<Condition>& conditions, std::string_view type);

}  // namespace stowage
