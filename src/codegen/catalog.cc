#include "codegen/catalog.h"

#include <algorithm>

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "api/text.h"
#include "client/json_access.h"

namespace stowage::codegen {
namespace {

using client::ArrayAt;
using client::At;
using client::ObjectAt;
using client::TextAt;

Result<> AddCrd(Catalog& catalog, const boost::json::value& crd) {
  const std::string label =
      "CustomResourceDefinition " + api::Quoted(TextAt(crd, {"metadata", "name"}));
  if (TextAt(crd, {"apiVersion"}) != "apiextensions.k8s.io/v1")
    return Invalid(label + ": apiVersion must be apiextensions.k8s.io/v1");
  const auto& spec = At(crd, {"spec"});
  const std::string group = TextAt(spec, {"group"});
  Resource resource{"", TextAt(spec, {"names", "kind"}), TextAt(spec, {"names", "plural"}),
                    TextAt(spec, {"scope"}) == "Cluster" ? Scope::kCluster : Scope::kNamespaced};
  if (group.empty() || resource.kind.empty() || resource.plural.empty() ||
      ArrayAt(spec, {"versions"}).empty()) {
    return Invalid(label + ": spec needs group, names.kind, names.plural and versions");
  }
  for (const auto& name : ArrayAt(spec, {"names", "shortNames"}))
    resource.short_names.push_back(TextAt(name));
  const std::vector<std::string> labels = absl::StrSplit(group, '.');

  for (const auto& entry : ArrayAt(spec, {"versions"})) {
    const std::string version = TextAt(entry, {"name"});
    const auto& schema = At(entry, {"schema", "openAPIV3Schema"});
    if (version.empty() || !schema.is_object())
      return Invalid(label + ": each version needs a name and schema.openAPIV3Schema");
    // The name that the server would give it.
    const std::string name = fmt::format(
        "{}.{}.{}", absl::StrJoin(labels.rbegin(), labels.rend(), "."), version, resource.kind);
    resource.api_version = group + "/" + version;
    catalog.schemas[name] = schema;
    catalog.kinds[name] = resource;
  }
  return {};
}

/// The schemas do not say where objects are served; the paths do.
void AddKindsFromPaths(Catalog& catalog, const boost::json::value& document) {
  constexpr std::string_view kTag = "x-kubernetes-group-version-kind";
  for (const auto& entry : ObjectAt(document, {"paths"})) {
    const std::string path = entry.key();
    const auto& tag =
        At(entry.value(), {ObjectAt(entry.value()).contains("post") ? "post" : "get", kTag});
    if (tag.is_null() || path.find("{name}") != path.npos || path.find("/watch/") != path.npos)
      continue;

    for (const auto& schema : ObjectAt(document, {"components", "schemas"})) {
      const auto& tags = ArrayAt(schema.value(), {kTag});
      if (std::ranges::find(tags, tag) == tags.end()) continue;
      const std::string group = TextAt(tag, {"group"});
      Resource& resource =
          catalog.kinds
              .try_emplace(schema.key(),
                           Resource{(group.empty() ? "" : group + "/") + TextAt(tag, {"version"}),
                                    TextAt(tag, {"kind"}), path.substr(path.rfind('/') + 1),
                                    Scope::kCluster})
              .first->second;
      if (path.find("{namespace}") != path.npos) resource.scope = Scope::kNamespaced;
    }
  }
}

bool IsStableBuiltIn(const Resource& resource) {
  const std::string group = resource.group();
  const std::string version = resource.version();
  return (group.find('.') == group.npos || group.ends_with(".k8s.io")) && version.size() > 1 &&
         version.find_first_not_of("0123456789", 1) == version.npos;
}

}  // namespace

Result<> Catalog::Add(const boost::json::value& document) {
  if (TextAt(document, {"kind"}) == "CustomResourceDefinition") return AddCrd(*this, document);
  if (At(document, {"swagger"}).is_string())
    return Invalid("this is OpenAPI 2; use a document from /openapi/v3");
  for (const auto& item : ArrayAt(document, {"items"})) STOWAGE_TRY(Add(item));
  for (const auto& schema : ObjectAt(document, {"components", "schemas"}))
    schemas[schema.key()] = schema.value();
  AddKindsFromPaths(*this, document);
  return {};
}

Result<> Catalog::AddFromServer(const Client& client, std::vector<std::string> api_versions) {
  const auto index = STOWAGE_TRY(client.SendForJson({.path = "/openapi/v3"}));
  std::map<std::string, std::string> served;
  for (const auto& entry : ObjectAt(index, {"paths"})) {
    const std::string path = entry.key();
    if (path == "api/v1" || (path.starts_with("apis/") && std::ranges::count(path, '/') == 2)) {
      served[path.substr(path.find('/') + 1)] = "/openapi/v3/" + path;
    }
  }
  if (api_versions.empty()) {
    for (const auto& entry : served) {
      if (IsStableBuiltIn({entry.first})) api_versions.push_back(entry.first);
    }
  }
  for (const std::string& version : api_versions) {
    if (!served.contains(version))
      return Invalid(fmt::format("the server has no API {}; kubectl api-versions lists them",
                                 api::Quoted(version)));
    const auto document = STOWAGE_TRY(client.SendForJson({.path = served[version]}));
    STOWAGE_TRY(Add(document));
  }
  return {};
}

}  // namespace stowage::codegen
