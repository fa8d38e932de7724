#include "snapshot/table.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "api/text.h"

namespace stowage::snapshot {
namespace {

// Takes one cell off the text, and leaves what ends it. Quotes may hold separators and line ends.
std::string TakeCell(std::string_view& text, char separator) {
  std::size_t end = std::min(text.find_first_not_of(' '), text.size());
  while (text.substr(end).starts_with('"') && text.find('"', end + 1) != std::string_view::npos) {
    end = text.find('"', end + 1) + 1;
  }
  end = std::min(text.find_first_of(std::string{separator, '\n'}, end), text.size());
  const std::string cell = absl::StrReplaceAll(std::string(text.substr(0, end)),
                                               {{"\"", ""}, {"\u00a0", " "}, {"\u200b", ""}});
  text.remove_prefix(end);
  return std::string(api::Trimmed(cell));
}

std::vector<Row> SplitRows(std::string_view text, char separator) {
  std::vector<Row> rows;
  for (int line = 1; !text.empty();) {
    Row row{line};
    const char* start = text.data();
    for (bool more = true; more;) {
      row.cells.push_back(TakeCell(text, separator));
      more = text.starts_with(separator);
      if (!text.empty()) text.remove_prefix(1);
    }
    line += static_cast<int>(std::count(start, text.data(), '\n'));
    const auto first = std::ranges::find_if_not(row.cells, &std::string::empty);
    if (first != row.cells.end() && !first->starts_with('#')) rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace

Row Row::Filled() const {
  Row filled = *this;
  std::erase(filled.cells, "");
  return filled;
}

Error Row::Refuse(std::string_view problem) const {
  return Invalid(fmt::format("line {}: {}", line, problem));
}

// The separator is the one that sets a number apart in the most rows. Commas come last, since they
// also stand within numbers.
Table::Table(std::string_view text) {
  const std::string lines = absl::StrReplaceAll(std::string(text), {{"\r\n", "\n"}, {"\r", "\n"}});
  std::ptrdiff_t most = -1;
  for (const char candidate : {';', '\t', '|', ','}) {
    std::vector<Row> split = SplitRows(lines, candidate);
    const std::ptrdiff_t count = std::ranges::count_if(split, [](const Row& row) {
      return row.cells.size() >= 2 && std::ranges::any_of(row.cells, [](const std::string& cell) {
               return ParseNumber(cell).has_value();
             });
    });
    if (count <= most && most > 0) continue;
    most = count;
    separator = candidate;
    rows = std::move(split);
  }
}

Result<std::optional<std::size_t>> FindColumn(const Row& headings, std::string_view what,
                                              const HeadingMatch& match) {
  std::vector<int> ranks;
  ranks.reserve(headings.cells.size());
  for (const std::string& heading : headings.cells) ranks.push_back(match(Keyword(heading)));
  const auto best = std::ranges::max_element(ranks);
  if (best == ranks.end() || *best == 0) return std::optional<std::size_t>();
  if (const auto rival = std::find(best + 1, ranks.end(), *best); rival != ranks.end()) {
    return headings.Refuse(fmt::format("both {} and {} could be {}; remove or rename one",
                                       api::Quoted(headings.cells[best - ranks.begin()]),
                                       api::Quoted(headings.cells[rival - ranks.begin()]), what));
  }
  return std::optional<std::size_t>(best - ranks.begin());
}

std::string Keyword(std::string_view text) {
  std::string keyword;
  for (const char letter : text) {
    if (letter == '/') keyword += "per";
    if (absl::ascii_isalnum(letter)) keyword += absl::ascii_tolower(letter);
  }
  return keyword;
}

std::optional<double> ParseNumber(std::string_view cell) {
  std::string text = absl::StrReplaceAll(
      std::string(cell),
      {{"US$", ""}, {"$", ""}, {"USD", ""}, {" ", ""}, {"'", ""}, {"\u00a0", ""}, {"\u202f", ""}});
  if (text.starts_with('+')) text.erase(0, 1);
  // Where a point and a comma both stand, the first sets off three digits.
  const std::size_t first = text.find_first_of(".,");
  const std::size_t last = text.find_last_of(".,");
  if (first != last && text[first] != text[last] && (last - first) % 4 == 0) {
    std::erase(text, char{text[first]});
  }
  std::ranges::replace(text, ',', '.');
  double number = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || stop != text.data() + text.size() || !std::isfinite(number)) {
    return std::nullopt;
  }
  return number;
}

}  // namespace stowage::snapshot
