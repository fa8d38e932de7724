#include "planner/payback.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "moves/nodes.h"

namespace stowage::planner {
namespace {

/// An eviction is worth as much as running the average pod for this long.
constexpr Duration kWorthOfAnEviction = std::chrono::minutes(15);
/// For about so long a moved pod's old and new room are both paid for.
constexpr Duration kOverlapOfAMove = std::chrono::minutes(3);

/// However important a pod is, a node that holds little else must come to be worth its eviction.
constexpr double kGreatestWeight = 4;
/// An autoscaler's replicas are made to come and go.
constexpr double kWeightOfPassing = 0.3;
/// The pods that are easiest to move would be moved again and again. So a second move must also
/// save this share of what the average pod costs, a third four times as much, and so on up to a
/// limit.
constexpr double kForMovingAgain = 0.5;
constexpr double kMostForMovingAgain = 2;

/// A saving is expected to last at least half as long as its pod has stood where it is.
constexpr double kDecayByAge = 2;

/// The gaps between pods take the rest of a node.
constexpr double kUsualFill = 0.9;

double Hours(Duration span) { return span / std::chrono::duration<double, std::ratio<3600>>(1); }

/// The room that pods could take without a new node, as the price of such requests.
double SpareOf(const Problem& problem) {
  const engine::Cluster& cluster = problem.cluster;
  double spare = 0;
  for (const engine::NodeIndex node : problem.receivers) {
    double fill = 0;
    for (const std::string_view resource : {engine::kCpu, engine::kMemory}) {
      fill = std::max(fill, static_cast<double>(cluster.Requested(node, resource)) /
                                static_cast<double>(cluster.Allocatable(node, resource) + 1));
    }
    spare += (kUsualFill - fill) * cluster.prices().Of(cluster.node(node).allocatable);
  }
  return spare;
}

/// 1 for 0, 2 for 1,000 and about 4 for the largest. Negative numbers give the inverse.
double WeightOf(std::int32_t importance) {
  const double weight = 1 + std::log10(1 + std::abs(static_cast<double>(importance))) / 3;
  return importance < 0 ? 1 / weight : weight;
}

/// How many evictions this one counts for.
double WeightOf(const Tenant& tenant) {
  const engine::Pod& pod = *tenant.subject.pod;
  const double weight = WeightOf(pod.shape->priority) * WeightOf(std::max(pod.deletion_cost, 0));
  return std::min(weight, kGreatestWeight) * (tenant.passing ? kWeightOfPassing : 1);
}

/// By node: what the average pod costs, on the nodes of its kind if that is less than on all.
/// Beside a pool of GPU nodes, no cheap node would otherwise be worth an eviction.
std::vector<double> AveragePodCosts(const Problem& problem) {
  struct Total {
    double price = 0;
    double pods = 0;
  };
  Total all;
  std::map<std::pair<std::string_view, bool>, Total> by_kind;
  const auto kind_of = [&](engine::NodeIndex node) {
    return std::pair(engine::PoolOf(problem.cluster.node(node)),
                     problem.mobility.facts().GpuNodes().Has(node));
  };
  for (const engine::NodeIndex node : problem.cluster.nodes()) {
    for (Total* total : {&all, &by_kind[kind_of(node)]}) {
      total->price += problem.PriceOf(node);
      total->pods += static_cast<double>(problem.tenants_on[node].size());
    }
  }
  std::vector<double> costs(problem.tenants_on.size());
  for (const engine::NodeIndex node : problem.cluster.nodes()) {
    if (problem.tenants_on[node].empty()) continue;
    const Total& kind = by_kind.at(kind_of(node));
    costs[node] = std::min(all.price / all.pods, kind.price / kind.pods);
  }
  return costs;
}

double ShareForMovingAgain(const Outlook& outlook, const engine::Pod& pod) {
  const auto moved = outlook.moved.find(pod.uid);
  const double times = moved == outlook.moved.end() ? 0 : moved->second.times;
  return std::min(kForMovingAgain * times * times, kMostForMovingAgain);
}

}  // namespace

bool GoesAnyway(const Problem& problem, engine::NodeIndex index) {
  const engine::Node& node = problem.cluster.node(index);
  return moves::IsDraining(node) || moves::HasDrifted(problem.mobility.facts(), index) ||
         problem.request.circumstances.revocable.contains(node.name);
}

std::optional<moves::Blocker> CheckRest(const Problem& problem, const moves::Subject& subject) {
  const std::optional<Outlook>& outlook = problem.request.outlook;
  if (!outlook) return std::nullopt;
  const auto moved = outlook->moved.find(subject.pod->uid);
  if (moved == outlook->moved.end() || GoesAnyway(problem, subject.source)) return std::nullopt;
  const Time until = moved->second.when + problem.policy.rest_after_move;
  if (until <= problem.request.circumstances.now) return std::nullopt;
  return moves::Blocker{&kJustMoved,
                        fmt::format("{} has just been moved, and rests until {}",
                                    subject.pod->Key(), FormatTime(until)),
                        problem.cluster.pod_ptr(subject.id)};
}

void SetTolls(Problem& problem) {
  const std::optional<Outlook>& outlook = problem.request.outlook;
  if (!outlook) return;
  const auto size_of = [&](const Tenant& tenant) {
    return problem.cluster.prices().Of(tenant.subject.replacement->requests);
  };
  // Each pod bears its part of what the nodes cost, by its requests.
  double price = 0;
  for (const engine::NodeIndex node : problem.cluster.nodes()) price += problem.PriceOf(node);
  double size = 0;
  for (const Tenant& tenant : problem.tenants) size += size_of(tenant);
  if (size == 0) return;
  const std::vector<double> pod_costs = AveragePodCosts(problem);
  const double worth = Hours(problem.policy.Scaled(kWorthOfAnEviction));
  const double overlap = price / size * Hours(problem.policy.Scaled(kOverlapOfAMove));
  // A rise takes back only as much room as it needs.
  const double to_rise =
      outlook->rise.left > std::max(SpareOf(problem), 0.0) ? 1 / Hours(outlook->until_rise) : 0;

  for (Tenant& tenant : problem.tenants) {
    if (GoesAnyway(problem, tenant.subject.source)) continue;
    const auto stay = outlook->stays.find(tenant.subject.pod->uid);
    tenant.passing = stay != outlook->stays.end();
    const Duration settled =
        std::clamp<Duration>(problem.request.circumstances.now - tenant.subject.pod->created,
                             Duration(1), outlook->watched + Duration(1));
    const double lost = std::max({to_rise, std::min(outlook->decay, kDecayByAge / Hours(settled)),
                                  tenant.passing ? 1 / Hours(stay->second) : 0});
    tenant.toll = overlap * size_of(tenant) * lost +
                  WeightOf(tenant) * pod_costs[tenant.subject.source] *
                      (worth * lost + ShareForMovingAgain(*outlook, *tenant.subject.pod));
  }
}

}  // namespace stowage::planner
