#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <stowage/result.h>

#include "config/field.h"

namespace stowage::config {

/// The documents of any of `kinds`, at least one. It looks into Lists, ConfigMaps and the values of
/// the descheduler's chart too.
Result<std::vector<Source>> FindDocuments(std::string_view bytes, const Words& kinds);
/// The only one.
Result<Source> FindDocument(std::string_view bytes, const Words& kinds);
/// The error for a document where only one may be.
Error SecondDocument(const Source& source);

void PrefixWithPath(const std::filesystem::path& path, std::vector<std::string>& messages);

}  // namespace stowage::config
