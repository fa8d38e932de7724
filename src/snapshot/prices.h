#pragma once

#include <string>
#include <string_view>

#include <stowage/result.h>

#include "engine/prices.h"

namespace stowage::snapshot {

/// Reads YAML or JSON with `instanceTypes`, `resources` and `spotShare`, or else a table of
/// instance types and their prices, as a spreadsheet saves it. An error starts with "line N: ".
Result<engine::PriceList> ParsePrices(std::string_view bytes);
/// The same, with the path before an error. An empty path gives the default rates.
Result<engine::PriceList> LoadPrices(const std::string& path);

}  // namespace stowage::snapshot
