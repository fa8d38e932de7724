// Written by `stowage generate`. Do not edit.
// clang-format off
#include <stowage/generated/apps_v1.h>

namespace stowage::k8s::apps::v1 {

stowage::Resource ControllerRevision::Kind() {
  return {"apps/v1", "ControllerRevision", "controllerrevisions", stowage::Scope::kNamespaced, {}};
}

void ControllerRevision::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("data", data);
  schema.Field("revision", revision).Required();
}

void RollingUpdateDaemonSet::Describe(stowage::Schema& schema) const {
  schema.Field("maxSurge", max_surge);
  schema.Field("maxUnavailable", max_unavailable);
}

void DaemonSetUpdateStrategy::Describe(stowage::Schema& schema) const {
  schema.Field("rollingUpdate", rolling_update);
  schema.Field("type", type);
}

void DaemonSetSpec::Describe(stowage::Schema& schema) const {
  schema.Field("minReadySeconds", min_ready_seconds);
  schema.Field("revisionHistoryLimit", revision_history_limit);
  schema.Field("selector", selector).Required();
  schema.Field("template", template_).Required();
  schema.Field("updateStrategy", update_strategy);
}

void DaemonSetCondition::Describe(stowage::Schema& schema) const {
  schema.Field("lastTransitionTime", last_transition_time);
  schema.Field("message", message);
  schema.Field("reason", reason);
  schema.Field("status", status).Required();
  schema.Field("type", type).Required();
}

void DaemonSetStatus::Describe(stowage::Schema& schema) const {
  schema.Field("collisionCount", collision_count);
  schema.Field("conditions", conditions);
  schema.Field("currentNumberScheduled", current_number_scheduled).Required();
  schema.Field("desiredNumberScheduled", desired_number_scheduled).Required();
  schema.Field("numberAvailable", number_available);
  schema.Field("numberMisscheduled", number_misscheduled).Required();
  schema.Field("numberReady", number_ready).Required();
  schema.Field("numberUnavailable", number_unavailable);
  schema.Field("observedGeneration", observed_generation);
  schema.Field("updatedNumberScheduled", updated_number_scheduled);
}

stowage::Resource DaemonSet::Kind() {
  return {"apps/v1", "DaemonSet", "daemonsets", stowage::Scope::kNamespaced, {}};
}

void DaemonSet::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec);
  schema.Field("status", status);
}

void RollingUpdateDeployment::Describe(stowage::Schema& schema) const {
  schema.Field("maxSurge", max_surge);
  schema.Field("maxUnavailable", max_unavailable);
}

void DeploymentStrategy::Describe(stowage::Schema& schema) const {
  schema.Field("rollingUpdate", rolling_update);
  schema.Field("type", type);
}

void DeploymentSpec::Describe(stowage::Schema& schema) const {
  schema.Field("minReadySeconds", min_ready_seconds);
  schema.Field("paused", paused);
  schema.Field("progressDeadlineSeconds", progress_deadline_seconds);
  schema.Field("replicas", replicas);
  schema.Field("revisionHistoryLimit", revision_history_limit);
  schema.Field("selector", selector).Required();
  schema.Field("strategy", strategy);
  schema.Field("template", template_).Required();
}

void DeploymentCondition::Describe(stowage::Schema& schema) const {
  schema.Field("lastTransitionTime", last_transition_time);
  schema.Field("lastUpdateTime", last_update_time);
  schema.Field("message", message);
  schema.Field("reason", reason);
  schema.Field("status", status).Required();
  schema.Field("type", type).Required();
}

void DeploymentStatus::Describe(stowage::Schema& schema) const {
  schema.Field("availableReplicas", available_replicas);
  schema.Field("collisionCount", collision_count);
  schema.Field("conditions", conditions);
  schema.Field("observedGeneration", observed_generation);
  schema.Field("readyReplicas", ready_replicas);
  schema.Field("replicas", replicas);
  schema.Field("terminatingReplicas", terminating_replicas);
  schema.Field("unavailableReplicas", unavailable_replicas);
  schema.Field("updatedReplicas", updated_replicas);
}

