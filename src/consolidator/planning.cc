#include "consolidator/planning.h"

#include <algorithm>
#include <chrono>
#include <utility>
#include <variant>

#include <fmt/format.h>

#include "consolidator/setback.h"

namespace stowage::consolidator {
namespace {

/// Some opt-outs lapse with time alone, which no watch shows.
constexpr Duration kLongestPlanLife = std::chrono::minutes(10);
constexpr int kIntervalsBetweenPricings = 10;
constexpr int kRestPerPlanningTime = 4;
constexpr Duration kFailuresLapseAfter = std::chrono::hours(24);

template <typename... Kinds>
std::uint64_t CatalogVersion(const engine::Cluster& cluster,
                             const std::variant<Kinds...>* /*kinds*/) {
  return (cluster.table<Kinds>().version() + ...);
}

Proposal ToProposal(const engine::Cluster& cluster, const planner::Drain& drain) {
  Proposal proposal = {cluster.node_ptr(drain.node)};
  for (const planner::Move& move : drain.moves) {
    double size = 0;
    for (const auto& [resource, amount] : move.pod->shape->requests) {
      size += cluster.prices().Rate(resource) * static_cast<double>(amount);
    }
    proposal.route.push_back({move.pod, cluster.node(move.to).name, move.steered, size});
  }
  return proposal;
}

Time SinceOr(const std::map<std::string, Time>& times, const std::string& key, Time now) {
  const auto found = times.find(key);
  return found == times.end() ? now : found->second;
}

}  // namespace

void Planning::NotePolicyChange() {
  changed_ = true;
  looked_ = priced_ = {};
}

void Planning::NoteReturn(const std::string& node, const Mark& mark) {
  removable_since_.erase(node);
  returns_[node] = mark;
}

std::vector<Proposal> Planning::Ripe(Context& context) {
  const Time now = context.now;
  if (now - looked_ < context.policy.interval || IsResting(now)) return {};
  looked_ = now;

  const Spared spared = FindSpared(context);
  engine::NodeSet nodes;
  for (const auto& [node, why] : spared) nodes.Add(node);
  const std::uint64_t version =
      CatalogVersion(context.cluster, static_cast<engine::Object*>(nullptr));
  if (changed_ || version != catalog_version_ || nodes != spared_ ||
      now - planned_ >= kLongestPlanLife) {
    changed_ = false;
    catalog_version_ = version;
    spared_ = std::move(nodes);
    planned_ = now;
    PlanAll(context, spared);
  }

  std::vector<Proposal> ripe;
  for (const Proposal& proposal : proposals_) {
    const Duration waited = now - SinceOr(removable_since_, proposal.node->name, now);
    const std::optional<Duration>& wanted = context.policy.consolidate_after;
    if (wanted && waited >= *wanted) ripe.push_back(proposal);
  }
  return ripe;
}

void Planning::PlanAll(Context& context, const Spared& spared) {
  const bool price = context.now - priced_ >= context.policy.interval * kIntervalsBetweenPricings;
  planner::Plan plan =
      TimedPlan(context, {.now = context.now, .spared = spared_, .price_blockers = price});
  if (price) {
    priced_ = context.now;
    context.reporter.PricedBlockers(plan);
  }
  const auto is_out = [&](const auto& entry) {
    return planner::IsDraining(context.cluster.node(entry.node));
  };
  std::erase_if(plan.drains, is_out);
  std::erase_if(plan.kept, is_out);
  for (planner::Kept& kept : plan.kept) {
    const auto why = spared.find(kept.node);
    if (why == spared.end() || kept.reason != "Spared") continue;
    kept = {kept.node, why->second.reason, why->second.pod, why->second.message};
  }
  context.reporter.Planned(plan, context.policy);

  proposals_.clear();
  std::map<std::string, Time> since;
  for (const planner::Drain& drain : plan.drains) {
    const std::string& name =
        proposals_.emplace_back(ToProposal(context.cluster, drain)).node->name;
    since[name] = SinceOr(removable_since_, name, context.now);
  }
  removable_since_ = std::move(since);
}

Planning::Revision Planning::Revise(Context& context, const std::set<std::string>& sources,
                                    const std::set<std::string>& queued) {
  engine::Cluster& cluster = context.cluster;
  planner::PlanOptions options = {.now = context.now, .price_blockers = false};
  const engine::Trial trial(cluster);
  for (const engine::NodeIndex node : cluster.NodesByName()) {
    options.spared.Assign(node, !sources.contains(cluster.node(node).name));
    if (queued.contains(cluster.node(node).name)) cluster.SetNode(Untainted(cluster.node(node)));
  }
  const planner::Plan plan = TimedPlan(context, options);

  Revision revision;
  for (const planner::Drain& drain : plan.drains) {
    if (options.spared.Has(drain.node)) continue;
    revision.proposals.push_back(ToProposal(cluster, drain));
  }
  for (const planner::Kept& kept : plan.kept) {
    if (options.spared.Has(kept.node)) continue;
    revision.kept[cluster.node(kept.node).name] = {kept.reason, kept.message, kept.pod};
  }
  return revision;
}

planner::Plan Planning::TimedPlan(Context& context, planner::PlanOptions options) {
  options.expect_scatter = true;
  const Time began = context.world.Now();
  planner::Plan plan =
      planner::MakePlan(context.cluster, context.host.profiles(), context.policy, options);
  const Duration took = context.world.Now() - began;
  context.reporter.TimedPlan(took);
  rest_until_ = began + took + took * kRestPerPlanningTime;
  return plan;
}

// A workload that is short of a Ready pod for a moment only delays a drain. One that stays so keeps
// its nodes out of the plan, which can then do without others.
Planning::Spared Planning::FindSpared(const Context& context) {
  const engine::Cluster& cluster = context.cluster;
  std::erase_if(returns_, [&](const auto& entry) {
    return context.now - entry.second.retry_after > kFailuresLapseAfter;
  });
  Spared spared;
  std::map<std::string, Time> unready;
  for (const engine::NodeIndex node : cluster.nodes()) {
    for (const engine::PodId id : cluster.PodsOn(node)) {
      const engine::PodPtr& pod = cluster.pod_ptr(id);
      if (!planner::NeedsMoving(*pod) || context.readiness.IsWhole(*pod)) continue;
      const std::string& controller = pod->traits->controller->uid;
      const Time since = unready[controller] = SinceOr(unready_since_, controller, context.now);
      if (context.now - since >= context.policy.replacement_timeout) {
        spared.try_emplace(node, *context.readiness.WhyWait(pod));
      }
    }
    const std::optional<Mark> mark = LastReturnOf(cluster.node(node));
    if (mark && context.now < mark->retry_after) {
      spared[node] = {"Backoff",
                      fmt::format("is left alone until {}", FormatTime(mark->retry_after))};
    }
  }
  unready_since_ = std::move(unready);
  return spared;
}

std::optional<Mark> Planning::LastReturnOf(const engine::Node& node) const {
  std::optional<Mark> written = MarkOf(node);
  const auto known = returns_.find(node.name);
  if (known == returns_.end()) return written;
  return written && written->retry_after > known->second.retry_after ? *written : known->second;
}

int Planning::FailuresOf(const engine::Node& node, Time now) const {
  const std::optional<Mark> mark = LastReturnOf(node);
  return mark && now - mark->retry_after <= kFailuresLapseAfter ? mark->failures : 0;
}

}  // namespace stowage::consolidator
