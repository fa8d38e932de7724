#include "planner/translate/translation.h"

#include <algorithm>
#include <numeric>

#include "engine/devices/device_allocator.h"
#include "engine/state/columns.h"
#include "engine/state/node_lookup.h"
#include "moves/hardware.h"
#include "planner/translate/builder.h"

namespace stowage::planner {
namespace {

using engine::NodeIndex;
using engine::NodeSet;
using packing::Index;

/// Keeps only the better nodes, unless there are none.
void Prefer(const NodeSet& better, NodeSet& nodes) {
  if (better.Intersects(nodes)) nodes &= better;
}

class Translator : Builder {
 public:
  Translator(const Setting& of, const pricing::Market& market, const Scope& within,
             Translation& into)
      : Builder{of, within, into}, market_(market) {}

  void Run() {
    result.slots = cluster.columns().size();
    model.items.resize(scope.tenants.size() + scope.pending.size());
    model.commitments = cluster.prices().commitments;
    FindRuns();
    ChooseDimensions();
    const engine::Trial trial(cluster);
    AddStandIns();
    for (const auto& [first, end] : runs) AddItems(first, end);
    AddHeadroom();
    AddNodes();
    AddCapacities(*this);
    AddRelations(*this);
    AddOfferings(*this, market_, stand_ins_);
  }

 private:
  const engine::PodShape& ShapeOf(Index item) const {
    return IsTenant(item) ? *scope.tenants[item].subject.replacement
                          : *cluster.pod(PodOf(item)).shape;
  }

  void FindRuns() {
    runs = RunsOf(scope.tenants);
    const auto parts_of = [&](Index item) {
      const engine::Pod& pod = cluster.pod(PodOf(item));
      return std::pair(pod.traits.get(), pod.shape.get());
    };
    for (auto item = static_cast<Index>(scope.tenants.size()); item < std::ssize(model.items);
         ++item) {
      if (item == std::ssize(scope.tenants) || parts_of(item) != parts_of(item - 1))
        runs.emplace_back(item, item);
      ++runs.back().second;
    }
  }

  void ChooseDimensions() {
    std::map<std::string, std::size_t> askers = {{std::string(engine::kPods), model.items.size()}};
    for (const auto& [first, end] : runs) {
      for (const auto& [name, amount] : ShapeOf(first).requests) {
        if (amount > 0) askers[name] += end - first;
      }
    }
    // Where a DeviceClass serves a resource, a new node still has only what its type has.
    std::erase_if(askers, [&](const auto& entry) {
      return !setting.Limits(entry.first) &&
             !(scope.buys_for_pending && engine::IsExtended(entry.first));
    });
    result.dimensions = packing::Dimensions(askers);
  }

  void AddStandIns() {
    for (const pricing::Offering& offering : market_.offerings) {
      const engine::Node& object = *offering.node;
      const NodeIndex node = stand_ins_.emplace_back(cluster.SetNode(offering.node));
      for_sale_.Add(node);
      by_weight_[offering.weight].Add(node);
      usual_[0].Assign(node, CapacityTypeOf(object) == engine::CapacityType::kOnDemand);
      usual_[1].Assign(node, object.labels.Get(engine::kArchLabel) == "amd64");
      usual_[2].Assign(node, !moves::IsBoughtOnlyOnRequest(cluster, object));
      for (const auto& port : offering.taken_ports) with_port_[port].Add(node);
    }
    (open = scope.receivers) |= for_sale_;
  }

  /// Whether filters that read more than the nodes may keep the pod off some for good.
  bool HasFurtherNeeds(const engine::Pod& pod, const engine::Profile& profile) const {
    // The filter would take today's places of the pods that it must be near for final.
    if (IsTenant(item_) ? !pod.shape->affinity.empty() : IsPaired(item_)) return false;
    return !pod.claims.empty() || !pod.shape->affinity.empty() || profile.CountsUnnamedPods();
  }

