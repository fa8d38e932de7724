#include "planner/provision.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "engine/gangs/gang.h"
#include "packing/search.h"
#include "planner/translate/fleet.h"

namespace stowage::planner {
namespace {

using engine::NodeIndex;
using engine::Simulation;

/// A pod that a filter refuses after all, or that follows another, is tried in the next round.
constexpr int kMostProvisionRounds = 8;
constexpr std::size_t kProvisionSteps = 100'000'000;

struct Proposal {
  std::vector<Purchase> purchases;
  std::map<engine::PodId, engine::NodePtr> targets;
};

class Provisioner {
 public:
  Provisioner(const Setting& setting, Simulation& simulation)
      : setting_(setting), cluster_(setting.cluster), simulation_(simulation) {}

  /// Returns whether it placed any pod. After the first, the nodes that are there have had their
  /// chance.
  bool Round(const pricing::Market& market, bool first) {
    std::vector<engine::PodId> pods;
    for (const Simulation::Unplaced& unplaced : simulation_.unplaced) {
      const engine::Pod& pod = *unplaced.pod;
      if (!pod.BelongsToNode() && !setting_.profiles.FindOrFirst(pod).Gate(pod))
        pods.push_back(IdOf(pod));
    }
    if (pods.empty()) return false;
    Scope scope = {.pending = pods,
                   .receivers = first ? cluster_.nodes() : engine::NodeSet(),
                   .buys_for_pending = true,
                   .pairs_pending = first};
    Proposal proposal = Propose(market, scope);
    if (first &&
        std::ranges::any_of(pods, [&](engine::PodId id) { return SpreadsOverNodes(id); })) {
      scope.optimistic = true;
      Proposal fewer = Propose(market, scope);
      if (PriceOfAPod(fewer) <= PriceOfAPod(proposal)) proposal = std::move(fewer);
    }
    const std::vector<NodeIndex> bought = Buy(proposal);

    const std::size_t before = simulation_.placements.size();
    engine::WholeGangsOnly(cluster_, setting_.profiles, pods);
    // A pod may have to wait for another that it must be near, or for a spread to even out.
    for (const bool anywhere : {false, true}) {
      const auto place = [&](engine::PodId id) {
        return Place(id, anywhere ? cluster_.nodes() : TargetOf(proposal, id));
      };
      while (std::erase_if(pods, place) > 0) continue;
    }
    for (const NodeIndex node : bought) {
      if (cluster_.PodsOn(node).empty()) {
        cluster_.EraseNode(std::string(cluster_.node(node).name));
      } else {
        simulation_.purchases.push_back(cluster_.node_ptr(node));
      }
    }
    std::erase_if(simulation_.unplaced, [&](const Simulation::Unplaced& unplaced) {
      return cluster_.NodeOf(IdOf(*unplaced.pod)) != engine::kNoNode;
    });
    return simulation_.placements.size() > before;
  }

  void ExplainTheRest() {
    for (Simulation::Unplaced& unplaced : simulation_.unplaced) {
      const engine::Pod& pod = *unplaced.pod;
      if (pod.BelongsToNode() || setting_.profiles.FindOrFirst(pod).Gate(pod)) continue;
      unplaced.message = unplaced.message.ends_with('.') ? unplaced.message + ' ' : "";
      unplaced.message += "No node that can be bought would take it.";
    }
  }

 private:
  engine::PodId IdOf(const engine::Pod& pod) const {
    return cluster_.FindPod(pod.namespace_name(), pod.name).value();
  }

  bool SpreadsOverNodes(engine::PodId id) const {
    return std::ranges::any_of(cluster_.pod(id).shape->spread, [](const auto& spread) {
      return spread.hard && spread.topology_key == engine::kHostnameLabel;
    });
  }

  Proposal Propose(const pricing::Market& market, const Scope& scope) {
    const Translation translation = Translate(setting_, market, scope);
    packing::Model model = translation.model;
    const std::vector<packing::Index> leaders = translation.Tie(model);
    const packing::Solution solution = packing::Optimise(model, kProvisionSteps);
    Fleet fleet(cluster_, translation, solution);
    Proposal proposal;
    for (std::size_t i = 0; i < scope.pending.size(); ++i) {
      if (const packing::Index bin = solution.bin_of_item[leaders[i]]; bin != packing::kNone)
        proposal.targets[scope.pending[i]] = fleet.NodeOf(bin);
    }
    proposal.purchases = std::move(fleet.purchases);
    return proposal;
  }

