#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

namespace stowage::plugins::pack {

/// An amount of each resource, in an order that the caller chooses.
using Size = std::vector<std::int64_t>;

bool FitsIn(const Size& size, const Size& room);

struct ItemKind {
  Size size;  ///< Positive in at least one resource.
  int count = 0;
};

struct BinKind {
  Size room;
  int count = 0;
  double price = 0;
  std::vector<bool> admits;  ///< By item kind.
};

/// What one bin holds.
struct Load {
  std::size_t bin = 0;
  std::map<std::size_t, int> items;  ///< How many of each kind.

  auto operator<=>(const Load&) const = default;
};

/// Puts as many items as it can into bins of the least total price, one Load for each bin used.
/// It solves the linear relaxation by column generation, fixes the loads that it uses whole, and
/// repeats on the rest. The work is bounded, and the same input gives the same result.
std::vector<Load> PackCheaply(std::vector<ItemKind> items, std::vector<BinKind> bins);

}  // namespace stowage::plugins::pack
