#include <set>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "world/world.h"

namespace stowage::test {
namespace {

class Pack : public ::testing::Test {
 protected:
  void AddNodes(const std::string& prefix, int count, std::string_view size) {
    for (int i = 0; i < count; ++i) world.Node(fmt::format("{}{}", prefix, i), size);
  }

  std::size_t NodesInUse() const { return world.cluster.nodes_in_use().size(); }

  World world{plugins::StowageProfile()};
};

constexpr const char* kOfDeployment =
    "metadata: {labels: {app: web}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, "
    "name: web, uid: web, controller: true}]}";

TEST_F(Pack, FillsANodeBeforeOpeningAnother) {
  AddNodes("n", 4, "cpu: 4, memory: 16Gi");
  for (int i = 0; i < 8; ++i) world.Schedule(fmt::format("job-{}", i), "cpu: 1");
  EXPECT_EQ(NodesInUse(), 2);
}

TEST_F(Pack, OpensNoNodeToSpreadReplicas) {
  AddNodes("n", 4, "cpu: 4, memory: 16Gi");
  world.Apply(
      "kind: ReplicaSet, metadata: {name: web, namespace: default}, spec: {selector: {matchLabels: "
      "{app: web}}}");
  for (int i = 0; i < 8; ++i) world.Pod(fmt::format("web-{}", i), "cpu: 100m", kOfDeployment);
  world.Simulate();
  EXPECT_EQ(NodesInUse(), 1);
}

TEST_F(Pack, GivesNoNodeAMajorityOfAStatefulSetWhileAnotherHasRoom) {
  world.Apply("kind: StatefulSet, metadata: {name: db}, spec: {replicas: 5}");
  const auto fullest = [&] {
    std::map<std::string, int> members;
    int most = 0;
    for (int i = 0; i < 5; ++i) {
      world.Pod(fmt::format("db-{}", i), "cpu: 100m",
                "metadata: {ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, "
                "controller: true}]}");
    }
    for (const auto& [pod, node] : world.Simulate()) most = std::max(most, ++members[node]);
    for (const engine::PodId pod : world.cluster.Pods()) world.cluster.ErasePod(pod);
    return most;
  };
  AddNodes("n", 1, "cpu: 4, memory: 16Gi");
  EXPECT_EQ(fullest(), 5);
  AddNodes("n", 5, "cpu: 4, memory: 16Gi");
  EXPECT_EQ(fullest(), 2);
}

TEST_F(Pack, GathersThePodsOfABacklogThatWillPinTheirNodes) {
  AddNodes("n", 30, "cpu: 16, memory: 64Gi");
  for (int i = 0; i < 320; ++i)
    world.Pod(fmt::format("pod-{:03}", i), "cpu: 1, memory: 4Gi", i % 9 == 0 ? "" : kOfDeployment);
  world.Simulate();
  EXPECT_EQ(NodesInUse(), 20);
  EXPECT_EQ(world.cluster.pinned_nodes().size(), 3);
}

/// One pod in nine is a team's, in Deployments of six replicas.
class OptOuts : public Pack {
 protected:
  OptOuts() { AddNodes("n", 40, "cpu: 16, memory: 64Gi"); }

