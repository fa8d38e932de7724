#include "snapshot/decode_pod.h"

#include <memory>
#include <utility>

#include "snapshot/decode_common.h"

namespace stowage::snapshot {
namespace {

void AddInlineDisk(std::string_view source_kind, Field source, engine::Pod& pod) {
  using Kind = engine::InlineDisk::Kind;
  const auto add = [&](Kind kind, std::string id) {
    pod.disks.push_back(
        {kind, std::move(id), source["readOnly"].Bool(), DecodeStrings(source["monitors"])});
  };
  if (source_kind == "gcePersistentDisk") {
    add(Kind::kGcePersistentDisk, source["pdName"].String());
  } else if (source_kind == "awsElasticBlockStore") {
    add(Kind::kAwsElasticBlockStore, source["volumeID"].String());
  } else if (source_kind == "iscsi") {
    add(Kind::kIscsi, source["iqn"].String());
  } else if (source_kind == "rbd") {
    add(Kind::kRbd, source["pool"].String("rbd") + '/' + source["image"].String());
  }
}

bool IsLocalVolume(Field volume) {
  if (const Field folder = volume["emptyDir"]) {
    const std::string_view medium = folder["medium"].View();
    return medium != "Memory" && !medium.starts_with("HugePages");
  }
  if (volume["hostPath"]) return true;
  // A volume that names no source is an emptyDir.
  for (const auto [key, source] : volume.Entries()) {
    if (key != "name" && source) return false;
  }
  return true;
}

engine::PodPhase DecodePhase(std::string_view phase, bool bound) {
  if (phase == "Succeeded") return engine::PodPhase::kSucceeded;
  if (phase == "Failed") return engine::PodPhase::kFailed;
  if (phase == "Pending" || !bound) return engine::PodPhase::kPending;
  return engine::PodPhase::kRunning;
}

void DecodePodStatus(Field status, engine::Pod& pod) {
  pod.phase = DecodePhase(status["phase"].View(), !pod.node_name.empty());
  pod.nominated_node = status["nominatedNodeName"].View();
  pod.started = status["startTime"].Moment();
  pod.failure_reason = status["reason"].View();
  // A kubelet always reports conditions. A running pod without any was written by hand.
  pod.ready = pod.phase == engine::PodPhase::kRunning && !status["conditions"];
  for (const Field condition : status["conditions"].Items()) {
    const std::string_view type = condition["type"].View();
    if (type == "Ready") {
      pod.ready = condition["status"].View() == "True";
    } else if (type == "DisruptionTarget") {
      pod.preempted = condition["status"].View() == "True" &&
                      condition["reason"].View() == "PreemptionByScheduler";
    } else if (type == "PodScheduled" && condition["status"].View() == "False") {
      pod.not_scheduled = std::make_shared<const engine::NotScheduled>(
          engine::NotScheduled{condition["reason"].String(), condition["message"].String()});
    }
  }
}

}  // namespace

engine::PodTraits DecodeTraits(Field metadata, Field spec, std::string_view namespace_name) {
  engine::PodTraits traits{
      .namespace_name = std::string(namespace_name),
      .labels = DecodeLabels(metadata["labels"]),
      .annotations = DecodeAnnotations(metadata),
      .controller = DecodeController(metadata),
      .mirror = static_cast<bool>(metadata["annotations"]["kubernetes.io/config.mirror"])};
  for (const Field volume : spec["volumes"].Items()) {
    if (volume && IsLocalVolume(volume)) traits.local_volumes.push_back(volume["name"].String());
  }
  return traits;
}

void DecodePodVolumes(Field spec, engine::Pod& pod) {
  for (const Field volume : spec["volumes"].Items()) {
    for (const auto [key, source] : volume.Entries()) {
      if (!source) continue;
      if (key == "persistentVolumeClaim") {
        pod.claims.push_back({.name = source.Required("claimName").String()});
      } else if (key == "ephemeral") {
        pod.claims.push_back({.name = pod.name + '-' + volume["name"].String(), .ephemeral = true});
      } else {
        AddInlineDisk(key, source, pod);
      }
    }
  }
}

engine::Pod DecodePod(Field object, const DecodeContext& context) {
  const Field metadata = object.Required("metadata");
  const Field spec = object.Required("spec");
  const Field status = object["status"];

  engine::Pod pod;
  pod.name = metadata.Required("name").View();
  pod.uid = metadata["uid"].View();
  pod.resource_version = metadata["resourceVersion"].View();
  pod.created = metadata["creationTimestamp"].Moment().value_or(Time());
  pod.terminating = static_cast<bool>(metadata["deletionTimestamp"]);
  pod.node_name = spec["nodeName"].View();
  pod.traits = context.parts.Share(
      DecodeTraits(metadata, spec, metadata["namespace"].View(context.default_namespace)));
  pod.shape = context.parts.Share(DecodeShape(spec, status, *pod.traits, context));
  DecodePodVolumes(spec, pod);
  DecodePodStatus(status, pod);
  if (context.needs.whole_pod) pod.whole = WholeObject("Pod", object);
  return pod;
}

}  // namespace stowage::snapshot
