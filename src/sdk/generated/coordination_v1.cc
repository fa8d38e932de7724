// Written by `stowage generate`. Do not edit.
// clang-format off
#include <stowage/generated/coordination_v1.h>

namespace stowage::k8s::coordination::v1 {

void LeaseSpec::Describe(stowage::Schema& schema) const {
  schema.Field("acquireTime", acquire_time);
  schema.Field("holderIdentity", holder_identity);
  schema.Field("leaseDurationSeconds", lease_duration_seconds);
  schema.Field("leaseTransitions", lease_transitions);
  schema.Field("preferredHolder", preferred_holder);
  schema.Field("renewTime", renew_time);
  schema.Field("strategy", strategy);
}

stowage::Resource Lease::Kind() {
  return {"coordination.k8s.io/v1", "Lease", "leases", stowage::Scope::kNamespaced, {}};
}

void Lease::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec);
}

}  // namespace stowage::k8s::coordination::v1
