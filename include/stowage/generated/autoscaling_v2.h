// Written by `stowage generate`. Do not edit.
// clang-format off
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <stowage/object.h>
#include <stowage/generated/meta_v1.h>

namespace stowage::k8s::autoscaling::v2 {

struct HPAScalingPolicy {
  std::int32_t period_seconds = 0;
  std::string type;
  std::int32_t value = 0;

  void Describe(stowage::Schema& schema) const;
};

struct HPAScalingRules {
  std::vector<HPAScalingPolicy> policies;
  std::optional<std::string> select_policy;
  std::optional<std::int32_t> stabilization_window_seconds;
  std::optional<stowage::Quantity> tolerance;

  void Describe(stowage::Schema& schema) const;
};

struct HorizontalPodAutoscalerBehavior {
  stowage::Boxed<HPAScalingRules> scale_down;
  stowage::Boxed<HPAScalingRules> scale_up;

  void Describe(stowage::Schema& schema) const;
};

struct MetricTarget {
  std::optional<std::int32_t> average_utilization;
  std::optional<stowage::Quantity> average_value;
  std::string type;
  std::optional<stowage::Quantity> value;

  void Describe(stowage::Schema& schema) const;
};

struct ContainerResourceMetricSource {
  std::string container;
  std::string name;
  MetricTarget target;

  void Describe(stowage::Schema& schema) const;
};

struct MetricIdentifier {
  std::string name;
  stowage::Boxed<meta::v1::LabelSelector> selector;

  void Describe(stowage::Schema& schema) const;
};

struct ExternalMetricSource {
  MetricIdentifier metric;
  MetricTarget target;

  void Describe(stowage::Schema& schema) const;
};

struct CrossVersionObjectReference {
  std::optional<std::string> api_version;
  std::string kind;
  std::string name;

  void Describe(stowage::Schema& schema) const;
};

struct ObjectMetricSource {
  CrossVersionObjectReference described_object;
  MetricIdentifier metric;
  MetricTarget target;

  void Describe(stowage::Schema& schema) const;
};

struct PodsMetricSource {
  MetricIdentifier metric;
  MetricTarget target;

  void Describe(stowage::Schema& schema) const;
};

struct ResourceMetricSource {
  std::string name;
  MetricTarget target;

  void Describe(stowage::Schema& schema) const;
};

struct MetricSpec {
  stowage::Boxed<ContainerResourceMetricSource> container_resource;
  stowage::Boxed<ExternalMetricSource> external;
  stowage::Boxed<ObjectMetricSource> object;
  stowage::Boxed<PodsMetricSource> pods;
  stowage::Boxed<ResourceMetricSource> resource;
  std::string type;

  void Describe(stowage::Schema& schema) const;
};

struct HorizontalPodAutoscalerSpec {
  stowage::Boxed<HorizontalPodAutoscalerBehavior> behavior;
  std::int32_t max_replicas = 0;
  std::vector<MetricSpec> metrics;
  std::optional<std::int32_t> min_replicas;
  CrossVersionObjectReference scale_target_ref;

  void Describe(stowage::Schema& schema) const;
};

struct HorizontalPodAutoscalerCondition {
  std::optional<stowage::Time> last_transition_time;
  std::optional<std::string> message;
  std::optional<std::string> reason;
  std::string status;
  std::string type;

  void Describe(stowage::Schema& schema) const;
};

struct MetricValueStatus {
  std::optional<std::int32_t> average_utilization;
  std::optional<stowage::Quantity> average_value;
  std::optional<stowage::Quantity> value;

  void Describe(stowage::Schema& schema) const;
};

struct ContainerResourceMetricStatus {
  std::string container;
  MetricValueStatus current;
  std::string name;

  void Describe(stowage::Schema& schema) const;
};

struct ExternalMetricStatus {
  MetricValueStatus current;
  MetricIdentifier metric;

  void Describe(stowage::Schema& schema) const;
};

struct ObjectMetricStatus {
  MetricValueStatus current;
  CrossVersionObjectReference described_object;
  MetricIdentifier metric;

  void Describe(stowage::Schema& schema) const;
};

struct PodsMetricStatus {
  MetricValueStatus current;
  MetricIdentifier metric;

  void Describe(stowage::Schema& schema) const;
};

struct ResourceMetricStatus {
  MetricValueStatus current;
  std::string name;

  void Describe(stowage::Schema& schema) const;
};

struct MetricStatus {
  stowage::Boxed<ContainerResourceMetricStatus> container_resource;
  stowage::Boxed<ExternalMetricStatus> external;
  stowage::Boxed<ObjectMetricStatus> object;
  stowage::Boxed<PodsMetricStatus> pods;
  stowage::Boxed<ResourceMetricStatus> resource;
  std::string type;

  void Describe(stowage::Schema& schema) const;
};

struct HorizontalPodAutoscalerStatus {
  std::vector<HorizontalPodAutoscalerCondition> conditions;
  std::vector<MetricStatus> current_metrics;
  std::optional<std::int32_t> current_replicas;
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

}  // namespace stowage::k8s::autoscaling::v2
