// The numbers are those of Kubernetes' protobuf, which never change.

#include "snapshot/projections.h"

#include <array>

namespace stowage::snapshot {
namespace wire {
namespace {

using client::MessageField;
using client::ProtobufField;
using enum ProtobufField::Type;
using enum ProtobufField::Count;

template <std::size_t kSize>
constexpr std::array<ProtobufField, kSize> Fields(const ProtobufField (&fields)[kSize]) {
  static_assert(kSize <= 64);
  return std::to_array(fields);
}

constexpr std::string_view kRequired = "requiredDuringSchedulingIgnoredDuringExecution";
constexpr std::string_view kPreferred = "preferredDuringSchedulingIgnoredDuringExecution";

constexpr auto kNamed = Fields({{1, "name"}});
constexpr auto kOwner =
    Fields({{1, "kind"}, {3, "name"}, {4, "uid"}, {5, "apiVersion"}, {6, "controller", kBool}});
constexpr auto kMetadata = Fields({{1, "name"},
                                   {3, "namespace"},
                                   {5, "uid"},
                                   {6, "resourceVersion"},
                                   {8, "creationTimestamp", kTime},
                                   {9, "deletionTimestamp", kTime},
                                   {11, "labels", kString, kMap},
                                   {12, "annotations", kString, kMap},
                                   MessageField(13, "ownerReferences", kOwner, kList),
                                   {14, "finalizers", kString, kList}});

constexpr auto kRequirement = Fields({{1, "key"}, {2, "operator"}, {3, "values", kString, kList}});
constexpr auto kLabelSelector = Fields(
    {{1, "matchLabels", kString, kMap}, MessageField(2, "matchExpressions", kRequirement, kList)});
constexpr auto kNodeTerm = Fields({MessageField(1, "matchExpressions", kRequirement, kList),
                                   MessageField(2, "matchFields", kRequirement, kList)});
constexpr auto kNodeSelector = Fields({MessageField(1, "nodeSelectorTerms", kNodeTerm, kList)});
constexpr auto kWeightedNodeTerm =
    Fields({{1, "weight", kInteger}, MessageField(2, "preference", kNodeTerm)});
constexpr auto kNodeAffinity = Fields({MessageField(1, kRequired, kNodeSelector),
                                       MessageField(2, kPreferred, kWeightedNodeTerm, kList)});
constexpr auto kPodTerm = Fields({MessageField(1, "labelSelector", kLabelSelector),
                                  {2, "namespaces", kString, kList},
                                  {3, "topologyKey"},
                                  MessageField(4, "namespaceSelector", kLabelSelector)});
constexpr auto kWeightedPodTerm =
    Fields({{1, "weight", kInteger}, MessageField(2, "podAffinityTerm", kPodTerm)});
constexpr auto kPodAffinity = Fields({MessageField(1, kRequired, kPodTerm, kList),
                                      MessageField(2, kPreferred, kWeightedPodTerm, kList)});
constexpr auto kAffinity = Fields({MessageField(1, "nodeAffinity", kNodeAffinity),
                                   MessageField(2, "podAffinity", kPodAffinity),
                                   MessageField(3, "podAntiAffinity", kPodAffinity)});
constexpr auto kSpread = Fields({{1, "maxSkew", kInteger},
                                 {2, "topologyKey"},
                                 {3, "whenUnsatisfiable"},
                                 MessageField(4, "labelSelector", kLabelSelector),
                                 {5, "minDomains", kInteger},
                                 {6, "nodeAffinityPolicy"},
                                 {7, "nodeTaintsPolicy"},
                                 {8, "matchLabelKeys", kString, kList}});
constexpr auto kToleration = Fields({{1, "key"}, {2, "operator"}, {3, "value"}, {4, "effect"}});

constexpr auto kEmptyDir = Fields({{1, "medium"}});
constexpr auto kGceDisk = Fields({{1, "pdName"}, {4, "readOnly", kBool}});
constexpr auto kAwsDisk = Fields({{1, "volumeID"}, {4, "readOnly", kBool}});
constexpr auto kIscsi = Fields({{2, "iqn"}, {6, "readOnly", kBool}});
constexpr auto kClaim = Fields({{1, "claimName"}});
constexpr auto kRbd =
    Fields({{1, "monitors", kString, kList}, {2, "image"}, {4, "pool"}, {8, "readOnly", kBool}});
constexpr auto kVolumeSource = Fields({{1, "hostPath", kMessage},
                                       MessageField(2, "emptyDir", kEmptyDir),
                                       MessageField(3, "gcePersistentDisk", kGceDisk),
                                       MessageField(4, "awsElasticBlockStore", kAwsDisk),
                                       MessageField(8, "iscsi", kIscsi),
                                       MessageField(10, "persistentVolumeClaim", kClaim),
                                       MessageField(11, "rbd", kRbd),
                                       {29, "ephemeral", kMessage},
                                       {ProtobufField::kOther, "other", kMessage}});
constexpr auto kVolume =
    Fields({{1, "name"}, {2, "", kInline, kOne, kVolumeSource.data(), kVolumeSource.size()}});

constexpr auto kResources =
    Fields({{1, "limits", kQuantity, kMap}, {2, "requests", kQuantity, kMap}});
constexpr auto kPort = Fields(
    {{2, "hostPort", kInteger}, {3, "containerPort", kInteger}, {4, "protocol"}, {5, "hostIP"}});
constexpr auto kMount = Fields({{1, "name"}, {2, "readOnly", kBool}, {3, "mountPath"}});
constexpr auto kContainer = Fields({{1, "name"},
                                    {2, "image"},
                                    MessageField(6, "ports", kPort, kList),
                                    MessageField(8, "resources", kResources),
                                    MessageField(9, "volumeMounts", kMount, kList),
                                    {24, "restartPolicy"}});
constexpr auto kResourceClaim =
    Fields({{1, "name"}, {3, "resourceClaimName"}, {4, "resourceClaimTemplateName"}});
constexpr auto kSchedulingGroup = Fields({{1, "podGroupName"}});
constexpr auto kPodSpec = Fields({MessageField(1, "volumes", kVolume, kList),
                                  MessageField(2, "containers", kContainer, kList),
                                  {3, "restartPolicy"},
                                  {7, "nodeSelector", kString, kMap},
                                  {10, "nodeName"},
                                  {11, "hostNetwork", kBool},
                                  MessageField(18, "affinity", kAffinity),
                                  {19, "schedulerName"},
                                  MessageField(20, "initContainers", kContainer, kList),
                                  MessageField(22, "tolerations", kToleration, kList),
                                  {24, "priorityClassName"},
                                  {25, "priority", kInteger},
                                  {31, "preemptionPolicy"},
                                  {32, "overhead", kQuantity, kMap},
                                  MessageField(33, "topologySpreadConstraints", kSpread, kList),
                                  MessageField(36, "os", kNamed),
                                  MessageField(38, "schedulingGates", kNamed, kList),
                                  MessageField(39, "resourceClaims", kResourceClaim, kList),
                                  MessageField(40, "resources", kResources),
                                  MessageField(43, "schedulingGroup", kSchedulingGroup)});

constexpr auto kPodCondition = Fields(
    {{1, "type"}, {2, "status"}, {4, "lastTransitionTime", kTime}, {5, "reason"}, {6, "message"}});
constexpr auto kContainerStatus = Fields({{1, "name"},
                                          {10, "allocatedResources", kQuantity, kMap},
                                          MessageField(11, "resources", kResources)});
constexpr auto kClaimStatus = Fields({{1, "name"}, {2, "resourceClaimName"}});
constexpr auto kPodStatus =
    Fields({{1, "phase"},
            MessageField(2, "conditions", kPodCondition, kList),
            {4, "reason"},
            {7, "startTime", kTime},
            MessageField(8, "containerStatuses", kContainerStatus, kList),
            MessageField(10, "initContainerStatuses", kContainerStatus, kList),
            {11, "nominatedNodeName"},
            MessageField(15, "resourceClaimStatuses", kClaimStatus, kList)});
constexpr auto kPod =
    Fields({MessageField(1, "metadata", kMetadata), MessageField(2, "spec", kPodSpec),
            MessageField(3, "status", kPodStatus)});

constexpr auto kTaint = Fields({{1, "key"}, {2, "value"}, {3, "effect"}});
constexpr auto kNodeSpec =
    Fields({{4, "unschedulable", kBool}, MessageField(5, "taints", kTaint, kList)});
constexpr auto kNodeCondition = Fields({{1, "type"}, {2, "status"}});
constexpr auto kImage = Fields({{1, "names", kString, kList}, {2, "sizeBytes", kInteger}});
constexpr auto kNodeStatus = Fields({{1, "capacity", kQuantity, kMap},
                                     {2, "allocatable", kQuantity, kMap},
                                     MessageField(4, "conditions", kNodeCondition, kList),
                                     MessageField(8, "images", kImage, kList)});
constexpr auto kNode =
    Fields({MessageField(1, "metadata", kMetadata), MessageField(2, "spec", kNodeSpec),
            MessageField(3, "status", kNodeStatus)});

}  // namespace
}  // namespace wire

client::Projection PodProjection() { return wire::kPod; }
client::Projection NodeProjection() { return wire::kNode; }

}  // namespace stowage::snapshot
