#include "report/costs.h"

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>

#include <absl/container/flat_hash_map.h>

#include "engine/workload.h"

namespace stowage::report {
namespace {

using Shares = std::map<std::string, Costs::Share>;

std::vector<Costs::Share> DearestFirst(const Shares& shares) {
  std::vector<Costs::Share> list;
  for (const auto& [name, share] : shares) list.push_back({name, share.pods, share.hourly});
  std::ranges::stable_sort(list, std::greater(), &Costs::Share::hourly);
  return list;
}

}  // namespace

Costs ShareCosts(const engine::Cluster& cluster) {
  const engine::PriceList& prices = cluster.prices();
  // Pods that share their traits are of one workload, unless they have no controller.
  struct Replicas {
    engine::PodId first = 0;
    std::size_t pods = 0;
    double hourly = 0;
  };
  std::vector<Replicas> all;
  absl::flat_hash_map<const void*, std::size_t> position;
  absl::flat_hash_map<const engine::PodShape*, double> rates;
  std::vector<double> amounts;
  double idle = 0;
  for (const engine::NodeIndex node : cluster.NodesByName()) {
    amounts.clear();
    for (const engine::PodId id : cluster.PodsOn(node)) {
      const auto [rate, added] = rates.try_emplace(cluster.pod(id).shape.get());
      if (added) rate->second = prices.Of(rate->first->requests);
      amounts.push_back(rate->second);
    }
    const double requested = std::accumulate(amounts.begin(), amounts.end(), 0.0);
    const double whole = std::max(requested, prices.Of(cluster.node(node).allocatable));
    const double price = cluster.PriceOf(node).hourly;
    const double scale = whole > 0 ? price / whole : 0;
    idle += std::max(0.0, price - requested * scale);
    for (auto amount = amounts.begin(); const engine::PodId id : cluster.PodsOn(node)) {
      const engine::Pod& pod = cluster.pod(id);
      const void* key = pod.traits->controller ? static_cast<const void*>(pod.traits.get()) : &pod;
      const auto [entry, added] = position.try_emplace(key, all.size());
      Replicas& replicas = added ? all.emplace_back(Replicas{id}) : all[entry->second];
      ++replicas.pods;
      replicas.hourly += *amount++ * scale;
    }
  }

  Shares namespaces;
  Shares workloads;
  for (const auto& [first, pods, hourly] : all) {
    for (Costs::Share* share : {&namespaces[cluster.pod(first).namespace_name()],
                                &workloads[engine::DescribeWorkload(cluster, first)]}) {
      share->pods += pods;
      share->hourly += hourly;
    }
  }
  return {DearestFirst(namespaces), DearestFirst(workloads), idle};
}

}  // namespace stowage::report
