#pragma once

// What is known of the clouds' machines. Types are globs in lower case.

#include <array>
#include <string_view>

namespace stowage::moves::known {

inline constexpr auto kBurstableTypes = std::to_array<std::string_view>({
    "t[0-9]*.*",                                      // EC2's burstable performance instances.
    "*-flex.*",                                       // EC2's Flex, with a baseline of 40%.
    "e2-micro|e2-small|e2-medium|f1-micro|g1-small",  // Compute Engine's shared-core types.
    "standard_b*",                                    // Azure's B family.
    "ecs.t[56]-*",                                    // Alibaba's burstable instances.
});

inline constexpr auto kOldTypes = std::to_array<std::string_view>({
    // EC2's types from before Nitro, and the first Graviton.
    "a1.*|c[134].*|cc2.*|cr1.*|m[1-4].*|r[34].*|t[12].*|x1.*|x1e.*",
    "d2.*|h1.*|hs1.*|i[23].*|g[23].*|g3s.*|p[23].*",
    // Compute Engine's first generation.
    "n1-*|f1-micro|g1-small",
    // Azure's previous-generation series.
    "basic_a*|standard_a[0-9]*|standard_d*_v2",
    "standard_d[0-9]|standard_ds[0-9]|standard_d1[0-9]|standard_ds1[0-9]",
});

inline constexpr auto kLocalDiskTypes = std::to_array<std::string_view>({
    // EC2: the storage-optimized families, a "d" after the generation, and most with GPUs.
    "i[0-9ms]*.*|d[0-9]*.*|h1.*|[cmprxz][0-9]*d*.*",
    "g4*.*|g5.*|g[67].*|g[67][ef].*|gr6*.*|p[56]*.*|trn*.*",
    "*lssd|z3-*|a2-ultragpu-*|a3-*",  // Compute Engine's types with Local SSD attached.
    "standard_l[0-9]*",               // Azure's storage-optimized family.
});

/// EC2's network-optimized types.
inline constexpr std::string_view kFastNetworkTypes = "[cmrx][0-9]*n.*|i3en.*|i[ms]4g*n.*";

/// Types with several times the usual bandwidth to network disks.
inline constexpr auto kFastStorageTypes = std::to_array<std::string_view>({
    "[cmr][0-9]*b.*|[cmr][6-9]*n.*|x2i*dn.*",  // EC2's, for EBS. An m5n has no more than an m5.
    "standard_e*bs_v5|standard_e*bds_v5",      // Azure's.
});

/// Labels that a node has if it has local disks: Karpenter's, EKS Auto Mode's and GKE's.
inline constexpr auto kLocalDiskLabels = std::to_array<std::string_view>({
    "karpenter.k8s.aws/instance-local-nvme",
    "eks.amazonaws.com/instance-local-nvme",
    "cloud.google.com/gke-local-ssd",
    "cloud.google.com/gke-local-nvme-ssd",
    "cloud.google.com/gke-ephemeral-storage-local-ssd",
});

/// Labels whose values name machines: Kubernetes', Karpenter's on AWS and Azure, and GKE's.
inline constexpr auto kMachineTypeLabels = std::to_array<std::string_view>(
    {"*/instance-type", "*/instance-family", "*/sku-name", "*/machine-family"});

/// The extended resources of AWS's Neuron, Google's TPUs and Intel's Gaudi.
inline constexpr std::string_view kOtherAccelerators =
    "aws.amazon.com/neuron*|google.com/tpu|habana.ai/gaudi";

/// Labels that name a node's GPUs, the most exact first.
inline constexpr auto kGpuModelLabels = std::to_array<std::string_view>({
    "nvidia.com/gpu.product",               // NVIDIA's GPU feature discovery.
    "amd.com/gpu.product-name",             // AMD's node labeller.
    "gpu.intel.com/product",                // Intel's device plugins.
    "karpenter.k8s.aws/instance-gpu-name",  // Karpenter.
    "karpenter.k8s.aws/instance-accelerator-name", "karpenter.azure.com/sku-gpu-name",
    "eks.amazonaws.com/instance-gpu-name",  // EKS Auto Mode.
    "eks.amazonaws.com/instance-accelerator-name",
    "cloud.google.com/gke-accelerator",  // GKE.
    "cloud.google.com/gke-tpu-accelerator",
    "k8s.amazonaws.com/accelerator",  // Cluster Autoscaler.
    "gpu.nvidia.com/class",           // CoreWeave.
});

/// Where none of them is there, these still tell a large card from a small one.
inline constexpr auto kGpuMemoryLabels = std::to_array<std::string_view>(
    {"nvidia.com/gpu.memory", "karpenter.k8s.aws/instance-gpu-memory",
     "eks.amazonaws.com/instance-gpu-memory"});

/// From NVIDIA's GPU feature discovery: what sets cards of one model apart.
inline constexpr std::string_view kCardMemoryLabel = "nvidia.com/gpu.memory";
inline constexpr std::string_view kCardSharersLabel = "nvidia.com/gpu.replicas";
inline constexpr auto kCardDriverLabels = std::to_array<std::string_view>(
    {"nvidia.com/cuda.driver-version.major", "nvidia.com/cuda.driver.major"});

/// The words of the models' labels that do not tell models apart.
inline constexpr std::string_view kGpuFillerWords = "nvidia|tesla|amd|geforce|sxm*|pcie|hbm*";

struct GpuType {
  std::string_view types;
  std::string_view model;
};

/// From each cloud's list of accelerated types. Labels do not always tell a model's sizes apart,
/// and a node for sale has fewer of them than it will have.
inline constexpr auto kGpuTypes = std::to_array<GpuType>({
    {"g4dn.*|standard_nc*_t4_v3", "t4"},
    {"g4ad.*", "radeon-pro-v520"},
    {"g5.*", "a10g"},
    {"g5g.*", "t4g"},
    {"g6f.large|g6f.xlarge", "l4-3gb"},
    {"g6f.2xlarge", "l4-6gb"},
    {"g6f.*|gr6f.*", "l4-12gb"},
    {"g6.*|gr6.*|g2-standard-*", "l4"},
    {"g6e.*", "l40s"},
    {"p3.*", "v100-16gb"},
    {"p3dn.*", "v100-32gb"},
    {"p4d.*|a2-highgpu-*|a2-megagpu-*|standard_nd96asr_v4", "a100-40gb"},
    {"p4de.*|a2-ultragpu-*|standard_n*_a100_v4", "a100-80gb"},
    {"p5.*|a3-highgpu-*|a3-megagpu-*|standard_nd*_h100_v5", "h100-80gb"},
    {"p5e.*|p5en.*|a3-ultragpu-*", "h200"},
    {"p6-b200.*", "b200"},
    {"inf1.*", "inferentia"},
    {"inf2.*", "inferentia2"},
    {"trn1.*|trn1n.*", "trainium"},
    {"trn2.*|trn2u.*", "trainium2"},
});

/// Labels that say how GPUs are divided, so that one of the resource is less than a card.
inline constexpr auto kGpuSliceLabels = std::to_array<std::string_view>({
    "cloud.google.com/gke-gpu-partition-size",
    "cloud.google.com/gke-gpu-sharing-strategy",
});

/// Labels for which load balancers pass a node over: Kubernetes' own, and its forerunner.
inline constexpr auto kNoLoadBalancerLabels = std::to_array<std::string_view>({
    "node.kubernetes.io/exclude-from-external-load-balancers",
    "alpha.service-controller.kubernetes.io/exclude-balancer",
});

}  // namespace stowage::moves::known
