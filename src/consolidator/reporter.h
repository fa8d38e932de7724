#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>

#include <stowage/metrics.h>

#include "consolidator/route.h"
#include "consolidator/setback.h"
#include "consolidator/world.h"
#include "engine/cluster.h"
#include "planner/plan.h"

namespace stowage::consolidator {

/// How many nodes are in each state. A plain value.
struct NodeCounts {
  int queued = 0;
  int draining = 0;
  int drained = 0;
  double drained_hourly_cost = 0;
};

/// Tells people what the consolidator does, in events, logs and metrics. Borrows its arguments. Not
/// thread-safe.
class Reporter {
 public:
  Reporter(World& world, Metrics& metrics, const engine::Cluster& cluster);

  /// For a plan of the whole cluster, without the nodes that are out of service already.
  void Planned(const planner::Plan& plan, const planner::Policy& policy);
  void PricedBlockers(const planner::Plan& plan);
  void TimedPlan(Duration took);
  void Count(const NodeCounts& counts);
  /// Clears what describes the present, which is the next leader's to report.
  void StepDown();

  void DrainStarted(const engine::Node& node, std::size_t moves);
  void Drained(const engine::Node& node);
  void Removed(const engine::Node& node);
  void Returned(const engine::Node& node, const Setback& setback, bool was_drained,
                Duration backoff);

  void Evicted(const Move& move);
  void Moved(const Move& move, const engine::Pod& replacement);

 private:
  /// Gauges that differ in the label "reason", of which those left out fall to zero.
  struct ByReason {
    const char* name;
    const char* help;
    std::map<std::string, double> values;
  };

  void Set(ByReason& gauges, std::map<std::string, double> values);
  void Tell(const engine::Node& node, EventType type, std::string reason, std::string note);
  void Tell(const engine::Pod& pod, std::string reason, std::string note);
  double CostOf(const engine::Node& node) const;

  World& world_;
  Metrics& metrics_;
  const engine::Cluster& cluster_;
  std::map<std::string, std::string> verdicts_;  // The last plan's, so that only news is told.

  ByReason kept_;
  ByReason blocked_cost_;
  Histogram plan_seconds_;
  Gauge removable_, removable_cost_;
  Gauge queued_, draining_, drained_, drained_cost_;
  Counter drained_total_, removed_total_, removed_cost_total_;
  Counter steered_evictions_, foreign_evictions_;
};

}  // namespace stowage::consolidator
