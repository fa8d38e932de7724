#include "runtime/key_schedule.h"

#include <algorithm>
#include <utility>

#include "client/waiting.h"

namespace stowage::runtime {

void KeySchedule::Add(const ObjectKey& key) { Want(NodeOf(key)); }

void KeySchedule::AddAt(const ObjectKey& key, Instant due) {
  Node& node = NodeOf(key);
  auto& timer = node.second.timer;
  if (timer && (*timer)->first <= due) return;
  if (timer) timers_.erase(*timer);
  timer = timers_.emplace(due, &node);
}

std::optional<ObjectKey> KeySchedule::Take(Instant now) {
  while (!timers_.empty() && timers_.begin()->first <= now) {
    Node& node = *timers_.begin()->second;
    timers_.erase(timers_.begin());
    node.second.timer.reset();
    Want(node);
  }
  if (ready_.empty()) return std::nullopt;
  auto& [key, entry] = *ready_.front();
  ready_.pop_front();
  entry.wanted = false;
  entry.taken = true;
  return key;
}

void KeySchedule::Done(const ObjectKey& key) {
  Node& node = NodeOf(key);
  node.second.failures = 0;
  GiveBack(node);
  if (!node.second.wanted && !node.second.timer) entries_.erase(key);
}

void KeySchedule::Retry(const ObjectKey& key, Instant now) {
  Node& node = NodeOf(key);
  Instant due =
      now + client::Backoff(policy_.first_delay, policy_.max_delay, node.second.failures++);
  if (policy_.per_second > 0) {
    const auto interval =
        std::chrono::duration_cast<Duration>(std::chrono::duration<double>(1 / policy_.per_second));
    const Instant earliest = now - interval * (policy_.burst - 1);
    const Instant slot = std::max(next_slot_.value_or(earliest), earliest);
    // Keys that fail whenever they change must not push the rest out without bound.
    next_slot_ = std::min<Instant>(slot + interval, now + policy_.max_delay);
    due = std::max(due, slot);
  }
  AddAt(key, due);
  GiveBack(node);
}

std::optional<KeySchedule::Instant> KeySchedule::NextDue() const {
  if (timers_.empty()) return std::nullopt;
  return timers_.begin()->first;
}

void KeySchedule::Want(Node& node) {
  if (!std::exchange(node.second.wanted, true) && !node.second.taken) ready_.push_back(&node);
}

void KeySchedule::GiveBack(Node& node) {
  if (std::exchange(node.second.taken, false) && node.second.wanted) ready_.push_back(&node);
}

}  // namespace stowage::runtime
