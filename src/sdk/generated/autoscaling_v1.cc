// Written by `stowage generate`. Do not edit.
// clang-format off
#include <stowage/generated/autoscaling_v1.h>

namespace stowage::k8s::autoscaling::v1 {

void CrossVersionObjectReference::Describe(stowage::Schema& schema) const {
  schema.Field("apiVersion", api_version);
  schema.Field("kind", kind).Required();
  schema.Field("name", name).Required();
}

void HorizontalPodAutoscalerSpec::Describe(stowage::Schema& schema) const {
  schema.Field("maxReplicas", max_replicas).Required();
  schema.Field("minReplicas", min_replicas);
  schema.Field("scaleTargetRef", scale_target_ref).Required();
  schema.Field("targetCPUUtilizationPercentage", target_cpu_utilization_percentage);
}

void HorizontalPodAutoscalerStatus::Describe(stowage::Schema& schema) const {
  schema.Field("currentCPUUtilizationPercentage", current_cpu_utilization_percentage);
  schema.Field("currentReplicas", current_replicas).Required();
  schema.Field("desiredReplicas", desired_replicas).Required();
  schema.Field("lastScaleTime", last_scale_time);
  schema.Field("observedGeneration", observed_generation);
}

stowage::Resource HorizontalPodAutoscaler::Kind() {
  return {"autoscaling/v1", "HorizontalPodAutoscaler", "horizontalpodautoscalers", stowage::Scope::kNamespaced, {}};
}

void HorizontalPodAutoscaler::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec);
  schema.Field("status", status);
}

}  // namespace stowage::k8s::autoscaling::v1
