#pragma once

#include <string>
#include <vector>

#include "engine/pod.h"

namespace stowage::consolidator {

/// A plan's move, by names, which outlast the engine's indices. A plain value.
struct Move {
  engine::PodPtr pod;
  std::string to;
  bool steered = true;  ///< False for another scheduler's pod: `to` is then a forecast.
  double size = 0;      ///< The hourly price of the pod's requests.
};

/// The moves that empty one node, in order.
using Route = std::vector<Move>;

}  // namespace stowage::consolidator
