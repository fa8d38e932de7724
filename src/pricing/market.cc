#include "pricing/market.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "moves/hardware.h"
#include "moves/known/glob.h"
#include "pricing/dominance.h"
#include "pricing/node_groups.h"
#include "pricing/pools.h"
#include "pricing/sizing.h"
#include "pricing/volumes.h"

namespace stowage::pricing {
namespace {

using engine::CapacityType;
using engine::Node;

/// Whether any pod asks for a device or for certain machines.
bool MayWantAccelerators(const engine::Cluster& cluster) {
  const auto of_type = [](const Requirement& requirement) {
    return IsOfInstanceType(requirement.key);
  };
  for (const engine::PodId id : cluster.Pods()) {
    const engine::PodShape& shape = *cluster.pod(id).shape;
    if (cluster.pod(id).BelongsToNode()) continue;
    for (const auto& [resource, amount] : shape.requests) {
      if (engine::IsExtended(resource) && !resource.starts_with("vpc.")) return true;
    }
    for (const auto& [key, value] : shape.node_selector) {
      if (IsOfInstanceType(key)) return true;
    }
    if (!shape.required_nodes) continue;
    for (const engine::NodeSelectorTerm& term : shape.required_nodes->terms) {
      if (std::ranges::any_of(term.labels.requirements, of_type)) return true;
    }
  }
  return false;
}

/// Whether a type that lacks the label is known not to have it, as most have no GPU or local disk.
bool IsKnownAbsent(const std::string& key, const engine::NodeType& type, const Labels& labels) {
  if (key.ends_with("/instance-local-nvme"))
    return type.labels.Get("karpenter.k8s.aws/instance-hypervisor").has_value();
  return moves::MatchesGlob("*-gpu-*|*-accelerator-*", key) &&
         moves::HardwareOf({.labels = labels, .allocatable = type.allocatable}).accelerator.empty();
}

/// EKS Auto Mode and Karpenter label the same facts of a type, each under its own prefix.
bool IsOfAnotherProvider(std::string_view key, const Pool& pool) {
  const std::string& node_class = pool.spec.node_class;
  return !node_class.empty() &&
         key.starts_with(node_class.starts_with("NodeClass/") ? "karpenter.k8s.aws/"
                                                              : "eks.amazonaws.com/");
}

bool Allows(const Pool& pool, CapacityType capacity_type) {
  return std::ranges::all_of(pool.spec.requirements.requirements, [&](const Requirement& wanted) {
    return wanted.key != engine::kCapacityTypeLabel || wanted.Matches(NameOf(capacity_type));
  });
}

/// A catalogue that names none of a region's zones says nothing against any.
bool IsSoldIn(const engine::NodeType& type, const std::string& zone, std::string_view region) {
  return zone.empty() || std::ranges::count(type.zones, zone) > 0 ||
         std::ranges::none_of(type.zones,
                              [&](const std::string& named) { return named.starts_with(region); });
}

/// An image's requirements on other things than the type, such as its build, are the node's to
/// meet.
bool HasImage(const Pool& pool, const Labels& labels) {
  if (pool.node_class == nullptr || pool.node_class->images.empty()) return true;
  return std::ranges::any_of(pool.node_class->images, [&](const Selector& image) {
    return std::ranges::all_of(image.requirements, [&](const Requirement& wanted) {
      return (wanted.key != engine::kArchLabel && !IsOfInstanceType(wanted.key)) ||
             wanted.Matches(labels.Get(wanted.key));
    });
  });
}

void AddOverlaidDevices(const engine::PriceList& prices, Node& node) {
  if (!node.labels.Get(engine::kNodePoolLabel)) return;
  for (const engine::NodeOverlay& overlay : prices.overlays) {
    if (overlay.capacity.empty() || !overlay.requirements.Matches(node.labels)) continue;
    for (const auto& [name, amount] : overlay.capacity) {
      if (node.allocatable.Has(name)) continue;
      node.capacity.Set(name, amount);
      node.allocatable.Set(name, amount);
    }
  }
}

class Surveyor {
 public:
  Surveyor(const engine::Cluster& cluster, const moves::Policy& policy,
           const std::set<OfferingName>& unavailable,
           const std::map<std::string, engine::Resources>& sizes)
      : cluster_(cluster), policy_(policy), unavailable_(unavailable), sizes_(sizes) {
    for (const engine::NodeIndex index : cluster.NodesByName()) {
      const Node& node = cluster.node(index);
      if (node.for_sale || !node.ready) continue;
      const OfferingName name = OfferingName::Of(node);
      of_type_[name.instance_type].push_back(&node);
      for (const auto& [key, value] : node.labels) {
        if (IsZonal(key)) zonal_labels_[name.zone].Set(key, value);
        if (IsZonal(key) && value == name.zone) zone_keys_.insert(key);
      }
    }
  }

