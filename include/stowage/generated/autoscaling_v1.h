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

struct CrossVersionObjectReference {
  std::optional<std::string> api_version;
  std::string kind;
  std::string name;

  void Describe(stowage::Schema& schema) const;
};

struct HorizontalPodAutoscalerSpec {
  std::int32_t max_replicas = 0;
  std::optional<std::int32_t> min_replicas;
  CrossVersionObjectReference scale_target_ref;
  std::optional<std::int32_t> target_cpu_utilization_percentage;

  void Describe(stowage::Schema& schema) const;
};

struct HorizontalPodAutoscalerStatus {
  std::optional<std::int32_t> current_cpu_utilization_percentage;
  std::int32_t current_replicas = 0;
  std::int32_t desired_replicas = 0;
  std::optional<stowage::Time> last_scale_time;
  std::optional<std::int64_t> observed_generation;

  void Describe(stowage::Schema& schema) const;
};

struct HorizontalPodAutoscaler {
  stowage::ObjectMeta metadata;
  HorizontalPodAutoscalerSpec spec;
  HorizontalPodAutoscalerStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

}  // namespace stowage::k8s::autoscaling::v1
