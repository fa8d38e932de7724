// Written by `stowage generate`. Do not edit.
// clang-format off
#include <stowage/generated/discovery_v1.h>

namespace stowage::k8s::discovery::v1 {

void EndpointConditions::Describe(stowage::Schema& schema) const {
  schema.Field("ready", ready);
  schema.Field("serving", serving);
  schema.Field("terminating", terminating);
}

void ForNode::Describe(stowage::Schema& schema) const {
  schema.Field("name", name).Required();
}

void ForZone::Describe(stowage::Schema& schema) const {
  schema.Field("name", name).Required();
}

void EndpointHints::Describe(stowage::Schema& schema) const {
  schema.Field("forNodes", for_nodes);
  schema.Field("forZones", for_zones);
}

void Endpoint::Describe(stowage::Schema& schema) const {
  schema.Field("addresses", addresses).Required();
  schema.Field("conditions", conditions);
  schema.Field("deprecatedTopology", deprecated_topology);
  schema.Field("hints", hints);
  schema.Field("hostname", hostname);
  schema.Field("nodeName", node_name);
  schema.Field("targetRef", target_ref);
  schema.Field("zone", zone);
}

void EndpointPort::Describe(stowage::Schema& schema) const {
  schema.Field("appProtocol", app_protocol);
  schema.Field("name", name);
  schema.Field("port", port);
  schema.Field("protocol", protocol);
}

stowage::Resource EndpointSlice::Kind() {
  return {"discovery.k8s.io/v1", "EndpointSlice", "endpointslices", stowage::Scope::kNamespaced, {}};
}

void EndpointSlice::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("addressType", address_type).Required();
  schema.Field("endpoints", endpoints).Required();
  schema.Field("ports", ports);
}

}  // namespace stowage::k8s::discovery::v1
