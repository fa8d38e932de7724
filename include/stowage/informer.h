#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <stowage/client.h>
#include <stowage/object.h>

namespace stowage {

/// Which objects to cache. A plain value.
struct InformerOptions {
  std::string namespace_;  ///< If this and `namespaces` are empty, all.
  std::string label_selector;
  std::string field_selector;
  std::vector<std::string> namespaces = {};  ///< Several, each with a watch of its own.

  bool operator==(const InformerOptions&) const = default;
};

namespace detail {

/// An object of any struct, or none.
struct AnyObject {
  std::shared_ptr<const void> object;
  const ObjectMeta* metadata = nullptr;

  template <typename K>
  const K* As() const {
    return static_cast<const K*>(object.get());
  }
};

using ObjectDecoder = Result<AnyObject> (*)(const boost::json::value&);
using ChangeHandler = std::function<void(const AnyObject& before, const AnyObject& after)>;
using Indexer = std::function<std::vector<std::string>(const AnyObject&)>;

template <Object K>
Result<AnyObject> DecodeObject(const boost::json::value& json) {
  const auto object = std::make_shared<K>();
  if (auto decoded = Decode(ShapeOf<K>(), json, object.get()); !decoded) return decoded.error();
  return AnyObject{object, &object->metadata};
}

struct ObjectType {
  Resource resource;
  ObjectDecoder decode = nullptr;
  bool metadata_only = false;
};

template <Object K>
ObjectType TypeOf(Resource resource = K::Kind()) {
  return {std::move(resource), &DecodeObject<K>, kMetadataOnly<K>};
}

/// `Informer` without its type.
class AnyInformer {
 public:
  AnyInformer(Client client, InformerOptions options, ObjectType type);

  void Start() const;
  void Stop() const;
  bool synced() const;
  bool WaitForSync(const std::stop_token& stop) const;
  void OnChange(ChangeHandler handler) const;
  void AddIndex(const std::string& name, Indexer indexer) const;
  AnyObject Get(const ObjectKey& key) const;
  std::vector<AnyObject> List(std::string_view namespace_, const Selector& selector) const;
  std::vector<AnyObject> ByIndex(const std::string& name, const std::string& value) const;
  std::vector<AnyObject> ControlledBy(const ObjectMeta& owner) const;
  const Resource& resource() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace detail

/// A cache of one kind of object that follows the server through lost connections and expired
/// watches. Objects are immutable and shared, and lists are sorted by key. An object that does
/// not fit `K` is logged and keeps its last good version. Copies share the cache, which stops
/// with the last of them. Thread-safe.
template <Object K>
class Informer {
 public:
  using Pointer = std::shared_ptr<const K>;

  explicit Informer(Client client, InformerOptions options = {}, Resource resource = K::Kind())
      : any_(std::move(client), std::move(options), detail::TypeOf<K>(std::move(resource))) {}
  explicit Informer(detail::AnyInformer any) : any_(std::move(any)) {}

  void Start() const { any_.Start(); }
  /// Returns when no handler is running, so a handler must not call it.
  void Stop() const { any_.Stop(); }
  bool synced() const { return any_.synced(); }
  /// Waits until the first list is cached and its handlers have run. False if stopped first.
  bool WaitForSync(const std::stop_token& stop = {}) const { return any_.WaitForSync(stop); }

  /// `before` is null for a new object, and `after` for a deleted one, also if the deletion was
  /// missed. Objects already cached come first, as new. Handlers run one at a time, after the
  /// cache has changed, and hold up its watch. They may read it, and must not add handlers.
  void OnChange(std::function<void(const K* before, const K* after)> handler) const {
    any_.OnChange([handler = std::move(handler)](const auto& before, const auto& after) {
      handler(before.template As<K>(), after.template As<K>());
    });
  }

  /// `values` must depend on the object alone.
  void AddIndex(const std::string& name,
                std::function<std::vector<std::string>(const K&)> values) const {
    any_.AddIndex(name, [values = std::move(values)](const auto& any) {
      return values(*any.template As<K>());
    });
  }

  /// Null if there is none.
  Pointer Get(const ObjectKey& key) const {
    return std::static_pointer_cast<const K>(any_.Get(key).object);
  }
  std::vector<Pointer> List(std::string_view namespace_ = {}, const Selector& selector = {}) const {
    return Typed(any_.List(namespace_, selector));
  }
  /// Throws `std::out_of_range` if no index has that name.
  std::vector<Pointer> ByIndex(const std::string& name, const std::string& value) const {
    return Typed(any_.ByIndex(name, value));
  }
  std::vector<Pointer> ControlledBy(const ObjectMeta& owner) const {
    return Typed(any_.ControlledBy(owner));
  }

 private:
  static std::vector<Pointer> Typed(const std::vector<detail::AnyObject>& objects) {
    std::vector<Pointer> typed;
    typed.reserve(objects.size());
    for (const auto& any : objects) typed.push_back(std::static_pointer_cast<const K>(any.object));
    return typed;
  }

  detail::AnyInformer any_;
};

}  // namespace stowage
