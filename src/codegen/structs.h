#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "codegen/catalog.h"
#include "codegen/files.h"

namespace stowage::codegen {

inline constexpr std::string_view kGeneratedMark =
    "// Written by `stowage generate`. Do not edit.\n";

/// A plain value.
struct StructOptions {
  std::string namespace_ = "generated";
  std::filesystem::path sources = "generated";
  std::filesystem::path headers;  ///< If empty, with the sources.
  std::string include_prefix;     ///< What comes before a header's name in an #include.
};

/// A header and a source file for each version of each group. No description is copied.
Result<Files> GenerateStructs(const Catalog& catalog, const StructOptions& options);

}  // namespace stowage::codegen
