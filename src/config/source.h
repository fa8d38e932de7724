#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <stowage/result.h>

#include "config/field.h"

namespace stowage::config {

/// The only document of one of `kinds`, looking into ConfigMaps too.
Result<Source> FindDocument(std::string_view bytes, const Words& kinds);

void PrefixWithPath(const std::filesystem::path& path, std::vector<std::string>& messages);

}  // namespace stowage::config
