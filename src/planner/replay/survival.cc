#include "planner/replay/survival.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <numeric>
#include <ranges>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "engine/state/columns.h"
#include "moves/nodes.h"
#include "planner/seating.h"

namespace stowage::planner {
namespace {

using engine::NodeIndex;
using engine::NodeSet;
using engine::PodId;
using Survive = moves::Policy::Survive;

/// Lost Nodes stay until something deletes them. Meanwhile a hard topology spread still counts
/// their domains, and so holds some pods back and leaves others fewer places.
enum class Lost { kUnreachable, kDeleted };

/// The cluster as it is after an outcome's repairs and its first drains, for as long as this lives.
class Aftermath {
 public:
  Aftermath(const Problem& problem, const Outcome& outcome, std::size_t count, Survive scope)
      : problem_(problem), cluster_(problem.cluster), trial_(cluster_), left_(problem.receivers) {
    const auto drains = std::span(outcome.drains).first(count);
    for (const Outcome::Drain& drain : drains) {
      for (const Purchase& purchase : drain.purchases) left_.Add(cluster_.SetNode(purchase.node));
    }
    for (const NodeIndex index : cluster_.nodes()) {
      const engine::Node& node = cluster_.node(index);
      const auto name = scope == Survive::kNode ? node.name : node.labels.Get(engine::kZoneLabel);
      if (name) domains[std::string(*name)].Add(index);
    }
    if (domains.size() < 2 || scope == Survive::kNone) domains.clear();
    const auto carry_out = [&](const Target& move) {
      const PodId id = problem.tenants[move.pod].subject.id;
      cluster_.Unplace(id);
      cluster_.Place(id, cluster_.FindNode(move.to->name));
    };
    for (const auto& [move, reason] : outcome.repairs) carry_out(move);
    for (const Outcome::Drain& drain : drains) {
      std::ranges::for_each(drain.moves, carry_out);
      if (left_.Has(drain.node)) drained_[drain.node] = cluster_.node_ptr(drain.node);
      Remove(drain.node, left_);
    }
  }

  /// The pods of these nodes that find no place on the others, the excused ones aside. With
  /// `spares`, it goes on to add the drained nodes that would take them, and counts on those.
  std::vector<PodId> Lose(const NodeSet& lost, Lost how, const std::set<PodId>& excused,
                          NodeSet* spares = nullptr) {
    std::vector<PodId> pods;
    for (const NodeIndex node : lost) {
      std::ranges::copy_if(cluster_.PodsOn(node), std::back_inserter(pods), [&](PodId id) {
        return moves::NeedsMoving(cluster_.pod(id)) && !excused.contains(id);
      });
    }
    if (pods.empty()) return {};
    Sort(pods);
    return Seat(std::move(pods), spares, lost, how);
  }

  /// Whether it matters to the pods of these nodes how they are lost.
  bool HasHardSpread(const NodeSet& nodes) const {
    for (const NodeIndex node : nodes) {
      for (const PodId id : cluster_.PodsOn(node)) {
        if (std::ranges::any_of(cluster_.pod(id).shape->spread, &engine::SpreadConstraint::hard))
          return true;
      }
    }
    return false;
  }

  /// As `Lose`, for any pods in their order.
  std::vector<PodId> Seat(std::vector<PodId> pods, NodeSet* spares, const NodeSet& lost = {},
                          Lost how = Lost::kDeleted) {
    const engine::Trial trial(cluster_);
    NodeSet left = left_;
    for (const PodId id : pods) cluster_.Unplace(id);
    for (const NodeIndex node : lost)
      how == Lost::kDeleted ? Remove(node, left) : CutOff(node, left);
    seating_.PlaceAll(pods, left);
    if (pods.empty() || spares == nullptr) return pods;

    NodeSet idle;
    for (const auto& [node, object] : drained_) {
      if (!lost.Has(node)) (spares->Has(cluster_.SetNode(object)) ? left : idle).Add(node);
    }
    double worth = 0;
    for (const PodId id : pods) worth += cluster_.prices().Of(cluster_.pod(id).shape->requests);
    for (const PodId id : pods) {
      if (!seating_.Place(id, left)) {
        const NodeIndex spare = ChooseSpare(id, idle, worth);
        if (spare == engine::kNoNode) continue;
        spares->Add(spare);
        left.Add(spare);
        idle.Remove(spare);
        seating_.Place(id, left);
      }
      worth -= cluster_.prices().Of(cluster_.pod(id).shape->requests);
    }
    return pods;
  }

