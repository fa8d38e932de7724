#include "planner/problem.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "engine/columns.h"
#include "engine/simulation.h"

namespace stowage::planner {
namespace {

using engine::NodeIndex;
using engine::PodId;

std::vector<std::int64_t> FillLimit(const engine::ResourceColumn& column, const Policy& policy) {
  std::vector<std::int64_t> limit = column.allocatable;
  if (const auto percent = policy.max_fill.find(column.name); percent != policy.max_fill.end()) {
    for (std::int64_t& amount : limit) {
      amount = static_cast<std::int64_t>(static_cast<double>(amount) * percent->second / 100);
    }
  }
  return limit;
}

double ShareOfNode(const engine::Cluster& cluster, PodId id, NodeIndex node) {
  double share = 0;
  for (const auto& [name, amount] : cluster.pod(id).shape->requests) {
    const auto allocatable = std::max<std::int64_t>(cluster.Allocatable(node, name), 1);
    share += static_cast<double>(amount) / static_cast<double>(allocatable);
  }
  return share;
}

std::vector<PodId> PodsToMove(const engine::Cluster& cluster, NodeIndex node) {
  std::vector<std::pair<double, PodId>> by_size;
  for (const PodId id : cluster.PodsOn(node)) {
    if (NeedsMoving(cluster.pod(id))) by_size.emplace_back(-ShareOfNode(cluster, id, node), id);
  }
  std::ranges::sort(by_size);
  std::vector<PodId> pods;
  pods.reserve(by_size.size());
  for (const auto& [size, id] : by_size) pods.push_back(id);
  return pods;
}

// A scheduler that spreads leaves every node the same small gap, so the last nodes to go must hold
// only small pods. Such nodes have the most pods, and counting evictions alone would keep them all.
void FavourSmallPods(Problem& problem) {
  constexpr std::size_t kOneIn = 8;
  std::vector<std::pair<double, Candidate*>> by_largest;
  for (Candidate& candidate : problem.candidates) {
    const auto largest = std::ranges::find_if(candidate.pods, [&](PodId id) {
      return problem.profiles.Find(problem.cluster.pod(id)) == nullptr;
    });
    if (largest == candidate.pods.end()) continue;
    by_largest.emplace_back(ShareOfNode(problem.cluster, *largest, candidate.node), &candidate);
  }
  std::ranges::sort(by_largest);
  by_largest.resize((by_largest.size() + kOneIn - 1) / kOneIn);
  for (const auto& [share, candidate] : by_largest) candidate->burden = 1;
}

std::vector<PodId> PendingThatFit(engine::Cluster& cluster, const engine::Profiles& profiles) {
  std::vector<PodId> pending = engine::PendingPods(cluster, profiles);
  std::erase_if(pending, [&](PodId id) {
    const engine::Pod& pod = cluster.pod(id);
    engine::Profile& profile = profiles.FindOrFirst(pod);
    engine::Attempt attempt = {id};
    if (profile.Gate(pod)) return true;
    const Result<const engine::NodeSet*> feasible = profile.Feasible(attempt);
    return !feasible || (*feasible)->empty();
  });
  return pending;
}

}  // namespace

Problem::Problem(engine::Cluster& owner, const engine::Profiles& all_profiles, const Policy& rules,
                 const PlanOptions& options, const std::set<std::string>& lifted)
    : cluster(owner),
      profiles(all_profiles),
      policy(rules),
      keeps_soft_anti_affinity(policy.soft_anti_affinity == Policy::Handling::kKeep &&
                               !lifted.contains("SoftAntiAffinity")),
      pending(PendingThatFit(cluster, profiles)) {
  Mobility mobility(cluster, profiles, policy, options.now, lifted);
  std::int32_t underused = 0;
  for (const NodeIndex node : cluster.NodesByName()) {
    receivers.Assign(node, MayReceive(cluster.node(node)));
    if (policy.min_candidate_nodes > 0 && !mobility.OfNode(node)) ++underused;
    if (auto hindrance = mobility.OfDrain(node)) {
      hindered[node] = *std::move(hindrance);
    } else if (options.spared.Has(node)) {
      hindered[node] = {"Spared", "is left alone for now"};
    } else {
      candidates.push_back({node, cluster.PriceOf(node).hourly, PodsToMove(cluster, node),
                            IsDraining(cluster.node(node))});
      candidates.back().burden = candidates.back().pods.size();
    }
  }
  if (policy.min_candidate_nodes > 0 && underused <= policy.min_candidate_nodes) {
    for (const Candidate& candidate : std::exchange(candidates, {})) {
      hindered[candidate.node] = {"TooFewNodes",
                                  fmt::format("the policy waits for more than {} underused nodes",
                                              policy.min_candidate_nodes)};
    }
  }
  if (options.expect_scatter) FavourSmallPods(*this);

  // Far fewer pods stay on a drained node than move, so the footprint is found by subtraction.
  std::vector<std::vector<PodId>> staying(cluster.columns().size());
  for (const Candidate& candidate : candidates) {
    std::ranges::copy_if(cluster.PodsOn(candidate.node),
                         std::back_inserter(staying[candidate.node]),
                         [&](PodId id) { return std::ranges::count(candidate.pods, id) == 0; });
  }
  for (const engine::ResourceColumn& column : cluster.columns().resources()) {
    const std::vector<std::int64_t>& limit = fill_limits.emplace_back(FillLimit(column, policy));
    const auto room_on = [&](NodeIndex node) {
      return receivers.Has(node)
                 ? std::max(0.0, static_cast<double>(limit[node] - column.requested[node]))
                 : 0;
    };
    room.push_back(0);
    for (const NodeIndex node : receivers) room.back() += room_on(node);
    for (Candidate& candidate : candidates) {
      auto moving = static_cast<double>(column.requested[candidate.node]);
      for (const PodId id : staying[candidate.node]) {
        moving -= column.name == engine::kPods
                      ? 1
                      : static_cast<double>(cluster.pod(id).shape->requests.Get(column.name));
      }
      candidate.footprint.push_back(room_on(candidate.node) + moving);
    }
  }
}

}  // namespace stowage::planner
