#include "planner/draft.h"

#include <algorithm>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "engine/columns.h"
#include "planner/recheck.h"

namespace stowage::planner {
namespace {

using engine::NodeIndex;
using engine::NodeSet;
using engine::PodId;
using Manner = Destinations::Manner;

class Drafter {
 public:
  Drafter(const Problem& problem, const Strategy& strategy)
      : problem_(problem),
        cluster_(problem.cluster),
        strategy_(strategy),
        destinations_(problem, strategy.taste),
        recheck_(problem, strategy.suspects),
        standing_(problem.receivers),
        position_(cluster_.columns().size()) {
    for (std::size_t i = 0; i < strategy.order.size(); ++i) {
      position_[At(i).node] = i;
      if (i < strategy.doomed) hopeful_.Add(At(i).node);
    }
  }

  Draft Make(const engine::Progress& progress) {
    const engine::Trial trial(cluster_);
    PlacePending();
    for (std::size_t i = 0; i < strategy_.doomed; ++i) {
      if (progress && i % 64 == 0) progress(i, strategy_.doomed);
      if (hopeful_.Has(At(i).node)) TryToDrain(At(i), strategy_.may_reprieve ? At(i).price : -1);
      hopeful_.Remove(At(i).node);
      if (strategy_.all_or_nothing && draft_.drains.size() <= i) {
        return {.pending_left_out = problem_.pending.size(), .steps = draft_.steps};
      }
    }

    // Then every node that is still untouched has its turn, with any other as a destination.
    last_round_ = true;
    for (const Candidate& candidate : problem_.candidates) {
      if (!settled_.Has(candidate.node)) hopeful_.Add(candidate.node);
    }
    for (std::size_t i = 0; i < strategy_.order.size(); ++i) {
      if (hopeful_.Has(At(i).node)) TryToDrain(At(i), kAnyPrice);
      hopeful_.Remove(At(i).node);
    }

    std::ranges::copy_if(moved_, std::back_inserter(draft_.broken),
                         [&](PodId id) { return !StillFits(problem_, id); });
    return std::move(draft_);
  }

 private:
  static constexpr double kAnyPrice = 1e300;

  const Candidate& At(std::size_t position) const {
    return problem_.candidates[strategy_.order[position]];
  }

  void PlacePending() {
    for (const PodId id : problem_.pending) {
      engine::Attempt attempt = {id};
      // A DaemonSet's pod comes and goes with its node, and is no reason to keep it.
      const bool tenant = !cluster_.pod(id).BelongsToNode();
      NodeSet none;
      const NodeIndex node = Place(attempt, engine::kNoNode, Manner::kConsiderate, kAnyPrice,
                                   tenant ? hopeful_ : none);
      if (node == engine::kNoNode) {
        ++draft_.pending_left_out;
      } else if (tenant) {
        settled_.Add(node);
        draft_.pending.try_emplace(node, id);
      }
    }
  }

  /// Puts a pod on a node that stays, or failing that on the last hopeful one that costs no more
  /// than `reprieve_price`, which then stays.
  NodeIndex Place(engine::Attempt& attempt, NodeIndex source, Manner manner, double reprieve_price,
                  NodeSet& hopeful) {
    ++draft_.steps;
    possible_ = source == engine::kNoNode ? cluster_.nodes() : standing_;
    possible_.Remove(source);
    destinations_.KeepPossible(attempt, source, possible_);
    staying_ = possible_;
    NodeIndex node = engine::kNoNode;
    if (!(staying_ -= hopeful).empty()) {
      node = destinations_.Pick(attempt, source, staying_, manner);
    } else {
      for (const NodeIndex other : possible_) {
        if (cluster_.PriceOf(other).hourly > reprieve_price * (1 + kPriceTolerance)) continue;
        if (node == engine::kNoNode || position_[other] > position_[node]) node = other;
      }
      hopeful.Remove(node);
    }
    if (node != engine::kNoNode)
      problem_.profiles.FindOrFirst(cluster_.pod(attempt.pod)).Place(attempt, node);
    return node;
  }

  void TryToDrain(const Candidate& candidate, double reprieve_price) {
    std::optional<Hindrance> failure = OverEvictionLimit(candidate);
    if (!failure) {
      failure = Drain(candidate, Manner::kConsiderate, reprieve_price);
      const auto has_manners = [&](PodId id) { return destinations_.HasManners(cluster_.pod(id)); };
      if (failure && std::ranges::any_of(candidate.pods, has_manners)) {
        failure = Drain(candidate, Manner::kTight, reprieve_price);
      }
    }
    if (failure && last_round_) draft_.failures[candidate.node] = *std::move(failure);
  }

