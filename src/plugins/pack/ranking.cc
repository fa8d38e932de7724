#include "plugins/pack/ranking.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/state/workload.h"
#include "packing/similar.h"

namespace stowage::plugins::pack {
namespace {

/// How much a lopsided remainder counts against a node, beside a large one.
constexpr double kEvenness = 0.5;
/// What stranding one whole device counts for, beside leaving a node empty.
constexpr double kStrandingCost = 2;
/// The share of a device that a pod may strand before an unused node is the better choice.
constexpr double kTolerableStranding = 0.5;
/// More than any difference in fullness.
constexpr double kReplicaCost = 2;
/// What it counts for that a node could never be drained again. Replicas still keep apart first.
constexpr double kPinningCost = kReplicaCost * 0.75;
/// What it counts for to mix a pod that opts out with a node's worth of others. It outweighs the
/// rest.
constexpr double kMixingCost = 1000;
/// A workload that is gathered still spreads over so many nodes.
constexpr std::int32_t kFewestGatheringNodes = 3;
/// What it counts for to begin an idle device where a share or a partition of a busy one would do.
constexpr double kOpeningCost = 4;
/// What a node counts for whose published devices are all idle, beside one that has none idle.
constexpr double kIdleDevicesCost = 2;
/// The premium on the last unused node of its size; on one of n, an nth of it.
constexpr double kScarcityPremium = 0.25;
/// Of two nodes that are this close in value for money, the cheaper is opened.
constexpr double kIndifference = 0.02;
constexpr std::size_t kMostNodeKinds = 48;

}  // namespace

void Ranking::Expect(std::size_t pods) {
  if (pods <= decisions_left_ && nodes_version_ == cluster_.lookup().slots_version() &&
      mix_.resource_count() == cluster_.columns().resources().size()) {
    decisions_left_ -= pods;
    return;
  }
  mix_ = DemandMix(cluster_);
  sorts_ = NodeSorts(cluster_);
  decisions_left_ = mix_.pods_seen() / 8;
  nodes_version_ = cluster_.lookup().slots_version();
}

void Ranking::Score(const Subject& subject, const NodeSet& leaders, Tally& tally) {
  Expect(1);
  const Size pod = SizeOf(cluster_, subject.shape);
  claims_.reset();
  if (engine::DeviceAllocator& allocator = cluster_.device_allocator();
      allocator.Concerns(subject.pod)) {
    if (auto demand = allocator.DemandOf(subject.pod)) claims_ = *std::move(demand);
  }
  cost_.assign(cluster_.columns().size(), 0);
  open_ = closed_ = tally.nodes();
  open_ &= cluster_.nodes_in_use();
  closed_ -= open_;
  CostOpen(subject, pod);
  const NodeSet overloaded = Overloaded(subject, tally.nodes());
  last_resort_ |= overloaded;
  open_ -= overloaded;
  closed_ -= overloaded;
  // Telling unused nodes apart is the dear part, and matters only if one of them can win.
  if (!open_.Intersects(leaders)) CostClosed(pod);

  ScoreTier(open_, 99, 50, tally);
  ScoreTier(closed_, 49, 25, tally);
  ScoreTier(last_resort_, 24, 0, tally);

  // Whole scores are coarse, so the last point goes to the best of the nodes that now lead.
  const engine::NodeLookup& lookup = cluster_.lookup();
  const NodeSet tied = kernels::Leaders(tally.nodes(), tally.totals());
  tally.Add(lookup.by_rank()[kernels::LeastRank(tied, cost_.data(), lookup.ranks().data())], 1);
}

NodeSet Ranking::Outvoting(engine::PodId pod) const {
  NodeSet nodes;
  const auto workload = engine::Workload::Of(cluster_, pod);
  if (!workload || workload->kind() != "StatefulSet") return nodes;
  const std::int32_t half = workload->Replicas() / 2;
  workload->ForEachPlace([&](NodeIndex node, std::int32_t members) {
    if (members >= half) nodes.Add(node);
  });
  return nodes;
}

NodeSet Ranking::Overloaded(const Subject& subject, NodeSet nodes) {
  if (cluster_.table<engine::Load>().empty()) return {};
  NodeSet cool = nodes;
  loads_.KeepCool(LoadOf(cluster_, subject.id, subject.shape), cool);
  return nodes -= cool;
}

void Ranking::CostOpen(const Subject& subject, const Size& pod) {
  demands_.clear();
  for (std::size_t r = 0; r < pod.size(); ++r) {
    const engine::ResourceColumn& column = cluster_.columns().resources()[r];
    if (column.name == engine::kCpu || column.name == engine::kMemory ||
        (mix_.rates()[r] > 0 && engine::IsExtended(column.name))) {
      demands_.push_back({column.allocatable.data(), column.requested.data(), pod[r]});
    }
  }
  kernels::MeasureSlack(demands_, open_, kEvenness, cost_.data());
  CostNeighbours(subject.id);
  if (!cluster_.device_pools().empty()) CostDevices();

  last_resort_.Clear();
  std::array<double, engine::kBlockSize> stranded = {};
  for (std::size_t block = 0; mix_.has_devices() && block < open_.blocks(); ++block) {
    if (open_.word(block) == 0) continue;
    mix_.FindStranded(cluster_, pod, block, stranded.data());
    for (std::size_t i = 0; i < engine::kBlockSize; ++i) {
      const auto node = static_cast<NodeIndex>(block * engine::kBlockSize + i);
      if (!open_.Has(node)) continue;
      const double devices = stranded[i] / mix_.cheapest_device();
      cost_[node] += kStrandingCost * devices;
      if (devices > kTolerableStranding) last_resort_.Add(node);
    }
  }
  NodeSet outvoting = Outvoting(subject.id);
  last_resort_ |= (outvoting &= open_);
  GatherOptOuts(subject.id);
  open_ -= last_resort_;
}

bool Ranking::Gathers(engine::PodId pod, NodeIndex node) const {
  if (cluster_.OptsOut(pod)) return true;
  if (!cluster_.opted_out_nodes().Has(node)) return false;
  const engine::Tenancy tenancy = cluster_.TenancyOf(node);
  return tenancy.opted_out > tenancy.others;
}

// Were the others to fill those nodes, each new node would get a few pods that keep it for good.
void Ranking::GatherOptOuts(engine::PodId pod) {
  if (!cluster_.OptsOut(pod)) {
    for (const NodeIndex node : cluster_.opted_out_nodes()) {
      if (open_.Has(node) && Gathers(pod, node)) last_resort_.Add(node);
    }
    return;
  }
  for (const NodeIndex node : open_) {
    const engine::Tenancy tenancy = cluster_.TenancyOf(node);
    const std::int64_t size = engine::Tenancy::WeightOf(
        cluster_.Allocatable(node, engine::kCpu), cluster_.Allocatable(node, engine::kMemory));
    const double taken =
        std::min(static_cast<double>(tenancy.others) / (static_cast<double>(size) + 1), 1.0);
    cost_[node] += kMixingCost * (taken + (tenancy.opted_out > 0 ? 0 : 0.5));
    if (taken > 0.5) last_resort_.Add(node);
  }
  const auto workload = engine::Workload::Of(cluster_, pod);
  if (!workload) return;
  const std::int32_t replicas = workload->Replicas();
  workload->ForEachPlace([&](NodeIndex node, std::int32_t here) {
    if (!open_.Has(node) || here * kFewestGatheringNodes < replicas) return;
    cost_[node] += 2 * kMixingCost * here;
    last_resort_.Add(node);
  });
}

// A pod without claims keeps off idle devices too, since its CPU may be what they need to be used.
void Ranking::CostDevices() {
  for (const NodeIndex node : open_) {
    const engine::DeviceStock& stock = cluster_.device_pools().StockOn(node);
    if (claims_) {
      const int opened = cluster_.device_allocator().ProspectOn(*claims_, node).opened;
      cost_[node] += kOpeningCost * opened;
      if (stock.total > 0) cost_[node] += kIdleDevicesCost * (stock.idle - opened) / stock.total;
    } else if (stock.worth > 0) {
      cost_[node] += kIdleDevicesCost * stock.idle_worth / stock.worth;
    }
  }
}

void Ranking::CostNeighbours(engine::PodId pod) {
  if (const auto workload = engine::Workload::Of(cluster_, pod)) {
    workload->ForEachPlace(
        [&](NodeIndex node, std::int32_t replicas) { cost_[node] += kReplicaCost * replicas; });
  }
  if (!cluster_.PinsNode(pod)) return;
  unpinned_ = open_;
  for (const NodeIndex node : unpinned_ -= cluster_.pinned_nodes()) cost_[node] += kPinningCost;
}

void Ranking::CostClosed(const Size& pod) {
  const std::vector<std::size_t> counts = sorts_.Count(closed_);
  std::vector<std::size_t> present;
  std::vector<packing::Sample> samples;
  for (std::size_t sort = 0; sort < counts.size(); ++sort) {
    if (counts[sort] > 0) samples.push_back({sorts_[present.emplace_back(sort)].first});
  }
  const auto kinds = packing::GroupSimilar(samples, kMostNodeKinds);
  std::vector<std::size_t> supplies(kinds.size());
  for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
    for (const std::size_t sample : kinds[kind]) supplies[kind] += counts[present[sample]];
  }

