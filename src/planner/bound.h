#pragma once

#include <vector>

#include "planner/problem.h"

namespace stowage::planner {

/// What would be possible if pods could be cut up and only total room mattered. A plain value.
struct Relaxation {
  double saving = 0;  ///< No plan saves more.
  /// By resource column: what one unit of room is worth at that optimum. 0 for one that is ample.
  std::vector<double> shadow_prices;
};

/// `freed` are held nodes that count as candidates.
Relaxation Relax(const Problem& problem, std::vector<const Candidate*> freed = {});
/// What a plan that saves `saving` would gain if these held nodes could go too: the bound's gain,
/// discounted by how far the plan falls short of its own bound.
double EstimateGain(const Problem& problem, double saving, std::vector<const Candidate*> freed);

std::size_t MostNodesThatCanGo(const Problem& problem);

}  // namespace stowage::planner
