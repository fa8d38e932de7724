// Written by `stowage generate`. Do not edit.
// clang-format off
#include <stowage/generated/policy_v1.h>

namespace stowage::k8s::policy::v1 {

void PodDisruptionBudgetSpec::Describe(stowage::Schema& schema) const {
  schema.Field("maxUnavailable", max_unavailable);
  schema.Field("minAvailable", min_available);
  schema.Field("selector", selector);
  schema.Field("unhealthyPodEvictionPolicy", unhealthy_pod_eviction_policy);
}

void PodDisruptionBudgetStatus::Describe(stowage::Schema& schema) const {
  schema.Field("conditions", conditions);
  schema.Field("currentHealthy", current_healthy).Required();
  schema.Field("desiredHealthy", desired_healthy).Required();
  schema.Field("disruptedPods", disrupted_pods);
  schema.Field("disruptionsAllowed", disruptions_allowed).Required();
  schema.Field("expectedPods", expected_pods).Required();
  schema.Field("observedGeneration", observed_generation);
}

stowage::Resource PodDisruptionBudget::Kind() {
  return {"policy/v1", "PodDisruptionBudget", "poddisruptionbudgets", stowage::Scope::kNamespaced, {}};
}

void PodDisruptionBudget::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec);
  schema.Field("status", status);
}

}  // namespace stowage::k8s::policy::v1