  Market Survey() {
    for (const Pool& pool : FindPools(cluster_)) {
      const std::size_t before = market_.offerings.size();
      if (!pool.spec.limits.empty())
        market_.headroom[pool.spec.id.name] = HeadroomOf(cluster_, pool);
      const Sizing sizing(pool, prices_);
      // One zone at a time, since thirty pools of a thousand types would not fit in memory.
      for (const std::string& zone : pool.zones) {
        for (const auto& [name, type] : prices_.node_types) {
          for (const CapacityType capacity : {CapacityType::kOnDemand, CapacityType::kSpot})
            Consider(pool, sizing, type, {name, zone, capacity});
        }
        DropUnwantedAccelerators(pool);
        found_any_ |= !found_.empty();
        for (Offering& offering : dominance_.Prune(std::exchange(found_, {}), pool.spec)) {
          // A copy has no spare capacity, and there may be tens of thousands.
          offering.node = std::make_shared<const Node>(*offering.node);
          market_.offerings.push_back(std::move(offering));
        }
      }
      Remark(pool, market_.offerings.size() > before);
    }
    market_.notes.erase(std::unique(market_.notes.begin(), market_.notes.end()),
                        market_.notes.end());
    return std::move(market_);
  }

 private:
  void Consider(const Pool& pool, const Sizing& sizing, const engine::NodeType& type,
                const OfferingName& name) {
    if (!Allows(pool, name.capacity_type) || !MayBuy(pool, name) || unavailable_.contains(name))
      return;
    const Node* twin = LiveNodeOf(pool, name.instance_type);
    Node node = {.labels = LabelsOf(pool, type, name, twin), .taints = pool.spec.taints};
    const std::string_view region = engine::RegionOf(node.labels);
    if (!prices_.OfType(name.instance_type, name.capacity_type, region) ||
        type.PricesIn(region) == nullptr || !IsSoldIn(type, name.zone, region) ||
        !Meets(pool, type, node.labels) || !HasImage(pool, node.labels) ||
        policy_.PoolOf(node) == nullptr)
      return;
    Size(pool, sizing, type, name, twin, node);
    AddOverlaidDevices(prices_, node);
    auto [requests, ports] = daemons_.On(node);
    for (const auto& [resource, amount] : requests)
      node.allocatable.Set(resource, node.allocatable.Get(resource) - amount);
    node.name = fmt::format("offering/{}", ++serial_);
    node.labels.Set(std::string(engine::kHostnameLabel), node.name);
    const double price = prices_.Of(node).hourly;
    Offering offering = {std::make_shared<const Node>(std::move(node)), pool.spec.id.name,
                         pool.spec.weight, price, std::move(ports)};
    for (const auto& [resource, limit] : pool.spec.limits) {
      if (offering.Takes(resource) <= market_.headroom[offering.pool].Get(resource)) continue;
      at_limit_ = true;
      return;
    }
    found_.push_back(std::move(offering));
  }

  // Ever cheaper spot is ever more often taken away, so a type that is new as spot is opt-in.
  bool MayBuy(const Pool& pool, const OfferingName& name) {
    const bool inferred = cluster_.table<engine::NodePool>().empty() && !pool.nodes.empty();
    const bool of_spot = inferred && engine::CapacityTypeOf(*pool.nodes[0]) == CapacityType::kSpot;
    if (name.capacity_type == CapacityType::kOnDemand) return !of_spot;
    if (policy_.spot != moves::Policy::Spot::kExisting)
      return policy_.spot == moves::Policy::Spot::kBuy;
    return (of_spot || !inferred) &&
           std::ranges::any_of(of_type_[name.instance_type], [](const Node* node) {
             return engine::CapacityTypeOf(*node) == CapacityType::kSpot;
           });
  }

