#include "days/provisioner.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include <fmt/format.h>

#include "moves/nodes.h"
#include "support/results.h"

namespace stowage::consolidator {
namespace {

constexpr Duration kBatchWindow = 10s;
constexpr Duration kShutdown = 20s;
constexpr const char* kBooting = "node.cloudprovider.kubernetes.io/uninitialized";
constexpr std::array kZones = {"zone-a", "zone-b", "zone-c"};

bool Holds(const engine::Resources& room, const engine::Resources& requests) {
  return std::ranges::all_of(requests,
                             [&](const auto& one) { return one.second <= room.Get(one.first); });
}

}  // namespace

engine::PriceList Catalogue() {
  engine::PriceList prices;
  for (const auto& [family, gib, price] :
       {std::tuple("compute", 2, 0.0385), {"general", 4, 0.043}, {"memory", 8, 0.0565}}) {
    for (const std::int64_t cpus : {2, 4, 8, 16, 32}) {
      const std::int64_t pods = cpus < 4 ? 29 : cpus < 16 ? 58 : 234;
      const std::int64_t mib = cpus * gib * 1024 * 925 / 1000;
      // Less the kubelet's share, and an agent's.
      const engine::Resources room = {
          {"cpu", cpus * 997 - 165}, {"memory", (mib - 11 * pods - 483) << 20}, {"pods", pods - 1}};
      prices.node_types[fmt::format("{}.{}", family, cpus)] = {
          {{std::string(engine::kArchLabel), "amd64"}},
          {{"cpu", cpus * 1000}, {"memory", mib << 20}, {"pods", pods}},
          room,
          {{"", {price * static_cast<double>(cpus)}}}};
    }
  }
  return prices;
}

// With two resources, the cheapest mix has at most two types.
double FloorOf(const engine::PriceList& prices, const engine::Resources& requests) {
  std::vector<std::array<double, 3>> types;  // Shares of the CPU and of the memory, and the price.
  for (const auto& [name, type] : prices.node_types) {
    const auto share = [&room = type.allocatable, &requests](const char* resource) {
      return static_cast<double>(room.Get(resource)) / static_cast<double>(requests.Get(resource));
    };
    types.push_back({share("cpu"), share("memory"), *type.PricesIn("")->on_demand});
  }
  double least = HUGE_VAL;
  for (const auto& [cpu, memory, price] : types) {
    least = std::min(least, price / std::min(cpu, memory));
    for (const auto& [other_cpu, other_memory, other_price] : types) {
      const double determinant = cpu * other_memory - other_cpu * memory;
      if (determinant <= 1e-12 || other_memory < other_cpu || cpu < memory) continue;
      least = std::min(
          least, ((other_memory - other_cpu) * price + (cpu - memory) * other_price) / determinant);
    }
  }
  return least;
}

Provisioner::Provisioner(Timeline& timeline, Model& model, const engine::PriceList& prices,
                         Duration empty_after)
    : timeline_(timeline), model_(model), prices_(prices), empty_after_(empty_after) {
  for (const auto& [name, type] : prices.node_types) types_.push_back(name);
  std::ranges::stable_sort(types_, {}, [&](const std::string& name) {
    return *prices.node_types.at(name).PricesIn("")->on_demand;
  });
  model.SetObject(engine::NodePool{.id = {"", "general"}});
  Tick();
}

void Provisioner::Tick() {
  timeline_.After(kBatchWindow, [this] { Tick(); });
  std::vector<engine::PodId> pending = model_.cluster.Pods();
  std::erase_if(pending, [&](engine::PodId id) { return !model_.cluster.pod(id).not_scheduled; });
  if (!pending.empty()) Buy(std::move(pending));
  RemoveEmptyNodes();
}

engine::Node Provisioner::NodeOf(const std::string& type, const std::string& zone,
                                 std::string name) const {
  const engine::NodeType& known = prices_.node_types.at(type);
  engine::Node node = {.name = std::move(name),
                       .labels = known.labels,
                       .capacity = known.capacity,
                       .allocatable = known.allocatable};
  node.labels.Set(std::string(engine::kNodePoolLabel), "general");
  node.labels.Set(std::string(engine::kInstanceTypeLabel), type);
  node.labels.Set(std::string(engine::kZoneLabel), zone);
  return node;
}

// The largest pods first, each on a node that exists or is on its way, or else on a new one of the
// largest type. Those then shrink to fit.
void Provisioner::Buy(std::vector<engine::PodId> pending) {
  engine::Cluster& cluster = model_.cluster;
  engine::Profile& profile = *model_.profiles.all[0];
  std::ranges::stable_sort(pending, std::greater(), [&](engine::PodId id) {
    return cluster.pod(id).shape->requests.Get("cpu");
  });
  std::vector<engine::Node> launches;
  {
    const engine::Trial trial(cluster);
    engine::NodeSet known = cluster.nodes();
    for (const engine::NodeIndex index : known) {
      if (!cluster.node(index).HasTaint(kBooting)) continue;
      const auto ready = std::make_shared<engine::Node>(cluster.node(index));
      ready->taints.clear();
      cluster.SetNode(ready);
    }
    for (const auto& [name, node] : model_.launching) {
      if (model_.FindNode(name) != nullptr) continue;
      const auto ready = std::make_shared<engine::Node>(*node);
      ready->name = name;
      ready->for_sale = false;
      known.Add(cluster.SetNode(ready));
    }
    std::vector<engine::NodeIndex> fresh;
    for (const engine::PodId id : pending) {
      engine::Attempt attempt = {id};
      const auto fits = [&](engine::NodeIndex node) {
        engine::Attempt own = {id};
        return test::Must(profile.Fits(own, node));
      };
      engine::NodeIndex node = test::Must(profile.Choose(attempt, {&known}));
      if (const auto open = std::ranges::find_if(fresh, fits);
          node == engine::kNoNode && open != fresh.end())
        node = *open;
      for (std::size_t zone = 0; node == engine::kNoNode && zone < kZones.size(); ++zone) {
        ++bought_;
        node = cluster.SetNode(std::make_shared<engine::Node>(
            NodeOf(types_.back(), kZones[static_cast<std::size_t>(bought_) % kZones.size()],
                   fmt::format("node-{}", bought_))));
        fresh.push_back(node);
        if (!fits(node)) node = engine::kNoNode;
      }
      if (node != engine::kNoNode) cluster.Place(id, node);
    }
    for (const engine::NodeIndex node : fresh) {
      if (cluster.PodsOn(node).empty()) continue;
      engine::Resources requests;
      for (const char* name : {"cpu", "memory", "pods"})
        requests.Set(name, cluster.Requested(node, name));
      const auto type = std::ranges::find_if(types_, [&](const std::string& name) {
        return Holds(prices_.node_types.at(name).allocatable, requests);
      });
      launches.push_back(NodeOf(*type,
                                std::string(*cluster.node(node).labels.Get(engine::kZoneLabel)),
                                cluster.node(node).name));
    }
  }
  for (engine::Node& node : launches) {
    node.taints = {{kBooting}};
    timeline_.After(model_.boot_time, [this, name = node.name] {
      if (model_.FindNode(name) != nullptr)
        model_.EditNode(name, [](engine::Node& booted) {
          std::erase_if(booted.taints, [](const auto& taint) { return taint.key == kBooting; });
        });
    });
    model_.AddNode(std::move(node));
  }
}

void Provisioner::RemoveEmptyNodes() {
  std::map<std::string, Instant> empty_since;
  std::vector<std::string> due;
  for (const engine::NodeIndex index : model_.cluster.nodes()) {
    const engine::Node& node = model_.cluster.node(index);
    if (!model_.cluster.PodsOn(index).empty() || node.HasTaint(kBooting) ||
        node.HasTaint("karpenter.sh/disrupted") ||
        (!node.deleting && node.annotations.Get("karpenter.sh/do-not-disrupt")))
      continue;
    const Instant since = empty_since_.try_emplace(node.name, timeline_.now()).first->second;
    empty_since[node.name] = since;
    if (node.deleting || timeline_.now() - since >= empty_after_) due.push_back(node.name);
  }
  empty_since_ = std::move(empty_since);
  for (const std::string& name : due) {
    model_.EditNode(name, [](engine::Node& node) {
      node.deleting = true;
      node.taints.push_back({"karpenter.sh/disrupted"});
    });
    timeline_.After(kShutdown, [this, name] {
      if (model_.FindNode(name) != nullptr) model_.RemoveNode(name);
    });
  }
}

}  // namespace stowage::consolidator
