#include "planner/destinations.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "engine/columns.h"
#include "engine/node_lookup.h"
#include "engine/pod_counts.h"

namespace stowage::planner {

using engine::NodeIndex;
using engine::NodeSet;
using engine::Pod;

void Destinations::KeepPossible(engine::Attempt& attempt, NodeIndex source, NodeSet& nodes) {
  const Pod& pod = cluster_.pod(attempt.pod);
  const Result<const NodeSet*> feasible = problem_.profiles.FindOrFirst(pod).Feasible(attempt);
  if (!feasible) return nodes.Clear();
  nodes &= **feasible;
  if (source == engine::kNoNode) return;
  KeepUnderMaxFill(pod, nodes);
  if (problem_.keeps_soft_anti_affinity) KeepApart(pod, source, nodes);
}

void Destinations::KeepUnderMaxFill(const Pod& pod, NodeSet& nodes) {
  if (problem_.policy.max_fill.empty()) return;
  const engine::Columns& columns = cluster_.columns();
  overfull_.resize(columns.all().last);
  for (std::size_t r = 0; r < problem_.fill_limits.size(); ++r) {
    const engine::ResourceColumn& column = columns.resources()[r];
    const std::int64_t amount =
        column.name == engine::kPods ? 1 : pod.shape->requests.Get(column.name);
    if (amount == 0 || !problem_.policy.max_fill.contains(column.name)) continue;
    engine::kernels::FindShort({problem_.fill_limits[r].data(), column.requested.data(), amount},
                               columns.all(), overfull_.data());
    for (std::size_t block = 0; block < overfull_.size(); ++block) {
      nodes.SetWord(block, nodes.word(block) & ~overfull_[block]);
    }
  }
}

// A domain may hold as many of the shunned pods as the one that the pod leaves, and no more.
void Destinations::KeepApart(const Pod& pod, NodeIndex source, NodeSet& nodes) const {
  for (const engine::AffinityTerm& term : pod.shape->anti_affinity) {
    if (term.weight == 0) continue;
    const engine::Topology& topology = cluster_.lookup().Label(term.topology_key);
    std::map<engine::Domain, std::int32_t> shunned;
    for (const auto& entry : cluster_.counts().Find(term.pods).matches) {
      shunned[topology.DomainOf(entry.node)] += entry.staying;
    }
    const std::int32_t at_source = shunned[topology.DomainOf(source)];
    NodeSet crowded;
    for (const auto& [domain, count] : shunned) {
      if (count > at_source) topology.Members(domain).AddTo(crowded);
    }
    nodes -= crowded;
  }
}

bool Destinations::StatesPreferences(const Pod& pod) const {
  const engine::PodShape& shape = *pod.shape;
  const auto preferred = [](const engine::AffinityTerm& term) { return term.weight != 0; };
  return !shape.preferred_nodes.empty() || std::ranges::any_of(shape.affinity, preferred) ||
         std::ranges::any_of(shape.anti_affinity, preferred) ||
         !std::ranges::all_of(shape.spread, &engine::SpreadConstraint::hard) ||
         std::ranges::any_of(
             pod.claims,
             [&](const engine::ClaimUse& use) {
               const auto* claim =
                   cluster_.table<engine::Claim>().Find(pod.namespace_name(), use.name);
               return claim != nullptr && std::ranges::any_of(claim->labels, [](const auto& label) {
                        return label.first.starts_with("fluid.io/");
                      });
             }) ||
         std::ranges::any_of(cluster_.lookup().taints(), [&](const auto& tainted) {
           return tainted.taint.effect == engine::TaintEffect::kPreferNoSchedule &&
                  tainted.nodes.Intersects(problem_.receivers) &&
                  !engine::Tolerates(shape.tolerations, tainted.taint);
         });
}

bool Destinations::HasManners(const Pod& pod) const {
  return !pod.shape->spread.empty() || !pod.shape->affinity.empty() || StatesPreferences(pod);
}

void Destinations::PreferSameDomains(const Pod& pod, NodeIndex source, NodeSet& nodes) const {
  const auto prefer = [&](const std::string& key) {
    const engine::Topology& topology = cluster_.lookup().Label(key);
    NodeSet same;
    topology.Members(topology.DomainOf(source)).AddTo(same);
    if (same.Intersects(nodes)) nodes &= same;
  };
  for (const engine::SpreadConstraint& constraint : pod.shape->spread) {
    if (constraint.hard) prefer(constraint.topology_key);
  }
  for (const engine::AffinityTerm& term : pod.shape->affinity) {
    if (term.weight == 0) prefer(term.topology_key);
  }
}

NodeIndex Destinations::Pick(engine::Attempt& attempt, NodeIndex source, NodeSet& nodes,
                             Manner manner) {
  const Pod& pod = cluster_.pod(attempt.pod);
  if (manner == Manner::kTight) {
    if (source != engine::kNoNode) PreferSameDomains(pod, source, nodes);
  } else if (StatesPreferences(pod)) {
    const Result<NodeIndex> chosen = problem_.profiles.FindOrFirst(pod).Choose(attempt, {&nodes});
    if (chosen && *chosen != engine::kNoNode) return *chosen;
  }
  if (static_cast<double>(random_()) < taste_.whim * std::minstd_rand::max()) {
    auto node = nodes.begin();
    for (auto skip = random_() % nodes.size(); skip > 0; --skip) ++node;
    return *node;
  }
  Shortlist(nodes);
  return Tightest(pod, nodes);
}

// Among thousands of possible nodes, the best of a few hundred is nearly as good and far quicker to
// find. The window moves on with each pod, so that all nodes fill alike.
void Destinations::Shortlist(NodeSet& nodes) {
  constexpr int kShortlist = 200;
  int kept = 0;
  const std::size_t first = window_++;
  for (std::size_t i = 0; i < nodes.blocks(); ++i) {
    const std::size_t block = (first + i) % nodes.blocks();
    if (kept >= kShortlist) {
      nodes.SetWord(block, 0);
    } else {
      kept += std::popcount(nodes.word(block));
    }
  }
}

// The squared sine of the angle between the free room and the pod. It sends pods that are hungry
// for memory to nodes that are rich in it, so that no resource runs out long before the others.
void Destinations::MeasureMismatch(const NodeSet& nodes) {
  double pod_norm = 0;
  for (const auto& demand : demands_)
    pod_norm += std::pow(static_cast<double>(demand.amount) * demand.weight, 2);
  for (const NodeIndex node : nodes) {
    double product = 0;
    double room_norm = 0;
    for (const auto& [limit, requested, amount, weight] : demands_) {
      const double room = static_cast<double>(limit[node] - requested[node]) * weight;
      product += room * static_cast<double>(amount) * weight;
      room_norm += room * room;
    }
    slack_[node] = product > 0 ? 1 - product * product / (room_norm * pod_norm) : 1;
  }
}

NodeIndex Destinations::Tightest(const Pod& pod, const NodeSet& nodes) {
  const engine::Columns& columns = cluster_.columns();
  demands_.clear();
  for (std::size_t r = 0; r < problem_.fill_limits.size(); ++r) {
    const engine::ResourceColumn& column = columns.resources()[r];
    if (column.name == engine::kCpu || column.name == engine::kMemory ||
        cluster_.prices().Rate(column.name) > 0) {
      demands_.push_back({problem_.fill_limits[r].data(), column.requested.data(),
                          pod.shape->requests.Get(column.name),
                          1 / std::max(problem_.room[r], 1.0)});
    }
  }
  slack_.resize(columns.size());
  if (taste_.by_shape) {
    MeasureMismatch(nodes);
  } else {
    engine::kernels::MeasureSlack(demands_, nodes, taste_.evenness, slack_.data());
  }
  for (const auto& replicas : cluster_.counts().GroupOf(pod).placed) {
    slack_[replicas.node] += taste_.replica_cost * replicas.staying;
  }
  const engine::NodeLookup& lookup = cluster_.lookup();
  return lookup.by_rank()[engine::kernels::LeastRank(nodes, slack_.data(), lookup.ranks().data())];
}

Hindrance Destinations::WhyNot(engine::Attempt& attempt, NodeSet nodes) {
  const engine::PodPtr& pod = cluster_.pod_ptr(attempt.pod);
  const auto because = [&](const char* reason, std::string_view why) {
    return Hindrance{reason, fmt::format("{} {}", pod->Key(), why), pod};
  };
  engine::Profile& profile = problem_.profiles.FindOrFirst(*pod);
  const Result<const NodeSet*> feasible = profile.Feasible(attempt);
  if (!feasible) return because("PluginError", "could not be placed: " + feasible.error().message);
  if (!(nodes &= **feasible).empty()) {
    KeepUnderMaxFill(*pod, nodes);
    if (nodes.empty()) return because("MaxFill", "fits only by filling a node past maxFill");
    return because("SoftAntiAffinity", "fits only beside pods that it prefers to avoid");
  }

  std::string why = "fits on no node that stays";
  Result<engine::Diagnosis> diagnosis = profile.Diagnose(attempt);
  if (diagnosis && !diagnosis->refusal.empty()) {
    why += ": " + diagnosis->refusal;
  } else if (diagnosis) {
    // The nodes that go are tainted at this point, which says nothing of those that stay.
    if (diagnosis->reasons.size() > 1) {
      std::erase_if(diagnosis->reasons,
                    [](const auto& entry) { return entry.first.ends_with("taint(s)"); });
    }
    const char* separator = ": ";
    for (const auto& [reason, count] : diagnosis->reasons) {
      why += fmt::format("{}{} {}", std::exchange(separator, ", "), count, reason);
    }
  }
  return because("NoRoom", why);
}

}  // namespace stowage::planner
