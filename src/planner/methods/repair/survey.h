#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "planner/layout.h"

namespace stowage::planner {

/// The cluster as the repairs so far would leave it, for as long as this lives. Borrows its
/// arguments.
class Survey {
 public:
  /// What keeps a pod's replacement among the nodes that mend its violation.
  enum class KeptBy {
    kFilters,   ///< Any scheduler's will do.
    kSteering,  ///< Only Stowage would not put it straight back, so it moves only if steered.
  };

  Survey(const Problem& of, Repairs& into);

  /// Forgets the violations, which every repair is to look for anew. Returns false instead if no
  /// pod has moved since the last call.
  bool BeginSweep();
  /// The calls that follow are for this repair.
  void Begin(std::string_view name, const moves::RepairPolicy& repair);

  const moves::Subject& SubjectOf(TenantId pod) const { return problem.tenants[pod].subject; }
  /// Whether the repair selects the pod, and it has not moved yet.
  bool Concerns(TenantId pod) const;
  /// Such pods, of all or of one node, lowest priority first.
  std::vector<TenantId> Suspects() const;
  std::vector<TenantId> SuspectsOn(engine::NodeIndex node) const;
  bool MayMove(TenantId pod, KeptBy kept_by) const;
  /// Whether the repair's `evictionLimits` let a further pod leave the node.
  bool MayLose(engine::NodeIndex node) const;

  /// Moves the pod to another of these nodes, if the rules let it and any will take it.
  bool Mend(TenantId pod, engine::NodeSet to, KeptBy kept_by);
  /// Replaces the pod on its own node, if the rules let it and the replacement fits.
  bool RenewInPlace(TenantId pod);
  /// The pod, which has just failed to move, is left in violation unless another repair moves it.
  void GiveUp(engine::PodId pod);
  /// One for each such pod.
  std::vector<Unmended> ListUnmended() const;

  const Problem& problem;
  engine::Cluster& cluster = problem.cluster;
  /// Whoever rolls a trial back takes what it added out of this.
  Repairs& found;

 private:
  struct Refusal {
    std::string why;
    bool passes = false;
  };
  struct Violation {
    std::string_view repair;
    engine::PodId pod = 0;
    engine::NodeIndex node = engine::kNoNode;
    Refusal refusal;
  };

  std::vector<TenantId> LowestFirst(std::vector<TenantId> pods) const;
  std::optional<Refusal> WhyStays(TenantId pod, KeptBy kept_by) const;
  engine::NodeSet Depart(Repair& move, engine::Attempt& attempt);
  bool Resettle(Repair& move);
  Refusal WhyUnmended(engine::PodId id) const;

  const engine::Trial trial_{cluster};
  engine::NodeSet shielded_;
  std::string_view name_;
  const moves::RepairPolicy* repair_ = nullptr;
  std::optional<std::size_t> moves_before_sweep_;
  std::set<TenantId> renewed_;
  std::set<TenantId> resettled_;
  std::map<engine::PodId, Repair> tried_;      ///< In vain, for the present repair.
  std::map<engine::PodId, Refusal> refusals_;  ///< By the rules, likewise.
  std::vector<Violation> violations_;
};

}  // namespace stowage::planner
