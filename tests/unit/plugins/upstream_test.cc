// What the random comparisons do not reach, and what users have reported of kube-scheduler.

#include <set>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "world/world.h"

namespace stowage::test {
namespace {

using ::testing::HasSubstr;

plugins::ProfileSpec MostAllocated() {
  plugins::ProfileSpec spec = plugins::UpstreamProfile("packing");
  spec.fit.strategy = plugins::FitArgs::Strategy::kMostAllocated;
  return spec;
}

TEST(NodeResourcesFit, MostAllocatedPacksJobs) {
  World world(MostAllocated());
  for (const char* node : {"a", "b", "c", "d"}) world.Node(node, "cpu: 4, memory: 16Gi");
  for (int i = 0; i < 8; ++i) world.Pod(fmt::format("job-{}", i), "cpu: 1, memory: 4Gi");
  world.Simulate();
  EXPECT_EQ(world.cluster.nodes_in_use().size(), 2);
}

TEST(NodeResourcesFit, EveryNodeIsScoredSoTwoPodsShareOneOfFiveHundred) {
  World world(MostAllocated());
  for (int i = 0; i < 500; ++i) world.Node(fmt::format("n{}", i), "cpu: 4, memory: 16Gi");
  world.Replica("first", "n377", "cpu: 500m, memory: 2Gi");
  EXPECT_EQ(world.Schedule("second", "cpu: 500m, memory: 2Gi"), "n377");
}

TEST(NodeResourcesFit, SkipsZeroRequestsOnAnOverfullNodeButNotThePodCount) {
  World world;
  world.Node("a", "cpu: 1, pods: 2");
  world.Replica("hog", "a", "cpu: 5");
  EXPECT_EQ(world.Schedule("free", "cpu: 0"), "a");
  EXPECT_EQ(world.Schedule("third", "cpu: 0"), "0/1 nodes are available: 1 Too many pods.");
}

TEST(NodeResourcesFit, SaysWhatIsLackingAndWhichNodesAreOtherPools) {
  World world;
  world.Node("busy", "cpu: 4, nvidia.com/gpu: 1");
  world.Node("plain", "cpu: 4", "spec: {taints: [{key: pool, value: web, effect: NoSchedule}]}");
  world.Replica("old", "busy", "cpu: 3250m");
  const engine::Explanation explanation =
      world.Explain(world.Pod("train", "cpu: 1, nvidia.com/gpu: 1"));
  using ::testing::AllOf;
  using ::testing::Field;
  const auto obstacle = [](const char* detail, bool other_pool) {
    return AllOf(Field(&engine::Obstacle::detail, detail),
                 Field(&engine::Obstacle::other_pool, other_pool));
  };
  EXPECT_THAT(explanation.nodes[0].obstacles,
              ::testing::ElementsAre(obstacle("lacks 250m CPU", false)));
  EXPECT_THAT(explanation.nodes[1].obstacles,
              ::testing::ElementsAre(obstacle("has the taint pool=web:NoSchedule", true),
                                     obstacle("has no nvidia.com/gpu", true)));
}

TEST(InterPodAffinity, KeepsTwoHundredShyPodsApartAmongManyOthers) {
  World world(MostAllocated());
  for (int i = 0; i < 200; ++i) {
    world.Node(fmt::format("n{}", i), "cpu: 4");
    if (i % 2 == 0) world.Replica("other", fmt::format("n{}", i), "cpu: 1");
  }
  for (int i = 0; i < 201; ++i) {
    world.Pod(
        fmt::format("shy-{}", i), "cpu: 100m",
        "metadata: {labels: {app: shy}}, spec: {affinity: {podAntiAffinity: "
        "{requiredDuringSchedulingIgnoredDuringExecution: "
        "[{labelSelector: {matchLabels: {app: shy}}, topologyKey: kubernetes.io/hostname}]}}}");
  }
  std::set<std::string> outcomes;
  for (const auto& [pod, outcome] : world.Simulate()) outcomes.insert(outcome);
  EXPECT_EQ(outcomes.size(), 201);
  EXPECT_TRUE(outcomes.contains(
      "0/200 nodes are available: 200 node(s) didn't match pod anti-affinity rules."));
}

TEST(SchedulingGates, HoldAPodBack) {
  World world;
  world.Node("a", "cpu: 1");
  EXPECT_EQ(world.Schedule("gated", "", "spec: {schedulingGates: [{name: quota}, {name: data}]}"),
            "waiting for scheduling gates: [quota data]");
}

TEST(NodeAffinity, ReportsTermsThatExcludeEachOther) {
  World world;
  world.Node("a", "cpu: 1");
  EXPECT_EQ(world.Schedule("torn", "",
                           "spec: {affinity: {nodeAffinity: "
                           "{requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: "
                           "[{matchFields: [{key: metadata.name, operator: In, values: [a]}, {key: "
                           "metadata.name, operator: In, values: [b]}]}]}}}}"),
            "0/1 nodes are available: pod affinity terms conflict.");
}

TEST(NodeVolumeLimits, CountsAVolumeThatIsStillAttachedToTheNode) {
  World world;
  world.Node("a", "cpu: 1");
  world.Apply(
      "kind: CSINode, metadata: {name: a}, spec: {drivers: [{name: disk, allocatable: {count: "
      "1}}]}");
  for (const char* name : {"old", "new"}) {
    world.Apply(
        Yaml(fmt::format("kind: PersistentVolume, metadata: {{name: {0}}}, spec: {{csi: {{driver: "
                         "disk, volumeHandle: {0}}}}}",
                         name)));
  }
  world.Apply(
      "kind: PersistentVolumeClaim, metadata: {name: data, namespace: default, annotations: "
      "{pv.kubernetes.io/bind-completed: 'yes'}}, spec: {volumeName: new}");
  world.Apply(
      "kind: VolumeAttachment, metadata: {name: lingering}, spec: {attacher: disk, nodeName: a, "
      "source: {persistentVolumeName: old}}");
  EXPECT_EQ(
      world.Schedule("db", "",
                     "spec: {volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}"),
      "0/1 nodes are available: 1 node(s) exceed max volume count.");
  world.cluster.Erase(engine::VolumeAttachment{{"", "lingering"}});
  EXPECT_EQ(world.Simulate().at("db"), "a");
}

TEST(VolumeBinding, AChoiceOfVolumeRollsBackWithItsTrial) {
  World world;
  const engine::NodeIndex node = world.Node("a", "cpu: 1");
  world.Apply(
      "kind: StorageClass, metadata: {name: local}, provisioner: kubernetes.io/no-provisioner, "
      "volumeBindingMode: WaitForFirstConsumer");
  world.Apply(
      "kind: PersistentVolume, metadata: {name: only}, spec: {storageClassName: local, capacity: "
      "{storage: 1Gi}}, status: {phase: Available}");
  std::vector<engine::Attempt> pods;
  for (const std::string name : {"first", "second"}) {
    world.Apply(
        Yaml("kind: PersistentVolumeClaim, spec: {storageClassName: local}, metadata: {namespace: "
             "default, name: " +
             name + "}"));
    pods.push_back({world.Pod(
        name, "",
        "spec: {volumes: [{name: data, persistentVolumeClaim: {claimName: " + name + "}}]}")});
  }
  {
    const engine::Trial trial(world.cluster);
    world.profile().Place(pods[0], node);
    EXPECT_FALSE(*world.profile().Fits(pods[1], node));
  }
  EXPECT_TRUE(*world.profile().Fits(pods[1], node));
}

}  // namespace
}  // namespace stowage::test
