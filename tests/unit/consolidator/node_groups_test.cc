// Buying through Cluster Autoscaler.

#include "unit/consolidator/purchase_rig.h"

namespace stowage::consolidator {
namespace {

/// The group of the cheap type has one node, which is full.
class Groups : public Purchases {
 protected:
  void AddGroups(int dear_nodes) {
    AddDearNodes(dear_nodes);
    model_.AddNode("cheap", 6, InPool(6));
    AddApp("settled", {"cheap", "cheap"}, 3);
    SellFromGroups();
  }
};

TEST_F(Groups, APlaceholderGrowsTheCheaperOneAndNothingIsLeftOfItOnceTheOldNodeHasGone) {
  AddGroups(2);
  Lead();
  Pass(10s);
  EXPECT_THAT(Calls(), ElementsAre("buy m.6", "buy m.6"));
  Pass(2min);
  EXPECT_THAT(MarkedNodes(), SizeIs(2));
  PassRemoving(1min);
  EXPECT_EQ(FleetCost(), 3);
  EXPECT_THAT(MarkedNodes(), IsEmpty());
  EXPECT_EQ(model_.cluster.pod_count(), 6);
  EXPECT_THAT(wiring_.marked_unschedulable, IsEmpty());
}

TEST_F(Groups, ANodeGoesToThePurchaseThatWasPlannedForItsZone) {
  const auto in = [](int cpus, const std::string& zone) {
    return InPool(cpus, {{"kubernetes.io/arch", "amd64"}, {"topology.kubernetes.io/zone", zone}});
  };
  for (const std::string first : {"zone-0", "zone-1"}) {
    Bench bench;
    bench.Sell({{6, 1}, {8, 4}});
    for (const std::string zone : {"zone-0", "zone-1"}) {
      bench.model_.AddNode("dear-" + zone, 8, in(8, zone));
      bench.model_.AddNode("cheap-" + zone, 6, in(6, zone));
      for (const std::string& node : {"dear-" + zone, "cheap-" + zone}) {
        bench.model_.AddApp({.name = node,
                             .shape = {.scheduler_name = "stowage",
                                       .requests = {{"cpu", 3000}},
                                       .node_selector = {{"topology.kubernetes.io/zone", zone}}}},
                            {node, node});
      }
    }
    bench.SellFromGroups();
    bench.model_.launch = [](auto&) { return Launch::kHangs; };
    bench.Lead();
    bench.Pass(10s);
    ASSERT_THAT(bench.Calls("buy"), SizeIs(2));
    bench.model_.AddNode("new", 6, bench.model_.FindNode("cheap-" + first)->labels);
    bench.Pass(2s);
    const auto mark = bench.model_.FindNode("new")->annotations.Get(kPurchaseAnnotation);
    EXPECT_EQ(ParsePurchaseMark(mark.value_or("")).offering.zone, first);
  }
}

TEST_F(Groups, NoneGrowsBeyondItsMaximum) {
  AddGroups(3);
  model_.SetObject(engine::AutoscalerStatus{
      {"kube-system", "cluster-autoscaler-status"},
      {{"m.6-on-demand-amd64", 0, 2, 1}, {"m.8-on-demand-amd64", 0, 9, 3}}});
  Lead();
  PassRemoving(10min);
  EXPECT_THAT(Calls("buy"), SizeIs(1));
  EXPECT_EQ(FleetCost(), 10);
}

TEST_F(Groups, ALeaderMayDieAtAnyMoment) {
  AddGroups(1);
  for (int second = 0; second < 60; second += 3) {
    Lead();
    Pass(3s);
  }
  PassRemoving(5min);
  EXPECT_THAT(Calls("buy"), SizeIs(1));
  EXPECT_EQ(FleetCost(), 2) << Told();
  EXPECT_THAT(MarkedNodes(), IsEmpty());
}

TEST_F(Groups, APlaceholderForWhichNoNodeComesIsDeleted) {
  AddGroups(1);
  LetLaunches(Launch::kHangs);
  Lead();
  Pass(16min);
  EXPECT_THAT(Calls(), ElementsAre("buy m.6", "discard"));
  EXPECT_EQ(model_.cluster.pod_count(), 4);
}

TEST_F(Groups, ASwapIsTakenBackWhereTheOldGroupDoesNotShrink) {
  AddGroups(1);
  policy_.removal_timeout = 5min;
  Lead();
  EXPECT_EQ(PassRemoving(10min, "stowage-"), 6);
  EXPECT_EQ(FleetCost(), 5) << Told();
  EXPECT_THAT(NodesOf("app0"), ElementsAre("dear-0", "dear-0"));
}

TEST_F(Groups, NoDrainFillsANodeThatWasTooDearAndThatNothingRemoves) {
  Sell({{16, 8}});
  AddGroups(1);
  model_.other_cpus = 16;
  LetLaunches(Launch::kOtherType);
  policy_.removal_timeout = 1min;
  Lead();
  Pass(6min);
  ASSERT_EQ(FleetCost(), 13) << Told();
  EXPECT_THAT(Calls("evict"), IsEmpty());
}

TEST_F(Groups, ANodeThatIsNoLongerWantedWhenItComesIsLetGo) {
  AddGroups(1);
  Lead();
  Pass(5s);
  model_.EditNode("dear-0",
                  [](auto& node) { node.annotations.Set("karpenter.sh/do-not-disrupt", "true"); });
  EXPECT_EQ(PassRemoving(5min), 6);
  EXPECT_EQ(FleetCost(), 5);
  EXPECT_THAT(Calls("evict"), IsEmpty());
}

}  // namespace
}  // namespace stowage::consolidator
