// Written by `stowage generate`. Do not edit.
// clang-format off
#include <stowage/generated/apiextensions_v1.h>

namespace stowage::k8s::apiextensions::v1 {

void ServiceReference::Describe(stowage::Schema& schema) const {
  schema.Field("name", name).Required();
  schema.Field("namespace", namespace_).Required();
  schema.Field("path", path);
  schema.Field("port", port);
}

void WebhookClientConfig::Describe(stowage::Schema& schema) const {
  schema.Field("caBundle", ca_bundle);
  schema.Field("service", service);
  schema.Field("url", url);
}

void WebhookConversion::Describe(stowage::Schema& schema) const {
  schema.Field("clientConfig", client_config);
  schema.Field("conversionReviewVersions", conversion_review_versions).Required();
}

void CustomResourceConversion::Describe(stowage::Schema& schema) const {
  schema.Field("strategy", strategy).Required();
  schema.Field("webhook", webhook);
}

void CustomResourceDefinitionNames::Describe(stowage::Schema& schema) const {
  schema.Field("categories", categories);
  schema.Field("kind", kind).Required();
  schema.Field("listKind", list_kind);
  schema.Field("plural", plural).Required();
  schema.Field("shortNames", short_names);
  schema.Field("singular", singular);
}

void CustomResourceColumnDefinition::Describe(stowage::Schema& schema) const {
  schema.Field("description", description);
  schema.Field("format", format);
  schema.Field("jsonPath", json_path).Required();
  schema.Field("name", name).Required();
  schema.Field("priority", priority);
  schema.Field("type", type).Required();
}

void ExternalDocumentation::Describe(stowage::Schema& schema) const {
  schema.Field("description", description);
  schema.Field("url", url);
}

void ValidationRule::Describe(stowage::Schema& schema) const {
  schema.Field("fieldPath", field_path);
  schema.Field("message", message);
  schema.Field("messageExpression", message_expression);
  schema.Field("optionalOldSelf", optional_old_self);
  schema.Field("reason", reason);
  schema.Field("rule", rule).Required();
}

void JSONSchemaProps::Describe(stowage::Schema& schema) const {
  schema.Field("$ref", ref);
  schema.Field("$schema", this->schema);
  schema.Field("additionalItems", additional_items);
  schema.Field("additionalProperties", additional_properties);
  schema.Field("allOf", all_of);
  schema.Field("anyOf", any_of);
  schema.Field("default", default_);
  schema.Field("definitions", definitions);
  schema.Field("dependencies", dependencies);
  schema.Field("description", description);
  schema.Field("enum", enum_);
  schema.Field("example", example);
  schema.Field("exclusiveMaximum", exclusive_maximum);
  schema.Field("exclusiveMinimum", exclusive_minimum);
  schema.Field("externalDocs", external_docs);
  schema.Field("format", format);
  schema.Field("id", id);
  schema.Field("items", items);
  schema.Field("maxItems", max_items);
  schema.Field("maxLength", max_length);
  schema.Field("maxProperties", max_properties);
  schema.Field("maximum", maximum);
  schema.Field("minItems", min_items);
  schema.Field("minLength", min_length);
  schema.Field("minProperties", min_properties);
  schema.Field("minimum", minimum);
  schema.Field("multipleOf", multiple_of);
  schema.Field("not", not_);
  schema.Field("nullable", nullable);
  schema.Field("oneOf", one_of);
  schema.Field("pattern", pattern);
  schema.Field("patternProperties", pattern_properties);
  schema.Field("properties", properties);
  schema.Field("required", required);
  schema.Field("title", title);
  schema.Field("type", type);
  schema.Field("uniqueItems", unique_items);
  schema.Field("x-kubernetes-embedded-resource", x_kubernetes_embedded_resource);
  schema.Field("x-kubernetes-int-or-string", x_kubernetes_int_or_string);
  schema.Field("x-kubernetes-list-map-keys", x_kubernetes_list_map_keys);
  schema.Field("x-kubernetes-list-type", x_kubernetes_list_type);
  schema.Field("x-kubernetes-map-type", x_kubernetes_map_type);
  schema.Field("x-kubernetes-preserve-unknown-fields", x_kubernetes_preserve_unknown_fields);
  schema.Field("x-kubernetes-validations", x_kubernetes_validations);
}

void CustomResourceValidation::Describe(stowage::Schema& schema) const {
  schema.Field("openAPIV3Schema", open_apiv3_schema);
}

void SelectableField::Describe(stowage::Schema& schema) const {
  schema.Field("jsonPath", json_path).Required();
}

void CustomResourceSubresourceScale::Describe(stowage::Schema& schema) const {
  schema.Field("labelSelectorPath", label_selector_path);
  schema.Field("specReplicasPath", spec_replicas_path).Required();
  schema.Field("statusReplicasPath", status_replicas_path).Required();
}

void CustomResourceSubresources::Describe(stowage::Schema& schema) const {
  schema.Field("scale", scale);
  schema.Field("status", status);
}

void CustomResourceDefinitionVersion::Describe(stowage::Schema& schema) const {
  schema.Field("additionalPrinterColumns", additional_printer_columns);
  schema.Field("deprecated", deprecated);
  schema.Field("deprecationWarning", deprecation_warning);
  schema.Field("name", name).Required();
  schema.Field("schema", this->schema);
  schema.Field("selectableFields", selectable_fields);
  schema.Field("served", served).Required();
  schema.Field("storage", storage).Required();
  schema.Field("subresources", subresources);
}

void CustomResourceDefinitionSpec::Describe(stowage::Schema& schema) const {
  schema.Field("conversion", conversion);
  schema.Field("group", group).Required();
  schema.Field("names", names).Required();
  schema.Field("preserveUnknownFields", preserve_unknown_fields);
  schema.Field("scope", scope).Required();
  schema.Field("versions", versions).Required();
}

void CustomResourceDefinitionCondition::Describe(stowage::Schema& schema) const {
  schema.Field("lastTransitionTime", last_transition_time);
  schema.Field("message", message);
  schema.Field("reason", reason);
  schema.Field("status", status).Required();
  schema.Field("type", type).Required();
}

void CustomResourceDefinitionStatus::Describe(stowage::Schema& schema) const {
  schema.Field("acceptedNames", accepted_names);
  schema.Field("conditions", conditions);
  schema.Field("storedVersions", stored_versions);
}

stowage::Resource CustomResourceDefinition::Kind() {
  return {"apiextensions.k8s.io/v1", "CustomResourceDefinition", "customresourcedefinitions", stowage::Scope::kCluster, {}};
}

void CustomResourceDefinition::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec).Required();
  schema.Field("status", status);
}

}  // namespace stowage::k8s::apiextensions::v1
