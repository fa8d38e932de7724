#include "consolidator/mirror.h"

#include <set>
#include <string>
#include <utility>

#include <absl/container/flat_hash_set.h>

namespace stowage::consolidator {
namespace {

/// Calls `visit(position, table)` for each kind of object.
template <typename Visit>
void ForEachTable(const engine::Cluster& cluster, Visit visit) {
  [&]<std::size_t... kKinds>(std::index_sequence<kKinds...>) {
    (visit(kKinds, cluster.table<std::variant_alternative_t<kKinds, engine::Object>>()), ...);
  }(std::make_index_sequence<kObjectKinds>());
}

const engine::ObjectName& IdOf(const engine::Object& object) {
  return std::visit([](const auto& typed) -> const engine::ObjectName& { return typed.id; },
                    object);
}

void ReflectObjects(ClusterCopy& copy, engine::Cluster& mirror) {
  std::vector<engine::Object> gone;
  ForEachTable(mirror, [&](std::size_t kind, const auto& table) {
    if (!copy.tables[kind]) return;
    std::set<engine::ObjectName> present;
    for (const engine::Object& object : *copy.tables[kind])
      present.insert(present.end(), IdOf(object));
    for (const auto& row : table.All()) {
      if (!present.contains(row.id)) gone.emplace_back(row);
    }
  });
  for (const engine::Object& object : gone) mirror.Erase(object);
  for (std::optional<std::vector<engine::Object>>& table : copy.tables) {
    if (!table) continue;
    for (engine::Object& object : *table) mirror.Set(std::move(object));
  }
}

}  // namespace

ClusterCopy CopyOf(const engine::Cluster& cluster, TableVersions& copied) {
  ClusterCopy copy;
  for (const engine::NodeIndex node : cluster.NodesByName())
    copy.nodes.push_back(cluster.node_ptr(node));
  for (const engine::PodId id : cluster.Pods()) {
    if (!cluster.pod(id).placeholder) copy.pods.push_back(cluster.pod_ptr(id));
  }
  ForEachTable(cluster, [&](std::size_t kind, const auto& table) {
    if (std::exchange(copied[kind], table.version()) == table.version()) return;
    copy.tables[kind].emplace(table.All().begin(), table.All().end());
  });
  return copy;
}

void Reflect(ClusterCopy copy, engine::Cluster& mirror) {
  ReflectObjects(copy, mirror);

  engine::NodeSet gone = mirror.nodes();
  for (engine::NodePtr& node : copy.nodes) gone.Remove(mirror.SetNode(std::move(node)));
  for (const engine::NodeIndex node : gone) mirror.EraseNode(std::string(mirror.node(node).name));

  absl::flat_hash_set<engine::PodId> present;
  for (engine::PodPtr& pod : copy.pods) {
    const std::optional<engine::PodId> known = mirror.FindPod(pod->namespace_name(), pod->name);
    present.insert(known && mirror.pod_ptr(*known) == pod ? *known : mirror.SetPod(std::move(pod)));
  }
  for (const engine::PodId id : mirror.Pods()) {
    if (!present.contains(id)) mirror.ErasePod(id);
  }
}

}  // namespace stowage::consolidator
