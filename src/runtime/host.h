#pragma once

#include <array>
#include <chrono>
#include <string>

#include <unistd.h>

#include <stowage/time.h>

namespace stowage::runtime {

/// In a pod, the pod's name.
inline std::string HostName() {
  std::array<char, 256> name{};
  return gethostname(name.data(), name.size() - 1) == 0 ? name.data() : "unknown";
}

inline Time WallClock() { return std::chrono::floor<Duration>(std::chrono::system_clock::now()); }

}  // namespace stowage::runtime
