#include "moves/rule.h"

namespace stowage::moves::rules {
namespace {

Objection CheckDatasetCache(Facts& facts, engine::NodeIndex index) {
  const engine::Node& node = facts.cluster.node(index);
  for (const auto& [key, value] : node.labels) {
    if (key.starts_with("fluid.io/s-") && value == "true") return "holds the cache of a dataset";
  }
  return {};
}

}  // namespace

const Rule kDatasetCache = {.reason = {"DatasetCache"}, .of_node = CheckDatasetCache};

}  // namespace stowage::moves::rules
