// Written by `stowage generate`. Do not edit.
// clang-format off
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <stowage/object.h>
#include <stowage/generated/core_v1.h>

namespace stowage::k8s::node::v1 {

struct Overhead {
  std::map<std::string, stowage::Quantity> pod_fixed;

  void Describe(stowage::Schema& schema) const;
};

struct Scheduling {
  std::map<std::string, std::string> node_selector;
  std::vector<core::v1::Toleration> tolerations;

  void Describe(stowage::Schema& schema) const;
};

struct RuntimeClass {
  stowage::ObjectMeta metadata;
  std::string handler;
  stowage::Boxed<Overhead> overhead;
  stowage::Boxed<Scheduling> scheduling;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

}  // namespace stowage::k8s::node::v1
