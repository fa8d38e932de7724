#pragma once

#include <set>
#include <vector>

#include "planner/layout.h"
#include "planner/translate/translation.h"

namespace stowage::planner {

/// No plan saves more. The `excused` pods need no room after a loss.
double MostSaving(const Problem& problem, const Translation& translation,
                  const std::set<engine::PodId>& excused);

/// Proposes the cheapest fleet that the search finds. Borrows the problem and the translation.
class Consolidation {
 public:
  /// Only empties nodes into others that exist. The saving comes first, and evictions break ties.
  Consolidation(const Problem& problem, const Translation& translation,
                const std::set<engine::PodId>& excused, Repairs repairs);

  /// Whether `Widen` would allow anything more.
  bool CanWiden() const;
  /// From now on it also buys and rearranges, where that pays for its evictions. Call it after
  /// `Search`, whose places for the pending pods it keeps.
  void Widen();

  /// Goes on from `start`, or else from its last result.
  void Search(std::size_t steps, const packing::Solution* start = nullptr);
  /// These nodes stay after all.
  void Keep(const engine::NodeSet& nodes);
  /// The same where their room is needed, so that no other node may go in their place.
  void Reserve(const engine::NodeSet& nodes);
  Layout Propose() const;

  const packing::Solution& solution() const { return solution_; }
  /// The hourly saving that is worth one eviction.
  double eviction_price() const { return model_.eviction_price; }

 private:
  packing::Index BinOf(packing::Index item) const { return solution_.bin_of_item[leaders_[item]]; }
  void AddTolls();
  std::vector<engine::NodeIndex> InOrderOfGain() const;
  std::vector<packing::Index> GatherTwins(const std::vector<engine::NodeIndex>& going) const;

  const Problem& problem_;
  const Translation& translation_;
  const Repairs repairs_;
  packing::Model model_;
  // What only `Widen` allows.
  std::vector<packing::BinType> for_sale_;
  std::vector<packing::Index> rearrangeable_;
  std::vector<packing::Index> leaders_;  ///< By item: the one whose bin it shares.
  std::vector<float> evictions_;         ///< By item, before its toll.
  packing::Solution solution_;
};

}  // namespace stowage::planner
