#include "snapshot/price_table.h"

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include "api/text.h"

namespace stowage::snapshot {
namespace {

using engine::CapacityType;
using Words = std::initializer_list<std::string_view>;

constexpr double kHighestPrice = 1e6;

bool Mentions(std::string_view keyword, Words words) {
  return std::ranges::any_of(
      words, [&](std::string_view word) { return keyword.find(word) != std::string_view::npos; });
}

bool IsAmong(std::string_view keyword, Words words) {
  return std::ranges::count(words, keyword) > 0;
}

bool HasNumber(const Row& row) {
  return std::ranges::any_of(row.cells, [](auto& cell) { return ParseNumber(cell).has_value(); });
}

// As in "m5.large,n/a", which is neither a title nor headings.
bool LooksLikeType(std::string_view cell) {
  return cell.find_first_of("0123456789") != std::string_view::npos && !Mentions(cell, {" "});
}

int MatchPrice(std::string_view keyword) {
  const bool other_period = Mentions(keyword, {"month", "permo", "year", "yr", "annual", "week"}) ||
                            Mentions(keyword, {"day", "daily"});
  if (Mentions(keyword, {"price", "cost"})) return other_period ? 2 : 3;
  return Mentions(keyword, {"hour", "usd", "ondemand", "spot", "monthly"}) ? 1 : 0;
}

int MatchType(std::string_view keyword) {
  if (MatchPrice(keyword) > 1 || keyword == "capacitytype") return 0;
  if (IsAmong(keyword, {"instancetype", "machinetype", "apiname"})) return 4;
  if (keyword == "type") return 3;
  if (IsAmong(keyword, {"instance", "name"}) || Mentions(keyword, {"type"})) return 2;
  return IsAmong(keyword, {"vmsize", "size", "sku", "machine"}) ? 1 : 0;
}

double HoursIn(std::string_view keyword) {
  if (Mentions(keyword, {"perh", "hourly", "anhour"})) return 1;
  if (Mentions(keyword, {"month", "permo"})) return engine::kHoursPerMonth;
  if (Mentions(keyword, {"peryear", "peryr", "ayear", "yearly", "annual"})) return 365 * 24;
  if (Mentions(keyword, {"perweek", "aweek", "weekly"})) return 7 * 24;
  return Mentions(keyword, {"perday", "aday", "daily"}) ? 24 : 1;
}

CapacityType CapacityTypeIn(std::string_view keyword) {
  if (Mentions(keyword, {"spot", "preemptible"})) return CapacityType::kSpot;
  return Mentions(keyword, {"reserved"}) ? CapacityType::kReserved : CapacityType::kOnDemand;
}

// The first row that names a type and a price, or else the last row of words above the numbers.
Row FindHeadings(const std::vector<Row>& rows) {
  Row found;
  bool above = true;
  for (const Row& row : rows) {
    const Row filled = row.Filled();
    if (filled.cells.size() < 2) continue;
    const auto names = [&](auto match) {
      return std::ranges::any_of(row.cells, [&](auto& cell) { return match(Keyword(cell)) > 0; });
    };
    if (names(MatchType) && names(MatchPrice) && !HasNumber(row)) return row;
    above = above && !HasNumber(row) && !LooksLikeType(filled.cells[0]);
    if (above) found = row;
  }
  return found;
}

struct PriceColumn {
  std::size_t index = 1;
  CapacityType capacity_type = CapacityType::kOnDemand;
  double hours = 1;
};

struct PriceLayout {
  std::size_t type = 0;
  std::optional<std::size_t> capacity_type;
  std::vector<PriceColumn> prices;
};

Result<PriceLayout> LayoutOf(const Row& headings, const std::vector<Row>& rows) {
  const auto type = STOWAGE_TRY(FindColumn(headings, "the instance type", MatchType));
  PriceLayout layout{type.value_or(0)};
  layout.capacity_type = STOWAGE_TRY(FindColumn(
      headings, "the capacity type", [](std::string_view word) { return word == "capacitytype"; }));
  // Under any other heading, the column is known by what it holds.
  for (const Row& row : rows) {
    const auto spot = std::ranges::find(row.cells, "spot", Keyword);
    if (!layout.capacity_type && spot != row.cells.end() && HasNumber(row)) {
      layout.capacity_type = spot - row.cells.begin();
    }
  }
  int best = 1;
  for (const std::string& cell : headings.cells) best = std::max(best, MatchPrice(Keyword(cell)));
  for (const auto kind : {CapacityType::kOnDemand, CapacityType::kSpot, CapacityType::kReserved}) {
    const auto column = STOWAGE_TRY(
        FindColumn(headings, fmt::format("the {} price", NameOf(kind)), [&](std::string_view word) {
          return MatchPrice(word) == best && CapacityTypeIn(word) == kind;
        }));
    if (column) layout.prices.push_back({*column, kind, HoursIn(Keyword(headings.cells[*column]))});
  }
  if (type && !layout.prices.empty()) return layout;
  return headings.Refuse(
      fmt::format("none of the headings {} names the {}",
                  api::Quoted(fmt::format("{}", fmt::join(headings.cells, ", "))),
                  type ? "price; head it `price`" : "type; head it `type`"));
}

// Two columns need no headings, but those that they have may name a period or a capacity type.
PriceLayout PairLayout(const Row& headings) {
  if (headings.Filled().cells.size() != 2) return {.prices = {{}}};
  const std::string keyword = Keyword(fmt::format("{}", fmt::join(headings.cells, "")));
  return {.prices = {{1, CapacityTypeIn(keyword), HoursIn(keyword)}}};
}

// No node costs thousands an hour, but "23,922" a month can be read in two ways.
Result<std::string> WithoutThousands(std::string cell, char separator) {
  const std::size_t mark = cell.find_first_of(".,");
  if (mark == std::string::npos || mark != cell.find_last_of(".,") ||
      cell.find_last_of("0123456789") != mark + 3 || ParseNumber(cell).value_or(0) < 1) {
    return cell;
  }
  if (cell.starts_with('$') && separator != ';')
    return cell[mark] == ',' ? cell.erase(mark, 1) : cell;
  if (cell[mark] == '.' && separator != ';') return cell;
  return Invalid(fmt::format("{} could be thousands or decimals; write it with two decimals",
                             api::Quoted(cell)));
}

Result<> AddRow(const Row& row, const PriceLayout& layout, char separator,
                engine::PriceList& list) {
  const std::string& type = row.cells[layout.type];
  for (const PriceColumn& column : layout.prices) {
    std::string cell = row.cells[column.index];
    const bool title = !ParseNumber(cell) && !LooksLikeType(type);
    // A catalogue has gaps where a type is not offered.
    const bool gap = cell.empty() || (layout.prices.size() > 1 &&
                                      IsAmong(Keyword(cell), {"", "unavailable", "npera", "na"}));
    if (title || gap) continue;
    if (type.empty() && std::ranges::count(row.cells, "total", Keyword) > 0) continue;
    if (type.empty()) return Invalid(fmt::format("the price {} has no type", api::Quoted(cell)));
    CapacityType kind = column.capacity_type;
    if (layout.capacity_type && kind == CapacityType::kOnDemand) {
      kind = STOWAGE_TRY(ParseCapacityType(row.cells[*layout.capacity_type]));
    }
    if (column.hours > 1) cell = STOWAGE_TRY(WithoutThousands(cell, separator));
    STOWAGE_TRY(AddPrice(type, cell, column.hours, list.For(kind)));
  }
  return {};
}

}  // namespace

Result<CapacityType> ParseCapacityType(std::string_view text) {
  const std::string word = Keyword(text);
  if (IsAmong(word, {"", "ondemand", "regular", "standard", "normal"}))
    return CapacityType::kOnDemand;
  if (IsAmong(word, {"spot", "preemptible"})) return CapacityType::kSpot;
  if (IsAmong(word, {"reserved", "capacityblock"})) return CapacityType::kReserved;
  return Invalid(
      fmt::format("{} is no capacity type; write on-demand, spot or reserved", api::Quoted(text)));
}

Result<> AddPrice(std::string_view name, std::string_view text, double hours,
                  engine::PricesByName& prices) {
  const std::optional<double> price = ParseNumber(text);
  if (!price || *price < 0 || *price / hours > kHighestPrice) {
    return Invalid(fmt::format("{}: {} is not a price; write dollars an hour, like 0.096", name,
                               api::Quoted(text)));
  }
  const double hourly = *price / hours;
  if (prices.try_emplace(std::string(name), hourly).first->second != hourly) {
    return Invalid(fmt::format("{} has two prices; keep one", name));
  }
  return {};
}

Result<engine::PriceList> ReadPriceTable(const Table& table) {
  Error no_prices =
      Invalid("line 1: no prices; write rows like `m5.large,0.096`, or YAML with instanceTypes");
  // Then it may be any file, whose cells no message should repeat.
  const auto has_digits = [](const Row& row) {
    return row.cells.size() > 1 && std::ranges::any_of(row.cells, [](const std::string& cell) {
             return cell.find_first_of("0123456789") < cell.size() &&
                    std::ranges::count_if(cell, absl::ascii_isalpha) == 0;
           });
  };
  if (std::ranges::none_of(table.rows, HasNumber) && std::ranges::none_of(table.rows, has_digits))
    return no_prices;
  const Row headings = FindHeadings(table.rows);
  const bool wide =
      headings.Filled().cells.size() > 2 && std::ranges::any_of(table.rows, [](const Row& row) {
        return row.Filled().cells.size() > 2 && HasNumber(row);
      });
  Result<PriceLayout> layout = LayoutOf(headings, table.rows);
  const bool by_headings = headings.Filled().cells.size() > 2 && (layout || wide);
  if (!by_headings) layout = PairLayout(headings);
  if (!layout) return layout.error();

  engine::PriceList list;
  for (const Row& written : table.rows) {
    Row row = by_headings ? written : written.Filled();
    if (row.cells.size() != (by_headings ? headings.cells.size() : 2)) {
      const Row filled = row.Filled();
      const bool data =
          LooksLikeType(filled.cells[0]) || (filled.cells.size() > 1 && HasNumber(row));
      if (!data || row.line < headings.line) continue;
      return row.Refuse(
          by_headings
              ? fmt::format("expected {} columns, as in the headings, not {}",
                            headings.cells.size(), row.cells.size())
              : fmt::format("expected two columns, an instance type and its price, not {}; among "
                            "more, head one `type` and one `price`",
                            row.cells.size()));
    }
    if (!by_headings && ParseNumber(row.cells[0]) && !ParseNumber(row.cells[1])) {
      std::ranges::reverse(row.cells);
    }
    const Result<> added = AddRow(row, *layout, table.separator, list);
    if (!added) return row.Refuse(added.error().message);
  }
  if (!list.ListsTypes()) return no_prices;
  return list;
}

}  // namespace stowage::snapshot
