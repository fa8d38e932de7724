#pragma once

#include "engine/objects/coverage.h"
#include "engine/state/cluster.h"
#include "planner/actions.h"

namespace stowage::planner {

inline engine::Charge ChargeOf(const engine::Cluster& cluster, engine::NodeIndex node) {
  return ChargeOf(cluster.prices(), cluster.node(node), cluster.PriceOf(node).hourly);
}

/// The hourly invoice, as nodes are bought and go. Borrows the cluster, and is cheap to copy.
class Bill {
 public:
  explicit Bill(const engine::Cluster& cluster)
      : cluster_(&cluster), coverage_(cluster.prices().commitments) {
    for (const engine::NodeIndex node : cluster.nodes()) {
      const engine::Charge charge = ChargeOf(cluster, node);
      total_ += charge.hourly();
      coverage_.Add(charge.commitments, charge.coverable);
    }
    total_ += coverage_.Unspent();
  }

  double total() const { return total_; }
  /// Sets what the purchase adds.
  void Buy(Purchase& purchase) {
    purchase.invoiced = Add(ChargeOf(cluster_->prices(), *purchase.node, purchase.hourly_cost), 1);
  }
  /// Returns what that saves.
  double Release(engine::NodeIndex node) { return -Add(ChargeOf(*cluster_, node), -1); }

 private:
  double Add(const engine::Charge& charge, double sign) {
    const double unspent = coverage_.Unspent();
    coverage_.Add(charge.commitments, sign * charge.coverable);
    const double change =
        sign * (charge.metered + charge.coverable) + (coverage_.Unspent() - unspent);
    total_ += change;
    return change;
  }

  const engine::Cluster* cluster_;
  engine::RunningCoverage coverage_;
  double total_ = 0;
};

}  // namespace stowage::planner
