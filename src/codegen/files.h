#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include <stowage/result.h>

namespace stowage::codegen {

/// Contents by path.
using Files = std::map<std::filesystem::path, std::string>;

/// The .cc files in a folder that start with `mark`. A missing folder has none.
Files ReadMarkedSources(const std::filesystem::path& folder, std::string_view mark);

/// Writes nothing if one of the files exists, unless it starts with a non-empty `replaceable`.
Result<> WriteFiles(const Files& files, std::string_view replaceable = {});

}  // namespace stowage::codegen
