// Written by `stowage generate`. Do not edit.
// clang-format off
#include <stowage/generated/autoscaling_v2.h>

namespace stowage::k8s::autoscaling::v2 {

void HPAScalingPolicy::Describe(stowage::Schema& schema) const {
  schema.Field("periodSeconds", period_seconds).Required();
  schema.Field("type", type).Required();
  schema.Field("value", value).Required();
}

void HPAScalingRules::Describe(stowage::Schema& schema) const {
  schema.Field("policies", policies);
  schema.Field("selectPolicy", select_policy);
  schema.Field("stabilizationWindowSeconds", stabilization_window_seconds);
  schema.Field("tolerance", tolerance);
}

void HorizontalPodAutoscalerBehavior::Describe(stowage::Schema& schema) const {
  schema.Field("scaleDown", scale_down);
  schema.Field("scaleUp", scale_up);
}

void MetricTarget::Describe(stowage::Schema& schema) const {
  schema.Field("averageUtilization", average_utilization);
  schema.Field("averageValue", average_value);
  schema.Field("type", type).Required();
  schema.Field("value", value);
}

void ContainerResourceMetricSource::Describe(stowage::Schema& schema) const {
  schema.Field("container", container).Required();
  schema.Field("name", name).Required();
  schema.Field("target", target).Required();
}

void MetricIdentifier::Describe(stowage::Schema& schema) const {
  schema.Field("name", name).Required();
  schema.Field("selector", selector);
}

void ExternalMetricSource::Describe(stowage::Schema& schema) const {
  schema.Field("metric", metric).Required();
  schema.Field("target", target).Required();
}

void CrossVersionObjectReference::Describe(stowage::Schema& schema) const {
  schema.Field("apiVersion", api_version);
  schema.Field("kind", kind).Required();
  schema.Field("name", name).Required();
}

void ObjectMetricSource::Describe(stowage::Schema& schema) const {
  schema.Field("describedObject", described_object).Required();
  schema.Field("metric", metric).Required();
  schema.Field("target", target).Required();
}

void PodsMetricSource::Describe(stowage::Schema& schema) const {
  schema.Field("metric", metric).Required();
  schema.Field("target", target).Required();
}

void ResourceMetricSource::Describe(stowage::Schema& schema) const {
  schema.Field("name", name).Required();
  schema.Field("target", target).Required();
}

void MetricSpec::Describe(stowage::Schema& schema) const {
  schema.Field("containerResource", container_resource);
  schema.Field("external", external);
  schema.Field("object", object);
  schema.Field("pods", pods);
  schema.Field("resource", resource);
  schema.Field("type", type).Required();
}

void HorizontalPodAutoscalerSpec::Describe(stowage::Schema& schema) const {
  schema.Field("behavior", behavior);
  schema.Field("maxReplicas", max_replicas).Required();
  schema.Field("metrics", metrics);
  schema.Field("minReplicas", min_replicas);
  schema.Field("scaleTargetRef", scale_target_ref).Required();
}

void HorizontalPodAutoscalerCondition::Describe(stowage::Schema& schema) const {
  schema.Field("lastTransitionTime", last_transition_time);
  schema.Field("message", message);
  schema.Field("reason", reason);
  schema.Field("status", status).Required();
  schema.Field("type", type).Required();
}

void MetricValueStatus::Describe(stowage::Schema& schema) const {
  schema.Field("averageUtilization", average_utilization);
  schema.Field("averageValue", average_value);
  schema.Field("value", value);
}

void ContainerResourceMetricStatus::Describe(stowage::Schema& schema) const {
  schema.Field("container", container).Required();
  schema.Field("current", current).Required();
  schema.Field("name", name).Required();
}

void ExternalMetricStatus::Describe(stowage::Schema& schema) const {
  schema.Field("current", current).Required();
  schema.Field("metric", metric).Required();
}

void ObjectMetricStatus::Describe(stowage::Schema& schema) const {
  schema.Field("current", current).Required();
  schema.Field("describedObject", described_object).Required();
  schema.Field("metric", metric).Required();
}

void PodsMetricStatus::Describe(stowage::Schema& schema) const {
  schema.Field("current", current).Required();
  schema.Field("metric", metric).Required();
}

void ResourceMetricStatus::Describe(stowage::Schema& schema) const {
  schema.Field("current", current).Required();
  schema.Field("name", name).Required();
}

void MetricStatus::Describe(stowage::Schema& schema) const {
  schema.Field("containerResource", container_resource);
  schema.Field("external", external);
  schema.Field("object", object);
  schema.Field("pods", pods);
  schema.Field("resource", resource);
  schema.Field("type", type).Required();
}

void HorizontalPodAutoscalerStatus::Describe(stowage::Schema& schema) const {
  schema.Field("conditions", conditions);
  schema.Field("currentMetrics", current_metrics);
  schema.Field("currentReplicas", current_replicas);
  schema.Field("desiredReplicas", desired_replicas).Required();
  schema.Field("lastScaleTime", last_scale_time);
  schema.Field("observedGeneration", observed_generation);
}

stowage::Resource HorizontalPodAutoscaler::Kind() {
  return {"autoscaling/v2", "HorizontalPodAutoscaler", "horizontalpodautoscalers", stowage::Scope::kNamespaced, {}};
}

void HorizontalPodAutoscaler::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec);
  schema.Field("status", status);
}

}  // namespace stowage::k8s::autoscaling::v2
