#pragma once

#include <cstddef>

#include "fleet/model.h"

namespace stowage::fleet {

/// Looks for the least sum of prices and eviction costs. Items can get to their bins one at a time:
/// no chain of moves leads back to where it began. `effort` bounds the work, at about 10 ns each,
/// and the same model gives the same solution.
Solution Optimise(const Model& model, std::size_t effort);

}  // namespace stowage::fleet
