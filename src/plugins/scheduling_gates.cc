#include <fmt/format.h>

#include "plugins/factories.h"

namespace stowage::plugins {

std::optional<std::string> SchedulingGates(const engine::Pod& pod) {
  if (pod.shape->gates.empty()) return std::nullopt;
  return fmt::format("waiting for scheduling gates: [{}]", fmt::join(pod.shape->gates, " "));
}

}  // namespace stowage::plugins
