#include "snapshot/prices.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "api/file.h"
#include "api/json.h"
#include "api/text.h"
#include "api/yaml.h"

namespace stowage::snapshot {
namespace {

constexpr double kHighestPrice = 1e6;

using PriceMap = std::map<std::string, double, std::less<>>;

// No node costs thousands an hour, so a lone comma is a decimal comma.
std::optional<double> ParsePrice(std::string_view cell) {
  std::string text = absl::StrReplaceAll(
      std::string(cell),
      {{"US$", ""}, {"$", ""}, {"USD", ""}, {" ", ""}, {"\u00a0", ""}, {"\u202f", ""}, {",", "."}});
  if (text.starts_with('+')) text.erase(0, 1);
  double price = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), price);
  if (error != std::errc() || stop != text.data() + text.size()) return std::nullopt;
  return price;
}

Result<> AddPrice(std::string_view name, std::string_view text, int line, PriceMap& prices) {
  const std::optional<double> price = ParsePrice(text);
  if (!price || std::isnan(*price) || *price < 0 || *price > kHighestPrice) {
    return Invalid(fmt::format("line {}: {}: {} is not a price; write dollars an hour, like 0.096",
                               line, name, api::Quoted(text)));
  }
  if (prices.try_emplace(std::string(name), *price).first->second != *price) {
    return Invalid(fmt::format("line {}: {} has two prices; keep one", line, name));
  }
  return {};
}

Result<> AddPriceDocument(const api::Document& document, engine::PriceList& prices) {
  if (!document.value.is_object()) {
    return Invalid(fmt::format("line {}: expected instanceTypes or resources", document.line));
  }
  for (const auto& section : document.value.get_object()) {
    const std::string name = section.key();
    if (name != "instanceTypes" && name != "resources") {
      return Invalid(
          fmt::format("line {}: {}: unknown field; prices go under instanceTypes or resources",
                      document.LineOf(name), name));
    }
    if (section.value().is_null()) continue;
    if (!section.value().is_object()) {
      return Invalid(fmt::format("line {}: {}: must be a map of names to prices",
                                 document.LineOf(name), name));
    }
    for (const auto& entry : section.value().get_object()) {
      const boost::json::value& price = entry.value();
      STOWAGE_TRY(AddPrice(entry.key(),
                           price.is_string() ? std::string(price.get_string()) : api::ToJson(price),
                           document.LineOf(name + '.' + std::string(entry.key())),
                           name == "resources" ? prices.resources : prices.instance_types));
    }
  }
  return {};
}

std::vector<std::string> CellsOf(std::string_view row, char separator) {
  std::vector<std::string> cells(1);
  bool quoted = false;
  for (const char c : row) {
    if (c == '"') {
      quoted = !quoted;
    } else if (c == separator && !quoted) {
      cells.emplace_back();
    } else {
      cells.back() += c;
    }
  }
  for (std::string& cell : cells) {
    cell = std::string(api::Trimmed(absl::StrReplaceAll(cell, {{"\u00a0", " "}})));
  }
  return cells;
}

// The cells that are not empty, since a table may have blank columns around it. A price goes last.
std::vector<std::string> FilledCells(std::vector<std::string> cells) {
  std::erase(cells, "");
  if (cells.size() == 2 && ParsePrice(cells[0]) && !ParsePrice(cells[1]))
    std::swap(cells[0], cells[1]);
  return cells;
}

// Where a table with further columns has the two that matter.
struct PriceColumns {
  std::size_t type = 0;
  std::size_t price = 0;
  std::size_t count = 0;
};

