#include "engine/budget_index.h"

#include <algorithm>
#include <limits>
#include <utility>

#include <absl/hash/hash.h>

namespace stowage::engine {

// Charts give many budgets the same "part-of" label, so the rarest requirement is taken.
std::vector<std::size_t> BudgetIndex::ChooseKeys(const DisruptionBudget& budget) const {
  const std::string& namespace_name = budget.id.namespace_name;
  std::vector<std::size_t> best = {absl::HashOf(namespace_name)};
  std::size_t fewest = std::numeric_limits<std::size_t>::max();
  for (const Requirement& requirement : budget.selector->requirements) {
    if (requirement.op != Requirement::Operator::kIn) continue;
    std::vector<std::size_t> keys;
    std::size_t others = 0;
    for (const std::string& value : requirement.values) {
      const auto filed =
          by_key_.find(keys.emplace_back(absl::HashOf(namespace_name, requirement.key, value)));
      if (filed != by_key_.end()) others += filed->second.size();
    }
    if (others >= fewest) continue;
    fewest = others;
    best = std::move(keys);
  }
  return best;
}

void BudgetIndex::Add(const DisruptionBudget& budget) {
  if (!budget.selector) return;
  for (const std::size_t key : keys_[&budget] = ChooseKeys(budget)) by_key_[key].push_back(&budget);
}

void BudgetIndex::Remove(const DisruptionBudget& budget) {
  const auto keys = keys_.extract(&budget);
  if (!keys) return;
  for (const std::size_t key : keys.mapped()) {
    std::erase(by_key_[key], &budget);
    if (by_key_[key].empty()) by_key_.erase(key);
  }
}

std::vector<const DisruptionBudget*> BudgetIndex::Matching(const PodTraits& pod) const {
  std::vector<const DisruptionBudget*> budgets;
  if (by_key_.empty()) return budgets;
  const auto collect = [&](std::size_t key) {
    const auto filed = by_key_.find(key);
    if (filed == by_key_.end()) return;
    for (const DisruptionBudget* budget : filed->second) {
      if (budget->id.namespace_name == pod.namespace_name && budget->selector->Matches(pod.labels))
        budgets.push_back(budget);
    }
  };
  collect(absl::HashOf(pod.namespace_name));
  for (const auto& [key, value] : pod.labels) collect(absl::HashOf(pod.namespace_name, key, value));
  std::ranges::sort(budgets, {}, &DisruptionBudget::id);
  budgets.erase(std::unique(budgets.begin(), budgets.end()), budgets.end());
  return budgets;
}

}  // namespace stowage::engine
