// Written by `stowage generate`. Do not edit.
// clang-format off
#include <stowage/generated/apiregistration_v1.h>

namespace stowage::k8s::apiregistration::v1 {

void ServiceReference::Describe(stowage::Schema& schema) const {
  schema.Field("name", name);
  schema.Field("namespace", namespace_);
  schema.Field("port", port);
}

void APIServiceSpec::Describe(stowage::Schema& schema) const {
  schema.Field("caBundle", ca_bundle);
  schema.Field("group", group);
  schema.Field("groupPriorityMinimum", group_priority_minimum).Required();
  schema.Field("insecureSkipTLSVerify", insecure_skip_tls_verify);
  schema.Field("service", service);
  schema.Field("version", version);
  schema.Field("versionPriority", version_priority).Required();
}

void APIServiceCondition::Describe(stowage::Schema& schema) const {
  schema.Field("lastTransitionTime", last_transition_time);
  schema.Field("message", message);
  schema.Field("reason", reason);
  schema.Field("status", status).Required();
  schema.Field("type", type).Required();
}

void APIServiceStatus::Describe(stowage::Schema& schema) const {
  schema.Field("conditions", conditions);
}

stowage::Resource APIService::Kind() {
  return {"apiregistration.k8s.io/v1", "APIService", "apiservices", stowage::Scope::kCluster, {}};
}

void APIService::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec);
  schema.Field("status", status);
}

}  // namespace stowage::k8s::apiregistration::v1
