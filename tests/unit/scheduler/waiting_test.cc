// When a pod that has a way to a node waits all the same, and for how long.

#include "moves/nodes.h"
#include "unit/scheduler/rig.h"

namespace stowage::scheduler {
namespace {

constexpr const char* kSteered =
    "metadata: {annotations: {stowage.dev/steered-from: default-scheduler}}";

class Yielding : public ::testing::Test, protected Rig {
 protected:
  Yielding() { world.Node("new", "cpu: 4"); }

  engine::PodId Rival(const std::string& name, std::string_view requests,
                      std::string_view spec = "schedulerName: default-scheduler") {
    const engine::PodId id = world.Pod(name, requests, fmt::format("spec: {{{}}}", spec));
    decider.NoticeRival(id);
    return id;
  }
};

TEST_F(Yielding, OnlyTheRoomThatRivalsCannotNeedIsTaken) {
  const engine::PodId rival = Rival("plain", "cpu: 3");
  EXPECT_EQ(NodeOf(Add("first", "cpu: 1", kSteered)), "new");
  const engine::PodId second = Add("second", "cpu: 1", kSteered);
  EXPECT_EQ(NodeOf(second), "");
  EXPECT_THAT(api.events, IsEmpty());

  decider.Forget(rival);
  cluster.ErasePod(rival);
  Wait(seconds(3));
  EXPECT_EQ(NodeOf(second), "new");
}

TEST_F(Yielding, PodsThatCannotComeAreNoRivals) {
  Rival("large", "cpu: 5");
  Rival("elsewhere", "cpu: 4", "schedulerName: default-scheduler, nodeSelector: {a: b}");
  Rival("gated", "cpu: 4", "schedulerName: default-scheduler, schedulingGates: [{name: a}]");
  Rival("unserved", "cpu: 4", "schedulerName: another");
  EXPECT_EQ(NodeOf(Add("steered", "cpu: 4", kSteered)), "new");
}

TEST_F(Yielding, AHeldPlaceIsNoSaferAndTheWaitEnds) {
  world.Node("old", "cpu: 4");
  const engine::PodPtr moved = cluster.pod_ptr(world.Replica("web", "old", "cpu: 4"));
  const HoldId hold = holds.Add(moved, moved->shape, cluster.FindNode("new"));
  Rival("plain", "cpu: 1");
  const engine::PodId replacement = world.Pod("replacement", "cpu: 4", kSteered);
  holds.Give(hold, replacement);
  decider.Offer(replacement, world.profile());
  Wait(seconds(25));
  EXPECT_EQ(NodeOf(replacement), "");
  Wait(seconds(25));
  EXPECT_EQ(NodeOf(replacement), "new");
}

TEST_F(Yielding, ANodeThatWasBoughtForALargePodIsLeftToIt) {
  Add("filler", "cpu: 4");
  const engine::PodId large = Add("large", "cpu: 3", kSteered);
  world.Node("bought", "cpu: 3");
  const engine::PodId small = Add("small", "cpu: 1", kSteered);
  EXPECT_EQ(NodeOf(large), "bought");
  world.Node("next", "cpu: 1");
  Wait(seconds(3));
  EXPECT_EQ(NodeOf(small), "next");
}

class Sparing : public ::testing::Test, protected Rig {
 protected:
  Sparing() {
    world.Node("full", "cpu: 4");
    world.Replica("low", "full", "cpu: 4");
    cluster.SetNode(moves::WithDrainTaint(cluster.node(world.Node("draining", "cpu: 3"))));
    holds.SetReturnable({"draining"});
  }

  bool Preempted() const { return ::testing::Value(api.sent, Contains(HasSubstr("DELETE"))); }
};

TEST_F(Sparing, APodWaitsForAnEvictedOneToEndButNotForEver) {
  world.Replica("evicted", "draining", "cpu: 3",
                "metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}");
  Add("urgent", "cpu: 3", "spec: {priority: 10}");
  Wait(seconds(55));
  EXPECT_FALSE(Preempted());
  Wait(seconds(20));
  EXPECT_TRUE(Preempted());
}

TEST_F(Sparing, OneThatNoDrainingNodeCouldTakePreemptsAtOnce) {
  Add("urgent", "cpu: 4", "spec: {priority: 10}");
  EXPECT_TRUE(Preempted());
}

TEST_F(Sparing, NobodyWaitsForANodeThatNoConsolidatorWillReturn) {
  holds.ReleaseAll();
  Add("urgent", "cpu: 3", "spec: {priority: 10}");
  EXPECT_TRUE(Preempted());
}

}  // namespace
}  // namespace stowage::scheduler
