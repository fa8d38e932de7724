// Which bins to pay for, and what to put in each: nodes and pods, with all but numbers taken away.
// All are plain values.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace stowage::fleet {

inline constexpr std::size_t kResources = 6;
using Amounts = std::array<double, kResources>;

/// A position in one of the model's lists.
using Index = std::int32_t;
inline constexpr Index kNone = -1;

/// A node that exists, or one that is for sale in any number.
struct Site {
  Amounts room{};  ///< What the pods that cannot move leave of it.
  double price = 0;
  bool required = false;  ///< It stays, even if it is empty.
  bool for_sale = false;
  std::vector<Index> groups;  ///< Those of the pods that cannot move, once for each.
  std::vector<double> usage;  ///< What each one in use counts toward `Model::limits`.
};

struct Item {
  Amounts size{};
  Index home = kNone;   ///< The site that it is at today. Leaving that costs an eviction.
  Index start = kNone;  ///< The bin that it is in when the search begins.
  Index kind = 0;       ///< Its row of `Model::admits`.
  std::vector<Index> groups;
  bool anchored = false;  ///< It leaves its home only if that is given up.
};

struct Model {
  std::vector<Site> sites;  ///< Those that exist come first.
  std::vector<Item> items;
  std::vector<Index> bought;  ///< The sites of the further bins with which the search begins.
  std::vector<std::vector<bool>> admits;  ///< By kind and site. An item may always stay at home.
  std::vector<int> group_limits;          ///< How many members of each group one bin may take.
  std::vector<double> limits;
  double eviction_cost = 0;
  bool keep_spare = false;  ///< The free room must add up to the largest bin's.
};

/// Bin `i` is site `i` for the sites that exist. Those that are bought follow.
struct Solution {
  std::vector<Index> site_of_bin;  ///< kNone for a bin that is given up.
  std::vector<Index> bin_of_item;  ///< kNone for an item that nothing admits.
};

inline Amounts operator+(Amounts a, const Amounts& b) {
  for (std::size_t r = 0; r < kResources; ++r) a[r] += b[r];
  return a;
}

inline Amounts operator-(Amounts a, const Amounts& b) {
  for (std::size_t r = 0; r < kResources; ++r) a[r] -= b[r];
  return a;
}

inline bool Covers(const Amounts& room, const Amounts& size) {
  return std::ranges::equal(room, size, std::greater_equal());
}

/// The weighted sum of the amounts that are above zero.
inline double Weigh(const Amounts& amounts, const Amounts& weights) {
  double sum = 0;
  for (std::size_t r = 0; r < kResources; ++r) sum += std::max(amounts[r], 0.0) * weights[r];
  return sum;
}

}  // namespace stowage::fleet
