#include "advice/rightsizing.h"
#include "api/yaml.h"
#include "fixture.h"
#include "report/rightsizing_report.h"
#include "support/results.h"

namespace stowage::test {
namespace {

class Recommending : public Used {
 protected:
  Recommending() { world.Node("n", "cpu: 16, memory: 64Gi"); }

  void Web(std::string_view more = "") { world.Replica("web", "n", "cpu: 1, memory: 2Gi", more); }

  /// "cpu memory", of the container app.
  std::string Advice() {
    for (const usage::Workload& workload : usage::Survey(world.cluster)) {
      for (const usage::Recommendation& each : Recommend(workload, used, {.now = kNow})) {
        if (each.container != "app") continue;
        reason = each.reason;
        return engine::FormatAmount("cpu", each.recommended.Get("cpu")) + ' ' +
               engine::FormatAmount("memory", each.recommended.Get("memory"));
      }
    }
    return "(none)";
  }

  void Bound(std::string_view limits) {
    world.Apply(Yaml(fmt::format(
        "kind: LimitRange, metadata: {{name: bounds}}, spec: {{limits: [{{{}}}]}}", limits)));
  }

  std::string reason;
};

TEST_F(Recommending, CutsRaisesAndLeavesWhatIsClose) {
  Web();
  Use("web-0", Steady(100, 400));
  EXPECT_EQ(Advice(), "105m 540Mi");
  EXPECT_EQ(reason, "CPU: busy hours use 100m in 14 days. Memory: the peak is 400Mi in 14 days.");
  Use("web-0", Steady(900, 1700));
  EXPECT_EQ(Advice(), "1 2Gi");
  Use("web-0", Steady(2500, 3600));
  EXPECT_EQ(Advice(), "2525m 4140Mi");
}

TEST_F(Recommending, MissingStaleOrShortHistoryCutsNothing) {
  Web();
  EXPECT_EQ(Advice(), "1 2Gi");
  EXPECT_THAT(reason, HasSubstr("no history"));
  Use("web-0", Steady(100, 400), kWeek, kLastHour - 10);
  EXPECT_EQ(Advice(), "1 2Gi");
  EXPECT_THAT(reason, HasSubstr("stale history, which ends 10 hours ago"));
  used = {};
  Use("web-0", Steady(100, 3600), kDay - 1);
  EXPECT_EQ(Advice(), "1 4140Mi");
  EXPECT_THAT(reason, HasSubstr("23 hours is too short"));
}

TEST_F(Recommending, LeavesAloneWhatAnAutoscalerGoverns) {
  Web();
  Use("web-0", Steady(100, 400));
  const auto scale_on = [&](engine::HorizontalPodAutoscaler::Metric metric) {
    world.cluster.Set(
        engine::HorizontalPodAutoscaler{{"default", "web"}, "ReplicaSet/web", {std::move(metric)}});
    return Advice();
  };
  EXPECT_EQ(scale_on({"cpu"}), "1 540Mi");
  EXPECT_THAT(reason, HasSubstr("HorizontalPodAutoscaler web scales on it"));
  EXPECT_EQ(scale_on({"memory", "app"}), "105m 2Gi");
  EXPECT_EQ(scale_on({"cpu", "proxy"}), "105m 540Mi");

  const auto manage = [&](std::string_view mode) {
    world.Apply(
        Yaml(fmt::format("kind: VerticalPodAutoscaler, metadata: {{name: web}}, spec: {{targetRef: "
                         "{{kind: ReplicaSet, name: web}}, updatePolicy: {{updateMode: {}}}}}",
                         mode)));
    return Advice();
  };
  EXPECT_EQ(manage("Recreate"), "1 2Gi");
  EXPECT_EQ(manage("'Off'"), "105m 540Mi");
}

TEST_F(Recommending, AGuaranteedPodStaysSo) {
  Web(WithResources("limits: {cpu: 1, memory: 2Gi}"));
  Use("web-0", Steady(100, 400));
  EXPECT_EQ(Advice(), "1 2Gi");
  EXPECT_THAT(reason, HasSubstr("Guaranteed; request and limit could both be 105m"));
}

TEST_F(Recommending, ABurstablePodStaysSoAndWithinItsLimits) {
  Web(WithResources("requests: {cpu: 1, memory: 1Gi}, limits: {cpu: 2, memory: 2Gi}"));
  Use("web-0", Steady(2000, 2040));
  EXPECT_EQ(Advice(), "1999m 2Gi");
}

TEST_F(Recommending, PodLevelRequestsAreLeftAlone) {
  Web("spec: {resources: {requests: {cpu: 2}}}");
  Use("web-0", Steady(100, 400));
  EXPECT_EQ(Advice(), "1 2Gi");
}

TEST_F(Recommending, KeepsToLimitRanges) {
  Web(WithResources("requests: {cpu: 1, memory: 2Gi}, limits: {memory: 3Gi}"));
  Use("web-0", Steady(100, 400));
  Bound("type: Container, min: {cpu: 200m}, maxLimitRequestRatio: {memory: 1.5}");
  EXPECT_EQ(Advice(), "200m 2Gi");
  Bound("type: Pod, min: {cpu: 500m}");
  EXPECT_EQ(Advice(), "1 540Mi");
  Use("web-0", Steady(4000, 400));
  Bound("type: Container, max: {cpu: 3}");
  EXPECT_EQ(Advice(), "3 540Mi");
}

// kubernetes/autoscaler#7062.
TEST_F(Recommending, LeavesASlowStarterTheCpuToPassItsProbe) {
  Web(WithResources("requests: {cpu: 2, memory: 2Gi}",
                    "startupProbe: {periodSeconds: 10, failureThreshold: 15}"));
  Use("web-0", Steady(100, 400));
  Use("web-0", [](HourIndex) { return Hour{.cpu_start = 630}; }, 1, kLastHour - kWeek);
  EXPECT_EQ(Advice(), "1155m 540Mi") << "five minutes' work in half that time";
  EXPECT_THAT(reason, HasSubstr("start-up takes 630m"));
}

// kubernetes/autoscaler#4981.
TEST_F(Recommending, AnOomKillAtStartIsAnsweredWithoutAnyHistory) {
  Web(WithResources("requests: {cpu: 1, memory: 100Mi}, limits: {memory: 200Mi}", "", kOomKilled));
  EXPECT_EQ(Advice(), "1 200Mi");
  EXPECT_THAT(reason, HasSubstr("OOM-killed, so raise its limit of 200Mi"));
}

// kubernetes/autoscaler#9521.
TEST_F(Recommending, OomKillsDoNotCompound) {
  std::string memory = "1Gi";
  for (int kill = 0; kill < 3; ++kill) {
    Web(WithResources(fmt::format("requests: {{cpu: 1, memory: {}}}", memory), "", kOomKilled));
    Use("web-0", Steady(1000, 1600));
    memory = Advice().substr(2);
    EXPECT_EQ(memory, "1920Mi");
  }
}

TEST_F(Recommending, APastOomKillKeepsMemoryFromBeingCut) {
  Web();
  Use("web-0", Steady(100, 400));
  used.workloads.begin()->second.at("app").AddOomKill(kLastHour - kWeek);
  EXPECT_EQ(Advice(), "105m 2Gi");
}

// kubernetes/autoscaler#1182.
TEST_F(Recommending, AWildFigureAsksForNoMoreThanANodeHolds) {
  world.Node("tainted", "cpu: 400, memory: 4Ti",
             "spec: {taints: [{key: big, effect: NoSchedule}]}");
  Web();
  Use("web-0", Steady(1000, 1600), kDay);
  Use("web-0", Steady(1000, 1'200'000), 1);
  EXPECT_EQ(Advice(), "1 52428Mi");
}

TEST_F(Recommending, LessThanAWeekMakesACutSmallerAndRaisesNothing) {
  Web();
  const auto after_a_day = [&](std::int32_t millicores, std::int32_t mebibytes) {
    Use("web-0", Steady(millicores, mebibytes), kDay);
    return Advice();
  };
  EXPECT_EQ(after_a_day(100, 400), "195m 1003Mi");
  EXPECT_EQ(after_a_day(900, 1600), "1 2Gi");
  EXPECT_EQ(after_a_day(2500, 3600), "2525m 4140Mi");
}

TEST_F(Recommending, AnOomKillBeforeTwoWeeksOfReadinessIsOver) {
  const auto ready_since = [&](std::string_view time) {
    Web(WithResources("limits: {memory: 8Gi}, requests: {cpu: 1, memory: 2Gi}", "",
                      OomKilledAndReadySince(time)));
    Use("web-0", Steady(100, 400));
    return Advice();
  };
  EXPECT_EQ(ready_since("2026-05-10T00:00:00Z"), "105m 540Mi");
  EXPECT_EQ(ready_since("2026-05-20T00:00:00Z"), "105m 8Gi");
}

// kubernetes/kubernetes#124786, and what kustomize needs to find a sidecar.
TEST_F(Recommending, PatchesNameNoLimitAndNoInjectedContainer) {
  const char* own =
      "initContainers: [{name: side, restartPolicy: Always, resources: {requests: {cpu: 1}}}], "
      "containers: [{name: app, resources: {requests: {cpu: 1}, limits: {memory: 2Gi}}}";
  world.Apply(Yaml(fmt::format(
      "kind: ReplicaSet, metadata: {{name: web}}, spec: {{template: {{spec: {{{}]}}}}}}", own)));
  Web(fmt::format("spec: {{{}, {{name: proxy, resources: {{requests: {{cpu: 1}}}}}}]}}", own));
  for (const char* name : {"side", "app", "proxy"})
    Use("web-0", Steady(100, 400), kWeek, kLastHour, name);
  const std::vector<usage::Workload> workloads = usage::Survey(world.cluster);
  const report::Patches patches = report::PatchesFor(
      advice::Rightsize({world.cluster, world.profiles, policy, request}, workloads, used, kNow));
  EXPECT_EQ(
      Must(api::ParseYaml(patches.yaml)).at(0).value.at_pointer("/spec/template/spec"),
      Yaml("initContainers: [{name: side, resources: {requests: {cpu: 105m, memory: 540Mi}}}], "
           "containers: [{name: app, resources: {requests: {cpu: 105m, memory: 540Mi}}}]"));
  EXPECT_THAT(patches.left_out, ElementsAre(HasSubstr("no patch for proxy")));
}

TEST_F(Used, TheSavingIsWhatPackingAgainFreesAndAnInitContainerUndoesIt) {
  for (const char* node : {"a", "b", "c", "d"}) world.Node(node, "cpu: 4");
  for (const char* node : {"a", "b"}) world.Replica("web", node, "cpu: 3");
  for (const char* node : {"c", "d"})
    world.Replica("slow", node, "cpu: 3",
                  "spec: {initContainers: [{name: i, resources: {requests: {cpu: 3}}}]}");
  for (const char* pod : {"web-0", "slow-0"}) Use(pod, [](HourIndex) { return Hour{100, 100}; });
  const std::vector<usage::Workload> workloads = usage::Survey(world.cluster);
  const advice::Rightsizing result =
      advice::Rightsize({world.cluster, world.profiles, policy, request}, workloads, used, kNow);
  EXPECT_EQ(std::pair(result.packing->before.nodes_after, result.packing->after.nodes_after),
            std::pair(4UL, 2UL));
  EXPECT_EQ(result.containers.at(0).workload->name(), "web");
  EXPECT_DOUBLE_EQ(result.containers.at(0).hourly_saving, result.packing->hourly_saving());
  EXPECT_EQ(result.containers.at(1).hourly_saving, 0);
  EXPECT_THAT(result.containers.at(1).reason, HasSubstr("the init container i still holds 3"));
  EXPECT_THAT(Drained(), IsEmpty()) << "the cluster is as it was";
}

}  // namespace
}  // namespace stowage::test
