#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "plugins/plugin_base.h"
#include "plugins/spread_constraints.h"

namespace stowage::plugins {
namespace {

using engine::Domain;
using Resolved = SpreadConstraints::Resolved;

class PodTopologySpreadFilter final
    : public ClusterFilter<engine::kPodsChanged | engine::kSelectorsChanged> {
 public:
  PodTopologySpreadFilter(const Cluster& cluster, const SpreadArgs& args)
      : FilterOf(cluster), constraints_(cluster, args, true) {}

  Result<void> Apply(const Subject& subject, Sieve& sieve) override {
    for (const Resolved& resolved : constraints_.Resolve(subject)) {
      sieve.RejectAllBut({kSkewed, Reason::kOtherPool, " (missing required label)"},
                         resolved.topology->nodes());
      const std::int64_t most = CountAndFindMost(subject, resolved);
      crowded_.Clear();
      for (const Domain domain : sums_.touched()) {
        if (sums_[domain] > most) resolved.topology->Members(domain).AddTo(crowded_);
      }
      sieve.Reject({kSkewed, Reason::kResolvable}, crowded_);
    }
    return {};
  }

  bool Concerns(const Subject& subject) override { return !constraints_.Resolve(subject).empty(); }

  bool CountsUnnamedPods() const override { return constraints_.has_defaults(); }

  void Describe(const Subject& subject, NodeIndex node, Obstacle& obstacle) override {
    for (const Resolved& resolved : constraints_.Resolve(subject)) {
      const std::string& key = resolved.constraint->topology_key;
      const Domain domain = resolved.topology->DomainOf(node);
      if (domain == engine::kNoDomain) {
        obstacle.detail = fmt::format("has no label {} to spread over", key);
        return;
      }
      if (const std::int64_t most = CountAndFindMost(subject, resolved); sums_[domain] > most) {
        obstacle.detail = fmt::format("has {} too many matching pods in its {} (maxSkew {})",
                                      sums_[domain] - most, key, resolved.constraint->max_skew);
        return;
      }
    }
  }

 private:
  static constexpr std::string_view kSkewed =
      "node(s) didn't match pod topology spread constraints";

  /// Fills sums_, and returns how many pods a domain may hold and still take this one.
  std::int64_t CountAndFindMost(const Subject& subject, const Resolved& resolved) {
    const engine::Topology& topology = *resolved.topology;
    counted_ = constraints_.NodesWithEveryKey();
    constraints_.KeepIncluded(subject, resolved, counted_);
    sums_.Reset(topology);
    for (const auto& entry : *resolved.matches) {
      if (entry.staying > 0 && counted_.Has(entry.node)) {
        sums_.Add(topology.DomainOf(entry.node), entry.staying);
      }
    }

    std::int32_t least = 0;
    const std::size_t occupied = sums_.touched().size();
    if (occupied > 0 && std::cmp_greater_equal(occupied, resolved.constraint->min_domains) &&
        occupied == topology.CountDomains(counted_)) {
      least = std::numeric_limits<std::int32_t>::max();
      for (const Domain domain : sums_.touched()) least = std::min(least, sums_[domain]);
    }
    return std::int64_t{least} + resolved.constraint->max_skew - (resolved.matches_self ? 1 : 0);
  }

  SpreadConstraints constraints_;
  DomainSums sums_;
  NodeSet counted_;
  NodeSet crowded_;
};

class PodTopologySpreadScorer final : public ClusterScorer {
 public:
  PodTopologySpreadScorer(const Cluster& cluster, const SpreadArgs& args)
      : ClusterScorer(cluster),
        constraints_(cluster, args, false),
        system_defaults_(args.system_defaults) {}

  bool Indifferent(const Subject& subject) override {
    return constraints_.Resolve(subject).empty();
  }

  Result<void> Score(const Subject& subject, Tally& tally) override {
    const std::vector<Resolved>& constraints = constraints_.Resolve(subject);
    if (constraints.empty()) return {};
    tally.AddToAll(0);

    // Under the system's defaults, a node without a zone is still spread by its hostname.
    const bool lenient = system_defaults_ && subject.shape.spread.empty();
    const NodeSet& keyed = lenient ? cluster_.nodes() : constraints_.NodesWithEveryKey();
    scored_ = tally.nodes();
    unscored_.Clear();
    if (!lenient) {
      if ((scored_ &= keyed).empty()) return {};
      (unscored_ |= tally.nodes()) -= scored_;
    }

    Weigh(subject, constraints, keyed);
    Divide();
    std::int64_t min = std::numeric_limits<std::int64_t>::max();
    std::int64_t max = 0;
    for (const Part& part : parts_) {
      min = std::min(min, part.raw);
      max = std::max(max, part.raw);
    }
    const auto score_of = [&](const Part& part) {
      return static_cast<std::int32_t>(max == 0 ? engine::kMaxScore
                                                : engine::kMaxScore * (max + min - part.raw) / max);
    };
    // What all nodes get alike costs no pass over them.
    tally.AddToAll(engine::kMaxScore);
    if (!unscored_.empty()) tally.Deduct(unscored_, engine::kMaxScore);
    for (auto cell = cells_.begin(); const Part& part : parts_) {
      const NodeSet* nodes = part.alone ? nullptr : &*cell++;
      if (const std::int32_t less = engine::kMaxScore - score_of(part); less != 0)
        part.alone ? tally.Deduct(part.node, less) : tally.Deduct(*nodes, less);
    }
    return {};
  }

