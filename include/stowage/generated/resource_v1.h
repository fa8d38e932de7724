// Written by `stowage generate`. Do not edit.
// clang-format off
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <stowage/object.h>
#include <stowage/generated/core_v1.h>

namespace stowage::k8s::resource::v1 {

struct OpaqueDeviceConfiguration {
  std::string driver;
  boost::json::value parameters;

  void Describe(stowage::Schema& schema) const;
};

struct DeviceClassConfiguration {
  stowage::Boxed<OpaqueDeviceConfiguration> opaque;

  void Describe(stowage::Schema& schema) const;
};

struct CELDeviceSelector {
  std::string expression;

  void Describe(stowage::Schema& schema) const;
};

struct DeviceSelector {
  stowage::Boxed<CELDeviceSelector> cel;

  void Describe(stowage::Schema& schema) const;
};

struct DeviceClassSpec {
  std::vector<DeviceClassConfiguration> config;
  std::optional<std::string> extended_resource_name;
  std::vector<DeviceSelector> selectors;

  void Describe(stowage::Schema& schema) const;
};

struct DeviceClass {
  stowage::ObjectMeta metadata;
  DeviceClassSpec spec;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct DeviceClaimConfiguration {
  stowage::Boxed<OpaqueDeviceConfiguration> opaque;
  std::vector<std::string> requests;

  void Describe(stowage::Schema& schema) const;
};

struct DeviceConstraint {
  std::optional<std::string> distinct_attribute;
  std::optional<std::string> match_attribute;
  std::vector<std::string> requests;

  void Describe(stowage::Schema& schema) const;
};

struct CapacityRequirements {
  std::map<std::string, stowage::Quantity> requests;

  void Describe(stowage::Schema& schema) const;
};

struct DeviceToleration {
  std::optional<std::string> effect;
  std::optional<std::string> key;
  std::optional<std::string> operator_;
  std::optional<std::int64_t> toleration_seconds;
  std::optional<std::string> value;

  void Describe(stowage::Schema& schema) const;
};

struct ExactDeviceRequest {
  std::optional<bool> admin_access;
  std::optional<std::string> allocation_mode;
  stowage::Boxed<CapacityRequirements> capacity;
  std::optional<std::int64_t> count;
  std::string device_class_name;
  std::vector<DeviceSelector> selectors;
  std::vector<DeviceToleration> tolerations;

  void Describe(stowage::Schema& schema) const;
};

struct DeviceSubRequest {
  std::optional<std::string> allocation_mode;
  stowage::Boxed<CapacityRequirements> capacity;
  std::optional<std::int64_t> count;
  std::string device_class_name;
  std::string name;
  std::vector<DeviceSelector> selectors;
  std::vector<DeviceToleration> tolerations;

  void Describe(stowage::Schema& schema) const;
};

struct DeviceRequest {
  stowage::Boxed<ExactDeviceRequest> exactly;
  std::vector<DeviceSubRequest> first_available;
  std::string name;

  void Describe(stowage::Schema& schema) const;
};

struct DeviceClaim {
  std::vector<DeviceClaimConfiguration> config;
  std::vector<DeviceConstraint> constraints;
  std::vector<DeviceRequest> requests;

  void Describe(stowage::Schema& schema) const;
};

struct ResourceClaimSpec {
  DeviceClaim devices;

  void Describe(stowage::Schema& schema) const;
};

struct DeviceAllocationConfiguration {
  stowage::Boxed<OpaqueDeviceConfiguration> opaque;
  std::vector<std::string> requests;
  std::string source;

  void Describe(stowage::Schema& schema) const;
};

struct DeviceRequestAllocationResult {
  std::optional<bool> admin_access;
  std::vector<std::string> binding_conditions;
  std::vector<std::string> binding_failure_conditions;
  std::map<std::string, stowage::Quantity> consumed_capacity;
  std::string device;
  std::string driver;
  std::string pool;
  std::string request;
  std::optional<std::string> share_id;
  std::vector<DeviceToleration> tolerations;

  void Describe(stowage::Schema& schema) const;
};

struct DeviceAllocationResult {
  std::vector<DeviceAllocationConfiguration> config;
  std::vector<DeviceRequestAllocationResult> results;

  void Describe(stowage::Schema& schema) const;
};

struct AllocationResult {
  std::optional<stowage::Time> allocation_timestamp;
  DeviceAllocationResult devices;
  stowage::Boxed<core::v1::NodeSelector> node_selector;

