// Written by `stowage generate`. Do not edit.
// clang-format off
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <stowage/object.h>

namespace stowage::k8s::meta::v1 {

/// A label selector requirement is a selector that contains values, a key, and an operator that
/// relates the key and values.
struct LabelSelectorRequirement {
  /// key is the label key that the selector applies to.
  std::string key;
  /// operator represents a key's relationship to a set of values. Valid operators are In, NotIn,
  /// Exists and DoesNotExist.
  std::string operator_;
  /// values is an array of string values. If the operator is In or NotIn, the values array must be
  /// non-empty. If the operator is Exists or DoesNotExist, the values array must be empty. This
  /// array is replaced during a strategic merge patch.
  std::vector<std::string> values;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const LabelSelectorRequirement&) const = default;
};

/// A label selector is a label query over a set of resources. The result of matchLabels and
/// matchExpressions are ANDed. An empty label selector matches all objects. A null label selector
/// matches no objects.
struct LabelSelector {
  /// matchExpressions is a list of label selector requirements. The requirements are ANDed.
  std::vector<LabelSelectorRequirement> match_expressions;
  /// matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels map is
  /// equivalent to an element of matchExpressions, whose key field is "key", the operator is "In",
  /// and the values array contains only "value". The requirements are ANDed.
  std::map<std::string, std::string> match_labels;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const LabelSelector&) const = default;
};

/// FieldSelectorRequirement is a selector that contains values, a key, and an operator that relates
/// the key and values.
struct FieldSelectorRequirement {
  /// key is the field selector key that the requirement applies to.
  std::string key;
  /// operator represents a key's relationship to a set of values. Valid operators are In, NotIn,
  /// Exists, DoesNotExist. The list of operators may grow in the future.
  std::string operator_;
  /// values is an array of string values. If the operator is In or NotIn, the values array must be
  /// non-empty. If the operator is Exists or DoesNotExist, the values array must be empty.
  std::vector<std::string> values;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const FieldSelectorRequirement&) const = default;
};

}  // namespace stowage::k8s::meta::v1
