#pragma once

#include <map>
#include <optional>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "planner/problem.h"

namespace stowage::planner {

/// The pod that stands for the tenant now: itself, or after its move its replacement.
engine::PodId PresentPodOf(const Problem& problem, TenantId pod);

/// Whether the tenant would pass its filters where it is now, if it arrived now.
bool StillFits(const Problem& problem, TenantId pod);

/// A move that itself passes the filters can empty a spread's domain, or take away the pod that
/// another must be near. This watches the pods, moved or not, that had what they ask for before the
/// first move that could concern them. Borrows the problem.
class Recheck {
 public:
  explicit Recheck(const Problem& problem);

  /// For a pod that has left its node, and is about to be placed on `to`.
  void BeforeArrival(TenantId pod, engine::NodeIndex to);
  /// A watched pod that has lost something by the moves since the last `Commit` or `RollBack`.
  std::optional<TenantId> FindBroken();
  void Commit();
  void RollBack() { staged_.clear(); }

 private:
  /// One constraint of a run of replicas.
  struct Dependent {
    moves::Constraint constraint;
    TenantId first = 0;
    TenantId end = 0;
    std::optional<std::vector<TenantId>> watched;
  };

  bool Holds(const Dependent& dependent, TenantId pod);
  bool ChangesCounts(const Dependent& dependent, TenantId pod, engine::NodeIndex to);
  bool EvensOut(const moves::Constraint& constraint, TenantId pod, engine::NodeIndex to);
  std::vector<TenantId>& Stage(std::size_t dependent, TenantId pod);

  const Problem& problem_;
  moves::Topologies topologies_;
  std::vector<Dependent> dependents_;
  absl::flat_hash_map<const engine::NodeCounts*, std::vector<std::size_t>> counting_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> own_;  ///< By tenant: a range of dependents.
  std::map<std::size_t, std::vector<TenantId>> staged_;
};

}  // namespace stowage::planner
