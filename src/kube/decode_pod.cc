#include "kube/decode_pod.h"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <memory>
#include <utility>

#include "engine/objects/steering.h"
#include "kube/decode_common.h"
#include "kube/last_pod.h"

namespace stowage::kube {
namespace {

constexpr std::string_view kDaemonSetPod = "cluster-autoscaler.kubernetes.io/daemonset-pod";

/// Keeps sums of what a pod declares from overflowing.
constexpr std::chrono::seconds kLongestDeclared = std::chrono::days(30);

Duration DeclaredSeconds(std::int64_t seconds) {
  return std::chrono::seconds(std::clamp<std::int64_t>(seconds, 0, kLongestDeclared.count()));
}

/// Until the probe has run as often as its `threshold` says. Zero stands for a default.
Duration ProbeSpan(Field probe, std::string_view threshold, std::int64_t usual) {
  if (!probe) return {};
  const auto value = [&](std::string_view key, std::int64_t otherwise) {
    const std::int64_t stated = probe[key].Int();
    return stated > 0 ? stated : otherwise;
  };
  return DeclaredSeconds(value("initialDelaySeconds", 0) +
                         value("periodSeconds", 10) * value(threshold, usual));
}

// Sidecars start one after the other, and then the containers together.
Duration StartupAllowance(Field spec) {
  Duration sidecars{};
  Duration longest{};
  for (const std::string_view list : {"initContainers", "containers"}) {
    for (const Field container : spec[list].Items()) {
      const Duration startup = ProbeSpan(container["startupProbe"], "failureThreshold", 3);
      const Duration alive = ProbeSpan(container["livenessProbe"], "failureThreshold", 3);
      const Duration ready = ProbeSpan(container["readinessProbe"], "successThreshold", 1);
      longest = std::max(longest, sidecars + std::max(startup + ready, alive));
      if (list == "initContainers")
        sidecars = std::min<Duration>(sidecars + startup, kLongestDeclared);
    }
  }
  return longest;
}

std::string_view GangOf(Field metadata, Field spec, const std::optional<engine::Owner>& owner) {
  for (const char* label :
       {"scheduling.x-k8s.io/pod-group", "pod-group.scheduling.sigs.k8s.io",
        "leaderworkerset.sigs.k8s.io/group-key", "kueue.x-k8s.io/pod-group-name"}) {
    if (const Field group = metadata["labels"][label]) return group.View();
  }
  for (const char* annotation : {"scheduling.k8s.io/group-name", "scheduling.volcano.sh/group-name",
                                 "pod-group-name", "yunikorn.apache.org/task-group-name"}) {
    const std::string_view group = metadata["annotations"][annotation].View();
    // Volcano gives each ordinary workload a group of its own, which needs only one member.
    if (!group.empty() && !(owner && group == "podgroup-" + owner->uid)) return group;
  }
  return spec["schedulingGroup"]["podGroupName"].View(spec["workloadRef"]["name"].View());
}

std::string PodGroupOf(Field metadata, Field spec, std::string_view gang) {
  if (const Field name = spec["schedulingGroup"]["podGroupName"])
    return "scheduling.k8s.io/" + name.String();
  // kube-scheduler, for which a steered pod was made, reads none of the rest.
  if (metadata["annotations"][engine::kSteeredAnnotation]) return {};
  if (const Field name = metadata["labels"]["scheduling.x-k8s.io/pod-group"])
    return "scheduling.x-k8s.io/" + name.String();
  for (const char* annotation :
       {"scheduling.k8s.io/group-name", "scheduling.volcano.sh/group-name"}) {
    const Field name = metadata["annotations"][annotation];
    if (name && !gang.empty()) return "scheduling.volcano.sh/" + name.String();
  }
  return {};
}

engine::PodPhase DecodePhase(std::string_view phase, bool bound) {
  if (phase == "Succeeded") return engine::PodPhase::kSucceeded;
  if (phase == "Failed") return engine::PodPhase::kFailed;
  if (phase == "Pending" || !bound) return engine::PodPhase::kPending;
  return engine::PodPhase::kRunning;
}

void DecodeRestarts(Field status, engine::Pod& pod) {
  constexpr std::int32_t kMostRestarts = INT32_MAX / 2;
  for (const std::string_view list : {"containerStatuses", "initContainerStatuses"}) {
    for (const Field container : status[list].Items()) {
      const std::int32_t restarts = std::min(container["restartCount"].Int(), kMostRestarts);
      pod.restarts = std::min(pod.restarts + restarts, kMostRestarts);
      for (const std::string_view run : {"state", "lastState"}) {
        if (container[run]["terminated"]["reason"].View() == "OOMKilled")
          pod.oom_killed |= pod.BitOf(container["name"].View());
      }
    }
  }
}

void DecodePodStatus(Field status, engine::Pod& pod) {
  pod.phase = DecodePhase(status["phase"].View(), !pod.node_name.empty());
  pod.nominated_node = status["nominatedNodeName"].View();
  pod.started = status["startTime"].Moment();
  pod.failure_reason = status["reason"].View();
  pod.rejected = status["message"].View().starts_with("Pod was rejected: ");
  // A kubelet always reports conditions. A running pod without any was written by hand.
  pod.ready = pod.phase == engine::PodPhase::kRunning && !status["conditions"];
  for (const Field condition : status["conditions"].Items()) {
    const std::string_view type = condition["type"].View();
    if (type == "Ready") {
      pod.ready = condition["status"].View() == "True";
      if (pod.ready) pod.ready_since = condition["lastTransitionTime"].Moment().value_or(Time());
    } else if (type == "DisruptionTarget") {
      pod.preempted = condition["status"].View() == "True" &&
                      condition["reason"].View() == "PreemptionByScheduler";
    } else if (type == "PodResizePending") {
      pod.resize_pending = condition["status"].View() == "True";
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
      .startup_allowance = StartupAllowance(spec),
      .termination_grace = DeclaredSeconds(spec["terminationGracePeriodSeconds"].Int64(30)),
      .node_agent = metadata["annotations"]["kubernetes.io/config.mirror"] ||
                    metadata["annotations"][kDaemonSetPod].View() == "true",
      .restart_always = spec["restartPolicy"].View("Always") == "Always",
      .os = spec["os"]["name"].String()};
  traits.gang = GangOf(metadata, spec, traits.controller);
  traits.pod_group = PodGroupOf(metadata, spec, traits.gang);
  traits.gang_task = metadata["annotations"]["volcano.sh/task-spec"].View();
  for (const Field container : spec["containers"].Items()) {
    for (const Field port : container["ports"].Items())
      traits.container_ports.push_back(port["containerPort"].Int());
  }
  DecodeVolumeTraits(spec, traits);
  return traits;
}

void DecodeResourceClaims(Field spec, Field status, engine::Pod& pod) {
  for (const Field entry : spec["resourceClaims"].Items()) {
    engine::ResourceClaimUse use = {entry.Required("name").String(),
                                    entry["resourceClaimName"].String(),
                                    entry["resourceClaimTemplateName"].String()};
    bool needed = true;
    for (const Field made : status["resourceClaimStatuses"].Items()) {
      if (made["name"].View() != use.name) continue;
      use.claim_name = made["resourceClaimName"].View();
      needed = !use.claim_name.empty();
    }
    if (needed) pod.resource_claims.push_back(std::move(use));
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
  const std::string_view cost = metadata["annotations"][engine::kDeletionCost].View();
  std::from_chars(cost.data(), std::to_address(cost.end()), pod.deletion_cost);
  if (context.last_pod != nullptr) context.last_pod->Lend(object, pod);
  if (!pod.traits) {
    pod.traits = context.parts.Share(
        DecodeTraits(metadata, spec, metadata["namespace"].View(context.default_namespace)));
  }
  if (!pod.shape) pod.shape = context.parts.Share(DecodeShape(spec, status, *pod.traits, context));
  if (context.last_pod != nullptr && !context.document.HasComplaint()) context.last_pod->Keep(pod);
  DecodePodVolumes(spec, pod);
  DecodeResourceClaims(spec, status, pod);
  DecodePodStatus(status, pod);
  DecodeRestarts(status, pod);
  DecodeSymptoms(status, pod);
  if (context.needs.whole_pod) pod.whole = WholeObject("Pod", object);
  return pod;
}

}  // namespace stowage::kube
