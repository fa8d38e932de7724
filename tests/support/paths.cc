#include "support/paths.h"

namespace stowage::test {

std::filesystem::path SourcePath(std::string_view relative) {
  return std::filesystem::path(SOURCE_DIR) / relative;
}

std::filesystem::path BuildPath(std::string_view relative) {
  return std::filesystem::path(BUILD_DIR) / relative;
}

}  // namespace stowage::test
