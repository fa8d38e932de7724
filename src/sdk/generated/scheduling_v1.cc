// Written by `stowage generate`. Do not edit.
// clang-format off
#include <stowage/generated/scheduling_v1.h>

namespace stowage::k8s::scheduling::v1 {

stowage::Resource PriorityClass::Kind() {
  return {"scheduling.k8s.io/v1", "PriorityClass", "priorityclasses", stowage::Scope::kCluster, {}};
}

void PriorityClass::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("description", description);
  schema.Field("globalDefault", global_default);
  schema.Field("preemptionPolicy", preemption_policy);
  schema.Field("value", value).Required();
}

}  // namespace stowage::k8s::scheduling::v1