  // A spread counts every zone that has a node, so all are there before the first pod comes.
  std::vector<NodeIndex> Buy(const Proposal& proposal) {
    std::vector<NodeIndex> bought;
    for (const Purchase& purchase : proposal.purchases)
      bought.push_back(cluster_.SetNode(purchase.node));
    return bought;
  }

  engine::NodeSet TargetOf(const Proposal& proposal, engine::PodId id) const {
    engine::NodeSet only;
    if (const auto found = proposal.targets.find(id); found != proposal.targets.end())
      only.Add(cluster_.FindNode(found->second->name));
    return only;
  }

  /// What the purchases cost for each pod that the filters let go to its target.
  double PriceOfAPod(const Proposal& proposal) {
    const engine::Trial trial(cluster_);
    Buy(proposal);
    std::vector<engine::PodId> pods;
    std::ranges::copy(std::views::keys(proposal.targets), std::back_inserter(pods));
    const auto place = [&](engine::PodId id) {
      engine::Attempt attempt = {id};
      return setting_.Place(attempt, TargetOf(proposal, id)) != engine::kNoNode;
    };
    while (std::erase_if(pods, place) > 0) continue;
    double price = 0;
    for (const Purchase& purchase : proposal.purchases) price += purchase.hourly_cost;
    const std::size_t placed = proposal.targets.size() - pods.size();
    return placed == 0 ? INFINITY : price / static_cast<double>(placed);
  }

  bool Place(engine::PodId id, const engine::NodeSet& among) {
    engine::Profile& profile = setting_.profiles.FindOrFirst(cluster_.pod(id));
    engine::Attempt attempt = {id};
    const Result<NodeIndex> chosen = profile.Choose(attempt, {&among});
    if (!chosen || *chosen == engine::kNoNode || !profile.Reserve(attempt, *chosen)) return false;
    simulation_.placements.push_back({cluster_.pod_ptr(id), *chosen});
    return true;
  }

  const Setting& setting_;
  engine::Cluster& cluster_;
  Simulation& simulation_;
};

/// All that is sold in the zones that have no node left.
std::set<pricing::OfferingName> LostOfferings(const engine::Cluster& cluster,
                                              const engine::Loss& loss) {
  std::set<std::string> zones;
  for (const engine::NodePtr& node : loss.nodes)
    zones.insert(pricing::OfferingName::Of(*node).zone);
  zones.erase("");
  for (const NodeIndex node : cluster.nodes()) {
    if (cluster.node(node).ready) zones.erase(pricing::OfferingName::Of(cluster.node(node)).zone);
  }
  std::set<pricing::OfferingName> lost;
  for (const std::string& zone : zones) {
    for (const auto& [name, type] : cluster.prices().node_types) {
      lost.insert({name, zone, engine::CapacityType::kOnDemand});
      lost.insert({name, zone, engine::CapacityType::kSpot});
    }
  }
  return lost;
}

}  // namespace

std::vector<std::string> Provision(engine::Cluster& cluster, const engine::Profiles& profiles,
                                   Simulation& simulation) {
  if (cluster.prices().node_types.empty() || simulation.unplaced.empty()) return {};
  moves::Policy policy;
  policy.spot = moves::Policy::Spot::kBuy;  // For the pods and pools that allow nothing else.
  const Request request;
  const Setting setting = {cluster, profiles, policy, request};
  Provisioner provisioner(setting, simulation);
  const std::set<pricing::OfferingName> lost = LostOfferings(cluster, simulation.loss);
  pricing::Market market = pricing::SurveyMarket(cluster, policy, lost);
  std::vector<std::string> notes = market.notes;
  for (int round = 0; round < kMostProvisionRounds; ++round) {
    if (!provisioner.Round(market, round == 0) && round > 0) break;
    if (!market.headroom.empty() && !simulation.unplaced.empty())
      market = pricing::SurveyMarket(cluster, policy, lost);
  }
  provisioner.ExplainTheRest();
  return notes;
}

}  // namespace stowage::planner
