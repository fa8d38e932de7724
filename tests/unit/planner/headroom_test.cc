#include <string>

#include "unit/planner/fixture.h"
#include "unit/planner/replay.h"

namespace stowage::test {
namespace {

/// Twelve nodes of 4 CPUs, with one pod of 1 CPU on each.
class TwelveNodes : public Planner {
 protected:
  TwelveNodes() {
    for (int i = 0; i < 12; ++i) {
      world.Node(fmt::format("n{}", i), "cpu: 4");
      world.Replica("web", fmt::format("n{}", i), "cpu: 1");
    }
  }

  void Buffer(std::string_view fields) {
    world.Apply(Yaml(fmt::format(
        "apiVersion: autoscaling.x-k8s.io/v1beta1, kind: CapacityBuffer, metadata: {{name: b}}, {}",
        fields)));
  }
  void Template(std::string_view cpu, std::string_view spec = "") {
    world.Apply(Yaml(fmt::format(
        "kind: PodTemplate, metadata: {{name: t}}, template: {{metadata: {{labels: {{app: t}}}}, "
        "spec: {{containers: [{{name: c, image: c, resources: {{requests: {{cpu: {}}}}}}}], {}}}}}",
        cpu, spec)));
  }
  std::vector<std::string> KeptFor(const moves::Reason& reason) const {
    std::vector<std::string> messages;
    for (const planner::Kept& kept : plan.kept) {
      if (kept.why.reason == &reason) messages.push_back(kept.why.message);
    }
    return messages;
  }
};

TEST_F(TwelveNodes, HeadroomKeepsJustEnoughNodesAndTheBoundKnows) {
  const std::size_t pods = world.cluster.pod_count();
  for (const auto& [share, nodes] :
       {std::pair(0.0, 3), {0.01, 4}, {1.0 / 3, 4}, {0.34, 5}, {1, 6}}) {
    request.headroom = share;
    EXPECT_EQ(Plan().nodes_after, nodes) << share;
    EXPECT_LE(plan.hourly_cost_bound, plan.hourly_cost_after + 1e-9);
    EXPECT_GE(plan.hourly_cost_bound, plan.hourly_cost / 4 * (1 + share) - 1e-3);
    EXPECT_THAT(plan.notes, IsEmpty());
  }
  EXPECT_EQ(world.cluster.pod_count(), pods);
}

TEST_F(TwelveNodes, WhereHeadroomIsShortNoneIsGivenUp) {
  request.headroom = 5;
  EXPECT_THAT(Drained(), IsEmpty());
  EXPECT_THAT(KeptFor(planner::kHeadroom), ::testing::Contains("is kept for a headroom of 500%"));
  EXPECT_THAT(plan.notes, ElementsAre(HasSubstr("room for only 36 of the 60 further pods")));
}

TEST_F(TwelveNodes, RoomThatThePodsCannotUseIsNoHeadroom) {
  world.Node("tainted", "cpu: 64",
             std::string(kLasting) + ", spec: {taints: [{key: k, effect: NoSchedule}]}");
  world.Node("cordoned", "cpu: 64", std::string(kLasting) + ", spec: {unschedulable: true}");
  for (int i = 0; i < 8; ++i) world.Node(fmt::format("crumb{}", i), "cpu: 900m", kLasting);
  request.headroom = 1;
  EXPECT_EQ(Drained().size(), 6);
}

TEST_F(TwelveNodes, EachPoolKeepsItsOwnHeadroom) {
  for (const char* node : {"db0", "db1", "db2", "db3"}) {
    world.Node(node, "cpu: 4",
               "metadata: {labels: {pool: db}}, spec: {taints: [{key: db, effect: NoSchedule}]}");
    world.Replica("db", node, "cpu: 1",
                  "spec: {nodeSelector: {pool: db}, tolerations: [{key: db, operator: Exists}]}");
  }
  request.headroom = 0.25;
  EXPECT_EQ(Plan().nodes_after, 4 + 2);
  EXPECT_EQ(std::ranges::count_if(
                plan.kept, [](const auto& kept) { return kept.node->name.starts_with("db"); }),
            2);
}

TEST_F(TwelveNodes, PendingPodsDoNotCountAsHeadroom) {
  for (int i = 0; i < 4; ++i) world.Pod(fmt::format("late{}", i), "cpu: 1");
  request.headroom = 1.0 / 3;
  EXPECT_EQ(Plan().nodes_after, 5);
}

TEST_F(TwelveNodes, ADaemonSetsPendingPodKeepsNoNodeForHeadroom) {
  world.Node("empty", "cpu: 2");
  world.Pod("agent", "cpu: 100m",
            "metadata: {ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: agent, "
            "controller: true}]}, spec: {nodeSelector: {kubernetes.io/hostname: empty}}");
  request.headroom = 1.0 / 3;
  EXPECT_EQ(Plan().nodes_after, 4);
}

TEST_F(TwelveNodes, AnEarlierPlanIsCutShortWhenHeadroomRises) {
  request.previous = Plan().actions;
  request.headroom = 1;
  EXPECT_EQ(Plan().nodes_after, 6);
}

// Six nodes would hold them, but only if the small pods, which come first, left the right gaps.
TEST_F(TwelveNodes, APeakFitsAsItsSchedulerPlacesIt) {
  for (const char* node : {"e0", "e1", "e2", "e3"}) world.Node(node, "cpu: 4");
  for (int i = 0; i < 3; ++i) world.Pod(fmt::format("a{}", i), "cpu: 1");
  for (int i = 0; i < 3; ++i) world.Pod(fmt::format("b{}", i), "cpu: 3");
  request.at_peak = true;
  EXPECT_LT(Plan().nodes_after, 12);
  CarryOut(world.cluster, plan);
  EXPECT_THAT(engine::Simulate(world.cluster, world.profiles).unplaced, IsEmpty());
}

TEST_F(TwelveNodes, PausePodsKeepTheirRoom) {
  world.Replica("pause", "n0", "cpu: 2", "spec: {priority: -10}");
  world.Replica("pause", "n1", "cpu: 2", "spec: {priority: -10}");
  world.Pod("preempted", "cpu: 2", "spec: {priority: -10}");
  EXPECT_EQ(Plan().nodes_after, 5);
}

TEST_F(TwelveNodes, ACapacityBufferKeepsRoomInPiecesOfItsSize) {
  for (const char* node : {"e0", "e1", "e2", "e3"}) world.Node(node, "cpu: 4");
  Template("4");
  Buffer("spec: {podTemplateRef: {name: t}, replicas: 2}");
  EXPECT_EQ(Plan().nodes_after, 5);
  EXPECT_THAT(KeptFor(planner::kHeadroom),
              ::testing::Contains("is kept for the CapacityBuffer default/b"));
  Buffer("spec: {podTemplateRef: {name: t}, replicas: 2}, status: {replicas: 1}");
  EXPECT_EQ(Plan().nodes_after, 4);
  Buffer("spec: {podTemplateRef: {name: t}, limits: {cpu: 13}}");
  EXPECT_EQ(Plan().nodes_after, 6);
}

TEST_F(TwelveNodes, ACapacityBufferMayBeAShareOfAWorkload) {
  world.Apply(
      Yaml("kind: Deployment, metadata: {name: api}, spec: {replicas: 10, template: {spec: "
           "{containers: [{name: c, image: c, resources: {requests: {cpu: 1}}}]}}}"));
  Buffer("spec: {scalableRef: {kind: Deployment, name: api}, percentage: 45, replicas: 1}");
  EXPECT_EQ(Plan().nodes_after, 5);
  Buffer("spec: {scalableRef: {kind: Deployment, name: api}, percentage: 45, limits: {cpu: 4}}");
  EXPECT_EQ(Plan().nodes_after, 4);
}

TEST_F(TwelveNodes, ACapacityBuffersPodsKeepApartIfTheyMust) {
  Template("100m",
           "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
           "[{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: t}}}]}}");
  Buffer("spec: {podTemplateRef: {name: t}, replicas: 6}");
  EXPECT_GE(Plan().nodes_after, 6);
  EXPECT_LE(plan.nodes_after, 8);
}

TEST_F(TwelveNodes, ACapacityBufferWithoutItsTemplateIsNamed) {
  Buffer("spec: {podTemplateRef: {name: t}, replicas: 2}");
  EXPECT_EQ(Plan().nodes_after, 3);
  EXPECT_THAT(plan.notes, ElementsAre(HasSubstr("PodTemplate/t")));
}

}  // namespace
}  // namespace stowage::test
