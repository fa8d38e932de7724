#include "engine/linear_program.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace stowage::engine {
namespace {

constexpr double kTolerance = 1e-7;
constexpr std::size_t kStepsPerRow = 30;

}  // namespace

LinearProgram::LinearProgram(std::span<const Row> rows)
    : rows_(rows.size()), inverse_(rows_ * rows_) {
  for (std::size_t row = 0; row < rows_; ++row) {
    basis_.push_back(columns_.size());
    columns_.push_back({rows[row].shortfall_cost, {{row, 1}}});
    if (rows[row].may_exceed) columns_.push_back({0, {{row, -1}}});
    basic_values_.push_back(rows[row].target);
    duals_.push_back(rows[row].shortfall_cost);
    inverse_[row * rows_ + row] = 1;
  }
  own_columns_ = columns_.size();
}

void LinearProgram::AddColumn(double cost, std::vector<Entry> entries) {
  columns_.push_back({cost, std::move(entries)});
}

void LinearProgram::Solve() {
  for (std::size_t step = 0; step < kStepsPerRow * rows_ + columns_.size(); ++step) {
    std::size_t entering = columns_.size();
    double best = -kTolerance;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      double reduced = columns_[column].cost;
      for (const Entry& entry : columns_[column].entries)
        reduced -= duals_[entry.row] * entry.value;
      if (reduced >= best) continue;
      best = reduced;
      entering = column;
    }
    if (entering == columns_.size() || !Pivot(entering, best)) return;
  }
}

bool LinearProgram::Pivot(std::size_t entering, double reduced_cost) {
  std::vector<double> direction(rows_);
  std::size_t leaving = rows_;
  double step = std::numeric_limits<double>::max();
  for (std::size_t row = 0; row < rows_; ++row) {
    for (const Entry& entry : columns_[entering].entries) {
      direction[row] += inverse_[row * rows_ + entry.row] * entry.value;
    }
    if (direction[row] <= kTolerance) continue;
    // Among equal ratios, the largest divisor loses the least precision.
    const double ratio = basic_values_[row] / direction[row];
    if (ratio < step - 1e-12 || (ratio <= step + 1e-12 && direction[row] > direction[leaving])) {
      step = ratio;
      leaving = row;
    }
  }
  if (leaving == rows_) return false;

  double* pivot = &inverse_[leaving * rows_];
  for (std::size_t i = 0; i < rows_; ++i) {
    pivot[i] /= direction[leaving];
    duals_[i] += reduced_cost * pivot[i];
  }
  for (std::size_t row = 0; row < rows_; ++row) {
    const double factor = direction[row];
    if (row == leaving || factor == 0) continue;
    basic_values_[row] = std::max(0.0, basic_values_[row] - step * factor);
    double* target = &inverse_[row * rows_];
    for (std::size_t i = 0; i < rows_; ++i) target[i] -= factor * pivot[i];
  }
  basic_values_[leaving] = step;
  basis_[leaving] = entering;
  return true;
}

double LinearProgram::cost() const {
  double total = 0;
  for (std::size_t row = 0; row < rows_; ++row)
    total += columns_[basis_[row]].cost * basic_values_[row];
  return total;
}

std::vector<double> LinearProgram::values() const {
  std::vector<double> values(columns_.size() - own_columns_);
  for (std::size_t row = 0; row < rows_; ++row) {
    if (basis_[row] >= own_columns_) values[basis_[row] - own_columns_] = basic_values_[row];
  }
  return values;
}

}  // namespace stowage::engine
