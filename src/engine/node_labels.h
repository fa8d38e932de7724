#pragma once

// What clouds and autoscalers say of a node in its labels.

#include <string_view>

#include "engine/node.h"

namespace stowage::engine {

inline constexpr std::string_view kOsLabel = "kubernetes.io/os";
inline constexpr std::string_view kArchLabel = "kubernetes.io/arch";
inline constexpr std::string_view kNodePoolLabel = "karpenter.sh/nodepool";

enum class CapacityType { kOnDemand, kSpot, kReserved };

/// In Karpenter's words: "on-demand", "spot" or "reserved".
std::string_view NameOf(CapacityType type);
/// By the labels of Karpenter, EKS, GKE and AKS.
CapacityType CapacityTypeOf(const Node& node);

/// Whether no machine stands behind the Node, as with virtual-kubelet and Fargate.
bool IsVirtual(const Node& node);

}  // namespace stowage::engine
