#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "world/reference.h"

namespace stowage::test {
namespace {

using engine::Node;
using engine::Pod;
using Nodes = std::vector<const Node*>;
/// One score for each node, or none if the plugin skips the pod.
using Points = std::vector<std::int64_t>;

template <typename Score>
Points ForEach(const Nodes& nodes, Score score) {
  Points points;
  for (const Node* node : nodes) points.push_back(score(*node));
  return points;
}

Points ShareOfMax(Points points) {
  const std::int64_t max = std::ranges::max(points);
  for (std::int64_t& point : points) point = max == 0 ? 0 : 100 * point / max;
  return points;
}

Points TaintPoints(const Reference& /*world*/, const Pod& pod, const Nodes& nodes) {
  Points points = ShareOfMax(ForEach(nodes, [&](const Node& node) {
    return std::ranges::count_if(node.taints, [&](const engine::Taint& taint) {
      return taint.effect == engine::TaintEffect::kPreferNoSchedule &&
             !Tolerates(pod.shape->tolerations, taint);
    });
  }));
  for (std::int64_t& point : points) point = 100 - point;
  return points;
}

Points NodeAffinityPoints(const Reference& world, const Pod& pod, const Nodes& nodes) {
  std::vector<engine::PreferredNodeTerm> terms = pod.shape->preferred_nodes;
  std::ranges::copy(world.spec.node_affinity.preferred, std::back_inserter(terms));
  if (terms.empty()) return {};
  return ShareOfMax(ForEach(nodes, [&](const Node& node) {
    std::int64_t sum = 0;
    for (const auto& [weight, term] : terms) sum += term.Matches(node) ? weight : 0;
    return sum;
  }));
}

struct Fill {
  std::int64_t used, capacity, weight;
};

std::vector<Fill> FillsOf(const Reference& world, const Pod& pod, const Node& node,
                          const std::vector<plugins::ResourceWeight>& resources,
                          bool with_defaults) {
  std::vector<Fill> fills;
  std::vector<const Pod*> pods = world.PodsOn(node);
  pods.push_back(&pod);
  for (const auto& [name, weight] : resources) {
    const bool native = name == "cpu" || name == "memory" || name == "ephemeral-storage";
    const std::int64_t capacity = node.allocatable.Get(name);
    if (capacity == 0 || (!native && pod.shape->requests.Get(name) == 0)) continue;
    std::int64_t used = 0;
    for (const Pod* each : pods) {
      std::int64_t amount = each->shape->requests.Get(name);
      if (with_defaults && name == "cpu") amount = each->shape->scoring_cpu;
      if (with_defaults && name == "memory") amount = each->shape->scoring_memory;
      if (with_defaults && each == &pod && pod.shape->newcomer_scoring.Has(name)) {
        amount = pod.shape->newcomer_scoring.Get(name);
      }
      used += amount;
    }
    fills.push_back({std::min(used, capacity), capacity, weight});
  }
  return fills;
}

std::int64_t OnCurve(const std::vector<plugins::ShapePoint>& shape, std::int64_t used) {
  if (used <= shape[0].utilization) return shape[0].score * 10;
  for (std::size_t i = 1; i < shape.size(); ++i) {
    const auto [x0, y0] = shape[i - 1];
    const auto [x1, y1] = shape[i];
    if (used <= x1) return y0 * 10 + (y1 - y0) * 10 * (used - x0) / (x1 - x0);
  }
  return shape.back().score * 10;
}

Points FitPoints(const Reference& world, const Pod& pod, const Nodes& nodes) {
  using enum plugins::FitArgs::Strategy;
  const plugins::FitArgs& args = world.spec.fit;
  return ForEach(nodes, [&](const Node& node) -> std::int64_t {
    std::int64_t sum = 0;
    std::int64_t weights = 0;
    for (const auto& [used, capacity, weight] : FillsOf(world, pod, node, args.resources, true)) {
      std::int64_t score =
          (args.strategy == kLeastAllocated ? capacity - used : used) * 100 / capacity;
      if (args.strategy == kRequestedToCapacityRatio) score = OnCurve(args.shape, score);
      if (args.strategy == kRequestedToCapacityRatio && score == 0) continue;
      sum += score * weight;
      weights += weight;
    }
    if (weights == 0) return 0;
    return args.strategy == kRequestedToCapacityRatio ? (2 * sum + weights) / (2 * weights)
                                                      : sum / weights;
  });
}

Points BalancePoints(const Reference& world, const Pod& pod, const Nodes& nodes) {
  const auto& resources = world.spec.balanced_allocation.resources;
  if (std::ranges::none_of(resources,
                           [&](const auto& r) { return pod.shape->requests.Get(r.name) > 0; }))
    return {};
  return ForEach(nodes, [&](const Node& node) {
    std::vector<double> shares;
    for (const Fill& fill : FillsOf(world, pod, node, resources, false)) {
      shares.push_back(static_cast<double>(fill.used) / static_cast<double>(fill.capacity));
    }
    double deviation = shares.size() == 2 ? std::abs(shares[0] - shares[1]) / 2 : 0;
    if (shares.size() > 2) {
      const auto count = static_cast<double>(shares.size());
      const double mean = std::accumulate(shares.begin(), shares.end(), 0.0) / count;
      for (const double share : shares) deviation += (share - mean) * (share - mean);
      deviation = std::sqrt(deviation / count);
    }
    return static_cast<std::int64_t>((1 - deviation) * 100);
  });
}

Points ImagePoints(const Reference& world, const Pod& pod, const Nodes& nodes) {
  const std::int64_t least = 23 << 20;
  const std::int64_t most = (std::int64_t{1000} << 20) * std::ssize(pod.shape->images);
  return ForEach(nodes, [&](const Node& node) {
    std::int64_t sum = 0;
    for (const std::string& name : pod.shape->images) {
      const auto image = std::ranges::find(node.images, name, &engine::NodeImage::name);
      if (image == node.images.end()) continue;
      const auto holders = std::ranges::count_if(world.nodes, [&](const auto& other) {
        return std::ranges::count(other.second.images, name, &engine::NodeImage::name) > 0;
      });
      sum += static_cast<std::int64_t>(
          static_cast<double>(image->bytes) *
          (static_cast<double>(holders) / static_cast<double>(world.nodes.size())));
    }
    return 100 * (std::clamp(sum, least, most) - least) / (most - least);
  });
}

Points SpreadPoints(const Reference& world, const Pod& pod, const Nodes& nodes) {
  const std::vector<engine::SpreadConstraint> constraints = world.SpreadOf(pod, false);
  if (constraints.empty()) return {};
  const bool lenient = pod.shape->spread.empty() && world.spec.spread.system_defaults;
  const auto counts = [&](const Node& node) {
    return lenient || Reference::HasEveryKey(constraints, node);
  };
  const auto raw = [&](const Node& node) {
    double sum = 0;
    for (const engine::SpreadConstraint& constraint : constraints) {
      const std::string& key = constraint.topology_key;
      if (!node.labels.Get(key)) continue;
      const bool by_node = key == "kubernetes.io/hostname";
      const auto domain = [&](const Node& of) {
        return by_node ? of.name : std::string(of.labels.Get(key).value_or(""));
      };
      std::set<std::string> domains;
      for (const Node* other : nodes) {
        if (counts(*other)) domains.insert(domain(*other));
      }
      int pods = 0;
      for (const auto& [name, other] : world.nodes) {
        if (domain(other) == domain(node) && counts(other) &&
            Reference::Includes(constraint, pod, other)) {
          pods += world.SpreadCount(constraint, pod, other);
        }
      }
      sum += pods * std::log(static_cast<double>(domains.size() + 2)) + (constraint.max_skew - 1);
    }
    return std::llround(sum);
  };
  Points points = ForEach(nodes, [&](const Node& node) { return counts(node) ? raw(node) : -1; });
  std::set<std::int64_t> seen(points.begin(), points.end());
  seen.erase(-1);
  for (std::int64_t& point : points) {
    if (point < 0) {
      point = 0;
    } else {
      const std::int64_t max = *seen.rbegin();
      point = max == 0 ? 100 : 100 * (max + *seen.begin() - point) / max;
    }
  }
  return points;
}

Points PodAffinityPoints(const Reference& world, const Pod& pod, const Nodes& nodes) {
  const plugins::InterPodAffinityArgs& args = world.spec.inter_pod_affinity;
  const auto prefers = [](const auto& terms) {
    return std::ranges::any_of(terms, &engine::AffinityTerm::weight);
  };
  if (args.ignore_preferred_terms_of_existing_pods && !prefers(pod.shape->affinity) &&
      !prefers(pod.shape->anti_affinity))
    return {};

  bool any = false;
  Points points = ForEach(nodes, [&](const Node& node) {
    std::int64_t sum = 0;
    for (const Reference::Resident& other : world.residents) {
      const auto add = [&](const engine::AffinityTerm& term, const Pod& target,
                           std::int64_t weight) {
        if (weight == 0 || !world.Matches(term.pods, target)) return;
        any |= world.NodeNamed(other.node).labels.Get(term.topology_key).has_value();
        if (world.SameDomain(term.topology_key, node, other.node)) sum += weight;
      };
      for (const auto& term : pod.shape->affinity) add(term, *other.pod, term.weight);
      for (const auto& term : pod.shape->anti_affinity) add(term, *other.pod, -term.weight);
      for (const auto& term : other.pod->shape->anti_affinity) add(term, pod, -term.weight);
      for (const auto& term : other.pod->shape->affinity)
        add(term, pod, term.weight != 0 ? term.weight : args.hard_pod_affinity_weight);
    }
    return sum;
  });
  if (!any) return {};
  const auto [min, max] = std::ranges::minmax(points);
  for (std::int64_t& point : points) {
    point = max == min ? 0
                       : static_cast<std::int64_t>(100 * (static_cast<double>(point - min) /
                                                          static_cast<double>(max - min)));
  }
  return points;
}

}  // namespace

std::map<std::string, std::map<std::string, std::int64_t>> Reference::Scores(const Pod& pod) const {
  const std::map<std::string, Points (*)(const Reference&, const Pod&, const Nodes&)> scorers = {
      {"TaintToleration", TaintPoints},       {"NodeAffinity", NodeAffinityPoints},
      {"NodeResourcesFit", FitPoints},        {"NodeResourcesBalancedAllocation", BalancePoints},
      {"ImageLocality", ImagePoints},         {"PodTopologySpread", SpreadPoints},
      {"InterPodAffinity", PodAffinityPoints}};
  Nodes feasible;
  for (const auto& [name, node] : nodes) {
    if (Reasons(pod, node).empty()) feasible.push_back(&node);
  }
  std::map<std::string, std::map<std::string, std::int64_t>> scores;
  for (const auto& [plugin, weight] : spec.at(plugins::Point::kScore)) {
    if (feasible.empty() || !scorers.contains(plugin)) continue;
    const Points points = scorers.at(plugin)(*this, pod, feasible);
    for (std::size_t i = 0; i < points.size(); ++i)
      scores[feasible[i]->name][plugin] = points[i] * weight;
  }
  return scores;
}

}  // namespace stowage::test
