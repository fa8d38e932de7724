// Written by `stowage generate`. Do not edit.
// clang-format off
#include <stowage/generated/resource_v1.h>

namespace stowage::k8s::resource::v1 {

void OpaqueDeviceConfiguration::Describe(stowage::Schema& schema) const {
  schema.Field("driver", driver).Required();
  schema.Field("parameters", parameters).Required();
}

void DeviceClassConfiguration::Describe(stowage::Schema& schema) const {
  schema.Field("opaque", opaque);
}

void CELDeviceSelector::Describe(stowage::Schema& schema) const {
  schema.Field("expression", expression).Required();
}

void DeviceSelector::Describe(stowage::Schema& schema) const {
  schema.Field("cel", cel);
}

void DeviceClassSpec::Describe(stowage::Schema& schema) const {
  schema.Field("config", config);
  schema.Field("extendedResourceName", extended_resource_name);
  schema.Field("selectors", selectors);
}

stowage::Resource DeviceClass::Kind() {
  return {"resource.k8s.io/v1", "DeviceClass", "deviceclasses", stowage::Scope::kCluster, {}};
}

void DeviceClass::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec).Required();
}

void DeviceClaimConfiguration::Describe(stowage::Schema& schema) const {
  schema.Field("opaque", opaque);
  schema.Field("requests", requests);
}

void DeviceConstraint::Describe(stowage::Schema& schema) const {
  schema.Field("distinctAttribute", distinct_attribute);
  schema.Field("matchAttribute", match_attribute);
  schema.Field("requests", requests);
}

void CapacityRequirements::Describe(stowage::Schema& schema) const {
  schema.Field("requests", requests);
}

void DeviceToleration::Describe(stowage::Schema& schema) const {
  schema.Field("effect", effect);
  schema.Field("key", key);
  schema.Field("operator", operator_);
  schema.Field("tolerationSeconds", toleration_seconds);
  schema.Field("value", value);
}

void ExactDeviceRequest::Describe(stowage::Schema& schema) const {
  schema.Field("adminAccess", admin_access);
  schema.Field("allocationMode", allocation_mode);
  schema.Field("capacity", capacity);
  schema.Field("count", count);
  schema.Field("deviceClassName", device_class_name).Required();
  schema.Field("selectors", selectors);
  schema.Field("tolerations", tolerations);
}

void DeviceSubRequest::Describe(stowage::Schema& schema) const {
  schema.Field("allocationMode", allocation_mode);
  schema.Field("capacity", capacity);
  schema.Field("count", count);
  schema.Field("deviceClassName", device_class_name).Required();
  schema.Field("name", name).Required();
  schema.Field("selectors", selectors);
  schema.Field("tolerations", tolerations);
}

void DeviceRequest::Describe(stowage::Schema& schema) const {
  schema.Field("exactly", exactly);
  schema.Field("firstAvailable", first_available);
  schema.Field("name", name).Required();
}

void DeviceClaim::Describe(stowage::Schema& schema) const {
  schema.Field("config", config);
  schema.Field("constraints", constraints);
  schema.Field("requests", requests);
}

void ResourceClaimSpec::Describe(stowage::Schema& schema) const {
  schema.Field("devices", devices);
}

void DeviceAllocationConfiguration::Describe(stowage::Schema& schema) const {
  schema.Field("opaque", opaque);
  schema.Field("requests", requests);
  schema.Field("source", source).Required();
}

void DeviceRequestAllocationResult::Describe(stowage::Schema& schema) const {
  schema.Field("adminAccess", admin_access);
  schema.Field("bindingConditions", binding_conditions);
  schema.Field("bindingFailureConditions", binding_failure_conditions);
  schema.Field("consumedCapacity", consumed_capacity);
  schema.Field("device", device).Required();
  schema.Field("driver", driver).Required();
  schema.Field("pool", pool).Required();
  schema.Field("request", request).Required();
  schema.Field("shareID", share_id);
  schema.Field("tolerations", tolerations);
}

void DeviceAllocationResult::Describe(stowage::Schema& schema) const {
  schema.Field("config", config);
  schema.Field("results", results);
}

void AllocationResult::Describe(stowage::Schema& schema) const {
  schema.Field("allocationTimestamp", allocation_timestamp);
  schema.Field("devices", devices);
  schema.Field("nodeSelector", node_selector);
}

void NetworkDeviceData::Describe(stowage::Schema& schema) const {
  schema.Field("hardwareAddress", hardware_address);
  schema.Field("interfaceName", interface_name);
  schema.Field("ips", ips);
}

