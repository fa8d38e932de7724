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

namespace stowage::k8s::authorization::v1 {

/// NonResourceAttributes includes the authorization attributes available for non-resource requests
/// to the Authorizer interface
struct NonResourceAttributes {
  /// Path is the URL path of the request
  std::optional<std::string> path;
  /// Verb is the standard HTTP verb
  std::optional<std::string> verb;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const NonResourceAttributes&) const = default;
};

/// FieldSelectorAttributes indicates a field limited access. Webhook authors are encouraged to *
/// ensure rawSelector and requirements are not both set * consider the requirements field if set *
/// not try to parse or consider the rawSelector field if set. This is to avoid another
/// CVE-2022-2880 (i.e. getting different systems to agree on how exactly to parse a query is not
/// something we want), see https://www.oxeye.io/resources/golang-parameter-smuggling-attack for
/// more details. For the *SubjectAccessReview endpoints of the kube-apiserver: * If rawSelector is
/// empty and requirements are empty, the request is not limited. * If rawSelector is present and
/// requirements are empty, the rawSelector will be parsed and limited if the parsing succeeds. * If
/// rawSelector is empty and requirements are present, the requirements should be honored * If
/// rawSelector is present and requirements are present, the request is invalid.
struct FieldSelectorAttributes {
  /// rawSelector is the serialization of a field selector that would be included in a query
  /// parameter. Webhook implementations are encouraged to ignore rawSelector. The kube-apiserver's
  /// *SubjectAccessReview will parse the rawSelector as long as the requirements are not present.
  std::optional<std::string> raw_selector;
  /// requirements is the parsed interpretation of a field selector. All requirements must be met
  /// for a resource instance to match the selector. Webhook implementations should handle
  /// requirements, but how to handle them is up to the webhook. Since requirements can only limit
  /// the request, it is safe to authorize as unlimited request if the requirements are not
  /// understood.
  std::vector<meta::v1::FieldSelectorRequirement> requirements;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const FieldSelectorAttributes&) const = default;
};

/// LabelSelectorAttributes indicates a label limited access. Webhook authors are encouraged to *
/// ensure rawSelector and requirements are not both set * consider the requirements field if set *
/// not try to parse or consider the rawSelector field if set. This is to avoid another
/// CVE-2022-2880 (i.e. getting different systems to agree on how exactly to parse a query is not
/// something we want), see https://www.oxeye.io/resources/golang-parameter-smuggling-attack for
/// more details. For the *SubjectAccessReview endpoints of the kube-apiserver: * If rawSelector is
/// empty and requirements are empty, the request is not limited. * If rawSelector is present and
/// requirements are empty, the rawSelector will be parsed and limited if the parsing succeeds. * If
/// rawSelector is empty and requirements are present, the requirements should be honored * If
/// rawSelector is present and requirements are present, the request is invalid.
struct LabelSelectorAttributes {
  /// rawSelector is the serialization of a field selector that would be included in a query
  /// parameter. Webhook implementations are encouraged to ignore rawSelector. The kube-apiserver's
  /// *SubjectAccessReview will parse the rawSelector as long as the requirements are not present.
  std::optional<std::string> raw_selector;
  /// requirements is the parsed interpretation of a label selector. All requirements must be met
  /// for a resource instance to match the selector. Webhook implementations should handle
  /// requirements, but how to handle them is up to the webhook. Since requirements can only limit
  /// the request, it is safe to authorize as unlimited request if the requirements are not
  /// understood.
  std::vector<meta::v1::LabelSelectorRequirement> requirements;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const LabelSelectorAttributes&) const = default;
};

/// ResourceAttributes includes the authorization attributes available for resource requests to the
/// Authorizer interface
struct ResourceAttributes {
  /// fieldSelector describes the limitation on access based on field. It can only limit access, not
  /// broaden it.
  stowage::Boxed<FieldSelectorAttributes> field_selector;
  /// Group is the API Group of the Resource. "*" means all.
  std::optional<std::string> group;
  /// labelSelector describes the limitation on access based on labels. It can only limit access,
  /// not broaden it.
  stowage::Boxed<LabelSelectorAttributes> label_selector;
  /// Name is the name of the resource being requested for a "get" or deleted for a "delete". ""
  /// (empty) means all.
  std::optional<std::string> name;
  /// Namespace is the namespace of the action being requested. Currently, there is no distinction
  /// between no namespace and all namespaces "" (empty) is defaulted for LocalSubjectAccessReviews
  /// "" (empty) is empty for cluster-scoped resources "" (empty) means "all" for namespace scoped
  /// resources from a SubjectAccessReview or SelfSubjectAccessReview
  std::optional<std::string> namespace_;
  /// Resource is one of the existing resource types. "*" means all.
  std::optional<std::string> resource;
  /// Subresource is one of the existing resource types. "" means none.
  std::optional<std::string> subresource;
  /// Verb is a kubernetes resource API verb, like: get, list, watch, create, update, delete, proxy.
  /// "*" means all.
  std::optional<std::string> verb;
  /// Version is the API Version of the Resource. "*" means all.
  std::optional<std::string> version;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const ResourceAttributes&) const = default;
};

