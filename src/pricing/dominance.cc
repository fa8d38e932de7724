#include "pricing/dominance.h"

#include <algorithm>
#include <array>
#include <tuple>

#include <absl/container/flat_hash_set.h>

#include "engine/objects/invoice.h"
#include "moves/hardware.h"
#include "pricing/pools.h"

namespace stowage::pricing {
namespace {

/// How much dearer than the chosen spot type its alternatives may be, and how many.
constexpr double kDearestAlternative = 1.3;
constexpr std::size_t kMostAlternatives = 14;

constexpr std::array kCompared = {engine::kCpu, engine::kMemory, engine::kPods,
                                  engine::kEphemeralStorage};

/// Only a pod that has one of these today has a reason to pay for it.
constexpr std::array kExtras = {&moves::Hardware::local_disk, &moves::Hardware::fast_network,
                                &moves::Hardware::fast_storage};

/// More is better in each.
std::vector<std::int64_t> MeritsOf(const Offering& offering, const engine::NodePool& pool) {
  std::vector<std::int64_t> merits;
  merits.reserve(kCompared.size());
  for (const std::string_view resource : kCompared)
    merits.push_back(offering.node->allocatable.Get(resource));
  for (const auto& [resource, limit] : pool.limits) merits.push_back(-offering.Takes(resource));
  return merits;
}

std::int64_t VolumeLimitOf(const engine::Node& node) {
  for (const auto& [name, amount] : node.capacity) {
    if (name.starts_with("attachable-volumes-")) return amount;
  }
  return engine::kMaxAmount;
}

bool IsAsLarge(const engine::Node& node, const engine::Node& other) {
  return std::ranges::all_of(kCompared, [&](std::string_view resource) {
    return node.allocatable.Get(resource) >= other.allocatable.Get(resource);
  });
}

/// The values that an offering and its alternatives have, of the labels that `minValues` is set on.
/// One on the zone, the platform or the capacity type is left to the plan, which chooses those.
class Variety {
 public:
  Variety(const engine::NodePool& pool, const engine::Node& first) {
    for (const auto& [key, least] : pool.min_values) {
      if (IsOfInstanceType(key)) labels_.push_back({key, static_cast<std::size_t>(least), {}});
    }
    Add(first);
  }

  /// Returns whether the node has a value that was lacking.
  bool Add(const engine::Node& node) {
    bool adds = false;
    for (auto& [key, least, values] : labels_) {
      const auto value = node.labels.Get(key);
      if (value && values.size() < least) adds |= values.insert(*value).second;
    }
    return adds;
  }

  bool IsEnough() const {
    return std::ranges::all_of(
        labels_, [](const Label& label) { return label.values.size() >= label.least; });
  }

 private:
  struct Label {
    std::string_view key;
    std::size_t least = 0;
    std::set<std::string_view> values;
  };

