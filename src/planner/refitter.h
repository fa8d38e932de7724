#pragma once

#include <optional>
#include <vector>

#include "planner/draft.h"
#include "planner/fleet_model.h"

namespace stowage::planner {

/// Puts a problem to the fleet optimiser, which starts from a draft that neither buys nor
/// rearranges. Borrows the problem and the market.
class Refitter {
 public:
  Refitter(const Problem& problem, const Market& market, const Draft& start);

  /// No plan saves more, with purchases and rearrangements.
  double MostSaving() const { return most_saving_; }
  /// The hourly saving that is worth one eviction.
  double eviction_price() const { return fleet_.model.eviction_cost; }

  /// These nodes stay after all, with their pods.
  void Keep(const engine::NodeSet& nodes);
  /// Each call goes on from the last one's result.
  Layout Optimise(std::size_t effort);

 private:
  FleetModel::Scope ScopeOf(const Draft& start);
  void UndoWhatTheModelForbids();
  std::vector<const Candidate*> InOrderOfGain(const fleet::Solution& solution) const;
  void GatherTwins(const std::vector<const Candidate*>& going, fleet::Solution& solution) const;

  const Problem& problem_;
  std::map<engine::PodId, engine::NodeIndex> seats_;
  std::vector<const Movable*> pods_;  ///< The first items. The pending pods follow.
  std::vector<Cargo> cargo_;
  FleetModel::Scope scope_;
  FleetModel fleet_;
  double most_saving_ = 0;
};

}  // namespace stowage::planner
