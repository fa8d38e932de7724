// Written by `stowage generate`. Do not edit.
// clang-format off
#include <stowage/generated/flowcontrol_v1.h>

namespace stowage::k8s::flowcontrol::v1 {

void FlowDistinguisherMethod::Describe(stowage::Schema& schema) const {
  schema.Field("type", type).Required();
}

void PriorityLevelConfigurationReference::Describe(stowage::Schema& schema) const {
  schema.Field("name", name).Required();
}

void NonResourcePolicyRule::Describe(stowage::Schema& schema) const {
  schema.Field("nonResourceURLs", non_resource_urls).Required();
  schema.Field("verbs", verbs).Required();
}

void ResourcePolicyRule::Describe(stowage::Schema& schema) const {
  schema.Field("apiGroups", api_groups).Required();
  schema.Field("clusterScope", cluster_scope);
  schema.Field("namespaces", namespaces);
  schema.Field("resources", resources).Required();
  schema.Field("verbs", verbs).Required();
}

void GroupSubject::Describe(stowage::Schema& schema) const {
  schema.Field("name", name).Required();
}

void ServiceAccountSubject::Describe(stowage::Schema& schema) const {
  schema.Field("name", name).Required();
  schema.Field("namespace", namespace_).Required();
}

void UserSubject::Describe(stowage::Schema& schema) const {
  schema.Field("name", name).Required();
}

void Subject::Describe(stowage::Schema& schema) const {
  schema.Field("group", group);
  schema.Field("kind", kind).Required();
  schema.Field("serviceAccount", service_account);
  schema.Field("user", user);
}

void PolicyRulesWithSubjects::Describe(stowage::Schema& schema) const {
  schema.Field("nonResourceRules", non_resource_rules);
  schema.Field("resourceRules", resource_rules);
  schema.Field("subjects", subjects).Required();
}

void FlowSchemaSpec::Describe(stowage::Schema& schema) const {
  schema.Field("distinguisherMethod", distinguisher_method);
  schema.Field("matchingPrecedence", matching_precedence);
  schema.Field("priorityLevelConfiguration", priority_level_configuration).Required();
  schema.Field("rules", rules);
}

void FlowSchemaCondition::Describe(stowage::Schema& schema) const {
  schema.Field("lastTransitionTime", last_transition_time);
  schema.Field("message", message);
  schema.Field("reason", reason);
  schema.Field("status", status);
  schema.Field("type", type);
}

void FlowSchemaStatus::Describe(stowage::Schema& schema) const {
  schema.Field("conditions", conditions);
}

stowage::Resource FlowSchema::Kind() {
  return {"flowcontrol.apiserver.k8s.io/v1", "FlowSchema", "flowschemas", stowage::Scope::kCluster, {}};
}

void FlowSchema::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec);
  schema.Field("status", status);
}

void ExemptPriorityLevelConfiguration::Describe(stowage::Schema& schema) const {
  schema.Field("lendablePercent", lendable_percent);
  schema.Field("nominalConcurrencyShares", nominal_concurrency_shares);
}

void QueuingConfiguration::Describe(stowage::Schema& schema) const {
  schema.Field("handSize", hand_size);
  schema.Field("queueLengthLimit", queue_length_limit);
  schema.Field("queues", queues);
}

void LimitResponse::Describe(stowage::Schema& schema) const {
  schema.Field("queuing", queuing);
  schema.Field("type", type).Required();
}

void LimitedPriorityLevelConfiguration::Describe(stowage::Schema& schema) const {
  schema.Field("borrowingLimitPercent", borrowing_limit_percent);
  schema.Field("lendablePercent", lendable_percent);
  schema.Field("limitResponse", limit_response);
  schema.Field("nominalConcurrencyShares", nominal_concurrency_shares);
}

void PriorityLevelConfigurationSpec::Describe(stowage::Schema& schema) const {
  schema.Field("exempt", exempt);
  schema.Field("limited", limited);
  schema.Field("type", type).Required();
}

void PriorityLevelConfigurationCondition::Describe(stowage::Schema& schema) const {
  schema.Field("lastTransitionTime", last_transition_time);
  schema.Field("message", message);
  schema.Field("reason", reason);
  schema.Field("status", status);
  schema.Field("type", type);
}

void PriorityLevelConfigurationStatus::Describe(stowage::Schema& schema) const {
  schema.Field("conditions", conditions);
}

stowage::Resource PriorityLevelConfiguration::Kind() {
  return {"flowcontrol.apiserver.k8s.io/v1", "PriorityLevelConfiguration", "prioritylevelconfigurations", stowage::Scope::kCluster, {}};
}

void PriorityLevelConfiguration::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec);
  schema.Field("status", status);
}

}  // namespace stowage::k8s::flowcontrol::v1
