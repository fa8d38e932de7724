#include <algorithm>
#include <map>
#include <numeric>

#include "engine/state/columns.h"
#include "engine/state/ownership.h"
#include "planner/translate/builder.h"

namespace stowage::planner {
namespace {

using engine::Domain;
using engine::NodeCounts;
using engine::NodeIndex;
using engine::NodeSet;
using moves::Constraint;
using packing::Index;
using packing::kNone;

class RelationBuilder {
 public:
  explicit RelationBuilder(Builder& builder)
      : builder_(builder), cluster_(builder.cluster), model_(builder.model) {}

  void Run() {
    for (const auto& [first, end] : builder_.runs) {
      constraints_.push_back(ConstraintsOf(first));
      for (const Constraint& constraint : constraints_.back())
        members_.try_emplace(constraint.pods);
    }
    // Only now do all the counts exist.
    for (std::size_t run = 0; run < constraints_.size(); ++run) {
      for (const NodeCounts* counts :
           moves::CountsOf(cluster_, builder_.PodOf(builder_.runs[run].first))) {
        if (const auto found = members_.find(counts); found != members_.end())
          found->second.push_back(run);
      }
      for (packing::Item& item : ItemsOf(run)) item.relations = static_cast<Index>(run + 1);
    }
    model_.relations.resize(constraints_.size() + 1);
    for (std::size_t run = 0; run < constraints_.size(); ++run) {
      for (const Constraint& constraint : constraints_[run])
        constraint.kind == Constraint::Kind::kNear ? KeepNear(run, constraint)
                                                   : AddCap(run, constraint);
    }
    AddPorts();
  }

 private:
  moves::Constraints ConstraintsOf(Index item) const {
    const engine::Pod& pod = cluster_.pod(builder_.PodOf(item));
    if (!builder_.IsTenant(item)) return moves::RequiredBy(cluster_, pod, *pod.shape);
    const moves::Subject& subject = builder_.scope.tenants[item].subject;
    moves::Constraints constraints = builder_.scope.mobility->ConstraintsOf(subject);
    // The search keeps apart what a cap counts, where that costs nothing, so all replicas get one.
    if (subject.workload == nullptr || subject.workload->replicas < 2) return constraints;
    const NodeCounts* replicas = &cluster_.OwnerOf(subject.id)->placed;
    const auto counts_replicas = [&](const Constraint& one) {
      return one.pods == replicas && one.topology_key == engine::kHostnameLabel;
    };
    if (std::ranges::none_of(constraints, counts_replicas))
      constraints.push_back(
          {Constraint::Kind::kAtMost, replicas, engine::kHostnameLabel, INT32_MAX});
    return constraints;
  }

  std::span<packing::Item> ItemsOf(std::size_t run) const {
    const auto [first, end] = builder_.runs[run];
    return std::span(model_.items).subspan(first, end - first);
  }

  Index AddGroup(packing::Group group = {}) {
    model_.groups.push_back(std::move(group));
    return static_cast<Index>(model_.groups.size() - 1);
  }

  Index TopologyOf(std::string_view key) {
    const auto [entry, added] = topology_of_key_.try_emplace(key, model_.topologies.size());
    if (!added) return entry->second;
    for (Index& domain : model_.topologies.emplace_back(topologies_.Of(key).column()))
      domain = domain == engine::kNoDomain ? kNone : domain;
    return entry->second;
  }

  void AddCap(std::size_t run, const Constraint& constraint) {
    const bool by_node = constraint.topology_key == engine::kHostnameLabel;
    const bool is_spread = constraint.kind == Constraint::Kind::kSkew;
    if (by_node ? is_spread && builder_.scope.optimistic
                : topologies_.Of(constraint.topology_key).node_count() == 0)
      return;
    const auto [entry, added] =
        groups_.try_emplace({constraint.pods, constraint.topology_key, constraint.reason,
                             is_spread ? constraint.others : -2});
    if (added) entry->second = by_node ? GroupByNode(constraint) : GroupByDomain(run, constraint);

    // A spread also suffers from the arrival of a pod that it counts and that does not state it.
    const packing::Cap cap = {entry->second, is_spread && !by_node ? 0 : constraint.others};
    const auto add_cap = [&](std::size_t to) {
      std::vector<packing::Cap>& caps = model_.relations[to + 1].caps;
      if (std::ranges::count(caps, cap) == 0) caps.push_back(cap);
    };
    add_cap(run);
    if (!by_node && constraint.reason == nullptr) BanOwnDomains(run, constraint, cap);
    if (!added) return;
    for (const std::size_t member : members_.at(constraint.pods)) {
      model_.relations[member + 1].groups.push_back(cap.group);
      if (is_spread) add_cap(member);
    }
  }