  std::vector<Label> labels_;
};

}  // namespace

Dominance::Dominance(const engine::Cluster& cluster) : cluster_(cluster) {
  keys_ = {std::string(engine::kOsLabel), std::string(engine::kArchLabel),
           std::string(engine::kCapacityTypeLabel)};
  const auto add_term = [&](const engine::NodeSelectorTerm& term) {
    for (const Requirement& requirement : term.labels.requirements) keys_.insert(requirement.key);
  };
  const auto add_selector = [&](const std::optional<engine::NodeSelector>& selector) {
    if (selector) std::ranges::for_each(selector->terms, add_term);
  };
  absl::flat_hash_set<const engine::PodShape*> seen = {nullptr};
  const auto add_shape = [&](const engine::PodShape* shape) {
    if (!seen.insert(shape).second) return;
    for (const auto& [key, value] : shape->node_selector) keys_.insert(key);
    for (const auto& [name, amount] : shape->requests) requested_.insert(name);
    add_selector(shape->required_nodes);
    for (const auto& preferred : shape->preferred_nodes) add_term(preferred.term);
    for (const auto& spread : shape->spread) keys_.insert(spread.topology_key);
    for (const auto& term : shape->affinity) keys_.insert(term.topology_key);
    for (const auto& term : shape->anti_affinity) keys_.insert(term.topology_key);
  };
  for (const engine::PodId id : cluster.Pods()) add_shape(cluster.pod(id).shape.get());
  for (const auto& controller : cluster.table<engine::Controller>().All())
    add_shape(controller.shape.get());
  for (const auto& volume : cluster.table<engine::Volume>().All())
    add_selector(volume.node_affinity);
  for (const auto& storage : cluster.table<engine::StorageClass>().All())
    add_selector(storage.allowed_topologies);
  keys_.erase(std::string(engine::kHostnameLabel));
  for (const engine::NodeIndex node : cluster.nodes()) {
    const moves::Hardware& hardware = hardware_.Of(node, cluster.node_ptr(node));
    for (const auto extra : kExtras) in_use_.*extra |= hardware.*extra;
  }
}

std::vector<Offering> Dominance::Prune(std::vector<Offering> offerings,
                                       const engine::NodePool& pool) {
  using Looks = std::tuple<std::vector<Labels::Entry>, std::vector<engine::Resources::Entry>,
                           Daemons::Ports, moves::Hardware, bool, engine::CommitmentSet>;
  struct Contender {
    std::size_t position = 0;
    std::vector<std::int64_t> merits;
    Variety variety;
  };
  std::ranges::stable_sort(offerings, {}, &Offering::price);
  const bool has_volumes = !cluster_.table<engine::Volume>().empty();
  std::map<Looks, std::vector<Contender>> alike;
  for (std::size_t i = 0; i < offerings.size(); ++i) {
    const Offering& offering = offerings[i];
    const engine::Node& node = *offering.node;
    moves::Hardware hardware = hardware_.Of(0, offering.node);
    for (const auto extra : kExtras) hardware.*extra &= in_use_.*extra;
    const bool on_request =
        (hardware.burstable || hardware.old) && moves::IsBoughtOnlyOnRequest(cluster_, node);
    Looks looks = {{},
                   {},
                   offering.taken_ports,
                   std::move(hardware),
                   on_request,
                   engine::ChargeOf(cluster_.prices(), node, offering.price).commitments};
    std::ranges::copy_if(node.labels, std::back_inserter(std::get<0>(looks)),
                         [&](const auto& label) { return keys_.contains(label.first); });
    std::ranges::copy_if(node.allocatable, std::back_inserter(std::get<1>(looks)),
                         [&](const auto& entry) {
                           return requested_.contains(entry.first) &&
                                  std::ranges::count(kCompared, entry.first) == 0;
                         });
    std::vector<Contender>& cheaper = alike[std::move(looks)];
    std::vector<std::int64_t> merits = MeritsOf(offering, pool);
    if (has_volumes) merits.push_back(VolumeLimitOf(node));
    const bool is_spot = CapacityTypeOf(node) == engine::CapacityType::kSpot;
    bool is_dominated = false;
    for (auto& [position, others, variety] : cheaper) {
      Offering& other = offerings[position];
      is_dominated = is_dominated || std::ranges::equal(others, merits, std::greater_equal());
      const bool is_near = is_spot && offering.price <= other.price * kDearestAlternative &&
                           other.alternatives.size() < kMostAlternatives;
      if ((!is_near && variety.IsEnough()) || !IsAsLarge(node, *other.node) ||
          (has_volumes && merits.back() < others.back()))
        continue;
      if (variety.Add(node) || is_near)
        other.alternatives.emplace_back(engine::InstanceTypeOf(node));
    }
    if (!is_dominated) cheaper.push_back({i, std::move(merits), Variety(pool, node)});
  }
  std::set<std::size_t> positions;
  for (const auto& [looks, contenders] : alike) {
    for (const Contender& contender : contenders) {
      if (contender.variety.IsEnough()) positions.insert(contender.position);
    }
  }
  std::vector<Offering> kept;
  kept.reserve(positions.size());
  for (const std::size_t position : positions) kept.push_back(std::move(offerings[position]));
  return kept;
}

}  // namespace stowage::pricing
