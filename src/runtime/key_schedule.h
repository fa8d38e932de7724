#pragma once

#include <chrono>
#include <deque>
#include <map>
#include <optional>

#include <stowage/work_queue.h>

namespace stowage::runtime {

/// A work queue's rules, without its clock and its waiting. Not thread-safe.
class KeySchedule {
 public:
  using Instant = std::chrono::steady_clock::time_point;

  explicit KeySchedule(RetryPolicy policy) : policy_(policy) {}

  void Add(const ObjectKey& key);
  void AddAt(const ObjectKey& key, Instant due);
  std::optional<ObjectKey> Take(Instant now);
  void Done(const ObjectKey& key);
  void Retry(const ObjectKey& key, Instant now);

  /// When the next delay ends.
  std::optional<Instant> NextDue() const;
  std::size_t ready() const { return ready_.size(); }
  /// How many keys it remembers anything about.
  std::size_t tracked() const { return entries_.size(); }

 private:
  struct Entry;
  using Node = std::pair<const ObjectKey, Entry>;
  using Timers = std::multimap<Instant, Node*>;

  struct Entry {
    bool wanted = false;
    bool taken = false;
    int failures = 0;
    std::optional<Timers::iterator> timer;
  };

  Node& NodeOf(const ObjectKey& key) { return *entries_.try_emplace(key).first; }
  void Want(Node& node);
  void GiveBack(Node& node);

  const RetryPolicy policy_;
  std::map<ObjectKey, Entry> entries_;
  std::deque<Node*> ready_;
  Timers timers_;
  std::optional<Instant> next_slot_;  // When the rate limit next lets a retry through.
};

}  // namespace stowage::runtime