  void Describe(stowage::Schema& schema) const;
};

struct NetworkDeviceData {
  std::optional<std::string> hardware_address;
  std::optional<std::string> interface_name;
  std::vector<std::string> ips;

  void Describe(stowage::Schema& schema) const;
};

struct AllocatedDeviceStatus {
  std::vector<stowage::Condition> conditions;
  boost::json::value data;
  std::string device;
  std::string driver;
  stowage::Boxed<NetworkDeviceData> network_data;
  std::string pool;
  std::optional<std::string> share_id;

  void Describe(stowage::Schema& schema) const;
};

struct ResourceClaimConsumerReference {
  std::optional<std::string> api_group;
  std::string name;
  std::string resource;
  std::string uid;

  void Describe(stowage::Schema& schema) const;
};

struct ResourceClaimStatus {
  stowage::Boxed<AllocationResult> allocation;
  std::vector<AllocatedDeviceStatus> devices;
  std::vector<ResourceClaimConsumerReference> reserved_for;

  void Describe(stowage::Schema& schema) const;
};

struct ResourceClaim {
  stowage::ObjectMeta metadata;
  ResourceClaimSpec spec;
  ResourceClaimStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct ResourceClaimTemplateSpec {
  stowage::ObjectMeta metadata;
  ResourceClaimSpec spec;

  void Describe(stowage::Schema& schema) const;
};

struct ResourceClaimTemplate {
  stowage::ObjectMeta metadata;
  ResourceClaimTemplateSpec spec;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct DeviceAttribute {
  std::optional<bool> bool_;
  std::optional<std::int64_t> int_;
  std::optional<std::string> string;
  std::optional<std::string> version;

  void Describe(stowage::Schema& schema) const;
};

struct CapacityRequestPolicyRange {
  std::optional<stowage::Quantity> max;
  stowage::Quantity min;
  std::optional<stowage::Quantity> step;

  void Describe(stowage::Schema& schema) const;
};

struct CapacityRequestPolicy {
  std::optional<stowage::Quantity> default_;
  stowage::Boxed<CapacityRequestPolicyRange> valid_range;
  std::vector<stowage::Quantity> valid_values;

  void Describe(stowage::Schema& schema) const;
};

struct DeviceCapacity {
  stowage::Boxed<CapacityRequestPolicy> request_policy;
  stowage::Quantity value;

  void Describe(stowage::Schema& schema) const;
};

struct Counter {
  stowage::Quantity value;

  void Describe(stowage::Schema& schema) const;
};

struct DeviceCounterConsumption {
  std::string counter_set;
  std::map<std::string, Counter> counters;

  void Describe(stowage::Schema& schema) const;
};

struct DeviceTaint {
  std::string effect;
  std::string key;
  std::optional<stowage::Time> time_added;
  std::optional<std::string> value;

  void Describe(stowage::Schema& schema) const;
};

struct Device {
  std::optional<bool> all_nodes;
  std::optional<bool> allow_multiple_allocations;
  std::map<std::string, DeviceAttribute> attributes;
  std::vector<std::string> binding_conditions;
  std::vector<std::string> binding_failure_conditions;
  std::optional<bool> binds_to_node;
  std::map<std::string, DeviceCapacity> capacity;
  std::vector<DeviceCounterConsumption> consumes_counters;
  std::string name;
  std::optional<std::string> node_name;
  stowage::Boxed<core::v1::NodeSelector> node_selector;
  std::vector<DeviceTaint> taints;

  void Describe(stowage::Schema& schema) const;
};

struct ResourcePool {
  std::int64_t generation = 0;
  std::string name;
  std::int64_t resource_slice_count = 0;

  void Describe(stowage::Schema& schema) const;
};

struct CounterSet {
  std::map<std::string, Counter> counters;
  std::string name;

  void Describe(stowage::Schema& schema) const;
};

struct ResourceSliceSpec {
  std::optional<bool> all_nodes;
  std::vector<Device> devices;
  std::string driver;
  std::optional<std::string> node_name;
  stowage::Boxed<core::v1::NodeSelector> node_selector;
  std::optional<bool> per_device_node_selection;
  ResourcePool pool;
  std::vector<CounterSet> shared_counters;

  void Describe(stowage::Schema& schema) const;
};

struct ResourceSlice {
  stowage::ObjectMeta metadata;
  ResourceSliceSpec spec;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

}  // namespace stowage::k8s::resource::v1
