#include "report/costs.h"

#include <algorithm>
#include <functional>
#include <map>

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
  Shares namespaces;
  Shares workloads;
  double idle = 0;
  for (const engine::NodeIndex node : cluster.NodesByName()) {
    double requested = 0;
    for (const engine::PodId id : cluster.PodsOn(node))
      requested += prices.Of(cluster.pod(id).shape->requests);
    const double whole = std::max(requested, prices.Of(cluster.node(node).allocatable));
    const double price = cluster.PriceOf(node).hourly;
    const double scale = whole > 0 ? price / whole : 0;
    idle += std::max(0.0, price - requested * scale);
    for (const engine::PodId id : cluster.PodsOn(node)) {
      const engine::Pod& pod = cluster.pod(id);
      for (Costs::Share* share :
           {&namespaces[pod.namespace_name()], &workloads[engine::DescribeWorkload(cluster, id)]}) {
        ++share->pods;
        share->hourly += prices.Of(pod.shape->requests) * scale;
      }
    }
  }
  return {DearestFirst(namespaces), DearestFirst(workloads), idle};
}

}  // namespace stowage::report
