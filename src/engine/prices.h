#pragma once

#include <map>
#include <string>

#include "engine/node.h"

namespace stowage::engine {

inline constexpr double kHoursPerMonth = 730;

struct Price {
  double hourly = 0;
  bool estimated = true;  ///< Some of it comes from the default rates.
};

/// What nodes cost, in dollars an hour. A plain value.
struct PriceList {
  /// By the label node.kubernetes.io/instance-type, or its beta form.
  std::map<std::string, double, std::less<>> instance_types;
  /// For a CPU, a GiB of memory or storage, or a unit of anything else. OpenCost's default rates
  /// stand in for cpu, memory and */gpu where they are left out.
  std::map<std::string, double, std::less<>> resources;

  Price Of(const Node& node) const;
  /// The hourly rate for one millicore, byte or unit.
  double Rate(std::string_view resource) const;
};

}  // namespace stowage::engine
