#include "unit/consolidator/rig.h"

namespace stowage::consolidator {
namespace {

/// The pod on "source" fits on "a" only once a small one has gone from there to "b".
class Rearranging : public Rig {
 protected:
  void SetUp() override {
    policy_.rearrange = true;
    for (const char* name : {"a", "b", "source"}) AddNode(name);
    AddLastingNode("full", 6);
    AddApp("lone-a", {"a"}, 3);
    AddApp("lone-b", {"b"}, 5);
    AddApp("small", {"a", "full"}, 2);
    AddApp("large", {"source", "full"}, 4);
  }

  void ExpectDone() const {
    EXPECT_EQ(StateOf("source"), "Drained");
    EXPECT_THAT(NodesOf("small"), ElementsAre("b", "full"));
    EXPECT_THAT(NodesOf("large"), ElementsAre("a", "full"));
    EXPECT_THAT(Calls("evict"), ElementsAre("evict small-0", "evict large-0"));
    EXPECT_THAT(Calls("mark a"), IsEmpty());
    EXPECT_THAT(wiring_.marked_unschedulable, IsEmpty());
    EXPECT_THAT(wiring_.overfilled, IsEmpty());
  }
};

TEST_F(Rearranging, APodWaitsUntilTheOneThatMakesRoomHasTerminated) {
  model_.stop_time = 1min;
  Lead();
  Pass(1min);
  EXPECT_THAT(Calls("evict"), ElementsAre("evict small-0"));
  Pass(2min);
  ExpectDone();
}

TEST_F(Rearranging, ANewLeaderGoesOnWhileThatPodTerminates) {
  model_.stop_time = 1min;
  Lead();
  Pass(30s);
  Lead();
  Pass(3min);
  ExpectDone();
}

TEST_F(Rearranging, ANewLeaderGoesOnBeforeItsReplacementIsReady) {
  Lead();
  Pass(3s);
  Lead();
  Pass(1min);
  ExpectDone();
}

TEST_F(Rearranging, ARevisionWaitsForTheRoomThatIsBeingMade) {
  model_.stop_time = 1min;
  Lead();
  Pass(20s);
  process_->SetPolicy();
  Pass(3min);
  ExpectDone();
}

TEST_F(Rearranging, NoPodLeavesANodeThatHasOptedOutSince) {
  Lead();
  Pass(1s);
  model_.EditNode("a",
                  [](auto& node) { node.annotations.Set("karpenter.sh/do-not-disrupt", "true"); });
  Pass(1min);
  EXPECT_THAT(Calls("evict"), IsEmpty());
  EXPECT_THAT(StateOf("source"), HasSubstr("Returned"));
}

}  // namespace
}  // namespace stowage::consolidator
