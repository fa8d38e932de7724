// Written by `stowage generate`. Do not edit.
// clang-format off
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <stowage/object.h>

namespace stowage::k8s::apiextensions::v1 {

struct ServiceReference {
  std::string name;
  std::string namespace_;
  std::optional<std::string> path;
  std::optional<std::int32_t> port;

  void Describe(stowage::Schema& schema) const;
};

struct WebhookClientConfig {
  std::optional<stowage::Bytes> ca_bundle;
  stowage::Boxed<ServiceReference> service;
  std::optional<std::string> url;

  void Describe(stowage::Schema& schema) const;
};

struct WebhookConversion {
  stowage::Boxed<WebhookClientConfig> client_config;
  std::vector<std::string> conversion_review_versions;

  void Describe(stowage::Schema& schema) const;
};

struct CustomResourceConversion {
  std::string strategy;
  stowage::Boxed<WebhookConversion> webhook;

  void Describe(stowage::Schema& schema) const;
};

struct CustomResourceDefinitionNames {
  std::vector<std::string> categories;
  std::string kind;
  std::optional<std::string> list_kind;
  std::string plural;
  std::vector<std::string> short_names;
  std::optional<std::string> singular;

  void Describe(stowage::Schema& schema) const;
};

struct CustomResourceColumnDefinition {
  std::optional<std::string> description;
  std::optional<std::string> format;
  std::string json_path;
  std::string name;
  std::optional<std::int32_t> priority;
  std::string type;

  void Describe(stowage::Schema& schema) const;
};

struct ExternalDocumentation {
  std::optional<std::string> description;
  std::optional<std::string> url;

  void Describe(stowage::Schema& schema) const;
};

struct ValidationRule {
  std::optional<std::string> field_path;
  std::optional<std::string> message;
  std::optional<std::string> message_expression;
  std::optional<bool> optional_old_self;
  std::optional<std::string> reason;
  std::string rule;

  void Describe(stowage::Schema& schema) const;
};

struct JSONSchemaProps {
  std::optional<std::string> ref;
  std::optional<std::string> schema;
  boost::json::value additional_items;
  boost::json::value additional_properties;
  std::vector<boost::json::value> all_of;
  std::vector<boost::json::value> any_of;
  boost::json::value default_;
  std::map<std::string, boost::json::value> definitions;
  std::map<std::string, boost::json::value> dependencies;
  std::optional<std::string> description;
  std::vector<boost::json::value> enum_;
  boost::json::value example;
  std::optional<bool> exclusive_maximum;
  std::optional<bool> exclusive_minimum;
  stowage::Boxed<ExternalDocumentation> external_docs;
  std::optional<std::string> format;
  std::optional<std::string> id;
  boost::json::value items;
  std::optional<std::int64_t> max_items;
  std::optional<std::int64_t> max_length;
  std::optional<std::int64_t> max_properties;
  std::optional<double> maximum;
  std::optional<std::int64_t> min_items;
  std::optional<std::int64_t> min_length;
  std::optional<std::int64_t> min_properties;
  std::optional<double> minimum;
  std::optional<double> multiple_of;
  boost::json::value not_;
  std::optional<bool> nullable;
  std::vector<boost::json::value> one_of;
  std::optional<std::string> pattern;
  std::map<std::string, boost::json::value> pattern_properties;
  std::map<std::string, boost::json::value> properties;
  std::vector<std::string> required;
  std::optional<std::string> title;
  std::optional<std::string> type;
  std::optional<bool> unique_items;
  std::optional<bool> x_kubernetes_embedded_resource;
  std::optional<bool> x_kubernetes_int_or_string;
  std::vector<std::string> x_kubernetes_list_map_keys;
  std::optional<std::string> x_kubernetes_list_type;
  std::optional<std::string> x_kubernetes_map_type;
  std::optional<bool> x_kubernetes_preserve_unknown_fields;
  std::vector<ValidationRule> x_kubernetes_validations;

  void Describe(stowage::Schema& schema) const;
};

struct CustomResourceValidation {
  stowage::Boxed<JSONSchemaProps> open_apiv3_schema;

  void Describe(stowage::Schema& schema) const;
};

struct SelectableField {
  std::string json_path;

  void Describe(stowage::Schema& schema) const;
};

struct CustomResourceSubresourceScale {
  std::optional<std::string> label_selector_path;
  std::string spec_replicas_path;
  std::string status_replicas_path;

  void Describe(stowage::Schema& schema) const;
};

struct CustomResourceSubresources {
  stowage::Boxed<CustomResourceSubresourceScale> scale;
  std::optional<boost::json::object> status;

  void Describe(stowage::Schema& schema) const;
};

struct CustomResourceDefinitionVersion {
  std::vector<CustomResourceColumnDefinition> additional_printer_columns;
  std::optional<bool> deprecated;
  std::optional<std::string> deprecation_warning;
  std::string name;
  stowage::Boxed<CustomResourceValidation> schema;
  std::vector<SelectableField> selectable_fields;
  bool served = false;
  bool storage = false;
  stowage::Boxed<CustomResourceSubresources> subresources;

  void Describe(stowage::Schema& schema) const;
};

struct CustomResourceDefinitionSpec {
  stowage::Boxed<CustomResourceConversion> conversion;
  std::string group;
  CustomResourceDefinitionNames names;
  std::optional<bool> preserve_unknown_fields;
  std::string scope;
  std::vector<CustomResourceDefinitionVersion> versions;

  void Describe(stowage::Schema& schema) const;
};

struct CustomResourceDefinitionCondition {
  std::optional<stowage::Time> last_transition_time;
  std::optional<std::string> message;
  std::optional<std::string> reason;
  std::string status;
  std::string type;

  void Describe(stowage::Schema& schema) const;
};

struct CustomResourceDefinitionStatus {
  CustomResourceDefinitionNames accepted_names;
  std::vector<CustomResourceDefinitionCondition> conditions;
  std::vector<std::string> stored_versions;

  void Describe(stowage::Schema& schema) const;
};

struct CustomResourceDefinition {
  stowage::ObjectMeta metadata;
  CustomResourceDefinitionSpec spec;
  CustomResourceDefinitionStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

}  // namespace stowage::k8s::apiextensions::v1
