// Written by `stowage generate`. Do not edit.
// clang-format off
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <stowage/object.h>

namespace stowage::k8s::apiregistration::v1 {

struct ServiceReference {
  std::optional<std::string> name;
  std::optional<std::string> namespace_;
  std::optional<std::int32_t> port;

  void Describe(stowage::Schema& schema) const;
};

struct APIServiceSpec {
  std::optional<stowage::Bytes> ca_bundle;
  std::optional<std::string> group;
  std::int32_t group_priority_minimum = 0;
  std::optional<bool> insecure_skip_tls_verify;
  stowage::Boxed<ServiceReference> service;
  std::optional<std::string> version;
  std::int32_t version_priority = 0;

  void Describe(stowage::Schema& schema) const;
};

struct APIServiceCondition {
  std::optional<stowage::Time> last_transition_time;
  std::optional<std::string> message;
  std::optional<std::string> reason;
  std::string status;
  std::string type;

  void Describe(stowage::Schema& schema) const;
};

struct APIServiceStatus {
  std::vector<APIServiceCondition> conditions;

  void Describe(stowage::Schema& schema) const;
};

struct APIService {
  stowage::ObjectMeta metadata;
  APIServiceSpec spec;
  APIServiceStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

}  // namespace stowage::k8s::apiregistration::v1
