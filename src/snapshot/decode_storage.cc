#include <array>
#include <string_view>
#include <utility>

#include "snapshot/decode_common.h"
#include "snapshot/decode_objects.h"

namespace stowage::snapshot {
namespace {

struct MigratedDisk {
  std::string_view source;
  std::string_view id_field;
  std::string_view driver;
};

constexpr std::array<MigratedDisk, 5> kMigratedDisks = {{
    {"awsElasticBlockStore", "volumeID", "ebs.csi.aws.com"},
    {"azureDisk", "diskURI", "disk.csi.azure.com"},
    {"cinder", "volumeID", "cinder.csi.openstack.org"},
    {"gcePersistentDisk", "pdName", "pd.csi.storage.gke.io"},
    {"portworxVolume", "volumeID", "pxd.portworx.com"},
}};

Field StorageClassField(Field object) {
  const Field beta = object["metadata"]["annotations"]["volume.beta.kubernetes.io/storage-class"];
  return beta ? beta : object["spec"]["storageClassName"];
}

std::uint8_t DecodeAccessModes(Field list) {
  unsigned modes = 0;
  for (const Field mode : list.Items()) {
    modes |=
        1U << mode.OneOf({"ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod"});
  }
  return static_cast<std::uint8_t>(modes);
}

bool IsBlockVolume(Field spec) { return spec["volumeMode"].OneOf({"Filesystem", "Block"}) == 1; }

std::int64_t DecodeBytes(Field quantity) { return EngineAmount("storage", quantity.Millis()); }

}  // namespace

bool WantsDefaultClass(Field object) { return !StorageClassField(object); }

engine::Claim DecodeClaimTemplate(Field object) {
  const Field metadata = object["metadata"];
  const Field spec = object["spec"];
  const Field annotations = metadata["annotations"];
  return {.uid = metadata["uid"].String(),
          .labels = DecodeLabels(metadata["labels"]),
          .storage_class = StorageClassField(object).String(),
          .attributes_class = spec["volumeAttributesClassName"].String(),
          .access_modes = DecodeAccessModes(spec["accessModes"]),
          .block = IsBlockVolume(spec),
          .bytes = DecodeBytes(spec["resources"]["requests"]["storage"]),
          .selector = DecodeLabelSelector(spec["selector"]),
          .volume_name = spec["volumeName"].String(),
          .bind_completed = static_cast<bool>(annotations["pv.kubernetes.io/bind-completed"]),
          .selected_node = annotations["volume.kubernetes.io/selected-node"].String(),
          .controller_uid = DecodeController(metadata).value_or(engine::Owner()).uid,
          .lost = object["status"]["phase"].View() == "Lost",
          .deleting = static_cast<bool>(metadata["deletionTimestamp"])};
}

engine::Claim DecodeClaim(Field object, const DecodeContext& context) {
  engine::Claim claim = DecodeClaimTemplate(object);
  claim.id = DecodeName(object, context.default_namespace);
  return claim;
}

engine::Volume DecodeVolume(Field object, const DecodeContext& /*context*/) {
  const Field spec = object["spec"];
  engine::Volume volume{
      .id = DecodeName(object),
      .labels = DecodeLabels(object["metadata"]["labels"]),
      .storage_class = StorageClassField(object).String(),
      .attributes_class = spec["volumeAttributesClassName"].String(),
      .access_modes = DecodeAccessModes(spec["accessModes"]),
      .block = IsBlockVolume(spec),
      .bytes = DecodeBytes(spec["capacity"]["storage"]),
      .node_affinity = DecodeNodeSelector(spec["nodeAffinity"]["required"]),
      .claim_uid = spec["claimRef"]["uid"].String(),
      .csi_driver = spec["csi"]["driver"].String(),
      .csi_handle = spec["csi"]["volumeHandle"].String(),
      .available = object["status"]["phase"].View("Available") == "Available",
      .bound = spec["claimRef"] && object["status"]["phase"].View("Bound") == "Bound",
      .deleting = static_cast<bool>(object["metadata"]["deletionTimestamp"])};
  if (const Field claim = spec["claimRef"]) {
    volume.claim = {claim["namespace"].String(), claim["name"].String()};
  }
  for (const MigratedDisk& disk : kMigratedDisks) {
    if (!spec[disk.source]) continue;
    volume.csi_driver = disk.driver;
    volume.csi_handle = spec[disk.source][disk.id_field].View();
  }
  return volume;
}

engine::StorageClass DecodeStorageClass(Field object, const DecodeContext& /*context*/) {
  engine::StorageClass decoded{
      .id = DecodeName(object),
      .provisioner = object.Required("provisioner").String(),
      .wait_for_consumer =
          object["volumeBindingMode"].OneOf({"Immediate", "WaitForFirstConsumer"}) == 1};
  engine::NodeSelector allowed;
  for (const Field topology : object["allowedTopologies"].Items()) {
    engine::NodeSelectorTerm& term = allowed.terms.emplace_back();
    for (const Field expression : topology["matchLabelExpressions"].Items()) {
      term.labels.requirements.push_back({expression.Required("key").String(),
                                          Requirement::Operator::kIn,
                                          DecodeStrings(expression["values"])});
    }
  }
  if (!allowed.terms.empty()) decoded.allowed_topologies = std::move(allowed);
  return decoded;
}

engine::CsiNode DecodeCsiNode(Field object, const DecodeContext& /*context*/) {
  engine::CsiNode node{.id = DecodeName(object)};
  for (const Field driver : object["spec"]["drivers"].Items()) {
    node.drivers.push_back(driver["name"].String());
    if (const Field count = driver["allocatable"]["count"]) {
      node.volume_limits[driver["name"].String()] = count.Int();
    }
  }
  return node;
}

engine::CsiDriver DecodeCsiDriver(Field object, const DecodeContext& /*context*/) {
  return {DecodeName(object), object["spec"]["storageCapacity"].Bool()};
}

engine::StorageCapacity DecodeStorageCapacity(Field object, const DecodeContext& context) {
  const Field largest = object["maximumVolumeSize"];
  return {.id = DecodeName(object, context.default_namespace),
          .storage_class = object["storageClassName"].String(),
          .nodes = DecodeLabelSelector(object["nodeTopology"]),
          .largest_volume = DecodeBytes(largest ? largest : object["capacity"])};
}

engine::VolumeAttachment DecodeVolumeAttachment(Field object, const DecodeContext& /*context*/) {
  const Field spec = object["spec"];
  return {.id = DecodeName(object),
          .node_name = spec["nodeName"].String(),
          .attacher = spec["attacher"].String(),
          .volume_name = spec["source"]["persistentVolumeName"].String()};
}

}  // namespace stowage::snapshot
