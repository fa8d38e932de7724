#include "planner/provision.h"

#include "purchases.h"
#include "world/manifests.h"

namespace stowage::test {
namespace {

class Provisioning : public Purchases {
 protected:
  /// Places the pending pods on what it buys, and gives that.
  std::vector<std::string> Provisioned(std::string_view label = engine::kInstanceTypeLabel) {
    simulation = engine::Simulate(world.cluster, world.profiles);
    planner::Provision(world.cluster, world.profiles, simulation);
    std::vector<std::string> values;
    for (const engine::NodePtr& node : simulation.purchases)
      values.emplace_back(node->labels.Get(label).value_or(""));
    return values;
  }

  engine::Simulation simulation;
};

TEST_F(Provisioning, StartsFromNoNodes) {
  for (int i = 0; i < 6; ++i) {
    world.Pod(fmt::format("web-{}", i), "cpu: 2, memory: 1Gi",
              "metadata: {labels: {app: web}}, spec: {topologySpreadConstraints: [{maxSkew: 1, "
              "topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule, "
              "labelSelector: {matchLabels: {app: web}}}]}");
  }
  world.Pod("arm", "cpu: 1", "spec: {nodeSelector: {kubernetes.io/arch: arm64}}");
  world.Pod("huge", "cpu: 64");
  const std::vector<std::string> zones = Provisioned(engine::kZoneLabel);
  EXPECT_EQ(std::set(zones.begin(), zones.end()).size(), 3);
  double cost = 0;
  for (const engine::NodeIndex node : world.cluster.nodes())
    cost += world.cluster.PriceOf(node).hourly;
  EXPECT_NEAR(cost, 12 * 0.04 + 4 * 0.02, 1e-9);
  ASSERT_EQ(simulation.unplaced.size(), 1);
  EXPECT_THAT(simulation.unplaced[0].message, HasSubstr("No node that can be bought"));
}

TEST_F(Provisioning, FillsTheNodesThatExistAndKeepsToLimits) {
  Machine("n", "c4");
  NodePool("general", "", "limits: {cpu: 8}");
  for (int i = 0; i < 5; ++i) world.Pod(fmt::format("p{}", i), "cpu: 2");
  Provisioned();
  EXPECT_EQ(simulation.placements.size(), 4);
  EXPECT_EQ(simulation.unplaced.size(), 1);
}

TEST_F(Provisioning, BuysWithTheLabelAndZoneThatAPodNames) {
  NodePool("general",
           "requirements: [{key: team, operator: In, values: [a, b]}, {key: x, operator: Exists}]");
  world.Pod("p", "cpu: 1", "spec: {nodeSelector: {team: b, topology.kubernetes.io/zone: north}}");
  EXPECT_THAT(Provisioned("team"), ElementsAre("b"));
}

TEST_F(Provisioning, SpreadsOverNoMoreNodesThanItNeeds) {
  for (int i = 0; i < 6; ++i) {
    world.Pod(fmt::format("web-{}", i), "cpu: 100m",
              "metadata: {labels: {app: web}}, spec: {topologySpreadConstraints: [{maxSkew: 1, "
              "topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule, "
              "labelSelector: {matchLabels: {app: web}}}]}");
  }
  EXPECT_THAT(Provisioned(), ElementsAre("c2"));
}

TEST_F(Provisioning, BuysNoLargeNodeThatASpreadWouldLeaveEmpty) {
  for (int i = 0; i < 13; ++i) {
    world.Pod(fmt::format("web-{}", i), "cpu: 1300m",
              "metadata: {labels: {app: web}}, spec: {topologySpreadConstraints: [{maxSkew: 1, "
              "topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule, "
              "labelSelector: {matchLabels: {app: web}}}]}");
  }
  int cpus = 0;
  for (const std::string& count : Provisioned("karpenter.k8s.aws/instance-cpu"))
    cpus += std::stoi(count);
  EXPECT_THAT(simulation.unplaced, IsEmpty());
  EXPECT_LE(cpus, 13 * 2);
}

TEST_F(Provisioning, BuysRoomForPodsThatMustShareANode) {
  const auto follower = [](std::string_view app, std::string_view sought) {
    return fmt::format(
        "metadata: {{labels: {{app: {}}}}}, spec: {{affinity: {{podAffinity: "
        "{{requiredDuringSchedulingIgnoredDuringExecution: [{{topologyKey: kubernetes.io/hostname, "
        "labelSelector: {{matchLabels: {{app: {}}}}}}}]}}}}}}",
        app, sought);
  };
  for (int i = 0; i < 3; ++i) {
    world.Pod(fmt::format("cache-{}", i), "cpu: 1500m", "metadata: {labels: {app: cache}}");
    world.Pod(fmt::format("web-{}", i), "cpu: 2", follower("web", "cache"));
    world.Pod(fmt::format("rank-{}", i), "cpu: 1800m", follower("rank", "rank"));
  }
  world.Pod("orphan", "cpu: 1", follower("orphan", "nobody"));
  Provisioned();
  ASSERT_EQ(simulation.unplaced.size(), 1);
  EXPECT_EQ(simulation.unplaced[0].pod->name, "orphan");
}

TEST_F(Provisioning, BuysNothingForAPodWhosePortADaemonHolds) {
  world.Apply(
      "apiVersion: apps/v1, kind: DaemonSet, metadata: {name: agent}, spec: {template: {spec: "
      "{containers: [{name: a, ports: [{containerPort: 80, hostPort: 80}]}]}}}");
  world.Pod("p", "", "spec: {containers: [{name: a, ports: [{containerPort: 80, hostPort: 80}]}]}");
  EXPECT_THAT(Provisioned(), IsEmpty());
}

TEST_F(Provisioning, BuysForAWholeGangOrNotAtAll) {
  NodePool("general", "", "limits: {cpu: 8}");
  world.Apply(Yaml(PodGroupOf("job", 3)));
  for (int i = 0; i < 3; ++i) world.Pod(fmt::format("p{}", i), "cpu: 4", MemberOf("job"));
  EXPECT_THAT(Provisioned(), IsEmpty());
  NodePool("general", "");
  Provisioned();
  EXPECT_EQ(simulation.placements.size(), 3);
}

}  // namespace
}  // namespace stowage::test
