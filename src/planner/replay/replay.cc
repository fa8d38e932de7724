#include "planner/replay/replay.h"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "engine/state/columns.h"
#include "moves/nodes.h"
#include "planner/replay/eviction_limits.h"
#include "planner/replay/mover.h"
#include "planner/replay/survival.h"

namespace stowage::planner {
namespace {

using engine::NodeIndex;
using engine::NodeSet;
using moves::Blocker;

class Replayer {
 public:
  /// The `suspects` are checked again after every drain, once they have moved.
  Replayer(const Problem& problem, const Layout& layout, const std::set<TenantId>& suspects)
      : problem_(problem), layout_(layout), suspects_(suspects) {
    for (const Purchase& purchase : layout.purchases) unbought_[purchase.node.get()] = &purchase;
  }

  Outcome Run() {
    for (const engine::PodId id : problem_.pending) Seat(id);
    for (const auto& [node, waiting] : layout_.repairs.reserved) {
      settled_.Add(node);
      outcome_.pending.try_emplace(node, waiting);
    }
    for (const Repair& repair : layout_.repairs.moves) TryToRepair(repair);
    for (const Repair& repair : layout_.repairs.in_place) TryToRenew(repair);
    for (std::size_t turn = 0; const NodeIndex node : layout_.going) {
      if (problem_.request.progress && turn++ % 64 == 0)
        problem_.request.progress(turn, layout_.going.size());
      if (!settled_.Has(node) && TryToDrain(node, false))
        mover_.staying.Assign(node, problem_.receivers.Has(node));
    }

    mover_.ForgetLayout();
    for (const auto& [node, purchase] : unbought_)
      mover_.staying.Remove(cluster_.FindNode(node->name));
    std::vector<NodeIndex> rest = cluster_.NodesByName();
    std::ranges::stable_sort(rest, std::greater(),
                             [&](NodeIndex node) { return problem_.PriceOf(node); });
    for (const NodeIndex node : rest) {
      if (!problem_.candidates.Has(node) || settled_.Has(node)) continue;
      if (problem_.PriceOf(node) > 0 && Bill(bill_).Release(node) < 1e-9) {
        outcome_.failures[node] = {&kPrepaid, "is covered by a commitment that would go unused"};
      } else if (std::optional<Blocker> failure = TryToDrain(node, true)) {
        outcome_.failures[node] = *std::move(failure);
      }
    }
    return std::move(outcome_);
  }

  /// The moved pods against which something that `Recheck` cannot foresee, such as a user's plugin,
  /// has turned since.
  std::vector<TenantId> FindUnforeseen() const {
    std::vector<TenantId> broken;
    std::ranges::copy_if(unforeseeable_, std::back_inserter(broken),
                         [&](TenantId pod) { return !StillFits(problem_, pod); });
    return broken;
  }

 private:
  void Seat(engine::PodId id) {
    cluster_.Unplace(id);
    engine::Attempt attempt = {id};
    NodeSet seat;
    if (const auto found = layout_.seats.find(id); found != layout_.seats.end())
      seat.Add(found->second);
    NodeSet any = cluster_.nodes();
    for (const Purchase& purchase : layout_.purchases)
      any.Remove(cluster_.FindNode(purchase.node->name));
    NodeSet staying = any -= problem_.departing;
    for (const NodeSet* nodes : {&seat, &(staying &= mover_.staying), &any}) {
      const NodeIndex node = problem_.Place(attempt, *nodes);
      if (node == engine::kNoNode) continue;
      // A DaemonSet's pod comes and goes with its node, and is no reason to keep it.
      if (cluster_.pod(id).BelongsToNode()) return;
      outcome_.pending.try_emplace(node, id);
      mover_.staying.Assign(node, problem_.receivers.Has(node));
      return settled_.Add(node);
    }
    ++outcome_.pending_left_out;
  }

  void TryToRepair(const Repair& repair) {
    engine::Trial trial(cluster_);
    recheck_.RollBack();
    std::vector<Target> moves;
    // It may take other moves: of pods that make room for it, or must be near it.
    if (mover_.HasMoved(repair.pod) || !mover_.Mend(repair, moves) || Check(moves) ||
        std::ranges::any_of(moves, [](const Target& move) { return move.to->for_sale; }))
      return;
    trial.Commit();
    for (const Target& move : moves) {
      Record(move);
      outcome_.repairs.push_back({move, repair.reason});
    }
  }

  // It leaves the cluster as it was. A pod that the layout moves is renewed by that.
  void TryToRenew(const Repair& repair) {
    const NodeIndex node = problem_.tenants[repair.pod].subject.source;
    const Target move = {repair.pod, cluster_.node_ptr(node)};
    if (!mover_.staying.Has(node) || mover_.MayFollow(repair.pod) || limits_.Refuse({&move, 1}) ||
        !repair.FitsInPlace(problem_))
      return;
    limits_.Count(move);
    settled_.Add(node);
    outcome_.repairs.push_back({move, repair.reason});
  }

