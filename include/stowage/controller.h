#pragma once

#include <functional>
#include <optional>
#include <string>
#include <type_traits>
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

/// The objects to reconcile when this one changes.
template <typename K>
using KeysOf = std::function<std::vector<ObjectKey>(const K&)>;

/// A predicate that passes over changes to status, labels and annotations.
inline constexpr auto kGenerationChanged = [](const auto* before, const auto* after) {
  return before == nullptr || after == nullptr ||
         before->metadata.generation != after->metadata.generation ||
         before->metadata.deletion_timestamp != after->metadata.deletion_timestamp;
};

namespace detail {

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
  ControllerBuilder(Manager& manager, std::string name, Resource kind = K::Kind())
      : manager_(manager) {
    spec_.name = std::move(name);
    spec_.type = detail::TypeOf<K>(std::move(kind));
  }

  /// Passes over the changes to a `K` that the predicate refuses.
  ControllerBuilder& When(Predicate<K> predicate) {
    spec_.predicate = detail::Erase<K>(std::move(predicate));
    return *this;
  }

  /// A change to a `Child` reconciles the `K` that controls it.
  template <Object Child>
  ControllerBuilder& Owns(Predicate<Child> predicate = {}) {
    return AddTrigger<Child>(Child::Kind(), nullptr, std::move(predicate));
  }
  /// The same for a kind that is known only at run time.
  template <DynamicObject Child = Unstructured>
  ControllerBuilder& Owns(Resource kind, std::type_identity_t<Predicate<Child>> predicate = {}) {
    return AddTrigger<Child>(std::move(kind), nullptr, std::move(predicate));
  }

  /// A change to an `Other` reconciles the keys of its old version and of its new one.
  template <Object Other>
  ControllerBuilder& Watches(KeysOf<Other> keys, Predicate<Other> predicate = {}) {
    return AddTrigger<Other>(Other::Kind(), std::move(keys), std::move(predicate));
  }
  /// The same for a kind that is known only at run time.
  template <DynamicObject Other = Unstructured>
  ControllerBuilder& Watches(Resource kind, std::type_identity_t<KeysOf<Other>> keys,
                             std::type_identity_t<Predicate<Other>> predicate = {}) {
    return AddTrigger<Other>(std::move(kind), std::move(keys), std::move(predicate));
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
  template <Object Other>
  ControllerBuilder& AddTrigger(Resource kind, KeysOf<Other> keys, Predicate<Other> predicate) {
    spec_.triggers.push_back({detail::TypeOf<Other>(std::move(kind)),
                              detail::Erase<Other>(std::move(predicate)), nullptr});
    if (keys) {
      spec_.triggers.back().keys = [keys = std::move(keys)](const auto& any) {
        return keys(*any.template As<Other>());
      };
    }
    return *this;
  }

  Manager& manager_;
  detail::ControllerSpec spec_;
};

}  // namespace stowage