/// SubjectAccessReviewSpec is a description of the access request. Exactly one of
/// ResourceAuthorizationAttributes and NonResourceAuthorizationAttributes must be set
struct SubjectAccessReviewSpec {
  /// Extra corresponds to the user.Info.GetExtra() method from the authenticator. Since that is
  /// input to the authorizer it needs a reflection here.
  std::map<std::string, std::vector<std::string>> extra;
  /// Groups is the groups you're testing for.
  std::vector<std::string> groups;
  /// NonResourceAttributes describes information for a non-resource access request
  stowage::Boxed<NonResourceAttributes> non_resource_attributes;
  /// ResourceAuthorizationAttributes describes information for a resource access request
  stowage::Boxed<ResourceAttributes> resource_attributes;
  /// UID information about the requesting user.
  std::optional<std::string> uid;
  /// User is the user you're testing for. If you specify "User" but not "Groups", then is it
  /// interpreted as "What if User were not a member of any groups
  std::optional<std::string> user;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const SubjectAccessReviewSpec&) const = default;
};

/// SubjectAccessReviewStatus
struct SubjectAccessReviewStatus {
  /// Allowed is required. True if the action would be allowed, false otherwise.
  bool allowed = false;
  /// Denied is optional. True if the action would be denied, otherwise false. If both allowed is
  /// false and denied is false, then the authorizer has no opinion on whether to authorize the
  /// action. Denied may not be true if Allowed is true.
  std::optional<bool> denied;
  /// EvaluationError is an indication that some error occurred during the authorization check. It
  /// is entirely possible to get an error and be able to continue determine authorization status in
  /// spite of it. For instance, RBAC can be missing a role, but enough roles are still present and
  /// bound to reason about the request.
  std::optional<std::string> evaluation_error;
  /// Reason is optional. It indicates why a request was allowed or denied.
  std::optional<std::string> reason;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const SubjectAccessReviewStatus&) const = default;
};

/// LocalSubjectAccessReview checks whether or not a user or group can perform an action in a given
/// namespace. Having a namespace scoped resource makes it much easier to grant namespace scoped
/// policy that includes permissions checking.
struct LocalSubjectAccessReview {
  stowage::ObjectMeta metadata;
  /// Spec holds information about the request being evaluated. spec.namespace must be equal to the
  /// namespace you made the request against. If empty, it is defaulted.
  SubjectAccessReviewSpec spec;
  /// Status is filled in by the server and indicates whether the request is allowed or not
  SubjectAccessReviewStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
  bool operator==(const LocalSubjectAccessReview&) const = default;
};

/// SelfSubjectAccessReviewSpec is a description of the access request. Exactly one of
/// ResourceAuthorizationAttributes and NonResourceAuthorizationAttributes must be set
struct SelfSubjectAccessReviewSpec {
  /// NonResourceAttributes describes information for a non-resource access request
  stowage::Boxed<NonResourceAttributes> non_resource_attributes;
  /// ResourceAuthorizationAttributes describes information for a resource access request
  stowage::Boxed<ResourceAttributes> resource_attributes;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const SelfSubjectAccessReviewSpec&) const = default;
};

/// SelfSubjectAccessReview checks whether or the current user can perform an action. Not filling in
/// a spec.namespace means "in all namespaces". Self is a special case, because users should always
/// be able to check whether they can perform an action
struct SelfSubjectAccessReview {
  stowage::ObjectMeta metadata;
  /// Spec holds information about the request being evaluated. user and groups must be empty
  SelfSubjectAccessReviewSpec spec;
  /// Status is filled in by the server and indicates whether the request is allowed or not
  SubjectAccessReviewStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
  bool operator==(const SelfSubjectAccessReview&) const = default;
};

