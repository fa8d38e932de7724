// Written by `stowage generate`. Do not edit.
// clang-format off
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <stowage/object.h>

namespace stowage::k8s::autoscaling::v1 {

/// CrossVersionObjectReference contains enough information to let you identify the referred
/// resource.
struct CrossVersionObjectReference {
  /// apiVersion is the API version of the referent
  std::optional<std::string> api_version;
  /// kind is the kind of the referent; More info:
  /// https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
  std::string kind;
  /// name is the name of the referent; More info:
  /// https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
  std::string name;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const CrossVersionObjectReference&) const = default;
};

/// specification of a horizontal pod autoscaler.
struct HorizontalPodAutoscalerSpec {
  /// maxReplicas is the upper limit for the number of pods that can be set by the autoscaler;
  /// cannot be smaller than MinReplicas.
  std::int32_t max_replicas = 0;
  /// minReplicas is the lower limit for the number of replicas to which the autoscaler can scale
  /// down. It defaults to 1 pod. minReplicas is allowed to be 0 if the alpha feature gate
  /// HPAScaleToZero is enabled and at least one Object or External metric is configured. Scaling is
  /// active as long as at least one metric value is available.
  std::optional<std::int32_t> min_replicas;
  /// reference to scaled resource; horizontal pod autoscaler will learn the current resource
  /// consumption and will set the desired number of pods by using its Scale subresource.
  CrossVersionObjectReference scale_target_ref;
  /// targetCPUUtilizationPercentage is the target average CPU utilization (represented as a
  /// percentage of requested CPU) over all the pods; if not specified the default autoscaling
  /// policy will be used.
  std::optional<std::int32_t> target_cpu_utilization_percentage;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const HorizontalPodAutoscalerSpec&) const = default;
};

/// current status of a horizontal pod autoscaler
struct HorizontalPodAutoscalerStatus {
  /// currentCPUUtilizationPercentage is the current average CPU utilization over all pods,
  /// represented as a percentage of requested CPU, e.g. 70 means that an average pod is using now
  /// 70% of its requested CPU.
  std::optional<std::int32_t> current_cpu_utilization_percentage;
  /// currentReplicas is the current number of replicas of pods managed by this autoscaler.
  std::int32_t current_replicas = 0;
  /// desiredReplicas is the desired number of replicas of pods managed by this autoscaler.
  std::int32_t desired_replicas = 0;
  /// lastScaleTime is the last time the HorizontalPodAutoscaler scaled the number of pods; used by
  /// the autoscaler to control how often the number of pods is changed.
  std::optional<stowage::Time> last_scale_time;
  /// observedGeneration is the most recent generation observed by this autoscaler.
  std::optional<std::int64_t> observed_generation;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const HorizontalPodAutoscalerStatus&) const = default;
};

/// configuration of a horizontal pod autoscaler.
struct HorizontalPodAutoscaler {
  stowage::ObjectMeta metadata;
  /// spec defines the behaviour of autoscaler. More info:
  /// https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#spec-and-status.
  HorizontalPodAutoscalerSpec spec;
  /// status is the current information about the autoscaler.
  HorizontalPodAutoscalerStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
  bool operator==(const HorizontalPodAutoscaler&) const = default;
};

}  // namespace stowage::k8s::autoscaling::v1
