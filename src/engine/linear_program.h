#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace stowage::engine {

/// Minimises cost · x subject to A x = b and x ≥ 0, by the revised simplex method with a dense
/// inverse, for up to a few hundred rows. Columns may be added between solves. Not thread-safe.
class LinearProgram {
 public:
  struct Row {
    double target = 0;  ///< Not negative.
    /// What each unit costs that the columns leave short: 0 makes the row an upper limit, and a
    /// penalty makes it a demand.
    double shortfall_cost = 0;
    bool may_exceed = false;
  };
  struct Entry {
    std::size_t row = 0;
    double value = 0;
  };

  explicit LinearProgram(std::span<const Row> rows);

  /// Columns are numbered from 0, in the order they are added.
  void AddColumn(double cost, std::vector<Entry> entries);
  /// Stops early, at a feasible point, after a number of steps that is ample for its size.
  void Solve();

  double cost() const;
  /// The value of each column.
  std::vector<double> values() const;
  /// What one more unit of each row's target would cost.
  const std::vector<double>& duals() const { return duals_; }

 private:
  struct Column {
    double cost = 0;
    std::vector<Entry> entries;
  };

  /// Brings a column into the basis; false if nothing limits it.
  bool Pivot(std::size_t entering, double reduced_cost);

  std::size_t rows_;
  std::size_t own_columns_ = 0;  ///< Those for shortfall and excess, which come first.
  std::vector<Column> columns_;
  std::vector<std::size_t> basis_;
  std::vector<double> basic_values_;
  std::vector<double> inverse_;  ///< Row by row.
  std::vector<double> duals_;
};

}  // namespace stowage::engine
