// Written by `stowage generate`. Do not edit.
// clang-format off
#include <stowage/generated/meta_v1.h>

namespace stowage::k8s::meta::v1 {

void LabelSelectorRequirement::Describe(stowage::Schema& schema) const {
  schema.Field("key", key).Required();
  schema.Field("operator", operator_).Required();
  schema.Field("values", values);
}

void LabelSelector::Describe(stowage::Schema& schema) const {
  schema.Field("matchExpressions", match_expressions);
  schema.Field("matchLabels", match_labels);
}

void FieldSelectorRequirement::Describe(stowage::Schema& schema) const {
  schema.Field("key", key).Required();
  schema.Field("operator", operator_).Required();
  schema.Field("values", values);
}

}  // namespace stowage::k8s::meta::v1
