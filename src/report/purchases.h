#pragma once

#include <string>
#include <vector>

#include <boost/json/array.hpp>

#include "engine/state/cluster.h"
#include "planner/actions.h"
#include "report/view.h"

namespace stowage::report {

/// What a plan's or a simulation's report says of the nodes to buy. Borrows the cluster.
class PurchaseList {
 public:
  PurchaseList(const engine::Cluster& cluster, const std::vector<planner::Drain>& drains,
               bool grows_groups);
  /// For nodes that a simulation has added to the cluster.
  PurchaseList(const engine::Cluster& cluster, const std::vector<engine::NodePtr>& nodes);

  const std::vector<planner::Purchase>& all() const { return purchases_; }
  boost::json::array Data() const;
  /// Unless `wide`, like nodes share a row.
  Section List(bool wide) const;
  Figure Total() const;
  /// How to resize the node groups that are no NodePools, where Stowage cannot buy.
  Section Advice(const std::vector<planner::Drain>& drains) const;
  /// Says so if a spot price is assumed, and returns whether one is.
  bool NoteAssumptions(std::vector<std::string>& notes) const;

  /// For a simulation: adds the purchases to its headline, figures and sections.
  void AddTo(View& view, bool wide) const;
  void MarkIn(Drawing& drawing) const;

 private:
  bool IsAdvice(const planner::Purchase& purchase) const;

  const engine::Cluster& cluster_;
  bool grows_groups_ = false;
  std::vector<planner::Purchase> purchases_;
  std::vector<std::string> before_;  // In a plan, the first drain that needs each.
};

}  // namespace stowage::report
