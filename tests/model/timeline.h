#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <utility>

#include "consolidator/state.h"

namespace stowage::consolidator {

using namespace std::chrono_literals;  // NOLINT(google-build-using-namespace)

/// A virtual clock, and what is due on it.
class Timeline {
 public:
  Instant now() const { return now_; }
  Time wall() const {
    return origin + std::chrono::duration_cast<Duration>(now_.time_since_epoch());
  }
  void After(Duration delay, std::function<void()> task) {
    tasks_.emplace(now_ + delay, std::move(task));
  }
  /// Runs what falls due, and `after_each` after every task.
  void Pass(Duration span, const std::function<void()>& after_each = {});

  Time origin = std::chrono::sys_days(std::chrono::year(2026) / 3 / 2) + 11h;

 private:
  Instant now_ = Instant() + 1h;
  std::multimap<Instant, std::function<void()>> tasks_;
};

}  // namespace stowage::consolidator
