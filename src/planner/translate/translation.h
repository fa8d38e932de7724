#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "packing/dimensions.h"
#include "packing/model.h"
#include "planner/problem.h"
#include "pricing/market.h"

namespace stowage::planner {

/// A cluster in the search's terms. Its items are the tenants and then the pending pods. Its bin
/// types are the nodes' slots and then the offerings. It leaves out what only the filters know,
/// such as which devices are free, so every solution is replayed.
struct Translation {
  /// Every node is required and every pod is free, until a method says what may change.
  packing::Model model;
  /// The first of the model's resources. The rest are the rules' capacities.
  packing::Dimensions dimensions;
  std::size_t slots = 0;
  std::vector<const pricing::Offering*> offerings;
  std::vector<packing::Item> headroom;  ///< For the pods to come, which a method adds to its model.

  // These ask more than the filters do, so the bound is found without them.
  /// Pairs of items that share a node and must go on doing so.
  std::vector<std::pair<packing::Index, packing::Index>> neighbours;
  /// Items, and the sets of types to which they are confined.
  std::vector<std::pair<packing::Index, packing::Index>> confinements;

  /// Applies those two to a copy of the model, in which each set of neighbours becomes its first
  /// item. Returns that item for each.
  std::vector<packing::Index> Tie(packing::Model& copy) const;
};

struct Scope {
  std::span<const Tenant> tenants;
  moves::Mobility* mobility = nullptr;  ///< For the tenants.
  std::span<const engine::PodId> pending;
  engine::NodeSet receivers;
  std::span<const Headroom::Need> headroom;
  bool buys_for_pending = false;
  /// A spread over nodes usually allows a node only `maxSkew` pods, since some node has none. This
  /// leaves it to the filters.
  bool optimistic = false;
  /// A pending pod that must share a node with another is given one such as its neighbour.
  bool pairs_pending = false;
};

/// The result points into the market. Leaves the cluster as it was.
Translation Translate(const Setting& setting, const pricing::Market& market, const Scope& scope);

}  // namespace stowage::planner
