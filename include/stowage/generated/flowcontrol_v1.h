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

/// FlowDistinguisherMethod specifies the method of a flow distinguisher.
struct FlowDistinguisherMethod {
  /// `type` is the type of flow distinguisher method The supported types are "ByUser" and
  /// "ByNamespace". Required.
  std::string type;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const FlowDistinguisherMethod&) const = default;
};

/// PriorityLevelConfigurationReference contains information that points to the "request-priority"
/// being used.
struct PriorityLevelConfigurationReference {
  /// `name` is the name of the priority level configuration being referenced Required.
  std::string name;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const PriorityLevelConfigurationReference&) const = default;
};

/// NonResourcePolicyRule is a predicate that matches non-resource requests according to their verb
/// and the target non-resource URL. A NonResourcePolicyRule matches a request if and only if both
/// (a) at least one member of verbs matches the request and (b) at least one member of
/// nonResourceURLs matches the request.
struct NonResourcePolicyRule {
  /// `nonResourceURLs` is a set of url prefixes that a user should have access to and may not be
  /// empty. For example:
  /// - "/healthz" is legal
  /// - "/hea*" is illegal
  /// - "/hea" is legal but matches nothing
  /// - "/hea/*" also matches nothing
  /// - "/healthz/*" matches all per-component health checks.
  /// "*" matches all non-resource urls. if it is present, it must be the only entry. Required.
  std::vector<std::string> non_resource_urls;
  /// `verbs` is a list of matching verbs and may not be empty. "*" matches all verbs. If it is
  /// present, it must be the only entry. Required.
  std::vector<std::string> verbs;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const NonResourcePolicyRule&) const = default;
};

/// ResourcePolicyRule is a predicate that matches some resource requests, testing the request's
/// verb and the target resource. A ResourcePolicyRule matches a resource request if and only if:
/// (a) at least one member of verbs matches the request, (b) at least one member of apiGroups
/// matches the request, (c) at least one member of resources matches the request, and (d) either
/// (d1) the request does not specify a namespace (i.e., `Namespace==""`) and clusterScope is true
/// or (d2) the request specifies a namespace and least one member of namespaces matches the
/// request's namespace.
struct ResourcePolicyRule {
  /// `apiGroups` is a list of matching API groups and may not be empty. "*" matches all API groups
  /// and, if present, must be the only entry. Required.
  std::vector<std::string> api_groups;
  /// `clusterScope` indicates whether to match requests that do not specify a namespace (which
  /// happens either because the resource is not namespaced or the request targets all namespaces).
  /// If this field is omitted or false then the `namespaces` field must contain a non-empty list.
  std::optional<bool> cluster_scope;
  /// `namespaces` is a list of target namespaces that restricts matches. A request that specifies a
  /// target namespace matches only if either (a) this list contains that target namespace or (b)
  /// this list contains "*". Note that "*" matches any specified namespace but does not match a
  /// request that _does not specify_ a namespace (see the `clusterScope` field for that). This list
  /// may be empty, but only if `clusterScope` is true.
  std::vector<std::string> namespaces;
  /// `resources` is a list of matching resources (i.e., lowercase and plural) with, if desired,
  /// subresource. For example, [ "services", "nodes/status" ]. This list may not be empty. "*"
  /// matches all resources and, if present, must be the only entry. Required.
  std::vector<std::string> resources;
  /// `verbs` is a list of matching verbs and may not be empty. "*" matches all verbs and, if
  /// present, must be the only entry. Required.
  std::vector<std::string> verbs;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const ResourcePolicyRule&) const = default;
};

/// GroupSubject holds detailed information for group-kind subject.
struct GroupSubject {
  /// name is the user group that matches, or "*" to match all user groups. See
  /// https://github.com/kubernetes/apiserver/blob/master/pkg/authentication/user/user.go for some
  /// well-known group names. Required.
  std::string name;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const GroupSubject&) const = default;
};

/// ServiceAccountSubject holds detailed information for service-account-kind subject.
struct ServiceAccountSubject {
  /// `name` is the name of matching ServiceAccount objects, or "*" to match regardless of name.
  /// Required.
  std::string name;
  /// `namespace` is the namespace of matching ServiceAccount objects. Required.
  std::string namespace_;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const ServiceAccountSubject&) const = default;
};

/// UserSubject holds detailed information for user-kind subject.
struct UserSubject {
  /// `name` is the username that matches, or "*" to match all usernames. Required.
  std::string name;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const UserSubject&) const = default;
};