  /// Returns what keeps the node, though with a reason only on its last turn.
  std::optional<Blocker> TryToDrain(NodeIndex node, bool is_last_turn) {
    engine::Trial trial(cluster_);
    recheck_.RollBack();
    if (!moves::IsDraining(cluster_.node(node)))
      cluster_.SetNode(moves::WithDrainTaint(cluster_.node(node)));
    Outcome::Drain drain = {node};
    const bool was_staying = mover_.staying.Has(node);
    mover_.staying.Remove(node);
    const std::optional<TenantId> stuck = Empty(node, drain.moves);
    std::optional<Blocker> failure = !stuck         ? Check(drain.moves)
                                     : is_last_turn ? WhyNoPlace(*stuck)
                                                    : Blocker();
    // Only the search knows what room must be left over.
    if (!failure && is_last_turn && problem_.KeepsReserve()) failure = InReserve(problem_);
    if (failure) {
      mover_.staying.Assign(node, was_staying);
      return failure;
    }

    trial.Commit();
    settled_.Add(node);
    for (const Target& move : drain.moves) {
      Record(move);
      settled_.Add(problem_.tenants[move.pod].subject.source);
      if (const auto bought = unbought_.extract(move.to.get()))
        drain.purchases.push_back(*bought.mapped());
    }
    drain.Settle(problem_, bill_);
    outcome_.drains.push_back(std::move(drain));
    return std::nullopt;
  }

  /// Returns a pod that finds no place.
  std::optional<TenantId> Empty(NodeIndex node, std::vector<Target>& moves) {
    std::vector<TenantId> pods = problem_.tenants_on[node];
    SortLargestFirst(problem_, pods);
    // A pod that must be near another can follow only once that one has moved.
    const auto follows = [&](TenantId pod) {
      return !problem_.tenants[pod].subject.replacement->affinity.empty();
    };
    const auto leave = [&](TenantId pod) {
      return mover_.HasMoved(pod) || mover_.Move(pod, moves);
    };
    for (const TenantId pod : pods) {
      if (!follows(pod) && !leave(pod)) return pod;
    }
    std::erase_if(pods, std::not_fn(follows));
    while (std::erase_if(pods, leave) > 0) continue;
    return pods.empty() ? std::nullopt : std::optional(pods.front());
  }

  /// Whether moves that each passed also hold together. It may add some.
  std::optional<Blocker> Check(std::vector<Target>& moves) {
    std::optional<TenantId> broken;
    // A pod follows a neighbour that left a node that stays.
    while ((broken = recheck_.FindBroken()) && !mover_.HasMoved(*broken) &&
           mover_.MayFollow(*broken) && mover_.Move(*broken, moves))
      continue;
    for (const TenantId pod : suspects_) {
      if (!broken && mover_.HasMoved(pod) && !StillFits(problem_, pod)) broken = pod;
    }
    if (!broken) return limits_.Refuse(moves);
    const engine::PodPtr& pod = cluster_.pod_ptr(problem_.tenants[*broken].subject.id);
    return Blocker{&kBreaksConstraint,
                   fmt::format("emptying it would break the spread or affinity of {}", pod->Key()),
                   pod};
  }

  Blocker WhyNoPlace(TenantId pod) {
    engine::Attempt attempt = {problem_.tenants[pod].replacement.id()};
    return problem_.mobility.WhyNoPlace(problem_.tenants[pod].subject, attempt, mover_.staying);
  }

  void Record(const Target& move) {
    recheck_.Commit();
    limits_.Count(move);
    const Tenant& tenant = problem_.tenants[move.pod];
    // No pod moves twice.
    settled_.Add(cluster_.NodeOf(tenant.replacement.id()));
    if (problem_.ProfileOf(tenant.replacement.id()).CountsUnnamedPods())
      unforeseeable_.push_back(move.pod);
  }

  const Problem& problem_;
  engine::Cluster& cluster_ = problem_.cluster;
  const Layout& layout_;
  const std::set<TenantId>& suspects_;
  const engine::Trial trial_{cluster_};
  Recheck recheck_{problem_};
  Mover mover_{problem_, layout_, recheck_};
  EvictionLimits limits_{problem_};
  Bill bill_ = problem_.bill;
  absl::flat_hash_map<const engine::Node*, const Purchase*> unbought_;
  NodeSet settled_;  ///< Drained, or never to be.
  std::vector<TenantId> unforeseeable_;
  Outcome outcome_;
};

}  // namespace

Outcome Replay(const Problem& problem, const Layout& layout) {
  for (std::set<TenantId> suspects;;) {
    Replayer replayer(problem, layout, suspects);
    Outcome outcome = replayer.Run();
    const std::vector<TenantId> broken = replayer.FindUnforeseen();
    if (broken.empty()) return outcome;
    // A suspect cannot break again, unless a plugin answers at random.
    const std::size_t known = suspects.size();
    suspects.insert(broken.begin(), broken.end());
    if (suspects.size() == known) return {};
  }
}

}  // namespace stowage::planner