void AllocatedDeviceStatus::Describe(stowage::Schema& schema) const {
  schema.Field("conditions", conditions);
  schema.Field("data", data);
  schema.Field("device", device).Required();
  schema.Field("driver", driver).Required();
  schema.Field("networkData", network_data);
  schema.Field("pool", pool).Required();
  schema.Field("shareID", share_id);
}

void ResourceClaimConsumerReference::Describe(stowage::Schema& schema) const {
  schema.Field("apiGroup", api_group);
  schema.Field("name", name).Required();
  schema.Field("resource", resource).Required();
  schema.Field("uid", uid).Required();
}

void ResourceClaimStatus::Describe(stowage::Schema& schema) const {
  schema.Field("allocation", allocation);
  schema.Field("devices", devices);
  schema.Field("reservedFor", reserved_for);
}

stowage::Resource ResourceClaim::Kind() {
  return {"resource.k8s.io/v1", "ResourceClaim", "resourceclaims", stowage::Scope::kNamespaced, {}};
}

void ResourceClaim::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec).Required();
  schema.Field("status", status);
}

void ResourceClaimTemplateSpec::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec).Required();
}

stowage::Resource ResourceClaimTemplate::Kind() {
  return {"resource.k8s.io/v1", "ResourceClaimTemplate", "resourceclaimtemplates", stowage::Scope::kNamespaced, {}};
}

void ResourceClaimTemplate::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec).Required();
}

void DeviceAttribute::Describe(stowage::Schema& schema) const {
  schema.Field("bool", bool_);
  schema.Field("int", int_);
  schema.Field("string", string);
  schema.Field("version", version);
}

void CapacityRequestPolicyRange::Describe(stowage::Schema& schema) const {
  schema.Field("max", max);
  schema.Field("min", min).Required();
  schema.Field("step", step);
}

void CapacityRequestPolicy::Describe(stowage::Schema& schema) const {
  schema.Field("default", default_);
  schema.Field("validRange", valid_range);
  schema.Field("validValues", valid_values);
}

void DeviceCapacity::Describe(stowage::Schema& schema) const {
  schema.Field("requestPolicy", request_policy);
  schema.Field("value", value).Required();
}

void Counter::Describe(stowage::Schema& schema) const {
  schema.Field("value", value).Required();
}

void DeviceCounterConsumption::Describe(stowage::Schema& schema) const {
  schema.Field("counterSet", counter_set).Required();
  schema.Field("counters", counters).Required();
}

void DeviceTaint::Describe(stowage::Schema& schema) const {
  schema.Field("effect", effect).Required();
  schema.Field("key", key).Required();
  schema.Field("timeAdded", time_added);
  schema.Field("value", value);
}

void Device::Describe(stowage::Schema& schema) const {
  schema.Field("allNodes", all_nodes);
  schema.Field("allowMultipleAllocations", allow_multiple_allocations);
  schema.Field("attributes", attributes);
  schema.Field("bindingConditions", binding_conditions);
  schema.Field("bindingFailureConditions", binding_failure_conditions);
  schema.Field("bindsToNode", binds_to_node);
  schema.Field("capacity", capacity);
  schema.Field("consumesCounters", consumes_counters);
  schema.Field("name", name).Required();
  schema.Field("nodeName", node_name);
  schema.Field("nodeSelector", node_selector);
  schema.Field("taints", taints);
}

void ResourcePool::Describe(stowage::Schema& schema) const {
  schema.Field("generation", generation).Required();
  schema.Field("name", name).Required();
  schema.Field("resourceSliceCount", resource_slice_count).Required();
}

void CounterSet::Describe(stowage::Schema& schema) const {
  schema.Field("counters", counters).Required();
  schema.Field("name", name).Required();
}

void ResourceSliceSpec::Describe(stowage::Schema& schema) const {
  schema.Field("allNodes", all_nodes);
  schema.Field("devices", devices);
  schema.Field("driver", driver).Required();
  schema.Field("nodeName", node_name);
  schema.Field("nodeSelector", node_selector);
  schema.Field("perDeviceNodeSelection", per_device_node_selection);
  schema.Field("pool", pool).Required();
  schema.Field("sharedCounters", shared_counters);
}

stowage::Resource ResourceSlice::Kind() {
  return {"resource.k8s.io/v1", "ResourceSlice", "resourceslices", stowage::Scope::kCluster, {}};
}

void ResourceSlice::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec).Required();
}

}  // namespace stowage::k8s::resource::v1
