#include <algorithm>
#include <string>

#include "support/results.h"
#include "unit/consolidator/rig.h"

namespace stowage::consolidator {
namespace {

/// Nodes "a" to "d" each hold one pod of an app of that name, whose other pod is on "target".
class FourSources : public Rig {
 protected:
  void Populate(const std::string& scheduler = "stowage") {
    policy_.spread = Handling::kEvict;
    AddLastingNode("target", 16);
    for (const char* name : {"a", "b", "c", "d"}) {
      AddNode(name);
      AddApp(name, {name, "target"}, 1, {.scheduler_name = scheduler});
    }
  }
};

TEST_F(FourSources, ANodeMustStayRemovableForConsolidateAfter) {
  Populate();
  policy_.consolidate_after = 5min;
  Lead();
  Pass(150s);
  model_.EditNode("a",
                  [](auto& node) { node.annotations.Set("karpenter.sh/do-not-disrupt", "true"); });
  SetBudget("b", 0);
  Pass(1min);
  model_.EditNode("a", [](auto& node) { node.annotations = {}; });
  SetBudget("b", 1);
  Pass(80s);
  EXPECT_THAT(Calls(), IsEmpty());
  Pass(1min);
  EXPECT_THAT(NodesIn("Drained"), ElementsAre("b", "c", "d"));
  Pass(5min);
  EXPECT_THAT(NodesIn("Drained"), SizeIs(4));
}

TEST_F(FourSources, NoMoreNodesDrainAtOnceThanTheStrictestBudgetAllows) {
  Populate();
  policy_.budgets = {{.nodes = {3}}, {.nodes = {21, true}}};
  Lead();
  std::size_t most = 0;
  for (int i = 0; i < 300; ++i) {
    Pass(100ms);
    most = std::max(most, NodesIn("Draining").size());
  }
  EXPECT_EQ(most, 2);
  EXPECT_THAT(NodesIn("Drained"), SizeIs(4));
}

TEST_F(FourSources, AScheduledBudgetHoldsForItsDurationAndItsKindOfNode) {
  Populate();
  AddNode("empty");
  policy_.budgets.push_back(
      {.nodes = {0}, .window = {"0 9 * * mon", 185min}, .covers_empty = false});
  Lead();
  Pass(290s);
  EXPECT_THAT(NodesIn("Drained"), ElementsAre("empty"));
  Pass(90s);
  EXPECT_THAT(NodesIn("Drained"), SizeIs(5));
}

// The clock starts at noon on a Monday.
TEST_F(FourSources, HeadroomIsKeptWhileItsScheduleHolds) {
  Populate();
  policy_.headroom = {{1000, {"0 9 * * mon", 185min}}};
  Lead();
  Pass(290s);
  EXPECT_THAT(NodesIn("Drained"), IsEmpty());
  Pass(120s);
  EXPECT_THAT(NodesIn("Drained"), SizeIs(4));
}

TEST_F(FourSources, HeadroomThatBeginsEndsAPassThatIsUnderWay) {
  Populate();
  policy_.budgets = {{.nodes = {0}, .window = {"0 9 * * mon", 185min}}};
  policy_.headroom = {{1000, {"4 12 * * mon", 1h}}};
  Lead();
  Pass(10min);
  EXPECT_THAT(NodesIn("Drained"), IsEmpty());
}

TEST_F(FourSources, NodesAreDeletedWithinTheBudgetAndOnlyAfterAnotherLook) {
  Populate();
  Lead();
  Pass(20s);
  policy_.budgets = {{.nodes = {1}}};
  policy_.removal = moves::Policy::Removal::kDeleteNode;
  process_->SetPolicy();
  Pass(20s);
  ASSERT_THAT(Calls("delete"), ElementsAre("delete a"));
  EXPECT_EQ(Calls().rbegin()[1], "list a");
  model_.RemoveNode("a");
  Pass(20s);
  EXPECT_THAT(Calls("delete"), SizeIs(2));
}

TEST_F(FourSources, ObservingPlansOnlyAfterAChangeAndWritesNothing) {
  Populate();
  policy_.mode = moves::Policy::Mode::kObserve;
  Lead();
  Pass(5min);
  EXPECT_THAT(process_->RenderMetrics(), HasSubstr("plan_duration_seconds_count 1\n"));
  AddNode("empty");
  Pass(2min);
  EXPECT_THAT(process_->RenderMetrics(), HasSubstr("plan_duration_seconds_count 2\n"));
  EXPECT_THAT(process_->RenderMetrics(), HasSubstr("removable_nodes 5\n"));
  EXPECT_EQ(std::ranges::count(wiring_.events, "Removable", &Event::reason), 5);
  EXPECT_THAT(Calls(), IsEmpty());
}

TEST_F(FourSources, AWorkloadThatIsShortOfAReadyPodKeepsItsNode) {
  Populate();
  model_.EditPod("a-1", [](engine::Pod& pod) { pod.ready = false; });
  Lead();
  Pass(8min);
  EXPECT_THAT(Calls("mark a"), IsEmpty());
  EXPECT_THAT(NodesIn("Drained"), ElementsAre("b", "c", "d"));
  EXPECT_THAT(process_->RenderMetrics(), HasSubstr("kept_nodes{reason=\"WorkloadNotReady\"} 1\n"));
}

// descheduler#994.
TEST_F(FourSources, AllAreTaintedBeforeAnotherSchedulersPodIsEvicted) {
  Populate("default-scheduler");
  policy_.budgets = {{.nodes = {1}}};
  Lead();
  Pass(1s);
  EXPECT_THAT(NodesIn("Draining"), SizeIs(1));
  EXPECT_THAT(NodesIn("Queued"), SizeIs(3));
  EXPECT_THAT(Calls("evict"), IsEmpty());
  Pass(40s);
  EXPECT_THAT(NodesIn("Drained"), SizeIs(4));
  EXPECT_THAT(Calls("evict"), SizeIs(4));
}

TEST_F(FourSources, AnotherSchedulersPodsMoveOneByOneIfTheyHaveOneChoice) {
  Populate("default-scheduler");
  Lead();
  Pass(4s);
  EXPECT_THAT(NodesIn("Draining"), SizeIs(4));
  EXPECT_THAT(Calls("evict"), SizeIs(1));
}

TEST_F(FourSources, APassIsPlannedAgainOnlyOnceBudgetsHaveCaughtUp) {
  Populate("default-scheduler");
  AddLastingNode("elsewhere", 64);
  AddApp("web", {"a", "b", "c", "d"}, 2, {});
  SetBudget("web", 1);
  policy_.budgets = {{.nodes = {1}}};
  AddLastingNode("unforeseen", 12);
  model_.lands_on = [](const engine::Pod& /*pod*/) { return "unforeseen"; };
  Lead();
  Pass(23s);
  EXPECT_THAT(NodesIn("Queued"), SizeIs(3));
  model_.apps.at("web").max_unavailable = 1;
  model_.Nudge();
  Pass(1min);
  EXPECT_THAT(NodesIn("Drained"), SizeIs(4));
}

TEST_F(FourSources, AReplacementThatStaysPendingGetsANodeBackAndEndsThePass) {
  Populate("default-scheduler");
  policy_.budgets = {{.nodes = {2}}};
  model_.lands_on = [](const engine::Pod& /*pod*/) { return ""; };
  AddApp("filler", {"target", "target"}, 4);
  Lead();
  while (Calls("evict").empty()) Pass(10ms);
  AddApp("rival", {"target", "target"}, 2);
  Pass(25s);
  EXPECT_THAT(Calls("evict"), SizeIs(1));
  EXPECT_THAT(NodesIn("Returned: PendingPods"), SizeIs(1));
  EXPECT_THAT(NodesIn("Queued"), IsEmpty());
}

TEST_F(FourSources, AReplacementThatBouncesSetsOnlyItsWorkloadAside) {
  Populate("default-scheduler");
  model_.lands_on = [](const engine::Pod& pod) { return pod.name == "a-2" ? "a" : "target"; };
  Lead();
  Pass(4min);
  EXPECT_THAT(NodesIn("Returned: ReplacementBounced"), ElementsAre("a"));
  EXPECT_THAT(NodesIn("Drained"), SizeIs(3));
}

TEST_F(FourSources, OnlyAsManyNodesReturnAsPendingPodsNeed) {
  Populate();
  Lead();
  Pass(20s);
  AddApp("huge", {""}, 9);
  AddApp("burst", {"", "", "", ""}, 4);
  Pass(200ms);
  EXPECT_THAT(NodesIn("Returned: PendingPods"), SizeIs(1));
  Pass(20s);
  EXPECT_THAT(NodesIn("Drained"), SizeIs(3));
}

// descheduler#1461.
TEST_F(Rig, AQueuedSourceWhosePodLosesItsPlaceStays) {
  AddLastingNode("gap-1", 1);
  AddLastingNode("gap-2", 2);
  AddLastingNode("full", 5);
  AddNode("a");
  AddNode("b", 4);
  AddApp("first", {"a", "full"}, 2, {});
  AddApp("second", {"b", "full"}, 1, {});
  AddApp("filler", {"full", "full"});
  policy_.budgets = {{.nodes = {1}}};
  Lead();
  Pass(1s);
  ASSERT_EQ(StateOf("b"), "Queued");
  AddApp("rival", {"gap-1"});
  Pass(2min);
  EXPECT_EQ(StateOf("a"), "Drained");
  EXPECT_EQ(StateOf("b"), "");
  EXPECT_THAT(Calls("evict"), ElementsAre("evict first-0"));
}

TEST_F(Rig, AppsThatOneConstraintCountsTogetherMoveInTurn) {
  AddLastingNode("x");
  AddLastingNode("y");
  AddNode("source");
  engine::PodShape shunning = {.scheduler_name = "stowage"};
  shunning.anti_affinity = {
      {{Selector::Of({{"app", "db"}}), {"default"}}, std::string(engine::kHostnameLabel)}};
  policy_.spread = Handling::kEvict;
  AddApp("db", {"source", "y"});
  AddApp("web", {"source", "x"}, 1, shunning);
  Lead();
  Pass(4s);
  EXPECT_THAT(Calls("evict"), SizeIs(1));
  Pass(15s);
  EXPECT_EQ(StateOf("source"), "Drained");
}

// aws#9207.
TEST_F(Rig, SoftAntiAffinityIsPricedAndThePolicyChooses) {
  AddNode("a");
  AddNode("b");
  engine::PodShape apart = {.scheduler_name = "stowage"};
  apart.anti_affinity = {
      {{Selector::Of({{"app", "web"}}), {"default"}}, std::string(engine::kHostnameLabel), 100}};
  AddApp("web", {"a", "b"}, 1, apart);
  policy_.spread = Handling::kEvict;
  policy_.soft_anti_affinity = Handling::kKeep;
  Lead();
  Pass(1min);
  EXPECT_THAT(Calls(), IsEmpty());
  EXPECT_THAT(process_->RenderMetrics(),
              HasSubstr("blocked_hourly_cost{reason=\"SoftAntiAffinity\"} 0.25"));

  policy_.soft_anti_affinity = Handling::kEvict;
  process_->SetPolicy();
  Pass(15s);
  EXPECT_THAT(NodesIn("Drained"), SizeIs(1));
}

TEST_F(Rig, PodsThatThePolicyLeavesOutAreGatheredFromWhenItSaysSo) {
  policy_.mode = moves::Policy::Mode::kObserve;
  AddNode("full");
  AddNode("quiet");
  AddApp("large", {"full", "full"}, 2, {.scheduler_name = "stowage", .scoring_cpu = 2000});
  AddApp("small", {"quiet"});
  Lead();
  const auto place = [&](const std::string& app) {
    Pass(2s);
    AddApp(app, {""});
    Pass(10s);
    return NodesOf(app);
  };
  EXPECT_THAT(place("early"), ElementsAre("full"));
  policy_.pod_selector = test::Must(Selector::Parse("app!=team"));
  process_->SetPolicy();
  EXPECT_THAT(place("team"), ElementsAre("quiet"));
}

}  // namespace
}  // namespace stowage::consolidator