/// SelfSubjectRulesReviewSpec defines the specification for SelfSubjectRulesReview.
struct SelfSubjectRulesReviewSpec {
  /// Namespace to evaluate rules for. Required.
  std::optional<std::string> namespace_;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const SelfSubjectRulesReviewSpec&) const = default;
};

/// NonResourceRule holds information that describes a rule for the non-resource
struct NonResourceRule {
  /// NonResourceURLs is a set of partial urls that a user should have access to. *s are allowed,
  /// but only as the full, final step in the path. "*" means all.
  std::vector<std::string> non_resource_urls;
  /// Verb is a list of kubernetes non-resource API verbs, like: get, post, put, delete, patch,
  /// head, options. "*" means all.
  std::vector<std::string> verbs;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const NonResourceRule&) const = default;
};

/// ResourceRule is the list of actions the subject is allowed to perform on resources. The list
/// ordering isn't significant, may contain duplicates, and possibly be incomplete.
struct ResourceRule {
  /// APIGroups is the name of the APIGroup that contains the resources. If multiple API groups are
  /// specified, any action requested against one of the enumerated resources in any API group will
  /// be allowed. "*" means all.
  std::vector<std::string> api_groups;
  /// ResourceNames is an optional white list of names that the rule applies to. An empty set means
  /// that everything is allowed. "*" means all.
  std::vector<std::string> resource_names;
  /// Resources is a list of resources this rule applies to. "*" means all in the specified
  /// apiGroups.
  /// "*/foo" represents the subresource 'foo' for all resources in the specified apiGroups.
  std::vector<std::string> resources;
  /// Verb is a list of kubernetes resource API verbs, like: get, list, watch, create, update,
  /// delete, proxy. "*" means all.
  std::vector<std::string> verbs;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const ResourceRule&) const = default;
};

/// SubjectRulesReviewStatus contains the result of a rules check. This check can be incomplete
/// depending on the set of authorizers the server is configured with and any errors experienced
/// during evaluation. Because authorization rules are additive, if a rule appears in a list it's
/// safe to assume the subject has that permission, even if that list is incomplete.
struct SubjectRulesReviewStatus {
  /// EvaluationError can appear in combination with Rules. It indicates an error occurred during
  /// rule evaluation, such as an authorizer that doesn't support rule evaluation, and that
  /// ResourceRules and/or NonResourceRules may be incomplete.
  std::optional<std::string> evaluation_error;
  /// Incomplete is true when the rules returned by this call are incomplete. This is most commonly
  /// encountered when an authorizer, such as an external authorizer, doesn't support rules
  /// evaluation.
  bool incomplete = false;
  /// NonResourceRules is the list of actions the subject is allowed to perform on non-resources.
  /// The list ordering isn't significant, may contain duplicates, and possibly be incomplete.
  std::vector<NonResourceRule> non_resource_rules;
  /// ResourceRules is the list of actions the subject is allowed to perform on resources. The list
  /// ordering isn't significant, may contain duplicates, and possibly be incomplete.
  std::vector<ResourceRule> resource_rules;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const SubjectRulesReviewStatus&) const = default;
};

/// SelfSubjectRulesReview enumerates the set of actions the current user can perform within a
/// namespace. The returned list of actions may be incomplete depending on the server's
/// authorization mode, and any errors experienced during the evaluation. SelfSubjectRulesReview
/// should be used by UIs to show/hide actions, or to quickly let an end user reason about their
/// permissions. It should NOT Be used by external systems to drive authorization decisions as this
/// raises confused deputy, cache lifetime/revocation, and correctness concerns.
/// SubjectAccessReview, and LocalAccessReview are the correct way to defer authorization decisions
/// to the API server.
struct SelfSubjectRulesReview {
  stowage::ObjectMeta metadata;
  /// Spec holds information about the request being evaluated.
  SelfSubjectRulesReviewSpec spec;
  /// Status is filled in by the server and indicates the set of actions a user can perform.
  SubjectRulesReviewStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
  bool operator==(const SelfSubjectRulesReview&) const = default;
};

/// SubjectAccessReview checks whether or not a user or group can perform an action.
struct SubjectAccessReview {
  stowage::ObjectMeta metadata;
  /// Spec holds information about the request being evaluated
  SubjectAccessReviewSpec spec;
  /// Status is filled in by the server and indicates whether the request is allowed or not
  SubjectAccessReviewStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
  bool operator==(const SubjectAccessReview&) const = default;
};

}  // namespace stowage::k8s::authorization::v1
