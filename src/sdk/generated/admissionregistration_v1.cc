// Written by `stowage generate`. Do not edit.
// clang-format off
#include <stowage/generated/admissionregistration_v1.h>

namespace stowage::k8s::admissionregistration::v1 {

void ServiceReference::Describe(stowage::Schema& schema) const {
  schema.Field("name", name).Required();
  schema.Field("namespace", namespace_).Required();
  schema.Field("path", path);
  schema.Field("port", port);
}

void WebhookClientConfig::Describe(stowage::Schema& schema) const {
  schema.Field("caBundle", ca_bundle);
  schema.Field("service", service);
  schema.Field("url", url);
}

void MatchCondition::Describe(stowage::Schema& schema) const {
  schema.Field("expression", expression).Required();
  schema.Field("name", name).Required();
}

void RuleWithOperations::Describe(stowage::Schema& schema) const {
  schema.Field("apiGroups", api_groups);
  schema.Field("apiVersions", api_versions);
  schema.Field("operations", operations);
  schema.Field("resources", resources);
  schema.Field("scope", scope);
}

void MutatingWebhook::Describe(stowage::Schema& schema) const {
  schema.Field("admissionReviewVersions", admission_review_versions).Required();
  schema.Field("clientConfig", client_config).Required();
  schema.Field("failurePolicy", failure_policy);
  schema.Field("matchConditions", match_conditions);
  schema.Field("matchPolicy", match_policy);
  schema.Field("name", name).Required();
  schema.Field("namespaceSelector", namespace_selector);
  schema.Field("objectSelector", object_selector);
  schema.Field("reinvocationPolicy", reinvocation_policy);
  schema.Field("rules", rules);
  schema.Field("sideEffects", side_effects).Required();
  schema.Field("timeoutSeconds", timeout_seconds);
}

stowage::Resource MutatingWebhookConfiguration::Kind() {
  return {"admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", "mutatingwebhookconfigurations", stowage::Scope::kCluster, {}};
}

void MutatingWebhookConfiguration::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("webhooks", webhooks);
}

void AuditAnnotation::Describe(stowage::Schema& schema) const {
  schema.Field("key", key).Required();
  schema.Field("valueExpression", value_expression).Required();
}

void NamedRuleWithOperations::Describe(stowage::Schema& schema) const {
  schema.Field("apiGroups", api_groups);
  schema.Field("apiVersions", api_versions);
  schema.Field("operations", operations);
  schema.Field("resourceNames", resource_names);
  schema.Field("resources", resources);
  schema.Field("scope", scope);
}

void MatchResources::Describe(stowage::Schema& schema) const {
  schema.Field("excludeResourceRules", exclude_resource_rules);
  schema.Field("matchPolicy", match_policy);
  schema.Field("namespaceSelector", namespace_selector);
  schema.Field("objectSelector", object_selector);
  schema.Field("resourceRules", resource_rules);
}

void ParamKind::Describe(stowage::Schema& schema) const {
  schema.Field("apiVersion", api_version);
  schema.Field("kind", kind);
}

void Validation::Describe(stowage::Schema& schema) const {
  schema.Field("expression", expression).Required();
  schema.Field("message", message);
  schema.Field("messageExpression", message_expression);
  schema.Field("reason", reason);
}

void Variable::Describe(stowage::Schema& schema) const {
  schema.Field("expression", expression).Required();
  schema.Field("name", name).Required();
}

void ValidatingAdmissionPolicySpec::Describe(stowage::Schema& schema) const {
  schema.Field("auditAnnotations", audit_annotations);
  schema.Field("failurePolicy", failure_policy);
  schema.Field("matchConditions", match_conditions);
  schema.Field("matchConstraints", match_constraints);
  schema.Field("paramKind", param_kind);
  schema.Field("validations", validations);
  schema.Field("variables", variables);
}

void ExpressionWarning::Describe(stowage::Schema& schema) const {
  schema.Field("fieldRef", field_ref).Required();
  schema.Field("warning", warning).Required();
}

void TypeChecking::Describe(stowage::Schema& schema) const {
  schema.Field("expressionWarnings", expression_warnings);
}

void ValidatingAdmissionPolicyStatus::Describe(stowage::Schema& schema) const {
  schema.Field("conditions", conditions);
  schema.Field("observedGeneration", observed_generation);
  schema.Field("typeChecking", type_checking);
}

stowage::Resource ValidatingAdmissionPolicy::Kind() {
  return {"admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy", "validatingadmissionpolicies", stowage::Scope::kCluster, {}};
}

void ValidatingAdmissionPolicy::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec);
  schema.Field("status", status);
}

void ParamRef::Describe(stowage::Schema& schema) const {
  schema.Field("name", name);
  schema.Field("namespace", namespace_);
  schema.Field("parameterNotFoundAction", parameter_not_found_action);
  schema.Field("selector", selector);
}

void ValidatingAdmissionPolicyBindingSpec::Describe(stowage::Schema& schema) const {
  schema.Field("matchResources", match_resources);
  schema.Field("paramRef", param_ref);
  schema.Field("policyName", policy_name);
  schema.Field("validationActions", validation_actions);
}

stowage::Resource ValidatingAdmissionPolicyBinding::Kind() {
  return {"admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicyBinding", "validatingadmissionpolicybindings", stowage::Scope::kCluster, {}};
}

void ValidatingAdmissionPolicyBinding::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec);
}

void ValidatingWebhook::Describe(stowage::Schema& schema) const {
  schema.Field("admissionReviewVersions", admission_review_versions).Required();
  schema.Field("clientConfig", client_config).Required();
  schema.Field("failurePolicy", failure_policy);
  schema.Field("matchConditions", match_conditions);
  schema.Field("matchPolicy", match_policy);
  schema.Field("name", name).Required();
  schema.Field("namespaceSelector", namespace_selector);
  schema.Field("objectSelector", object_selector);
  schema.Field("rules", rules);
  schema.Field("sideEffects", side_effects).Required();
  schema.Field("timeoutSeconds", timeout_seconds);
}

stowage::Resource ValidatingWebhookConfiguration::Kind() {
  return {"admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "validatingwebhookconfigurations", stowage::Scope::kCluster, {}};
}

void ValidatingWebhookConfiguration::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("webhooks", webhooks);
}

}  // namespace stowage::k8s::admissionregistration::v1
