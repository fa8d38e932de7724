#pragma once

#include <vector>

#include "fleet/model.h"

namespace stowage::fleet {

/// What would be possible if items could be sliced, and sites rented in part. A slice keeps its
/// item's proportions, so memory counts only beside the CPU that it needs. A plain value.
struct Appraisal {
  double bound = 0;  ///< No choice of sites that holds the items costs less, required ones aside.
  std::vector<double> items;  ///< What each adds to the bound.
  std::vector<double> sites;  ///< The same for the most valuable load of each.
};

/// Reads only sizes, rooms and prices.
Appraisal Appraise(const Model& model);

}  // namespace stowage::fleet
