#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "fleet/model.h"
#include "moves/mobility.h"
#include "planner/market.h"
#include "planner/relations.h"

namespace stowage::planner {

/// A cluster in the optimiser's terms, and the way back. Its items are the cargo, in order. It may
/// allow what the filters refuse, so whoever uses a solution checks each step. Borrows its
/// arguments, and leaves the cluster as it was.
class FleetModel {
 public:
  struct Scope {
    std::span<const Cargo> cargo;
    engine::NodeSet receivers;
    engine::NodeSet may_go;
    moves::Reasons lifted;
    bool hopeful = false;  ///< As for `Relations`.
  };

  FleetModel(const Setting& setting, const Market& market, const Scope& scope);

  /// kNoNode for a site that is for sale.
  engine::NodeIndex NodeOf(fleet::Index site) const {
    return std::cmp_less(site, nodes_.size()) ? nodes_[site] : engine::kNoNode;
  }
  fleet::Index SiteOf(engine::NodeIndex node) const {
    return node == engine::kNoNode ? fleet::kNone : site_of_[node];
  }

  void ResumeFrom(const fleet::Solution& solution);

  /// A node of a site that is for sale. Of equal offerings, it takes the zone that has had fewest.
  Purchase Buy(fleet::Index site, const std::string& name);

  /// The least that the nodes that may go, or those bought for them, can cost. It ignores all that
  /// the model asks beyond the filters.
  double LeastCost() const;

  fleet::Model model;

 private:
  /// An offering that some pod could use.
  struct Ware {
    const Offering* offering = nullptr;
    fleet::Site site;
    std::vector<bool> kinds;  ///< Those that it admits.
  };

  void ChooseResources();
  fleet::Amounts AmountsOf(const engine::PodShape& shape) const;
  fleet::Amounts RoomIn(const engine::Resources& allocatable) const;
  void AddNodes(Relations& relations);
  /// For each kind, the nodes and stand-ins that admit it.
  std::vector<engine::NodeSet> AddItems(Relations& relations, engine::NodeSet& usable);
  bool Describes(const engine::Pod& pod) const;
  void AvoidDaemonsPorts(const engine::Pod& pod, engine::NodeSet& nodes) const;
  void PreferAmongOfferings(const Cargo& cargo, engine::NodeSet& nodes) const;
  void AddLimits();
  void AddWares(const std::vector<engine::NodeSet>& kinds);

  const Setting& setting_;
  engine::Cluster& cluster_;
  const Market& market_;
  const Scope& scope_;
  std::vector<std::string> resources_;
  std::vector<engine::NodeIndex> nodes_;
  std::vector<fleet::Index> site_of_;
  std::vector<engine::NodeIndex> stand_ins_;  ///< By offering, while the model is made.
  std::vector<engine::NodeSet> by_weight_;    ///< Of the stand-ins, highest first.
  std::vector<engine::NodeSet> usual_;        ///< Those on demand, and those on amd64.
  std::vector<Ware> wares_;
  std::vector<const Ware*> ware_of_site_;  ///< For the sites after the nodes.
  std::map<std::string, std::size_t> bought_in_;
};

}  // namespace stowage::planner
