#pragma once

// Limits on input, all far above real use. docs/inputs.md lists them.

#include <cstddef>

namespace stowage::api {

inline constexpr std::size_t kMebibyte = std::size_t{1} << 20;

/// One document, or one item of a list. The API server stores nothing above 1.5 MiB.
inline constexpr std::size_t kMaxObjectBytes = 16 * kMebibyte;
inline constexpr std::size_t kMaxDepth = 200;
/// Aliases may add this much to a file, and `kMaxAliasRatio` times what it spells out.
inline constexpr std::size_t kMaxAliasBytes = 32 * kMebibyte;
inline constexpr std::size_t kMaxAliasRatio = 50;
/// A file that is read whole: a configuration, a policy, a kubeconfig, a price list.
inline constexpr std::size_t kMaxWholeFileBytes = 64 * kMebibyte;

}  // namespace stowage::api
