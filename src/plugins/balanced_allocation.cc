#include <algorithm>

#include "plugins/plugin_base.h"
#include "plugins/scoring_demands.h"

namespace stowage::plugins {
namespace {

class BalancedAllocationScorer final : public ClusterScorer {
 public:
  BalancedAllocationScorer(const Cluster& cluster, const BalancedAllocationArgs& args)
      : ClusterScorer(cluster), resources_(args.resources) {}

  bool node_local() const override { return true; }
  bool GoesBySize(const Subject& /*subject*/) const override { return true; }

  Result<void> Score(const Subject& subject, Tally& tally) override {
    CollectDemands(cluster_.columns(), subject.shape, resources_, Requests::kAsStated, demands_);
    // Pods that ask for nothing change no balance, and would all pile onto the best node.
    if (std::ranges::any_of(demands_, [](const Demand& demand) { return demand.amount > 0; })) {
      kernels::ScoreBalance(demands_, tally.Out());
    }
    return {};
  }

 private:
  std::vector<ResourceWeight> resources_;
  std::vector<Demand> demands_;
};

}  // namespace

std::unique_ptr<engine::Scorer> MakeBalancedAllocationScorer(const Cluster& cluster,
                                                             const ProfileSpec& spec) {
  return std::make_unique<BalancedAllocationScorer>(cluster, spec.balanced_allocation);
}

}  // namespace stowage::plugins
