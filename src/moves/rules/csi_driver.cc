#include <algorithm>

#include "moves/rule.h"

namespace stowage::moves::rules {
namespace {

void NarrowForCsiDriver(Facts& facts, const Subject& subject, engine::NodeSet& nodes) {
  const engine::Cluster& cluster = facts.cluster;
  for (const engine::ClaimUse& use : subject.pod->claims) {
    const auto* claim =
        cluster.table<engine::Claim>().Find(subject.pod->namespace_name(), use.name);
    const auto* volume =
        claim != nullptr ? cluster.table<engine::Volume>().Find(claim->volume_name) : nullptr;
    if (volume == nullptr || volume->csi_driver.empty()) continue;
    const auto csi_node = [&](engine::NodeIndex node) { return cluster.CsiNodeOf(node); };
    const engine::NodeSet& serving =
        facts.NodesThat("driver " + volume->csi_driver, [&](engine::NodeIndex node) {
          return csi_node(node) != nullptr &&
                 std::ranges::count(csi_node(node)->drivers, volume->csi_driver) > 0;
        });
    // Where the pod's own node has no CSINode, the input is too thin for that to mean anything.
    if (serving.Has(subject.source)) {
      nodes &= serving;
    } else if (csi_node(subject.source) == nullptr) {
      engine::NodeSet lacking = facts.NodesThat(
          "CSINode", [&](engine::NodeIndex node) { return csi_node(node) != nullptr; });
      nodes -= (lacking -= serving);
    }
  }
}

}  // namespace

const Rule kCsiDriver = {.reason = {"CsiDriver", "{} whose volumes few nodes can mount",
                                    "run the CSI driver on more nodes"},
                         .narrow = NarrowForCsiDriver,
                         .no_place = "fits only on nodes that lack its volume's CSI driver"};

}  // namespace stowage::moves::rules
