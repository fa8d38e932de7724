#pragma once

#include <map>
#include <utility>
#include <vector>

#include "planner/layout.h"

namespace stowage::planner {

/// As much of a layout as holds. It points into its problem.
struct Outcome {
  struct Drain {
    engine::NodeIndex node = engine::kNoNode;
    std::vector<Target> moves;
    std::vector<Purchase> purchases;  ///< Those that no earlier drain needs.
    double released = 0;              ///< What the invoice loses with the node.
    double saving = 0;                ///< That, less what it gains with the purchases.
    double bonus = 0;                 ///< As `Problem::BonusOf` has it, less its moves' tolls.

    void Settle(const Problem& problem, Bill& bill);
  };

  /// Takes a layout at its word.
  static Outcome Assume(const Problem& problem, const Layout& layout);

  double Saving() const;
  /// The saving and the bonuses, by which outcomes are compared.
  double Gain() const;
  std::size_t Evictions() const;
  /// Keeps only the first drains. The nodes that the others involved stay for `why`.
  void Trim(const Problem& problem, std::size_t count, const moves::Blocker& why);

  std::vector<std::pair<Target, std::string_view>> repairs;  ///< With their reasons.
  std::vector<Drain> drains;
  /// The candidates that were tried in vain, or trimmed.
  std::map<engine::NodeIndex, moves::Blocker> failures;
  std::map<engine::NodeIndex, engine::PodId> pending;  ///< The first pending pod put on each node.
  std::size_t pending_left_out = 0;
  bool replayed = true;
};

/// The nodes that the layout gives up and the outcome keeps.
engine::NodeSet Missed(const Layout& layout, const Outcome& outcome);

}  // namespace stowage::planner
