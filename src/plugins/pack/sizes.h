#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "plugins/pack/cutting_stock.h"
#include "plugins/plugin_base.h"

namespace stowage::plugins::pack {

// Here a Size follows the order of the cluster's resource columns.

/// The pod's requests, and the one pod slot that it takes.
Size SizeOf(const Cluster& cluster, const engine::PodShape& shape);
/// What is free on the node; never negative.
Size RoomOn(const Cluster& cluster, NodeIndex node);
/// The hourly price of one unit of each resource.
std::vector<double> RatesOf(const Cluster& cluster);
double WorthOf(const Size& size, std::span<const double> rates);

/// Something to be grouped by its size, with only those of the same `sort`.
struct Member {
  Size size;
  std::size_t sort = 0;
};

/// Groups equal members, then ever less similar ones, until there are at most `most` groups or
/// only one of each sort. Returns the members' positions, group by group.
std::vector<std::vector<std::size_t>> GroupSimilar(std::span<const Member> members,
                                                   std::size_t most);

}  // namespace stowage::plugins::pack
