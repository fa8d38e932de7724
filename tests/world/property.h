#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>

#include <gtest/gtest.h>

namespace stowage::test {

/// A whole number from the environment, or `fallback`.
inline int FromEnvironment(const char* name, int fallback) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoi(text) : fallback;
}

/// Runs `check(seed)` for that many seeds from 1, and stops at the first that fails.
/// STOWAGE_FIRST_SEED and STOWAGE_SEEDS choose others.
template <typename Check>
void ForSeeds(int seeds, Check check) {
  const int first = FromEnvironment("STOWAGE_FIRST_SEED", 1);
  const int last = first + FromEnvironment("STOWAGE_SEEDS", seeds);
  for (int seed = first; seed < last && !::testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE("STOWAGE_FIRST_SEED=" + std::to_string(seed));
    check(static_cast<std::uint32_t>(seed));
  }
}

}  // namespace stowage::test