/// Subject matches the originator of a request, as identified by the request authentication system.
/// There are three ways of matching an originator; by user, group, or service account.
struct Subject {
  /// `group` matches based on user group name.
  stowage::Boxed<GroupSubject> group;
  /// `kind` indicates which one of the other fields is non-empty. Required
  std::string kind;
  /// `serviceAccount` matches ServiceAccounts.
  stowage::Boxed<ServiceAccountSubject> service_account;
  /// `user` matches based on username.
  stowage::Boxed<UserSubject> user;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const Subject&) const = default;
};

/// PolicyRulesWithSubjects prescribes a test that applies to a request to an apiserver. The test
/// considers the subject making the request, the verb being requested, and the resource to be acted
/// upon. This PolicyRulesWithSubjects matches a request if and only if both (a) at least one member
/// of subjects matches the request and (b) at least one member of resourceRules or nonResourceRules
/// matches the request.
struct PolicyRulesWithSubjects {
  /// `nonResourceRules` is a list of NonResourcePolicyRules that identify matching requests
  /// according to their verb and the target non-resource URL.
  std::vector<NonResourcePolicyRule> non_resource_rules;
  /// `resourceRules` is a slice of ResourcePolicyRules that identify matching requests according to
  /// their verb and the target resource. At least one of `resourceRules` and `nonResourceRules` has
  /// to be non-empty.
  std::vector<ResourcePolicyRule> resource_rules;
  /// subjects is the list of normal user, serviceaccount, or group that this rule cares about.
  /// There must be at least one member in this slice. A slice that includes both the
  /// system:authenticated and system:unauthenticated user groups matches every request. Required.
  std::vector<Subject> subjects;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const PolicyRulesWithSubjects&) const = default;
};

/// FlowSchemaSpec describes how the FlowSchema's specification looks like.
struct FlowSchemaSpec {
  /// `distinguisherMethod` defines how to compute the flow distinguisher for requests that match
  /// this schema. `nil` specifies that the distinguisher is disabled and thus will always be the
  /// empty string.
  stowage::Boxed<FlowDistinguisherMethod> distinguisher_method;
  /// `matchingPrecedence` is used to choose among the FlowSchemas that match a given request. The
  /// chosen FlowSchema is among those with the numerically lowest (which we take to be logically
  /// highest) MatchingPrecedence. Each MatchingPrecedence value must be ranged in [1,10000]. Note
  /// that if the precedence is not specified, it will be set to 1000 as default.
  std::optional<std::int32_t> matching_precedence;
  /// `priorityLevelConfiguration` should reference a PriorityLevelConfiguration in the cluster. If
  /// the reference cannot be resolved, the FlowSchema will be ignored and marked as invalid in its
  /// status. Required.
  PriorityLevelConfigurationReference priority_level_configuration;
  /// `rules` describes which requests will match this flow schema. This FlowSchema matches a
  /// request if and only if at least one member of rules matches the request. if it is an empty
  /// slice, there will be no requests matching the FlowSchema.
  std::vector<PolicyRulesWithSubjects> rules;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const FlowSchemaSpec&) const = default;
};

/// FlowSchemaCondition describes conditions for a FlowSchema.
struct FlowSchemaCondition {
  /// `lastTransitionTime` is the last time the condition transitioned from one status to another.
  std::optional<stowage::Time> last_transition_time;
  /// `message` is a human-readable message indicating details about last transition.
  std::optional<std::string> message;
  /// `reason` is a unique, one-word, CamelCase reason for the condition's last transition.
  std::optional<std::string> reason;
  /// `status` is the status of the condition. Can be True, False, Unknown. Required.
  std::optional<std::string> status;
  /// `type` is the type of the condition. Required.
  std::optional<std::string> type;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const FlowSchemaCondition&) const = default;
};

/// FlowSchemaStatus represents the current state of a FlowSchema.
struct FlowSchemaStatus {
  /// `conditions` is a list of the current states of FlowSchema.
  std::vector<FlowSchemaCondition> conditions;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const FlowSchemaStatus&) const = default;
};

/// FlowSchema defines the schema of a group of flows. Note that a flow is made up of a set of
/// inbound API requests with similar attributes and is identified by a pair of strings: the name of
/// the FlowSchema and a "flow distinguisher".
struct FlowSchema {
  stowage::ObjectMeta metadata;
  /// `spec` is the specification of the desired behavior of a FlowSchema. More info:
  /// https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#spec-and-status
  FlowSchemaSpec spec;
  /// `status` is the current status of a FlowSchema. More info:
  /// https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#spec-and-status
  FlowSchemaStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
  bool operator==(const FlowSchema&) const = default;
};

