#include "plugins/plugin_base.h"

namespace stowage::plugins {
namespace {

class NodeUnschedulableFilter final : public NodeFilter {
 public:
  using NodeFilter::NodeFilter;

  Result<void> Apply(const Subject& subject, Sieve& sieve) override {
    if (!engine::Tolerates(subject.shape.tolerations, cordon_)) {
      sieve.Reject({"node(s) were unschedulable"}, lookup_.cordoned());
    }
    return {};
  }

  void Describe(const Subject& /*subject*/, NodeIndex /*node*/, Obstacle& obstacle) override {
    obstacle.detail = "is cordoned";
  }

 private:
  engine::Taint cordon_ = {"node.kubernetes.io/unschedulable"};
};

}  // namespace

std::unique_ptr<engine::Filter> MakeNodeUnschedulableFilter(const Cluster& cluster,
                                                            const ProfileSpec& /*spec*/) {
  return std::make_unique<NodeUnschedulableFilter>(cluster);
}

}  // namespace stowage::plugins
