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

struct LabelSelectorRequirement {
  std::string key;
  std::string operator_;
  std::vector<std::string> values;

  void Describe(stowage::Schema& schema) const;
};

struct LabelSelector {
  std::vector<LabelSelectorRequirement> match_expressions;
  std::map<std::string, std::string> match_labels;

  void Describe(stowage::Schema& schema) const;
};

struct FieldSelectorRequirement {
  std::string key;
  std::string operator_;
  std::vector<std::string> values;

  void Describe(stowage::Schema& schema) const;
};

}  // namespace stowage::k8s::meta::v1
