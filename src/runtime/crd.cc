#include <algorithm>
#include <vector>

#include <absl/strings/ascii.h>

#include <stowage/crd.h>

#include "api/codec.h"
#include "client/json_access.h"

namespace stowage::detail {
namespace {

void AddKeywords(boost::json::object& schema, const boost::json::object& keywords) {
  for (const auto& keyword : keywords) {
    boost::json::value& slot = schema[keyword.key()];
    if (keyword.key() == "x-kubernetes-validations" && slot.is_array()) {
      for (const auto& rule : client::ArrayAt(keyword.value())) slot.get_array().push_back(rule);
    } else {
      slot = keyword.value();
    }
  }
}

bool HasDefaults(const boost::json::object& schema) {
  const auto* properties = schema.if_contains("properties");
  return properties != nullptr &&
         std::ranges::any_of(properties->get_object(), [](const auto& property) {
           return property.value().get_object().contains("default");
         });
}

/// Whether a CEL rule might refuse a default, for which the server would refuse the whole CRD.
bool HasValueRules(const boost::json::object& schema) {
  const auto* rules = schema.if_contains("x-kubernetes-validations");
  return rules != nullptr && std::ranges::any_of(client::ArrayAt(*rules), [](const auto& rule) {
           return client::TextAt(rule, {"rule"}) != "self == oldSelf";
         });
}

class OpenApiWriter {
 public:
  Result<boost::json::object> Of(const Shape& shape) {
    if (shape.form == Shape::kScalar) return shape.schema();
    if (shape.form == Shape::kStruct) return OfStruct(shape.layout());
    boost::json::object element = STOWAGE_TRY(Of(shape.element()));
    if (shape.form == Shape::kOptional) return element;
    if (shape.form == Shape::kList)
      return boost::json::object{{"type", "array"}, {"items", element}};
    return boost::json::object{{"type", "object"}, {"additionalProperties", element}};
  }

 private:
  Result<boost::json::object> OfStruct(const Layout& layout) {
    if (std::ranges::count(enclosing_, &layout) > 0) return Invalid("a struct contains itself");
    enclosing_.push_back(&layout);
    boost::json::object properties;
    boost::json::array required;
    for (const Field& field : layout.fields) {
      auto property = Of(field.shape());
      if (!property) return property.error().In(field.name);
      AddKeywords(*property, field.keywords);
      if (Settle(field, layout, *property)) required.emplace_back(field.name);
      properties[field.name] = *std::move(property);
    }
    enclosing_.pop_back();

    boost::json::object schema{{"type", "object"}};
    if (!properties.empty()) schema["properties"] = std::move(properties);
    if (!required.empty()) schema["required"] = std::move(required);
    if (layout.rest) schema["x-kubernetes-preserve-unknown-fields"] = true;
    AddKeywords(schema, layout.keywords);
    return schema;
  }

  /// Gives the field the default that its member implies. Returns whether it is required.
  static bool Settle(const Field& field, const Layout& parent, boost::json::object& property) {
    if (field.required) return true;
    if (property.contains("default")) return false;
    const Shape& shape = field.shape();
    if (shape.form == Shape::kStruct) {
      // A status appears only when a controller writes it.
      if (field.name == "status") return false;
      if (property.contains("required")) return true;
      // The server applies a field's default only where its parent exists.
      if (HasDefaults(property) && !HasValueRules(property)) property["default"].emplace_object();
      return false;
    }
    const boost::json::value initial = api::EncodeField(field, parent.sample);
    if (initial.is_null()) return false;
    // A switch that is left out is off. No other zero is as sure to be meant.
    const bool is_switch = initial.is_bool() && !HasValueRules(property);
    if (shape.form == Shape::kScalar && !is_switch && IsUnset(initial, property)) return true;
    property["default"] = initial;
    return false;
  }

  /// Whether this is what a member holds when its struct gives it no initial value.
  static bool IsUnset(const boost::json::value& initial, const boost::json::object& property) {
    if (const auto* names = property.if_contains("enum");
        names != nullptr && initial == names->at(0))
      return true;
    if (!initial.is_string()) return api::IsZero(initial);
    const std::string_view text = initial.get_string();
    return text.empty() || text.starts_with("1970-01-01T00:00:00") ||
           (property.contains("pattern") && (text == "0" || text == "0s"));
  }

  std::vector<const Layout*> enclosing_;
};

boost::json::object CrdVersion(const Resource& resource, const Layout& layout,
                               boost::json::object schema) {
  boost::json::object& properties = client::ObjectIn(schema, "properties");
  properties["apiVersion"] = properties["kind"] = boost::json::object{{"type", "string"}};
  // At the top the server validates metadata itself, and refuses a schema for it.
  properties["metadata"] = boost::json::object{{"type", "object"}};

  boost::json::object version{{"name", resource.version()}, {"served", true}, {"storage", true}};
  if (!layout.columns.empty()) {
    // Any column replaces the server's own Age.
    boost::json::array columns = layout.columns;
    if (std::ranges::none_of(columns,
                             [](const auto& column) { return column.at("name") == "Age"; })) {
      columns.push_back(boost::json::object{
          {"name", "Age"}, {"type", "date"}, {"jsonPath", ".metadata.creationTimestamp"}});
    }
    version["additionalPrinterColumns"] = std::move(columns);
  }
  if (layout.Find("status") != nullptr)
    client::ObjectIn(version, "subresources")["status"].emplace_object();
  if (!layout.scale.empty()) client::ObjectIn(version, "subresources")["scale"] = layout.scale;
  client::ObjectIn(version, "schema")["openAPIV3Schema"] = std::move(schema);
  return version;
}

}  // namespace

Result<boost::json::value> MakeCrd(const Resource& resource, const Shape& shape) {
  if (resource.group().find('.') == std::string::npos) {
    return Invalid(resource.kind + ": a custom resource's group needs a dot, as in example.com/v1");
  }
  auto schema = OpenApiWriter().Of(shape);
  if (!schema) return schema.error().In(resource.kind);

  const Layout& layout = shape.layout();
  boost::json::object names{{"kind", resource.kind},
                            {"listKind", resource.kind + "List"},
                            {"plural", resource.plural},
                            {"singular", absl::AsciiStrToLower(resource.kind)}};
  if (!resource.short_names.empty()) {
    names["shortNames"] =
        boost::json::array(resource.short_names.begin(), resource.short_names.end());
  }
  if (!layout.categories.empty()) names["categories"] = layout.categories;
  return boost::json::object{
      {"apiVersion", "apiextensions.k8s.io/v1"},
      {"kind", "CustomResourceDefinition"},
      {"metadata", {{"name", resource.plural + "." + resource.group()}}},
      {"spec",
       {{"group", resource.group()},
        {"scope", resource.scope == Scope::kCluster ? "Cluster" : "Namespaced"},
        {"names", names},
        {"versions", boost::json::array(1, CrdVersion(resource, layout, *std::move(schema)))}}}};
}

}  // namespace stowage::detail
