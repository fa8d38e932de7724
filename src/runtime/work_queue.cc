#include <algorithm>
#include <condition_variable>
#include <mutex>

#include <stowage/work_queue.h>

#include "runtime/key_schedule.h"

namespace stowage {

struct WorkQueue::State {
  explicit State(RetryPolicy policy) : schedule(policy) {}

  /// Makes a change, and wakes the workers whom it concerns.
  template <typename Change>
  void Update(const Change& change) {
    const std::lock_guard lock(mutex);
    const auto due = schedule.NextDue();
    change(schedule);
    if (schedule.NextDue() != due) {
      changed.notify_all();
    } else if (schedule.ready() > 0) {
      changed.notify_one();
    }
  }

  std::mutex mutex;
  std::condition_variable_any changed;
  runtime::KeySchedule schedule;
};

WorkQueue::WorkQueue(RetryPolicy policy) : state_(std::make_unique<State>(policy)) {}
WorkQueue::~WorkQueue() = default;

void WorkQueue::Add(const ObjectKey& key) {
  state_->Update([&](auto& schedule) { schedule.Add(key); });
}

void WorkQueue::AddAfter(const ObjectKey& key, Duration delay) {
  // The clock counts nanoseconds, and overflows after three centuries.
  const Duration bounded = std::clamp<Duration>(delay, Duration::zero(), std::chrono::years(100));
  state_->Update(
      [&](auto& schedule) { schedule.AddAt(key, std::chrono::steady_clock::now() + bounded); });
}

std::optional<ObjectKey> WorkQueue::Take(const std::stop_token& stop) {
  runtime::KeySchedule& schedule = state_->schedule;
  std::unique_lock lock(state_->mutex);
  while (!stop.stop_requested()) {
    const auto now = std::chrono::steady_clock::now();
    if (auto key = schedule.Take(now)) {
      if (schedule.ready() > 0) state_->changed.notify_one();
      return key;
    }
    const auto due = schedule.NextDue();
    state_->changed.wait_until(lock, stop, due.value_or(now + std::chrono::hours(1)),
                               [&] { return schedule.ready() > 0 || schedule.NextDue() != due; });
  }
  return std::nullopt;
}

void WorkQueue::Done(const ObjectKey& key) {
  state_->Update([&](auto& schedule) { schedule.Done(key); });
}

void WorkQueue::Retry(const ObjectKey& key) {
  state_->Update([&](auto& schedule) { schedule.Retry(key, std::chrono::steady_clock::now()); });
}

std::size_t WorkQueue::size() const {
  const std::lock_guard lock(state_->mutex);
  return state_->schedule.ready();
}

}  // namespace stowage
