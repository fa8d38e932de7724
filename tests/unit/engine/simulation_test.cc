#include <gmock/gmock.h>

#include "support/results.h"
#include "world/world.h"

namespace stowage::test {
namespace {

TEST(Simulate, PlacesByPriorityAndBreaksTiesByName) {
  World world;
  world.Node("b", "cpu: 1");
  world.Node("a", "cpu: 1");
  world.Pod("late", "cpu: 1");
  world.Pod("second", "cpu: 1", "spec: {priority: 1}");
  world.Pod("first", "cpu: 1", "spec: {priority: 2}");
  const auto outcome = world.Simulate();
  EXPECT_EQ(outcome.at("first"), "a");
  EXPECT_EQ(outcome.at("second"), "b");
  EXPECT_EQ(outcome.at("late"), "0/2 nodes are available: 2 Insufficient cpu.");
}

TEST(Simulate, TriesAPodAgainOnceItsCompanyIsPlaced) {
  World world;
  world.Node("a", "cpu: 4");
  world.Pod("cache", "cpu: 1",
            "spec: {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
            "[{labelSelector: {matchLabels: {app: web}}, topologyKey: kubernetes.io/hostname}]}}}");
  world.Pod("web", "cpu: 1", "metadata: {labels: {app: web}}");
  EXPECT_EQ(world.Simulate().at("cache"), "a");
}

TEST(Simulate, ListsVictimsAndDoesNotPlaceThemAgain) {
  World world;
  world.Node("a", "cpu: 4");
  world.Node("b", "cpu: 2");
  world.Replica("batch", "a", "cpu: 2", "spec: {priority: 1}");
  world.Replica("batch", "a", "cpu: 2", "spec: {priority: 2}");
  world.Pod("urgent", "cpu: 2", "spec: {priority: 9, nodeSelector: {kubernetes.io/hostname: a}}");
  const engine::Simulation simulation = engine::Simulate(world.cluster, world.profiles);
  ASSERT_EQ(simulation.placements.size(), 1);
  ASSERT_EQ(simulation.placements[0].preempts.size(), 1);
  EXPECT_EQ(simulation.placements[0].preempts[0]->name, "batch-0");
}

TEST(Nomination, KeepsRoomAgainstEqualPodsButNotMoreImportantOnes) {
  World world;
  world.Node("a", "cpu: 2");
  world.Pod("nominee", "cpu: 2", "spec: {priority: 5}, status: {nominatedNodeName: a}");
  EXPECT_EQ(world.Explain(world.Pod("equal", "cpu: 1", "spec: {priority: 5}")).message,
            "0/1 nodes are available: 1 Insufficient cpu.");
  EXPECT_TRUE(world.Explain(world.Pod("higher", "cpu: 1", "spec: {priority: 6}")).nodes[0].fits);
}

TEST(Nomination, WinsUnscored) {
  World world;
  world.Node("a-roomy", "cpu: 64");
  world.Node("tight", "cpu: 1");
  EXPECT_EQ(world.Schedule("nominee", "cpu: 1", "status: {nominatedNodeName: tight}"), "tight");
}

TEST(Preemption, WaitsWhileItsVictimsTerminate) {
  World world;
  world.Node("a", "cpu: 2");
  world.Replica("victim", "a", "cpu: 2",
                "metadata: {deletionTimestamp: '2030-01-01T00:00:00Z'}, status: {conditions: "
                "[{type: DisruptionTarget, status: 'True', reason: PreemptionByScheduler}]}");
  engine::Attempt attempt = {
      world.Pod("urgent", "cpu: 2", "spec: {priority: 5}, status: {nominatedNodeName: a}")};
  const engine::Preemption preemption =
      Must(world.profile().Preempt(attempt, Must(world.profile().Diagnose(attempt))));
  EXPECT_TRUE(preemption.options.empty());
  EXPECT_FALSE(preemption.clear_nomination);
  EXPECT_EQ(preemption.message,
            "preemption: not eligible due to a terminating pod on the nominated node.");
}

TEST(Explain, TreatsABoundPodAsPendingAndLeavesItBound) {
  World world;
  const engine::NodeIndex node = world.Node("a", "cpu: 2");
  const engine::PodId id = world.Replica("web", "a", "cpu: 2");
  EXPECT_EQ(world.Explain(id).chosen, node);
  EXPECT_EQ(world.cluster.NodeOf(id), node);
}

}  // namespace
}  // namespace stowage::test
