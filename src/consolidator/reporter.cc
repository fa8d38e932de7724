#include "consolidator/reporter.h"

#include <chrono>
#include <utility>

#include <fmt/format.h>

#include <stowage/log.h>

#include "api/text.h"

namespace stowage::consolidator {
namespace {

std::string MetricName(std::string_view name) {
  return fmt::format("stowage_consolidation_{}", name);
}

Gauge NodesIn(Metrics& metrics, const char* state) {
  return metrics.GetGauge(MetricName("nodes"), "Nodes that carry the drain's taint.",
                          {{"state", state}});
}

Counter EvictionsOf(Metrics& metrics, const char* steered) {
  return metrics.GetCounter(MetricName("evictions_total"), "Pods evicted.", {{"steered", steered}});
}

/// Whether the node stays for a reason that the owner of a pod could lift.
bool IsBlocked(const planner::Kept& kept) {
  return kept.pod && kept.reason != "NoRoom" && kept.reason != "PendingPods";
}

}  // namespace

Reporter::Reporter(World& world, Metrics& metrics, const engine::Cluster& cluster)
    : world_(world),
      metrics_(metrics),
      cluster_(cluster),
      kept_{"kept_nodes", "Nodes that the last plan keeps."},
      blocked_cost_{"blocked_hourly_cost", "Dollars an hour that lifting an obstacle would save."},
      plan_seconds_(metrics.GetHistogram(MetricName("plan_duration_seconds"),
                                         "How long planning took.",
                                         ExponentialBuckets(0.001, 4, 9))),
      removable_(metrics.GetGauge(MetricName("removable_nodes"),
                                  "Nodes in service that the last plan does without.")),
      removable_cost_(metrics.GetGauge(MetricName("removable_hourly_cost"),
                                       "Dollars an hour that the removable nodes cost.")),
      queued_(NodesIn(metrics, "queued")),
      draining_(NodesIn(metrics, "draining")),
      drained_(NodesIn(metrics, "drained")),
      drained_cost_(metrics.GetGauge(MetricName("drained_hourly_cost"),
                                     "Dollars an hour that drained nodes cost until removed.")),
      drained_total_(metrics.GetCounter(MetricName("drained_nodes_total"), "Drains finished.")),
      removed_total_(metrics.GetCounter(MetricName("removed_nodes_total"),
                                        "Drained nodes that have left the cluster.")),
      removed_cost_total_(metrics.GetCounter(MetricName("removed_hourly_cost_total"),
                                             "Dollars an hour that the removed nodes cost.")),
      steered_evictions_(EvictionsOf(metrics, "true")),
      foreign_evictions_(EvictionsOf(metrics, "false")) {}

void Reporter::Planned(const planner::Plan& plan, const planner::Policy& policy) {
  std::map<std::string, std::string> verdicts;
  const auto is_news = [&](const engine::Node& node, const std::string& verdict) {
    verdicts[node.name] = verdict;
    return verdicts_[node.name] != verdict;
  };
  const bool observing = policy.mode == planner::Policy::Mode::kObserve;
  double saving = 0;
  for (const planner::Drain& drain : plan.drains) {
    saving += drain.hourly_cost;
    const engine::Node& node = cluster_.node(drain.node);
    if (!is_news(node, "Removable")) continue;
    Tell(node, EventType::kNormal, "Removable",
         fmt::format("The cluster can do without this node (${:.2f} an hour) after {}{}",
                     drain.hourly_cost, api::Counted(drain.moves.size(), "eviction"),
                     observing ? "; the policy's mode is Observe" : ""));
  }
  std::map<std::string, double> kept_nodes;
  for (const planner::Kept& kept : plan.kept) {
    ++kept_nodes[kept.reason];
    const engine::Node& node = cluster_.node(kept.node);
    if (IsBlocked(kept) && is_news(node, kept.message)) {
      Tell(node, EventType::kNormal, "DrainBlocked",
           fmt::format("{} keeps this node (${:.2f} an hour): {}", kept.reason, CostOf(node),
                       kept.message));
    }
  }
  LogVerbose(verdicts == verdicts_ ? 2 : 0, "Planned",
             {{"nodes", plan.nodes},
              {"removable", plan.drains.size()},
              {"evictions", plan.evictions},
              {"hourlySaving", fmt::format("{:.2f}", saving)}});
  verdicts_ = std::move(verdicts);
  removable_.Set(static_cast<double>(plan.drains.size()));
  removable_cost_.Set(saving);
  Set(kept_, std::move(kept_nodes));
}

void Reporter::PricedBlockers(const planner::Plan& plan) {
  std::map<std::string, double> costs;
  for (const planner::Blocker& blocker : plan.blockers)
    costs[blocker.reason] += blocker.hourly_cost;
  Set(blocked_cost_, std::move(costs));
}

void Reporter::TimedPlan(Duration took) {
  plan_seconds_.Observe(std::chrono::duration<double>(took).count());
}

void Reporter::Count(const NodeCounts& counts) {
  queued_.Set(counts.queued);
  draining_.Set(counts.draining);
  drained_.Set(counts.drained);
  drained_cost_.Set(counts.drained_hourly_cost);
}

void Reporter::StepDown() {
  Count({});
  removable_.Set(0);
  removable_cost_.Set(0);
  Set(kept_, {});
  Set(blocked_cost_, {});
  verdicts_.clear();
}

void Reporter::DrainStarted(const engine::Node& node, std::size_t moves) {
  LogInfo("Draining", {{"node", node.name}, {"moves", moves}});
  Tell(node, EventType::kNormal, "DrainStarted",
       fmt::format("Moving {} away, to save ${:.2f} an hour", api::Counted(moves, "pod"),
                   CostOf(node)));
}

void Reporter::Drained(const engine::Node& node) {
  drained_total_.Add();
  LogInfo("Drained", {{"node", node.name}});
  Tell(node, EventType::kNormal, "Drained",
       fmt::format("The node is empty, and costs ${:.2f} an hour until it is removed",
                   CostOf(node)));
}

void Reporter::Removed(const engine::Node& node) {
  removed_total_.Add();
  removed_cost_total_.Add(CostOf(node));
  LogInfo("Removed", {{"node", node.name}});
  Tell(node, EventType::kNormal, "Removed",
       fmt::format("The drained node (${:.2f} an hour) has left the cluster", CostOf(node)));
}

void Reporter::Returned(const engine::Node& node, const Setback& setback, bool was_drained,
                        Duration backoff) {
  const Metrics::LabelValues labels = {{"reason", setback.reason}};
  if (was_drained) {
    metrics_
        .GetCounter(MetricName("returned_nodes_total"), "Drained nodes put back in service.",
                    labels)
        .Add();
  } else {
    metrics_.GetCounter(MetricName("abandoned_drains_total"), "Drains undone.", labels).Add();
  }
  std::string note = fmt::format("{}: {}", setback.reason, setback.message);
  const bool failed = backoff > Duration();
  if (failed) note += fmt::format("; the node is left alone for {}", FormatDuration(backoff));
  (failed ? LogWarning : LogInfo)("Returning a node to service",
                                  {{"node", node.name}, {"cause", note}});
  Tell(node, failed ? EventType::kWarning : EventType::kNormal,
       was_drained ? "ReturnedToService" : "DrainAbandoned", std::move(note));
}

void Reporter::Evicted(const Move& move) {
  (move.steered ? steered_evictions_ : foreign_evictions_).Add();
  const std::string& from = move.pod->node_name;
  LogInfo("Evicted", {{"pod", move.pod->Key()}, {"from", from}, {"to", move.to}});
  Tell(*move.pod, "Evicted",
       move.steered ? fmt::format("Evicted to free node {}; a place is held on {}", from, move.to)
                    : fmt::format("Evicted to free node {}; there is room on {}, and {} chooses",
                                  from, move.to, move.pod->shape->scheduler_name));
}

void Reporter::Moved(const Move& move, const engine::Pod& replacement) {
  Tell(replacement, "Moved",
       fmt::format("Ready on {} in place of {}, which was evicted to free node {}",
                   replacement.node_name, move.pod->name, move.pod->node_name));
}

void Reporter::Set(ByReason& gauges, std::map<std::string, double> values) {
  for (const auto& [reason, value] : gauges.values) values.try_emplace(reason, 0);
  for (const auto& [reason, value] : values) {
    metrics_.GetGauge(MetricName(gauges.name), gauges.help, {{"reason", reason}}).Set(value);
  }
  gauges.values = std::move(values);
}

void Reporter::Tell(const engine::Node& node, EventType type, std::string reason,
                    std::string note) {
  world_.Record({{"v1", "Node", "", node.name, node.uid},
                 type,
                 std::move(reason),
                 std::move(note),
                 "Consolidating"});
}

void Reporter::Tell(const engine::Pod& pod, std::string reason, std::string note) {
  world_.Record({{"v1", "Pod", pod.namespace_name(), pod.name, pod.uid},
                 EventType::kNormal,
                 std::move(reason),
                 std::move(note),
                 "Consolidating"});
}

double Reporter::CostOf(const engine::Node& node) const {
  return cluster_.prices().Of(node).hourly;
}

}  // namespace stowage::consolidator
