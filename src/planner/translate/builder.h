#pragma once

#include <vector>

#include <absl/container/flat_hash_map.h>

#include "planner/translate/translation.h"

namespace stowage::planner {

/// A translation while it is made. Each offering then has a stand-in in the cluster, so that the
/// filters and rules can be asked about it, and types are numbered as those nodes are.
struct Builder {
  /// The item's pod, and the one that would be placed for it.
  engine::PodId PodOf(packing::Index item) const {
    return IsTenant(item) ? scope.tenants[item].subject.id
                          : scope.pending[item - scope.tenants.size()];
  }
  engine::PodId ReplacementOf(packing::Index item) const {
    return IsTenant(item) ? scope.tenants[item].replacement.id() : PodOf(item);
  }
  bool IsTenant(packing::Index item) const { return std::cmp_less(item, scope.tenants.size()); }
  /// Whether it is a pending pod whose place follows from a pending neighbour's.
  bool IsPaired(packing::Index item) const {
    const auto& terms = cluster.pod(PodOf(item)).shape->affinity;
    const auto is_required = [](const engine::AffinityTerm& term) { return term.weight == 0; };
    return scope.pairs_pending && std::ranges::any_of(terms, is_required) &&
           std::ranges::all_of(terms, [&](const engine::AffinityTerm& term) {
             return !is_required(term) || term.topology_key == engine::kHostnameLabel;
           });
  }

  packing::Index Intern(const engine::NodeSet& nodes) {
    const auto [entry, added] = sets.try_emplace(nodes, model.type_sets.size());
    if (added) model.type_sets.push_back(nodes);
    return entry->second;
  }

  const Setting& setting;
  const Scope& scope;
  Translation& result;
  engine::Cluster& cluster = setting.cluster;
  packing::Model& model = result.model;
  /// Runs of items that have the same traits and shapes, each by its first and its end.
  std::vector<std::pair<packing::Index, packing::Index>> runs;
  absl::flat_hash_map<engine::NodeSet, packing::Index, packing::TypeSetHash> sets = {{{}, 0}};
  engine::NodeSet open;  ///< The receivers and the stand-ins.
};

/// Gives the dimensions that the requests leave over to the scarcest of the limits on volumes and
/// the rules' capacities. Only the replay sees the rest.
void AddCapacities(Builder& builder);

/// Gives the items their relations, from every constraint between pods.
void AddRelations(Builder& builder);

/// Replaces the stand-ins by the offerings that are worth having, numbered after the slots.
void AddOfferings(Builder& builder, const pricing::Market& market,
                  const std::vector<engine::NodeIndex>& stand_ins);

}  // namespace stowage::planner
