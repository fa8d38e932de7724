#include "moves/nodes.h"
#include "moves/rule.h"

namespace stowage::moves::rules {
namespace {

Objection CheckBeingRemoved(Facts& facts, engine::NodeIndex index) {
  const engine::Node& node = facts.cluster.node(index);
  if (!IsBeingRemoved(node)) return {};
  return "is already being removed";
}

}  // namespace

const Rule kBeingRemoved = {.reason = {"BeingRemoved"}, .of_node = CheckBeingRemoved};

}  // namespace stowage::moves::rules
