#pragma once

#include <filesystem>
#include <string_view>

namespace stowage::test {

/// A path in the checkout, such as "examples/demo".
std::filesystem::path SourcePath(std::string_view relative);

/// A path in the build folder, such as "stowage" or "examples/label-scheduler".
std::filesystem::path BuildPath(std::string_view relative);

}  // namespace stowage::test
