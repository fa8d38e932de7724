#include "plugins/plugin_base.h"

namespace stowage::plugins {
namespace {

class NodeNameFilter final : public NodeFilter {
 public:
  using NodeFilter::NodeFilter;

  Result<void> Apply(const Subject& subject, Sieve& sieve) override {
    if (subject.shape.pinned_node.empty()) return {};
    NodeSet named;
    const NodeIndex node = cluster_.FindNode(subject.shape.pinned_node);
    if (node != engine::kNoNode) named.Add(node);
    sieve.RejectAllBut({"node(s) didn't match the requested node name", Reason::kOtherPool}, named);
    return {};
  }

  void Describe(const Subject& subject, NodeIndex /*node*/, Obstacle& obstacle) override {
    obstacle.detail = "is not " + subject.shape.pinned_node;
  }
};

}  // namespace

std::unique_ptr<engine::Filter> MakeNodeNameFilter(const Cluster& cluster,
                                                   const ProfileSpec& /*spec*/) {
  return std::make_unique<NodeNameFilter>(cluster);
}

}  // namespace stowage::plugins
