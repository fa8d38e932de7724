#include <algorithm>
#include <utility>

#include "world/reference.h"

namespace stowage::test {
namespace {

using engine::Node;
using engine::Pod;
using Objections = std::vector<std::string>;

bool Selects(const Pod& pod, const Node& node) {
  return Selector::Of(pod.shape->node_selector).Matches(node.labels) &&
         (!pod.shape->required_nodes || pod.shape->required_nodes->Matches(node));
}

bool Repels(const Node& node, const Pod& pod) {
  return std::ranges::any_of(node.taints, [&](const engine::Taint& taint) {
    return taint.effect != engine::TaintEffect::kPreferNoSchedule &&
           !Tolerates(pod.shape->tolerations, taint);
  });
}

Objections CheckNode(const Reference& world, const Pod& pod, const Node& node) {
  if (node.unschedulable &&
      !Tolerates(pod.shape->tolerations, engine::Taint{"node.kubernetes.io/unschedulable"})) {
    return {"node(s) were unschedulable"};
  }
  if (Repels(node, pod)) return {"node(s) had untolerated taint(s)"};
  if (const auto& enforced = world.spec.node_affinity.required;
      enforced && !enforced->Matches(node)) {
    return {"node(s) didn't match scheduler-enforced node affinity"};
  }
  if (!Selects(pod, node)) return {"node(s) didn't match Pod's node affinity/selector"};
  return {};
}

Objections CheckPorts(const Reference& world, const Pod& pod, const Node& node) {
  for (const Pod* other : world.PodsOn(node)) {
    for (const engine::HostPort& a : other->shape->ports) {
      for (const engine::HostPort& b : pod.shape->ports) {
        if (a.port == b.port && a.protocol == b.protocol &&
            (a.ip == b.ip || a.ip == "0.0.0.0" || b.ip == "0.0.0.0")) {
          return {"node(s) didn't have free ports for the requested pod ports"};
        }
      }
    }
  }
  return {};
}

Objections CheckRoom(const Reference& world, const Pod& pod, const Node& node) {
  Objections reasons;
  const std::vector<const Pod*> others = world.PodsOn(node);
  if (std::ssize(others) >= node.allocatable.Get("pods")) reasons.emplace_back("Too many pods");
  for (const auto& [name, amount] : pod.shape->requests) {
    if (std::ranges::count(world.spec.fit.ignored_resource_groups, name.substr(0, name.find('/'))) >
        0)
      continue;
    std::int64_t total = amount;
    for (const Pod* other : others) total += other->shape->requests.Get(name);
    if (amount > 0 && total > node.allocatable.Get(name)) reasons.push_back("Insufficient " + name);
  }
  return reasons;
}

Objections CheckSpread(const Reference& world, const Pod& pod, const Node& node) {
  const std::string skewed = "node(s) didn't match pod topology spread constraints";
  const std::vector<engine::SpreadConstraint> constraints = world.SpreadOf(pod, true);
  for (const engine::SpreadConstraint& constraint : constraints) {
    const auto own = node.labels.Get(constraint.topology_key);
    if (!own) return {skewed + " (missing required label)"};
    std::map<std::string_view, int> counts;
    for (const auto& [name, other] : world.nodes) {
      if (Reference::HasEveryKey(constraints, other) &&
          Reference::Includes(constraint, pod, other)) {
        counts[*other.labels.Get(constraint.topology_key)] +=
            world.SpreadCount(constraint, pod, other);
      }
    }
    const int least =
        std::ssize(counts) < constraint.min_domains
            ? 0
            : std::ranges::min_element(counts, {}, [](const auto& e) { return e.second; })->second;
    const int self =
        constraint.selector && constraint.selector->Matches(pod.traits->labels) ? 1 : 0;
    if (counts[*own] + self - least > constraint.max_skew) return {skewed};
  }
  return {};
}

Objections CheckAffinity(const Reference& world, const Pod& pod, const Node& node) {
  std::vector<engine::AffinityTerm> terms = pod.shape->affinity;
  std::erase_if(terms, [](const auto& term) { return term.weight != 0; });
  const auto matches_all = [&](const Pod& other) {
    return std::ranges::all_of(terms,
                               [&](const auto& term) { return world.Matches(term.pods, other); });
  };
  bool keyed = true;
  bool near_all = true;
  bool any_anywhere = false;
  for (const engine::AffinityTerm& term : terms) {
    keyed &= node.labels.Get(term.topology_key).has_value();
    bool near = false;
    for (const auto& [other, host] : world.residents) {
      if (!matches_all(*other)) continue;
      near |= world.SameDomain(term.topology_key, node, host);
      any_anywhere |= world.SameDomain(term.topology_key, world.NodeNamed(host), host);
    }
    near_all &= near;
  }
  if (keyed && (near_all || (!any_anywhere && matches_all(pod)))) return {};
  return {"node(s) didn't match pod affinity rules"};
}

Objections CheckAntiAffinity(const Reference& world, const Pod& pod, const Node& node) {
  const auto shuns = [&](const Pod& a, const Pod& b, const std::string& host) {
    return std::ranges::any_of(a.shape->anti_affinity, [&](const engine::AffinityTerm& term) {
      return term.weight == 0 && world.Matches(term.pods, b) &&
             world.SameDomain(term.topology_key, node, host);
    });
  };
  for (const auto& [other, host] : world.residents) {
    if (shuns(pod, *other, host)) return {"node(s) didn't match pod anti-affinity rules"};
  }
  for (const auto& [other, host] : world.residents) {
    if (shuns(*other, pod, host))
      return {"node(s) didn't satisfy existing pods anti-affinity rules"};
  }
  return {};
}

}  // namespace

Reference::Reference(const engine::Cluster& cluster, plugins::ProfileSpec profile)
    : spec(std::move(profile)) {
  for (const engine::NodeIndex node : cluster.nodes())
    nodes[cluster.node(node).name] = cluster.node(node);
  for (const engine::PodId id : cluster.Pods()) {
    const engine::NodeIndex node = cluster.NodeOf(id);
    if (node != engine::kNoNode && cluster.nodes().Has(node))
      residents.push_back({cluster.pod_ptr(id), cluster.node(node).name});
  }
  for (const auto& space : cluster.table<engine::Namespace>().All())
    namespaces[space.id.name] = space.labels;
  std::ranges::copy(cluster.table<engine::Service>().All(), std::back_inserter(services));
  std::ranges::copy(cluster.table<engine::Controller>().All(), std::back_inserter(workloads));
}

const Node& Reference::NodeNamed(const std::string& name) const { return nodes.at(name); }

void Reference::Remove(const Pod& pod) {
  std::erase_if(residents, [&](const Resident& resident) { return resident.pod.get() == &pod; });
}

std::vector<const Pod*> Reference::PodsOn(const Node& node) const {
  std::vector<const Pod*> pods;
  for (const Resident& resident : residents) {
    if (resident.node == node.name) pods.push_back(resident.pod.get());
  }
  return pods;
}

bool Reference::Matches(const engine::PodMatcher& matcher, const Pod& pod) const {
  return matcher.selector && matcher.selector->Matches(pod.traits->labels) &&
         (std::ranges::count(matcher.namespaces, pod.namespace_name()) > 0 ||
          (matcher.namespace_selector &&
           matcher.namespace_selector->Matches(namespaces.at(pod.namespace_name()))));
}

bool Reference::SameDomain(const std::string& key, const Node& node,
                           const std::string& other) const {
  return node.labels.Get(key) && node.labels.Get(key) == NodeNamed(other).labels.Get(key);
}

std::vector<engine::SpreadConstraint> Reference::SpreadOf(const Pod& pod, bool hard) const {
  std::vector<engine::SpreadConstraint> constraints = pod.shape->spread;
  Selector peers;
  for (const engine::Service& service : services) {
    const Selector selector = Selector::Of(service.selector);
    if (service.id.namespace_name != pod.namespace_name() || !selector.Matches(pod.traits->labels))
      continue;
    std::ranges::copy(selector.requirements, std::back_inserter(peers.requirements));
  }
  for (const engine::Controller& workload : workloads) {
    const auto& owner = pod.traits->controller;
    if (!owner ||
        workload.id != engine::ObjectName{pod.namespace_name(), owner->kind + "/" + owner->name})
      continue;
    std::ranges::copy(workload.selector.requirements, std::back_inserter(peers.requirements));
  }
  if (constraints.empty() && !peers.requirements.empty()) {
    constraints = spec.spread.default_constraints;
    if (spec.spread.system_defaults)
      constraints = {{"kubernetes.io/hostname", 3, false},
                     {"topology.kubernetes.io/zone", 5, false}};
    for (engine::SpreadConstraint& constraint : constraints) constraint.selector = peers;
  }
  std::erase_if(constraints, [&](const auto& constraint) { return constraint.hard != hard; });
  return constraints;
}

bool Reference::Includes(const engine::SpreadConstraint& constraint, const Pod& pod,
                         const Node& node) {
  return (!constraint.honor_node_affinity || Selects(pod, node)) &&
         (!constraint.honor_taints || !Repels(node, pod));
}

bool Reference::HasEveryKey(const std::vector<engine::SpreadConstraint>& constraints,
                            const Node& node) {
  return std::ranges::all_of(
      constraints, [&](const auto& c) { return node.labels.Get(c.topology_key).has_value(); });
}

int Reference::SpreadCount(const engine::SpreadConstraint& constraint, const Pod& pod,
                           const Node& node) const {
  if (!constraint.selector || constraint.selector->requirements.empty()) return 0;
  return static_cast<int>(std::ranges::count_if(PodsOn(node), [&](const Pod* other) {
    return !other->terminating && other->namespace_name() == pod.namespace_name() &&
           constraint.selector->Matches(other->traits->labels);
  }));
}

std::vector<std::string> Reference::Reasons(const Pod& pod, const Node& node) const {
  for (const auto check :
       {CheckNode, CheckPorts, CheckRoom, CheckSpread, CheckAffinity, CheckAntiAffinity}) {
    if (auto reasons = check(*this, pod, node); !reasons.empty()) return reasons;
  }
  return {};
}

}  // namespace stowage::test
