#include <algorithm>
#include <array>

#include "plugins/claims.h"
#include "plugins/plugin_base.h"

namespace stowage::plugins {
namespace {

/// A dataset that a pod mounts.
struct MountedDataset {
  std::string name;
  std::string cache_label;  ///< The nodes of its cache have this label, set to "true".
};

// The key is read from the claim, never rebuilt: long names use a UID, and short ones can collide.
std::optional<std::string> CacheLabelOf(const engine::Claim& claim) {
  for (const auto& [key, value] : claim.labels) {
    if (key.starts_with("fluid.io/s-")) return key;
  }
  return std::nullopt;
}

std::vector<MountedDataset> DatasetsOf(const Cluster& cluster, const engine::Pod& pod) {
  std::vector<MountedDataset> datasets;
  for (const engine::ClaimUse& use : pod.claims) {
    const engine::Claim* claim = FindClaim(cluster, pod, use.name);
    if (claim == nullptr) continue;
    if (const auto manager = claim->labels.Get("fluid.io/managed-by")) {
      if (const engine::Claim* managing = FindClaim(cluster, pod, *manager)) claim = managing;
    }
    if (auto label = CacheLabelOf(*claim)) datasets.push_back({claim->id.name, *std::move(label)});
  }
  return datasets;
}

NodeSet CacheNodesOf(const engine::NodeLookup& lookup, const MountedDataset& dataset) {
  return lookup.Matching(Selector::Of({{dataset.cache_label, "true"}}));
}

class DatasetLocalityFilter final : public VolumeFilter {
 public:
  using VolumeFilter::VolumeFilter;

  Result<void> Apply(const Subject& subject, Sieve& sieve) override {
    for (const MountedDataset& dataset : DatasetsOf(cluster_, subject.pod)) {
      if (subject.pod.traits->labels.Get("fluid.io/dataset." + dataset.name + ".sched") ==
          "required") {
        sieve.RejectAllBut({kNoCache, Reason::kOtherPool, dataset.name},
                           CacheNodesOf(lookup_, dataset));
      }
    }
    return {};
  }

  void Describe(const Subject& /*subject*/, NodeIndex /*node*/, Obstacle& obstacle) override {
    obstacle.detail = "holds no cache of dataset " + obstacle.reason.substr(kNoCache.size());
  }

 private:
  static constexpr std::string_view kNoCache = "node(s) didn't hold the cache of dataset ";
};

class DatasetLocalityScorer final : public ClusterScorer {
 public:
  using ClusterScorer::ClusterScorer;

  bool Indifferent(const Subject& subject) override {
    return DatasetsOf(cluster_, subject.pod).empty();
  }

  Result<void> Score(const Subject& subject, Tally& tally) override {
    std::vector<MountedDataset> datasets = DatasetsOf(cluster_, subject.pod);
    std::erase_if(datasets,
                  [&](const auto& dataset) { return AlreadyPrefers(subject.shape, dataset); });
    if (datasets.empty()) return {};

    // For each dataset: 100 on a cache's node, 50 in its zone, 20 in its region.
    double* raw = tally.ClearedRaw();
    for (const MountedDataset& dataset : datasets) {
      const NodeSet caches = CacheNodesOf(lookup_, dataset);
      const NodeSet zone = Around(caches, engine::kZoneLabel);
      kernels::AddWhere(caches, 50, raw);
      kernels::AddWhere(zone, 30, raw);
      kernels::AddWhere(Around(caches, engine::kRegionLabel) |= zone, 20, raw);
    }
    kernels::ScoreScaled(tally.nodes(), raw, {.span = 100.0 * static_cast<double>(datasets.size())},
                         tally.Out());
    return {};
  }

 private:
  // Fluid's webhook has then put the same preference into the pod's node affinity.
  static bool AlreadyPrefers(const engine::PodShape& shape, const MountedDataset& dataset) {
    return std::ranges::any_of(shape.preferred_nodes, [&](const auto& preferred) {
      return std::ranges::count(preferred.term.labels.requirements, dataset.cache_label,
                                &Requirement::key) > 0;
    });
  }

  NodeSet Around(const NodeSet& nodes, std::string_view key) const {
    const engine::Topology& topology = lookup_.Label(key);
    NodeSet around = nodes;
    for (const NodeIndex node : nodes) topology.Members(topology.DomainOf(node)).AddTo(around);
    return around;
  }
};

}  // namespace

std::unique_ptr<engine::Filter> MakeDatasetLocalityFilter(const Cluster& cluster,
                                                          const ProfileSpec& /*spec*/) {
  return std::make_unique<DatasetLocalityFilter>(cluster);
}

std::unique_ptr<engine::Scorer> MakeDatasetLocalityScorer(const Cluster& cluster,
                                                          const ProfileSpec& /*spec*/) {
  return std::make_unique<DatasetLocalityScorer>(cluster);
}

}  // namespace stowage::plugins
