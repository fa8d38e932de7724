#include "planner/replay/mover.h"

#include <algorithm>
#include <ranges>
#include <tuple>

#include "engine/state/columns.h"

namespace stowage::planner {

using engine::NodeIndex;

void SortLargestFirst(const Problem& problem, std::vector<TenantId>& pods) {
  std::vector<std::pair<double, TenantId>> keys;
  for (const TenantId pod : pods) {
    const moves::Subject& subject = problem.tenants[pod].subject;
    double share = 0;
    for (const auto& [name, amount] : subject.replacement->requests) {
      const std::int64_t allocatable = problem.cluster.Allocatable(subject.source, name);
      share +=
          static_cast<double>(amount) / static_cast<double>(std::max<std::int64_t>(allocatable, 1));
    }
    keys.emplace_back(-share, pod);
  }
  std::ranges::sort(keys);
  std::ranges::copy(std::views::values(keys), pods.begin());
}

Mover::Mover(const Problem& problem, const Layout& layout, Recheck& recheck)
    : staying(problem.receivers),
      problem_(problem),
      cluster_(problem.cluster),
      recheck_(recheck),
      targets_(problem.tenants.size(), engine::kNoNode) {
  for (const NodeIndex node : layout.going) staying.Remove(node);
  for (const Purchase& purchase : layout.purchases) staying.Add(cluster_.SetNode(purchase.node));
  for (const Repair& repair : layout.repairs.moves)
    to_repair_[repair.pod] = repair.SubjectIn(problem);
  for (const auto& [node, waiting] : layout.repairs.reserved) staying.Remove(node);
  arrivals_.resize(cluster_.columns().size());
  departures_.resize(arrivals_.size());
  const auto aim = [&](TenantId pod, NodeIndex node) {
    if (node == engine::kNoNode || !staying.Has(node) || targets_[pod] != engine::kNoNode) return;
    arrivals_[targets_[pod] = node].push_back(pod);
    if (IsRearranged(pod)) departures_[problem.tenants[pod].subject.source].push_back(pod);
  };
  // Where the repairs' own places stand in no drain's way, they leave nothing for the next plan.
  if (layout.going.empty()) {
    for (const Repair& repair : layout.repairs.moves) aim(repair.pod, repair.place);
  }
  for (const auto& [pod, to] : layout.targets) aim(pod, cluster_.FindNode(to->name));
  for (std::vector<TenantId>& pods : departures_) SortLargestFirst(problem, pods);
}

bool Mover::IsRearranged(TenantId pod) const {
  const Tenant& tenant = problem_.tenants[pod];
  return targets_[pod] != engine::kNoNode && staying.Has(tenant.subject.source) &&
         problem_.MayRearrange(tenant);
}

void Mover::ForgetLayout() {
  std::ranges::fill(targets_, engine::kNoNode);
  for (std::vector<TenantId>& pods : arrivals_) pods.clear();
}

bool Mover::Move(TenantId pod, std::vector<Target>& moves) {
  return MoveToTarget(pod, moves) || MoveAsAnyReplica(pod, moves) ||
         MoveAmong(pod, nodes_ = staying, moves);
}

bool Mover::Mend(const Repair& repair, std::vector<Target>& moves) {
  return (repair.to.Has(targets_[repair.pod]) && MoveToTarget(repair.pod, moves)) ||
         MoveAmong(repair.pod, (nodes_ = staying) &= repair.to, moves);
}

// An uneven spread sends the first replicas to the emptiest domain, whichever they are. So they may
// exchange their targets.
bool Mover::MoveAsAnyReplica(TenantId pod, std::vector<Target>& moves) {
  const auto leaves_with_node = [&](TenantId one) {
    return targets_[one] != engine::kNoNode && !HasMoved(one) &&
           !staying.Has(problem_.tenants[one].subject.source);
  };
  if (problem_.tenants[pod].subject.replacement->spread.empty() || !leaves_with_node(pod))
    return false;
  const auto exchange = [&](TenantId other) {
    std::iter_swap(std::ranges::find(arrivals_[targets_[pod]], pod),
                   std::ranges::find(arrivals_[targets_[other]], other));
    std::swap(targets_[pod], targets_[other]);
  };
  const auto [first, end] =
      *std::ranges::upper_bound(runs_, pod, {}, &std::pair<TenantId, TenantId>::second);
  for (TenantId other = first; other < end; ++other) {
    if (!leaves_with_node(other) || targets_[other] == targets_[pod]) continue;
    exchange(other);
    if (MoveToTarget(pod, moves)) return true;
    exchange(other);
  }
  return false;
}

bool Mover::MoveToTarget(TenantId pod, std::vector<Target>& moves) {
  const NodeIndex node = targets_[pod];
  if (node == engine::kNoNode) return false;
  const auto try_target = [&] {
    nodes_.Clear();
    nodes_.Add(node);
    return MoveAmong(pod, nodes_, moves);
  };
  if (try_target()) return true;
  if (clearing_.Has(node)) return false;

  engine::Trial trial(cluster_);
  const std::size_t before = moves.size();
  clearing_.Add(node);
  const bool moved = std::ranges::any_of(departures_[node], [&](TenantId other) {
    return !HasMoved(other) && Move(other, moves) && try_target();
  });
  clearing_.Remove(node);
  moved ? trial.Commit() : moves.resize(before);
  return moved;
}

bool Mover::MoveAmong(TenantId pod, engine::NodeSet& nodes, std::vector<Target>& moves) {
  const Tenant& tenant = problem_.tenants[pod];
  engine::Trial trial(cluster_);
  engine::Attempt attempt = {tenant.replacement.id()};
  const auto repaired = to_repair_.find(pod);
  problem_.mobility.Depart(repaired == to_repair_.end() ? tenant.subject : repaired->second,
                           attempt, nodes);
  if (nodes.empty()) return false;
  const NodeIndex node = nodes.Has(targets_[pod]) ? targets_[pod] : Choose(pod, nodes);
  recheck_.BeforeArrival(pod, node);
  problem_.ProfileOf(attempt.pod).Place(attempt, node);
  trial.Commit();
  moves.push_back({pod, cluster_.node_ptr(node)});
  return true;
}

// Best is room that no other pod counts on. Next is the place of a pod of the same size, which can
// then have this one's. Among equals it is the tightest fit.
NodeIndex Mover::Choose(TenantId pod, const engine::NodeSet& nodes) const {
  constexpr int kEnoughChoices = 16;
  const engine::Resources& requests = problem_.tenants[pod].subject.replacement->requests;
  std::tuple<int, double, NodeIndex> best = {3, 0, engine::kNoNode};
  int choices = 0;
  for (const NodeIndex node : nodes) {
    engine::Resources wanted = requests;
    bool expects_twin = false;
    for (const TenantId other : arrivals_[node]) {
      if (HasMoved(other)) continue;
      wanted.Add(problem_.tenants[other].subject.replacement->requests);
      expects_twin |= problem_.tenants[other].subject.replacement->requests == requests;
    }
    bool is_spare = true;
    double left = 0;
    for (const auto& [name, amount] : wanted) {
      const engine::ResourceColumn& column = cluster_.columns().Of(name);
      is_spare &= amount <= column.Free(node);
      left += static_cast<double>(column.Free(node) - amount) /
              static_cast<double>(column.allocatable[node] + 1);
    }
    best = std::min(best, {is_spare ? 0 : expects_twin ? 1 : 2, is_spare ? left : -left, node});
    if (is_spare && ++choices == kEnoughChoices) break;
  }
  return std::get<NodeIndex>(best);
}

}  // namespace stowage::planner
