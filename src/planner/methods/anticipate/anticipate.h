#pragma once

#include <optional>

#include "planner/translate/translation.h"

namespace stowage::planner {

inline constexpr moves::Reason kRisingDemand = {"RisingDemand"};

/// Keeps the nodes whose room the outlook's rise will take. An autoscaler would buy a small node
/// for each further pod, and leave much of it empty. So under `buyAhead`, if the room will run out
/// before the next plan could buy more, it returns a node to buy now.
std::optional<Purchase> Anticipate(Problem& problem, const Translation& translation);

}  // namespace stowage::planner
