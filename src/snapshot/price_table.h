#pragma once

#include <string_view>

#include <stowage/result.h>

#include "engine/prices.h"
#include "snapshot/table.h"

namespace stowage::snapshot {

/// Reads a table by its headings, or as an instance type and its price if it has only two columns.
Result<engine::PriceList> ReadPriceTable(const Table& table);

// Shared with the YAML form.

/// In the words of any cloud: "on-demand", "ON_DEMAND", "Preemptible".
Result<engine::CapacityType> ParseCapacityType(std::string_view text);
/// Adds `text`, which is the price of `hours` hours.
Result<> AddPrice(std::string_view name, std::string_view text, double hours,
                  engine::PricesByName& prices);

}  // namespace stowage::snapshot
