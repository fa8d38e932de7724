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

struct NonResourceAttributes {
  std::optional<std::string> path;
  std::optional<std::string> verb;

  void Describe(stowage::Schema& schema) const;
};

struct FieldSelectorAttributes {
  std::optional<std::string> raw_selector;
  std::vector<meta::v1::FieldSelectorRequirement> requirements;

  void Describe(stowage::Schema& schema) const;
};

struct LabelSelectorAttributes {
  std::optional<std::string> raw_selector;
  std::vector<meta::v1::LabelSelectorRequirement> requirements;

  void Describe(stowage::Schema& schema) const;
};

struct ResourceAttributes {
  stowage::Boxed<FieldSelectorAttributes> field_selector;
  std::optional<std::string> group;
  stowage::Boxed<LabelSelectorAttributes> label_selector;
  std::optional<std::string> name;
  std::optional<std::string> namespace_;
  std::optional<std::string> resource;
  std::optional<std::string> subresource;
  std::optional<std::string> verb;
  std::optional<std::string> version;

  void Describe(stowage::Schema& schema) const;
};

struct SubjectAccessReviewSpec {
  std::map<std::string, std::vector<std::string>> extra;
  std::vector<std::string> groups;
  stowage::Boxed<NonResourceAttributes> non_resource_attributes;
  stowage::Boxed<ResourceAttributes> resource_attributes;
  std::optional<std::string> uid;
  std::optional<std::string> user;

  void Describe(stowage::Schema& schema) const;
};

struct SubjectAccessReviewStatus {
  bool allowed = false;
  std::optional<bool> denied;
  std::optional<std::string> evaluation_error;
  std::optional<std::string> reason;

  void Describe(stowage::Schema& schema) const;
};

struct LocalSubjectAccessReview {
  stowage::ObjectMeta metadata;
  SubjectAccessReviewSpec spec;
  SubjectAccessReviewStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct SelfSubjectAccessReviewSpec {
  stowage::Boxed<NonResourceAttributes> non_resource_attributes;
  stowage::Boxed<ResourceAttributes> resource_attributes;

  void Describe(stowage::Schema& schema) const;
};

struct SelfSubjectAccessReview {
  stowage::ObjectMeta metadata;
  SelfSubjectAccessReviewSpec spec;
  SubjectAccessReviewStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct SelfSubjectRulesReviewSpec {
  std::optional<std::string> namespace_;

  void Describe(stowage::Schema& schema) const;
};

struct NonResourceRule {
  std::vector<std::string> non_resource_urls;
  std::vector<std::string> verbs;

  void Describe(stowage::Schema& schema) const;
};

struct ResourceRule {
  std::vector<std::string> api_groups;
  std::vector<std::string> resource_names;
  std::vector<std::string> resources;
  std::vector<std::string> verbs;

  void Describe(stowage::Schema& schema) const;
};

struct SubjectRulesReviewStatus {
  std::optional<std::string> evaluation_error;
  bool incomplete = false;
  std::vector<NonResourceRule> non_resource_rules;
  std::vector<ResourceRule> resource_rules;

  void Describe(stowage::Schema& schema) const;
};

struct SelfSubjectRulesReview {
  stowage::ObjectMeta metadata;
  SelfSubjectRulesReviewSpec spec;
  SubjectRulesReviewStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct SubjectAccessReview {
  stowage::ObjectMeta metadata;
  SubjectAccessReviewSpec spec;
  SubjectAccessReviewStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

}  // namespace stowage::k8s::authorization::v1
