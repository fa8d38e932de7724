#pragma once

#include <algorithm>
#include <chrono>

#include <stowage/time.h>

namespace stowage::datasets {

/// Spaces out work that grows with a dataset, so that it takes a small share of the time.
class Pace {
 public:
  /// How long to rest after the work that began at construction.
  Duration Rest(Duration at_least, int times_as_long) const {
    const auto worked = std::chrono::steady_clock::now() - began_;
    return std::max(at_least, std::chrono::duration_cast<Duration>(worked) * times_as_long);
  }

 private:
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
};

}  // namespace stowage::datasets