  std::map<std::string, NodeSet> domains;

 private:
  // Pods that are bound to each other come first, a node's together, while there is room for them
  // all. The rest go by priority and then largest first.
  void Sort(std::vector<PodId>& pods) const {
    std::ranges::sort(pods);
    std::vector<std::pair<std::tuple<NodeIndex, int, std::int32_t, double>, PodId>> keys;
    keys.reserve(pods.size());
    for (const engine::Pod* last = nullptr; const PodId id : pods) {
      const engine::Pod& pod = cluster_.pod(id);
      if (last != nullptr && last->shape == pod.shape && last->traits == pod.traits) {
        keys.emplace_back(keys.back().first, id);
        continue;
      }
      const int turn = (pod.shape->affinity.empty() ? 0 : 2) + (seating_.IsSought(pod) ? 0 : 1);
      const bool is_bound = turn != 1;
      last = is_bound ? nullptr : &pod;
      keys.push_back({{is_bound ? cluster_.NodeOf(id) : engine::kNoNode, turn, -pod.shape->priority,
                       -cluster_.prices().Of(pod.shape->requests)},
                      id});
    }
    std::ranges::sort(keys);
    std::ranges::copy(std::views::values(keys), pods.begin());
  }

  /// For the pod, and for others whose requests are worth that much in all.
  NodeIndex ChooseSpare(PodId id, NodeSet idle, double worth) const {
    engine::Profile& profile = problem_.ProfileOf(id);
    engine::Attempt attempt = {id};
    // A pod that must follow another needs a node with room for both, which that one then chooses.
    const bool follows = !cluster_.pod(id).shape->affinity.empty();
    if (const Result<const NodeSet*> eligible = profile.Eligible(id); follows && eligible) {
      idle &= **eligible;
    } else if (!profile.Screen(attempt, idle, idle.Span())) {
      return engine::kNoNode;
    }
    std::tuple<bool, double, NodeIndex> best = {true, INFINITY, engine::kNoNode};
    for (const NodeIndex node : idle) {
      // A spare gets its own pods back, so it had better have room beside them.
      engine::Resources load = cluster_.pod(id).shape->requests;
      for (const TenantId pod : problem_.tenants_on[node])
        load.Add(problem_.tenants[pod].subject.pod->shape->requests);
      const bool is_short = std::ranges::any_of(load, [&](const auto& entry) {
        return entry.second > cluster_.columns().Of(entry.first).Free(node);
      });
      const double room = cluster_.prices().Of(cluster_.node(node).allocatable);
      const double cost = follows ? cluster_.prices().Of(load) - room
                                  : problem_.PriceOf(node) / (std::min(worth, room) + 1e-9);
      best = std::min(best, {is_short, cost, node});
    }
    return std::get<NodeIndex>(best);
  }

  // A trial cannot erase a node, but one without labels is in no domain of a spread.
  void Remove(NodeIndex index, NodeSet& left) {
    auto gone = std::make_shared<engine::Node>(cluster_.node(index));
    gone->labels = {};
    cluster_.SetNode(std::move(gone));
    left.Remove(index);
  }

  void CutOff(NodeIndex index, NodeSet& left) {
    auto unreachable = std::make_shared<engine::Node>(cluster_.node(index));
    unreachable->taints.push_back({"node.kubernetes.io/unreachable"});
    cluster_.SetNode(std::move(unreachable));
    left.Remove(index);
  }

