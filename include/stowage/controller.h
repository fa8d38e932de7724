#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <stowage/informer.h>
#include <stowage/object.h>
#include <stowage/work_queue.h>

namespace stowage {

class Manager;

/// What follows a reconcile that went well. An error instead is logged and retried with backoff.
/// A plain value.
struct Action {
  static Action AwaitChange() { return {}; }
  /// A change still brings the object back sooner. A delay of zero or less means "soon", and waits
  /// 100 ms; controller-runtime's `RequeueAfter: 0`, which means never, is `AwaitChange`.
  static Action RequeueAfter(Duration delay) { return {delay}; }

  std::optional<Duration> requeue_after;
};

/// Decides whether a change matters. `before` is null for a new object, `after` for a deleted one.
template <typename K>
using Predicate = std::function<bool(const K* before, const K* after)>;

/// A predicate that passes over changes to status, labels and annotations.
inline constexpr auto kGenerationChanged = [](const auto* before, const auto* after) {
  return before == nullptr || after == nullptr ||
         before->metadata.generation != after->metadata.generation ||
         before->metadata.deletion_timestamp != after->metadata.deletion_timestamp;
};

namespace detail {

struct ObjectType {
  Resource resource;
  ObjectDecoder decode;
};

template <Object K>
ObjectType TypeOf() {
  return {K::Kind(), &DecodeObject<K>};
}

using AnyPredicate = std::function<bool(const AnyObject&, const AnyObject&)>;

template <typename K>
AnyPredicate Erase(Predicate<K> predicate) {
  if (!predicate) return nullptr;
  return [predicate = std::move(predicate)](const AnyObject& before, const AnyObject& after) {
    return predicate(before.As<K>(), after.As<K>());
  };
}

/// Other objects whose changes lead to reconciles. Without `keys`, those of their controllers.
struct Trigger {
  ObjectType type;
  AnyPredicate predicate;
  std::function<std::vector<ObjectKey>(const AnyObject&)> keys;
};

struct ControllerSpec {
  std::string name;
  ObjectType type;
  AnyPredicate predicate;
  std::vector<Trigger> triggers;
  int workers = 1;
  RetryPolicy retries;
  std::string finalizer;
  std::function<Result<Action>(const AnyObject&)> clean_up;
  std::function<Result<Action>(const ObjectKey&, const AnyObject&)> reconcile;
};

void AddController(Manager& manager, ControllerSpec spec);

}  // namespace detail

/// Describes a controller, from `Manager::For` to `Reconcile` or `ReconcileKey`, which hand it to
/// the manager. Not thread-safe.
template <Object K>
class [[nodiscard]] ControllerBuilder {
 public:
  ControllerBuilder(Manager& manager, std::string name) : manager_(manager) {
    spec_.name = std::move(name);
    spec_.type = detail::TypeOf<K>();
  }

  /// Passes over the changes to a `K` that the predicate refuses.
  ControllerBuilder& When(Predicate<K> predicate) {
    spec_.predicate = detail::Erase<K>(std::move(predicate));
    return *this;
  }

  /// A change to a `Child` reconciles the `K` that controls it.
  template <Object Child>
  ControllerBuilder& Owns(Predicate<Child> predicate = {}) {
    spec_.triggers.push_back(
        {detail::TypeOf<Child>(), detail::Erase<Child>(std::move(predicate)), nullptr});
    return *this;
  }

  /// A change to an `Other` reconciles the keys of its old version and of its new one.
  template <Object Other>
  ControllerBuilder& Watches(std::function<std::vector<ObjectKey>(const Other&)> keys,
                             Predicate<Other> predicate = {}) {
    spec_.triggers.push_back(
        {detail::TypeOf<Other>(), detail::Erase<Other>(std::move(predicate)),
         [keys = std::move(keys)](const auto& any) { return keys(*any.template As<Other>()); }});
    return *this;
  }

  /// How many different objects may be reconciled at once.
  ControllerBuilder& Workers(int count) {
    spec_.workers = count;
    return *this;
  }

  ControllerBuilder& Retries(RetryPolicy policy) {
    spec_.retries = policy;
    return *this;
  }

  /// Puts the finalizer on each object before its first reconcile. Once the object is being
  /// deleted, `clean_up` runs in place of the reconciler, and its `AwaitChange` lets the object go.
  ControllerBuilder& Finalizer(std::string name, std::function<Result<Action>(const K&)> clean_up) {
    spec_.finalizer = std::move(name);
    spec_.clean_up = [clean_up = std::move(clean_up)](const auto& any) {
      return clean_up(*any.template As<K>());
    };
    return *this;
  }

  /// `reconcile` gets the cached object, which can lag behind this process's own writes. It is
  /// not called for an object that is gone.
  void Reconcile(std::function<Result<Action>(const K&)> reconcile) {
    spec_.reconcile = [reconcile = std::move(reconcile)](const ObjectKey&,
                                                         const detail::AnyObject& any) {
      return any.object ? reconcile(*any.As<K>()) : Action::AwaitChange();
    };
    detail::AddController(manager_, std::move(spec_));
  }

  /// `reconcile` is also called for keys that have no object.
  void ReconcileKey(std::function<Result<Action>(const ObjectKey&)> reconcile) {
    spec_.reconcile = [reconcile = std::move(reconcile)](const ObjectKey& key,
                                                         const detail::AnyObject&) {
      return reconcile(key);
    };
    detail::AddController(manager_, std::move(spec_));
  }

 private:
  Manager& manager_;
  detail::ControllerSpec spec_;
};

}  // namespace stowage
