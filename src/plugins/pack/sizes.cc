#include "plugins/pack/sizes.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace stowage::plugins::pack {

Size SizeOf(const Cluster& cluster, const engine::PodShape& shape) {
  Size size;
  for (const engine::ResourceColumn& column : cluster.columns().resources()) {
    size.push_back(column.name == engine::kPods ? 1 : shape.requests.Get(column.name));
  }
  return size;
}

Size RoomOn(const Cluster& cluster, NodeIndex node) {
  Size room;
  for (const engine::ResourceColumn& column : cluster.columns().resources()) {
    room.push_back(std::max<std::int64_t>(column.Free(node), 0));
  }
  return room;
}

std::vector<double> RatesOf(const Cluster& cluster) {
  std::vector<double> rates;
  for (const engine::ResourceColumn& column : cluster.columns().resources()) {
    rates.push_back(cluster.prices().Rate(column.name));
  }
  return rates;
}

double WorthOf(const Size& size, std::span<const double> rates) {
  double worth = 0;
  for (std::size_t r = 0; r < size.size(); ++r) worth += static_cast<double>(size[r]) * rates[r];
  return worth;
}

std::vector<std::vector<std::size_t>> GroupSimilar(std::span<const Member> members,
                                                   std::size_t most) {
  using Groups = std::map<std::pair<std::size_t, Size>, std::vector<std::size_t>>;
  Groups exact;
  for (std::size_t i = 0; i < members.size(); ++i)
    exact[{members[i].sort, members[i].size}].push_back(i);

  // Sizes share a group when their logarithms round alike, in steps that grow by half each time.
  Groups coarse;
  const Groups* groups = &exact;
  double step = 0.01;
  while (groups->size() > most && step < 100) {
    coarse.clear();
    for (const auto& [key, positions] : exact) {
      Size rounded = key.second;
      for (std::int64_t& amount : rounded) {
        if (amount > 0) amount = 1 + std::llround(std::log(static_cast<double>(amount)) / step);
      }
      std::vector<std::size_t>& group = coarse[{key.first, std::move(rounded)}];
      group.insert(group.end(), positions.begin(), positions.end());
    }
    groups = &coarse;
    step *= 1.5;
  }

  std::vector<std::vector<std::size_t>> result;
  for (const auto& [key, positions] : *groups) std::ranges::sort(result.emplace_back(positions));
  return result;
}

}  // namespace stowage::plugins::pack
