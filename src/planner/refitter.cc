#include "planner/refitter.h"

#include <algorithm>
#include <cassert>
#include <set>

#include "fleet/optimise.h"

namespace stowage::planner {
namespace {

using fleet::Index;

/// Moving every pod must save this share of what their nodes cost.
constexpr double kSavingForAllEvictions = 0.05;

}  // namespace

Refitter::Refitter(const Problem& problem, const Market& market, const Draft& start)
    : problem_(problem),
      seats_(start.seats),
      scope_(ScopeOf(start)),
      fleet_(problem, market, scope_) {
  const double least = fleet_.LeastCost();
  const double cost = problem.CostOfCandidates();
  std::size_t pods = 0;
  for (const Candidate& candidate : problem.candidates) pods += candidate.pods.size();
  most_saving_ = cost - least;
  fleet_.model.eviction_cost =
      kSavingForAllEvictions * (cost - start.saving) / static_cast<double>(pods + 1);

  engine::NodeSet too_full;
  const std::optional<std::int32_t>& most = problem.policy.max_evictions_per_node;
  for (const Candidate& candidate : problem.candidates)
    too_full.Assign(candidate.node, most && std::cmp_greater(candidate.pods.size(), *most));
  Keep(too_full);
  UndoWhatTheModelForbids();
}

FleetModel::Scope Refitter::ScopeOf(const Draft& start) {
  FleetModel::Scope scope = {.receivers = problem_.receivers, .lifted = problem_.lifted};
  // Those that are likeliest to move come first, since the first even out a spread.
  absl::flat_hash_map<const Movable*, engine::NodeIndex> drafted;
  for (const Draft::Drain& drain : start.drains) {
    assert(drain.purchases.empty() && drain.moves.size() == drain.candidate->pods.size());
    for (const auto& [pod, to] : drain.moves)
      drafted[pods_.emplace_back(pod)] = problem_.cluster.FindNode(to->name);
  }
  for (const Candidate& candidate : problem_.candidates) {
    scope.may_go.Add(candidate.node);
    std::ranges::copy_if(candidate.pods, std::back_inserter(pods_),
                         [&](const Movable* pod) { return !drafted.contains(pod); });
  }
  std::ranges::copy(problem_.rearrangeable, std::back_inserter(pods_));
  for (const Movable* pod : pods_) {
    const moves::Subject& subject = pod->subject;
    cargo_.push_back({pod->replacement.id(), &subject,
                      drafted.try_emplace(pod, subject.source).first->second,
                      !problem_.policy.rearrange || !subject.steered});
  }
  for (const auto& [id, node] : seats_) {
    if (problem_.receivers.Has(node)) cargo_.push_back({id, nullptr, node});
  }
  scope.cargo = cargo_;
  return scope;
}

void Refitter::Keep(const engine::NodeSet& nodes) {
  for (const engine::NodeIndex node : nodes)
    fleet_.model.sites[fleet_.SiteOf(node)].required = true;
  for (fleet::Item& item : fleet_.model.items) {
    if (item.home != fleet::kNone && nodes.Has(fleet_.NodeOf(item.home))) item.start = item.home;
  }
}

// No node that the draft drains has received a pod, so any of its drains can be undone alone.
void Refitter::UndoWhatTheModelForbids() {
  fleet::Model& model = fleet_.model;
  std::set<Index> undone;
  for (const fleet::Item& item : model.items) {
    if (item.home == fleet::kNone) continue;
    const std::vector<bool>& admits = model.admits[item.kind];
    if (std::ranges::find(admits, true) == admits.end()) model.sites[item.home].required = true;
    if (model.sites[item.home].required || (item.start != item.home && !admits[item.start]))
      undone.insert(item.home);
  }
  for (fleet::Item& item : model.items) {
    if (undone.contains(item.home)) item.start = item.home;
  }
}

// A node gains its price, less its pods' part of what is bought, and takes its pods' evictions and
// their part of those that make room.
std::vector<const Candidate*> Refitter::InOrderOfGain(const fleet::Solution& solution) const {
  const fleet::Model& model = fleet_.model;
  struct Traffic {
    double held = 0;
    double arrivals = 0;
    double departures = 0;
    double gain = 0;
    double evictions = 1e-9;
  };
  std::vector<Traffic> bins(solution.site_of_bin.size());
  for (std::size_t i = 0; i < model.items.size(); ++i) {
    const Index home = model.items[i].home;
    Traffic& to = bins[solution.bin_of_item[i]];
    ++to.held;
    if (home == fleet::kNone || home == solution.bin_of_item[i]) continue;
    ++to.arrivals;
    ++bins[home].departures;
  }
  for (std::size_t i = 0; i < pods_.size(); ++i) {
    const Traffic to = bins[solution.bin_of_item[i]];
    const fleet::Site& site = model.sites[solution.site_of_bin[solution.bin_of_item[i]]];
    Traffic& from = bins[model.items[i].home];
    from.gain -= site.for_sale ? site.price / to.held : 0;
    from.evictions += 1 + to.departures / std::max(to.arrivals, 1.0);
  }
  std::vector<const Candidate*> going;
  for (const Candidate& candidate : problem_.candidates) {
    if (solution.site_of_bin[fleet_.SiteOf(candidate.node)] == fleet::kNone)
      going.push_back(&candidate);
  }
  std::ranges::stable_sort(going, std::greater(), [&](const Candidate* candidate) {
    const Traffic& bin = bins[fleet_.SiteOf(candidate->node)];
    return std::pair(candidate->draining, (candidate->price + bin.gain) / bin.evictions);
  });
  return going;
}

// Pods that are alike can swap places. The first to move get the first bins, so that each drain
// needs few nodes that are not there yet.
void Refitter::GatherTwins(const std::vector<const Candidate*>& going,
                           fleet::Solution& solution) const {
  absl::flat_hash_map<const Movable*, std::size_t> item_of;
  for (std::size_t i = 0; i < pods_.size(); ++i) item_of[pods_[i]] = i;
  std::map<std::tuple<fleet::Amounts, Index, std::vector<Index>>, std::vector<std::size_t>> twins;
  for (const Candidate* candidate : going) {
    for (const Movable* pod : candidate->pods) {
      const fleet::Item& item = fleet_.model.items[item_of[pod]];
      twins[{item.size, item.kind, item.groups}].push_back(item_of[pod]);
    }
  }
  for (const auto& [likeness, items] : twins) {
    std::vector<Index> bins;
    for (const std::size_t item : items) bins.push_back(solution.bin_of_item[item]);
    std::ranges::sort(bins);
    for (std::size_t i = 0; i < items.size(); ++i) solution.bin_of_item[items[i]] = bins[i];
  }
}

Layout Refitter::Optimise(std::size_t effort) {
  fleet::Solution solution = fleet::Optimise(fleet_.model, effort);
  fleet_.ResumeFrom(solution);
  Layout layout = {.going = InOrderOfGain(solution), .seats = seats_};
  GatherTwins(layout.going, solution);

  // Purchases are numbered in about the order in which they are needed.
  absl::flat_hash_map<Index, std::size_t> turn;
  for (const Candidate* going : layout.going)
    turn.try_emplace(fleet_.SiteOf(going->node), turn.size());
  std::vector<std::pair<std::size_t, std::size_t>> moving;
  for (std::size_t i = 0; i < pods_.size(); ++i) {
    const Index home = fleet_.model.items[i].home;
    if (solution.bin_of_item[i] != home)
      moving.emplace_back(turn.try_emplace(home, turn.size()).first->second, i);
  }
  std::ranges::sort(moving);
  std::map<Index, std::string> names;
  std::size_t bought = 0;
  for (const auto& [order, item] : moving) {
    const Index site = solution.site_of_bin[solution.bin_of_item[item]];
    const engine::NodeIndex node = fleet_.NodeOf(site);
    const auto [name, added] = names.try_emplace(solution.bin_of_item[item]);
    if (added && node != engine::kNoNode) {
      name->second = problem_.cluster.node(node).name;
    } else if (added) {
      name->second = NextPurchaseName(problem_.cluster, bought);
      layout.purchases.push_back(fleet_.Buy(site, name->second));
    }
    layout.targets.push_back({pods_[item], name->second});
  }
  return layout;
}

}  // namespace stowage::planner