  const Problem& problem_;
  engine::Cluster& cluster_;
  engine::Trial trial_;
  NodeSet left_;
  std::map<NodeIndex, engine::NodePtr> drained_;
  Seating seating_{problem_};
};

/// The excused pods, and all replicas of those that would wait for lost Nodes to be deleted even
/// today.
std::set<PodId> FindHeldBack(const Problem& problem, std::set<PodId> excused) {
  if (problem.policy.survive == Survive::kNone) return excused;
  std::set<PodId> held;
  Aftermath today(problem, {}, 0, problem.policy.survive);
  for (const auto& [name, nodes] : today.domains) {
    if (!today.HasHardSpread(nodes)) continue;
    for (const PodId id : today.Lose(nodes, Lost::kUnreachable, excused)) held.insert(id);
  }
  std::set<const moves::WorkloadFacts*> workloads;
  for (const Tenant& tenant : problem.tenants) {
    if (held.contains(tenant.subject.id) && tenant.subject.workload != nullptr)
      workloads.insert(tenant.subject.workload);
  }
  for (const Tenant& tenant : problem.tenants) {
    if (workloads.contains(tenant.subject.workload)) held.insert(tenant.subject.id);
  }
  excused.merge(held);
  return excused;
}

std::optional<NodeSet> FindSparesAfter(const Problem& problem, const std::set<PodId>& excused,
                                       const std::set<PodId>& held_back, const Outcome& outcome,
                                       std::size_t drains) {
  if (!problem.KeepsReserve() || drains == 0) return std::nullopt;
  Aftermath after(problem, outcome, drains, problem.policy.survive);
  NodeSet spares;
  bool suffices = after.Seat(problem.headroom.arrivals(), &spares).empty();
  for (const auto& [name, nodes] : after.domains) {
    suffices &= after.Lose(nodes, Lost::kDeleted, excused, &spares).empty();
    if (after.HasHardSpread(nodes))
      suffices &= after.Lose(nodes, Lost::kUnreachable, held_back, &spares).empty();
  }
  return suffices ? std::nullopt : std::optional(spares);
}

}  // namespace

std::set<PodId> FindExcused(const Problem& problem) {
  if (problem.policy.survive == Survive::kNone) return {};
  std::set<PodId> excused;
  Aftermath today(problem, {}, 0, problem.policy.survive);
  for (const auto& [name, nodes] : today.domains) {
    for (const PodId id : today.Lose(nodes, Lost::kDeleted, {})) excused.insert(id);
  }
  return excused;
}

std::optional<NodeSet> FindSpares(const Problem& problem, const std::set<PodId>& excused,
                                  const Outcome& outcome) {
  return FindSparesAfter(problem, excused, FindHeldBack(problem, excused), outcome,
                         outcome.drains.size());
}

std::vector<PodId> FindUnseated(const Problem& problem, const Outcome& outcome, std::size_t drains,
                                std::vector<PodId> pods) {
  return Aftermath(problem, outcome, drains, Survive::kNone).Seat(std::move(pods), nullptr);
}

void TrimToSurvive(const Problem& problem, const std::set<PodId>& excused, Outcome& outcome) {
  const std::set<PodId> held_back = FindHeldBack(problem, excused);
  std::size_t safe = 0;
  for (std::size_t unsafe = outcome.drains.size() + 1, count = outcome.drains.size();
       safe + 1 < unsafe; count = std::midpoint(safe, unsafe))
    (FindSparesAfter(problem, excused, held_back, outcome, count) ? unsafe : safe) = count;
  outcome.Trim(problem, safe, InReserve(problem));
}

moves::Blocker InReserve(const Problem& problem) {
  const std::string& purpose = problem.headroom.purpose();
  if (problem.policy.survive == Survive::kNone) return {&kHeadroom, "is kept for " + purpose};
  return {&kSurvive, fmt::format("is kept in reserve for the loss of a {}{}{}",
                                 problem.policy.survive == Survive::kZone ? "zone" : "node",
                                 purpose.empty() ? "" : ", or for ", purpose)};
}

std::optional<ZoneLoss> WorstZoneLoss(const Problem& problem, const Outcome& outcome) {
  Aftermath after(problem, outcome, outcome.drains.size(), Survive::kZone);
  std::optional<ZoneLoss> worst;
  for (const auto& [zone, nodes] : after.domains) {
    std::size_t pods = after.Lose(nodes, Lost::kDeleted, {}).size();
    if (after.HasHardSpread(nodes))
      pods = std::max(pods, after.Lose(nodes, Lost::kUnreachable, {}).size());
    if (!worst || pods > worst->pods) worst = {zone, pods};
  }
  return worst;
}

}  // namespace stowage::planner
