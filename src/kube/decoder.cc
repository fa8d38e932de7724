#include "kube/decoder.h"

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include <fmt/format.h>

#include "kube/decode_common.h"
#include "kube/decode_devices.h"
#include "kube/decode_gangs.h"
#include "kube/decode_objects.h"
#include "kube/decode_pod.h"

namespace stowage::kube {
namespace {

template <auto kDecode>
Decoded AsObject(Field object, const DecodeContext& context) {
  return engine::Object(kDecode(object, context));
}

template <auto kDecode>
Decoded AsShared(Field object, const DecodeContext& context) {
  auto decoded = kDecode(object, context);
  return std::make_shared<const decltype(decoded)>(std::move(decoded));
}

template <const std::string_view& kKind>
Decoded AsController(Field object, const DecodeContext& context) {
  return engine::Object(DecodePodController(kKind, object, context));
}

constexpr std::string_view kControllerKind = "ReplicationController";
constexpr std::string_view kDeploymentKind = "Deployment";
constexpr std::string_view kReplicaSetKind = "ReplicaSet";
constexpr std::string_view kStatefulSetKind = "StatefulSet";
constexpr std::string_view kResourceGroup = "resource.k8s.io";
constexpr std::string_view kStorageGroup = "storage.k8s.io";

using enum WatchedKind::Use;

constexpr auto kWatchedKinds = std::to_array<WatchedKind>({
    {"", "v1", "nodes", "Node", kPlacement, AsShared<DecodeNode>},
    {"", "v1", "namespaces", "Namespace", kPlacement, AsObject<DecodeNamespace>},
    {"", "v1", "services", "Service", kPlacement, AsObject<DecodeService>},
    {"", "v1", "replicationcontrollers", kControllerKind, kPlacement,
     AsController<kControllerKind>},
    {"apps", "v1", "replicasets", kReplicaSetKind, kPlacement, AsController<kReplicaSetKind>},
    {"apps", "v1", "statefulsets", kStatefulSetKind, kPlacement, AsController<kStatefulSetKind>},
    {"apps", "v1", "deployments", kDeploymentKind, kMoves, AsController<kDeploymentKind>},
    {"", "v1", "limitranges", "LimitRange", kMoves, AsObject<DecodeLimitRange>},
    {"", "v1", "resourcequotas", "ResourceQuota", kMoves, AsObject<DecodeResourceQuota>},
    {"networking.k8s.io", "v1", "networkpolicies", "NetworkPolicy", kMoves,
     AsObject<DecodeNetworkPolicy>},
    {"autoscaling.k8s.io", "v1", "verticalpodautoscalers", "VerticalPodAutoscaler", kMoves,
     AsObject<DecodeVerticalPodAutoscaler>},
    {"policy", "v1", "poddisruptionbudgets", "PodDisruptionBudget", kPlacement,
     AsObject<DecodeBudget>},
    {"", "v1", "persistentvolumeclaims", "PersistentVolumeClaim", kVolumes, AsObject<DecodeClaim>},
    {"", "v1", "persistentvolumes", "PersistentVolume", kVolumes, AsObject<DecodeVolume>},
    {kStorageGroup, "v1", "storageclasses", "StorageClass", kVolumes, AsObject<DecodeStorageClass>},
    {kStorageGroup, "v1", "csinodes", "CSINode", kVolumes, AsObject<DecodeCsiNode>},
    {kStorageGroup, "v1", "csidrivers", "CSIDriver", kVolumes, AsObject<DecodeCsiDriver>},
    {kStorageGroup, "v1", "csistoragecapacities", "CSIStorageCapacity", kVolumes,
     AsObject<DecodeStorageCapacity>},
    {kStorageGroup, "v1", "volumeattachments", "VolumeAttachment", kVolumes,
     AsObject<DecodeVolumeAttachment>},
    {kResourceGroup, "v1", "deviceclasses", "DeviceClass", kDevices, AsObject<DecodeDeviceClass>},
    {kResourceGroup, "v1", "resourceslices", "ResourceSlice", kDevices,
     AsObject<DecodeResourceSlice>},
    {kResourceGroup, "v1", "resourceclaims", "ResourceClaim", kDevices,
     AsObject<DecodeResourceClaim>},
    {kResourceGroup, "v1", "resourceclaimtemplates", "ResourceClaimTemplate", kDevices,
     AsObject<DecodeResourceClaimTemplate>},
    {kResourceGroup, "v1", "devicetaintrules", "DeviceTaintRule", kDevices,
     AsObject<DecodeDeviceTaintRule>},
    {"scheduling.x-k8s.io", "v1alpha1", "podgroups", "PodGroup", kGangs,
     AsObject<DecodePluginsPodGroup>},
    {"scheduling.volcano.sh", "v1beta1", "podgroups", "PodGroup", kGangs,
     AsObject<DecodeVolcanoPodGroup>},
    {"scheduling.k8s.io", "v1beta1", "podgroups", "PodGroup", kGangs,
     AsObject<DecodeUpstreamPodGroup>},
    {"apps", "v1", "daemonsets", "DaemonSet", kPurchases, AsObject<DecodeDaemonSet>},
    {"karpenter.sh", "v1", "nodepools", "NodePool", kMoves, AsObject<DecodeNodePool>},
    {"karpenter.sh", "v1alpha1", "nodeoverlays", "NodeOverlay", kMoves,
     AsObject<DecodeNodeOverlay>},
    {"karpenter.k8s.aws", "v1", "ec2nodeclasses", "EC2NodeClass", kPurchases,
     AsObject<DecodeEc2NodeClass>},
    {"eks.amazonaws.com", "v1", "nodeclasses", "NodeClass", kPurchases,
     AsObject<DecodeAutoModeNodeClass>},
    {"karpenter.azure.com", "v1beta1", "aksnodeclasses", "AKSNodeClass", kPurchases,
     AsObject<DecodeAksNodeClass>},
    {"", "v1", "configmaps", "ConfigMap", kMoves, AsObject<DecodeAutoscalerStatus>,
     "cluster-autoscaler-status"},
    {"", "v1", "podtemplates", "PodTemplate", kMoves, AsObject<DecodePodTemplate>},
    {"autoscaling.x-k8s.io", "v1beta1", "capacitybuffers", "CapacityBuffer", kMoves,
     AsObject<DecodeCapacityBuffer>},
    // Cluster Autoscaler 1.34 has only this version.
    {"autoscaling.x-k8s.io", "v1alpha1", "capacitybuffers", "CapacityBuffer", kMoves,
     AsObject<DecodeCapacityBuffer>},
    {"karpenter.sh", "v1", "nodeclaims", "NodeClaim", kMoves, AsObject<DecodeNodeClaim>},
    {"", "v1", "pods", "Pod", kPlacement, AsShared<DecodePod>},
});

}  // namespace

std::string WatchedKind::Path() const {
  return group.empty() ? fmt::format("/api/{}/{}", version, plural)
                       : fmt::format("/apis/{}/{}/{}", group, version, plural);
}

std::string WatchedKind::FieldSelector() const {
  return only_name.empty() ? "" : fmt::format("metadata.name={}", only_name);
}

std::span<const WatchedKind> WatchedKinds() { return kWatchedKinds; }

const WatchedKind* FindWatchedKind(std::string_view kind, std::string_view group) {
  const auto found = std::ranges::find_if(kWatchedKinds, [&](const WatchedKind& known) {
    return known.kind == kind && (group.empty() || known.group == group);
  });
  return found == kWatchedKinds.end() ? nullptr : &*found;
}

Result<Decoded> Decoder::Decode(const WatchedKind& kind, std::string_view json) {
  const Result<Field> object = document_.Parse(json);
  if (!object) return object.error().In(kind.kind);
  if (!object->IsObject()) return Invalid("not an object").In(kind.kind);
  Decoded decoded = kind.decode(*object, {document_, parts_, needs_});
  if (const Result<> sound = document_.TakeComplaint(); !sound) {
    return sound.error().In(Describe(kind.kind, *object));
  }
  return decoded;
}

Result<engine::PodPtr> Decoder::DecodePod(std::string_view json) {
  return std::get<engine::PodPtr>(STOWAGE_TRY(Decode(kWatchedKinds.back(), json)));
}

Result<engine::NodePtr> Decoder::DecodeNode(std::string_view json) {
  return std::get<engine::NodePtr>(STOWAGE_TRY(Decode(kWatchedKinds.front(), json)));
}

}  // namespace stowage::kube
