#include "unit/scheduler/rig.h"

namespace stowage::scheduler {
namespace {

class HeldPlaces : public ::testing::Test, protected Rig {
 protected:
  HeldPlaces() {
    world.Node("source", "cpu: 1");
    world.Node("target", "cpu: 1");
  }

  static std::string OwnedBy(std::string_view kind) {
    return fmt::format(
        "metadata: {{ownerReferences: [{{kind: {}, name: web, uid: web, controller: true}}]}}",
        kind);
  }
  HoldId Hold(std::string_view kind = "ReplicaSet") {
    const engine::PodPtr pod =
        cluster.pod_ptr(world.Replica("web", "source", "cpu: 1", OwnedBy(kind)));
    return holds.Add(pod, pod->shape, cluster.FindNode("target"));
  }
  engine::PodId Arrive(const std::string& name, std::string_view more) {
    const engine::PodId id = world.Pod(name, "cpu: 1", more);
    holds.Claim(id);
    decider.Offer(id, world.profile());
    Work();
    return id;
  }
};

TEST_F(HeldPlaces, AreClaimedOnlyOnceOpenAndByAPodOfTheSameController) {
  const HoldId hold = Hold();
  EXPECT_EQ(NodeOf(Arrive("early", OwnedBy("ReplicaSet"))), "");
  holds.Open(hold);
  EXPECT_EQ(NodeOf(Arrive("stranger", "")), "");
  const engine::PodId replacement = Arrive("new", OwnedBy("ReplicaSet"));
  EXPECT_EQ(NodeOf(replacement), "target");
  EXPECT_EQ(holds.Find(hold)->replacement, replacement);
}

TEST_F(HeldPlaces, GoByNameForAStatefulSet) {
  holds.Open(Hold("StatefulSet"));
  EXPECT_EQ(holds.Of(Arrive("web-1", OwnedBy("StatefulSet"))), nullptr);
}

TEST_F(HeldPlaces, PassToTheNextReplacementIfOneEnds) {
  const HoldId hold = Hold();
  holds.Open(hold);
  const engine::PodId first = world.Pod("first", "cpu: 1", OwnedBy("ReplicaSet"));
  holds.Claim(first);
  holds.Unclaim(first);
  EXPECT_TRUE(holds.Find(hold)->replacement_ended);
  EXPECT_EQ(NodeOf(Arrive("second", OwnedBy("ReplicaSet"))), "target");
}

TEST_F(HeldPlaces, GiveTheirRoomBackWhenReleased) {
  const HoldId hold = Hold();
  const engine::PodId waiting = Arrive("waiting", "");
  holds.Release(hold);
  Wait(seconds(2));
  EXPECT_EQ(NodeOf(waiting), "target");
  EXPECT_EQ(holds.Find(hold), nullptr);
}

}  // namespace
}  // namespace stowage::scheduler
