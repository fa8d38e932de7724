// Written by `stowage generate`. Do not edit.
// clang-format off
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <stowage/object.h>

namespace stowage::k8s::certificates::v1 {

struct CertificateSigningRequestSpec {
  std::optional<std::int32_t> expiration_seconds;
  std::map<std::string, std::vector<std::string>> extra;
  std::vector<std::string> groups;
  stowage::Bytes request;
  std::string signer_name;
  std::optional<std::string> uid;
  std::vector<std::string> usages;
  std::optional<std::string> username;

  void Describe(stowage::Schema& schema) const;
};

struct CertificateSigningRequestCondition {
  std::optional<stowage::Time> last_transition_time;
  std::optional<stowage::Time> last_update_time;
  std::optional<std::string> message;
  std::optional<std::string> reason;
  std::string status;
  std::string type;

  void Describe(stowage::Schema& schema) const;
};

struct CertificateSigningRequestStatus {
  std::optional<stowage::Bytes> certificate;
  std::vector<CertificateSigningRequestCondition> conditions;

  void Describe(stowage::Schema& schema) const;
};

struct CertificateSigningRequest {
  stowage::ObjectMeta metadata;
  CertificateSigningRequestSpec spec;
  CertificateSigningRequestStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

}  // namespace stowage::k8s::certificates::v1