  Index GroupByNode(const Constraint& constraint) {
    const Index group = AddGroup();
    for (const NodeCounts::Entry& entry : *constraint.pods) {
      std::vector<Index>& members = model_.types[entry.node].members;
      members.insert(members.end(), constraint.reason == nullptr ? entry.all : entry.staying,
                     group);
    }
    return group;
  }

  Index GroupByDomain(std::size_t run, const Constraint& constraint) {
    std::vector<int> counts = topologies_.Count(constraint);
    if (constraint.kind == Constraint::Kind::kSkew) {
      const std::vector<int> shares = SharesOf(run, constraint, counts);
      for (std::size_t domain = 0; domain < counts.size(); ++domain)
        counts[domain] -= shares[domain] - 1;
    }
    return AddGroup({TopologyOf(constraint.topology_key), std::move(counts)});
  }

  /// The domains that a spread counts: those that its pods are in, or could go to.
  std::vector<Domain> DomainsOf(std::size_t run, const Constraint& constraint,
                                const std::vector<int>& counts) {
    const engine::Topology& topology = topologies_.Of(constraint.topology_key);
    const engine::PodId pod = builder_.ReplacementOf(builder_.runs[run].first);
    const Result<const NodeSet*> eligible =
        builder_.setting.profiles.FindOrFirst(cluster_.pod(pod)).Eligible(pod);
    std::vector<Domain> domains;
    for (Domain domain = 1; domain < std::ssize(counts); ++domain) {
      if (counts[domain] > 0 || (eligible && topology.Members(domain).Intersects(**eligible)))
        domains.push_back(domain);
    }
    return domains;
  }

  /// How many pods each domain may come to hold, so that the spread holds whichever others move.
  /// Where it is met today, that usually keeps each pod in its domain.
  std::vector<int> SharesOf(std::size_t run, const Constraint& constraint,
                            const std::vector<int>& counts) {
    std::vector<Domain> domains = DomainsOf(run, constraint, counts);
    std::ranges::stable_sort(domains, std::greater(),
                             [&](Domain domain) { return counts[domain]; });
    const int placed = std::accumulate(counts.begin(), counts.end(), 0);
    int total = placed;
    for (const std::size_t member : members_.at(constraint.pods))
      total += builder_.IsTenant(builder_.runs[member].first)
                   ? 0
                   : static_cast<int>(ItemsOf(member).size());

    std::vector<int> shares = counts;
    const int skew = constraint.others + 1;
    if (domains.empty()) return shares;
    const int fullest = counts[domains.front()];
    const bool is_met = total == placed && fullest - counts[domains.back()] <= skew;
    const auto size = static_cast<int>(domains.size());
    for (int i = 0; i < size; ++i) {
      // Only a required spread makes its pods even it out.
      if (!is_met && constraint.reason == nullptr)
        shares[domains[i]] = (total + size - 1 - i) / size;
      if (std::max(fullest, (total + size - 1) / size) <= skew) shares[domains[i]] = skew;
    }
    return shares;
  }

  // The filters let a pod back into its own domain only if the constraint holds there, and for a
  // surge only if it holds for one pod more.
  void BanOwnDomains(std::size_t run, const Constraint& constraint, const packing::Cap& cap) {
    const auto [first, end] = builder_.runs[run];
    if (!builder_.IsTenant(first)) return;
    const engine::Topology& topology = topologies_.Of(constraint.topology_key);
    std::vector<int> counts = topologies_.Count(constraint);
    const int self = std::ranges::count(members_.at(constraint.pods), run) > 0 ? 1 : 0;
    int least = 0;
    if (constraint.kind == Constraint::Kind::kSkew) {
      const std::vector<Domain> domains = DomainsOf(run, constraint, counts);
      if (domains.empty()) return;
      least = counts[std::ranges::min(domains, {}, [&](Domain domain) { return counts[domain]; })];
    }
    std::vector<int> surplus = model_.groups[cap.group].counts;
    for (Index item = first; item < end; ++item) {
      const moves::Subject& subject = builder_.scope.tenants[item].subject;
      const Domain own = topology.DomainOf(subject.source);
      const int leaving = subject.method == moves::Method::kSurge ? 0 : self;
      if (own == engine::kNoDomain || counts[own] - leaving <= least + constraint.others ||
          surplus[own] - leaving <= cap.others)
        continue;
      surplus[own] -= leaving;
      NodeSet elsewhere = cluster_.nodes();
      topology.Members(own).RemoveFrom(elsewhere);
      builder_.result.confinements.emplace_back(item, builder_.Intern(elsewhere));
    }
  }

  /// By domain, the items among some pods.
  const std::map<Domain, std::vector<Index>>& CompanionsOf(const Constraint& constraint) {
    const auto [entry, added] = companions_.try_emplace({constraint.pods, constraint.topology_key});
    if (!added) return entry->second;
    const engine::Topology& topology = topologies_.Of(constraint.topology_key);
    for (const std::size_t run : members_.at(constraint.pods)) {
      for (Index item = builder_.runs[run].first; item < builder_.runs[run].second; ++item) {
        if (builder_.IsTenant(item))
          entry->second[topology.DomainOf(model_.items[item].home)].push_back(item);
      }
    }
    return entry->second;
  }