  /// The nodes on which only other pods could be in its way.
  void FindReach(engine::Profile& profile, bool has_further_needs) {
    const engine::Pod& pod = cluster.pod(ReplacementOf(item_));
    if (has_further_needs) {
      const engine::Trial trial(cluster);
      cluster.Unplace(PodOf(item_));
      engine::Attempt attempt = {ReplacementOf(item_)};
      Result<NodeSet> nodes = profile.Admitting(attempt);
      reach_ = nodes ? *std::move(nodes) : NodeSet();
    } else {
      const Result<const NodeSet*> nodes = profile.Eligible(ReplacementOf(item_));
      reach_ = nodes ? **nodes : NodeSet();
    }
    reach_ &= open;
    for (const engine::SpreadConstraint& spread : pod.shape->spread) {
      if (spread.hard) reach_ &= cluster.lookup().Label(spread.topology_key).nodes();
    }
    for (const engine::HostPort& port : pod.shape->ports)
      reach_ -= with_port_[{port.protocol, port.port}];
    const bool may_buy = IsTenant(item_) ? !cluster.device_allocator().Concerns(pod)
                                         : scope.buys_for_pending && pod.resource_claims.empty();
    if (!may_buy) reach_ -= for_sale_;
  }

  // As for Karpenter, a pool of lower weight is only for what the others cannot take.
  void ChooseAmongOfferings(NodeSet& nodes) const {
    if (by_weight_.size() < 2 && IsTenant(item_)) return;
    NodeSet offered = for_sale_;
    nodes -= (offered &= nodes);
    for (const auto& [weight, pools] : by_weight_) Prefer(pools, offered);
    // No rule speaks for a pending pod, which may have no other image, and may not bear spot.
    for (const NodeSet& usual : std::span(usual_).first(IsTenant(item_) ? 0 : usual_.size()))
      Prefer(usual, offered);
    nodes |= offered;
  }

  Index Favourites(const engine::Pod& pod) {
    const engine::NodeLookup& lookup = cluster.lookup();
    NodeSet nodes = reach_;
    for (const engine::ClaimUse& use : pod.claims) {
      const auto* claim = cluster.table<engine::Claim>().Find(pod.namespace_name(), use.name);
      for (const auto& [key, value] : claim != nullptr ? claim->labels : Labels()) {
        if (key.starts_with("fluid.io/s-")) Prefer(lookup.Label(key).nodes(), nodes);
      }
    }
    std::vector<engine::PreferredNodeTerm> terms = pod.shape->preferred_nodes;
    std::ranges::stable_sort(terms, std::greater(), &engine::PreferredNodeTerm::weight);
    for (const engine::PreferredNodeTerm& preferred : terms)
      Prefer(lookup.Matching(preferred.term), nodes);
    for (const auto& [taint, tainted] : lookup.taints()) {
      if (taint.effect != engine::TaintEffect::kPreferNoSchedule ||
          engine::Tolerates(pod.shape->tolerations, taint))
        continue;
      NodeSet others = nodes;
      tainted.RemoveFrom(others);
      Prefer(others, nodes);
    }
    if (cluster.PinsNode(PodOf(item_))) Prefer(cluster.pinned_nodes(), nodes);
    return nodes == reach_ ? 0 : Intern(nodes);
  }

  void AddItems(Index first, Index end) {
    packing::Item item = {result.dimensions.SizeOf(ShapeOf(first))};
    for (item_ = first; item_ < end; ++item_) {
      const engine::Pod& pod = cluster.pod(ReplacementOf(item_));
      engine::Profile& profile = setting.profiles.FindOrFirst(pod);
      if (item_ == first || !pod.claims.empty()) {
        FindReach(profile, HasFurtherNeeds(pod, profile));
        item.prefers = Favourites(pod);
      }
      admitted_ = reach_;
      if (IsTenant(item_)) {
        item.home = static_cast<Index>(scope.tenants[item_].subject.source);
        scope.mobility->NarrowForGood(scope.tenants[item_].subject, admitted_);
      }
      ChooseAmongOfferings(admitted_);
      if (admitted_ != model.type_sets[item.admits]) item.admits = Intern(admitted_);
      model.items[item_] = item;
    }
  }

