#include <memory>
#include <optional>
#include <string>

#include "unit/consolidator/rig.h"

namespace stowage::consolidator {
namespace {

/// Both replicas of one app are to go from "source" to "target".
class OneDrain : public Rig {
 protected:
  OneDrain() {
    AddLastingNode("target");
    AddNode("source");
    AddApp("web", {"source", "source"});
  }
};

TEST_F(OneDrain, HoldsTaintsSettlesReadsAgainAndEvictsInTurn) {
  Lead();
  Pass(1s);
  EXPECT_EQ(process_->Placeholders(), 1);
  EXPECT_THAT(Calls(), ElementsAre("mark source Draining"));
  Pass(5s);
  EXPECT_THAT(Calls("evict"), ElementsAre("evict web-0"));
  Pass(10s);
  EXPECT_THAT(Calls(), ElementsAre("mark source Draining", "list source", "evict web-0",
                                   "evict web-1", "list source", "mark source Drained"));
  EXPECT_EQ(process_->Placeholders(), 0);
}

TEST_F(OneDrain, WaitsForBindsInFlight) {
  wiring_.binds_in_flight = true;
  Lead();
  Pass(20s);
  EXPECT_THAT(Calls(), ElementsAre("mark source Draining"));
  wiring_.binds_in_flight = false;
  Pass(20s);
  EXPECT_EQ(StateOf("source"), "Drained");
}

TEST_F(OneDrain, IsUndoneIfTheServerHasAPodThatTheWatchLacks) {
  wiring_.unwatched_pods = {{"default", "unseen", "unseen"}};
  Lead();
  Pass(40s);
  EXPECT_EQ(StateOf("source"), "Returned: StaleView");
  EXPECT_THAT(Calls("evict"), IsEmpty());
  EXPECT_EQ(process_->Placeholders(), 0);
}

TEST_F(OneDrain, PausesWhileTheWatchesAreInDoubtAndIsUndoneIfTheyStaySo) {
  policy_.spread = Handling::kEvict;
  Lead();
  Pass(3s);
  wiring_.fresh = false;
  Pass(9s);
  EXPECT_EQ(StateOf("source"), "Draining");
  Pass(3s);
  EXPECT_EQ(StateOf("source"), "Returned: StaleView");
  EXPECT_THAT(Calls("evict"), SizeIs(1));

  wiring_.fresh = true;
  Pass(2min);
  EXPECT_EQ(StateOf("source"), "Drained");
}

TEST_F(OneDrain, BacksOffLongerAfterEachFailureWhoeverLeads) {
  Fail("evict", {Error{ErrorCode::kForbidden, "injected"}});
  for (const Duration backoff : {5min, 10min, 20min}) {
    Lead();
    Pass(5s);
    ASSERT_EQ(StateOf("source"), "Returned: EvictionRefused");
    EXPECT_EQ(MarkOn("source").retry_after - MarkOn("source").since, backoff);
    const std::size_t calls = Calls().size();
    Lead();
    Pass(backoff - 5s);
    EXPECT_THAT(Calls(), SizeIs(calls));
    Pass(5s);
  }
}

TEST_F(OneDrain, KeepsTryingToTakeTheTaintOff) {
  policy_.replacement_timeout = 10s;
  model_.apps.at("web").pods_start = false;
  Fail("mark source Returned", {Error{ErrorCode::kThrottled, "injected"}});
  Lead();
  Pass(1min);
  EXPECT_EQ(StateOf("source"), "Draining");
  wiring_.fault = {};
  Pass(11s);
  EXPECT_EQ(StateOf("source"), "Returned: ReplacementTimeout");
  EXPECT_THAT(Calls("evict"), SizeIs(1));
  EXPECT_THAT(process_->RenderMetrics(),
              HasSubstr("abandoned_drains_total{reason=\"ReplacementTimeout\"} 1\n"));
}

TEST_F(OneDrain, GivesUpOnANodeThatItMayNotWrite) {
  policy_.interval = 1s;
  Fail("mark", {Error{ErrorCode::kForbidden, "injected"}});
  Lead();
  Pass(25s);
  EXPECT_THAT(Calls(), ElementsAre("mark source Draining", "mark source Returned: WriteFailed"));
}

TEST_F(OneDrain, AnEvictionWhoseAnswerIsLostKeepsItsPlace) {
  AddLastingNode("elsewhere", 2);
  Fail("evict", {Error{ErrorCode::kUnavailable, "injected"}, 50s});
  Lead();
  Pass(40s);
  EXPECT_EQ(StateOf("source"), "Returned: EvictionFailed");
  EXPECT_EQ(process_->Placeholders(), 1);
  Pass(2min);
  EXPECT_THAT(Calls("evict web-1"), IsEmpty());
  EXPECT_EQ(process_->Placeholders(), 0);
}

TEST_F(OneDrain, AStageIsStoredBeforeItsEffect) {
  wiring_.fault = [&](std::string_view call) {
    if (call.starts_with("evict")) {
      EXPECT_EQ(MarkOn("source").moves.at(0).stage, MoveStage::kEvicting);
      EXPECT_EQ("evict " + MarkOn("source").moves.at(0).pod.name, call);
    }
    return Fault();
  };
  Lead();
  Pass(20s);
  EXPECT_THAT(Calls("evict"), SizeIs(2));
}

TEST_F(OneDrain, WaitsForMinReadySeconds) {
  model_.apps.at("web").min_ready = 30s;
  Pass(1s);
  Lead();
  Pass(36s);
  EXPECT_THAT(Calls("evict"), SizeIs(1));
  Pass(3s);
  EXPECT_THAT(Calls("evict"), SizeIs(2));
}

TEST_F(OneDrain, TimeoutsDoNotFollowTheWallClock) {
  Lead();
  Pass(3s);
  timeline_.origin += 1h;
  Pass(20s);
  EXPECT_EQ(StateOf("source"), "Drained");
  timeline_.origin += 1h;
  Pass(20s);
  EXPECT_EQ(StateOf("source"), "Drained");
  timeline_.origin -= 10h;
  Pass(30min);
  EXPECT_EQ(StateOf("source"), "Returned: RemovalTimeout");
}

TEST_F(OneDrain, ABudgetOfNoEmptyNodesDoesNotBringBackTheNodeThatItEmptied) {
  policy_.budgets.push_back({.nodes = {0}, .covers_underused = false});
  policy_.removal = moves::Policy::Removal::kDeleteNode;
  AddNode("empty", 1);
  model_.EditNode("empty", [](engine::Node& node) { node.unschedulable = true; });
  Lead();
  Pass(1min);
  EXPECT_THAT(Calls("delete"), ElementsAre("delete source"));
  EXPECT_EQ(StateOf("empty"), "");
}

TEST_F(OneDrain, ANodeThatIsTakenTheMomentThatItIsEmptyCountsAsSaved) {
  Lead();
  while (Calls("evict").size() < 2) Pass(10ms);
  Pass(15ms);
  model_.EditNode("source", [](auto& node) { node.taints.push_back({"karpenter.sh/disrupted"}); });
  Pass(2s);
  model_.RemoveNode("source");
  Pass(10s);
  EXPECT_THAT(process_->RenderMetrics(), HasSubstr("removed_nodes_total 1\n"));
  EXPECT_THAT(process_->RenderMetrics(), Not(HasSubstr("abandoned")));
}

TEST_F(OneDrain, ANodeWithoutKarpentersFinalizerIsNotDeleted) {
  policy_.removal = moves::Policy::Removal::kDeleteNode;
  model_.EditNode("source", [](engine::Node& node) { node.finalizers = {}; });
  Lead();
  Pass(1min);
  EXPECT_THAT(Calls("delete"), IsEmpty());
  EXPECT_THAT(Events(), Contains("source NotDeleted").Times(1));
}

TEST_F(OneDrain, ARefusedEvictionIsTriedAgainUntilTheTimeout) {
  policy_.replacement_timeout = 20s;
  Fail("evict", {Error{ErrorCode::kThrottled, "injected"}});
  Lead();
  Pass(30s);
  EXPECT_EQ(StateOf("source"), "Returned: EvictionRefused");
  EXPECT_THAT(Calls("evict web-0"), SizeIs(11));
  EXPECT_THAT(Calls("evict web-1"), IsEmpty());
  EXPECT_EQ(process_->Placeholders(), 0);
}

TEST_F(OneDrain, WaitsForABudgetToRecover) {
  SetBudget("web", 1);
  Lead();
  Pass(3s);
  SetBudget("web", 0);
  Pass(1min);
  EXPECT_THAT(Calls("evict"), SizeIs(1));
  SetBudget("web", 1);
  Pass(10s);
  EXPECT_EQ(StateOf("source"), "Drained");
}

TEST_F(OneDrain, TheNextLeaderWaitsForTheReplacementThatTheLastOneAwaited) {
  model_.start_time = 1min;
  Lead();
  Pass(3s);
  Lead();
  Pass(50s);
  EXPECT_THAT(Calls("evict"), SizeIs(1));
  Pass(90s);
  EXPECT_EQ(StateOf("source"), "Drained");
  EXPECT_THAT(Calls("evict"), SizeIs(2));
}

TEST_F(OneDrain, StopsWhenAPodOnTheNodeOptsOut) {
  AddApp("api", {"source", "source"});
  Lead();
  Pass(3s);
  model_.EditPod("api-1", [](engine::Pod& pod) {
    auto traits = std::make_shared<engine::PodTraits>(*pod.traits);
    traits->annotations.Set("karpenter.sh/do-not-disrupt", "true");
    pod.traits = traits;
  });
  Pass(20s);
  EXPECT_EQ(StateOf("source"), "Returned: PodOptOut");
  EXPECT_THAT(Calls("evict"), UnorderedElementsAre("evict web-0", "evict api-0"));
}

TEST_F(OneDrain, StopsWhenAnAutoscalerTakesItsDestination) {
  Lead();
  Pass(1s);
  model_.EditNode("target",
                  [](auto& node) { node.taints.push_back({"ToBeDeletedByClusterAutoscaler"}); });
  Pass(10s);
  EXPECT_EQ(StateOf("source"), "Returned: NoRoom");
  EXPECT_THAT(Calls("evict"), IsEmpty());
}

TEST_F(OneDrain, StopsWhenSomeoneRemovesItsMarks) {
  Lead();
  Pass(3s);
  model_.EditNode("source", [](engine::Node& node) { node.taints = {}, node.annotations = {}; });
  Pass(4min);
  EXPECT_THAT(Calls(), ElementsAre("mark source Draining", "list source", "evict web-0"));
}

TEST_F(OneDrain, IsUndoneWhenThePolicyTurnsToObserving) {
  Lead();
  Pass(3s);
  policy_.mode = moves::Policy::Mode::kObserve;
  process_->SetPolicy();
  Pass(3min);
  EXPECT_EQ(StateOf("source"), "");
  EXPECT_THAT(Calls("evict"), SizeIs(1));
}

TEST_F(OneDrain, IsNotDrainedWhileAPodTerminates) {
  model_.stop_time = 1min;
  Lead();
  Pass(1min);
  EXPECT_EQ(StateOf("source"), "Draining");
  Pass(15s);
  EXPECT_EQ(StateOf("source"), "Drained");
}

TEST_F(OneDrain, ANodeThatNothingRemovesReturnsOnTimeWhoeverLeads) {
  policy_.removal_timeout = 6min;
  Lead();
  Pass(4min);
  Lead();
  Pass(2min);
  EXPECT_EQ(StateOf("source"), "Drained");
  Pass(20s);
  EXPECT_EQ(StateOf("source"), "Returned: RemovalTimeout");
  EXPECT_EQ(MarkOn("source").retry_after - MarkOn("source").since, 6min);
}

TEST_F(OneDrain, DrainedAndRemovedAreReportedApart) {
  policy_.removal_timeout = 1min;
  Lead();
  Pass(20s);
  model_.EditNode("source",
                  [](auto& node) { node.taints.push_back({"ToBeDeletedByClusterAutoscaler"}); });
  Pass(2min);
  EXPECT_THAT(process_->RenderMetrics(), HasSubstr("_nodes{state=\"drained\"} 1\n"));
  EXPECT_THAT(process_->RenderMetrics(), HasSubstr("removed_nodes_total 0\n"));
  model_.RemoveNode("source");
  Pass(2s);
  EXPECT_THAT(process_->RenderMetrics(), HasSubstr("_nodes{state=\"drained\"} 0\n"));
  EXPECT_THAT(process_->RenderMetrics(), HasSubstr("removed_nodes_total 1\n"));
  EXPECT_EQ(wiring_.events.back().reason, "Removed");
}

TEST_F(OneDrain, AMarkThatCannotBeReadIsLookedAtAfresh) {
  for (const char* name : {"source", "target"}) {
    model_.EditNode(name, [](engine::Node& node) {
      node.taints.push_back({std::string(moves::kDrainTaint)});
      node.annotations.Set(std::string(kDrainAnnotation), "nonsense");
    });
  }
  Lead();
  Pass(30s);
  EXPECT_EQ(StateOf("target"), "");
  EXPECT_EQ(StateOf("source"), "Drained");
}

}  // namespace
}  // namespace stowage::consolidator
