#include <algorithm>
#include <array>
#include <string_view>

#include <fmt/format.h>

#include "race.h"

namespace stowage::bench {
namespace {

struct Column {
  std::string_view heading;
  int decimals = 0;
};

// In the order of Figure.
constexpr std::array<Column, 12> kColumns = {{{"Pods/s", 0},
                                              {"CPU s", 2},
                                              {"Peak MiB", 0},
                                              {"Events", 0},
                                              {"Median ms", 1},
                                              {"99th percentile ms", 1},
                                              {"Longest ms", 1},
                                              {"Plans", 0},
                                              {"First bind s", 2},
                                              {"MiB at half time", 1},
                                              {"MiB at the end", 1},
                                              {"Pods", 0}}};

Figures Medians(const std::vector<Figures>& runs) {
  Figures medians;
  for (const auto& [figure, first] : runs.front()) {
    std::vector<double> values;
    values.reserve(runs.size());
    for (const Figures& run : runs) values.push_back(run.at(figure));
    std::ranges::sort(values);
    medians[figure] = (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
  }
  return medians;
}

}  // namespace

std::string Report(const std::string& title,
                   const std::map<std::string, std::vector<Figures>>& runs) {
  std::map<std::string, Figures> medians;
  std::map<Figure, Column> columns;
  for (const auto& [contender, figures] : runs) {
    for (const auto& [figure, value] : medians[contender] = Medians(figures)) {
      columns[figure] = kColumns.at(static_cast<std::size_t>(figure));
    }
  }

  std::string text = title + "\n\n";
  const auto add_row = [&](std::string_view name, const auto& cell) {
    text += fmt::format("| {:<29} |", name);
    for (const auto& [figure, column] : columns) {
      text += fmt::format(" {:>{}} |", cell(figure, column), column.heading.size() + 1);
    }
    text += '\n';
  };
  add_row("", [](Figure, const Column& column) { return column.heading; });
  add_row("---", [](Figure, const Column&) { return "--:"; });
  for (const auto& [contender, figures] : medians) {
    add_row(contender, [&figures = figures](Figure figure, const Column& column) {
      return figures.contains(figure) ? fmt::format("{:.{}f}", figures.at(figure), column.decimals)
                                      : "";
    });
  }
  for (const char* ours : {"stowage", "stowage-pack"}) {
    for (const char* theirs : {"kube-scheduler", "bind-only"}) {
      if (!medians.contains(ours) || !medians.contains(theirs)) continue;
      add_row(fmt::format("{} / {}", ours, theirs), [&](Figure figure, const Column&) {
        if (!medians[theirs].contains(figure)) return std::string();
        return fmt::format("{:.3f}", medians[ours][figure] / medians[theirs][figure]);
      });
    }
  }
  return text + '\n';
}

}  // namespace stowage::bench
