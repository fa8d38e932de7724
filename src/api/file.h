#pragma once

#include <filesystem>
#include <string>

#include <stowage/result.h>

#include "api/input_limits.h"

namespace stowage::api {

/// All of a file or pipe of at most `most` bytes. An error has the code kInvalid, and starts
/// with the path.
Result<std::string> ReadFile(const std::filesystem::path& path,
                             std::size_t most = kMaxWholeFileBytes);

}  // namespace stowage::api
