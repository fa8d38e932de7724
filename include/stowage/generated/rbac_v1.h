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

namespace stowage::k8s::rbac::v1 {

/// AggregationRule describes how to locate ClusterRoles to aggregate into the ClusterRole
struct AggregationRule {
  /// ClusterRoleSelectors holds a list of selectors which will be used to find ClusterRoles and
  /// create the rules. If any of the selectors match, then the ClusterRole's permissions will be
  /// added
  std::vector<meta::v1::LabelSelector> cluster_role_selectors;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const AggregationRule&) const = default;
};

/// PolicyRule holds information that describes a policy rule, but does not contain information
/// about who the rule applies to or which namespace the rule applies to.
struct PolicyRule {
  /// APIGroups is the name of the APIGroup that contains the resources. If multiple API groups are
  /// specified, any action requested against one of the enumerated resources in any API group will
  /// be allowed. "" represents the core API group and "*" represents all API groups.
  std::vector<std::string> api_groups;
  /// NonResourceURLs is a set of partial urls that a user should have access to. *s are allowed,
  /// but only as the full, final step in the path Since non-resource URLs are not namespaced, this
  /// field is only applicable for ClusterRoles referenced from a ClusterRoleBinding. Rules can
  /// either apply to API resources (such as "pods" or "secrets") or non-resource URL paths (such as
  /// "/api"), but not both.
  std::vector<std::string> non_resource_urls;
  /// ResourceNames is an optional white list of names that the rule applies to. An empty set means
  /// that everything is allowed.
  std::vector<std::string> resource_names;
  /// Resources is a list of resources this rule applies to. '*' represents all resources.
  std::vector<std::string> resources;
  /// Verbs is a list of Verbs that apply to ALL the ResourceKinds contained in this rule. '*'
  /// represents all verbs.
  std::vector<std::string> verbs;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const PolicyRule&) const = default;
};

/// ClusterRole is a cluster level, logical grouping of PolicyRules that can be referenced as a unit
/// by a RoleBinding or ClusterRoleBinding.
struct ClusterRole {
  stowage::ObjectMeta metadata;
  /// AggregationRule is an optional field that describes how to build the Rules for this
  /// ClusterRole. If AggregationRule is set, then the Rules are controller managed and direct
  /// changes to Rules will be stomped by the controller.
  stowage::Boxed<AggregationRule> aggregation_rule;
  /// Rules holds all the PolicyRules for this ClusterRole
  std::vector<PolicyRule> rules;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
  bool operator==(const ClusterRole&) const = default;
};

/// RoleRef contains information that points to the role being used
struct RoleRef {
  /// APIGroup is the group for the resource being referenced
  std::string api_group;
  /// Kind is the type of resource being referenced
  std::string kind;
  /// Name is the name of resource being referenced
  std::string name;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const RoleRef&) const = default;
};

/// Subject contains a reference to the object or user identities a role binding applies to. This
/// can either hold a direct API object reference, or a value for non-objects such as user and group
/// names.
struct Subject {
  /// APIGroup holds the API group of the referenced subject. Defaults to "" for ServiceAccount
  /// subjects. Defaults to "rbac.authorization.k8s.io" for User and Group subjects.
  std::optional<std::string> api_group;
  /// Kind of object being referenced. Values defined by this API group are "User", "Group", and
  /// "ServiceAccount". If the Authorizer does not recognized the kind value, the Authorizer should
  /// report an error.
  std::string kind;
  /// Name of the object being referenced.
  std::string name;
  /// Namespace of the referenced object. If the object kind is non-namespace, such as "User" or
  /// "Group", and this value is not empty the Authorizer should report an error.
  std::optional<std::string> namespace_;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const Subject&) const = default;
};

/// ClusterRoleBinding references a ClusterRole, but not contain it. It can reference a ClusterRole
/// in the global namespace, and adds who information via Subject.
struct ClusterRoleBinding {
  stowage::ObjectMeta metadata;
  /// RoleRef can only reference a ClusterRole in the global namespace. If the RoleRef cannot be
  /// resolved, the Authorizer must return an error. This field is immutable.
  RoleRef role_ref;
  /// Subjects holds references to the objects the role applies to.
  std::vector<Subject> subjects;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
  bool operator==(const ClusterRoleBinding&) const = default;
};

/// Role is a namespaced, logical grouping of PolicyRules that can be referenced as a unit by a
/// RoleBinding.
struct Role {
  stowage::ObjectMeta metadata;
  /// Rules holds all the PolicyRules for this Role
  std::vector<PolicyRule> rules;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
  bool operator==(const Role&) const = default;
};

/// RoleBinding references a role, but does not contain it. It can reference a Role in the same
/// namespace or a ClusterRole in the global namespace. It adds who information via Subjects and
/// namespace information by which namespace it exists in. RoleBindings in a given namespace only
/// have effect in that namespace.
struct RoleBinding {
  stowage::ObjectMeta metadata;
  /// RoleRef can reference a Role in the current namespace or a ClusterRole in the global
  /// namespace. If the RoleRef cannot be resolved, the Authorizer must return an error. This field
  /// is immutable.
  RoleRef role_ref;
  /// Subjects holds references to the objects the role applies to.
  std::vector<Subject> subjects;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
  bool operator==(const RoleBinding&) const = default;
};

}  // namespace stowage::k8s::rbac::v1
