#include "plugins/scoring_demands.h"

namespace stowage::plugins {

void CollectDemands(const engine::Columns& columns, const engine::PodShape& shape,
                    std::span<const ResourceWeight> resources, Requests requests,
                    std::vector<Demand>& out) {
  out.clear();
  for (const auto& [name, weight] : resources) {
    const engine::ResourceColumn& column = columns.Of(name);
    Demand demand = {column.allocatable.data(), column.requested.data(), shape.requests.Get(name),
                     static_cast<double>(weight)};
    if (name == engine::kCpu || name == engine::kMemory) {
      const bool cpu = name == engine::kCpu;
      if (requests == Requests::kWithDefaults) {
        demand.requested = (cpu ? columns.scoring_cpu() : columns.scoring_memory()).data();
        demand.amount = cpu ? shape.scoring_cpu : shape.scoring_memory;
        if (!shape.newcomer_scoring.empty()) demand.amount = shape.newcomer_scoring.Get(name);
      }
    } else if (name != engine::kEphemeralStorage && demand.amount == 0) {
      continue;
    }
    out.push_back(demand);
  }
}

}  // namespace stowage::plugins
