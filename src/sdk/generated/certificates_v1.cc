// Written by `stowage generate`. Do not edit.
// clang-format off
#include <stowage/generated/certificates_v1.h>

namespace stowage::k8s::certificates::v1 {

void CertificateSigningRequestSpec::Describe(stowage::Schema& schema) const {
  schema.Field("expirationSeconds", expiration_seconds);
  schema.Field("extra", extra);
  schema.Field("groups", groups);
  schema.Field("request", request).Required();
  schema.Field("signerName", signer_name).Required();
  schema.Field("uid", uid);
  schema.Field("usages", usages);
  schema.Field("username", username);
}

void CertificateSigningRequestCondition::Describe(stowage::Schema& schema) const {
  schema.Field("lastTransitionTime", last_transition_time);
  schema.Field("lastUpdateTime", last_update_time);
  schema.Field("message", message);
  schema.Field("reason", reason);
  schema.Field("status", status).Required();
  schema.Field("type", type).Required();
}

void CertificateSigningRequestStatus::Describe(stowage::Schema& schema) const {
  schema.Field("certificate", certificate);
  schema.Field("conditions", conditions);
}

stowage::Resource CertificateSigningRequest::Kind() {
  return {"certificates.k8s.io/v1", "CertificateSigningRequest", "certificatesigningrequests", stowage::Scope::kCluster, {}};
}

void CertificateSigningRequest::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec).Required();
  schema.Field("status", status);
}

}  // namespace stowage::k8s::certificates::v1
