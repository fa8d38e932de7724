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

namespace stowage::k8s::admissionregistration::v1 {

struct ServiceReference {
  std::string name;
  std::string namespace_;
  std::optional<std::string> path;
  std::optional<std::int32_t> port;

  void Describe(stowage::Schema& schema) const;
};

struct WebhookClientConfig {
  std::optional<stowage::Bytes> ca_bundle;
  stowage::Boxed<ServiceReference> service;
  std::optional<std::string> url;

  void Describe(stowage::Schema& schema) const;
};

struct MatchCondition {
  std::string expression;
  std::string name;

  void Describe(stowage::Schema& schema) const;
};

struct RuleWithOperations {
  std::vector<std::string> api_groups;
  std::vector<std::string> api_versions;
  std::vector<std::string> operations;
  std::vector<std::string> resources;
  std::optional<std::string> scope;

  void Describe(stowage::Schema& schema) const;
};

struct MutatingWebhook {
  std::vector<std::string> admission_review_versions;
  WebhookClientConfig client_config;
  std::optional<std::string> failure_policy;
  std::vector<MatchCondition> match_conditions;
  std::optional<std::string> match_policy;
  std::string name;
  stowage::Boxed<meta::v1::LabelSelector> namespace_selector;
  stowage::Boxed<meta::v1::LabelSelector> object_selector;
  std::optional<std::string> reinvocation_policy;
  std::vector<RuleWithOperations> rules;
  std::string side_effects;
  std::optional<std::int32_t> timeout_seconds;

  void Describe(stowage::Schema& schema) const;
};

struct MutatingWebhookConfiguration {
  stowage::ObjectMeta metadata;
  std::vector<MutatingWebhook> webhooks;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct AuditAnnotation {
  std::string key;
  std::string value_expression;

  void Describe(stowage::Schema& schema) const;
};

struct NamedRuleWithOperations {
  std::vector<std::string> api_groups;
  std::vector<std::string> api_versions;
  std::vector<std::string> operations;
  std::vector<std::string> resource_names;
  std::vector<std::string> resources;
  std::optional<std::string> scope;

  void Describe(stowage::Schema& schema) const;
};

struct MatchResources {
  std::vector<NamedRuleWithOperations> exclude_resource_rules;
  std::optional<std::string> match_policy;
  stowage::Boxed<meta::v1::LabelSelector> namespace_selector;
  stowage::Boxed<meta::v1::LabelSelector> object_selector;
  std::vector<NamedRuleWithOperations> resource_rules;

  void Describe(stowage::Schema& schema) const;
};

struct ParamKind {
  std::optional<std::string> api_version;
  std::optional<std::string> kind;

  void Describe(stowage::Schema& schema) const;
};

struct Validation {
  std::string expression;
  std::optional<std::string> message;
  std::optional<std::string> message_expression;
  std::optional<std::string> reason;

  void Describe(stowage::Schema& schema) const;
};

struct Variable {
  std::string expression;
  std::string name;

  void Describe(stowage::Schema& schema) const;
};

struct ValidatingAdmissionPolicySpec {
  std::vector<AuditAnnotation> audit_annotations;
  std::optional<std::string> failure_policy;
  std::vector<MatchCondition> match_conditions;
  stowage::Boxed<MatchResources> match_constraints;
  stowage::Boxed<ParamKind> param_kind;
  std::vector<Validation> validations;
  std::vector<Variable> variables;

  void Describe(stowage::Schema& schema) const;
};

struct ExpressionWarning {
  std::string field_ref;
  std::string warning;

  void Describe(stowage::Schema& schema) const;
};

struct TypeChecking {
  std::vector<ExpressionWarning> expression_warnings;

  void Describe(stowage::Schema& schema) const;
};

struct ValidatingAdmissionPolicyStatus {
  std::vector<stowage::Condition> conditions;
  std::optional<std::int64_t> observed_generation;
  stowage::Boxed<TypeChecking> type_checking;

  void Describe(stowage::Schema& schema) const;
};

struct ValidatingAdmissionPolicy {
  stowage::ObjectMeta metadata;
  ValidatingAdmissionPolicySpec spec;
  ValidatingAdmissionPolicyStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct ParamRef {
  std::optional<std::string> name;
  std::optional<std::string> namespace_;
  std::optional<std::string> parameter_not_found_action;
  stowage::Boxed<meta::v1::LabelSelector> selector;

  void Describe(stowage::Schema& schema) const;
};

struct ValidatingAdmissionPolicyBindingSpec {
  stowage::Boxed<MatchResources> match_resources;
  stowage::Boxed<ParamRef> param_ref;
  std::optional<std::string> policy_name;
  std::vector<std::string> validation_actions;

  void Describe(stowage::Schema& schema) const;
};

struct ValidatingAdmissionPolicyBinding {
  stowage::ObjectMeta metadata;
  ValidatingAdmissionPolicyBindingSpec spec;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct ValidatingWebhook {
  std::vector<std::string> admission_review_versions;
  WebhookClientConfig client_config;
  std::optional<std::string> failure_policy;
  std::vector<MatchCondition> match_conditions;
  std::optional<std::string> match_policy;
  std::string name;
  stowage::Boxed<meta::v1::LabelSelector> namespace_selector;
  stowage::Boxed<meta::v1::LabelSelector> object_selector;
  std::vector<RuleWithOperations> rules;
  std::string side_effects;
  std::optional<std::int32_t> timeout_seconds;

  void Describe(stowage::Schema& schema) const;
};

struct ValidatingWebhookConfiguration {
  stowage::ObjectMeta metadata;
  std::vector<ValidatingWebhook> webhooks;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

}  // namespace stowage::k8s::admissionregistration::v1
