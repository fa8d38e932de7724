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

  void Fail(const std::string& prefix, ErrorCode code) {
    fault_ = [=](std::string_view call) -> std::optional<Error> {
      if (!call.starts_with(prefix)) return std::nullopt;
      return Error{code, "injected"};
    };
  }
};

TEST_F(OneDrain, HoldsTaintsSettlesReadsAgainAndEvictsInTurn) {
  Lead();
  Pass(1s);
  EXPECT_EQ(Placeholders(), 1);
  EXPECT_THAT(Calls(), ElementsAre("mark source Draining"));
  Pass(5s);
  EXPECT_THAT(Calls("evict"), ElementsAre("evict web-0"));
  Pass(10s);
  EXPECT_THAT(Calls(), ElementsAre("mark source Draining", "list source", "evict web-0",
                                   "evict web-1", "list source", "mark source Drained"));
  EXPECT_EQ(Placeholders(), 0);
}

TEST_F(OneDrain, WaitsForBindsInFlight) {
  binds_in_flight_ = true;
  Lead();
  Pass(20s);
  EXPECT_THAT(Calls(), ElementsAre("mark source Draining"));
  binds_in_flight_ = false;
  Pass(20s);
  EXPECT_EQ(StateOf("source"), "Drained");
}

TEST_F(OneDrain, IsUndoneIfTheServerHasAPodThatTheWatchLacks) {
  unwatched_pods_ = {{"default", "unseen", "unseen"}};
  Lead();
  Pass(40s);
  EXPECT_EQ(StateOf("source"), "Returned: StaleView");
  EXPECT_THAT(Calls("evict"), IsEmpty());
  EXPECT_EQ(Placeholders(), 0);
}

TEST_F(OneDrain, PausesWhileTheWatchesAreInDoubtAndIsUndoneIfTheyStaySo) {
  Lead();
  Pass(3s);
  fresh_ = false;
  Pass(9s);
  EXPECT_EQ(StateOf("source"), "Draining");
  Pass(3s);
  EXPECT_EQ(StateOf("source"), "Returned: StaleView");
  EXPECT_THAT(Calls("evict"), SizeIs(1));

  fresh_ = true;
  Pass(2min);
  EXPECT_EQ(StateOf("source"), "Drained");
}

TEST_F(OneDrain, BacksOffLongerAfterEachFailureWhoeverLeads) {
  Fail("evict", ErrorCode::kForbidden);
  for (const Duration backoff : {30s, 60s, 120s}) {
    Lead();
    Pass(5s);
    ASSERT_EQ(StateOf("source"), "Returned: EvictionFailed");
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
  start_time_.reset();
  Fail("mark source Returned", ErrorCode::kThrottled);
  Lead();
  Pass(1min);
  EXPECT_EQ(StateOf("source"), "Draining");
  fault_ = {};
  Pass(11s);
  EXPECT_EQ(StateOf("source"), "Returned: ReplacementTimeout");
  EXPECT_THAT(Calls("evict"), SizeIs(1));
  EXPECT_THAT(metrics_.Render(),
              HasSubstr("abandoned_drains_total{reason=\"ReplacementTimeout\"} 1\n"));
}

TEST_F(OneDrain, GivesUpOnANodeThatItMayNotWrite) {
  policy_.interval = 1s;
  Fail("mark", ErrorCode::kForbidden);
  Lead();
  Pass(25s);
  EXPECT_THAT(Calls(), ElementsAre("mark source Draining", "mark source Returned: WriteFailed"));
}

TEST_F(OneDrain, AnEvictionWhoseAnswerIsLostKeepsItsPlace) {
  Fail("evict", ErrorCode::kUnavailable);
  Lead();
  Pass(20s);
  EXPECT_EQ(StateOf("source"), "Returned: EvictionFailed");
  EXPECT_EQ(cluster_.pod(cluster_.FindPod("default", "web-0r").value()).node_name, "target");
  EXPECT_THAT(Calls("evict"), SizeIs(1));
}

TEST_F(OneDrain, ARefusedEvictionIsTriedAgainUntilTheTimeout) {
  policy_.replacement_timeout = 20s;
  Fail("evict", ErrorCode::kThrottled);
  Lead();
  Pass(30s);
  EXPECT_EQ(StateOf("source"), "Returned: EvictionRefused");
  EXPECT_THAT(Calls("evict web-0"), SizeIs(11));
  EXPECT_THAT(Calls("evict web-1"), IsEmpty());
  EXPECT_EQ(Placeholders(), 0);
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
  start_time_ = 1min;
  Lead();
  Pass(3s);
  Lead();
  Pass(50s);
  EXPECT_THAT(Calls("evict"), SizeIs(1));
  Pass(90s);
  EXPECT_THAT(Calls("mark"), ElementsAre("mark source Draining", "mark source Drained"));
}

TEST_F(OneDrain, StopsWhenAPodOnTheNodeOptsOut) {
  AddApp("api", {"source", "source"});
  Lead();
  Pass(3s);
  EditPod("api-1", [](engine::Pod& pod) {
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
  EditNode("target", [](auto& node) { node.taints.push_back({"ToBeDeletedByClusterAutoscaler"}); });
  Pass(10s);
  EXPECT_EQ(StateOf("source"), "Returned: NoRoom");
  EXPECT_THAT(Calls("evict"), IsEmpty());
}

TEST_F(OneDrain, StopsWhenSomeoneRemovesItsMarks) {
  Lead();
  Pass(3s);
  EditNode("source", [](engine::Node& node) { node.taints = {}, node.annotations = {}; });
  Pass(4min);
  EXPECT_THAT(Calls(), ElementsAre("mark source Draining", "list source", "evict web-0"));
}

TEST_F(OneDrain, IsUndoneWhenThePolicyTurnsToObserving) {
  Lead();
  Pass(3s);
  policy_.mode = planner::Policy::Mode::kObserve;
  consolidator_->SetPolicy(policy_);
  Pass(3min);
  EXPECT_EQ(StateOf("source"), "");
  EXPECT_THAT(Calls("evict"), SizeIs(1));
}

TEST_F(OneDrain, IsNotDrainedWhileAPodTerminates) {
  stop_time_ = 1min;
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
  EditNode("source", [](auto& node) { node.taints.push_back({"ToBeDeletedByClusterAutoscaler"}); });
  Pass(2min);
  EXPECT_THAT(metrics_.Render(), HasSubstr("_nodes{state=\"drained\"} 1\n"));
  EXPECT_THAT(metrics_.Render(), HasSubstr("removed_nodes_total 0\n"));
  RemoveNode("source");
  Pass(2s);
  EXPECT_THAT(metrics_.Render(), HasSubstr("_nodes{state=\"drained\"} 0\n"));
  EXPECT_THAT(metrics_.Render(), HasSubstr("removed_nodes_total 1\n"));
  EXPECT_EQ(events_.back().reason, "Removed");
}

TEST_F(OneDrain, AMarkThatCannotBeReadIsLookedAtAfresh) {
  for (const char* name : {"source", "target"}) {
    EditNode(name, [](engine::Node& node) {
      node.taints.push_back({std::string(planner::kDrainTaint)});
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
