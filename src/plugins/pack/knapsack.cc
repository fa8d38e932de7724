#include "plugins/pack/knapsack.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace stowage::plugins::pack {

double Knapsack::ValueOf(const Load& load) const {
  double value = 0;
  for (const auto& [item, count] : load.items) value += values_[item] * count;
  return value;
}

Load Knapsack::Improve(Load start, int tries) {
  Load best = std::move(start);
  double best_value = ValueOf(best);
  for (int i = 0; i < tries; ++i) {
    Load load = best;
    Ruin(load);
    Refill(load);
    if (const double value = ValueOf(load); value > best_value + 1e-9) {
      best = std::move(load);
      best_value = value;
    }
  }
  return best;
}

void Knapsack::Ruin(Load& load) {
  for (auto kinds = 1 + random_() % 3; kinds > 0 && !load.items.empty(); --kinds) {
    const auto entry =
        std::next(load.items.begin(), static_cast<int>(random_() % load.items.size()));
    entry->second -= 1 + static_cast<int>(Uniform() * Uniform() * entry->second);
    if (entry->second <= 0) load.items.erase(entry);
  }
}

int Knapsack::HowManyFit(std::size_t item) const {
  std::int64_t most = items_[item].count - taken_[item];
  for (std::size_t r = 0; r < room_.size(); ++r) {
    if (items_[item].size[r] > 0) most = std::min(most, room_[r] / items_[item].size[r]);
  }
  return static_cast<int>(most);
}

void Knapsack::Refill(Load& load) {
  const BinKind& bin = bins_[load.bin];
  const auto take = [&](std::size_t item, int count) {
    taken_[item] += count;
    for (std::size_t r = 0; r < room_.size(); ++r) room_[r] -= items_[item].size[r] * count;
  };
  room_ = bin.room;
  std::ranges::fill(taken_, 0);
  for (const auto& [item, count] : load.items) take(item, count);
  candidates_.clear();
  for (std::size_t item = 0; item < items_.size(); ++item) {
    if (bin.admits[item] && values_[item] > 1e-9) candidates_.push_back(item);
  }

  // An item is judged by its value for the largest share that it takes of the room left. Noise and
  // a varying taste for large items make each refill differ.
  const double taste = Uniform() * 0.3;
  const double noise = Uniform() * 0.3;
  scarcity_.resize(room_.size());
  while (true) {
    std::erase_if(candidates_, [&](std::size_t item) {
      return taken_[item] >= items_[item].count || !FitsIn(items_[item].size, room_);
    });
    if (candidates_.empty()) return;
    for (std::size_t r = 0; r < room_.size(); ++r) {
      scarcity_[r] = 1 / static_cast<double>(std::max<std::int64_t>(room_[r], 1));
    }
    std::size_t best = 0;
    double best_merit = -1;
    for (const std::size_t item : candidates_) {
      double share = 0;
      for (std::size_t r = 0; r < room_.size(); ++r) {
        share = std::max(share, static_cast<double>(items_[item].size[r]) * scarcity_[r]);
      }
      const double merit = values_[item] * (1 + noise * Uniform()) / (share + taste * (1 - share));
      if (merit <= best_merit) continue;
      best_merit = merit;
      best = item;
    }
    const int count = std::max(1, HowManyFit(best) / 3);
    take(best, count);
    load.items[best] += count;
  }
}

}  // namespace stowage::plugins::pack
