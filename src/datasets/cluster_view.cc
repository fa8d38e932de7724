#include "datasets/cluster_view.h"

#include <tuple>

namespace stowage::datasets {
namespace {

InformerOptions OnlyMade() { return {.label_selector = kUidLabel}; }

std::vector<ObjectKey> ClaimsOf(const Pod& pod) {
  std::vector<ObjectKey> claims;
  for (const Pod::Volume& volume : pod.spec.volumes) {
    const std::string& name = volume.persistent_volume_claim.claim_name;
    if (!name.empty()) claims.push_back({pod.metadata.namespace_, name});
  }
  return claims;
}

std::vector<std::string> FluidKeysOf(const Node& node) {
  std::vector<std::string> keys;
  for (const auto& label : node.metadata.labels) {
    if (label.first.starts_with("fluid.io/")) keys.push_back(label.first);
  }
  return keys;
}

std::vector<std::string> ClusterWideNames(const AlluxioRuntime& runtime) {
  const Identity id = Identity::OfRuntime(runtime.metadata);
  std::vector<std::string> names = id.NodeKeys();
  names.push_back(id.volume());
  return names;
}

std::shared_ptr<const Made> IfMadeFor(const Identity& id, std::shared_ptr<const Made> made) {
  return made && made->metadata.labels.Get(kUidLabel) == id.uid ? std::move(made) : nullptr;
}

}  // namespace

ClusterView::ClusterView(Manager& manager)
    : datasets(manager.Cache<Dataset>()),
      runtimes(manager.Cache<AlluxioRuntime>()),
      pods(manager.Cache<Pod>()),
      nodes(manager.Cache<Node>()),
      stateful_sets(manager.Cache<StatefulSet>(OnlyMade())),
      daemon_sets(manager.Cache<DaemonSet>(OnlyMade())),
      jobs(manager.Cache<Job>(OnlyMade())),
      claims(manager.Cache<Claim>(OnlyMade())),
      volumes(manager.Cache<PersistentVolume>(OnlyMade())) {
  runtimes.AddIndex("names", &ClusterWideNames);
  nodes.AddIndex("keys", &FluidKeysOf);
  pods.AddIndex("claims", [](const Pod& pod) {
    std::vector<std::string> keys;
    for (const ObjectKey& claim : ClaimsOf(pod)) keys.push_back(claim.ToString());
    return keys;
  });
  pods.AddIndex("runtime", [](const Pod& pod) {
    const auto id = Identity::OfMade(pod.metadata);
    return id ? std::vector{id->namespace_ + "/" + id->uid} : std::vector<std::string>();
  });
}

CacheState ClusterView::StateOf(const Identity& id) const {
  CacheState state{
      .master = IfMadeFor(id, stateful_sets.Get({id.namespace_, id.Workload("master")})),
      .worker = IfMadeFor(id, stateful_sets.Get({id.namespace_, id.Workload("worker")})),
      .fuse = IfMadeFor(id, daemon_sets.Get({id.namespace_, id.Workload("fuse")})),
      .claim = IfMadeFor(id, claims.Get(id.key())),
      .volume = IfMadeFor(id, volumes.Get({"", id.volume()}))};
  for (const auto& pod : PodsOf(id)) {
    if (pod->finished()) continue;
    const auto role = pod->metadata.labels.Get(kRoleLabel);
    if (role == "master") state.master_pods.push_back(pod);
    if (role == "worker") state.worker_pods.push_back(pod);
    if (IsFusePod(pod->metadata.labels)) state.fuse_pods.push_back(pod);
    if (role == "loader") state.loader_pods.push_back(pod);
  }
  if (state.claim) state.readers = ReadersOf(id.key());
  return state;
}

Pods ClusterView::PodsOf(const Identity& id) const {
  return pods.ByIndex("runtime", id.namespace_ + "/" + id.uid);
}

Pods ClusterView::ReadersOf(const ObjectKey& claim) const {
  Pods readers = pods.ByIndex("claims", claim.ToString());
  std::erase_if(readers, [](const auto& pod) { return pod->finished(); });
  return readers;
}

std::vector<std::string> ClusterView::LabelledNodes(const Identity& id) const {
  std::vector<std::string> names;
  for (const std::string& key : id.NodeKeys()) {
    for (const auto& node : nodes.ByIndex("keys", key)) names.push_back(node->metadata.name);
  }
  return names;
}

std::shared_ptr<const AlluxioRuntime> ClusterView::OlderTwinOf(
    const AlluxioRuntime& runtime) const {
  const auto age = [](const ObjectMeta& meta) {
    return std::tie(meta.creation_timestamp, meta.uid);
  };
  for (const std::string& name : ClusterWideNames(runtime)) {
    for (const auto& other : runtimes.ByIndex("names", name)) {
      if (age(other->metadata) < age(runtime.metadata)) return other;
    }
  }
  return nullptr;
}

std::vector<ObjectKey> ClusterView::RuntimesOf(const Pod& pod) const {
  std::vector<ObjectKey> keys = ClaimsOf(pod);
  std::erase_if(keys, [this](const ObjectKey& key) { return !claims.Get(key); });
  if (const auto id = Identity::OfMade(pod.metadata)) keys.push_back(id->key());
  return keys;
}

std::vector<ObjectKey> ClusterView::RuntimesOf(const Node& node) const {
  std::vector<ObjectKey> keys;
  for (const std::string& key : FluidKeysOf(node)) {
    for (const auto& runtime : runtimes.ByIndex("names", key))
      keys.push_back(runtime->metadata.key());
  }
  return keys;
}

std::vector<ObjectKey> RuntimeOfMade(const Made& made) {
  const auto id = Identity::OfMade(made.metadata);
  return id ? std::vector{id->key()} : std::vector<ObjectKey>();
}

}  // namespace stowage::datasets