  const Node* LiveNodeOf(const Pool& pool, const std::string& instance_type) {
    const std::vector<const Node*>& nodes = of_type_[instance_type];
    const auto in_pool = std::ranges::find(nodes, pool.spec.id.name,
                                           [](const Node* node) { return engine::PoolOf(*node); });
    return in_pool != nodes.end() ? *in_pool : nodes.empty() ? nullptr : nodes[0];
  }

  Labels LabelsOf(const Pool& pool, const engine::NodeType& type, const OfferingName& name,
                  const Node* twin) const {
    const auto zonal = zonal_labels_.find(name.zone);
    Labels labels = zonal == zonal_labels_.end() ? Labels() : zonal->second;
    const auto set = [&](std::string_view key, std::string_view value) {
      if (!value.empty()) labels.Set(std::string(key), std::string(value));
    };
    set(engine::kOsLabel, "linux");
    set(engine::kArchLabel, "amd64");
    for (const auto& [key, value] : pool.spec.labels) {
      // These would contradict the capacity type that is set below.
      if (name.capacity_type == CapacityType::kSpot ? value != "ON_DEMAND" : value != "SPOT")
        set(key, value);
    }
    for (const auto& [key, value] : type.labels) {
      if (!IsOfAnotherProvider(key, pool)) set(key, value);
    }
    for (const auto& [key, value] : twin != nullptr ? twin->labels : Labels()) {
      if (IsOfInstanceType(key) && !IsOfAnotherProvider(key, pool)) set(key, value);
    }
    set(engine::kInstanceTypeLabel, name.instance_type);
    for (const std::string& key : zone_keys_) set(key, name.zone);
    if (pool.node_class != nullptr)
      set("topology.k8s.aws/zone-id", pool.node_class->zones.Get(name.zone).value_or(""));
    set(engine::kCapacityTypeLabel, NameOf(name.capacity_type));
    return labels;
  }

  /// Adds the labels that the requirements call for, as Karpenter does.
  bool Meets(const Pool& pool, const engine::NodeType& type, Labels& labels) {
    for (const Requirement& requirement : pool.spec.requirements.requirements) {
      const std::string& key = requirement.key;
      const bool listed =
          requirement.op == Requirement::Operator::kIn && !requirement.values.empty();
      if (IsOfInstanceType(key) && !labels.Get(key)) {
        // Each provider has its own prefix for the same facts.
        const auto same = std::ranges::find_if(type.labels, [&](const auto& label) {
          return label.first.ends_with(key.substr(key.find('/') + 1));
        });
        if (same != type.labels.end()) {
          labels.Set(key, same->second);
        } else if (requirement.op != Requirement::Operator::kDoesNotExist &&
                   !IsKnownAbsent(key, type, labels)) {
          unknown_labels_.insert(key);
          return false;
        }
      } else if (listed && !IsZonal(key) &&
                 (!labels.Get(key) ||
                  (key == engine::kOsLabel && !requirement.Matches(labels.Get(key))))) {
        labels.Set(key, requirement.values[0]);
      } else if (requirement.op == Requirement::Operator::kExists && !labels.Get(key)) {
        labels.Set(key, "any");
      }
    }
    return pool.spec.requirements.Matches(labels);
  }

  void Size(const Pool& pool, const Sizing& sizing, const engine::NodeType& type,
            const OfferingName& name, const Node* twin, Node& node) const {
    const bool own_twin = twin != nullptr && engine::PoolOf(*twin) == pool.spec.id.name;
    const Node* model = own_twin || pool.nodes.empty() ? twin : pool.nodes[0];
    const auto seen = sizes_.find(name.instance_type);
    node.for_sale = true;
    node.capacity = twin != nullptr && !twin->capacity.empty() ? twin->capacity : type.capacity;
    node.allocatable = own_twin               ? twin->allocatable
                       : seen != sizes_.end() ? seen->second
                                              : sizing.AllocatableOf(type, twin);
    if (model == nullptr) return;
    node.modelled_on = model->name;
    node.declared_features = model->declared_features;
    if (model != twin) LimitVolumes(pool, name.instance_type, type, node.capacity);
  }

