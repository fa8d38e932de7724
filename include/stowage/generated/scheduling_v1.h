// Written by `stowage generate`. Do not edit.
// clang-format off
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <stowage/object.h>

namespace stowage::k8s::scheduling::v1 {

struct PriorityClass {
  stowage::ObjectMeta metadata;
  std::optional<std::string> description;
  std::optional<bool> global_default;
  std::optional<std::string> preemption_policy;
  std::int32_t value = 0;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

}  // namespace stowage::k8s::scheduling::v1
