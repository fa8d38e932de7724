#include "consolidator/buying.h"

#include <algorithm>
#include <limits>
#include <set>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "consolidator/node_budget.h"
#include "consolidator/payoff.h"
#include "consolidator/providers/provider.h"
#include "consolidator/purchase.h"
#include "consolidator/setbacks.h"
#include "engine/objects/invoice.h"
#include "pricing/pools.h"

namespace stowage::consolidator {
namespace {

/// A dearer node than planned will do if it leaves this share of its swap's saving.
constexpr double kLeastShareSaved = 0.5;
constexpr double kRoundingOfPrices = 1e-6;
constexpr Duration kLongestUnusedAhead = std::chrono::minutes(10);
constexpr Duration kAfterAFalseRise = std::chrono::minutes(30);

bool HasRoomToLaunch(const Turn& turn) {
  return std::ranges::count(turn.state.purchases, PurchaseStage::kLaunching,
                            &PurchaseState::stage) < turn.policy.max_purchases;
}

/// The most that it can come to, whichever of its types the cloud chooses.
engine::Resources LargestCapacity(const engine::PriceList& prices, const PurchaseState& purchase) {
  engine::Resources capacity;
  std::vector<std::string> types = {purchase.offering.instance_type};
  if (purchase.plan) {
    capacity = purchase.plan->node->capacity;
    types = purchase.plan->alternatives;
  }
  for (const std::string& name : types) {
    if (const auto type = prices.node_types.find(name); type != prices.node_types.end())
      capacity.Max(type->second.capacity);
  }
  return capacity;
}

/// The limit that the purchase would break, if any. An autoscaler checks only its own purchases.
std::optional<std::string> FindBrokenLimit(const Turn& turn, const Seller::Limits& limits,
                                           const PurchaseState& next) {
  // What the limits have yet to count of the machines that are on their way.
  engine::Resources coming;
  const std::vector<Machine> machines = next.seller->Marked(turn.seen);
  for (const PurchaseState& purchase : turn.state.purchases) {
    if ((&purchase != &next && purchase.stage != PurchaseStage::kLaunching) ||
        turn.cluster.FindNode(purchase.node) != engine::kNoNode)
      continue;
    const auto found = std::ranges::find(machines, purchase.machine, &Machine::name);
    const Machine machine = found != machines.end() ? *found : Machine();
    if ((purchase.plan ? purchase.plan->pool : machine.pool) != next.plan->pool) continue;
    if (machine.name.empty()) coming.Add({{std::string(pricing::kNodes), 1}});
    for (const auto& [name, amount] : LargestCapacity(turn.cluster.prices(), purchase))
      coming.Add({{name, std::max<std::int64_t>(0, amount - machine.capacity.Get(name))}});
  }
  for (const auto& [name, limit] : limits.total) {
    if (coming.Get(name) > limits.left.Get(name))
      return fmt::format("{} {} is limited to {} {}", next.seller->names().pool_kind,
                         next.plan->pool, engine::FormatAmount(name, limit), name);
  }
  return std::nullopt;
}

bool WillShrink(const Turn& turn, const PurchaseState& purchase) {
  return std::ranges::any_of(turn.state.drains, [&](const DrainState& drain) {
    return !drain.IsWaiting() && drain.stage <= DrainStage::kDeleting &&
           purchase.seller->IsInPool(turn.cluster, *drain.node, purchase.plan->pool);
  });
}

/// As it is if it has come, and else as planned.
const engine::Node* NodeOf(const Turn& turn, const PurchaseState& purchase) {
  const engine::NodeIndex node = turn.cluster.FindNode(purchase.node);
  if (node != engine::kNoNode && !purchase.IsAwaited()) return &turn.cluster.node(node);
  return purchase.plan && purchase.IsAwaited() ? purchase.plan->node.get() : nullptr;
}

double PriceOfPurchase(const Turn& turn, const PurchaseState& purchase) {
  return purchase.IsAwaited() ? purchase.plan->hourly_cost : turn.CostOf(*NodeOf(turn, purchase));
}

struct Overlap {
  double hourly = 0;
  std::size_t nodes = 0;
  double cap = 0;
};

/// With the purchases that have yet to begin. The cap always lets the dearest node be swapped.
Overlap OverlapOf(const Turn& turn) {
  Overlap overlap;
  std::set<std::string_view> awaited;
  for (const PurchaseState& purchase : turn.state.purchases) {
    if (!purchase.plan || !purchase.IsAwaited()) continue;
    overlap.hourly += purchase.plan->hourly_cost;
    ++overlap.nodes;
    awaited.insert(purchase.node);
  }
  double fleet = 0;
  for (const engine::NodeIndex index : turn.cluster.nodes()) {
    const engine::Node& node = turn.cluster.node(index);
    if (awaited.contains(node.name)) continue;
    const double price = turn.CostOf(node);
    if (node.annotations.Get(kPurchaseAnnotation)) {
      const auto purchase =
          std::ranges::find(turn.state.purchases, node.name, &PurchaseState::node);
      const bool is_kept =
          purchase != turn.state.purchases.end() && purchase->stage == PurchaseStage::kReady;
      overlap.hourly += std::max(0.0, price - (is_kept ? CreditOf(turn, *purchase) : 0));
      ++overlap.nodes;
    } else {
      fleet += price;
      overlap.cap = std::max(overlap.cap, price);
    }
  }
  overlap.cap = std::max(overlap.cap, fleet * turn.policy.max_overlap_percent / 100);
  return overlap;
}

/// What the pass's cap leaves, which is negative if it is exceeded. One node may cost anything.
double RoomUnderCap(const Turn& turn) {
  const Overlap overlap = OverlapOf(turn);
  return overlap.nodes <= 1 ? std::numeric_limits<double>::infinity()
                            : turn.state.overlap_cap - overlap.hourly + kRoundingOfPrices;
}

/// The drains of the pass that share purchases with one, as far as those can still be given up for
/// nothing. A pass holds only a part of its plan, so they are weighed again.
class Swap {
 public:
  Swap(const Turn& turn, const DrainState& first) : turn_(turn), drains_{&first} {
    for (std::size_t i = 0; i < drains_.size(); ++i) {
      for (const PurchaseState& purchase : turn.state.purchases) {
        if (!drains_[i]->Needs(purchase) || !IsUnused(purchase) ||
            std::ranges::count(purchases_, &purchase) > 0)
          continue;
        purchases_.push_back(&purchase);
        for (const DrainState& other : turn.state.drains) {
          if (other.IsInPass() && other.Needs(purchase) && std::ranges::count(drains_, &other) == 0)
            drains_.push_back(&other);
        }
      }
    }
  }