  // Spot GPUs are at times the cheapest CPUs, but they are scarce and need other images.
  void DropUnwantedAccelerators(const Pool& pool) {
    const auto has_one = [](const Node* node) {
      return !moves::HardwareOf(*node).accelerator.empty();
    };
    const auto accelerated = [&](const Offering& offering) { return has_one(offering.node.get()); };
    if (!wants_accelerators_ && std::ranges::none_of(pool.nodes, has_one) &&
        !std::ranges::all_of(found_, accelerated))
      std::erase_if(found_, accelerated);
  }

  /// Whether the types have prices by region, and none in a region of the pool.
  bool LacksRegion(const Pool& pool) const {
    return std::ranges::none_of(pool.zones, [&](const std::string& zone) {
      const auto zonal = zonal_labels_.find(zone);
      const Labels labels = zonal != zonal_labels_.end()
                                ? zonal->second
                                : Labels{{std::string(engine::kZoneLabel), zone}};
      return std::ranges::any_of(prices_.node_types, [&](const auto& entry) {
        return entry.second.PricesIn(engine::RegionOf(labels)) != nullptr;
      });
    });
  }

  void Remark(const Pool& pool, bool offers_any) {
    const std::string who =
        pool.spec.id.name.empty() ? "The cluster" : "The pool " + pool.spec.id.name;
    for (const std::string& key : unknown_labels_) {
      market_.notes.push_back(
          fmt::format("{} has a requirement on {}. Types for which that is not known were left "
                      "out; a column of that name in the node types would tell.",
                      who, key));
    }
    if (at_limit_) {
      market_.notes.push_back(fmt::format("{} is too near its limits for {} node type.", who,
                                          offers_any ? "its largest" : "any"));
    } else if (!offers_any && found_any_) {
      market_.notes.push_back(who + " has too few node types of any size for its minValues.");
    } else if (!offers_any && !Allows(pool, CapacityType::kOnDemand)) {
      market_.notes.push_back(
          who + (Allows(pool, CapacityType::kSpot)
                     ? " allows no on-demand nodes, and no spot type that the policy's `spot` lets "
                       "it buy."
                     : " allows only reserved nodes, and does not say how many are free."));
    } else if (!offers_any && LacksRegion(pool)) {
      market_.notes.push_back(who +
                              " is in no region that the node types name. Choose a region: "
                              "keep only its rows in the file, or name its zones in a NodePool.");
    } else if (!offers_any && unknown_labels_.empty()) {
      market_.notes.push_back(who +
                              " allows none of the node types, or none is sold in its zones.");
    }
    unknown_labels_.clear();
    at_limit_ = found_any_ = false;
  }

  const engine::Cluster& cluster_;
  const moves::Policy& policy_;
  const std::set<OfferingName>& unavailable_;
  const std::map<std::string, engine::Resources>& sizes_;
  const engine::PriceList& prices_ = cluster_.prices();
  const Daemons daemons_{cluster_};
  Dominance dominance_{cluster_};
  const bool wants_accelerators_ = MayWantAccelerators(cluster_);
  std::map<std::string, std::vector<const Node*>, engine::AnyCase> of_type_;
  std::map<std::string, Labels> zonal_labels_;
  /// The labels that name the zone. Storage drivers have their own.
  std::set<std::string> zone_keys_ = {std::string(engine::kZoneLabel)};
  Market market_;
  std::size_t serial_ = 0;
  // Of the pool at hand.
  std::vector<Offering> found_;
  std::set<std::string> unknown_labels_;
  bool at_limit_ = false;
  bool found_any_ = false;
};

}  // namespace

engine::NodePtr Offering::Named(const std::string& name) const {
  auto named = std::make_shared<Node>(*node);
  named->name = name;
  named->labels.Set(std::string(engine::kHostnameLabel), name);
  return named;
}

std::int64_t Offering::Takes(std::string_view resource) const {
  return resource == kNodes ? 1 : node->capacity.Get(resource);
}

Market SurveyMarket(const engine::Cluster& cluster, const moves::Policy& policy,
                    const std::set<OfferingName>& unavailable,
                    const std::map<std::string, engine::Resources>& sizes) {
  if (policy.replacement == moves::Policy::Replacement::kAutoscaler)
    return SurveyNodeGroups(cluster, policy, unavailable);
  if (cluster.prices().node_types.empty()) return {};
  return Surveyor(cluster, policy, unavailable, sizes).Survey();
}

}  // namespace stowage::pricing