 private:
  struct Weighed {
    const Resolved* resolved = nullptr;
    bool by_node = false;
    double per_pod = 0;
    DomainSums sums;
  };
  /// One node, or the next of `cells_`, for which it stands.
  struct Part {
    NodeIndex node = engine::kNoNode;
    bool alone = false;
    std::int64_t raw = 0;
  };

  void Weigh(const Subject& subject, const std::vector<Resolved>& constraints,
             const NodeSet& keyed) {
    weighed_.resize(constraints.size());
    for (std::size_t i = 0; i < constraints.size(); ++i) {
      Weighed& one = weighed_[i];
      one.resolved = &constraints[i];
      one.by_node = constraints[i].constraint->topology_key == engine::kHostnameLabel;
      one.sums.Reset(*constraints[i].topology);
      const std::size_t domains = one.by_node ? scored_.size() : SumByDomain(subject, keyed, one);
      one.per_pod = std::log(static_cast<double>(domains + 2));
    }
  }

  /// Returns the number of domains. kube-scheduler reads a missing label as the empty value when
  /// it counts, but not when it scores.
  std::size_t SumByDomain(const Subject& subject, const NodeSet& keyed, Weighed& one) {
    const engine::Topology& topology = *one.resolved->topology;
    const Domain blank = topology.Find("");
    nodes_ = keyed;
    constraints_.KeepIncluded(subject, *one.resolved, nodes_);
    for (const auto& entry : *one.resolved->matches) {
      if (entry.staying == 0 || !nodes_.Has(entry.node)) continue;
      const Domain domain = topology.DomainOf(entry.node);
      one.sums.Add(domain == engine::kNoDomain ? blank : domain, entry.staying);
    }
    if (Covers(topology)) return topology.CountDomains(scored_);

    nodes_ = scored_;
    const bool unlabelled = !(nodes_ -= topology.nodes()).empty();
    nodes_ = scored_;
    const std::size_t domains = topology.CountDomains(nodes_ &= topology.nodes());
    return domains + (unlabelled && !topology.Members(blank).Intersects(nodes_) ? 1 : 0);
  }

  // Few nodes hold a matching pod, and the rest fall into a few cells that score alike, so no
  // arithmetic is done for each node.
  void Divide() {
    parts_.clear();
    for (const Weighed& one : weighed_) {
      if (!one.by_node) continue;
      for (const auto& entry : *one.resolved->matches) {
        if (!scored_.Has(entry.node)) continue;
        parts_.push_back({entry.node, true, RawOf(entry.node)});
        scored_.Remove(entry.node);
      }
    }
    for (std::size_t count = 0; !scored_.empty(); ++count) {
      const NodeIndex node = *scored_.begin();
      if (count == cells_.size()) cells_.emplace_back();
      NodeSet& cell = cells_[count] = scored_;
      for (const Weighed& one : weighed_) KeepAlike(one, node, cell);
      parts_.push_back({node, false, RawOf(node)});
      scored_ -= cell;
    }
  }

  void KeepAlike(const Weighed& one, NodeIndex node, NodeSet& cell) {
    const engine::Topology& topology = *one.resolved->topology;
    const Domain domain = topology.DomainOf(node);
    if (domain == engine::kNoDomain) {
      cell -= topology.nodes();
    } else if (!one.by_node && one.sums[domain] > 0) {
      topology.Members(domain).Narrow(cell);
    } else {
      if (!Covers(topology)) cell &= topology.nodes();
      for (const Domain occupied : one.sums.touched()) topology.Members(occupied).RemoveFrom(cell);
    }
  }

  bool Covers(const engine::Topology& topology) const {
    return topology.node_count() == cluster_.lookup().node_count();
  }

  std::int64_t RawOf(NodeIndex node) const {
    double raw = 0;
    for (const Weighed& one : weighed_) {
      const Resolved& resolved = *one.resolved;
      const Domain domain = resolved.topology->DomainOf(node);
      if (domain == engine::kNoDomain) continue;
      const std::int32_t pods = one.by_node ? resolved.matches->StayingOn(node) : one.sums[domain];
      raw += pods * one.per_pod + (resolved.constraint->max_skew - 1);
    }
    return std::llround(raw);
  }

  SpreadConstraints constraints_;
  bool system_defaults_;
  NodeSet scored_;
  NodeSet unscored_;  ///< Those that lack a key.
  NodeSet nodes_;
  std::vector<Weighed> weighed_;
  std::vector<Part> parts_;
  std::vector<NodeSet> cells_;  ///< Never shrinks, so that their memory is used again.
};

}  // namespace

std::unique_ptr<engine::Filter> MakePodTopologySpreadFilter(const Cluster& cluster,
                                                            const ProfileSpec& spec) {
  return std::make_unique<PodTopologySpreadFilter>(cluster, spec.spread);
}

std::unique_ptr<engine::Scorer> MakePodTopologySpreadScorer(const Cluster& cluster,
                                                            const ProfileSpec& spec) {
  return std::make_unique<PodTopologySpreadScorer>(cluster, spec.spread);
}

}  // namespace stowage::plugins