/// ExemptPriorityLevelConfiguration describes the configurable aspects of the handling of exempt
/// requests. In the mandatory exempt configuration object the values in the fields here can be
/// modified by authorized users, unlike the rest of the `spec`.
struct ExemptPriorityLevelConfiguration {
  /// `lendablePercent` prescribes the fraction of the level's NominalCL that can be borrowed by
  /// other priority levels. This value of this field must be between 0 and 100, inclusive, and it
  /// defaults to 0. The number of seats that other levels can borrow from this level, known as this
  /// level's LendableConcurrencyLimit (LendableCL), is defined as follows.
  ///
  /// LendableCL(i) = round( NominalCL(i) * lendablePercent(i)/100.0 )
  std::optional<std::int32_t> lendable_percent;
  /// `nominalConcurrencyShares` (NCS) contributes to the computation of the NominalConcurrencyLimit
  /// (NominalCL) of this level. This is the number of execution seats nominally reserved for this
  /// priority level. This DOES NOT limit the dispatching from this priority level but affects the
  /// other priority levels through the borrowing mechanism. The server's concurrency limit
  /// (ServerCL) is divided among all the priority levels in proportion to their NCS values:
  ///
  /// NominalCL(i) = ceil( ServerCL * NCS(i) / sum_ncs ) sum_ncs = sum[priority level k] NCS(k)
  ///
  /// Bigger numbers mean a larger nominal concurrency limit, at the expense of every other priority
  /// level. This field has a default value of zero.
  std::optional<std::int32_t> nominal_concurrency_shares;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const ExemptPriorityLevelConfiguration&) const = default;
};

/// QueuingConfiguration holds the configuration parameters for queuing
struct QueuingConfiguration {
  /// `handSize` is a small positive number that configures the shuffle sharding of requests into
  /// queues. When enqueuing a request at this priority level the request's flow identifier (a
  /// string pair) is hashed and the hash value is used to shuffle the list of queues and deal a
  /// hand of the size specified here. The request is put into one of the shortest queues in that
  /// hand. `handSize` must be no larger than `queues`, and should be significantly smaller (so that
  /// a few heavy flows do not saturate most of the queues). See the user-facing documentation for
  /// more extensive guidance on setting this field. This field has a default value of 8.
  std::optional<std::int32_t> hand_size;
  /// `queueLengthLimit` is the maximum number of requests allowed to be waiting in a given queue of
  /// this priority level at a time; excess requests are rejected. This value must be positive. If
  /// not specified, it will be defaulted to 50.
  std::optional<std::int32_t> queue_length_limit;
  /// `queues` is the number of queues for this priority level. The queues exist independently at
  /// each apiserver. The value must be positive. Setting it to 1 effectively precludes
  /// shufflesharding and thus makes the distinguisher method of associated flow schemas irrelevant.
  /// This field has a default value of 64.
  std::optional<std::int32_t> queues;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const QueuingConfiguration&) const = default;
};

/// LimitResponse defines how to handle requests that can not be executed right now.
struct LimitResponse {
  /// `queuing` holds the configuration parameters for queuing. This field may be non-empty only if
  /// `type` is `"Queue"`.
  stowage::Boxed<QueuingConfiguration> queuing;
  /// `type` is "Queue" or "Reject". "Queue" means that requests that can not be executed upon
  /// arrival are held in a queue until they can be executed or a queuing limit is reached. "Reject"
  /// means that requests that can not be executed upon arrival are rejected. Required.
  std::string type;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const LimitResponse&) const = default;
};