  std::size_t purchases() const { return purchases_.size(); }

  /// By how much the invoice falls, if the `changed` purchase turns out to be the node `instead`.
  /// A drifted node counts twice, as it does in a plan.
  double Saving(const PurchaseState* changed = nullptr,
                const engine::Node* instead = nullptr) const {
    const engine::PriceList& prices = turn_.cluster.prices();
    std::vector<engine::Charge> before;
    std::vector<engine::Charge> after;
    std::set<std::string_view> bought;
    for (const PurchaseState* purchase : purchases_) {
      bought.insert(purchase->node);
      after.push_back(purchase == changed ? ChargeOf(prices, *instead, prices.Of(*instead).hourly)
                                          : ChargeOf(prices, *NodeOf(turn_, *purchase),
                                                     PriceOfPurchase(turn_, *purchase)));
    }
    std::set<std::string_view> going;
    double bonus = 0;
    for (const DrainState* drain : drains_) {
      going.insert(drain->node->name);
      if (drain->drifted) bonus += turn_.CostOf(*drain->node);
    }
    for (const engine::NodeIndex index : turn_.cluster.nodes()) {
      const engine::Node& node = turn_.cluster.node(index);
      if (bought.contains(node.name)) continue;
      const engine::Charge charge = ChargeOf(prices, node, prices.Of(node).hourly);
      const bool goes = going.contains(node.name);
      const bool went = !goes && moves::IsDraining(node);
      before.push_back(went ? charge.Released() : charge);
      after.push_back(went || goes ? charge.Released() : charge);
    }
    return InvoiceFor(prices, before) - InvoiceFor(prices, after) + bonus;
  }

