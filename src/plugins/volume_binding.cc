#include <algorithm>
#include <tuple>

#include "engine/volume_use.h"
#include "plugins/claims.h"
#include "plugins/plugin_base.h"

namespace stowage::plugins {
namespace {

using engine::Claim;
using engine::Volume;

/// A claim that is met only once its pod has a node, and where each way of meeting it works.
struct LateClaim {
  struct Candidate {
    const Volume* volume;
    NodeSet nodes;
  };

  const Claim* claim = nullptr;
  std::optional<NodeSet> selected;    ///< The one node that provisioning has begun for.
  std::vector<Candidate> candidates;  ///< Smallest first.
  NodeSet provisionable;
  NodeSet with_capacity;
};

struct PodClaims {
  std::vector<const Claim*> bound;
  std::vector<LateClaim> late;  ///< Smallest first, but those being provisioned before all.
};

class VolumeBindingFilter final : public VolumeFilter {
 public:
  using VolumeFilter::VolumeFilter;

  Result<void> Apply(const Subject& subject, Sieve& sieve) override {
    if (subject.pod.claims.empty()) return {};
    const Result<PodClaims> claims = Classify(subject.pod);
    if (!claims) {
      sieve.Refuse(claims.error().message);
      return {};
    }
    sieve.KeepEveryReason();
    // Taken before the bound volumes reject anything, so that a node can get both reasons.
    std::vector<std::pair<NodeIndex, std::string_view>> unmet;
    if (!claims->late.empty()) {
      std::vector<engine::VolumeChoice> choices;
      sieve.ForEachRemaining([&](NodeIndex node) {
        choices.clear();
        if (const auto reason = Meet(claims->late, node, choices); !reason.empty()) {
          unmet.emplace_back(node, reason);
        }
      });
    }
    RejectUnreachable(claims->bound, sieve);
    for (const auto& [node, reason] : unmet) sieve.Reject({reason}, node);
    return {};
  }

  void Choose(const Subject& subject, NodeIndex node, engine::Choices& choices) override {
    if (const Result<PodClaims> claims = Classify(subject.pod))
      Meet(claims->late, node, choices.volumes);
  }

  void Describe(const Subject& /*subject*/, NodeIndex /*node*/, Obstacle& obstacle) override {
    if (obstacle.reason == kUnreachable) obstacle.detail = "cannot reach the pod's volume";
    if (obstacle.reason == kNoVolume) obstacle.detail = "has no volume to bind, and can get none";
    if (obstacle.reason == kNoSpace) obstacle.detail = "has too little free storage";
  }

 private:
  static constexpr std::string_view kUnreachable =
      "node(s) didn't match PersistentVolume's node affinity";
  static constexpr std::string_view kNoVolume =
      "node(s) didn't find available persistent volumes to bind";
  static constexpr std::string_view kNoSpace = "node(s) did not have enough free storage";

  Result<const Claim*> UsableClaim(const engine::Pod& pod, const engine::ClaimUse& use) const {
    const Claim* claim = FindClaim(cluster_, pod, use.name);
    if (claim == nullptr && use.ephemeral) {
      return Failure(fmt::format(
          "waiting for ephemeral volume controller to create the persistentvolumeclaim {:?}",
          use.name));
    }
    if (claim == nullptr) return Failure(NotFound("persistentvolumeclaim", use.name));
    if (claim->lost) {
      return Failure(
          fmt::format("persistentvolumeclaim {:?} bound to non-existent persistentvolume {:?}",
                      use.name, claim->volume_name));
    }
    if (claim->deleting) {
      return Failure(fmt::format("persistentvolumeclaim {:?} is being deleted", use.name));
    }
    if (use.ephemeral && claim->controller_uid != pod.uid) {
      return Failure(fmt::format("PVC {}/{} was not created for pod {} (pod is not owner)",
                                 pod.namespace_name(), use.name, pod.Key()));
    }
    return claim;
  }

  Result<PodClaims> Classify(const engine::Pod& pod) const {
    PodClaims claims;
    bool immediate = false;
    for (const engine::ClaimUse& use : pod.claims) {
      const Claim* claim = STOWAGE_TRY(UsableClaim(pod, use));
      const auto* type = cluster_.table<engine::StorageClass>().Find(claim->storage_class);
      if (!claim->volume_name.empty() && claim->bind_completed) {
        claims.bound.push_back(claim);
      } else if (!claim->volume_name.empty() || type == nullptr || !type->wait_for_consumer) {
        immediate = true;
      } else if (std::ranges::count(claims.late, claim, &LateClaim::claim) == 0) {
        claims.late.push_back(Survey(*claim, *type));
      }
    }
    if (immediate) return Failure("pod has unbound immediate PersistentVolumeClaims");
    std::ranges::stable_sort(claims.late, {}, [](const LateClaim& late) {
      return std::tuple(!late.selected, late.claim->bytes);
    });
    return claims;
  }

  NodeSet NodesReaching(const std::optional<engine::NodeSelector>& selector) const {
    return selector ? lookup_.Matching(*selector) : cluster_.nodes();
  }