/// LimitedPriorityLevelConfiguration specifies how to handle requests that are subject to limits.
/// It addresses two issues:
/// - How are requests for this priority level limited?
/// - What should be done with requests that exceed the limit?
struct LimitedPriorityLevelConfiguration {
  /// `borrowingLimitPercent`, if present, configures a limit on how many seats this priority level
  /// can borrow from other priority levels. The limit is known as this level's
  /// BorrowingConcurrencyLimit (BorrowingCL) and is a limit on the total number of seats that this
  /// level may borrow at any one time. This field holds the ratio of that limit to the level's
  /// nominal concurrency limit. When this field is non-nil, it must hold a non-negative integer and
  /// the limit is calculated as follows.
  ///
  /// BorrowingCL(i) = round( NominalCL(i) * borrowingLimitPercent(i)/100.0 )
  ///
  /// The value of this field can be more than 100, implying that this priority level can borrow a
  /// number of seats that is greater than its own nominal concurrency limit (NominalCL). When this
  /// field is left `nil`, the limit is effectively infinite.
  std::optional<std::int32_t> borrowing_limit_percent;
  /// `lendablePercent` prescribes the fraction of the level's NominalCL that can be borrowed by
  /// other priority levels. The value of this field must be between 0 and 100, inclusive, and it
  /// defaults to 0. The number of seats that other levels can borrow from this level, known as this
  /// level's LendableConcurrencyLimit (LendableCL), is defined as follows.
  ///
  /// LendableCL(i) = round( NominalCL(i) * lendablePercent(i)/100.0 )
  std::optional<std::int32_t> lendable_percent;
  /// `limitResponse` indicates what to do with requests that can not be executed right now
  LimitResponse limit_response;
  /// `nominalConcurrencyShares` (NCS) contributes to the computation of the NominalConcurrencyLimit
  /// (NominalCL) of this level. This is the number of execution seats available at this priority
  /// level. This is used both for requests dispatched from this priority level as well as requests
  /// dispatched from other priority levels borrowing seats from this level. The server's
  /// concurrency limit (ServerCL) is divided among the Limited priority levels in proportion to
  /// their NCS values:
  ///
  /// NominalCL(i) = ceil( ServerCL * NCS(i) / sum_ncs ) sum_ncs = sum[priority level k] NCS(k)
  ///
  /// Bigger numbers mean a larger nominal concurrency limit, at the expense of every other priority
  /// level.
  ///
  /// If not specified, this field defaults to a value of 30.
  ///
  /// Setting this field to zero supports the construction of a "jail" for this priority level that
  /// is used to hold some request(s)
  std::optional<std::int32_t> nominal_concurrency_shares;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const LimitedPriorityLevelConfiguration&) const = default;
};

/// PriorityLevelConfigurationSpec specifies the configuration of a priority level.
struct PriorityLevelConfigurationSpec {
  /// `exempt` specifies how requests are handled for an exempt priority level. This field MUST be
  /// empty if `type` is `"Limited"`. This field MAY be non-empty if `type` is `"Exempt"`. If empty
  /// and `type` is `"Exempt"` then the default values for `ExemptPriorityLevelConfiguration` apply.
  stowage::Boxed<ExemptPriorityLevelConfiguration> exempt;
  /// `limited` specifies how requests are handled for a Limited priority level. This field must be
  /// non-empty if and only if `type` is `"Limited"`.
  stowage::Boxed<LimitedPriorityLevelConfiguration> limited;
  /// `type` indicates whether this priority level is subject to limitation on request execution. A
  /// value of `"Exempt"` means that requests of this priority level are not subject to a limit (and
  /// thus are never queued) and do not detract from the capacity made available to other priority
  /// levels. A value of `"Limited"` means that (a) requests of this priority level _are_ subject to
  /// limits and (b) some of the server's limited capacity is made available exclusively to this
  /// priority level. Required.
  std::string type;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const PriorityLevelConfigurationSpec&) const = default;
};

/// PriorityLevelConfigurationCondition defines the condition of priority level.
struct PriorityLevelConfigurationCondition {
  /// `lastTransitionTime` is the last time the condition transitioned from one status to another.
  std::optional<stowage::Time> last_transition_time;
  /// `message` is a human-readable message indicating details about last transition.
  std::optional<std::string> message;
  /// `reason` is a unique, one-word, CamelCase reason for the condition's last transition.
  std::optional<std::string> reason;
  /// `status` is the status of the condition. Can be True, False, Unknown. Required.
  std::optional<std::string> status;
  /// `type` is the type of the condition. Required.
  std::optional<std::string> type;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const PriorityLevelConfigurationCondition&) const = default;
};

/// PriorityLevelConfigurationStatus represents the current state of a "request-priority".
struct PriorityLevelConfigurationStatus {
  /// `conditions` is the current state of "request-priority".
  std::vector<PriorityLevelConfigurationCondition> conditions;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const PriorityLevelConfigurationStatus&) const = default;
};

/// PriorityLevelConfiguration represents the configuration of a priority level.
struct PriorityLevelConfiguration {
  stowage::ObjectMeta metadata;
  /// `spec` is the specification of the desired behavior of a "request-priority". More info:
  /// https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#spec-and-status
  PriorityLevelConfigurationSpec spec;
  /// `status` is the current status of a "request-priority". More info:
  /// https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#spec-and-status
  PriorityLevelConfigurationStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
  bool operator==(const PriorityLevelConfiguration&) const = default;
};

}  // namespace stowage::k8s::flowcontrol::v1
