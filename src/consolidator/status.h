#pragma once

// What `stowage status` shows. All are plain values.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <stowage/client.h>
#include <stowage/events.h>

#include "consolidator/marks.h"

namespace stowage::consolidator {

/// What only the leader knows. It goes out as an event after each plan, which takes no further
/// permission, and lapses with the event.
struct Summary {
  struct Blocker {
    std::string reasons;  ///< "LocalStorage+Singleton".
    std::int64_t nodes = 0;
    double hourly_cost = 0;
  };

  std::string mode;
  Time since;  ///< When this leader made its first plan, from which the next four count.
  std::int64_t nodes_at_start = 0;
  double hourly_cost_at_start = 0;
  std::int64_t removed_nodes = 0;
  std::int64_t evictions = 0;
  std::int64_t nodes = 0;
  double hourly_cost = 0;
  std::int64_t removable_nodes = 0;
  double removable_hourly_cost = 0;
  std::int64_t bought_nodes = 0;
  std::int64_t planned_purchases = 0;
  double planned_purchases_hourly_cost = 0;
  std::vector<Blocker> blockers;  ///< The dearest few.
};

boost::json::object ToData(const Summary& summary);
Event ToEvent(const Summary& summary);

struct Status {
  struct Leader {
    std::string lease;  ///< "namespace/name".
    std::string holder;
    Time renewed;
    bool expired = false;
  };

  struct Purchase {
    std::string claim;
    std::string node;  ///< Empty until it has registered.
    PurchaseMark mark;
  };

  std::vector<Leader> leaders;
  std::vector<Purchase> purchases;
  std::optional<Summary> summary;
  Time reported;                      ///< When the summary was last sent.
  std::map<std::string, Mark> marks;  ///< By node.
  std::vector<std::string> gaps;      ///< What could not be read, for lack of a permission.
};

/// Only lists: nodes, events, NodeClaims, and Leases named `lease`.
Result<Status> ReadStatus(const Client& client, const std::string& lease, Time now);

}  // namespace stowage::consolidator
