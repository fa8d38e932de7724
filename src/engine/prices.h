#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "engine/node.h"
#include "engine/node_labels.h"

namespace stowage::engine {

inline constexpr double kHoursPerMonth = 730;

struct Price {
  double hourly = 0;
  bool estimated = true;  ///< Some of it comes from the default rates.
  /// The node is spot or reserved, and its price is derived from the on-demand one.
  bool assumed = false;
};

/// Orders names without regard to the case of their letters.
struct AnyCase {
  using is_transparent = void;
  bool operator()(std::string_view a, std::string_view b) const;
};
using PricesByName = std::map<std::string, double, AnyCase>;

/// What nodes cost, in dollars an hour. A plain value.
struct PriceList {
  /// On demand, by the label node.kubernetes.io/instance-type or its beta form.
  PricesByName instance_types;
  /// On demand, for a CPU, a GiB of memory or storage, or a unit of anything else. OpenCost's
  /// default rates stand in for cpu, memory and */gpu where they are left out.
  PricesByName resources;
  PricesByName spot_types;
  PricesByName reserved_types;
  /// What a spot node without a price of its own costs, as a share of the on-demand price. A
  /// reserved one costs all of it.
  double spot_share = 0.4;

  Price Of(const Node& node) const;
  /// At the on-demand rates.
  double Of(const Resources& amounts) const;
  /// Nothing unless the type is listed, for that capacity type or on demand.
  std::optional<Price> OfType(std::string_view instance_type, CapacityType capacity_type) const;
  /// The hourly on-demand rate for one millicore, byte or unit.
  double Rate(std::string_view resource) const;

  PricesByName& For(CapacityType capacity_type);
  bool ListsTypes() const;
};

}  // namespace stowage::engine
