#pragma once

#include <cstddef>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "engine/objects.h"

namespace stowage::engine {

/// Finds a pod's disruption budgets without a scan of its namespace's. It points into the table of
/// the Cluster that owns it.
class BudgetIndex {
 public:
  void Add(const DisruptionBudget& budget);
  void Remove(const DisruptionBudget& budget);

  /// In name order.
  std::vector<const DisruptionBudget*> Matching(const PodTraits& pod) const;

 private:
  /// Each budget is filed under the values of one label that it requires, or else its namespace.
  std::vector<std::size_t> ChooseKeys(const DisruptionBudget& budget) const;

  absl::flat_hash_map<std::size_t, std::vector<const DisruptionBudget*>> by_key_;
  absl::flat_hash_map<const DisruptionBudget*, std::vector<std::size_t>> keys_;
};

}  // namespace stowage::engine
