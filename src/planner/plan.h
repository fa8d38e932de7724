#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/framework/profile.h"
#include "engine/simulation/simulation.h"
#include "engine/state/cluster.h"
#include "moves/facts.h"
#include "moves/policy.h"
#include "moves/reason.h"
#include "moves/renewal.h"
#include "planner/actions.h"
#include "planner/outlook.h"
#include "pricing/market.h"

namespace stowage::planner {

/// Why the search keeps a node that the rules would let go.
inline constexpr moves::Reason kDestination = {"Destination"};
inline constexpr moves::Reason kPendingPods = {"PendingPods"};
inline constexpr moves::Reason kBreaksConstraint = {"BreaksConstraint"};
inline constexpr moves::Reason kEvictionLimit = {"EvictionLimit"};
inline constexpr moves::Reason kTooFewNodes = {"TooFewNodes"};
inline constexpr moves::Reason kSpared = {"Spared"};
inline constexpr moves::Reason kSurvive = {"Survive"};
inline constexpr moves::Reason kHeadroom = {"Headroom"};
inline constexpr moves::Reason kPrepaid = {"Prepaid"};
inline constexpr moves::Reason kSmallSaving = {"SmallSaving"};

struct Kept {
  engine::NodePtr node;
  double hourly_cost = 0;
  moves::Blocker why;
  bool blocked = false;  ///< It would go if one of the plan's blockers were lifted.
};

/// A workload's violation, which no allowed move can mend.
struct Unmended {
  std::string Describe() const {
    return "No allowed move mends " + repair + " for " + workload + ": " + why;
  }

  std::string repair;
  std::string workload;  ///< "Deployment shop/web".
  engine::PodPtr pod;    ///< One of its pods, of which `why` speaks.
  std::string why;
  bool passes = false;  ///< The cause ends by itself.
};

/// How many pods would fit nowhere if a zone were lost.
struct ZoneLoss {
  std::string zone;
  std::size_t pods = 0;
};

/// Which nodes can go, and how. A plain value, with no index into any cluster.
struct Plan {
  std::vector<Move> repairs;          ///< The moves that belong to no drain. They come first.
  std::vector<Drain> drains;          ///< They can be carried out in this order.
  std::vector<Action> actions;        ///< The same, with what waits for what. Only if asked for.
  std::vector<Kept> kept;             ///< Every node that stays, in name order.
  std::vector<moves::Blocker> stuck;  ///< Why pods stay on the nodes of `Request::vacate`.
  /// For the zone that is worst at each time. Absent unless asked for, and there are several.
  std::optional<ZoneLoss> zone_loss_before;
  std::optional<ZoneLoss> zone_loss_after;
  std::vector<std::string> notes;  ///< What was left out, such as types of node.
  std::size_t nodes = 0;
  std::size_t nodes_after = 0;
  std::size_t evictions = 0;
  double hourly_cost = 0;
  double hourly_cost_after = 0;
  double hourly_cost_bound = 0;  ///< No plan under the same policy can cost less.
  std::size_t search_steps = 0;
  /// Its moves were not replayed. Only `Planner::Foresee` gives such a plan.
  bool estimated = false;
  std::vector<moves::Cleanup> cleanups;
  std::vector<Unmended> unmended;
  std::optional<Purchase> ahead;  ///< For pods that are still to come. No figure counts it.
};

/// The most that a plan's purchases may cost together, in dollars an hour.
struct PurchaseBudget {
  double hourly = 0;
  bool or_any_one = false;  ///< A dearer node may be bought alone.
};

/// What to plan, beside the cluster and the policy. A plain value.
struct Request {
  moves::Circumstances circumstances;
  /// How much room to keep free, as a share of the requests. See `Policy::HeadroomAt`.
  double headroom = 0;
  /// If set, only these nodes may be drained.
  std::optional<std::set<std::string>> sources;
  /// Nodes to empty whatever that saves, as if they were cordoned. Their moves stand alone, in
  /// place of the policy's repairs. The pods with the `spared` UIDs stay.
  std::set<std::string> vacate;
  std::set<std::string> spared;
  /// Tainted nodes that may return to service, and so receive pods.
  std::set<std::string> queued;
  /// Another scheduler will scatter its pods rather than follow the plan. Spend some evictions on
  /// choosing nodes that can be emptied even so.
  bool expect_scatter = false;
  /// Whether nodes of the price list's `node_types` may be bought. With `sources`, only the
  /// purchases of `previous` are.
  bool may_buy = false;
  std::optional<PurchaseBudget> purchase_budget;
  std::set<pricing::OfferingName> unavailable;
  /// The allocatable that types have turned out to have, on nodes that are gone.
  std::map<std::string, engine::Resources> sizes;
  /// An earlier plan, or what is left of one. It is kept unless a search finds a clearly better.
  std::vector<Action> previous;
  std::optional<Outlook> outlook;
  double effort = 1;  ///< The share of a whole search that is due, for what has changed.
  bool list_actions = false;
  bool price_blockers = false;
  bool offer_options = false;
  bool try_zone_loss = false;
  /// The pending pods stand for the autoscalers' peak. They will not come as a plan seats them, so
  /// they must also fit as their scheduler would place them.
  bool at_peak = false;
  engine::Progress progress;
};

}  // namespace stowage::planner
