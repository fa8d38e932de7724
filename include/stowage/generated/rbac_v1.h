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

struct AggregationRule {
  std::vector<meta::v1::LabelSelector> cluster_role_selectors;

  void Describe(stowage::Schema& schema) const;
};

struct PolicyRule {
  std::vector<std::string> api_groups;
  std::vector<std::string> non_resource_urls;
  std::vector<std::string> resource_names;
  std::vector<std::string> resources;
  std::vector<std::string> verbs;

  void Describe(stowage::Schema& schema) const;
};

struct ClusterRole {
  stowage::ObjectMeta metadata;
  stowage::Boxed<AggregationRule> aggregation_rule;
  std::vector<PolicyRule> rules;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct RoleRef {
  std::string api_group;
  std::string kind;
  std::string name;

  void Describe(stowage::Schema& schema) const;
};

struct Subject {
  std::optional<std::string> api_group;
  std::string kind;
  std::string name;
  std::optional<std::string> namespace_;

  void Describe(stowage::Schema& schema) const;
};

struct ClusterRoleBinding {
  stowage::ObjectMeta metadata;
  RoleRef role_ref;
  std::vector<Subject> subjects;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct Role {
  stowage::ObjectMeta metadata;
  std::vector<PolicyRule> rules;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct RoleBinding {
  stowage::ObjectMeta metadata;
  RoleRef role_ref;
  std::vector<Subject> subjects;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

}  // namespace stowage::k8s::rbac::v1
