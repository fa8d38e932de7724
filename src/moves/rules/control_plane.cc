#include "moves/rule.h"

namespace stowage::moves::rules {
namespace {

Objection CheckControlPlane(Facts& facts, engine::NodeIndex index) {
  const engine::Node& node = facts.cluster.node(index);
  for (const char* key :
       {"node-role.kubernetes.io/control-plane", "node-role.kubernetes.io/master"}) {
    if (node.labels.Get(key) || node.HasTaint(key)) return "is a control-plane node";
  }
  return {};
}

}  // namespace

const Rule kControlPlane = {.reason = {"ControlPlane"}, .of_node = CheckControlPlane};

}  // namespace stowage::moves::rules
