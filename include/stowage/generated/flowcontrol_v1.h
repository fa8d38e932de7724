// Written by `stowage generate`. Do not edit.
// clang-format off
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <stowage/object.h>

namespace stowage::k8s::flowcontrol::v1 {

struct FlowDistinguisherMethod {
  std::string type;

  void Describe(stowage::Schema& schema) const;
};

struct PriorityLevelConfigurationReference {
  std::string name;

  void Describe(stowage::Schema& schema) const;
};

struct NonResourcePolicyRule {
  std::vector<std::string> non_resource_urls;
  std::vector<std::string> verbs;

  void Describe(stowage::Schema& schema) const;
};

struct ResourcePolicyRule {
  std::vector<std::string> api_groups;
  std::optional<bool> cluster_scope;
  std::vector<std::string> namespaces;
  std::vector<std::string> resources;
  std::vector<std::string> verbs;

  void Describe(stowage::Schema& schema) const;
};

struct GroupSubject {
  std::string name;

  void Describe(stowage::Schema& schema) const;
};

struct ServiceAccountSubject {
  std::string name;
  std::string namespace_;

  void Describe(stowage::Schema& schema) const;
};

struct UserSubject {
  std::string name;

  void Describe(stowage::Schema& schema) const;
};

struct Subject {
  stowage::Boxed<GroupSubject> group;
  std::string kind;
  stowage::Boxed<ServiceAccountSubject> service_account;
  stowage::Boxed<UserSubject> user;

  void Describe(stowage::Schema& schema) const;
};

struct PolicyRulesWithSubjects {
  std::vector<NonResourcePolicyRule> non_resource_rules;
  std::vector<ResourcePolicyRule> resource_rules;
  std::vector<Subject> subjects;

  void Describe(stowage::Schema& schema) const;
};

struct FlowSchemaSpec {
  stowage::Boxed<FlowDistinguisherMethod> distinguisher_method;
  std::optional<std::int32_t> matching_precedence;
  PriorityLevelConfigurationReference priority_level_configuration;
  std::vector<PolicyRulesWithSubjects> rules;

  void Describe(stowage::Schema& schema) const;
};

struct FlowSchemaCondition {
  std::optional<stowage::Time> last_transition_time;
  std::optional<std::string> message;
  std::optional<std::string> reason;
  std::optional<std::string> status;
  std::optional<std::string> type;

  void Describe(stowage::Schema& schema) const;
};

struct FlowSchemaStatus {
  std::vector<FlowSchemaCondition> conditions;

  void Describe(stowage::Schema& schema) const;
};

struct FlowSchema {
  stowage::ObjectMeta metadata;
  FlowSchemaSpec spec;
  FlowSchemaStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct ExemptPriorityLevelConfiguration {
  std::optional<std::int32_t> lendable_percent;
  std::optional<std::int32_t> nominal_concurrency_shares;

  void Describe(stowage::Schema& schema) const;
};

struct QueuingConfiguration {
  std::optional<std::int32_t> hand_size;
  std::optional<std::int32_t> queue_length_limit;
  std::optional<std::int32_t> queues;

  void Describe(stowage::Schema& schema) const;
};

struct LimitResponse {
  stowage::Boxed<QueuingConfiguration> queuing;
  std::string type;

  void Describe(stowage::Schema& schema) const;
};

struct LimitedPriorityLevelConfiguration {
  std::optional<std::int32_t> borrowing_limit_percent;
  std::optional<std::int32_t> lendable_percent;
  LimitResponse limit_response;
  std::optional<std::int32_t> nominal_concurrency_shares;

  void Describe(stowage::Schema& schema) const;
};

struct PriorityLevelConfigurationSpec {
  stowage::Boxed<ExemptPriorityLevelConfiguration> exempt;
  stowage::Boxed<LimitedPriorityLevelConfiguration> limited;
  std::string type;

  void Describe(stowage::Schema& schema) const;
};

struct PriorityLevelConfigurationCondition {
  std::optional<stowage::Time> last_transition_time;
  std::optional<std::string> message;
  std::optional<std::string> reason;
  std::optional<std::string> status;
  std::optional<std::string> type;

  void Describe(stowage::Schema& schema) const;
};

struct PriorityLevelConfigurationStatus {
  std::vector<PriorityLevelConfigurationCondition> conditions;

  void Describe(stowage::Schema& schema) const;
};

struct PriorityLevelConfiguration {
  stowage::ObjectMeta metadata;
  PriorityLevelConfigurationSpec spec;
  PriorityLevelConfigurationStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

}  // namespace stowage::k8s::flowcontrol::v1
