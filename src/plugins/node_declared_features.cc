#include <algorithm>

#include "plugins/plugin_base.h"

namespace stowage::plugins {
namespace {

class NodeDeclaredFeaturesFilter final : public NodeFilter {
 public:
  using NodeFilter::NodeFilter;

  Result<void> Apply(const Subject& subject, Sieve& sieve) override {
    if (subject.shape.node_features.empty()) return {};
    sieve.ForEachRemaining([&](NodeIndex node) {
      if (FirstMissing(subject, node) == nullptr) return;
      sieve.Reject({"node(s) didn't match Pod's required features", Reason::kOtherPool}, node);
    });
    return {};
  }

  void Describe(const Subject& subject, NodeIndex node, Obstacle& obstacle) override {
    obstacle.detail = "does not declare the feature " + *FirstMissing(subject, node);
  }

 private:
  const std::string* FirstMissing(const Subject& subject, NodeIndex node) const {
    for (const std::string& feature : subject.shape.node_features) {
      if (std::ranges::count(cluster_.node(node).declared_features, feature) == 0) return &feature;
    }
    return nullptr;
  }
};

}  // namespace

std::unique_ptr<engine::Filter> MakeNodeDeclaredFeaturesFilter(const Cluster& cluster,
                                                               const ProfileSpec& /*spec*/) {
  return std::make_unique<NodeDeclaredFeaturesFilter>(cluster);
}

}  // namespace stowage::plugins
