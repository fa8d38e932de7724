#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <optional>
#include <stop_token>

#include <stowage/object.h>

namespace stowage {

/// How failed work is slowed. A plain value.
struct RetryPolicy {
  /// A key's delay doubles with each failure in a row.
  Duration first_delay = std::chrono::milliseconds(5);
  Duration max_delay = std::chrono::seconds(1000);
  /// All keys' retries together keep to this rate, after a burst. Zero lifts the limit.
  double per_second = 10;
  int burst = 100;
};

/// Keys that need work. A key waits in it once however often it is added, and is with one worker
/// at a time. Thread-safe.
class WorkQueue {
 public:
  explicit WorkQueue(RetryPolicy policy = {});
  ~WorkQueue();

  void Add(const ObjectKey& key);
  /// Of several delays for one key, the one that ends first counts.
  void AddAfter(const ObjectKey& key, Duration delay);

  /// Waits for a key, which must be given back with `Done` or `Retry`. Nothing once stopped.
  std::optional<ObjectKey> Take(const std::stop_token& stop);
  /// Forgets the key's failures.
  void Done(const ObjectKey& key);
  /// Adds the key again after the policy's delay.
  void Retry(const ObjectKey& key);

  /// How many keys could be taken now.
  std::size_t size() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace stowage
