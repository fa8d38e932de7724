#pragma once

#include <map>
#include <mutex>
#include <ranges>
#include <set>
#include <shared_mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <stowage/informer.h>

#include "runtime/watcher.h"

namespace stowage::runtime {

/// An informer's objects, indexes and handlers. Each namespace, or all as one, is fed by a single
/// watcher. Thread-safe.
class Store {
 public:
  using AnyObject = detail::AnyObject;

  Store(Resource resource, detail::ObjectDecoder decode);

  void BeginList(std::string_view namespace_ = {});
  void Apply(Change change, std::string_view json);
  void EndList(std::string_view namespace_ = {});

  void AddHandler(detail::ChangeHandler handler);
  void AddIndex(const std::string& name, detail::Indexer indexer);

  AnyObject Get(const ObjectKey& key) const;
  std::vector<AnyObject> List(std::string_view namespace_, const Selector& selector) const;
  std::vector<AnyObject> ByIndex(const std::string& name, const std::string& value) const;
  std::vector<AnyObject> ControlledBy(const ObjectMeta& owner) const;

 private:
  /// Orders objects by the keys inside them, so that no key is stored twice.
  struct ByKey {
    using is_transparent = void;
    using Key = std::pair<std::string_view, std::string_view>;

    static Key Of(const AnyObject& any) { return {any.metadata->namespace_, any.metadata->name}; }
    static Key Of(const Key& key) { return key; }
    bool operator()(const auto& a, const auto& b) const { return Of(a) < Of(b); }
  };
  using Objects = std::set<AnyObject, ByKey>;

  struct Index {
    detail::Indexer values;
    std::map<std::string, Objects> entries;

    std::vector<std::string> ValuesOf(const AnyObject& object) const;
    void Replace(const AnyObject& before, const AnyObject& after);
    std::vector<AnyObject> Find(const std::string& value) const;
  };

  /// Those in the namespace; all, for the empty name.
  static std::ranges::subrange<Objects::const_iterator> Within(const Objects& objects,
                                                               std::string_view namespace_);
  Objects TakeListed(std::string_view namespace_);
  Result<AnyObject> Decode(std::string_view json) const;
  void Replace(const AnyObject& before, const AnyObject& after);
  void Notify(const AnyObject& before, const AnyObject& after) const;
  void Call(const detail::ChangeHandler& handler, const AnyObject& before,
            const AnyObject& after) const;

  const Resource resource_;
  const detail::ObjectDecoder decode_;

  std::mutex listed_mutex_;
  Objects listed_;  // The lists in progress, which readers do not see.

  // Held from a change until its handlers have run, so that a new handler hears of each once.
  std::mutex handlers_mutex_;
  std::vector<detail::ChangeHandler> handlers_;

  mutable std::shared_mutex mutex_;
  Objects objects_;
  Index by_controller_;
  std::map<std::string, Index> indexes_;
};

}  // namespace stowage::runtime
