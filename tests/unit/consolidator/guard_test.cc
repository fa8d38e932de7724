#include "unit/consolidator/compelled_rig.h"

namespace stowage::consolidator {
namespace {

class Guard : public ::testing::Test, protected LoneServer {
 protected:
  Guard() { policy_.guard_evictions = true; }

  /// Whether a new process would hold the pod's eviction.
  bool WouldHold(const std::string& pod, const std::string& user = "admin") {
    Lead();
    return process_->Guards({PodName::Of(*model_.FindPod(pod)), user});
  }
};

TEST_F(Guard, FinishesTheMoveForAToolThatAsksOnlyOnce) {
  Lead();
  EXPECT_FALSE(user_.Evict("web-0"));
  PassServing(9s);
  EXPECT_THAT(Calls("evict"), IsEmpty()) << "the replacement has yet to soak";
  PassServing(5s);
  EXPECT_EQ(model_.FindPod("web-0"), nullptr);
  EXPECT_TRUE(model_.IsWhole(web()));
  EXPECT_EQ(user_.Leftover(), "");
}

TEST_F(Guard, HoldsOnlyTheLastOfReplicasThatAreEvictedAtOnce) {
  AddApp("all", {"source", "source", "source"}, 1, {});
  AddApp("spread", {"source", "target"}, 1, {});
  Lead();
  user_.KubectlDrain("source");
  PassServing(20s);
  EXPECT_TRUE(user_.IsEmptyNode("source"));
  EXPECT_THAT(Calls("detach"), SizeIs(2));
}

TEST_F(Guard, ReplicasOfTheWebhookAgreeOnWhichPodOfADrainedNodeIsHeld) {
  AddApp("pair", {"source", "source"}, 1, {});
  EXPECT_FALSE(WouldHold("pair-0"));
  model_.EditNode("source", [](engine::Node& node) { node.unschedulable = true; });
  EXPECT_FALSE(WouldHold("pair-1"));
  EXPECT_TRUE(WouldHold("pair-0"));
}

TEST_F(Guard, WaitsForANewNodeIfThereIsNoRoom) {
  model_.RemoveNode("target");
  Lead();
  user_.KubectlDrain("source");
  PassServing(30s);
  AddNode("new");
  PassServing(15s);
  EXPECT_THAT(NodesOf("web"), ElementsAre("new"));
}

TEST_F(Guard, StowagesOwnReplacementWithNoRoomIsShownToTheAutoscaler) {
  model_.RemoveNode("target");
  AddApp("own", {"source"});
  Lead();
  user_.KubectlDrain("source");
  PassServing(5s);
  EXPECT_THAT(wiring_.marked_unschedulable, ElementsAre("own-1"));
}

TEST_F(Guard, LetsGoInTimeThoughNoSurgeEverBegins) {
  Fail("", {Error{ErrorCode::kUnavailable, "no answer"}});
  Lead();
  user_.KubectlDrain("source");
  PassServing(policy_.replacement_timeout + policy_.soak - 1s);
  Pass(8s);
  EXPECT_TRUE(user_.IsEmptyNode("source"));
}

TEST_F(Guard, LetsGoOnceTheReplacementHasFailedAndGuardsAnewMuchLater) {
  web().pods_last = false;
  Lead();
  EXPECT_FALSE(user_.Evict("web-0"));
  PassServing(15s);
  EXPECT_TRUE(model_.IsWhole(web()));
  EXPECT_FALSE(WouldHold("web-0"));
  PassServing(11min);
  EXPECT_THAT(Calls("detach"), SizeIs(1));
  EXPECT_FALSE(model_.FindPod("web-0")->traits->annotations.Get(kGuardAnnotation));
  EXPECT_TRUE(WouldHold("web-0"));
}

TEST_F(Guard, OtherWorkloadsFailuresDoNotCallItsSurgeOff) {
  policy_.soak = 20s;
  Lead();
  for (const char* app : {"bad", "worse"}) AddApp(app, {"source"}, 1, {}).pods_last = false;
  Pass(1s);
  for (const char* pod : {"web-0", "bad-0", "worse-0"}) EXPECT_FALSE(user_.Evict(pod));
  PassServing(30s);
  EXPECT_THAT(Events(), Contains(HasSubstr("ConsolidationHalted")));
  EXPECT_EQ(model_.FindPod("web-0"), nullptr);
}

TEST_F(Guard, StandsAsideForPodsThatItCannotSurgeOrMustLeaveAlone) {
  AddApp("exclusive", {"source"}, 1, {}).may_surge = false;
  model_.AddApp({.name = "db", .kind = App::Kind::kStatefulSet}, {"source"});
  AddApp("down", {"source"}, 1, {});
  model_.EditPod("down-0", [](engine::Pod& pod) { pod.ready = false; });
  Pass(1s);
  for (const char* pod : {"exclusive-0", "db-0", "down-0"}) EXPECT_FALSE(WouldHold(pod)) << pod;
  policy_.excluded_namespaces = {"default"};
  EXPECT_FALSE(WouldHold("web-0"));
  policy_.excluded_namespaces.clear();
  policy_.mode = moves::Policy::Mode::kObserve;
  EXPECT_FALSE(WouldHold("web-0"));
  policy_.mode = moves::Policy::Mode::kEnforce;
  wiring_.fresh = false;
  EXPECT_FALSE(WouldHold("web-0"));
  wiring_.fresh = true;
  EXPECT_TRUE(WouldHold("web-0"));
}

TEST_F(Guard, StandsAsideForAPodThatNamesTheNodeWhichIsDrained) {
  App tied = {.name = "tied"};
  tied.shape.node_selector.Set(std::string(engine::kHostnameLabel), "source");
  model_.AddApp(tied, {"source"});
  EXPECT_TRUE(WouldHold("tied-0")) << "a replacement can start beside it";
  model_.EditNode("source", [](engine::Node& node) { node.taints = {{"karpenter.sh/disrupted"}}; });
  EXPECT_FALSE(WouldHold("tied-0"));
  EXPECT_TRUE(WouldHold("web-0"));
}

TEST_F(Guard, StandsAsideForASpotNodeOnlyWhenItIsAboutToVanish) {
  const auto taint = [&](const char* key) {
    model_.EditNode("source", [&](engine::Node& node) {
      node.labels.Set("karpenter.sh/capacity-type", "spot");
      node.taints = {{key}};
    });
  };
  taint("maintenance");
  EXPECT_TRUE(WouldHold("web-0"));
  EXPECT_FALSE(
      WouldHold("web-0", "system:serviceaccount:kube-system:aws-node-termination-handler"));
  taint("aws-node-termination-handler/spot-itn");
  EXPECT_FALSE(WouldHold("web-0"));
  taint("karpenter.sh/disrupted");
  EXPECT_FALSE(WouldHold("web-0"));
  model_.SetObject(engine::NodeClaim{.id = {"", "c"}, .node_name = "source", .disrupted = true});
  EXPECT_TRUE(WouldHold("web-0"));
}

TEST(KilledGuard, AtAnyStageTheNextLeaderFinishesOrWithNoneTheDrainDoes) {
  int stages = 0;
  for (bool killed = true; killed && !HasFailure(); ++stages) {
    for (const bool successor : {true, false}) {
      SCOPED_TRACE(fmt::format("after {} events, successor: {}", stages, successor));
      LoneServer bench;
      bench.policy_.guard_evictions = true;
      bench.Lead();
      bench.user_.KubectlDrain("source");
      killed = bench.user_.PassEvents(stages, bench.Serving());
      if (successor) {
        bench.Lead();
        bench.PassServing(20s);
        EXPECT_EQ(bench.user_.Leftover(), "");
      } else {
        bench.process_.reset();
        bench.Pass(12s);
      }
      EXPECT_TRUE(bench.user_.IsEmptyNode("source"));
      EXPECT_TRUE(bench.model_.IsWhole(bench.web()));
      EXPECT_EQ(bench.web().made, 2);
    }
  }
  EXPECT_GT(stages, 10);
}

TEST(DriftRepair, BuysANodeThatSavesNothing) {
  Bench bench;
  bench.Sell({{8, 4}});
  bench.model_.AddNode("old", 8, Bench::InPool(8));
  bench.AddApp("web", {"old"}, 6);
  bench.policy_.singletons = Handling::kSurge;
  bench.policy_.consolidate_after = 1h;
  bench.policy_.repairs = {{"Drift"}};
  bench.model_.SetObject(engine::NodeClaim{
      .id = {"", "c"}, .node_name = "old", .launched = true, .initialized = true, .drifted = true});
  bench.Lead();
  bench.Pass(2min);
  EXPECT_THAT(bench.Calls("buy"), ElementsAre("buy m.8"));
  EXPECT_EQ(bench.StateOf("old"), "Drained");
}

TEST(DriftRepair, AtAnyStageTheNextLeaderEmptiesTheDriftedNodeAndNoOther) {
  int stages = 0;
  for (bool killed = true; killed && !HasFailure(); ++stages) {
    SCOPED_TRACE(stages);
    LoneServer bench;
    bench.AddNode("idle");
    bench.policy_.singletons = Handling::kSurge;
    bench.policy_.repairs = {{"Drift"}};
    bench.model_.SetObject(
        engine::NodeClaim{.id = {"", "c"}, .node_name = "source", .drifted = true});
    bench.Lead();
    killed = bench.user_.PassEvents(stages, bench.Serving());
    bench.Lead();
    bench.PassServing(30s);
    EXPECT_THAT(bench.NodesIn("Drained"), ElementsAre("source"));
  }
  EXPECT_GT(stages, 10);
}

}  // namespace
}  // namespace stowage::consolidator
