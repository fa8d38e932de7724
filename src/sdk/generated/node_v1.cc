// Written by `stowage generate`. Do not edit.
// clang-format off
#include <stowage/generated/node_v1.h>

namespace stowage::k8s::node::v1 {

void Overhead::Describe(stowage::Schema& schema) const {
  schema.Field("podFixed", pod_fixed);
}

void Scheduling::Describe(stowage::Schema& schema) const {
  schema.Field("nodeSelector", node_selector);
  schema.Field("tolerations", tolerations);
}

stowage::Resource RuntimeClass::Kind() {
  return {"node.k8s.io/v1", "RuntimeClass", "runtimeclasses", stowage::Scope::kCluster, {}};
}

void RuntimeClass::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("handler", handler).Required();
  schema.Field("overhead", overhead);
  schema.Field("scheduling", scheduling);
}

}  // namespace stowage::k8s::node::v1
