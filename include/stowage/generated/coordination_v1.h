// Written by `stowage generate`. Do not edit.
// clang-format off
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <stowage/object.h>

namespace stowage::k8s::coordination::v1 {

struct LeaseSpec {
  std::optional<stowage::MicroTime> acquire_time;
  std::optional<std::string> holder_identity;
  std::optional<std::int32_t> lease_duration_seconds;
  std::optional<std::int32_t> lease_transitions;
  std::optional<std::string> preferred_holder;
  std::optional<stowage::MicroTime> renew_time;
  std::optional<std::string> strategy;

  void Describe(stowage::Schema& schema) const;
};

struct Lease {
  stowage::ObjectMeta metadata;
  LeaseSpec spec;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

}  // namespace stowage::k8s::coordination::v1