  std::vector<double> costs(counts.size());
  std::vector<double> fills(counts.size());
  for (const std::vector<std::size_t>& kind : kinds) {
    const Size& room = samples[kind[0]].size;
    std::size_t as_large = 0;
    for (std::size_t other = 0; other < kinds.size(); ++other)
      as_large += FitsIn(room, samples[kinds[other][0]].size) ? supplies[other] : 0;
    const double premium = 1 + kScarcityPremium / static_cast<double>(as_large);
    const double fill = std::max(mix_.ExpectedFill(pod, room), 1e-9);
    for (const std::size_t sample : kind) {
      const double price = std::max(sorts_[present[sample]].second, 1e-9);
      costs[present[sample]] = std::log(premium * price / fill) + kIndifference * std::log(price);
      fills[present[sample]] = fill;
    }
  }
  for (const NodeIndex node : closed_) {
    cost_[node] = costs[sorts_.Of(node)];
    if (claims_) cost_[node] -= std::log1p(ExpectedDeviceFill(node) / fills[sorts_.Of(node)]);
  }
}

// No more pods are expected than have been seen.
double Ranking::ExpectedDeviceFill(NodeIndex node) const {
  const engine::DeviceStock& stock = cluster_.device_pools().StockOn(node);
  if (stock.idle == 0) return 0;
  const double opened = cluster_.device_allocator().ProspectOn(*claims_, node).opened;
  return stock.idle_worth *
         std::min(1.0, opened * static_cast<double>(mix_.pods_seen()) / stock.idle);
}

void Ranking::ScoreTier(const NodeSet& tier, double best, double worst, Tally& tally) const {
  if (tier.empty()) return;
  const auto [min, max] = kernels::RangeOf(tier, cost_.data());
  const kernels::Scale scale = {min, max > min ? max - min : 1, best, (worst - best) / 100};
  kernels::ScoreScaled(tier, cost_.data(), scale, tally.Out());
}

}  // namespace stowage::plugins::pack
