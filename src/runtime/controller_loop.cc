#include "runtime/controller_loop.h"

#include <chrono>

#include <stowage/log.h>

#include "runtime/guarded_call.h"

namespace stowage::runtime {
namespace {

// The names are controller-runtime's, so that its dashboards and alerts apply.
Counter ReconcileCounter(Metrics& metrics, const std::string& controller, const char* result) {
  return metrics.GetCounter("controller_runtime_reconcile_total", "Reconciles, by their result.",
                            {{"controller", controller}, {"result", result}});
}

}  // namespace

using detail::AnyObject;

ControllerLoop::ControllerLoop(detail::ControllerSpec spec, detail::AnyInformer cache,
                               const std::vector<detail::AnyInformer>& triggers, Client client,
                               Metrics& metrics)
    : spec_(std::move(spec)),
      cache_(std::move(cache)),
      api_{std::move(client), {}, spec_.type.resource},
      queue_(spec_.retries),
      successes_(ReconcileCounter(metrics, spec_.name, "success")),
      requeues_(ReconcileCounter(metrics, spec_.name, "requeue_after")),
      errors_(ReconcileCounter(metrics, spec_.name, "error")),
      seconds_(metrics.GetHistogram("controller_runtime_reconcile_time_seconds",
                                    "How long reconciles take.", ExponentialBuckets(0.001, 2, 16),
                                    {{"controller", spec_.name}})),
      depth_(metrics.GetGauge("workqueue_depth", "Keys that wait for a worker.",
                              {{"name", spec_.name}})) {
  cache_.OnChange([this](const AnyObject& before, const AnyObject& after) {
    if (Matters(before, after)) Enqueue((after.object ? after : before).metadata->key());
  });
  for (std::size_t i = 0; i < triggers.size(); ++i) {
    triggers[i].OnChange(
        [this, &trigger = spec_.triggers[i]](const AnyObject& before, const AnyObject& after) {
          if (trigger.predicate && !trigger.predicate(before, after)) return;
          if (before.object) EnqueueRelated(trigger, before);
          if (after.object) EnqueueRelated(trigger, after);
        });
  }
}

bool ControllerLoop::Matters(const AnyObject& before, const AnyObject& after) const {
  if (!spec_.predicate) return true;
  if (!spec_.finalizer.empty() && after.object && after.metadata->HasFinalizer(spec_.finalizer)) {
    // No predicate may hold up a deletion, or the first reconcile, which waits for the finalizer.
    if (after.metadata->deletion_timestamp) return true;
    if (before.object && !before.metadata->HasFinalizer(spec_.finalizer)) return true;
  }
  return spec_.predicate(before, after);
}

void ControllerLoop::EnqueueRelated(const detail::Trigger& trigger, const AnyObject& object) {
  if (trigger.keys) {
    for (const ObjectKey& key : trigger.keys(object)) Enqueue(key);
    return;
  }
  const Resource& own = spec_.type.resource;
  const OwnerReference* owner = object.metadata->Controller();
  if (owner == nullptr || owner->kind != own.kind ||
      Resource{owner->api_version}.group() != own.group())
    return;
  Enqueue({own.scope == Scope::kNamespaced ? object.metadata->namespace_ : "", owner->name});
}

void ControllerLoop::Enqueue(const ObjectKey& key) {
  queue_.Add(key);
  depth_.Set(static_cast<double>(queue_.size()));
}

void ControllerLoop::Work(const std::stop_token& stop) {
  while (const auto key = queue_.Take(stop)) {
    depth_.Set(static_cast<double>(queue_.size()));
    const auto started = std::chrono::steady_clock::now();
    const auto result = GuardedCall([&] { return Reconcile(*key); });
    seconds_.Observe(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count());
    Conclude(*key, result);
  }
}

Result<Action> ControllerLoop::Reconcile(const ObjectKey& key) {
  const AnyObject object = cache_.Get(key);
  if (spec_.finalizer.empty() || !object.object) return spec_.reconcile(key, object);

  const ObjectMeta& metadata = *object.metadata;
  const bool held = metadata.HasFinalizer(spec_.finalizer);
  if (!metadata.deletion_timestamp) {
    if (held) return spec_.reconcile(key, object);
    // The watch brings the object back, and the reconciler then gets its current version.
    STOWAGE_TRY(IgnoreNotFound(api_.SetFinalizer(metadata, spec_.finalizer, true)));
  } else if (held) {
    const Action action = STOWAGE_TRY(spec_.clean_up(object));
    if (action.requeue_after) return action;
    STOWAGE_TRY(IgnoreNotFound(api_.SetFinalizer(metadata, spec_.finalizer, false)));
  }
  return Action::AwaitChange();
}

Duration ControllerLoop::Paced(Duration delay) {
  if (delay > Duration::zero()) return delay;
  if (delay == Duration::zero() && !warned_of_zero_.exchange(true)) {
    LogWarning(
        "RequeueAfter(0) reconciles again in 100 ms; to wait for a change, return AwaitChange",
        {{"controller", spec_.name}});
  }
  return std::chrono::milliseconds(100);
}

void ControllerLoop::Conclude(const ObjectKey& key, const Result<Action>& result) {
  if (result) {
    (result->requeue_after ? requeues_ : successes_).Add();
    if (result->requeue_after) queue_.AddAfter(key, Paced(*result->requeue_after));
    return queue_.Done(key);
  }
  errors_.Add();
  queue_.Retry(key);
  const LogFields fields = {
      {"controller", spec_.name}, {"key", key.ToString()}, {"error", result.error().message}};
  // A conflict is the ordinary cost of reading from a cache.
  if (result.error().code == ErrorCode::kConflict)
    return LogVerbose(2, "Reconcile met a conflict", fields);
  LogError("Reconcile failed", fields);
}

}  // namespace stowage::runtime
