#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "codegen/catalog.h"
#include "codegen/files.h"
#include "codegen/packages.h"

namespace stowage::codegen {

inline constexpr std::string_view kGeneratedMark =
    "// Written by `stowage generate`. Do not edit.\n";

/// A plain value.
struct StructOptions {
  std::string namespace_ = "generated";
  std::filesystem::path sources = "generated";
  std::filesystem::path headers;  ///< If empty, with the sources.
  std::string include_prefix;     ///< What comes before a header's name in an #include.
  PackageOptions packages;
};

/// A header and a source file for each version of each group. Descriptions become comments.
Result<Files> GenerateStructs(const Catalog& catalog, const StructOptions& options);

/// A kind in a generated source file.
struct WrittenKind {
  std::filesystem::path file;
  Resource resource;       ///< Only its version and kind.
  std::string group_name;  ///< As the namespace and the file have it.
};

std::vector<WrittenKind> KindsIn(const Files& files);

}  // namespace stowage::codegen
