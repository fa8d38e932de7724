#include "input/snapshot.h"

#include <algorithm>
#include <chrono>
#include <functional>
#include <memory>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "input/readers.h"
#include "kube/admission.h"
#include "kube/decoder.h"
#include "kube/inventory/dumps.h"
#include "whatif/claims.h"
#include "whatif/expansion.h"
#include "whatif/pod_template.h"
#include "whatif/quotas.h"
#include "whatif/scenario.h"

namespace stowage::input {
namespace {

Result<> ReadInputs(const Inputs& inputs, const kube::DecodeContext& context,
                    kube::Inventory& inventory) {
  Intake intake(context, inventory, inputs.progress);
  if (inputs.cluster)
    STOWAGE_TRY(ReadCluster(*inputs.cluster, inputs.for_purchases, intake, inventory));
  for (const std::string& path : inputs.paths) {
    const std::size_t before = intake.count();
    STOWAGE_TRY(ReadPath(path, intake));
    // A command that failed leaves such a file or pipe behind.
    if (intake.count() == before)
      inventory.Warn({"empty", (path == "-" ? "standard input" : path) + ": holds no objects"});
  }
  for (const std::string& folder : inputs.kustomizations)
    STOWAGE_TRY(ReadKustomization(folder, intake));
  if (intake.count() > 0 || inputs.cluster) return {};
  return Invalid(
      fmt::format("{}: no objects in the input",
                  fmt::join(inputs.paths.empty() ? inputs.kustomizations : inputs.paths, ", ")));
}

Result<kube::Admission> ReadAdmission(kube::Inventory& inventory, kube::JsonDocument& document) {
  kube::Admission admission;
  for (const kube::Record& record : inventory.records()) {
    if (record.text.empty() || record.controller || record.kind == "Pod") continue;
    const kube::Field object = STOWAGE_TRY(document.Parse(record.text));
    if (record.kind == "PriorityClass") admission.AddPriorityClass(object);
    if (record.kind == "RuntimeClass") admission.AddRuntimeClass(object);
    if (record.kind == "LimitRange") admission.AddLimitRange(object, record.id.namespace_name);
    if (const Result<> sound = document.TakeComplaint(); !sound) {
      STOWAGE_TRY(inventory.Refuse(record, sound.error().message, "that field is ignored"));
    }
  }
  return admission;
}

// New pods queue behind the cluster's own. The clock is not asked, so that runs repeat.
Time LatestCreation(kube::Inventory& inventory) {
  Time latest;
  for (const kube::Record& record : inventory.records()) {
    if (record.pod) latest = std::max(latest, record.pod->created + std::chrono::seconds(1));
  }
  return latest;
}

Result<> AdmitPods(kube::Inventory& inventory, const kube::DecodeContext& context,
                   whatif::NewClaims& claims, Time now) {
  for (kube::Record& record : inventory.records()) {
    if (record.kind != "Pod" || record.pod) continue;
    const kube::Field object = STOWAGE_TRY(context.document.Parse(std::exchange(record.text, {})));
    whatif::CheckPodSpec(object["spec"]);
    engine::Pod pod = kube::DecodePod(object, context);
    if (pod.node_name.empty()) {
      if (pod.created == Time()) pod.created = now;
      whatif::CreateEphemeralClaims(object["spec"], pod, claims);
      whatif::WarnOfSidecar(inventory, record, object["metadata"]);
    }
    if (const Result<> sound = context.document.TakeComplaint(); !sound) {
      STOWAGE_TRY(inventory.Refuse(record, sound.error().message, "that field is ignored"));
    }
    record.pod = std::make_shared<const engine::Pod>(std::move(pod));
  }
  return {};
}

void WarnOfDevicesAndGang(const kube::Record& record, const engine::Pod& pod,
                          kube::Inventory& inventory) {
  const auto has = [&](std::string_view kind, const std::string& name) {
    return inventory.Find(kind, pod.namespace_name(), name) != nullptr;
  };
  for (const engine::ResourceClaimUse& use : pod.resource_claims) {
    if (has("ResourceClaim", use.claim_name)) continue;
    if (pod.node_name.empty() && has("ResourceClaimTemplate", use.template_name)) continue;
    inventory.Warn({"lost resource claim",
                    record.Locate(fmt::format("its resource claim {} is not in the input; add "
                                              "resourceclaims,resourceclaimtemplates,"
                                              "resourceslices,deviceclasses",
                                              use.name))});
  }
  const std::string& group = pod.traits->pod_group;
  if (group.empty() || !pod.node_name.empty() || has("PodGroup", group)) return;
  inventory.Warn(
      {"lost group", record.Locate(fmt::format(
                         "its pod group {} is not in the input; add podgroups.{}",
                         engine::PodGroup::NameOf(group), engine::PodGroup::ApiOf(group)))});
}

void WarnOfPod(const kube::Record& record, const engine::Pod& pod, const whatif::NewClaims& claims,
               kube::Inventory& inventory) {
  if (pod.Finished()) return;
  WarnOfDevicesAndGang(record, pod, inventory);
  if (!pod.node_name.empty() && inventory.Find("Node", "", pod.node_name) == nullptr) {
    inventory.Warn({"lost node",
                    record.Locate(fmt::format("its node {} is not in the input", pod.node_name))});
  }
  for (const engine::ClaimUse& claim : pod.claims) {
    if (claims.Exists({pod.namespace_name(), claim.name})) continue;
    inventory.Warn(
        {"lost claim", record.Locate(fmt::format("its claim {} is not in the input, so it cannot "
                                                 "be placed or moved; add pvc,pv,storageclass",
                                                 claim.name))});
  }
  if (!record.stored && pod.shape->requests.Get(engine::kMemory) == 1) {
    inventory.Warn(
        {"millibytes",
         record.Locate("asks for one byte of memory; m means thousandths, and Mi mebibytes")});
  }
}

void WarnOfGaps(kube::Inventory& inventory, const whatif::Expansion& expansion,
                const whatif::NewClaims& claims, bool needs_nodes) {
  bool has_nodes = false;
  for (const kube::Record& record : inventory.records()) {
    if (record.pod) WarnOfPod(record, *record.pod, claims, inventory);
    has_nodes |= record.kind == "Node";
    if (!record.node) continue;
    if (!record.node->allocatable.Has(engine::kPods)) {
      inventory.Warn({"podless", record.Locate("takes no pods; set status.allocatable.pods")});
    }
  }
  for (const auto& [record, pods] : expansion.pods)
    WarnOfPod(*record, *pods.front(), claims, inventory);
  if (needs_nodes && !has_nodes) {
    inventory.Warn(
        {"nodeless", "the input has no nodes; add `kubectl get nodes -o json`, or --live"});
  }
}

void FindNewPods(kube::Inventory& inventory, const whatif::Expansion& expansion,
                 engine::Scenario& scenario) {
  for (const kube::Record& record : inventory.records()) {
    if (record.pod && record.pod->node_name.empty() &&
        (!record.stored || scenario.loss.displaced.contains(record.pod->Key())))
      scenario.new_pods.insert(record.pod.get());
  }
  for (const auto& [workload, pods] : expansion.pods) {
    for (const engine::PodPtr& pod : pods) scenario.new_pods.insert(pod.get());
  }
}

void Collect(kube::Inventory& inventory, whatif::Expansion& expansion, Snapshot& snapshot) {
  for (kube::Record& record : inventory.records()) {
    if (record.node) snapshot.nodes.push_back(std::move(record.node));
    if (record.pod) snapshot.pods.push_back(std::move(record.pod));
    if (record.object) snapshot.objects.push_back(std::move(*record.object));
    if (!record.controller) continue;
    if (!record.stored) snapshot.manifests.insert(record.controller->object.id);
    if (record.kind != "DaemonSet" && record.kind != "Job") {
      snapshot.objects.emplace_back(std::move(record.controller->object));
    }
    for (engine::PodPtr& pod : expansion.pods[&record]) snapshot.pods.push_back(std::move(pod));
  }
  for (const engine::NodePtr& node : snapshot.scenario.loss.nodes)
    snapshot.nodes.push_back(whatif::Unreachable(*node));
  for (engine::Controller& set : expansion.replica_sets)
    snapshot.objects.emplace_back(std::move(set));
  for (engine::DaemonSet& set : expansion.daemon_sets)
    snapshot.objects.emplace_back(std::move(set));

  std::set<std::string_view> namespaces;
  for (const engine::PodPtr& pod : snapshot.pods) namespaces.insert(pod->namespace_name());
  for (const std::string_view name : namespaces) {
    if (inventory.Find("Namespace", "", name) != nullptr) continue;
    snapshot.objects.emplace_back(engine::Namespace{
        {.name = std::string(name)}, {{"kubernetes.io/metadata.name", std::string(name)}}});
  }
}

/// The pods that are bound and have not finished, or with `ended_too` also those that have.
std::set<engine::ObjectName> BoundPods(kube::Inventory& inventory, bool ended_too) {
  std::set<engine::ObjectName> pods;
  for (const kube::Record& record : inventory.records()) {
    if (record.pod && !record.pod->node_name.empty() && (ended_too || !record.pod->Finished()))
      pods.insert(record.id);
  }
  return pods;
}

bool HasResourceClaims(kube::Inventory& inventory) {
  return std::ranges::count(inventory.records(), "ResourceClaim", &kube::Record::kind) > 0;
}

/// Frees the devices of those of `before` that have finished, or that the scenario took away.
void ReleaseResourceClaims(kube::Inventory& inventory, const std::set<engine::ObjectName>& before) {
  if (before.empty()) return;
  const std::set<engine::ObjectName> running = BoundPods(inventory, false);
  for (kube::Record& record : inventory.records()) {
    auto* claim = std::get_if<engine::ResourceClaim>(record.object.get());
    if (claim == nullptr) continue;
    for (const auto& consumer : std::vector(claim->reserved_for)) {
      const engine::ObjectName pod = {claim->id.namespace_name, consumer.name};
      if (before.contains(pod) && !running.contains(pod)) claim->Release(pod.name);
    }
  }
}

}  // namespace

void Snapshot::MoveInto(engine::Cluster& cluster) && {
  for (engine::NodePtr& node : std::exchange(nodes, {})) cluster.SetNode(std::move(node));
  for (engine::Object& object : std::exchange(objects, {})) cluster.Set(std::move(object));
  cluster.ExpectPods(pods.size());
  for (engine::PodPtr& pod : std::exchange(pods, {})) cluster.SetPod(std::move(pod));
}

Result<Snapshot> Load(const Inputs& inputs) {
  kube::JsonDocument document;
  engine::PodParts parts;
  kube::DecodeContext context{document, parts, inputs.needs, inputs.default_namespace};
  kube::Inventory inventory;
  STOWAGE_TRY(ReadInputs(inputs, context, inventory));

  const kube::Admission admission = STOWAGE_TRY(ReadAdmission(inventory, document));
  context.admission = &admission;
  whatif::NewClaims claims(inventory);
  const Time now = LatestCreation(inventory);
  STOWAGE_TRY(AdmitPods(inventory, context, claims, now));

  std::set<engine::ObjectName> consumers;
  if (HasResourceClaims(inventory)) consumers = BoundPods(inventory, true);

  Snapshot snapshot{.caveat = kube::WhyPodsSeemMissing(inventory)};
  snapshot.scenario.loss = STOWAGE_TRY(whatif::LoseNodes(inventory, inputs.lost_nodes));
  snapshot.scenario.peaks =
      STOWAGE_TRY(whatif::SettleReplicas(inventory, document, inputs.autoscalers_at_maximum));
  const whatif::Retirements retirements =
      STOWAGE_TRY(whatif::RetirePods(inventory, document, inputs.roll_out));
  whatif::Expansion expansion =
      STOWAGE_TRY(whatif::ExpandWorkloads(inventory, context, claims, now, retirements));
  for (const engine::PodPtr& pod : expansion.removed) {
    inventory.Find("Pod", pod->namespace_name(), pod->name)->pod.reset();
  }
  snapshot.scenario.removed = std::move(expansion.removed);
  std::ranges::copy(retirements.removed, std::back_inserter(snapshot.scenario.removed));
  snapshot.scenario.rollouts = std::move(expansion.rollouts);
  std::ranges::sort(snapshot.scenario.rollouts, {}, &engine::Rollout::workload);

  claims.Settle(snapshot.objects);
  ReleaseResourceClaims(inventory, consumers);
  WarnOfGaps(inventory, expansion, claims, !inputs.for_purchases);
  if (std::ranges::count(inventory.records(), "ResourceQuota", &kube::Record::kind) > 0) {
    FindNewPods(inventory, expansion, snapshot.scenario);
    whatif::NameLister list;
    if (inputs.cluster) list = std::bind_front(ListNames, *inputs.cluster);
    snapshot.scenario.object_quotas = std::make_shared<const engine::ObjectQuotas>(
        STOWAGE_TRY(whatif::AdmitObjects(inventory, claims, list)));
  }
  Collect(inventory, expansion, snapshot);
  snapshot.warnings = inventory.Warnings();
  return snapshot;
}

}  // namespace stowage::input
