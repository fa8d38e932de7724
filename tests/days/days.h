#pragma once

// Days of one cluster on a virtual clock, under the real planner and executor.

#include <functional>
#include <map>
#include <string>

#include "days/load.h"
#include "model/process.h"

namespace stowage::consolidator {

/// Costs are dollars an hour.
struct Figures {
  double cost = 0;
  double floor = 0;
  double pinned_floor = 0;  ///< With the nodes whose pods opt out, which nobody may remove.
  double nodes = 0;
  int evictions = 0;
  int steady_evictions = 0;  ///< Of the pods of workloads that never change.
  int steady_pods = 0;
  int job_evictions = 0;
  int purchases = 0;  ///< Stowage's.
  int cost_writes = 0;
  int outages = 0;     ///< How often a workload was found with no Ready pod.
  double pending = 0;  ///< Pod-seconds.
  Duration last_eviction{};
  std::map<std::string, int> events;  ///< By reason.
};

/// The policy that the manual recommends beside Karpenter.
moves::Policy PolicyBesideKarpenter();

/// The provisioner buys the first fleet, and then Stowage leads for the load's length. `trace` is
/// told each minute's figures, with the counts so far.
Figures RunDays(const Load& load, const moves::Policy& policy, Duration empty_after = 10s,
                const std::function<void(const Figures&)>& trace = {});

}  // namespace stowage::consolidator
