// Written by `stowage generate`. Do not edit.
// clang-format off
#include <stowage/generated/rbac_v1.h>

namespace stowage::k8s::rbac::v1 {

void AggregationRule::Describe(stowage::Schema& schema) const {
  schema.Field("clusterRoleSelectors", cluster_role_selectors);
}

void PolicyRule::Describe(stowage::Schema& schema) const {
  schema.Field("apiGroups", api_groups);
  schema.Field("nonResourceURLs", non_resource_urls);
  schema.Field("resourceNames", resource_names);
  schema.Field("resources", resources);
  schema.Field("verbs", verbs).Required();
}

stowage::Resource ClusterRole::Kind() {
  return {"rbac.authorization.k8s.io/v1", "ClusterRole", "clusterroles", stowage::Scope::kCluster, {}};
}

void ClusterRole::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("aggregationRule", aggregation_rule);
  schema.Field("rules", rules);
}

void RoleRef::Describe(stowage::Schema& schema) const {
  schema.Field("apiGroup", api_group).Required();
  schema.Field("kind", kind).Required();
  schema.Field("name", name).Required();
}

void Subject::Describe(stowage::Schema& schema) const {
  schema.Field("apiGroup", api_group);
  schema.Field("kind", kind).Required();
  schema.Field("name", name).Required();
  schema.Field("namespace", namespace_);
}

stowage::Resource ClusterRoleBinding::Kind() {
  return {"rbac.authorization.k8s.io/v1", "ClusterRoleBinding", "clusterrolebindings", stowage::Scope::kCluster, {}};
}

void ClusterRoleBinding::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("roleRef", role_ref).Required();
  schema.Field("subjects", subjects);
}

stowage::Resource Role::Kind() {
  return {"rbac.authorization.k8s.io/v1", "Role", "roles", stowage::Scope::kNamespaced, {}};
}

void Role::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("rules", rules);
}

stowage::Resource RoleBinding::Kind() {
  return {"rbac.authorization.k8s.io/v1", "RoleBinding", "rolebindings", stowage::Scope::kNamespaced, {}};
}

void RoleBinding::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("roleRef", role_ref).Required();
  schema.Field("subjects", subjects);
}

}  // namespace stowage::k8s::rbac::v1