  LateClaim Survey(const Claim& claim, const engine::StorageClass& type) const {
    LateClaim late = {&claim};
    const auto* promise = cluster_.volume_use().PromiseTo(claim.id);
    if (!claim.selected_node.empty() || (promise != nullptr && promise->volume.empty())) {
      const NodeIndex node =
          claim.selected_node.empty() ? promise->node : cluster_.FindNode(claim.selected_node);
      late.selected.emplace();
      if (node != engine::kNoNode) late.selected->Add(node);
    } else {
      late.candidates = CandidatesFor(claim);
    }

    if (!type.provisioner.empty() && type.provisioner != "kubernetes.io/no-provisioner") {
      late.provisionable = NodesReaching(type.allowed_topologies);
    }
    const auto* driver = cluster_.table<engine::CsiDriver>().Find(type.provisioner);
    if (driver == nullptr || !driver->reports_capacity) {
      late.with_capacity = cluster_.nodes();
      return late;
    }
    for (const auto& capacity : cluster_.table<engine::StorageCapacity>().All()) {
      if (capacity.storage_class == type.id.name && capacity.largest_volume >= claim.bytes &&
          capacity.nodes) {
        late.with_capacity |= lookup_.Matching(*capacity.nodes);
      }
    }
    return late;
  }

  std::vector<LateClaim::Candidate> CandidatesFor(const Claim& claim) const {
    std::vector<LateClaim::Candidate> candidates;
    for (const Volume& volume : cluster_.table<Volume>().All()) {
      if (volume.storage_class != claim.storage_class || volume.bytes < claim.bytes ||
          volume.block != claim.block || volume.attributes_class != claim.attributes_class ||
          volume.deleting) {
        continue;
      }
      const engine::ObjectName* holder =
          volume.claim ? &*volume.claim : cluster_.volume_use().PromiseOf(volume.id.name);
      if (holder != nullptr) {
        // A volume that is kept for this claim is the only one that it may take.
        if (*holder == claim.id && (volume.claim_uid.empty() || volume.claim_uid == claim.uid)) {
          return {{&volume, NodesReaching(volume.node_affinity)}};
        }
      } else if (volume.available && (claim.access_modes & ~volume.access_modes) == 0 &&
                 (!claim.selector || claim.selector->Matches(volume.labels))) {
        candidates.push_back({&volume, NodesReaching(volume.node_affinity)});
      }
    }
    std::ranges::stable_sort(candidates, {}, [](const auto& c) { return c.volume->bytes; });
    return candidates;
  }

  /// Chooses how to meet each claim on a node. Returns why that cannot be done, or nothing.
  static std::string_view Meet(const std::vector<LateClaim>& claims, NodeIndex node,
                               std::vector<engine::VolumeChoice>& choices) {
    std::string_view failure;
    for (const LateClaim& late : claims) {
      if (late.selected && !late.selected->Has(node)) return kNoVolume;
      const auto match = std::ranges::find_if(late.candidates, [&](const auto& candidate) {
        return candidate.nodes.Has(node) && std::ranges::count(choices, candidate.volume->id.name,
                                                               &engine::VolumeChoice::volume) == 0;
      });
      const bool provision = match == late.candidates.end();
      choices.push_back({late.claim->id.name, provision ? "" : match->volume->id.name});
      if (!provision || !failure.empty()) continue;
      if (!late.with_capacity.Has(node)) failure = kNoSpace;
      if (!late.provisionable.Has(node)) failure = kNoVolume;
    }
    return failure;
  }

  // As in kube-scheduler, an in-tree volume is translated only once it is bound.
  NodeSet NodesReachingBound(const Volume& volume) {
    NodeSet reaching = NodesReaching(volume.node_affinity);
    if (volume.in_tree_plugin.empty()) return reaching;
    const NodeSet& migrated = migrations_.NodesWith(volume.in_tree_plugin);
    reaching -= migrated;
    reaching |= (NodesReaching(volume.migrated_affinity) &= migrated);
    return reaching;
  }

  void RejectUnreachable(const std::vector<const Claim*>& claims, Sieve& sieve) {
    NodeSet reaching = cluster_.nodes();
    for (const Claim* claim : claims) {
      const Volume* volume = cluster_.table<Volume>().Find(claim->volume_name);
      if (volume == nullptr) {
        sieve.Reject({"node(s) unavailable due to one or more pvc(s) bound to non-existent pv(s)"},
                     reaching);
        break;
      }
      reaching &= NodesReachingBound(*volume);
    }
    sieve.RejectAllBut({kUnreachable, Reason::kOtherPool}, reaching);
  }

  CsiNodeIndex migrations_{cluster_, &engine::CsiNode::migrated_plugins};
};

}  // namespace

std::unique_ptr<engine::Filter> MakeVolumeBindingFilter(const Cluster& cluster,
                                                        const ProfileSpec& /*spec*/) {
  return std::make_unique<VolumeBindingFilter>(cluster);
}

}  // namespace stowage::plugins
