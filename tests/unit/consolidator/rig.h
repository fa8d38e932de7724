#pragma once

#include <algorithm>
#include <iterator>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "model/process.h"
#include "moves/nodes.h"

namespace stowage::consolidator {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::SizeIs;
using ::testing::UnorderedElementsAre;
using Handling = moves::Policy::Handling;

/// Stowage and a model of a cluster, on a clock that the test advances.
class Bench {
 public:
  Bench() {
    policy_.consolidate_after = 0s;
    policy_.soak = 0s;
    policy_.rest_after_move = 0s;
    policy_.budgets = {{.nodes = {100, true}}};
  }

  void AddNode(const std::string& name, int cpus = 8) { model_.AddNode(name, cpus); }
  /// A node that opts out.
  void AddLastingNode(const std::string& name, int cpus = 8) {
    AddNode(name, cpus);
    model_.EditNode(
        name, [](auto& node) { node.annotations.Set("karpenter.sh/do-not-disrupt", "true"); });
  }
  /// A Deployment with a Ready pod on each of `nodes`.
  App& AddApp(const std::string& app, const std::vector<std::string>& nodes, int cpus = 1,
              engine::PodShape shape = {.scheduler_name = "stowage"}) {
    shape.requests.Set("cpu", cpus * 1000);
    return model_.AddApp({.name = app, .shape = std::move(shape)}, nodes);
  }
  /// A budget whose status no controller keeps up.
  void SetBudget(const std::string& app, int allowed) {
    model_.SetObject(engine::DisruptionBudget{
        .id = {"default", app},
        .selector = Selector::Of({{"app", app}}),
        .status = engine::DisruptionBudget::Status{allowed, allowed + 1, 1, 9}});
  }
  void Fail(const std::string& prefix, const Fault& fault) {
    wiring_.fault = [=](std::string_view call) {
      return call.starts_with(prefix) ? fault : Fault();
    };
  }

  /// Lets Stowage buy the types "m.<CPUs>" at these prices, in the NodePool "general".
  void Sell(const std::map<int, double>& prices, const engine::Resources& limits = {}) {
    policy_.replacement = moves::Policy::Replacement::kKarpenter;
    for (const auto& [cpus, price] : prices) {
      const engine::Resources size = {{"cpu", cpus * 1000}, {"pods", 110}};
      wiring_.prices.node_types[fmt::format("m.{}", cpus)] = {
          {{std::string(engine::kArchLabel), "amd64"}}, size, size, {{"", {price}}}};
    }
    model_.SetObject(engine::NodePool{.id = {"", "general"}, .limits = limits});
  }
  static Labels InPool(int cpus, Labels labels = {{"kubernetes.io/arch", "amd64"},
                                                  {"topology.kubernetes.io/zone", "zone-0"}}) {
    labels.Set(std::string(engine::kNodePoolLabel), "general");
    labels.Set(std::string(engine::kInstanceTypeLabel), fmt::format("m.{}", cpus));
    return labels;
  }
  /// Puts each node in the group of its type, and has Stowage buy from those groups instead.
  void SellFromGroups() {
    policy_.replacement = moves::Policy::Replacement::kAutoscaler;
    for (const engine::NodeIndex index : model_.cluster.NodesByName()) {
      model_.EditNode(std::string(model_.cluster.node(index).name), [](engine::Node& node) {
        const pricing::OfferingName name = pricing::OfferingName::Of(node);
        node.labels.Erase(engine::kNodePoolLabel);
        node.labels.Set("eks.amazonaws.com/nodegroup",
                        fmt::format("{}-{}-{}", name.instance_type, NameOf(name.capacity_type),
                                    node.labels.Get(engine::kArchLabel).value_or("")));
      });
    }
  }
  /// The claims that have the purchase's mark.
  std::vector<engine::NodeClaim> MarkedClaims() const {
    std::vector<engine::NodeClaim> claims;
    for (const engine::NodeClaim& claim : model_.cluster.table<engine::NodeClaim>().All()) {
      if (claim.annotations.Get(kPurchaseAnnotation)) claims.push_back(claim);
    }
    return claims;
  }
  /// The same for nodes.
  std::vector<std::string> MarkedNodes() const {
    std::vector<std::string> names;
    for (const engine::NodeIndex index : model_.cluster.NodesByName()) {
      const engine::Node& node = model_.cluster.node(index);
      if (node.annotations.Get(kPurchaseAnnotation)) names.push_back(node.name);
    }
    return names;
  }
  double FleetCost() const {
    double cost = 0;
    for (const engine::NodeIndex node : model_.cluster.nodes())
      cost += wiring_.prices.Of(model_.cluster.node(node)).hourly;
    return cost;
  }

  /// Kills the leader, if there is one, and starts another.
  void Lead() {
    process_.reset();
    process_ = std::make_unique<Process>(timeline_, model_, wiring_);
  }
  void Pass(Duration span) { timeline_.Pass(span); }

  std::vector<std::string> Calls(std::string_view prefix = {}) const {
    std::vector<std::string> calls;
    std::ranges::copy_if(wiring_.calls, std::back_inserter(calls),
                         [&](const std::string& call) { return call.starts_with(prefix); });
    return calls;
  }
  /// "<object> <reason>" of each event.
  std::vector<std::string> Events() const {
    std::vector<std::string> events;
    events.reserve(wiring_.events.size());
    for (const Event& event : wiring_.events)
      events.push_back(event.regarding.name + ' ' + event.reason);
    return events;
  }
  Summary Reported() const { return ParseSummary(wiring_.documents.at("status")).value(); }
  Mark MarkOn(const std::string& node) const { return MarkOf(*model_.FindNode(node)).value(); }
  std::string StateOf(const std::string& node) const {
    return PhaseText(MarkOf(*model_.FindNode(node)));
  }
  std::vector<std::string> NodesIn(std::string_view state) const {
    std::vector<std::string> names;
    for (const engine::NodeIndex node : model_.cluster.NodesByName()) {
      if (const std::string& name = model_.cluster.node(node).name; StateOf(name) == state)
        names.push_back(name);
    }
    return names;
  }
  std::vector<std::string> NodesOf(const std::string& app) const {
    std::vector<std::string> nodes;
    for (const engine::PodPtr& pod : model_.PodsOf(app)) nodes.push_back(pod->node_name);
    std::ranges::sort(nodes);
    return nodes;
  }

  Timeline timeline_;
  Model model_{timeline_};
  Wiring wiring_;
  moves::Policy& policy_ = wiring_.policy;
  std::unique_ptr<Process> process_;
};

class Rig : public ::testing::Test, protected Bench {};

}  // namespace stowage::consolidator
