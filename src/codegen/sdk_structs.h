#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <boost/json/value.hpp>

// The structs that the SDK has for Kubernetes' own types.
namespace stowage::codegen {

struct SdkStruct {
  std::string group;  ///< The first label of it, or "core". Empty for a struct written by hand.
  std::string version;
  std::string name;
  std::map<std::string, std::string> members;  ///< Their types, by their names.
  bool is_kind = false;

  /// "stowage::k8s::apps::v1::Deployment"
  std::string QualifiedName() const;
  /// "stowage/generated/apps_v1.h"
  std::string Header() const;
};

const std::vector<SdkStruct>& SdkStructs();
/// Null if there is none.
const SdkStruct* FindSdkStruct(std::string_view group, std::string_view version,
                               std::string_view name);

/// The struct that an object's schema repeats, or null: a CRD spells out the built-in types that it
/// embeds, and drops their names. The struct holds every field of the schema, and writes none that
/// the schema does not require. `context`, the names that lead to it, decides between equals.
const SdkStruct* MatchSdkStruct(const boost::json::value& schema, std::string_view context);

}  // namespace stowage::codegen
