// A swap that cannot finish is taken back.

#include "unit/consolidator/purchase_rig.h"

namespace stowage::consolidator {
namespace {

class Payoff : public Purchases {
 protected:
  /// Leaves a swap that can for some minutes be neither finished nor taken back, and an empty node.
  void StallASwap() {
    Sell({{2, 2.5}, {6, 3}, {8, 4}});
    model_.AddNode("old", 8, InPool(8));
    AddApp("free", {"old", "old"}, 2);
    AddApp("stuck", {"old", "old"}, 1);
    wiring_.fault = [this](std::string_view call) {
      const bool leaves = call.starts_with("evict free-0") || call.starts_with("evict free-1");
      return call.starts_with("evict") && !leaves && !call.starts_with("evict guest") ? refusal_
                                                                                      : Fault();
    };
    policy_.removal_timeout = 1min;
    Lead();
    Pass(3min);
    ASSERT_THAT(NodesOf("free"), Contains(Not("old")));
    model_.AddNode("other", 2, InPool(2));
  }

  const Fault refusal_ = {Error{ErrorCode::kForbidden, "a webhook says no"}};
};

TEST_F(Payoff, WhileNothingIsRemovedTheCapHoldsAndThenTheSwapsAreTakenBack) {
  AddDearNodes(8);
  Sell({{6, 3}});
  policy_.removal_timeout = 10min;
  Lead();
  EXPECT_EQ(PassRemoving(9min, "none"), 38) << "a quarter of 32 pays for two at 3";
  Lead();
  EXPECT_EQ(PassRemoving(8min, "none"), 38);
  EXPECT_EQ(FleetCost(), 32) << Told();
  Lead();
  EXPECT_EQ(PassRemoving(3min, "none"), 32) << "a new leader knows that nothing is removed";
  PassRemoving(1h);
  EXPECT_EQ(FleetCost(), 26) << "pods that have been there and back are spared a third move";
  Lead();
  PassRemoving(20min);
  EXPECT_EQ(FleetCost(), 24) << Told();
}

TEST_F(Payoff, ASwapWithAPodThatCanNeverMoveIsTakenBack) {
  Sell({{6, 3}, {8, 4}});
  model_.AddNode("old", 8, InPool(8));
  AddApp("free", {"old", "old"}, 2);
  AddApp("stuck", {"old", "old"}, 1);
  Fail("evict stuck", {Error{ErrorCode::kForbidden, "a webhook says no"}});
  Lead();
  Pass(1min);
  EXPECT_THAT(NodesOf("free"), Contains(Not("old")));
  Pass(3min);
  EXPECT_EQ(FleetCost(), 4) << Told();
  EXPECT_THAT(NodesOf("free"), ElementsAre("old", "old")) << "though they had been spread";
  EXPECT_THAT(process_->RenderMetrics(), HasSubstr("{reason=\"TakenBack\"} 1"));
}

// The guests would fit on the bought node, for less than that costs, and in the room that was left.
TEST_F(Payoff, OtherDrainsKeepOffTheNodesOfASwapUntilItIsTakenBack) {
  StallASwap();
  AddApp("guest", {"other", "other"}, 1);
  Pass(3min);
  EXPECT_THAT(Calls("evict guest"), IsEmpty());
  Fail("evict stuck", refusal_);
  PassRemoving(12min);
  EXPECT_EQ(FleetCost(), 4) << Told();
}

TEST_F(Payoff, NoPodOfAnotherSchedulerMovesWhileItCouldLandInTheRoomOfASwap) {
  StallASwap();
  AddLastingNode("spare", 2);
  AddApp("guest", {"other", "other"}, 1, {});
  Pass(3min);
  EXPECT_THAT(Calls("evict guest"), IsEmpty());
  Fail("evict stuck", refusal_);
  PassRemoving(12min);
  EXPECT_THAT(Calls("evict guest"), SizeIs(2)) << Told();
}

TEST_F(Payoff, ReplicasThatCameFromSeveralNodesDoNotGatherOnOneWhenTheyGoBack) {
  Sell({{6, 3}, {8, 4}});
  for (const char* name : {"a", "b"}) model_.AddNode(name, 8, InPool(8));
  AddApp("web", {"a", "b"}, 2);
  policy_.max_overlap_percent = 100;
  policy_.removal_timeout = 5min;
  Lead();
  Pass(3min);
  ASSERT_THAT(NodesIn("Drained"), SizeIs(2));
  Pass(7min);
  EXPECT_THAT(NodesOf("web"), ElementsAre("a", "b"));
  EXPECT_EQ(FleetCost(), 8);
}

TEST_F(Payoff, ANodeThatCannotBeTakenBackGoesOnCountingAgainstTheCap) {
  AddDearNodes(2);
  Sell({{6, 3}});
  policy_.removal_timeout = 5min;
  for (auto& [name, app] : model_.apps)  // For the replacements only.
    app.annotations.Set("karpenter.sh/do-not-disrupt", "true");
  Lead();
  EXPECT_EQ(PassRemoving(30min, "stowage-"), 11);
  EXPECT_THAT(Calls("buy"), SizeIs(1));
  EXPECT_THAT(MarkedNodes(), SizeIs(1));
}

TEST_F(Payoff, ANodeThatReplacesAnUnpaidOneHasNotPaidEither) {
  Sell({{6, 3}, {8, 4}});
  model_.AddNode("old", 8, InPool(8));
  AddApp("web", {"old", "old"}, 2);
  Lead();
  Pass(3min);
  ASSERT_EQ(StateOf("old"), "Drained");
  model_.AddApp({.name = "squatter",
                 .shape = {.requests = {{"cpu", 8000}}},
                 .annotations = {{"karpenter.sh/do-not-disrupt", "true"}}},
                {"old"});
  Sell({{4, 0.5}});
  Lead();
  PassRemoving(30min, "stowage-");
  ASSERT_EQ(FleetCost(), 4.5) << Told();
  ASSERT_THAT(MarkedClaims(), SizeIs(1));
  const PurchaseMark mark =
      ParsePurchaseMark(*MarkedClaims()[0].annotations.Get(kPurchaseAnnotation));
  ASSERT_TRUE(mark.replaces.contains("old"));
  EXPECT_THAT(mark.replaces.at("old"),
              ElementsAre(engine::ObjectName{"default", "Deployment/web"}));
  model_.RemoveNode("old");
  Pass(10s);
  EXPECT_THAT(Calls("release"), SizeIs(1));
}

TEST_F(Payoff, APodThatWouldNotFitBackLeavesLast) {
  Sell({{8, 4}, {12, 3}});
  model_.AddNode("old", 8, InPool(8));
  const engine::PodShape shrunk = {.scheduler_name = "stowage", .requests = {{"cpu", 3000}}};
  model_.AddApp(
      {.name = "grows", .shape = {.scheduler_name = "stowage", .requests = {{"cpu", 4000}}}},
      {"old", "old"}, &shrunk);
  AddApp("stuck", {"old", "old"}, 1);
  Fail("evict stuck", {Error{ErrorCode::kForbidden, "a webhook says no"}});
  Lead();
  Pass(4min);
  EXPECT_THAT(Calls("evict stuck"), Not(IsEmpty()));
  EXPECT_THAT(Calls("evict grows"), IsEmpty());
  EXPECT_EQ(FleetCost(), 4) << Told();
  wiring_.fault = {};
  PassRemoving(30min);
  EXPECT_EQ(FleetCost(), 3) << Told();
}

TEST_F(Payoff, ReplicasFromSeveralNodesOfOneZoneGiveUpWhatTheyGainedToGoBack) {
  Sell({{2, 9}, {6, 3}, {8, 4}});
  for (const char* name : {"a", "b"}) model_.AddNode(name, 8, InPool(8));
  model_.AddNode("c", 2, InPool(2));
  model_.EditNode("c",
                  [](auto& node) { node.annotations.Set("karpenter.sh/do-not-disrupt", "true"); });
  const Selector bought = Selector::Of({{std::string(engine::kInstanceTypeLabel), "m.6"}});
  engine::PodShape shape = {.scheduler_name = "stowage"};
  shape.preferred_nodes = {{50, {.labels = bought}}};
  AddApp("web", {"a", "b", "c"}, 2, shape);
  policy_.removal_timeout = 5min;
  Lead();
  Pass(3min);
  ASSERT_THAT(NodesIn("Drained"), SizeIs(2));
  Pass(7min);
  EXPECT_EQ(FleetCost(), 17) << Told();
  EXPECT_THAT(NodesOf("web"), ElementsAre("a", "a", "c"));
}

TEST_F(Payoff, TheMarkSaysWhereAnyPodThatMayLandOnTheNodeComesFrom) {
  Sell({{3, 1}, {8, 4}});
  model_.AddNode("old", 8, InPool(8));
  AddApp("api", {"old", "old"}, 3);
  AddApp("web", {"old", "old"}, 1);
  Lead();
  Pass(10s);
  ASSERT_THAT(MarkedClaims(), Not(IsEmpty()));
  for (const engine::NodeClaim& claim : MarkedClaims())
    EXPECT_THAT(ParsePurchaseMark(*claim.annotations.Get(kPurchaseAnnotation)).replaces["old"],
                SizeIs(2));
}

}  // namespace
}  // namespace stowage::consolidator
