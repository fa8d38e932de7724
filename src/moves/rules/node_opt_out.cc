#include <fmt/format.h>

#include "moves/rule.h"

namespace stowage::moves::rules {
namespace {

Objection CheckNodeOptOut(Facts& facts, engine::NodeIndex index) {
  const engine::Node& node = facts.cluster.node(index);
  for (const char* key : {"cluster-autoscaler.kubernetes.io/scale-down-disabled",
                          "karpenter.sh/do-not-disrupt", "karpenter.sh/do-not-consolidate"}) {
    if (node.annotations.Get(key) == "true") return fmt::format("opts out with {}", key);
  }
  for (const engine::PodId id : facts.cluster.PodsOn(index)) {
    if (!facts.cluster.BelongsToNode(id)) continue;
    const engine::Pod& pod = facts.cluster.pod(id);
    if (pod.terminating) continue;
    if (const std::string_view key = pod.OptOutAt(facts.circumstances.now); !key.empty())
      return fmt::format("runs the agent {}, which opts out with {}", pod.Key(), key);
  }
  return {};
}

}  // namespace

const Rule kNodeOptOut = {
    .reason = {"NodeOptOut", "{} opted out of scale-down", "remove the annotation"},
    .of_node = CheckNodeOptOut};

}  // namespace stowage::moves::rules
