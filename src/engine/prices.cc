#include "engine/prices.h"

#include "engine/node_labels.h"

namespace stowage::engine {
namespace {

// OpenCost's default rates.
double DefaultRate(std::string_view resource) {
  if (resource == kCpu) return 0.031611;
  if (resource == kMemory) return 0.004237;
  return resource.ends_with("/gpu") ? 0.95 : 0;
}

double AmountPerPricedUnit(std::string_view resource) {
  if (resource == kCpu) return 1000;
  return CountsBytes(resource) ? 1 << 30 : 1;
}

}  // namespace

double PriceList::Rate(std::string_view resource) const {
  const auto stated = resources.find(resource);
  return (stated != resources.end() ? stated->second : DefaultRate(resource)) /
         AmountPerPricedUnit(resource);
}

Price PriceList::Of(const Node& node) const {
  if (IsVirtual(node)) return {0, false};
  for (const auto* key : {"node.kubernetes.io/instance-type", "beta.kubernetes.io/instance-type"}) {
    const auto type = node.labels.Get(key);
    if (!type) continue;
    if (const auto found = instance_types.find(*type); found != instance_types.end()) {
      return {found->second, false};
    }
  }
  Price price = {0, false};
  for (const auto& [name, amount] : node.capacity.empty() ? node.allocatable : node.capacity) {
    price.hourly += Rate(name) * static_cast<double>(amount);
    if (amount > 0 && DefaultRate(name) > 0 && !resources.contains(name)) price.estimated = true;
  }
  return price;
}

}  // namespace stowage::engine
