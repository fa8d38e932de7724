#include "planner/leeway.h"

#include <chrono>
#include <vector>

#include "support/results.h"
#include "unit/planner/fixture.h"

namespace stowage::test {
namespace {

/// Ten full nodes but for a gap of 2 CPUs, which the new pods on the node "small" would just fill.
class Leeway : public Planner {
 protected:
  Leeway() {
    for (int i = 0; i < 10; ++i) {
      const std::string node = fmt::format("n{}", i);
      world.Node(node, "cpu: 16", kLasting);
      world.Replica("old", node, i == 0 ? "cpu: 14" : "cpu: 16");
    }
    request.circumstances.now = Must(ParseTime(kCame)) + std::chrono::minutes(10);
    request.outlook = {.lately = std::chrono::minutes(15), .until_rise = std::chrono::hours(24)};
  }

  void AddSmall(std::string_view size = "cpu: 2") {
    world.Node("small", size);
    world.Replica("web", "n1", "cpu: 0");
    newcomer_ = world.Replica("web", "small", "cpu: 2",
                              fmt::format("metadata: {{creationTimestamp: '{}'}}", kCame));
  }

  static constexpr const char* kCame = "2030-01-01T00:00:00Z";
  engine::PodId newcomer_ = 0;
};

TEST_F(Leeway, IsLeftOnlyWhilePodsHaveLatelyCome) {
  AddSmall();
  const std::size_t pods = world.cluster.pod_count();
  EXPECT_THAT(Drained(), IsEmpty());
  EXPECT_EQ(KeptOf("small").reason, planner::kLeeway.code);
  EXPECT_EQ(world.cluster.pod_count(), pods);
  request.circumstances.now += std::chrono::minutes(10);
  EXPECT_THAT(Drained(), ElementsAre("small"));
}

TEST_F(Leeway, IsAlsoWhyTheNodeStaysThatWouldHaveTakenThePods) {
  world.Node("gap", "cpu: 4");
  world.Replica("api", "gap", "cpu: 1");
  world.Replica("api", "n0", "cpu: 2");
  AddSmall();
  EXPECT_THAT(Drained(), IsEmpty());
  EXPECT_EQ(KeptOf("small").reason, planner::kLeeway.code);
  EXPECT_EQ(KeptOf("gap").reason, planner::kLeeway.code);
}

TEST_F(Leeway, KeepsNoNodeIfThereIsRoomWithoutIt) {
  AddSmall();
  world.Node("spare", "cpu: 2", kLasting);
  EXPECT_THAT(Drained(), ElementsAre("small"));
}

TEST_F(Leeway, KeepsNoDearNode) {
  AddSmall("cpu: 12");
  EXPECT_THAT(Drained(), ElementsAre("small"));
}

TEST_F(Leeway, KeepsNoEmptyNode) {
  AddSmall();
  world.Node("empty", "cpu: 1");
  EXPECT_THAT(Drained(), ElementsAre("empty"));
}

TEST_F(Leeway, KeepsNoNodeThatHasToGo) {
  AddSmall();
  request.circumstances.revocable["small"] = {};
  EXPECT_THAT(Drained(), ElementsAre("small"));
}

TEST_F(Leeway, IsNotLeftForTheReplacementsOfMoves) {
  AddSmall();
  request.outlook->moved[world.cluster.pod(newcomer_).uid] = {};
  EXPECT_THAT(Drained(), ElementsAre("small"));
}

}  // namespace
}  // namespace stowage::test
