#include "unit/consolidator/rig.h"

namespace stowage::consolidator {
namespace {

/// A lone replica is to go from "source" to "target".
class Surge : public Rig {
 protected:
  Surge() {
    AddLastingNode("target");
    AddNode("source");
    AddApp("web", {"source"});
    policy_.singletons = Handling::kSurge;
    policy_.replacement_timeout = 20s;
  }

  void PassServing(Duration span) {
    timeline_.Pass(span, [&] { ASSERT_GE(model_.ReadyPodsOf("web"), 1); });
  }
  App& web() { return model_.apps.at("web"); }
};

TEST_F(Surge, ThePodGoesOnlyOnceItsReplacementIsAvailable) {
  web().min_ready = 10s;
  web().max_unavailable = 0;
  Pass(1s);
  Lead();
  PassServing(16s);
  EXPECT_THAT(Calls("evict"), IsEmpty());
  EXPECT_EQ(model_.ReadyPodsOf("web"), 2);
  PassServing(10s);
  EXPECT_THAT(Calls(), ElementsAre("mark source Draining", "list source", "detach web-0",
                                   "evict web-0", "list source", "mark source Drained"));
  EXPECT_THAT(NodesOf("web"), ElementsAre("target"));
}

TEST_F(Surge, ThePodGoesOnAsBeforeIfItsReplacementIsNeverReady) {
  web().pods_start = false;
  Lead();
  PassServing(1min);
  EXPECT_EQ(StateOf("source"), "Returned: ReplacementTimeout");
  EXPECT_THAT(Calls("evict"), IsEmpty());
  EXPECT_TRUE(model_.IsWhole(web()));
  EXPECT_THAT(NodesOf("web"), ElementsAre("source"));
}

TEST_F(Surge, ThePodServesThroughARolloutThatIsStuck) {
  web().pods_start = false;
  Lead();
  PassServing(4s);
  ++web().revision;
  model_.Nudge();
  PassServing(1s);
  web().wanted[1] = 0;
  model_.Nudge();
  PassServing(5min);
  web().pods_start = true;
  model_.Nudge();
  PassServing(10s);
  EXPECT_TRUE(model_.IsWhole(web()));
}

TEST_F(Surge, AnEvictionThatLandsAfterThePodIsGivenBackDoesNothing) {
  Fail("evict", {Error{ErrorCode::kUnavailable, "no answer"}, 55s});
  Lead();
  PassServing(2min);
  EXPECT_THAT(Calls("reattach"), SizeIs(1));
  EXPECT_THAT(NodesOf("web"), ElementsAre("source"));
}

TEST_F(Surge, ADetachedPodThatNoMarkNamesIsGivenBack) {
  Lead();
  PassServing(3s);
  process_.reset();
  std::ignore = model_.Perform(call::SetMark{{"source"}});
  policy_.consolidate_after = 1h;
  Lead();
  PassServing(10s);
  EXPECT_TRUE(model_.IsWhole(web()));
}

}  // namespace
}  // namespace stowage::consolidator
