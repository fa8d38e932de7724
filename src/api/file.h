#pragma once

#include <filesystem>
#include <string>

#include <stowage/result.h>

namespace stowage::api {

/// All of a file or pipe of at most kMaxWholeFileBytes. An error has the code kInvalid, and starts
/// with the path.
Result<std::string> ReadFile(const std::filesystem::path& path);

}  // namespace stowage::api
