#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include <stowage/result.h>

namespace stowage::cel {

/// A version by Semantic Versioning 2.0.0, without its build metadata, which has no part in order.
struct Semver {
  std::array<std::int64_t, 3> numbers{};  ///< Major, minor and patch.
  std::string pre_release;

  static Result<Semver> Parse(std::string_view text);

  std::strong_ordering operator<=>(const Semver& other) const;
};

}  // namespace stowage::cel
