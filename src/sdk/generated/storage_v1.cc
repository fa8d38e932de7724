// Written by `stowage generate`. Do not edit.
// clang-format off
#include <stowage/generated/storage_v1.h>

namespace stowage::k8s::storage::v1 {

void TokenRequest::Describe(stowage::Schema& schema) const {
  schema.Field("audience", audience).Required();
  schema.Field("expirationSeconds", expiration_seconds);
}

void CSIDriverSpec::Describe(stowage::Schema& schema) const {
  schema.Field("attachRequired", attach_required);
  schema.Field("fsGroupPolicy", fs_group_policy);
  schema.Field("nodeAllocatableUpdatePeriodSeconds", node_allocatable_update_period_seconds);
  schema.Field("podInfoOnMount", pod_info_on_mount);
  schema.Field("requiresRepublish", requires_republish);
  schema.Field("seLinuxMount", se_linux_mount);
  schema.Field("storageCapacity", storage_capacity);
  schema.Field("tokenRequests", token_requests);
  schema.Field("volumeLifecycleModes", volume_lifecycle_modes);
}

stowage::Resource CSIDriver::Kind() {
  return {"storage.k8s.io/v1", "CSIDriver", "csidrivers", stowage::Scope::kCluster, {}};
}

void CSIDriver::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec).Required();
}

void VolumeNodeResources::Describe(stowage::Schema& schema) const {
  schema.Field("count", count);
}

void CSINodeDriver::Describe(stowage::Schema& schema) const {
  schema.Field("allocatable", allocatable);
  schema.Field("name", name).Required();
  schema.Field("nodeID", node_id).Required();
  schema.Field("topologyKeys", topology_keys);
}

void CSINodeSpec::Describe(stowage::Schema& schema) const {
  schema.Field("drivers", drivers).Required();
}

stowage::Resource CSINode::Kind() {
  return {"storage.k8s.io/v1", "CSINode", "csinodes", stowage::Scope::kCluster, {}};
}

void CSINode::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec).Required();
}

stowage::Resource CSIStorageCapacity::Kind() {
  return {"storage.k8s.io/v1", "CSIStorageCapacity", "csistoragecapacities", stowage::Scope::kNamespaced, {}};
}

void CSIStorageCapacity::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("capacity", capacity);
  schema.Field("maximumVolumeSize", maximum_volume_size);
  schema.Field("nodeTopology", node_topology);
  schema.Field("storageClassName", storage_class_name).Required();
}

stowage::Resource StorageClass::Kind() {
  return {"storage.k8s.io/v1", "StorageClass", "storageclasses", stowage::Scope::kCluster, {}};
}

void StorageClass::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("allowVolumeExpansion", allow_volume_expansion);
  schema.Field("allowedTopologies", allowed_topologies);
  schema.Field("mountOptions", mount_options);
  schema.Field("parameters", parameters);
  schema.Field("provisioner", provisioner).Required();
  schema.Field("reclaimPolicy", reclaim_policy);
  schema.Field("volumeBindingMode", volume_binding_mode);
}

void VolumeAttachmentSource::Describe(stowage::Schema& schema) const {
  schema.Field("inlineVolumeSpec", inline_volume_spec);
  schema.Field("persistentVolumeName", persistent_volume_name);
}

void VolumeAttachmentSpec::Describe(stowage::Schema& schema) const {
  schema.Field("attacher", attacher).Required();
  schema.Field("nodeName", node_name).Required();
  schema.Field("source", source).Required();
}

void VolumeError::Describe(stowage::Schema& schema) const {
  schema.Field("errorCode", error_code);
  schema.Field("message", message);
  schema.Field("time", time);
}

void VolumeAttachmentStatus::Describe(stowage::Schema& schema) const {
  schema.Field("attachError", attach_error);
  schema.Field("attached", attached).Required();
  schema.Field("attachmentMetadata", attachment_metadata);
  schema.Field("detachError", detach_error);
}

stowage::Resource VolumeAttachment::Kind() {
  return {"storage.k8s.io/v1", "VolumeAttachment", "volumeattachments", stowage::Scope::kCluster, {}};
}

void VolumeAttachment::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec).Required();
  schema.Field("status", status);
}

stowage::Resource VolumeAttributesClass::Kind() {
  return {"storage.k8s.io/v1", "VolumeAttributesClass", "volumeattributesclasses", stowage::Scope::kCluster, {}};
}

void VolumeAttributesClass::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("driverName", driver_name).Required();
  schema.Field("parameters", parameters);
}

}  // namespace stowage::k8s::storage::v1
