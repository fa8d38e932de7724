#pragma once

// Decoders of everything but pods.

#include <string_view>

#include "engine/objects/node.h"
#include "engine/objects/objects.h"
#include "kube/decode_pod.h"
#include "kube/field.h"

namespace stowage::kube {

/// A field that this reads must also be in `NodeProjection`.
std::optional<engine::CountOrPercent> DecodeCountOrPercent(Field field);

engine::Node DecodeNode(Field object, const DecodeContext& context);
engine::Namespace DecodeNamespace(Field object, const DecodeContext& context);
engine::Service DecodeService(Field object, const DecodeContext& context);
engine::NetworkPolicy DecodeNetworkPolicy(Field object, const DecodeContext& context);
engine::DisruptionBudget DecodeBudget(Field object, const DecodeContext& context);
engine::LimitRange DecodeLimitRange(Field object, const DecodeContext& context);
engine::ResourceQuota DecodeResourceQuota(Field object, const DecodeContext& context);
engine::VerticalPodAutoscaler DecodeVerticalPodAutoscaler(Field object,
                                                          const DecodeContext& context);
engine::HorizontalPodAutoscaler DecodeHorizontalPodAutoscaler(Field object,
                                                              const DecodeContext& context);
/// The HorizontalPodAutoscaler that KEDA makes of it.
engine::HorizontalPodAutoscaler DecodeScaledObject(Field object, const DecodeContext& context);
/// Also for a DaemonSet or Job.
engine::Controller DecodePodController(std::string_view kind, Field object,
                                       const DecodeContext& context);

engine::Claim DecodeClaim(Field object, const DecodeContext& context);
/// All but the claim's name, from a claim or a template for one.
engine::Claim DecodeClaimTemplate(Field object);
/// Whether the claim or template leaves its class to the cluster's default.
bool WantsDefaultClass(Field object);
engine::Volume DecodeVolume(Field object, const DecodeContext& context);
engine::StorageClass DecodeStorageClass(Field object, const DecodeContext& context);
engine::CsiNode DecodeCsiNode(Field object, const DecodeContext& context);
engine::CsiDriver DecodeCsiDriver(Field object, const DecodeContext& context);
engine::StorageCapacity DecodeStorageCapacity(Field object, const DecodeContext& context);
engine::VolumeAttachment DecodeVolumeAttachment(Field object, const DecodeContext& context);

engine::DaemonSet DecodeDaemonSet(Field object, const DecodeContext& context);
/// Karpenter's, which have two more operators than a node selector's.
Selector DecodePoolRequirements(Field list);
engine::NodePool DecodeNodePool(Field object, const DecodeContext& context);
engine::NodeClaim DecodeNodeClaim(Field object, const DecodeContext& context);
engine::NodeOverlay DecodeNodeOverlay(Field object, const DecodeContext& context);
engine::NodeClass DecodeEc2NodeClass(Field object, const DecodeContext& context);
engine::NodeClass DecodeAutoModeNodeClass(Field object, const DecodeContext& context);
engine::NodeClass DecodeAksNodeClass(Field object, const DecodeContext& context);
engine::PodTemplate DecodePodTemplate(Field object, const DecodeContext& context);
engine::CapacityBuffer DecodeCapacityBuffer(Field object, const DecodeContext& context);
engine::AutoscalerStatus DecodeAutoscalerStatus(Field object, const DecodeContext& context);

}  // namespace stowage::kube
