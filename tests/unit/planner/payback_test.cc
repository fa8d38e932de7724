#include <chrono>

#include "unit/planner/fixture.h"

namespace stowage::test {
namespace {

using std::chrono::hours;
using std::chrono::minutes;

class Payback : public Planner {
 protected:
  Payback() { request.outlook = {.until_rise = hours(24)}; }

  std::string UidOn(const std::string& node) const {
    return world.cluster.pod(world.cluster.PodsOn(world.cluster.FindNode(node))[0]).uid;
  }
  /// Either node has room for the other's pod.
  void Twins(std::string_view first = "") {
    world.Node("a", "cpu: 4");
    world.Node("b", "cpu: 4");
    for (const std::string node : {"a", "b"}) {
      world.Replica(node, node, "cpu: 1", node == "a" ? first : "");
      world.Replica(node, node, "cpu: 1", node == "a" ? first : "");
    }
    request.outlook->decay = 0.5;
  }
};

TEST_F(Payback, APodThatAScaleDownIsAboutToTakeIsNotMoved) {
  TwoNodes();
  request.outlook->stays[UidOn("n")] = hours(1);
  EXPECT_THAT(Drained(), ElementsAre("n"));
  request.outlook->stays[UidOn("n")] = minutes(5);
  EXPECT_THAT(Drained(), IsEmpty());
}

TEST_F(Payback, ARiseHoldsBackOnlyWhatItWouldUndo) {
  TwoNodes();
  request.outlook->until_rise = minutes(5);
  request.outlook->rise.left = Plan().hourly_cost / 10;
  EXPECT_THAT(Drained(), ElementsAre("n"));
  request.outlook->rise.left = plan.hourly_cost;
  EXPECT_THAT(Drained(), IsEmpty());
  request.outlook->until_rise = hours(3);
  EXPECT_THAT(Drained(), ElementsAre("n"));
}

TEST_F(Payback, RoomIsKeptForARiseThatIsUnderWay) {
  Twins();
  request.outlook->stays[UidOn("a")] = hours(5);
  request.outlook->rise = {.soon = Plan().hourly_cost / 8, .left = 1, .whole = 1};
  EXPECT_EQ(KeptOf("a").reason, "RisingDemand");
  EXPECT_EQ(KeptOf("b").reason, "RisingDemand");
}

TEST_F(Payback, ARiseKeepsNoNodeThatItsPodsCannotUse) {
  Twins();
  world.Replica("a", "a", "cpu: 1");
  world.Node("other", "cpu: 4", "spec: {taints: [{key: batch, effect: NoSchedule}]}");
  request.outlook->stays[UidOn("a")] = hours(5);
  request.outlook->rise = {.soon = Plan().hourly_cost, .left = 1, .whole = 1};
  EXPECT_THAT(Drained(), ElementsAre("other"));
}

TEST_F(Payback, ADearPoolDoesNotKeepACheapOneWasteful) {
  TwoNodes();
  world.Node("dear", "cpu: 512", "metadata: {labels: {karpenter.sh/nodepool: training}}");
  world.Replica("train", "dear", "cpu: 512");
  request.outlook->decay = 0.5;
  EXPECT_THAT(Drained(), ElementsAre("n"));
}

TEST_F(Payback, NoImportanceKeepsANodeForGood) {
  for (const char* node : {"a", "b"}) world.Node(node, "cpu: 4");
  for (const char* node : {"a", "a", "b", "b"}) {
    world.Replica("web", node, "cpu: 1",
                  "spec: {priority: 1000000000}, metadata: {annotations: "
                  "{controller.kubernetes.io/pod-deletion-cost: '1000000000'}}");
  }
  request.outlook->decay = 0.5;
  EXPECT_EQ(Drained().size(), 1);
}

TEST_F(Payback, TheMoreImportantPodsStay) {
  Twins("spec: {priority: 1000}");
  EXPECT_THAT(Drained(), ElementsAre("b"));
}

TEST_F(Payback, TurnoverDoesNotKeepPodsThatHaveOutlastedIt) {
  Twins();
  request.outlook->decay = 10;
  EXPECT_THAT(Drained(), IsEmpty());
  request.outlook->watched = hours(10);
  EXPECT_THAT(Drained(), ::testing::SizeIs(1));
}

TEST_F(Payback, PodsWithADeletionCostStay) {
  Twins("metadata: {annotations: {controller.kubernetes.io/pod-deletion-cost: '1000'}}");
  EXPECT_THAT(Drained(), ElementsAre("b"));
}

TEST_F(Payback, APodThatWasMovedBeforeStays) {
  Twins();
  const std::string first = Drained().at(0);
  request.outlook->moved[UidOn(first)] = {request.circumstances.now - hours(3), 1};
  EXPECT_THAT(Drained(), ElementsAre(first == "a" ? "b" : "a"));
}

TEST_F(Payback, AnEmptyNodeGoesWhateverTheOutlook) {
  TwoNodes();
  world.Node("empty", "cpu: 4");
  request.outlook->moved[UidOn("n")] = {request.circumstances.now, 1};
  EXPECT_THAT(Drained(), ElementsAre("empty"));
  EXPECT_EQ(KeptOf("n").reason, "JustMoved");
}

}  // namespace
}  // namespace stowage::test
