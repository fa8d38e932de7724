#include <array>

#include <absl/strings/str_split.h>

#include "plugins/claims.h"
#include "plugins/plugin_base.h"

namespace stowage::plugins {
namespace {

struct ZoneKey {
  std::string_view name;
  std::string_view successor;  ///< Stands in on a node that lacks a beta key.
};

constexpr std::array<ZoneKey, 4> kZoneKeys = {{
    {"failure-domain.beta.kubernetes.io/zone", engine::kZoneLabel},
    {"failure-domain.beta.kubernetes.io/region", engine::kRegionLabel},
    {engine::kZoneLabel, engine::kZoneLabel},
    {engine::kRegionLabel, engine::kRegionLabel},
}};

class VolumeZoneFilter final : public VolumeFilter {
 public:
  using VolumeFilter::VolumeFilter;

  Result<void> Apply(const Subject& subject, Sieve& sieve) override {
    for (const engine::ClaimUse& use : subject.pod.claims) {
      if (use.ephemeral) continue;
      const Result<const engine::Volume*> volume = VolumeOf(subject.pod, use.name);
      if (!volume) {
        sieve.Refuse(volume.error().message);
        return {};
      }
      if (*volume != nullptr) RejectElsewhere(**volume, sieve);
    }
    return {};
  }

  void Describe(const Subject& /*subject*/, NodeIndex /*node*/, Obstacle& obstacle) override {
    obstacle.detail = "is not in the zone of the pod's volume";
  }

 private:
  /// Null for a claim that waits for its first consumer.
  Result<const engine::Volume*> VolumeOf(const engine::Pod& pod, const std::string& name) const {
    const engine::Claim* claim = FindClaim(cluster_, pod, name);
    if (claim == nullptr) return Failure(NotFound("persistentvolumeclaim", name));
    if (!claim->volume_name.empty()) {
      if (const auto* volume = cluster_.table<engine::Volume>().Find(claim->volume_name))
        return volume;
      return Failure(NotFound("persistentvolume", claim->volume_name));
    }
    if (claim->storage_class.empty()) {
      return Failure("PersistentVolumeClaim had no pv name and storageClass name");
    }
    const auto* type = cluster_.table<engine::StorageClass>().Find(claim->storage_class);
    if (type == nullptr)
      return Failure(NotFound("storageclass.storage.k8s.io", claim->storage_class));
    if (!type->wait_for_consumer) return Failure("PersistentVolume had no name");
    return nullptr;
  }

  // A node with none of the labels belongs to a cluster without zones, and passes.
  void RejectElsewhere(const engine::Volume& volume, Sieve& sieve) const {
    for (const ZoneKey& key : kZoneKeys) {
      const auto zones = volume.labels.Get(key.name);
      if (!zones || zones->empty()) continue;
      const std::vector<std::string> values = absl::StrSplit(std::string(*zones), "__");
      const auto within = [&](std::string_view label) {
        return lookup_.Matching(
            Selector{{{std::string(label), Requirement::Operator::kIn, values}}});
      };
      NodeSet elsewhere;
      for (const ZoneKey& any : kZoneKeys) elsewhere |= lookup_.Label(any.name).nodes();
      NodeSet by_successor = within(key.successor);
      elsewhere -= within(key.name);
      elsewhere -= (by_successor -= lookup_.Label(key.name).nodes());
      sieve.Reject({"node(s) had no available volume zone", Reason::kOtherPool}, elsewhere);
    }
  }
};

}  // namespace

std::unique_ptr<engine::Filter> MakeVolumeZoneFilter(const Cluster& cluster,
                                                     const ProfileSpec& /*spec*/) {
  return std::make_unique<VolumeZoneFilter>(cluster);
}

}  // namespace stowage::plugins