 private:
  bool IsUnused(const PurchaseState& purchase) const {
    return NodeOf(turn_, purchase) != nullptr &&
           (purchase.IsAwaited() ||
            !moves::HasPodsToMove(turn_.cluster, turn_.cluster.FindNode(purchase.node)));
  }

  const Turn& turn_;
  std::vector<const DrainState*> drains_;
  std::vector<const PurchaseState*> purchases_;
};

// Each of the swap's purchases may take its part of what can be spared.
void DropDearAlternatives(const Turn& turn, const Swap& swap, PurchaseState& purchase) {
  planner::Purchase& plan = *purchase.plan;
  if (plan.alternatives.empty()) return;
  const double spare = std::min(swap.Saving() * (1 - kLeastShareSaved), RoomUnderCap(turn)) /
                       static_cast<double>(swap.purchases());
  std::erase_if(plan.alternatives, [&](const std::string& type) {
    engine::Node other = *plan.node;
    other.labels.Set(std::string(engine::kInstanceTypeLabel), type);
    return turn.cluster.prices().Of(other).hourly > plan.hourly_cost + spare;
  });
}

void BeginPurchase(Turn& turn, PurchaseState& purchase, std::string_view purpose) {
  const auto millis = std::chrono::floor<std::chrono::milliseconds>(turn.seen.time);
  purchase.machine = fmt::format("stowage-{:x}-{}", millis.time_since_epoch().count(),
                                 ++turn.state.machines_named);
  purchase.Enter(PurchaseStage::kLaunching, turn.seen.now);
  turn.Tell(Notice::Kind::kBuying, purchase,
            fmt::format("Buying {} (${:.2f} an hour) in {} {}, for {}", Describe(purchase.offering),
                        purchase.plan->hourly_cost, purchase.seller->names().pool_kind,
                        purchase.plan->pool, purpose));
}

}  // namespace

bool MayBuy(const Turn& turn) {
  const Seller* seller = SellerFor(turn.policy);
  return seller != nullptr && seller->MissingFlag(turn.cluster.prices()).empty() &&
         seller->HasPools(turn.cluster) && !turn.state.backoffs.ArePurchasesHalted(turn.seen.time);
}

void LimitPurchases(Turn& turn, planner::Request& request) {
  if (!request.may_buy || !turn.Enforcing()) return;
  const Overlap overlap = OverlapOf(turn);
  turn.state.overlap_cap = overlap.cap;
  request.purchase_budget = {overlap.cap - overlap.hourly, overlap.nodes == 0};
  const auto is_swapped = [&](const DrainState& drain) {
    return std::ranges::any_of(turn.state.purchases, [&](const PurchaseState& purchase) {
      return purchase.replaces.contains(drain.node->name);
    });
  };
  request.may_buy =
      request.purchase_budget->hourly > 0 && std::ranges::none_of(turn.state.drains, is_swapped);
}

bool Pays(const Turn& turn, const DrainState& drain) {
  const Swap swap(turn, drain);
  return swap.purchases() == 0 || swap.Saving() > 0;
}

std::optional<Setback> CheckPrice(const Turn& turn, const PurchaseState& purchase,
                                  const engine::Node& delivered) {
  const auto drain = std::ranges::find_if(turn.state.drains, [&](const DrainState& one) {
    return one.IsInPass() && one.Needs(purchase);
  });
  if (drain == turn.state.drains.end()) return std::nullopt;
  const engine::PriceList& prices = turn.cluster.prices();
  const engine::Price price = prices.Of(delivered);
  const std::string what =
      "the cloud has delivered " + Describe(pricing::OfferingName::Of(delivered));
  if (price.estimated && !prices.Of(*purchase.plan->node).estimated)
    return Setback{"TooDear", what + ", which has no price"};

  const Swap swap(turn, *drain);
  const double planned = swap.Saving();
  const double excess = price.hourly - purchase.plan->hourly_cost;
  const bool saves = swap.Saving(&purchase, &delivered) + kRoundingOfPrices >=
                     std::min(planned, planned * kLeastShareSaved);
  if (saves && excess <= std::max(RoomUnderCap(turn), kRoundingOfPrices)) return std::nullopt;
  return Setback{"TooDear",
                 fmt::format("{} at ${:.2f} an hour, where ${:.2f} was planned, which {}", what,
                             price.hourly, purchase.plan->hourly_cost,
                             saves ? "exceeds maxOverlapPercent" : "takes most of the saving")};
}

bool IsDueToBuy(const Turn& turn, const DrainState& drain) {
  return HasRoomToLaunch(turn) &&
         std::ranges::any_of(turn.state.purchases, [&](const PurchaseState& purchase) {
           return purchase.stage == PurchaseStage::kPlanned && drain.Needs(purchase);
         });
}

void BuyFor(Turn& turn, DrainState& drain) {
  if (!MayBuy(turn)) return Return(turn, drain, {"NotBuying", "no node is bought for now"});
  if (!Pays(turn, drain))
    return Return(turn, drain, {"NoSaving", "its purchases pay only together with other drains"});
  // The plan was repaired rather than made anew, under a cap that has shrunk since.
  if (RoomUnderCap(turn) < 0) {
    turn.state.plan.clear();
    turn.state.planned_version.reset();
    return Return(turn, drain, {"OverlapLimit", "its purchases would exceed maxOverlapPercent"});
  }
  for (PurchaseState& purchase : turn.state.purchases) {
    if (purchase.stage != PurchaseStage::kPlanned || !drain.Needs(purchase)) continue;
    if (!HasRoomToLaunch(turn)) return;
    if (turn.state.backoffs.UnavailableAt(turn.seen.time).contains(purchase.offering))
      return Return(turn, drain,
                    {"OfferingUnavailable", Describe(purchase.offering) + " has just failed"});
    const auto limits = purchase.seller->LimitsOf(turn.seen, purchase.plan->pool);
    if (!limits) return FailPurchase(turn, purchase, {"NoNodePool", "its pool takes no new nodes"});
    if (const std::optional<std::string> limit = FindBrokenLimit(turn, *limits, purchase)) {
      if (!WillShrink(turn, purchase)) FailPurchase(turn, purchase, {"PoolLimit", *limit});
      return;
    }
    DropDearAlternatives(turn, Swap(turn, drain), purchase);
    BeginPurchase(turn, purchase, "the pods of " + drain.node->name);
  }
}

void BuyAhead(Turn& turn, planner::Purchase plan) {
  std::list<PurchaseState>& purchases = turn.state.purchases;
  if (!turn.Enforcing() || !MayBuy(turn) || turn.seen.now < turn.state.next_ahead ||
      std::ranges::any_of(purchases, &PurchaseState::ahead))
    return;
  // A node for which no pod comes must be given back.
  const moves::PoolPolicy* pool = turn.policy.PoolOf(*plan.node);
  if (pool == nullptr || LimitsAt(turn.policy, *pool, turn.cluster, turn.seen.time).empty == 0)
    return;
  const Seller* seller = SellerFor(turn.policy);
  const auto offering = pricing::OfferingName::Of(*plan.node);
  const auto limits = seller->LimitsOf(turn.seen, plan.pool);
  PurchaseState& purchase = purchases.emplace_back(PurchaseState{
      .plan = std::move(plan), .offering = offering, .seller = seller, .ahead = true});
  if (!limits || FindBrokenLimit(turn, *limits, purchase) || RoomUnderCap(turn) < 0)
    return purchases.pop_back();
  BeginPurchase(turn, purchase, "the pods that rising demand will bring");
}

void AwaitDemand(Turn& turn, PurchaseState& purchase, engine::NodeIndex node) {
  purchase.stays = moves::HasPodsToMove(turn.cluster, node);
  if (!purchase.stays) {
    if (!turn.HasLasted(purchase.idle_since, turn.policy.Scaled(kLongestUnusedAhead))) return;
    turn.state.next_ahead = turn.seen.now + turn.policy.Scaled(kAfterAFalseRise);
  }
  purchase.Enter(PurchaseStage::kDiscarding, turn.seen.now);
}

}  // namespace stowage::consolidator
