#include "codegen/packages.h"

#include <algorithm>
#include <utility>

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "api/text.h"
#include "client/json_access.h"
#include "codegen/names.h"
#include "codegen/sdk_structs.h"

namespace stowage::codegen {
namespace {

using client::ArrayAt;
using client::At;
using client::ObjectAt;
using client::TextAt;

struct CppType {
  enum Form { kValue, kNumber, kStruct, kMayBeEmpty };

  std::string name;
  Form form = kValue;
};

CppType AnyJson() { return {"boost::json::value", CppType::kMayBeEmpty}; }

/// The types that the SDK has written by hand.
std::optional<CppType> SdkType(std::string_view name) {
  static const std::map<std::string_view, CppType> kTypes = {
      {"api.resource.Quantity", {"stowage::Quantity"}},
      {"apis.meta.v1.Condition", {"stowage::Condition", CppType::kStruct}},
      {"apis.meta.v1.MicroTime", {"stowage::MicroTime"}},
      {"apis.meta.v1.ObjectMeta", {"stowage::ObjectMeta", CppType::kStruct}},
      {"apis.meta.v1.OwnerReference", {"stowage::OwnerReference", CppType::kStruct}},
      {"apis.meta.v1.Time", {"stowage::Time"}},
      {"runtime.RawExtension", AnyJson()},
      {"util.intstr.IntOrString", {"stowage::IntOrString"}}};
  constexpr std::string_view kPrefix = "io.k8s.apimachinery.pkg.";
  const auto found =
      name.starts_with(kPrefix) ? kTypes.find(name.substr(kPrefix.size())) : kTypes.end();
  if (found == kTypes.end()) return std::nullopt;
  return found->second;
}

std::optional<CppType> ScalarType(const boost::json::value& schema) {
  const std::string name = ScalarTypeName(schema);
  if (name.empty()) return std::nullopt;
  const bool number = name == "bool" || name == "double" || name.starts_with("std::int");
  return CppType{name, number ? CppType::kNumber : CppType::kValue};
}

/// "io.k8s.api.apps" of "io.k8s.api.apps.v1.Deployment".
std::string GroupPartOf(const std::string& name) {
  return name.substr(0, name.rfind('.', name.rfind('.') - 1));
}

std::string Unused(std::set<std::string>& used, const std::string& wanted) {
  std::string name = Identifier(wanted);
  for (int n = 2; !used.insert(name).second; ++n) name = Identifier(wanted + std::to_string(n));
  return name;
}

class PackageBuilder {
 public:
  PackageBuilder(const Catalog& catalog, const PackageOptions& options)
      : catalog_(catalog), options_(options) {}

  Result<std::map<std::string, Package>> Build() && {
    KeepEarlierNames();
    // Kinds choose their names before the structs inside them do.
    for (const auto& kind : catalog_.kinds) STOWAGE_TRY(PlaceOf(kind.first));
    for (const auto& kind : catalog_.kinds)
      STOWAGE_TRY(Named(kind.first, places_.at(kind.first).stem));
    return std::move(packages_);
  }

 private:
  struct Place {
    std::string stem;
    std::string name;
    bool begun = false;
    std::optional<CppType> type;
  };

  /// A group keeps the name that it has, and one whose short name another has takes its whole name.
  void KeepEarlierNames() {
    for (const auto& [name, kind] : catalog_.kinds) {
      const auto earlier = options_.earlier_names.find(kind.group());
      if (earlier != options_.earlier_names.end() && group_names_.insert(earlier->second).second)
        groups_[GroupPartOf(name)] = earlier->second;
    }
    for (const auto& [name, kind] : catalog_.kinds) {
      const std::string part = GroupPartOf(name);
      const std::string brief = Identifier(SnakeCase(part.substr(part.rfind('.') + 1)));
      const auto takes_it = [&](const auto& earlier) { return earlier.second == brief; };
      if (!groups_.contains(part) && std::ranges::any_of(options_.earlier_names, takes_it)) {
        groups_[part] =
            Unused(group_names_,
                   SnakeCase(kind.group().find('.') == std::string::npos ? part : kind.group()));
      }
    }
  }

  CppType Use(const SdkStruct& type, const std::string& user) {
    if (!type.group.empty()) packages_[user].sdk_headers.insert(type.Header());
    return {type.QualifiedName(), CppType::kStruct};
  }

  /// The SDK's struct for a reference to a built-in type of another package, or null.
  const SdkStruct* BuiltIn(const std::string& name, const std::string& user) const {
    if (!name.starts_with("io.k8s.api.") && !name.starts_with("io.k8s.apimachinery."))
      return nullptr;
    const std::vector<std::string> parts = absl::StrSplit(name, '.');
    const auto last = parts.rbegin();
    return user == last[2] + "_" + last[1] ? nullptr : FindSdkStruct(last[2], last[1], last[0]);
  }

  Result<Place*> PlaceOf(const std::string& name) {
    if (const auto known = places_.find(name); known != places_.end()) return &known->second;
    const std::vector<std::string> parts = absl::StrSplit(name, '.');
    if (parts.size() < 3 || !catalog_.schemas.contains(name))
      return Invalid("there is no schema named " + api::Quoted(name));
    const std::string& version = parts[parts.size() - 2];
    const auto [group, added] = groups_.try_emplace(GroupPartOf(name));
    if (added) group->second = Unused(group_names_, SnakeCase(parts[parts.size() - 3]));

    const std::string stem = SnakeCase(group->second + "_" + version);
    packages_[stem].namespace_ = group->second + "::" + Identifier(SnakeCase(version));
    return &(places_[name] = {stem, Unused(type_names_[stem], UpperCamelCase(parts.back()))});
  }

