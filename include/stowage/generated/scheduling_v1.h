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

/// PriorityClass defines mapping from a priority class name to the priority integer value. The
/// value can be any valid integer.
struct PriorityClass {
  stowage::ObjectMeta metadata;
  /// description is an arbitrary string that usually provides guidelines on when this priority
  /// class should be used.
  std::optional<std::string> description;
  /// globalDefault specifies whether this PriorityClass should be considered as the default
  /// priority for pods that do not have any priority class. Only one PriorityClass can be marked as
  /// `globalDefault`. However, if more than one PriorityClasses exists with their `globalDefault`
  /// field set to true, the smallest value of such global default PriorityClasses will be used as
  /// the default priority.
  std::optional<bool> global_default;
  /// preemptionPolicy is the Policy for preempting pods with lower priority. One of Never,
  /// PreemptLowerPriority. Defaults to PreemptLowerPriority if unset.
  ///
  /// Possible enum values:
  /// - `"Never"` means that pod never preempts other pods with lower priority.
  /// - `"PreemptLowerPriority"` means that pod can preempt other pods with lower priority.
  std::optional<std::string> preemption_policy;
  /// value represents the integer value of this priority class. This is the actual priority that
  /// pods receive when they have the name of this class in their pod spec.
  std::int32_t value = 0;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
  bool operator==(const PriorityClass&) const = default;
};

}  // namespace stowage::k8s::scheduling::v1
