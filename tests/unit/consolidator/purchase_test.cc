#include "api/json.h"
#include "api/yaml.h"
#include "consolidator/providers/karpenter/node_claims.h"
#include "support/results.h"
#include "unit/consolidator/purchase_rig.h"

namespace stowage::consolidator {
namespace {

TEST_F(Purchases, NothingIsEvictedUntilTheNodeIsInitializedAndItIsProtectedUntilTheOldOneHasGone) {
  AddDearNodes(1);
  Lead();
  Pass(29s);
  EXPECT_THAT(Calls(), ElementsAre("buy m.6"));
  Pass(12s);
  EXPECT_THAT(Calls("evict"), Not(IsEmpty()));
  ASSERT_THAT(MarkedClaims(), SizeIs(1));
  const std::string bought = MarkedClaims()[0].node_name;
  Pass(10min);
  EXPECT_THAT(NodesOf("app0"), ElementsAre(bought, bought));
  EXPECT_EQ(StateOf("dear-0"), "Drained");
  EXPECT_THAT(MarkedNodes(), ElementsAre(bought));
  PassRemoving(20s);
  EXPECT_THAT(model_.FindNode(bought)->annotations, IsEmpty());
  EXPECT_THAT(model_.FindNode(bought)->taints, IsEmpty());
  EXPECT_THAT(Calls("buy"), SizeIs(1));
  EXPECT_THAT(process_->RenderMetrics(), HasSubstr("bought_nodes_total 1"));
}

TEST_F(Purchases, NoneIsMadeUnlessThePolicySaysSoAndEnforces) {
  AddDearNodes(1);
  policy_.mode = moves::Policy::Mode::kObserve;
  Lead();
  Pass(2min);
  EXPECT_THAT(process_->RenderMetrics(), HasSubstr("planned_purchases 1"));
  policy_.mode = moves::Policy::Mode::kEnforce;
  policy_.replacement = moves::Policy::Replacement::kNone;
  Lead();
  Pass(2min);
  EXPECT_THAT(Calls(), IsEmpty());
}

TEST_F(Purchases, OnlySoManyLaunchAtOnceAndOnlyForTheNextDrains) {
  AddDearNodes(5);
  policy_.max_purchases = 2;
  Lead();
  Pass(29s);
  EXPECT_THAT(Calls("buy"), SizeIs(2));
  Pass(5min);
  EXPECT_THAT(NodesIn("Drained"), SizeIs(5));
  EXPECT_THAT(Calls("buy"), SizeIs(5));
}

TEST_F(Purchases, ABudgetOfOneNodeBuysOneAhead) {
  AddDearNodes(4);
  policy_.budgets = {{.nodes = {1, false}}};
  model_.start_time = 2min;
  Lead();
  Pass(3min);
  EXPECT_THAT(Calls("buy"), SizeIs(2));
}

TEST_F(Purchases, ThePoolsLimitsHoldWhileOldAndNewNodesStandTogether) {
  AddDearNodes(2, {{"cpu", 22'000}});
  Lead();
  Pass(5min);
  EXPECT_THAT(Calls("buy"), SizeIs(1));
  ASSERT_THAT(NodesIn("Drained"), SizeIs(1));
  model_.RemoveNode(NodesIn("Drained")[0]);
  Pass(5min);
  EXPECT_THAT(Calls("buy"), SizeIs(2));
  EXPECT_THAT(NodesIn("Drained"), SizeIs(1));
}

TEST_F(Purchases, ANodeThatPaysOnlyWithADrainThatIsNotDueIsNotBoughtYet) {
  Sell({{4, 2}, {8, 2.5}});
  for (const std::string name : {"a", "b"}) {
    model_.AddNode(name, 4, InPool(4));
    AddApp(name, {name, name}, 2);
  }
  policy_.pools = {{Selector::Of({{"kubernetes.io/hostname", "a"}}), 0s, policy_.budgets},
                   {Selector(), 5min, policy_.budgets}};
  Lead();
  Pass(4min);
  EXPECT_THAT(Calls(), IsEmpty());
  Pass(4min);
  EXPECT_THAT(Calls("buy"), ElementsAre("buy m.8"));
  EXPECT_THAT(NodesIn("Drained"), ElementsAre("a", "b"));
}

TEST_F(Purchases, AClaimThatDoesNotLaunchIsDeletedWithinAMinuteAndItsOfferingAvoided) {
  AddDearNodes(1);
  LetLaunches(Launch::kHangs);
  Lead();
  Pass(1min);
  EXPECT_THAT(Calls(), ElementsAre("buy m.6", "discard"));
  Pass(4min);
  EXPECT_THAT(Calls("buy"), SizeIs(1));
  LetLaunches(Launch::kWorks);
  Pass(4min);
  EXPECT_EQ(StateOf("dear-0"), "Drained");
}

TEST_F(Purchases, ANodeThatIsTooSmallIsDeletedAndItsSizeIsRemembered) {
  AddDearNodes(1);
  LetLaunches(Launch::kTooSmall);
  Lead();
  Pass(1min);
  EXPECT_THAT(Calls(), ElementsAre("buy m.6", "discard"));
  Pass(5min + 50s);
  EXPECT_THAT(Calls("buy"), SizeIs(3)) << "one for each pod, now that it is known to hold no more";
}

TEST_F(Purchases, ARefusalStopsAllBuyingForAWhile) {
  AddDearNodes(3);
  policy_.max_purchases = 1;
  Fail("buy", {Error{ErrorCode::kForbidden, "denied"}});
  Lead();
  Pass(4min);
  EXPECT_THAT(Calls("buy"), SizeIs(1));
  EXPECT_THAT(Told(), HasSubstr("PurchaseFailed"));
}

TEST_F(Purchases, ACreationThatLandsAfterItWasGivenUpLeavesNoNode) {
  AddDearNodes(1);
  wiring_.fault = [](std::string_view call) {
    return call.starts_with("buy") ? Fault{Error{ErrorCode::kUnavailable, "no answer"}, 55s}
                                   : Fault();
  };
  Lead();
  Pass(50s);
  model_.EditNode("dear-0",
                  [](auto& node) { node.annotations.Set("karpenter.sh/do-not-disrupt", "true"); });
  Pass(10s);
  EXPECT_THAT(MarkedClaims(), SizeIs(1));
  Pass(3min);
  EXPECT_TRUE(model_.cluster.table<engine::NodeClaim>().empty());
  EXPECT_EQ(model_.cluster.nodes().size(), 1);
}

TEST_F(Purchases, ANewLeaderKeepsAnEmptyNodeUntilItsOwnClockLetsItDrain) {
  AddDearNodes(1);
  Lead();
  Pass(10s);
  policy_.consolidate_after = 5min;
  Lead();
  Pass(4min);
  EXPECT_THAT(Calls(), ElementsAre("buy m.6"));
  Pass(4min);
  EXPECT_EQ(StateOf("dear-0"), "Drained");
  EXPECT_THAT(Calls("buy"), SizeIs(1));
  PassRemoving(20s);
  EXPECT_THAT(MarkedClaims(), IsEmpty());
}

TEST_F(Purchases, ACreationThatLandsAfterAnotherNodeWasAskedForIsDeletedAtOnce) {
  AddDearNodes(1);
  Sell({{7, 2}});
  policy_.interval = 10s;
  // The first request lands long after the second, whose claim has failed and is gone by then.
  bool first = true;
  wiring_.fault = [&](std::string_view call) {
    if (!call.starts_with("buy") || !std::exchange(first, false)) return Fault();
    return Fault{Error{ErrorCode::kUnavailable, "no answer"}, 20s};
  };
  LetLaunches(Launch::kSoldOut);
  Lead();
  Pass(5s);
  LetLaunches(Launch::kWorks);
  EXPECT_EQ(PassRemoving(2min), 6) << Told();
  EXPECT_THAT(Calls("buy"), ElementsAre("buy m.6", "buy m.6", "buy m.7"));
  EXPECT_EQ(FleetCost(), 2);
}

TEST_F(Purchases, ARevisionKeepsTheNodesThatAreLaunching) {
  AddDearNodes(2);
  Lead();
  Pass(5s);
  process_->SetPolicy();
  Pass(3min);
  EXPECT_THAT(Calls("buy"), SizeIs(2));
  EXPECT_THAT(NodesIn("Drained"), SizeIs(2));
}

TEST_F(Purchases, ObserveDeletesWhatIsLaunching) {
  AddDearNodes(1);
  Lead();
  Pass(20s);
  policy_.mode = moves::Policy::Mode::kObserve;
  process_->SetPolicy();
  Pass(5s);
  EXPECT_THAT(Calls(), ElementsAre("buy m.6", "discard"));
}

TEST_F(Purchases, ADearerTypeThanWasAskedForGetsNoPodAndBuyingSoonStops) {
  AddDearNodes(1);
  LetLaunches(Launch::kOtherType);
  Lead();
  Pass(30min);
  EXPECT_THAT(Calls("evict"), IsEmpty());
  EXPECT_THAT(Calls("buy"), SizeIs(3)) << "after 0, 5 and 15 minutes";
  EXPECT_EQ(FleetCost(), 4);
  EXPECT_THAT(process_->RenderMetrics(), HasSubstr("failed_purchases_total{reason=\"TooDear\"} 3"));
}

TEST_F(Purchases, ADearerTypeThatLeavesMostOfTheSavingWillDo) {
  AddDearNodes(1);
  Sell({{7, 2}});
  LetLaunches(Launch::kOtherType);
  model_.other_cpus = 7;
  policy_.interval = 1h;
  Lead();
  PassRemoving(5min);
  EXPECT_EQ(FleetCost(), 2);
}

TEST_F(Purchases, ASpotClaimListsOnlyTheTypesWithWhichTheSwapPays) {
  Sell({{6, 9}, {7, 9}, {8, 9}});
  for (const auto& [type, price] : {std::pair("m.6", 1.0), {"m.7", 1.05}, {"m.8", 1.25}})
    wiring_.prices.node_types[type].prices[""].spot = price;
  model_.AddNode(
      "old", 8,
      InPool(8, {{"kubernetes.io/arch", "amd64"}, {"karpenter.sh/capacity-type", "spot"}}));
  AddApp("web", {"old", "old"}, 3);
  policy_.spot = moves::Policy::Spot::kBuy;
  Lead();
  Pass(10s);
  EXPECT_THAT(Calls(), ElementsAre("buy m.6 or m.7"));
}

TEST_F(Purchases, NewPodsLeaveABoughtNodesRoomToThePodsThatItWasBoughtFor) {
  for (const char* scheduler : {"stowage", "default-scheduler"}) {
    Bench bench;
    bench.Sell({{6, 1}, {8, 4}});
    bench.model_.AddNode("old", 8, InPool(8));
    bench.AddApp("web", {"old", "old"}, 3);
    bench.AddLastingNode("other", 7);
    bench.AddApp("filler", {"other"}, 5);
    bench.Lead();
    bench.Pass(31s);
    bench.model_.AddApp(
        {.name = "new", .shape = {.scheduler_name = scheduler, .requests = {{"cpu", 2000}}}}, {""});
    bench.Pass(1s);
    EXPECT_THAT(bench.NodesOf("new"), ElementsAre(::testing::AnyOf("old", "other"))) << scheduler;
  }
}

boost::json::value FromYaml(std::string_view text) {
  return test::Must(api::ParseYaml(text))[0].value;
}

TEST(NodeClaims, OneHasItsPoolsTemplateNarrowedToThePurchase) {
  const boost::json::value pool = FromYaml(R"(
metadata: {uid: u1, annotations: {karpenter.sh/nodepool-hash: '7', karpenter.sh/nodepool-hash-version: v3}}
spec:
  template:
    metadata: {labels: {team: a}, annotations: {karpenter.sh/do-not-disrupt: 'true'}}
    spec:
      expireAfter: 720h
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
      taints: [{key: team, effect: NoSchedule}]
      requirements:
        - {key: karpenter.k8s.aws/instance-family, operator: Exists, minValues: 5}
        - {key: karpenter.sh/capacity-type, operator: In, values: [spot, on-demand, reserved], minValues: 2}
        - {key: tier, operator: In, values: [gold, silver]}
        - {key: app.kubernetes.io/part-of, operator: In, values: [shop]}
        - {key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}
)");
  const auto node = std::make_shared<engine::Node>(
      engine::Node{.labels = {{"node.kubernetes.io/instance-type", "m5.large"},
                              {"topology.kubernetes.io/zone", "z"},
                              {"karpenter.sh/capacity-type", "spot"},
                              {"tier", "silver"}}});
  const boost::json::value claim =
      ClaimFrom(pool, {{"c"},
                       {node, "general", 1, {{"cpu", 1500}, {"pods", 2}}, {"m6i.large"}},
                       {.offering = pricing::OfferingName::Of(*node),
                        .replaces = {{"old", {{"shop", "Deployment/web"}}}}}});
  EXPECT_EQ(claim, FromYaml(R"(
apiVersion: karpenter.sh/v1
kind: NodeClaim
metadata:
  name: c
  labels: {team: a, tier: silver, app.kubernetes.io/part-of: shop, karpenter.sh/nodepool: general, karpenter.k8s.aws/ec2nodeclass: default}
  annotations:
    karpenter.sh/do-not-disrupt: 'true'
    karpenter.sh/nodepool-hash: '7'
    karpenter.sh/nodepool-hash-version: v3
    stowage.dev/purchase: '{"since":"1970-01-01T00:00:00Z","instanceType":"m5.large","zone":"z","capacityType":"spot","doNotDisrupt":"true","replaces":{"old":["shop/Deployment/web"]}}'
  ownerReferences: [{apiVersion: karpenter.sh/v1, kind: NodePool, name: general, uid: u1}]
spec:
  expireAfter: 720h
  nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
  taints:
    - {key: team, effect: NoSchedule}
    - {key: status-taint.cluster-autoscaler.kubernetes.io/stowage-bought, effect: PreferNoSchedule}
  resources: {requests: {cpu: 1500m, pods: '2'}}
  requirements:
    - {key: app.kubernetes.io/part-of, operator: In, values: [shop]}
    - {key: karpenter.k8s.aws/ec2nodeclass, operator: In, values: [default]}
    - {key: karpenter.sh/capacity-type, operator: In, values: [spot, reserved]}
    - {key: karpenter.sh/nodepool, operator: In, values: [general]}
    - {key: node.kubernetes.io/instance-type, operator: In, values: [m5.large, m6i.large]}
    - {key: team, operator: In, values: [a]}
    - {key: tier, operator: In, values: [silver]}
    - {key: topology.kubernetes.io/zone, operator: In, values: [z]}
    - {key: karpenter.k8s.aws/instance-family, operator: Exists, minValues: 2}
    - {key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}
)"));
  EXPECT_EQ(boost::json::value(ReleasedAnnotations(claim)),
            FromYaml("{stowage.dev/purchase: null, karpenter.sh/do-not-disrupt: 'true'}"))
      << "the pool's own protection stays";
}

}  // namespace
}  // namespace stowage::consolidator
