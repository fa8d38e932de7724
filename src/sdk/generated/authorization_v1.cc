// Written by `stowage generate`. Do not edit.
// clang-format off
#include <stowage/generated/authorization_v1.h>

namespace stowage::k8s::authorization::v1 {

void NonResourceAttributes::Describe(stowage::Schema& schema) const {
  schema.Field("path", path);
  schema.Field("verb", verb);
}

void FieldSelectorAttributes::Describe(stowage::Schema& schema) const {
  schema.Field("rawSelector", raw_selector);
  schema.Field("requirements", requirements);
}

void LabelSelectorAttributes::Describe(stowage::Schema& schema) const {
  schema.Field("rawSelector", raw_selector);
  schema.Field("requirements", requirements);
}

void ResourceAttributes::Describe(stowage::Schema& schema) const {
  schema.Field("fieldSelector", field_selector);
  schema.Field("group", group);
  schema.Field("labelSelector", label_selector);
  schema.Field("name", name);
  schema.Field("namespace", namespace_);
  schema.Field("resource", resource);
  schema.Field("subresource", subresource);
  schema.Field("verb", verb);
  schema.Field("version", version);
}

void SubjectAccessReviewSpec::Describe(stowage::Schema& schema) const {
  schema.Field("extra", extra);
  schema.Field("groups", groups);
  schema.Field("nonResourceAttributes", non_resource_attributes);
  schema.Field("resourceAttributes", resource_attributes);
  schema.Field("uid", uid);
  schema.Field("user", user);
}

void SubjectAccessReviewStatus::Describe(stowage::Schema& schema) const {
  schema.Field("allowed", allowed).Required();
  schema.Field("denied", denied);
  schema.Field("evaluationError", evaluation_error);
  schema.Field("reason", reason);
}

stowage::Resource LocalSubjectAccessReview::Kind() {
  return {"authorization.k8s.io/v1", "LocalSubjectAccessReview", "localsubjectaccessreviews", stowage::Scope::kNamespaced, {}};
}

void LocalSubjectAccessReview::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec).Required();
  schema.Field("status", status);
}

void SelfSubjectAccessReviewSpec::Describe(stowage::Schema& schema) const {
  schema.Field("nonResourceAttributes", non_resource_attributes);
  schema.Field("resourceAttributes", resource_attributes);
}

stowage::Resource SelfSubjectAccessReview::Kind() {
  return {"authorization.k8s.io/v1", "SelfSubjectAccessReview", "selfsubjectaccessreviews", stowage::Scope::kCluster, {}};
}

void SelfSubjectAccessReview::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec).Required();
  schema.Field("status", status);
}

void SelfSubjectRulesReviewSpec::Describe(stowage::Schema& schema) const {
  schema.Field("namespace", namespace_);
}

void NonResourceRule::Describe(stowage::Schema& schema) const {
  schema.Field("nonResourceURLs", non_resource_urls);
  schema.Field("verbs", verbs).Required();
}

void ResourceRule::Describe(stowage::Schema& schema) const {
  schema.Field("apiGroups", api_groups);
  schema.Field("resourceNames", resource_names);
  schema.Field("resources", resources);
  schema.Field("verbs", verbs).Required();
}

void SubjectRulesReviewStatus::Describe(stowage::Schema& schema) const {
  schema.Field("evaluationError", evaluation_error);
  schema.Field("incomplete", incomplete).Required();
  schema.Field("nonResourceRules", non_resource_rules).Required();
  schema.Field("resourceRules", resource_rules).Required();
}

stowage::Resource SelfSubjectRulesReview::Kind() {
  return {"authorization.k8s.io/v1", "SelfSubjectRulesReview", "selfsubjectrulesreviews", stowage::Scope::kCluster, {}};
}

void SelfSubjectRulesReview::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec).Required();
  schema.Field("status", status);
}

stowage::Resource SubjectAccessReview::Kind() {
  return {"authorization.k8s.io/v1", "SubjectAccessReview", "subjectaccessreviews", stowage::Scope::kCluster, {}};
}

void SubjectAccessReview::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec).Required();
  schema.Field("status", status);
}

}  // namespace stowage::k8s::authorization::v1
