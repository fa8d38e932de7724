#pragma once

#include <filesystem>
#include <vector>

#include <stowage/result.h>

namespace stowage::api {

/// The .yaml, .yml and .json files at any depth, sorted, without hidden ones. None is an error.
Result<std::vector<std::filesystem::path>> ManifestsBelow(const std::filesystem::path& folder);

}  // namespace stowage::api
