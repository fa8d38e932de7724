#pragma once

#include <filesystem>
#include <string>

#include "codegen/files.h"

// Each function returns new files, and never a change to one that exists. The structs are plain
// values.
namespace stowage::codegen {

struct ApiOptions {
  std::string kind;
  std::string group;
  std::string version = "v1";
  std::string plural;  ///< If empty, by the rules of English.
  bool cluster_scoped = false;
};

/// `name` is the program's, and that of its Kubernetes objects.
Result<Files> ScaffoldPlugin(const std::filesystem::path& folder, const std::string& name);
Result<Files> ScaffoldOperator(const std::filesystem::path& folder, const std::string& name);

/// These add to the operator's project in `folder`. A kind that it has gains a further version.
Result<Files> ScaffoldApi(const std::filesystem::path& folder, const ApiOptions& options);
/// For a kind of the project's, or else a built-in one. `api_version` tells apart those of one
/// name.
Result<Files> ScaffoldWebhook(const std::filesystem::path& folder, const std::string& kind,
                              const std::string& api_version = {});

}  // namespace stowage::codegen
