#include "unit/consolidator/rig.h"

namespace stowage::consolidator {
namespace {

/// A lone replica is in mid-surge from "source" to "target", and "empty" is drained.
class Brake : public Rig {
 protected:
  Brake() {
    AddLastingNode("target");
    AddNode("source");
    AddNode("empty");
    AddApp("web", {"source"});
    policy_.singletons = Handling::kSurge;
    policy_.soak = 1h;
    Lead();
    Pass(20s);
    EXPECT_EQ(model_.ReadyPodsOf("web"), 2);
    EXPECT_EQ(Reported().leftovers, 3);
    EXPECT_EQ(Reported().activity.reason, "Draining");
  }

  void SetPause(std::optional<Pause> pause) {
    wiring_.pause = pause;
    process_->ReadStatusLease();
  }
  void ExpectNothingLeft() {
    EXPECT_THAT(NodesIn(""), SizeIs(3));
    EXPECT_TRUE(model_.IsWhole(model_.apps.at("web")));
    EXPECT_THAT(NodesOf("web"), ElementsAre("source"));
    EXPECT_EQ(Reported().leftovers, 0);
  }
};

TEST_F(Brake, APauseUndoesAllAndOutlivesTheLeader) {
  SetPause(Pause{timeline_.wall()});
  Pass(5s);
  ExpectNothingLeft();
  Lead();
  Pass(1h);
  ExpectNothingLeft();
  EXPECT_EQ(Reported().activity.reason, "Paused");
  EXPECT_EQ(Reported().paused_since, wiring_.pause->since);
  EXPECT_THAT(process_->RenderMetrics(), HasSubstr("consolidation_paused 1\n"));
  SetPause({});
  Pass(20s);
  EXPECT_EQ(StateOf("source"), "Draining");
}

TEST_F(Brake, APauseEndsAtItsTime) {
  SetPause(Pause{timeline_.wall(), timeline_.wall() + 10min});
  Pass(599s);
  ExpectNothingLeft();
  Pass(5s);
  EXPECT_EQ(StateOf("source"), "Draining");
}

TEST_F(Brake, ALeaderThatStartsInObserveUndoesAll) {
  policy_.mode = moves::Policy::Mode::kObserve;
  Lead();
  Pass(5s);
  ExpectNothingLeft();
  EXPECT_EQ(Reported().activity.reason, "Observe");
}

TEST_F(Brake, ARefusedUndoIsToldUntilItWorks) {
  Fail("", {Error{ErrorCode::kForbidden, "no right"}});
  SetPause(Pause{timeline_.wall()});
  Pass(5min);
  EXPECT_EQ(Reported().activity.reason, "Undoing");
  EXPECT_THAT(Reported().refusals,
              ElementsAre(Summary::Refusal{"Node empty", "taking the taint off: no right"},
                          Summary::Refusal{"Node source", "taking the taint off: no right"},
                          Summary::Refusal{"Pod default/web-0",
                                           "giving the pod back to its ReplicaSet: no right"}));
  EXPECT_THAT(Events(), testing::IsSupersetOf(
                            {"source UndoRefused", "web-0 UndoRefused", "web PodUndoRefused"}));
  EXPECT_THAT(process_->RenderMetrics(), HasSubstr("refused_undos 3\n"));
  wiring_.fault = {};
  Pass(15s);
  ExpectNothingLeft();
  EXPECT_THAT(Reported().refusals, IsEmpty());
  EXPECT_THAT(process_->RenderMetrics(), HasSubstr("refused_undos 0\n"));
}

using Stopping = Rig;

TEST_F(Stopping, APurchaseIsDeletedAtWhateverStageAndWhoeverLeads) {
  Sell({{2, 0.8}, {16, 8}});
  model_.AddNode("dear", 16, InPool(16));
  AddApp("web", {"dear"});
  policy_.singletons = Handling::kSurge;
  policy_.soak = 1h;
  for (const Duration wait : {10s, 50s}) {
    wiring_.pause.reset();
    Lead();
    Pass(wait);
    ASSERT_THAT(MarkedClaims(), SizeIs(1));
    wiring_.pause = Pause{timeline_.wall()};
    Lead();
    Pass(2min);
    EXPECT_TRUE(model_.cluster.table<engine::NodeClaim>().empty()) << FormatDuration(wait);
    EXPECT_THAT(NodesIn(""), ElementsAre("dear"));
    EXPECT_EQ(Reported().leftovers, 0);
    EXPECT_NEAR(Reported().hourly_saving, 0, 1e-9);
  }
}

/// The pods of "web" can go from "source" to "target". It is Monday, 12:00 UTC.
class Reporting : public Rig {
 protected:
  Reporting() {
    AddLastingNode("target");
    AddNode("source");
    AddApp("web", {"source", "source"});
  }

  std::string Why(Duration after = 5s) {
    Lead();
    Pass(after);
    return Reported().activity.reason + ": " + Reported().activity.message;
  }
};

TEST_F(Reporting, SaysWhyNothingHappens) {
  policy_.consolidate_after = 30min;
  EXPECT_THAT(Why(),
              HasSubstr("1 node can go, once `consolidateAfter` has passed at 2026-03-02T12:30"));
  policy_.consolidate_after = 0s;
  policy_.budgets = {{.nodes = {0}}};
  EXPECT_THAT(Why(), HasSubstr("the policy has a budget of 0 nodes"));
  policy_.budgets = {{.nodes = {0}, .window = {"0 13 * * mon", 1h, "Europe/Berlin"}}};
  EXPECT_EQ(Why(), "NodeBudget: 1 node could go, but a budget of 0 is in force.");
  wiring_.fresh = false;
  EXPECT_THAT(Why(), HasSubstr("StaleView"));
  wiring_.fresh = true;
  policy_.budgets[0].window.time_zone = "";
  EXPECT_EQ(Why(1min), "AwaitingRemoval: It waits for the removal of 1 drained node.");
}

TEST_F(Reporting, TheWorkloadIsToldOfItsPodsMoves) {
  Why(1min);
  const auto told = std::ranges::find(wiring_.events, "PodEvicted", &Event::reason);
  ASSERT_NE(told, wiring_.events.end());
  EXPECT_EQ(told->regarding.kind + ' ' + told->regarding.name, "Deployment web");
  EXPECT_THAT(told->note, HasSubstr("web-0: Evicted to free node source"));
  EXPECT_EQ(std::ranges::count(Events(), "web PodMoved"), 2);
}

TEST_F(Reporting, ANewLeaderWatchesTheReplacementsOfADrainThatHasEnded) {
  Why(1min);
  model_.RemoveNode("source");
  process_.reset();
  model_.Crash("web-3");
  Why();
  EXPECT_THAT(Events(),
              testing::IsSupersetOf({"web-3 ReplacementFailed", "web PodReplacementFailed"}));
}

TEST_F(Reporting, ButNoLongerThanTheOldOneWouldHave) {
  Why(8min);
  Why(3min);
  model_.Crash("web-3");
  Pass(5s);
  EXPECT_THAT(Events(), Not(Contains("web-3 ReplacementFailed")));
}

}  // namespace
}  // namespace stowage::consolidator
