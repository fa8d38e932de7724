#include "planner/methods/consolidate/consolidation.h"

#include <algorithm>
#include <cassert>
#include <tuple>

#include "moves/nodes.h"
#include "packing/bound.h"
#include "packing/search.h"
#include "planner/methods/consolidate/premiums.h"
#include "planner/methods/consolidate/reserve.h"
#include "planner/methods/consolidate/scatter.h"
#include "planner/payback.h"
#include "planner/translate/fleet.h"

namespace stowage::planner {
namespace {

using engine::NodeIndex;
using packing::BinType;
using packing::Index;
using packing::kNone;
using Freedom = packing::Item::Freedom;

/// Moving every pod must save these shares of what their nodes cost: to empty nodes at all, and to
/// buy or rearrange.
constexpr double kSavingForDrains = 0.01;
constexpr double kSavingForAnyMoves = 0.05;

/// An eviction for a drain is worth at most this share of the cheapest node.
constexpr double kDearestEviction = 0.02;
/// A node that is tainted already counts as this much dearer, so that it goes before any other.
constexpr double kDrainingPremium = 10;
/// Karpenter will evict a drifted node's pods anyway. So it counts as this share dearer, and goes
/// in place of a like one that has fewer pods.
constexpr double kDriftPremium = 0.1;

/// A node is given up only whole. So the more of the demand comes and goes, the more a node's share
/// of the fleet counts against it.
void FavourSmallNodes(const Problem& problem, std::vector<BinType>& for_sale) {
  const double swing = problem.request.outlook ? problem.request.outlook->swing : 0;
  for (BinType& type : for_sale)
    type.price *= 1 + swing * type.price / (std::max(problem.bill.total(), type.price) + 1e-9);
}

/// A node that mostly holds pods that will leave runs empty by itself, unless a lasting pod comes.
void KeepBaseApart(const Problem& problem, packing::Model& model) {
  if (!problem.request.outlook || problem.request.outlook->stays.empty()) return;
  const auto leaves = [&](TenantId pod) {
    return problem.tenants[pod].passing || problem.tenants[pod].subject.pod->RunsToCompletion();
  };
  engine::NodeSet emptying;
  for (const NodeIndex node : problem.receivers) {
    double majority = 0;
    for (const TenantId pod : problem.tenants_on[node]) {
      majority += problem.cluster.prices().Of(problem.tenants[pod].subject.pod->shape->requests) *
                  (leaves(pod) ? 1 : -1);
    }
    emptying.Assign(node, majority > 0);
  }
  std::map<Index, Index> narrowed;
  for (TenantId pod = 0; pod < std::ssize(problem.tenants); ++pod) {
    if (leaves(pod) || GoesAnyway(problem, problem.tenants[pod].subject.source) ||
        model.items[pod].home == kNone)
      continue;
    Index& admits = model.items[pod].admits;
    const auto [entry, added] = narrowed.try_emplace(admits, model.type_sets.size());
    if (added) model.type_sets.push_back(engine::NodeSet(model.type_sets[admits]) -= emptying);
    admits = entry->second;
  }
}

/// The model, told which nodes may go and which pods may move.
packing::Model Allowed(const Problem& problem, const Translation& translation) {
  packing::Model model = translation.model;
  for (const NodeIndex node : problem.candidates) {
    if (std::ssize(problem.tenants_on[node]) <=
        problem.policy.max_evictions_per_node.value_or(INT32_MAX))
      model.types[node].supply = BinType::Supply::kOptional;
  }
  for (TenantId pod = 0; pod < std::ssize(problem.tenants); ++pod) {
    const Tenant& tenant = problem.tenants[pod];
    model.items[pod].freedom = problem.MayRearrange(tenant) ? Freedom::kFree
                               : tenant.movable             ? Freedom::kAnchored
                                                            : Freedom::kFixed;
  }
  // A DaemonSet's pod is no reason to keep its node.
  for (std::size_t i = 0; i < problem.pending.size(); ++i) {
    if (problem.cluster.pod(problem.pending[i]).BelongsToNode())
      model.items[problem.tenants.size() + i].admits = 0;
  }
  std::ranges::copy(translation.headroom, std::back_inserter(model.items));
  return model;
}

/// The pod must find a place that mends it, and no other pod counts on the room that it leaves.
void Uproot(const Repair& repair, packing::Model& model) {
  packing::Item& item = model.items[repair.pod];
  BinType& source = model.types[std::exchange(item.home, kNone)];
  source.room = source.room - item.size;
  item.freedom = Freedom::kFree;
  model.type_sets.push_back(engine::NodeSet(repair.to) &= model.type_sets[item.admits]);
  item.admits = static_cast<Index>(model.type_sets.size() - 1);

  // Where the repair has chosen the domain, the model's share for that one does not hold.
  packing::Relations relations = model.relations[item.relations];
  std::erase_if(relations.caps, [&](const packing::Cap& cap) {
    const Index topology = model.groups[cap.group].topology;
    if (topology == kNone || repair.to.empty()) return false;
    const std::vector<Index>& domains = model.topologies[topology];
    const Index first = domains[*repair.to.begin()];
    for (const NodeIndex node : repair.to) {
      if (domains[node] != first) return false;
    }
    return true;
  });
  item.relations = static_cast<Index>(model.relations.size());
  model.relations.push_back(std::move(relations));
}

}  // namespace

double MostSaving(const Problem& problem, const Translation& translation,
                  const std::set<engine::PodId>& excused) {
  packing::Model model = Allowed(problem, translation);
  // A plan may leave a pending pod out, but not the headroom.
  const auto pending = model.items.begin() + std::ssize(problem.tenants);
  model.items.erase(pending, pending + std::ssize(problem.pending));
  // The room for a node's loss is that of today's largest, which a plan might do without.
  if (problem.policy.survive == moves::Policy::Survive::kZone)
    ReserveRoom(problem, translation, excused, model);
  RequireHomesOfTheStuck(model);
  double price = 0;
  for (const BinType& type : model.types)
    price += type.supply == BinType::Supply::kOptional ? type.price : 0;
  price -= Covered(model.commitments, UseOfExisting(model, BinType::Supply::kOptional)) -
           Covered(model.commitments, UseOfExisting(model, BinType::Supply::kRequired));
  return price - packing::Relax(model).bound;
}

Consolidation::Consolidation(const Problem& problem, const Translation& translation,
                             const std::set<engine::PodId>& excused, Repairs repairs)
    : problem_(problem),
      translation_(translation),
      repairs_(std::move(repairs)),
      model_(Allowed(problem, translation)) {
  ReserveRoom(problem, translation, excused, model_);
  for (const Repair& repair : repairs_.moves) Uproot(repair, model_);
  for (const auto& [node, waiting] : repairs_.reserved) {
    model_.types[node].supply = BinType::Supply::kRequired;
    for (packing::TypeSet& set : model_.type_sets) set.Remove(node);
  }
  leaders_ = translation.Tie(model_);
  RequireHomesOfTheStuck(model_);

  for_sale_.assign(model_.types.begin() + static_cast<Index>(translation.slots),
                   model_.types.end());
  model_.types.resize(translation.slots);
  FavourSmallNodes(problem, for_sale_);
  KeepBaseApart(problem, model_);
  for (Index item = 0; item < std::ssize(model_.items); ++item) {
    packing::Item& it = model_.items[item];
    if (it.home == kNone || it.freedom != Freedom::kFree) continue;
    it.freedom = Freedom::kAnchored;
    rearrangeable_.push_back(item);
  }

  double price = 0;
  double pods = 1;
  for (const NodeIndex node : problem.candidates) {
    price += problem.PriceOf(node);
    pods += static_cast<double>(problem.tenants_on[node].size());
  }
  model_.eviction_price = kSavingForDrains * price / pods;
  for (const NodeIndex node : problem.candidates) {
    model_.eviction_price =
        std::min(model_.eviction_price, kDearestEviction * problem.PriceOf(node) + 1e-9);
    if (moves::HasDrifted(problem.mobility.facts(), node))
      model_.types[node].price += kDriftPremium * problem.PriceOf(node) + problem.BonusOf(node);
    if (moves::IsDraining(problem.cluster.node(node))) model_.types[node].price *= kDrainingPremium;
  }
  if (problem.request.expect_scatter) FavourSmallPods(problem, model_);
  for (const packing::Item& item : model_.items) evictions_.push_back(item.evictions);
  AddTolls();
}

void Consolidation::AddTolls() {
  for (std::size_t item = 0; item < evictions_.size(); ++item)
    model_.items[item].evictions = evictions_[item];
  if (model_.eviction_price == 0) return;  // No node can go.
  for (std::size_t pod = 0; pod < problem_.tenants.size(); ++pod) {
    if (const double toll = problem_.tenants[pod].toll; toll > 0)
      model_.items[leaders_[pod]].evictions += static_cast<float>(toll / model_.eviction_price);
  }
}

bool Consolidation::CanWiden() const { return !for_sale_.empty() || !rearrangeable_.empty(); }

void Consolidation::Widen() {
  double price = 0;
  double pods = 1;
  for (const NodeIndex node : problem_.candidates) {
    price += solution_.type_of_bin[node] == kNone ? 0 : problem_.PriceOf(node);
    pods += static_cast<double>(problem_.tenants_on[node].size());
  }
  model_.eviction_price = std::max(model_.eviction_price, kSavingForAnyMoves * price / pods);
  AddTolls();
  AddPremiums(problem_, translation_, model_.eviction_price, for_sale_);
  std::ranges::move(std::exchange(for_sale_, {}), std::back_inserter(model_.types));
  for (const Index item : std::exchange(rearrangeable_, {}))
    model_.items[item].freedom = Freedom::kFree;

  // A pod whose node goes anyway may as well wait for a purchase, as part of the drain.
  for (const Repair& repair : repairs_.moves) {
    const packing::Item& plain = translation_.model.items[repair.pod];
    packing::Item& item = model_.items[repair.pod];
    if (solution_.type_of_bin[plain.home] != kNone || item.size != plain.size) continue;
    // Unless only some of its places mend it.
    engine::NodeSet unmending = problem_.receivers;
    (unmending -= repair.to).Remove(plain.home);
    if (unmending.Intersects(model_.type_sets[plain.admits])) continue;
    model_.types[plain.home].room = model_.types[plain.home].room + item.size;
    item = plain;
  }
  // Other pods without a home are seated before any node is bought or any room is made.
  for (Index item = 0; item < std::ssize(translation_.model.items); ++item) {
    packing::Item& it = model_.items[item];
    if (it.home != kNone) continue;
    it = {it.size, solution_.bin_of_item[item]};
    if (it.home != kNone) it.freedom = Freedom::kFixed;
  }
  RequireHomesOfTheStuck(model_);
}

void Consolidation::Search(std::size_t steps, const packing::Solution* start) {
  if (start == nullptr && !solution_.type_of_bin.empty()) start = &solution_;
  solution_ = packing::Optimise(model_, steps, start);
}

void Consolidation::Keep(const engine::NodeSet& nodes) {
  for (const NodeIndex node : nodes) model_.types[node].supply = BinType::Supply::kRequired;
}

void Consolidation::Reserve(const engine::NodeSet& nodes) {
  Keep(nodes);
  for (const NodeIndex node : problem_.candidates) {
    if (solution_.type_of_bin[node] != kNone)
      model_.types[node].supply = BinType::Supply::kRequired;
  }
  solution_ = packing::Adapt(model_, solution_);
}

// A node gains its price, less its pods' part of what is bought, and takes its pods' evictions and
// their part of those that make room.
std::vector<NodeIndex> Consolidation::InOrderOfGain() const {
  struct Traffic {
    double held = 0;
    double arrivals = 0;
    double departures = 0;
    double gain = 0;
    double evictions = 1e-9;
  };
  std::vector<Traffic> bins(solution_.type_of_bin.size());
  const auto for_each_placed = [&](auto visit) {
    for (TenantId pod = 0; pod < std::ssize(problem_.tenants); ++pod) {
      if (BinOf(pod) != kNone)
        visit(static_cast<Index>(problem_.tenants[pod].subject.source), BinOf(pod));
    }
  };
  for_each_placed([&](Index home, Index bin) {
    ++bins[bin].held;
    bins[bin].arrivals += home != bin ? 1 : 0;
    bins[home].departures += home != bin ? 1 : 0;
  });
  for_each_placed([&](Index home, Index bin) {
    const BinType& type = model_.types[solution_.type_of_bin[bin]];
    bins[home].gain -= type.supply == BinType::Supply::kForSale ? type.price / bins[bin].held : 0;
    bins[home].evictions += 1 + bins[bin].departures / std::max(bins[bin].arrivals, 1.0);
  });

  // Another scheduler scatters pods, so its large ones go first, while there are large gaps.
  const bool scatters = problem_.request.expect_scatter && bins.size() == translation_.slots;
  std::vector<std::tuple<bool, bool, double, float, NodeIndex>> keys;
  for (const NodeIndex node : problem_.cluster.NodesByName()) {
    if (!problem_.candidates.Has(node) || solution_.type_of_bin[node] != kNone) continue;
    keys.emplace_back(moves::IsDraining(problem_.cluster.node(node)),
                      moves::HasDrifted(problem_.mobility.facts(), node),
                      scatters ? LargestUnsteered(problem_, node) : 0,
                      (problem_.PriceOf(node) + bins[node].gain) / bins[node].evictions, node);
  }
  std::ranges::stable_sort(keys, std::greater(),
                           [](auto key) { return std::get<NodeIndex>(key) = 0, key; });
  std::vector<NodeIndex> going;
  for (const auto& key : keys) going.push_back(std::get<NodeIndex>(key));
  return going;
}

// Items that are alike can swap places. The first to move get the first bins, so that each drain
// needs few nodes that are not there yet. Returns each item's bin.
std::vector<Index> Consolidation::GatherTwins(const std::vector<NodeIndex>& going) const {
  std::vector<Index> bin_of = solution_.bin_of_item;
  if (solution_.type_of_bin.size() == translation_.slots) return bin_of;
  std::map<std::tuple<packing::Amounts, Index, Index, std::vector<Index>>, std::vector<Index>>
      twins;
  for (const NodeIndex node : going) {
    std::vector<Index> domains;
    for (const std::vector<Index>& topology : model_.topologies) domains.push_back(topology[node]);
    for (const TenantId pod : problem_.tenants_on[node]) {
      const packing::Item& item = model_.items[pod];
      const packing::Relations& relations = model_.relations[item.relations];
      const bool is_related = !relations.caps.empty() || !relations.groups.empty();
      if (std::cmp_not_equal(item.home, node)) continue;
      twins[{item.size, item.admits, is_related ? item.relations : 0,
             is_related ? domains : std::vector<Index>()}]
          .push_back(pod);
    }
  }
  for (const auto& [likeness, items] : twins) {
    std::vector<Index> bins;
    for (const Index item : items) bins.push_back(bin_of[item]);
    std::ranges::sort(bins);
    for (std::size_t i = 0; i < items.size(); ++i) bin_of[items[i]] = bins[i];
  }
  return bin_of;
}

Layout Consolidation::Propose() const {
  Layout layout = {repairs_, InOrderOfGain()};
  const std::vector<Index> bin_of = GatherTwins(layout.going);
  std::erase_if(layout.repairs.moves, [&](const Repair& repair) {
    return std::cmp_greater_equal(bin_of[leaders_[repair.pod]], translation_.slots);
  });
  const auto tenants = static_cast<Index>(problem_.tenants.size());
  for (Index item = tenants; item < std::ssize(translation_.model.items); ++item) {
    if (bin_of[item] != kNone) layout.seats[problem_.pending[item - tenants]] = bin_of[item];
  }

  // Purchases are numbered in about the order in which they are needed.
  std::vector<NodeIndex> sources = layout.going;
  for (const NodeIndex node : problem_.cluster.nodes()) {
    if (solution_.type_of_bin[node] != kNone) sources.push_back(node);
  }
  Fleet fleet(problem_.cluster, translation_, solution_);
  for (const NodeIndex source : sources) {
    for (const TenantId pod : problem_.tenants_on[source]) {
      const Index bin = bin_of[leaders_[pod]];
      if (bin != kNone && std::cmp_not_equal(bin, source))
        layout.targets.push_back({pod, fleet.NodeOf(bin)});
    }
  }
  layout.purchases = std::move(fleet.purchases);
  return layout;
}

}  // namespace stowage::planner
