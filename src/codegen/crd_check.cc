#include "codegen/crd_check.h"

#include <algorithm>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "api/spelling.h"
#include "api/text.h"
#include "client/json_access.h"

namespace stowage::codegen {
namespace {

using Words = std::span<const std::string_view>;

constexpr std::string_view kCrdFields[] = {"apiVersion", "kind", "metadata", "spec", "status"};
constexpr std::string_view kSpecFields[] = {
    "conversion", "group", "names", "preserveUnknownFields", "scope", "versions"};
constexpr std::string_view kNamesFields[] = {"categories", "kind",       "listKind",
                                             "plural",     "shortNames", "singular"};
constexpr std::string_view kVersionFields[] = {"additionalPrinterColumns",
                                               "deprecated",
                                               "deprecationWarning",
                                               "name",
                                               "schema",
                                               "selectableFields",
                                               "served",
                                               "storage",
                                               "subresources"};
constexpr std::string_view kValidationFields[] = {"openAPIV3Schema"};
// clang-format off
constexpr std::string_view kSchemaKeywords[] = {
    "$ref", "$schema", "additionalItems", "additionalProperties", "allOf", "anyOf", "default",
    "definitions", "dependencies", "description", "enum", "example", "exclusiveMaximum",
    "exclusiveMinimum", "externalDocs", "format", "id", "items", "maxItems", "maxLength",
    "maxProperties", "maximum", "minItems", "minLength", "minProperties", "minimum", "multipleOf",
    "not", "nullable", "oneOf", "pattern", "patternProperties", "properties", "required", "title",
    "type", "uniqueItems", "x-kubernetes-embedded-resource", "x-kubernetes-int-or-string",
    "x-kubernetes-list-map-keys", "x-kubernetes-list-type", "x-kubernetes-map-type",
    "x-kubernetes-preserve-unknown-fields", "x-kubernetes-validations"};
// clang-format on
constexpr std::string_view kSchemaTypes[] = {"array",  "boolean", "integer",
                                             "number", "object",  "string"};
constexpr std::string_view kColumnTypes[] = {"boolean", "date", "integer", "number", "string"};
constexpr std::string_view kCrdScopes[] = {"Cluster", "Namespaced"};

/// A value, and its place in its document.
class Located {
 public:
  Located(const api::Document& document, const boost::json::value& value, std::string path)
      : document_(document), value_(value), path_(std::move(path)) {}

  const boost::json::value& value() const { return value_; }

  Located Member(std::string_view key) const {
    return {document_, client::At(value_, {key}),
            fmt::format("{}{}{}", path_, path_.empty() ? "" : ".", key)};
  }

  std::vector<Located> Items() const {
    std::vector<Located> items;
    for (const auto& item : client::ArrayAt(value_))
      items.emplace_back(document_, item, fmt::format("{}[{}]", path_, items.size()));
    return items;
  }

  Result<> CheckKeys(Words known) const {
    for (const auto& entry : client::ObjectAt(value_)) {
      const std::string_view key = entry.key();
      if (std::ranges::count(known, key) > 0) continue;
      if (const auto nearest = api::NearestWord(key, known))
        return Member(key).Fault(fmt::format("unknown field; did you mean {}?", *nearest));
    }
    return {};
  }

  Result<> CheckOneOf(Words known) const {
    const std::string text = client::TextAt(value_);
    if (value_.is_null() || std::ranges::count(known, text) > 0) return {};
    return Fault(fmt::format("{} is not one of {}", value_.is_string() ? api::Quoted(text) : "this",
                             fmt::join(known, ", ")));
  }

 private:
  Error Fault(std::string_view message) const {
    return Invalid(fmt::format("line {}: {}: {}", document_.LineOf(path_), path_, message));
  }

  const api::Document& document_;
  const boost::json::value& value_;
  std::string path_;
};

Result<> CheckSchema(const Located& schema) {
  if (!schema.value().is_object()) return {};
  STOWAGE_TRY(schema.CheckKeys(kSchemaKeywords));
  STOWAGE_TRY(schema.Member("type").CheckOneOf(kSchemaTypes));
  const Located properties = schema.Member("properties");
  for (const auto& property : client::ObjectAt(properties.value()))
    STOWAGE_TRY(CheckSchema(properties.Member(property.key())));
  STOWAGE_TRY(CheckSchema(schema.Member("items")));
  return CheckSchema(schema.Member("additionalProperties"));
}

Result<> CheckAnyCrd(const Located& object) {
  for (const Located& item : object.Member("items").Items()) STOWAGE_TRY(CheckAnyCrd(item));
  if (object.Member("kind").value() != "CustomResourceDefinition" ||
      object.Member("apiVersion").value() != "apiextensions.k8s.io/v1")
    return {};
  const Located spec = object.Member("spec");
  STOWAGE_TRY(object.CheckKeys(kCrdFields));
  STOWAGE_TRY(spec.CheckKeys(kSpecFields));
  STOWAGE_TRY(spec.Member("scope").CheckOneOf(kCrdScopes));
  STOWAGE_TRY(spec.Member("names").CheckKeys(kNamesFields));
  for (const Located& version : spec.Member("versions").Items()) {
    STOWAGE_TRY(version.CheckKeys(kVersionFields));
    for (const Located& column : version.Member("additionalPrinterColumns").Items())
      STOWAGE_TRY(column.Member("type").CheckOneOf(kColumnTypes));
    STOWAGE_TRY(version.Member("schema").CheckKeys(kValidationFields));
    STOWAGE_TRY(CheckSchema(version.Member("schema").Member("openAPIV3Schema")));
  }
  return {};
}

}  // namespace

Result<> CheckCrds(const api::Document& document) {
  return CheckAnyCrd({document, document.value, ""});
}

}  // namespace stowage::codegen