  void SetRule() {
    world.cluster.SetOptOutRule(
        [](const engine::Pod& pod) { return pod.name.starts_with("team"); });
  }
  void CreatePods(bool one_by_one) {
    for (int i = 0; i < 54 * 9; ++i) {
      const std::string app = i % 9 == 0 ? fmt::format("team{}", i / 54) : "web";
      world.Apply(
          Yaml(fmt::format("kind: ReplicaSet, metadata: {{name: {}}}, spec: {{replicas: {}}}", app,
                           app == "web" ? 54 * 8 : 6)));
      world.Pod(fmt::format("{}-{:03}", app, i), "cpu: 1, memory: 4Gi",
                fmt::format("metadata: {{ownerReferences: [{{apiVersion: apps/v1, kind: "
                            "ReplicaSet, name: {}, controller: true}}]}}",
                            app));
      if (one_by_one) world.Simulate();
    }
    world.Simulate();
  }
  void ExpectGathered() {
    EXPECT_LE(world.cluster.opted_out_nodes().size(), 6) << "they fill 3.4 nodes";
    EXPECT_LE(NodesInUse(), 33) << "all pods fill 30.4";
    std::map<std::pair<std::string, engine::NodeIndex>, int> replicas;
    for (const engine::PodId id : world.cluster.Pods()) {
      ASSERT_NE(world.cluster.NodeOf(id), engine::kNoNode);
      if (!world.cluster.OptsOut(id)) continue;
      const std::pair place(world.cluster.pod(id).traits->controller->name,
                            world.cluster.NodeOf(id));
      EXPECT_LE(++replicas[place], 2);
    }
  }
};

TEST_F(OptOuts, AreScatteredWithoutARule) {
  CreatePods(true);
  SetRule();
  EXPECT_GT(world.cluster.opted_out_nodes().size(), 25);
  world.cluster.SetOptOutRule({});
  EXPECT_TRUE(world.cluster.opted_out_nodes().empty());
}

TEST_F(OptOuts, AreGatheredAsTheyAreCreated) {
  SetRule();
  CreatePods(true);
  ExpectGathered();
}

TEST_F(OptOuts, AreGatheredInABacklog) {
  SetRule();
  CreatePods(false);
  ExpectGathered();
}

TEST_F(Pack, PutsAPodThatWillPinItsNodeOnOneThatIsPinned) {
  AddNodes("n", 2, "cpu: 16, memory: 64Gi");
  world.Replica("api", "n0", "cpu: 12, memory: 48Gi");
  world.Pod("bare", "cpu: 1, memory: 4Gi", "spec: {nodeName: n1}");
  EXPECT_EQ(world.Schedule("also-bare", "cpu: 1, memory: 4Gi"), "n1");
  EXPECT_EQ(world.Schedule("replica", "cpu: 1, memory: 4Gi", kOfDeployment), "n0");
}

TEST_F(Pack, KeepsReplicasApartAmongOpenNodes) {
  AddNodes("n", 4, "cpu: 8, memory: 16Gi");
  world.Replica("old", "n0", "cpu: 5");
  world.Replica("old", "n1", "cpu: 3");
  world.Replica("old", "n2", "cpu: 1");
  for (int i = 0; i < 3; ++i) world.Pod(fmt::format("web-{}", i), "cpu: 500m", kOfDeployment);
  const auto nodes = world.Simulate();
  EXPECT_THAT((std::set{nodes.at("web-0"), nodes.at("web-1"), nodes.at("web-2")}),
              ::testing::ElementsAre("n0", "n1", "n2"));
}

TEST_F(Pack, PrefersTheFullerNode) {
  AddNodes("n", 2, "cpu: 8, memory: 16Gi");
  world.Replica("old", "n0", "cpu: 2, memory: 4Gi");
  world.Replica("old", "n1", "cpu: 6, memory: 12Gi");
  EXPECT_EQ(world.Schedule("new", "cpu: 1, memory: 1Gi"), "n1");
}

TEST_F(Pack, ANodeWithOnlyDaemonsIsNotOpen) {
  AddNodes("n", 2, "cpu: 8, memory: 16Gi");
  world.Pod("agent", "cpu: 4",
            "metadata: {ownerReferences: [{kind: DaemonSet, name: agent, controller: true}]}, "
            "spec: {nodeName: n0}");
  world.Replica("old", "n1", "cpu: 1");
  EXPECT_EQ(world.Schedule("new", "cpu: 1"), "n1");
}

TEST_F(Pack, LeavesAGpuNodeToPodsThatNeedIt) {
  world.Node("a-gpu", "cpu: 8, memory: 32Gi, nvidia.com/gpu: 1");
  world.Node("plain", "cpu: 8, memory: 32Gi");
  EXPECT_EQ(world.Schedule("batch", "cpu: 8"), "plain");
  EXPECT_EQ(world.Schedule("train", "cpu: 2, nvidia.com/gpu: 1"), "a-gpu");
}

TEST_F(Pack, OpensANodeRatherThanStrandGpus) {
  world.Node("a-gpu", "cpu: 16, memory: 64Gi, nvidia.com/gpu: 4");
  world.Node("plain", "cpu: 16, memory: 64Gi");
  world.Replica("train", "a-gpu", "cpu: 3, nvidia.com/gpu: 1");
  EXPECT_EQ(world.Schedule("batch", "cpu: 13"), "plain");
  EXPECT_EQ(world.Schedule("sidekick", "cpu: 3500m"), "a-gpu");
}

TEST_F(Pack, KeepsTheOnlyBigNodeForABigPod) {
  world.Node("big", "cpu: 64, memory: 256Gi");
  AddNodes("small", 20, "cpu: 4, memory: 16Gi");
  for (int i = 0; i < 40; ++i) world.Schedule(fmt::format("job-{}", i), "cpu: 1, memory: 4Gi");
  EXPECT_EQ(world.Schedule("huge", "cpu: 64"), "big");
}

TEST_F(Pack, HonoursAStatedPreferenceEvenAtThePriceOfANode) {
  world.Node("open", "cpu: 8");
  world.Node("wanted", "cpu: 8", "metadata: {labels: {disk: ssd}}");
  world.Replica("old", "open", "cpu: 4");
  EXPECT_EQ(world.Schedule("picky", "cpu: 1",
                           "spec: {affinity: {nodeAffinity: "
                           "{preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, "
                           "preference: {matchExpressions: [{key: disk, operator: Exists}]}}]}}}"),
            "wanted");
}

TEST_F(Pack, LaysOutABacklogThatArrivesInTheWorstOrder) {
  // One at a time, the small pods fill nodes of their own and each large one needs another.
  AddNodes("n", 30, "cpu: 10, memory: 64Gi");
  for (int i = 0; i < 12; ++i) world.Pod(fmt::format("small-{}", i), "cpu: 3");
  for (int i = 0; i < 12; ++i) world.Pod(fmt::format("large-{}", i), "cpu: 7");
  world.Simulate();
  EXPECT_EQ(NodesInUse(), 12);
}

TEST_F(Pack, LaysOutABacklogPastFullNodesAndTwinsThatItMayNotUse) {
  AddNodes("full", 3, "cpu: 1");
  for (int i = 0; i < 3; ++i)
    world.Pod(fmt::format("old-{}", i), "cpu: 1", fmt::format("spec: {{nodeName: full{}}}", i));
  AddNodes("other", 70, "cpu: 10");
  for (int i = 0; i < 8; ++i)
    world.Node(fmt::format("ssd{}", i), "cpu: 10", "metadata: {labels: {disk: ssd}}");
  world.Pod("anywhere", "cpu: 10");
  for (int i = 0; i < 12; ++i) {
    world.Pod(fmt::format("p{:02}", i), i < 6 ? "cpu: 3" : "cpu: 7",
              "spec: {nodeSelector: {disk: ssd}}");
  }
  world.Simulate();
  EXPECT_EQ(NodesInUse(), 3 + 1 + 6);
}

TEST_F(Pack, PlacesAllOfABacklogThatFitsOnlyOneWay) {
  world.Node("four", "cpu: 4");
  world.Node("six", "cpu: 6");
  world.Pod("a", "cpu: 3");
  world.Pod("b", "cpu: 3");
  world.Pod("c", "cpu: 4");
  EXPECT_THAT(world.Simulate(),
              ::testing::ElementsAre(::testing::Pair("a", "six"), ::testing::Pair("b", "six"),
                                     ::testing::Pair("c", "four")));
}

TEST(PackWithPrices, OpensTheNodeThatIsCheapestForTheDemand) {
  for (const auto& [pods, expected] : {std::pair(1, 1.0), std::pair(16, 2.0)}) {
    World world(plugins::StowageProfile(), {},
                {.instance_types = {{"small", 1.0}, {"large", 2.0}}});
    for (int i = 0; i < 4; ++i) {
      world.Node(fmt::format("a{}", i), "cpu: 4",
                 "metadata: {labels: {node.kubernetes.io/instance-type: small}}");
      world.Node(fmt::format("b{}", i), "cpu: 16",
                 "metadata: {labels: {node.kubernetes.io/instance-type: large}}");
    }
    for (int i = 0; i < pods; ++i) world.Pod(fmt::format("job-{}", i), "cpu: 1");
    world.Simulate();
    double price = 0;
    for (const engine::NodeIndex node : world.cluster.nodes_in_use())
      price += world.cluster.PriceOf(node).hourly;
    EXPECT_EQ(price, expected) << pods << " pods";
  }
}

}  // namespace
}  // namespace stowage::test