// Nothing unless exactly one heading names each.
std::optional<PriceColumns> ColumnsNamedBy(const std::vector<std::string>& headings) {
  if (FilledCells(headings).size() <= 2) return std::nullopt;
  std::vector<std::size_t> types;
  std::vector<std::size_t> prices;
  for (std::size_t i = 0; i < headings.size(); ++i) {
    const std::string heading = absl::AsciiStrToLower(headings[i]);
    const auto has = [&](const char* word) { return heading.find(word) != std::string::npos; };
    if (has("month") || has("year") || has("annual") || has("day") || has("daily")) continue;
    if (has("price") || has("cost")) {
      prices.push_back(i);
    } else if (has("type") || heading == "instance" || heading == "name") {
      types.push_back(i);
    }
  }
  if (types.size() != 1 || prices.size() != 1) return std::nullopt;
  return PriceColumns{types[0], prices[0], headings.size()};
}

std::vector<std::string_view> RowsOf(std::string_view text) {
  std::vector<std::string_view> rows;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    rows.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
  }
  return rows;
}

// The one that makes the most rows a name and a price.
char SeparatorOf(const std::vector<std::string_view>& rows) {
  return std::ranges::max({';', '\t', '|', ','}, {}, [&](char separator) {
    return std::ranges::count_if(rows, [&](std::string_view row) {
      const std::vector<std::string> cells = FilledCells(CellsOf(row, separator));
      return cells.size() >= 2 && std::any_of(cells.begin() + 1, cells.end(), ParsePrice);
    });
  });
}

Result<engine::PriceList> ParsePriceTable(std::string_view text) {
  const std::vector<std::string_view> rows = RowsOf(text);
  const char separator = SeparatorOf(rows);
  engine::PriceList prices;
  std::optional<PriceColumns> columns;
  int line = 0;
  for (const std::string_view row : rows) {
    ++line;
    std::vector<std::string> cells = CellsOf(row, separator);
    if (!columns && prices.instance_types.empty()) columns = ColumnsNamedBy(cells);
    const bool whole = !columns || cells.size() == columns->count;
    if (columns && whole) cells = {cells[columns->type], cells[columns->price]};
    cells = FilledCells(std::move(cells));
    if (cells.empty() || cells.front().starts_with('#')) continue;
    // Titles and headings. A row such as "m5.large,n/a" is neither: types have digits and no
    // spaces.
    const bool names_type = cells.front().find_first_of("0123456789") != std::string::npos &&
                            cells.front().find(' ') == std::string::npos;
    const bool priced = cells.size() >= 2 && ParsePrice(cells.back());
    if (!priced && !names_type) continue;
    if (!whole) {
      return Invalid(fmt::format("line {}: expected {} columns, as in the headings, not {}", line,
                                 columns->count, api::Quoted(row)));
    }
    if (cells.size() != 2) {
      return Invalid(
          fmt::format("line {}: expected two columns, an instance type and its price, not {}; "
                      "among more, head one `type` and one `price`",
                      line, api::Quoted(row)));
    }
    STOWAGE_TRY(AddPrice(cells[0], cells[1], line, prices.instance_types));
  }
  if (prices.instance_types.empty()) {
    return Invalid(
        "line 1: no prices; write rows like `m5.large,0.096`, or YAML with instanceTypes");
  }
  return prices;
}

}  // namespace

Result<engine::PriceList> ParsePrices(std::string_view bytes) {
  const std::string text = api::ToUtf8(bytes);
  const auto documents = api::ParseYaml(text, {.keep_lines = true, .refuse_duplicate_keys = true});
  const bool has_section = text.find("instanceTypes") != std::string::npos ||
                           text.find("resources") != std::string::npos;
  const bool is_map = documents && !documents->empty() && documents->front().value.is_object();
  if (!is_map) {
    Result<engine::PriceList> table = ParsePriceTable(text);
    if (documents || !has_section) return table;
    return documents.error();
  }
  engine::PriceList prices;
  for (const api::Document& document : *documents) STOWAGE_TRY(AddPriceDocument(document, prices));
  return prices;
}

Result<engine::PriceList> LoadPrices(const std::string& path) {
  if (path.empty()) return engine::PriceList();
  Result<engine::PriceList> prices = ParsePrices(STOWAGE_TRY(api::ReadFile(path)));
  if (!prices) return prices.error().In(path);
  return prices;
}

}  // namespace stowage::snapshot
