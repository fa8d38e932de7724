#include "planner/layout.h"

#include <absl/container/flat_hash_map.h>

namespace stowage::planner {

Layout LayoutOf(const Problem& problem, std::span<const Action> actions) {
  if (actions.empty()) return {};
  absl::flat_hash_map<engine::PodId, const Movable*> movables;
  for (const Movable& movable : problem.movables) movables[movable.subject.id] = &movable;
  absl::flat_hash_map<engine::NodeIndex, const Candidate*> candidates;
  for (const Candidate& candidate : problem.candidates) candidates[candidate.node] = &candidate;

  const engine::Cluster& cluster = problem.cluster;
  Layout layout;
  for (const Action& action : actions) {
    if (const auto* buy = std::get_if<Buy>(&action.what)) {
      const engine::Node& node = *buy->purchase.node;
      if (problem.request.may_buy && cluster.FindNode(node.name) == engine::kNoNode &&
          !problem.request.shunned.contains(OfferingName::Of(node)))
        layout.purchases.push_back(buy->purchase);
    } else if (const auto* move = std::get_if<Move>(&action.what)) {
      const auto id = cluster.FindPod(move->pod->namespace_name(), move->pod->name);
      const auto found = id ? movables.find(*id) : movables.end();
      if (found != movables.end() && found->second->subject.pod->node_name == move->pod->node_name)
        layout.targets.push_back({found->second, move->to});
    } else if (const auto* remove = std::get_if<Remove>(&action.what)) {
      const auto found = candidates.find(cluster.FindNode(remove->node->name));
      if (found != candidates.end()) layout.going.push_back(found->second);
    }
  }
  return layout;
}

}  // namespace stowage::planner
