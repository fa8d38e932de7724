#pragma once

#include <algorithm>
#include <chrono>

#include "scheduler/loop.h"

namespace stowage::scheduler {

/// A token bucket that reads no clock. A plain value.
class Throttle {
 public:
  /// A rate of 0 is no limit.
  Throttle(double per_second, int burst) {
    if (per_second <= 0) return;
    const double seconds = std::min(1 / per_second, kLongestSeconds);
    interval_ = Span(seconds);
    slack_ = Span(std::min(seconds * std::max(burst - 1, 0), kLongestSeconds));
  }

  /// When a token is next to be had.
  Instant ready_at() const { return full_at_ - slack_; }
  void Take(Instant now) { full_at_ = std::max(full_at_, now) + interval_; }

 private:
  static constexpr double kLongestSeconds = 86'400;

  static Clock::duration Span(double seconds) {
    return std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
  }

  Clock::duration interval_{};
  Clock::duration slack_{};
  Instant full_at_;
};

}  // namespace stowage::scheduler
