#pragma once

#include <atomic>
#include <stop_token>
#include <vector>

#include <stowage/api.h>
#include <stowage/controller.h>
#include <stowage/metrics.h>

namespace stowage::runtime {

/// Feeds one controller's queue from its caches, and works it off. It must outlive the caches'
/// watches. Thread-safe.
class ControllerLoop {
 public:
  /// `triggers` holds the cache of each of the spec's triggers.
  ControllerLoop(detail::ControllerSpec spec, detail::AnyInformer cache,
                 const std::vector<detail::AnyInformer>& triggers, Client client, Metrics& metrics);

  /// One worker's loop.
  void Work(const std::stop_token& stop);

  const detail::ControllerSpec& spec() const { return spec_; }

 private:
  bool Matters(const detail::AnyObject& before, const detail::AnyObject& after) const;
  void EnqueueRelated(const detail::Trigger& trigger, const detail::AnyObject& object);
  void Enqueue(const ObjectKey& key);
  Result<Action> Reconcile(const ObjectKey& key);
  Duration Paced(Duration delay);
  void Conclude(const ObjectKey& key, const Result<Action>& result);

  const detail::ControllerSpec spec_;
  const detail::AnyInformer cache_;
  const detail::JsonApi api_;
  WorkQueue queue_;
  const Counter successes_;
  const Counter requeues_;
  const Counter errors_;
  const Histogram seconds_;
  const Gauge depth_;
  std::atomic<bool> warned_of_zero_ = false;
};

}  // namespace stowage::runtime
