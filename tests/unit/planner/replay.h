#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "moves/nodes.h"
#include "world/reference.h"

namespace stowage::test {

inline void MarkDraining(Reference& state, const std::string& node) {
  state.nodes.at(node).taints.push_back({std::string(moves::kDrainTaint)});
}

inline bool AllStillFit(const Reference& state, const std::vector<Reference::Resident>& moved) {
  return std::ranges::all_of(moved, [&](const Reference::Resident& resident) {
    Reference without = state;
    without.Remove(*resident.pod);
    return without.Reasons(*resident.pod, without.NodeNamed(resident.node)).empty();
  });
}

}  // namespace stowage::test
