#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "planner/translate/builder.h"

namespace stowage::planner {
namespace {

using engine::NodeIndex;
using packing::Index;

/// By CSI driver, the volumes that each item attaches. One that several share counts for none.
std::map<std::string, std::vector<double>> CountVolumes(const Builder& builder) {
  const engine::Cluster& cluster = builder.cluster;
  std::map<const engine::Claim*, Index> users;
  for (Index item = 0; item < std::ssize(builder.model.items); ++item) {
    const engine::Pod& pod = cluster.pod(builder.PodOf(item));
    for (const engine::ClaimUse& use : pod.claims) {
      const auto* claim = cluster.table<engine::Claim>().Find(pod.namespace_name(), use.name);
      if (claim == nullptr) continue;
      Index& user = users.try_emplace(claim, item).first->second;
      if (user != item) user = packing::kNone;
    }
  }
  std::map<std::string, std::vector<double>> counts;
  for (const auto& [claim, item] : users) {
    const auto* volume = cluster.table<engine::Volume>().Find(claim->volume_name);
    const auto* storage = cluster.table<engine::StorageClass>().Find(claim->storage_class);
    if (item == packing::kNone || (volume == nullptr && storage == nullptr)) continue;
    const std::string& driver = volume != nullptr ? volume->csi_driver : storage->provisioner;
    ++counts.try_emplace(driver, builder.model.items.size()).first->second[item];
  }
  return counts;
}

double VolumeLimitOf(const engine::Cluster& cluster, NodeIndex node, const std::string& driver) {
  const engine::CsiNode* csi_node = cluster.CsiNodeOf(node);
  if (csi_node == nullptr || !csi_node->volume_limits.contains(driver)) return HUGE_VAL;
  std::int64_t limit = csi_node->volume_limits.at(driver);
  const std::string of_type = "attachable-volumes-" + driver;
  if (const engine::Node& own = cluster.node(node); own.for_sale && own.capacity.Has(of_type))
    limit = std::min(limit, own.capacity.Get(of_type));
  return static_cast<double>(limit);
}

}  // namespace

void AddCapacities(Builder& builder) {
  const Scope& scope = builder.scope;
  packing::Model& model = builder.model;
  std::multimap<double, std::pair<std::vector<double>, std::vector<double>>> by_slack;
  // `free_on` is told what the node's tenants take.
  const auto add = [&](std::vector<double> sizes, const auto& free_on) {
    std::vector<double> rooms(model.types.size());
    for (std::size_t item = 0; item < scope.tenants.size(); ++item)
      rooms[scope.tenants[item].subject.source] += sizes[item];
    const double all = std::reduce(sizes.begin(), sizes.end());
    double slack = 0;
    bool can_run_out = false;
    for (const NodeIndex node : builder.open) {
      const double free = std::clamp(free_on(node, rooms[node]), 0.0, all);
      rooms[node] += free;
      slack += scope.receivers.Has(node) ? free : 0;
      can_run_out |= rooms[node] < all;
    }
    if (can_run_out) by_slack.emplace(slack / all, std::pair(std::move(sizes), std::move(rooms)));
  };
  for (auto& volumes : CountVolumes(builder)) {
    add(std::move(volumes.second), [&](NodeIndex node, double taken) {
      return VolumeLimitOf(builder.cluster, node, volumes.first) - taken;
    });
  }
  if (scope.mobility != nullptr) {
    for (moves::Gauge& gauge : scope.mobility->Gauges()) {
      std::vector<double> sizes;
      for (const Tenant& tenant : scope.tenants)
        sizes.push_back(static_cast<double>(gauge.TakenBy(tenant.subject)));
      add(std::move(sizes),
          [&](NodeIndex node, double) { return static_cast<double>(gauge.FreeOn(node)); });
    }
  }
  std::size_t r = builder.result.dimensions.names().size();
  for (auto next = by_slack.begin(); next != by_slack.end() && r < packing::kResources;
       ++next, ++r) {
    const auto& [sizes, rooms] = next->second;
    for (std::size_t item = 0; item < sizes.size(); ++item) model.items[item].size[r] = sizes[item];
    for (std::size_t type = 0; type < rooms.size(); ++type) model.types[type].room[r] = rooms[type];
  }
}

}  // namespace stowage::planner
