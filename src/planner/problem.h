#pragma once

#include <map>
#include <span>
#include <utility>
#include <vector>

#include "moves/drift.h"
#include "moves/mobility.h"
#include "moves/replacement.h"
#include "planner/bill.h"
#include "planner/headroom.h"
#include "planner/setting.h"

namespace stowage::planner {

/// Prices this close count as equal: nodes of one type differ by a few pages of memory.
inline constexpr double kPriceTolerance = 1e-3;

/// A pod that would have to move for its node to go.
struct Tenant {
  moves::Subject subject;
  moves::Replacement replacement;
  bool movable = false;
  bool passing = false;  ///< A scale-down is expected to take it.
  double toll = 0;       ///< What its move must save an hour, to pay back.
};

/// A position in `Problem::tenants`.
using TenantId = std::int32_t;

/// The runs of tenants that have the same traits and shape, each by its first and its end.
std::vector<std::pair<TenantId, TenantId>> RunsOf(std::span<const Tenant> tenants);

/// What the rules let a plan do. It reads the cluster as it was when made, and keeps placeholders
/// there while it lives, so only one can exist at a time. Which pods are tenants and pending, and
/// in what order, is the same under any policy.
struct Problem : Setting {
  explicit Problem(const Setting& setting);

  double PriceOf(engine::NodeIndex node) const { return cluster.PriceOf(node).hourly; }
  /// What it is worth to be rid of the node, beyond its price. So the nodes that are bought for a
  /// drifted one's pods may cost up to twice as much.
  double BonusOf(engine::NodeIndex node) const {
    return moves::IsToBeReplaced(mobility.facts(), node) ? PriceOf(node) : 0;
  }
  /// Whether a plan must leave more room than its pods take.
  bool KeepsReserve() const {
    return policy.survive != moves::Policy::Survive::kNone || !headroom.arrivals().empty();
  }
  /// Whether it may leave a node that stays. Another scheduler would put its pod straight back.
  bool MayRearrange(const Tenant& tenant) const {
    return policy.rearrange && tenant.movable && tenant.subject.steered &&
           receivers.Has(tenant.subject.source);
  }

  const Bill bill{cluster};
  mutable moves::Mobility mobility;
  /// The pods that need room first: pending ones that fit somewhere, in queue order, and then those
  /// of nodes that are being removed.
  std::vector<engine::PodId> pending;
  std::vector<Tenant> tenants;
  std::vector<std::vector<TenantId>> tenants_on;  ///< By node.
  engine::NodeSet candidates;  ///< The nodes that may go, if their pods can be placed elsewhere.
  std::map<engine::NodeIndex, moves::Blocker> hindered;  ///< All the others.
  engine::NodeSet receivers;
  engine::NodeSet departing;
  Headroom headroom{cluster};

 private:
  void FindPending();
  engine::NodeSet JudgeNodes();
  void JudgePods(const engine::NodeSet& open);
};

}  // namespace stowage::planner
