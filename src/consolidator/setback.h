#pragma once

#include <chrono>
#include <string>

#include <stowage/time.h>

namespace stowage::consolidator {

/// The first backoff after a fault of the API server or the network, which says nothing of the
/// node.
inline constexpr Duration kFaultBackoff = std::chrono::seconds(30);
/// The first backoff after a drain itself went badly.
inline constexpr Duration kFailureBackoff = std::chrono::minutes(5);
inline constexpr Duration kLongestBackoff = std::chrono::hours(6);

/// Why a node goes back into service. A plain value.
struct Setback {
  std::string reason;  ///< A code, such as "ReplacementTimeout".
  std::string message;
  Duration backoff{};  ///< Doubled for each earlier failure. Zero if nothing went wrong.
  /// The cause is not this node's alone, so the drains that have not begun are called off too.
  bool ends_pass = false;
};

}  // namespace stowage::consolidator