  void AddHeadroom() {
    for (const Headroom::Need& need : scope.headroom) {
      const Result<const NodeSet*> eligible =
          setting.ProfileOf(need.pods[0]).Eligible(need.pods[0]);
      NodeSet nodes = eligible ? **eligible : NodeSet();
      const packing::Amounts size = result.dimensions.SizeOf(*cluster.pod(need.pods[0]).shape);
      result.headroom.insert(result.headroom.end(), need.pods.size(),
                             {.size = size, .admits = Intern(nodes &= open)});
    }
  }

  void AddNodes() {
    model.types.resize(cluster.columns().size());
    // A pod that stays takes no more than it does today, though its replacement may be larger.
    std::vector<packing::Amounts> loads(model.types.size());
    for (const packing::Item& item : std::span(model.items).first(scope.tenants.size()))
      loads[item.home] = loads[item.home] + item.size;
    for (const NodeIndex node : cluster.nodes()) {
      const engine::Node& object = cluster.node(node);
      const packing::Amounts free = result.dimensions.Collect([&](const std::string& name) {
        const std::int64_t most = setting.FillLimit(name, cluster.Allocatable(node, name));
        return open.Has(node) ? std::max<std::int64_t>(most - cluster.Requested(node, name), 0) : 0;
      });
      packing::BinType& type = model.types[node];
      const engine::Charge charge = ChargeOf(cluster, node);
      type = {packing::BinType::Supply::kRequired,
              free + loads[node],
              charge.metered + charge.coverable,
              charge.coverable,
              charge.commitments,
              std::hash<std::string_view>()(engine::PoolOf(object))};
      for (const engine::Taint& taint : object.taints)
        type.pool += std::hash<std::string>()(taint.key);
    }
  }

  const pricing::Market& market_;
  std::vector<NodeIndex> stand_ins_;  ///< By offering.
  NodeSet for_sale_;
  std::map<std::int32_t, NodeSet, std::greater<>> by_weight_;
  std::array<NodeSet, 3> usual_;  ///< On demand, on amd64, and neither burstable nor old.
  std::map<pricing::Daemons::Ports::value_type, NodeSet> with_port_;

  // Of the item at hand.
  Index item_ = 0;
  NodeSet reach_;
  NodeSet admitted_;
};

}  // namespace

Translation Translate(const Setting& setting, const pricing::Market& market, const Scope& scope) {
  Translation translation;
  Translator(setting, market, scope, translation).Run();
  return translation;
}

std::vector<Index> Translation::Tie(packing::Model& copy) const {
  std::map<std::pair<Index, Index>, Index> intersections;
  const auto confine = [&](Index& admits, Index set) {
    if (admits == set) return;
    const auto [entry, added] = intersections.try_emplace({admits, set}, copy.type_sets.size());
    if (added) copy.type_sets.push_back(NodeSet(copy.type_sets[admits]) &= copy.type_sets[set]);
    admits = entry->second;
  };
  for (const auto& [item, set] : confinements) confine(copy.items[item].admits, set);

  std::vector<Index> leaders(copy.items.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leader_of = [&](Index item) {
    while (leaders[item] != item) item = leaders[item];
    return item;
  };
  for (const auto& [one, other] : neighbours) {
    const auto [first, second] = std::minmax({leader_of(one), leader_of(other)});
    if (first == second || copy.items[first].home != copy.items[second].home) continue;
    packing::Item& leader = copy.items[leaders[second] = first];
    const packing::Item follower = std::exchange(copy.items[second], {});
    leader.size = leader.size + follower.size;
    leader.evictions += follower.evictions;
    leader.freedom = std::min(leader.freedom, follower.freedom);
    confine(leader.admits, follower.admits);
    packing::Relations both = copy.relations[leader.relations];
    std::ranges::copy(copy.relations[follower.relations].groups, std::back_inserter(both.groups));
    std::ranges::copy(copy.relations[follower.relations].caps, std::back_inserter(both.caps));
    leader.relations = static_cast<Index>(copy.relations.size());
    copy.relations.push_back(std::move(both));
  }
  for (Index& leader : leaders) leader = leaders[leader];
  return leaders;
}

}  // namespace stowage::planner
