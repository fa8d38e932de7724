#pragma once

// Tables as people and spreadsheets save them.

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <stowage/result.h>

namespace stowage::snapshot {

struct Row {
  int line = 0;
  std::vector<std::string> cells;  ///< Unquoted and trimmed.

  /// The same without its empty cells.
  Row Filled() const;
  /// Starts with "line N: ".
  Error Refuse(std::string_view problem) const;
};

/// How well a heading names what is sought: the higher the better, and 0 for not at all. It is
/// given the `Keyword` of the heading.
using HeadingMatch = std::function<int(std::string_view keyword)>;

struct Table {
  /// UTF-8, separated by commas, semicolons, tabs or bars, with any line ends.
  explicit Table(std::string_view text);

  char separator = ',';
  /// All but empty rows and comments, so titles and headings too.
  std::vector<Row> rows;
};

/// The column whose heading matches best, if any does. A tie is an error that names both headings
/// and says that they could be `what`.
Result<std::optional<std::size_t>> FindColumn(const Row& headings, std::string_view what,
                                              const HeadingMatch& match);

/// Only letters and digits, in lower case, and "per" for a slash: "Price ($/mo)" is "pricepermo".
std::string Keyword(std::string_view text);

/// Reads "$1,032.77", "1.032,77", "1 032,77" and "9.6E-02". A lone comma is a decimal comma.
std::optional<double> ParseNumber(std::string_view cell);

}  // namespace stowage::snapshot