  // Replicas take the pods that they may follow in turn, unless they follow each other.
  void Pair(std::size_t run, const Constraint& constraint) {
    const auto [first, end] = builder_.runs[run];
    if (!builder_.IsPaired(first)) return;
    std::vector<Index> sought;
    for (const std::size_t member : members_.at(constraint.pods)) {
      for (Index item = builder_.runs[member].first; item < builder_.runs[member].second; ++item)
        sought.push_back(item);
    }
    if (std::ranges::count(sought, first) > 0) sought.resize(1);
    for (Index item = first; item < end; ++item) {
      if (sought.empty()) {
        model_.items[item].admits = 0;
      } else {
        builder_.result.neighbours.emplace_back(sought[item % sought.size()], item);
      }
    }
  }

  // A pod keeps one of the neighbours that it has: they move together, or stay in their domain.
  void KeepNear(std::size_t run, const Constraint& constraint) {
    const auto [first, end] = builder_.runs[run];
    if (!builder_.IsTenant(first)) return Pair(run, constraint);
    const engine::Topology& topology = topologies_.Of(constraint.topology_key);
    const auto& companions = CompanionsOf(constraint);
    const std::vector<int> counts = topologies_.Count(constraint);
    const auto items_in = [&](Domain domain) {
      const auto found = companions.find(domain);
      return found == companions.end() ? std::span<const Index>() : found->second;
    };
    const auto confine = [&](Index item, const auto& is_allowed) {
      NodeSet nodes;
      for (Domain domain = 1; domain < std::ssize(counts); ++domain) {
        if (is_allowed(domain)) topology.Members(domain).AddTo(nodes);
      }
      builder_.result.confinements.emplace_back(item, builder_.Intern(nodes));
    };
    // Such as a DaemonSet's pod, which is no item.
    const auto has_fixture = [&](Domain domain) {
      return counts[domain] > std::ssize(items_in(domain));
    };
    const bool self = std::ranges::count(members_.at(constraint.pods), run) > 0;

    for (Index item = first; item < end; ++item) {
      const Domain own = topology.DomainOf(model_.items[item].home);
      const std::span<const Index> near = items_in(own);
      const auto other = std::ranges::find_if(near, [&](Index one) { return one != item; });
      if (has_fixture(own)) {
        confine(item, has_fixture);
      } else if (own == engine::kNoDomain || other == near.end()) {
        const bool is_first_of_its_kind =
            self && std::accumulate(counts.begin(), counts.end(), 0) <= 1;
        if (constraint.reason == nullptr && !is_first_of_its_kind)
          confine(item, [&](Domain domain) { return domain != own && counts[domain] > 0; });
      } else if (topology.Members(own).size() > 1 || self) {
        for (const Index one : {item, *other})
          confine(one, [&](Domain domain) { return domain == own; });
      } else {
        builder_.result.neighbours.emplace_back(*other, item);
      }
    }
  }

  void AddPorts() {
    std::map<std::pair<std::string, std::int32_t>, Index> groups;
    for (std::size_t run = 0; run < builder_.runs.size(); ++run) {
      const engine::Pod& pod = cluster_.pod(builder_.ReplacementOf(builder_.runs[run].first));
      for (const engine::HostPort& port : pod.shape->ports) {
        const auto [entry, added] = groups.try_emplace({port.protocol, port.port});
        if (added) entry->second = AddGroup();
        model_.relations[run + 1].groups.push_back(entry->second);
        model_.relations[run + 1].caps.push_back({entry->second});
      }
    }
    if (groups.empty()) return;
    for (const NodeIndex node : cluster_.nodes()) {
      for (const engine::PodId id : cluster_.PodsOn(node)) {
        for (const engine::HostPort& port : cluster_.pod(id).shape->ports) {
          if (const auto found = groups.find({port.protocol, port.port}); found != groups.end())
            model_.types[node].members.push_back(found->second);
        }
      }
    }
  }

  Builder& builder_;
  const engine::Cluster& cluster_;
  packing::Model& model_;
  moves::Topologies topologies_{cluster_};
  std::vector<moves::Constraints> constraints_;                               ///< By run.
  absl::flat_hash_map<const NodeCounts*, std::vector<std::size_t>> members_;  ///< Their runs.
  absl::flat_hash_map<std::tuple<const NodeCounts*, std::string_view, const moves::Reason*, int>,
                      Index>
      groups_;
  std::map<std::string_view, Index> topology_of_key_;
  std::map<std::pair<const NodeCounts*, std::string_view>, std::map<Domain, std::vector<Index>>>
      companions_;
};

}  // namespace

void AddRelations(Builder& builder) { RelationBuilder(builder).Run(); }

}  // namespace stowage::planner