  Result<CppType> Named(const std::string& name, const std::string& user) {
    if (auto type = SdkType(name)) return *type;
    Place& place = *STOWAGE_TRY(PlaceOf(name));
    if (!std::exchange(place.begun, true)) {
      const auto& schema = catalog_.schemas.at(name);
      const auto kind = catalog_.kinds.find(name);
      if (kind != catalog_.kinds.end() || !ObjectAt(schema, {"properties"}).empty()) {
        place.type = STOWAGE_TRY(AddStruct(schema, place.stem, place.name,
                                           kind != catalog_.kinds.end() ? &kind->second : nullptr));
      } else {
        place.type = STOWAGE_TRY(TypeOf(schema, place.stem, place.name));
      }
    }
    // A type that is not finished contains itself, which a struct cannot.
    if (!place.type) return AnyJson();
    if (place.type->form != CppType::kStruct || place.stem == user) return *place.type;
    packages_[user].imports.insert(place.stem);
    return CppType{packages_[place.stem].namespace_ + "::" + place.type->name, CppType::kStruct};
  }

  Result<CppType> TypeOf(const boost::json::value& schema, const std::string& stem,
                         const std::string& hint) {
    const auto& all_of = ArrayAt(schema, {"allOf"});
    const std::string reference = TextAt(all_of.size() == 1 ? all_of.front() : schema, {"$ref"});
    if (!reference.empty()) {
      const std::string name = reference.substr(reference.rfind('/') + 1);
      if (const SdkStruct* known = options_.sdk_types ? BuiltIn(name, stem) : nullptr)
        return Use(*known, stem);
      return Named(name, stem);
    }
    if (auto scalar = ScalarType(schema)) return *scalar;
    if (!ObjectAt(schema, {"properties"}).empty()) {
      if (const SdkStruct* known = options_.sdk_types ? MatchSdkStruct(schema, hint) : nullptr)
        return Use(*known, stem);
      return AddStruct(schema, stem, Unused(type_names_[stem], hint), nullptr);
    }

    const std::string type = TextAt(schema, {"type"});
    if (type == "array") {
      const auto item = STOWAGE_TRY(TypeOf(At(schema, {"items"}), stem, hint));
      return CppType{fmt::format("std::vector<{}>", item.name), CppType::kMayBeEmpty};
    }
    if (const auto& values = At(schema, {"additionalProperties"}); values.is_object()) {
      const auto value = STOWAGE_TRY(TypeOf(values, stem, hint));
      return CppType{fmt::format("std::map<std::string, {}>", value.name), CppType::kMayBeEmpty};
    }
    return type == "object" ? CppType{"boost::json::object"} : AnyJson();
  }

  Result<CppType> AddStruct(const boost::json::value& schema, const std::string& stem,
                            const std::string& name, const Resource* resource) {
    Struct result{.name = name, .description = TextAt(schema, {"description"})};
    std::set<std::string> used;
    if (resource != nullptr) {
      result.resource = *resource;
      result.members.push_back({"metadata", Unused(used, "metadata"), "stowage::ObjectMeta"});
    }
    const auto& required = ArrayAt(schema, {"required"});
    for (const auto& property : ObjectAt(schema, {"properties"})) {
      const std::string key = property.key();
      if (key.empty() ||
          (resource != nullptr && (key == "apiVersion" || key == "kind" || key == "metadata")))
        continue;
      const CppType type = STOWAGE_TRY(TypeOf(property.value(), stem, name + UpperCamelCase(key)));
      Member member{key, Unused(used, SnakeCase(key)), type.name};
      member.description = TextAt(property.value(), {"description"});
      member.required = std::ranges::find(required, boost::json::value(key)) != required.end();
      // The default {} marks what Go holds by value, and so cannot tell from absent either.
      const bool always_there = type.form == CppType::kStruct &&
                                (At(property.value(), {"default"}) == boost::json::object() ||
                                 (resource != nullptr && (key == "spec" || key == "status")));
      if (!member.required && !always_there && type.form != CppType::kMayBeEmpty) {
        const char* holder = type.form == CppType::kStruct ? "stowage::Boxed" : "std::optional";
        member.type = fmt::format("{}<{}>", holder, type.name);
      } else if (type.form == CppType::kNumber) {
        member.initializer = type.name == "bool" ? " = false" : " = 0";
      }
      result.members.push_back(std::move(member));
    }
    if (At(schema, {"x-kubernetes-preserve-unknown-fields"}) == true) {
      result.members.push_back({"", Unused(used, "other_fields"), "boost::json::object"});
    }
    packages_[stem].structs.push_back(std::move(result));
    return CppType{name, CppType::kStruct};
  }

  const Catalog& catalog_;
  const PackageOptions& options_;
  std::map<std::string, Package> packages_;
  std::map<std::string, Place> places_;
  std::map<std::string, std::string> groups_;
  std::set<std::string> group_names_;
  std::map<std::string, std::set<std::string>> type_names_;
};

}  // namespace

Result<std::map<std::string, Package>> MakePackages(const Catalog& catalog,
                                                    const PackageOptions& options) {
  if (catalog.kinds.empty())
    return Invalid("found no CustomResourceDefinition and no OpenAPI document");
  return PackageBuilder(catalog, options).Build();
}

}  // namespace stowage::codegen
