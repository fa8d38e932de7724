#include "consolidator/buying.h"

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "consolidator/purchase.h"

namespace stowage::consolidator {
namespace {

constexpr std::string_view kNodesLimit = "nodes";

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

/// The limit that the purchase would break, if any. Karpenter checks only its own claims.
std::optional<std::string> FindBrokenLimit(const Turn& turn, const engine::NodePool& pool,
                                           const PurchaseState& next) {
  const engine::Cluster& cluster = turn.cluster;
  const auto is_member = [&](const Labels& labels) {
    return labels.Get(engine::kNodePoolLabel) == pool.id.name;
  };
  engine::Resources total;
  const auto count = [&](const engine::Resources& capacity) {
    total.Add(capacity);
    total.Add({{std::string(kNodesLimit), 1}});
  };
  for (const engine::NodeIndex node : cluster.nodes()) {
    if (is_member(cluster.node(node).labels)) count(cluster.node(node).capacity);
  }
  std::set<std::string_view> counted;
  for (const PurchaseState& purchase : turn.state.purchases) {
    const bool coming = &purchase == &next || purchase.stage == PurchaseStage::kLaunching;
    const auto* claim = cluster.table<engine::NodeClaim>().Find(purchase.claim);
    if (!coming || cluster.FindNode(purchase.node) != engine::kNoNode ||
        !(purchase.plan ? purchase.plan->pool == pool.id.name
                        : claim != nullptr && is_member(claim->labels)))
      continue;
    counted.insert(purchase.claim);
    count(LargestCapacity(cluster.prices(), purchase));
  }
  for (const engine::NodeClaim& claim : cluster.table<engine::NodeClaim>().All()) {
    if (is_member(claim.labels) && !counted.contains(claim.id.name) &&
        cluster.FindNode(claim.node_name) == engine::kNoNode)
      count(claim.capacity);
  }
  for (const auto& [name, limit] : pool.limits) {
    if (total.Get(name) > limit)
      return fmt::format("NodePool {} is limited to {} {}", pool.id.name,
                         engine::FormatAmount(name, limit), name);
  }
  return std::nullopt;
}

bool WillShrink(const Turn& turn, const engine::NodePool& pool) {
  return std::ranges::any_of(turn.state.drains, [&](const DrainState& drain) {
    return !drain.IsWaiting() && drain.stage <= DrainStage::kDeleting &&
           drain.node->labels.Get(engine::kNodePoolLabel) == pool.id.name;
  });
}

// A pass holds only a part of its plan. So the drains that share purchases with this one are
// weighed again, against the nodes that they have yet to get.
bool Pays(const Turn& turn, const DrainState& first) {
  std::vector<const DrainState*> drains = {&first};
  std::set<const PurchaseState*> purchases;
  double saving = 0;
  for (std::size_t i = 0; i < drains.size(); ++i) {
    saving += turn.CostOf(*drains[i]->node);
    for (const PurchaseState& purchase : turn.state.purchases) {
      if (!purchase.plan || !purchase.IsAwaited() || !drains[i]->Needs(purchase) ||
          !purchases.insert(&purchase).second)
        continue;
      saving -= purchase.plan->hourly_cost;
      for (const DrainState& other : turn.state.drains) {
        if (other.Needs(purchase) && std::ranges::count(drains, &other) == 0)
          drains.push_back(&other);
      }
    }
  }
  return saving > 0;
}

void BeginPurchase(Turn& turn, PurchaseState& purchase, const DrainState& drain) {
  const auto millis = std::chrono::floor<std::chrono::milliseconds>(turn.seen.time);
  purchase.claim =
      fmt::format("stowage-{:x}-{}", millis.time_since_epoch().count(), ++turn.state.claims_named);
  turn.Enter(purchase, PurchaseStage::kLaunching);
  turn.Tell(Notice::Kind::kBuying, purchase,
            fmt::format("Buying {} (${:.2f} an hour) in NodePool {}, for the pods of {}",
                        Describe(purchase.offering), purchase.plan->hourly_cost,
                        purchase.plan->pool, drain.node->name));
}

}  // namespace

bool MayBuy(const Turn& turn) {
  return turn.policy.replacement == moves::Policy::Replacement::kKarpenter &&
         !turn.cluster.prices().node_types.empty() &&
         !turn.cluster.table<engine::NodePool>().empty() &&
         !turn.state.caution.ArePurchasesHalted(turn.seen.time);
}

bool IsDueToBuy(const Turn& turn, const DrainState& drain) {
  return HasRoomToLaunch(turn) &&
         std::ranges::any_of(turn.state.purchases, [&](const PurchaseState& purchase) {
           return purchase.stage == PurchaseStage::kPlanned && drain.Needs(purchase);
         });
}

void BuyFor(Turn& turn, DrainState& drain) {
  if (!MayBuy(turn)) return turn.Return(drain, {"NotBuying", "no node is bought for now"});
  if (!Pays(turn, drain))
    return turn.Return(drain, {"NoSaving", "its purchases pay only together with other drains"});
  for (PurchaseState& purchase : turn.state.purchases) {
    if (purchase.stage != PurchaseStage::kPlanned || !drain.Needs(purchase)) continue;
    if (!HasRoomToLaunch(turn)) return;
    if (turn.state.caution.ShunnedAt(turn.seen.time).contains(purchase.offering))
      return turn.Return(drain, {"Shunned", Describe(purchase.offering) + " has just failed"});
    const auto* pool = turn.cluster.table<engine::NodePool>().Find(purchase.plan->pool);
    if (pool == nullptr || !pool->open)
      return FailPurchase(turn, purchase, {"NoNodePool", "its NodePool takes no new nodes"});
    if (const std::optional<std::string> limit = FindBrokenLimit(turn, *pool, purchase)) {
      if (!WillShrink(turn, *pool)) FailPurchase(turn, purchase, {"PoolLimit", *limit});
      return;
    }
    BeginPurchase(turn, purchase, drain);
  }
}

}  // namespace stowage::consolidator
