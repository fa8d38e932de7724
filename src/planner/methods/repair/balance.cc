#include <algorithm>
#include <utility>

#include "planner/methods/repair/strategies.h"

namespace stowage::planner {

// The rule of the same name keeps each destination within the bands, so no pod moves on from there.
void MendBalance(Survey& survey, const moves::RepairPolicy& repair) {
  const engine::Cluster& cluster = survey.cluster;
  const std::vector<moves::Band> bands = moves::BandsOf(cluster, repair);
  const auto exceeds = [&](engine::NodeIndex node, const moves::Band& band, double share) {
    return cluster.Requested(node, band.resource) > band.Of(cluster.node(node), share);
  };

  std::int32_t low_nodes = 0;
  std::vector<std::pair<double, engine::NodeIndex>> by_fullness;
  for (const engine::NodeIndex node : cluster.NodesByName()) {
    bool is_low = survey.problem.receivers.Has(node);
    double fullness = 0;
    for (const moves::Band& band : bands) {
      is_low &= !exceeds(node, band, band.low);
      fullness += static_cast<double>(cluster.Requested(node, band.resource)) /
                  static_cast<double>(band.Of(cluster.node(node), 1) + 1);
    }
    low_nodes += is_low ? 1 : 0;
    by_fullness.emplace_back(fullness, node);
  }
  if (low_nodes <= repair.low_nodes) return;

  std::ranges::stable_sort(by_fullness, std::greater(), [](auto entry) { return entry.first; });
  for (const auto& [fullness, node] : by_fullness) {
    const auto should_leave = [&, source = node](TenantId pod) {
      const auto is_relieved = [&](const moves::Band& band) {
        return exceeds(source, band, band.high) &&
               band.RequestOf(*survey.SubjectOf(pod).pod->shape) > 0;
      };
      return std::ranges::any_of(bands, is_relieved) && survey.MayLose(source);
    };
    for (const TenantId pod : survey.SuspectsOn(node)) {
      if (should_leave(pod)) survey.Mend(pod, survey.problem.receivers, Survey::KeptBy::kSteering);
    }
    const std::vector<TenantId> left = survey.SuspectsOn(node);
    if (const auto stuck = std::ranges::find_if(left, should_leave); stuck != left.end())
      survey.GiveUp(survey.SubjectOf(*stuck).id);
  }
}

}  // namespace stowage::planner
