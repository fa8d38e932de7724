#include <string>

#include "advice/rightsizing.h"
#include "unit/planner/fixture.h"
#include "usage/sampler.h"

namespace stowage::test {
namespace {

/// Nine nodes of 4 CPUs in three zones, with one pod of 1 CPU on each.
class ThreeZones : public Planner {
 protected:
  ThreeZones() {
    request.try_zone_loss = true;
    for (const char* zone : {"a", "b", "c"}) {
      for (int i = 0; i < 3; ++i) {
        const std::string node = fmt::format("{}{}", zone, i);
        world.Node(node, "cpu: 4",
                   fmt::format("metadata: {{labels: {{topology.kubernetes.io/zone: {}}}}}", zone));
        world.Replica("web", node, "cpu: 1");
      }
    }
  }
};

TEST_F(ThreeZones, APlanSaysWhatTheLossOfItsWorstZoneWouldStrand) {
  EXPECT_EQ(Plan().nodes_after, 3);
  EXPECT_EQ(plan.zone_loss_before->pods, 0);
  EXPECT_GE(plan.zone_loss_after->pods, 1);
}

TEST_F(ThreeZones, SurvivingANodeKeepsOneMore) {
  policy.survive = Policy::Survive::kNode;
  EXPECT_EQ(Plan().nodes_after, 4);
}

// Any two zones must have three nodes between them.
TEST_F(ThreeZones, SurvivingAZoneKeepsRoomOutsideEach) {
  policy.survive = Policy::Survive::kZone;
  EXPECT_EQ(Plan().nodes_after, 5);
  EXPECT_EQ(plan.zone_loss_after->pods, 0);
  EXPECT_GT(plan.hourly_cost_bound, plan.hourly_cost / 3);
  EXPECT_LE(plan.hourly_cost_bound, plan.hourly_cost_after + 1e-9);
}

TEST_F(ThreeZones, APodThatIsTiedToItsZoneDoesNotHoldTheWholePlanBack) {
  policy.survive = Policy::Survive::kZone;
  world.Replica("db", "a0", "cpu: 0", "spec: {nodeSelector: {topology.kubernetes.io/zone: a}}");
  EXPECT_EQ(Plan().nodes_after, 5);
  EXPECT_EQ(plan.zone_loss_before->pods, 1);
  EXPECT_EQ(plan.zone_loss_after->zone, "a");
  EXPECT_EQ(plan.zone_loss_after->pods, 1);
}

std::string HardSpread(std::string_view key, std::string_view more = "") {
  return fmt::format(
      "spec: {{topologySpreadConstraints: [{{maxSkew: 1, topologyKey: {}, whenUnsatisfiable: "
      "DoNotSchedule, "
      "labelSelector: {{matchLabels: {{app: api}}}}, {}}}]}}",
      key, more);
}

TEST_F(ThreeZones, ALostZoneStillCountsForAHardSpreadButThatKeepsNoMoreNodes) {
  for (const char* node : {"a0", "b0", "c0"})
    world.Replica("api", node, "cpu: 0", HardSpread(engine::kZoneLabel));
  policy.survive = Policy::Survive::kZone;
  EXPECT_EQ(Plan().nodes_after, 5);
  EXPECT_EQ(plan.zone_loss_before->pods, 1);
  EXPECT_EQ(plan.zone_loss_after->pods, 1);
}

TEST_F(ThreeZones, ASpreadThatHonoursTaintsOverlooksALostZone) {
  for (const char* node : {"a0", "b0", "c0"})
    world.Replica("api", node, "cpu: 0", HardSpread(engine::kZoneLabel, "nodeTaintsPolicy: Honor"));
  EXPECT_EQ(Plan().zone_loss_before->pods, 0);
}

// Four nodes have the room, but each would hold a replica, beside a lost one that holds none.
TEST_F(ThreeZones, SurvivingANodeKeepsOneThatAHardSpreadWouldAllow) {
  for (const char* node : {"a0", "a1", "b0", "c0"})
    world.Replica("api", node, "cpu: 0", HardSpread(engine::kHostnameLabel));
  policy.survive = Policy::Survive::kNode;
  EXPECT_EQ(Plan().nodes_after, 5);
}

TEST_F(ThreeZones, APodFollowsASmallerOneThatItMustBeNear) {
  world.Replica("cache", "a0", "cpu: 100m");
  world.Replica("client", "a0", "cpu: 500m",
                "spec: {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
                "[{topologyKey: topology.kubernetes.io/zone, "
                "labelSelector: {matchLabels: {app: cache}}}]}}}");
  EXPECT_EQ(Plan().zone_loss_before->pods, 0);
}

// Tightly packed, the node that a lost pod lands on has no room for the one that must follow it.
TEST_F(ThreeZones, PodsThatMustShareANodeDoNotCostTheSaving) {
  policy.survive = Policy::Survive::kZone;
  policy.singletons = Handling::kEvict;
  for (int i = 0; i < 27; ++i) {
    const std::string node = fmt::format("n{}", i);
    world.Node(
        node, "cpu: 4",
        fmt::format("metadata: {{labels: {{topology.kubernetes.io/zone: {}}}}}", "abc"[i % 3]));
    world.Replica("web", node, "cpu: 1");
  }
  const std::size_t without = Plan().nodes_after;
  world.Replica("cache", "n0", "cpu: 100m");
  world.Replica(
      "client", "n0", "cpu: 900m",
      "spec: {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
      "[{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: cache}}}]}}}");
  EXPECT_LE(without, 16);
  EXPECT_LE(Plan().nodes_after, without + 1);
  EXPECT_EQ(plan.zone_loss_after->pods, 0);
}

TEST_F(ThreeZones, CuttingRequestsToTheBusiestReplicaIsAnOptionAndChangesNothing) {
  std::vector<usage::Sample> samples;
  std::int64_t millicores = 0;
  for (const engine::PodId id : world.cluster.Pods()) {
    const engine::Pod& pod = world.cluster.pod(id);
    samples.push_back(
        {{"default", pod.name}, pod.shape->containers[0].name, {{"cpu", millicores += 50}}});
  }
  const std::vector<usage::Workload> workloads = usage::Survey(world.cluster);
  usage::Usage usage = {.one_sample = true};
  usage::Sampler().Add(samples, usage::Owners(workloads), request.circumstances.now, usage);
  Plan();
  EXPECT_EQ(advice::AddRightsizing({world.cluster, world.profiles, policy, request}, workloads,
                                   usage, plan),
            9);
  ASSERT_EQ(plan.oversized.size(), 1);
  EXPECT_EQ(plan.oversized[0].used.Get("cpu"), 450);
  ASSERT_EQ(plan.options.size(), 1);
  EXPECT_EQ(plan.options[0].nodes_after, 2);
  EXPECT_EQ(Plan().nodes_after, 3);
}

}  // namespace
}  // namespace stowage::test