stowage::Resource Deployment::Kind() {
  return {"apps/v1", "Deployment", "deployments", stowage::Scope::kNamespaced, {}};
}

void Deployment::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec);
  schema.Field("status", status);
}

void ReplicaSetSpec::Describe(stowage::Schema& schema) const {
  schema.Field("minReadySeconds", min_ready_seconds);
  schema.Field("replicas", replicas);
  schema.Field("selector", selector).Required();
  schema.Field("template", template_);
}

void ReplicaSetCondition::Describe(stowage::Schema& schema) const {
  schema.Field("lastTransitionTime", last_transition_time);
  schema.Field("message", message);
  schema.Field("reason", reason);
  schema.Field("status", status).Required();
  schema.Field("type", type).Required();
}

void ReplicaSetStatus::Describe(stowage::Schema& schema) const {
  schema.Field("availableReplicas", available_replicas);
  schema.Field("conditions", conditions);
  schema.Field("fullyLabeledReplicas", fully_labeled_replicas);
  schema.Field("observedGeneration", observed_generation);
  schema.Field("readyReplicas", ready_replicas);
  schema.Field("replicas", replicas).Required();
  schema.Field("terminatingReplicas", terminating_replicas);
}

stowage::Resource ReplicaSet::Kind() {
  return {"apps/v1", "ReplicaSet", "replicasets", stowage::Scope::kNamespaced, {}};
}

void ReplicaSet::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec);
  schema.Field("status", status);
}

void StatefulSetOrdinals::Describe(stowage::Schema& schema) const {
  schema.Field("start", start);
}

void StatefulSetPersistentVolumeClaimRetentionPolicy::Describe(stowage::Schema& schema) const {
  schema.Field("whenDeleted", when_deleted);
  schema.Field("whenScaled", when_scaled);
}

void RollingUpdateStatefulSetStrategy::Describe(stowage::Schema& schema) const {
  schema.Field("maxUnavailable", max_unavailable);
  schema.Field("partition", partition);
}

void StatefulSetUpdateStrategy::Describe(stowage::Schema& schema) const {
  schema.Field("rollingUpdate", rolling_update);
  schema.Field("type", type);
}

void StatefulSetSpec::Describe(stowage::Schema& schema) const {
  schema.Field("minReadySeconds", min_ready_seconds);
  schema.Field("ordinals", ordinals);
  schema.Field("persistentVolumeClaimRetentionPolicy", persistent_volume_claim_retention_policy);
  schema.Field("podManagementPolicy", pod_management_policy);
  schema.Field("replicas", replicas);
  schema.Field("revisionHistoryLimit", revision_history_limit);
  schema.Field("selector", selector).Required();
  schema.Field("serviceName", service_name);
  schema.Field("template", template_).Required();
  schema.Field("updateStrategy", update_strategy);
  schema.Field("volumeClaimTemplates", volume_claim_templates);
}

void StatefulSetCondition::Describe(stowage::Schema& schema) const {
  schema.Field("lastTransitionTime", last_transition_time);
  schema.Field("message", message);
  schema.Field("reason", reason);
  schema.Field("status", status).Required();
  schema.Field("type", type).Required();
}

void StatefulSetStatus::Describe(stowage::Schema& schema) const {
  schema.Field("availableReplicas", available_replicas);
  schema.Field("collisionCount", collision_count);
  schema.Field("conditions", conditions);
  schema.Field("currentReplicas", current_replicas);
  schema.Field("currentRevision", current_revision);
  schema.Field("observedGeneration", observed_generation);
  schema.Field("readyReplicas", ready_replicas);
  schema.Field("replicas", replicas).Required();
  schema.Field("updateRevision", update_revision);
  schema.Field("updatedReplicas", updated_replicas);
}

stowage::Resource StatefulSet::Kind() {
  return {"apps/v1", "StatefulSet", "statefulsets", stowage::Scope::kNamespaced, {}};
}

void StatefulSet::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec);
  schema.Field("status", status);
}

}  // namespace stowage::k8s::apps::v1
