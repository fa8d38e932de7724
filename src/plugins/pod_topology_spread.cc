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
    if ((scored_ &= keyed).empty()) return {};

    double* raw = tally.ClearedRaw();
    for (const Resolved& resolved : constraints) {
      if (resolved.constraint->topology_key == engine::kHostnameLabel) {
        AddByNode(resolved, raw);
      } else {
        AddByDomain(subject, resolved, keyed, raw);
      }
    }
    kernels::Round(tally.blocks(), raw);
    const auto [min, max] = kernels::RangeOf(scored_, raw);
    // 100 × (max + min − raw) / max, or 100 where every raw score is 0.
    const kernels::Scale scale =
        max == 0 ? kernels::Scale{.base = engine::kMaxScore} : kernels::Scale{max + min, -max};
    kernels::ScoreScaled(scored_, raw, scale, tally.Out());
    return {};
  }

 private:
  static double Crowding(const Resolved& resolved, std::int32_t pods, double per_pod) {
    return pods * per_pod + (resolved.constraint->max_skew - 1);
  }

  void AddByNode(const Resolved& resolved, double* raw) {
    const double per_pod = std::log(static_cast<double>(scored_.size() + 2));
    nodes_ = resolved.topology->nodes();
    for (const auto& entry : *resolved.matches) {
      if (!nodes_.Has(entry.node)) continue;
      raw[entry.node] += Crowding(resolved, entry.staying, per_pod);
      nodes_.Remove(entry.node);
    }
    kernels::AddWhere(nodes_, Crowding(resolved, 0, per_pod), raw);
  }

  // kube-scheduler reads a missing label as the empty value when it counts, but not when it scores.
  void AddByDomain(const Subject& subject, const Resolved& resolved, const NodeSet& keyed,
                   double* raw) {
    const engine::Topology& topology = *resolved.topology;
    const Domain blank = topology.Find("");
    nodes_ = scored_;
    std::size_t domains = topology.CountDomains(nodes_ &= topology.nodes());
    if (nodes_.size() < scored_.size() && !topology.Members(blank).Intersects(nodes_)) ++domains;

    nodes_ = keyed;
    constraints_.KeepIncluded(subject, resolved, nodes_);
    sums_.Reset(topology);
    for (const auto& entry : *resolved.matches) {
      if (entry.staying == 0 || !nodes_.Has(entry.node)) continue;
      const Domain domain = topology.DomainOf(entry.node);
      sums_.Add(domain == engine::kNoDomain ? blank : domain, entry.staying);
    }

    const double per_pod = std::log(static_cast<double>(domains + 2));
    table_.assign(topology.domain_limit(), Crowding(resolved, 0, per_pod));
    for (const Domain domain : sums_.touched())
      table_[domain] = Crowding(resolved, sums_[domain], per_pod);
    table_[engine::kNoDomain] = 0;
    kernels::AddLookedUp(topology.column().data(), table_.data(), cluster_.columns().all(), raw);
  }

  SpreadConstraints constraints_;
  bool system_defaults_;
  NodeSet scored_;
  NodeSet nodes_;
  DomainSums sums_;
  std::vector<double> table_;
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
