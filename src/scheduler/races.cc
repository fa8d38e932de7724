#include "scheduler/races.h"

#include <optional>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include <stowage/log.h>

namespace stowage::scheduler {
namespace {

bool IsForLackOfRoom(std::string_view reason) {
  return reason.starts_with("OutOf") || reason == "NodePorts" ||
         reason == "UnexpectedAdmissionError";
}

// A placeholder takes no room from a kubelet.
std::optional<std::string> OverfullResource(const engine::Cluster& cluster, engine::NodeIndex node,
                                            const engine::Pod& pod) {
  engine::Resources asked = pod.shape->requests;
  asked.Set(engine::kPods, 1);
  for (const auto& [resource, amount] : asked) {
    std::int64_t excess = cluster.Requested(node, resource) - cluster.Allocatable(node, resource);
    if (amount == 0 || excess <= 0 || cluster.Allocatable(node, resource) == 0) continue;
    for (const engine::PodId id : cluster.PodsOn(node)) {
      const engine::Pod& other = cluster.pod(id);
      if (!other.placeholder) continue;
      excess -= resource == engine::kPods ? 1 : other.shape->requests.Get(resource);
    }
    if (excess > 0) return resource;
  }
  return std::nullopt;
}

}  // namespace

void CheckForRace(const Core& core, engine::PodId landed) {
  const engine::Cluster& cluster = core.cluster;
  const engine::NodeIndex node = cluster.NodeOf(landed);
  if (node == engine::kNoNode || !cluster.nodes().Has(node)) return;
  const engine::Pod& foreign = cluster.pod(landed);
  const std::optional<std::string> resource = OverfullResource(cluster, node, foreign);
  if (!resource) return;

  for (const engine::PodId id : cluster.PodsOn(node)) {
    const engine::Pod& ours = cluster.pod(id);
    if (id == landed || core.profiles.Find(ours) == nullptr || ours.placeholder ||
        ours.phase != engine::PodPhase::kPending) {
      continue;
    }
    const std::string note = fmt::format(
        "Node {} has too little {} now that {} was bound to it by another scheduler; its kubelet "
        "may refuse one of the pods",
        foreign.node_name, *resource, foreign.Key());
    core.instruments.races.Add();
    LogWarning(note, {{"pod", ours.Key()}});
    core.reporter.Record(
        ours, {Reporter::SubjectOf(ours), EventType::kWarning, "SchedulerRace", note, "Binding"});
    return;
  }
}

void CheckForRejection(const Core& core, const engine::Pod& failed) {
  const std::string& reason = failed.failure_reason;
  // The commonest reasons count whatever the message says.
  const bool refused = failed.rejected || IsForLackOfRoom(reason) || reason == "NodeAffinity" ||
                       reason == "TopologyAffinityError";
  if (!refused || core.profiles.Find(failed) == nullptr) return;
  const std::string note = fmt::format(
      "The kubelet of {} refused the pod ({}), which fitted when it was bound. {}",
      failed.node_name, reason,
      IsForLackOfRoom(reason)
          ? "Most often another scheduler took the same room at the same moment; giving each "
            "scheduler its own nodes prevents that"
          : "The pod's status.message says why");
  core.instruments.CountRejection(reason);
  LogWarning(note, {{"pod", failed.Key()}});
  core.reporter.Record(failed, {Reporter::SubjectOf(failed), EventType::kWarning, "KubeletRejected",
                                note, "Binding"});
}

}  // namespace stowage::scheduler
