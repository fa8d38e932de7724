#pragma once

#include <map>
#include <string>
#include <vector>

#include "planner/daemons.h"
#include "planner/setting.h"

namespace stowage::planner {

/// A node that can be bought, in any number. A plain value.
struct Offering {
  engine::Node node;  ///< As it would turn out, but for its name.
  std::string pool;
  std::int32_t weight = 0;  ///< The pool's.
  double price = 0;
  Daemons::Ports taken_ports;

  engine::NodePtr Named(const std::string& name) const;
  /// What it counts toward a limit of its pool.
  std::int64_t Takes(std::string_view resource) const;
};

/// What can be bought. A plain value.
struct Market {
  std::vector<Offering> offerings;
  std::map<std::string, engine::Resources> headroom;  ///< By pool: what its limits leave.
  std::vector<std::string> notes;                     ///< Why some types are left out.
};

/// Empty unless the request may buy.
Market SurveyMarket(const Setting& setting);

/// The next of "new-1", "new-2" and so on that no node has.
std::string NextPurchaseName(const engine::Cluster& cluster, std::size_t& last);

}  // namespace stowage::planner
