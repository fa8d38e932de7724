#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <vector>

#include "planner/destinations.h"
#include "planner/layout.h"
#include "planner/problem.h"

namespace stowage::planner {

/// All that decides one greedy pass. A plain value.
struct Strategy {
  std::vector<std::size_t> order;  ///< Every candidate, in the order to try them.
  /// How many of the first are meant to go. They receive no pod while there is another place.
  std::size_t targets = 0;
  /// Give up, with an empty draft, as soon as a target has to stay. Otherwise a pod with no other
  /// place may go to a target that costs no more than its own node, which then stays.
  bool all_or_nothing = false;
  bool sweep = false;  ///< Begin with a `Sweep`, where that suits the problem.
  Heuristic heuristic;
  std::set<engine::PodId> always_recheck;  ///< As for Recheck.
  engine::NodeSet reserve;                 ///< Nodes that have proved necessary under `survive`.
  const Layout* layout = nullptr;          ///< If set, it is followed in place of any targets.
};

/// The result of one greedy pass. It points into its problem.
struct Draft {
  struct Move {
    const Movable* pod = nullptr;
    engine::NodePtr to;
  };
  struct Drain {
    const Candidate* candidate = nullptr;
    std::vector<Move> moves;
    std::vector<Purchase> purchases;  ///< Those that no earlier drain needs.

    double Saving() const;
    std::size_t EvictionCost() const {
      return candidate->eviction_cost + moves.size() - candidate->pods.size();
    }
  };

  void Add(Drain drain);
  /// Keeps only the first drains. The nodes that now stay do so for `why`.
  void Trim(std::size_t count, const Problem& problem, const moves::Hindrance& why);

  std::vector<Drain> drains;
  std::map<engine::NodeIndex, moves::Hindrance>
      failures;                                        ///< The candidates that were tried in vain.
  std::map<engine::NodeIndex, engine::PodId> pending;  ///< The first pending pod put on each node.
  std::map<engine::PodId, engine::NodeIndex> seats;    ///< Where each pending pod was put.
  std::size_t pending_left_out = 0;
  double saving = 0;
  std::size_t evictions = 0;
  std::size_t eviction_cost = 0;
  std::size_t steps = 0;  ///< How many places were looked for: the measure of work.
  /// The moved pods that do not fit in the final state. A draft with any is no plan.
  std::vector<engine::PodId> broken;
};

/// Drains what it can, node by node, in a trial that it rolls back.
Draft MakeDraft(const Problem& problem, const Strategy& strategy,
                const engine::Progress& progress = {});

}  // namespace stowage::planner
