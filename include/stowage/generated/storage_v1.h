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
#include <stowage/generated/meta_v1.h>

namespace stowage::k8s::storage::v1 {

struct TokenRequest {
  std::string audience;
  std::optional<std::int64_t> expiration_seconds;

  void Describe(stowage::Schema& schema) const;
};

struct CSIDriverSpec {
  std::optional<bool> attach_required;
  std::optional<std::string> fs_group_policy;
  std::optional<std::int64_t> node_allocatable_update_period_seconds;
  std::optional<bool> pod_info_on_mount;
  std::optional<bool> requires_republish;
  std::optional<bool> se_linux_mount;
  std::optional<bool> storage_capacity;
  std::vector<TokenRequest> token_requests;
  std::vector<std::string> volume_lifecycle_modes;

  void Describe(stowage::Schema& schema) const;
};

struct CSIDriver {
  stowage::ObjectMeta metadata;
  CSIDriverSpec spec;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct VolumeNodeResources {
  std::optional<std::int32_t> count;

  void Describe(stowage::Schema& schema) const;
};

struct CSINodeDriver {
  stowage::Boxed<VolumeNodeResources> allocatable;
  std::string name;
  std::string node_id;
  std::vector<std::string> topology_keys;

  void Describe(stowage::Schema& schema) const;
};

struct CSINodeSpec {
  std::vector<CSINodeDriver> drivers;

  void Describe(stowage::Schema& schema) const;
};

struct CSINode {
  stowage::ObjectMeta metadata;
  CSINodeSpec spec;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct CSIStorageCapacity {
  stowage::ObjectMeta metadata;
  std::optional<stowage::Quantity> capacity;
  std::optional<stowage::Quantity> maximum_volume_size;
  stowage::Boxed<meta::v1::LabelSelector> node_topology;
  std::string storage_class_name;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct StorageClass {
  stowage::ObjectMeta metadata;
  std::optional<bool> allow_volume_expansion;
  std::vector<core::v1::TopologySelectorTerm> allowed_topologies;
  std::vector<std::string> mount_options;
  std::map<std::string, std::string> parameters;
  std::string provisioner;
  std::optional<std::string> reclaim_policy;
  std::optional<std::string> volume_binding_mode;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct VolumeAttachmentSource {
  stowage::Boxed<core::v1::PersistentVolumeSpec> inline_volume_spec;
  std::optional<std::string> persistent_volume_name;

  void Describe(stowage::Schema& schema) const;
};

struct VolumeAttachmentSpec {
  std::string attacher;
  std::string node_name;
  VolumeAttachmentSource source;

  void Describe(stowage::Schema& schema) const;
};

struct VolumeError {
  std::optional<std::int32_t> error_code;
  std::optional<std::string> message;
  std::optional<stowage::Time> time;

  void Describe(stowage::Schema& schema) const;
};

struct VolumeAttachmentStatus {
  stowage::Boxed<VolumeError> attach_error;
  bool attached = false;
  std::map<std::string, std::string> attachment_metadata;
  stowage::Boxed<VolumeError> detach_error;

  void Describe(stowage::Schema& schema) const;
};

struct VolumeAttachment {
  stowage::ObjectMeta metadata;
  VolumeAttachmentSpec spec;
  VolumeAttachmentStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct VolumeAttributesClass {
  stowage::ObjectMeta metadata;
  std::string driver_name;
  std::map<std::string, std::string> parameters;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

}  // namespace stowage::k8s::storage::v1