  std::optional<Hindrance> Drain(const Candidate& candidate, Manner manner, double reprieve_price) {
    engine::Trial trial(cluster_);
    if (!candidate.draining) {
      auto tainted = std::make_shared<engine::Node>(cluster_.node(candidate.node));
      tainted->taints.push_back({std::string(kDrainTaint)});
      cluster_.SetNode(std::move(tainted));
    }
    NodeSet hopeful = hopeful_;
    planner::Drain drain = {candidate.node, candidate.price};
    // A pod that must be near another can follow only once that one has moved.
    std::vector<PodId> pods = candidate.pods;
    std::ranges::stable_partition(
        pods, [&](PodId id) { return cluster_.pod(id).shape->affinity.empty(); });
    for (const PodId id : pods) {
      cluster_.Unplace(id);
      engine::Attempt attempt = {id};
      const NodeIndex node = Place(attempt, candidate.node, manner, reprieve_price, hopeful);
      if (node == engine::kNoNode)
        return last_round_ ? WhyNot(attempt, candidate.node) : Hindrance();
      drain.moves.push_back(
          {cluster_.pod_ptr(id), node, problem_.profiles.Find(cluster_.pod(id)) != nullptr});
    }
    if (const std::optional<PodId> broken = recheck_.FindBroken(pods)) {
      return Hindrance{"BreaksConstraint",
                       fmt::format("emptying it would break the spread or affinity of {}",
                                   cluster_.pod(*broken).Key()),
                       cluster_.pod_ptr(*broken)};
    }
    trial.Commit();
    hopeful_ = std::move(hopeful);
    draft_.burden += candidate.burden;
    Record(std::move(drain), pods);
    return std::nullopt;
  }

  Hindrance WhyNot(engine::Attempt& attempt, NodeIndex source) {
    NodeSet others = standing_;
    others.Remove(source);
    return destinations_.WhyNot(attempt, std::move(others));
  }

  void Record(planner::Drain drain, const std::vector<PodId>& pods) {
    recheck_.Remember(pods);
    moved_.insert(moved_.end(), pods.begin(), pods.end());
    standing_.Remove(drain.node);
    settled_.Add(drain.node);
    for (const Move& move : drain.moves) {
      settled_.Add(move.to);
      if (problem_.policy.max_evictions_per_namespace) ++evictions_in_[move.pod->namespace_name()];
    }
    draft_.saving += drain.hourly_cost;
    draft_.evictions += pods.size();
    draft_.drains.push_back(std::move(drain));
  }

  std::optional<Hindrance> OverEvictionLimit(const Candidate& candidate) const {
    const Policy& policy = problem_.policy;
    const auto over = [](std::size_t count, const std::optional<std::int32_t>& limit) {
      return limit && std::cmp_greater(count, *limit);
    };
    const auto because = [](std::int32_t limit, std::string_view scope) {
      return Hindrance{"EvictionLimit",
                       fmt::format("the policy allows {} evictions {}", limit, scope)};
    };
    if (over(candidate.pods.size(), policy.max_evictions_per_node)) {
      return because(*policy.max_evictions_per_node, "from a node");
    }
    if (over(draft_.evictions + candidate.pods.size(), policy.max_evictions)) {
      return because(*policy.max_evictions, "in all");
    }
    if (!policy.max_evictions_per_namespace) return std::nullopt;
    std::map<std::string, std::size_t> evictions = evictions_in_;
    for (const PodId id : candidate.pods) {
      if (over(++evictions[cluster_.pod(id).namespace_name()],
               policy.max_evictions_per_namespace)) {
        return because(*policy.max_evictions_per_namespace, "in a namespace");
      }
    }
    return std::nullopt;
  }

  const Problem& problem_;
  engine::Cluster& cluster_;
  const Strategy& strategy_;
  Destinations destinations_;
  Recheck recheck_;
  Draft draft_;

  NodeSet standing_;  ///< The receivers that are not drained.
  NodeSet hopeful_;   ///< Those still to be tried in this round.
  NodeSet settled_;   ///< Drained, or given a pod and so never to be.
  std::vector<std::size_t> position_;
  bool last_round_ = false;
  std::vector<PodId> moved_;
  std::map<std::string, std::size_t> evictions_in_;
  NodeSet possible_;
  NodeSet staying_;
};

}  // namespace

Draft MakeDraft(const Problem& problem, const Strategy& strategy,
                const engine::Progress& progress) {
  return Drafter(problem, strategy).Make(progress);
}

}  // namespace stowage::planner
