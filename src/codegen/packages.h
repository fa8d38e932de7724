#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "codegen/catalog.h"

// What is to be generated. All are plain values.
namespace stowage::codegen {

struct Member {
  std::string json_name;  ///< Empty for the member that collects all other fields.
  std::string name;
  std::string type;
  std::string initializer;
  bool required = false;
  std::string description;
};

struct Struct {
  std::string name;
  std::vector<Member> members;
  std::optional<Resource> resource;
  std::string description;
};

/// One version of one group: a namespace, a header and a source file.
struct Package {
  std::string namespace_;         ///< "apps::v1"
  std::vector<Struct> structs;    ///< Each comes after those that it uses.
  std::set<std::string> imports;  ///< The file stems of the packages that it uses.
  std::set<std::string> sdk_headers;
};

struct PackageOptions {
  /// Whether built-in types are the SDK's structs, and not copies.
  bool sdk_types = false;
  /// What groups are called in the files of earlier runs: "karpenter" for "karpenter.sh".
  std::map<std::string, std::string> earlier_names;
};

/// The structs for every kind in the catalog and all that they contain, by file stem: "apps_v1".
Result<std::map<std::string, Package>> MakePackages(const Catalog& catalog,
                                                    const PackageOptions& options);

}  // namespace stowage::codegen
