#pragma once

#include "unit/consolidator/rig.h"

namespace stowage::consolidator {

using Launch = Model::Launch;

/// Each dear node holds pods that fill a cheap one, and that fit on no other dear one.
class Purchases : public Rig {
 protected:
  void AddDearNodes(int count, const engine::Resources& limits = {}) {
    Sell({{6, 1}, {8, 4}}, limits);
    for (int i = 0; i < count; ++i) {
      const std::string name = fmt::format("dear-{}", i);
      model_.AddNode(name, 8, InPool(8));
      AddApp(fmt::format("app{}", i), {name, name}, 3);
    }
  }
  void LetLaunches(Launch outcome) {
    model_.launch = [outcome](const pricing::OfferingName& /*offering*/) { return outcome; };
  }
  /// Lets time pass while an autoscaler removes the empty nodes that Stowage lets go. Returns the
  /// most that the fleet has cost.
  double PassRemoving(Duration span, std::string_view prefix = {}) {
    double peak = 0;
    for (; span > 0s; span -= 10s) {
      timeline_.Pass(10s);
      peak = std::max(peak, FleetCost());
      for (const engine::NodeIndex index : model_.cluster.NodesByName()) {
        const engine::Node node = model_.cluster.node(index);
        if (node.name.starts_with(prefix) && moves::IsDraining(node) &&
            model_.cluster.PodsOn(index).empty() &&
            !node.annotations.Get("cluster-autoscaler.kubernetes.io/scale-down-disabled"))
          model_.RemoveNode(node.name);
      }
    }
    return peak;
  }
  std::string Told() const { return ::testing::PrintToString(Events()); }
};

}  // namespace stowage::consolidator
