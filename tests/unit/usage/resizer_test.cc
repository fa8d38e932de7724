#include "fixture.h"
#include "resizer/admission.h"
#include "resizer/decide.h"
#include "resizer/resizes.h"
#include "support/results.h"
#include "usage/own_requests.h"

namespace stowage::test {
namespace {

constexpr const char* kWasLarger =
    R"(metadata: {annotations: {stowage.dev/own-requests: '{"app": {"cpu": "1", "memory": "2Gi"}}'}})";

class Resizing : public Used {
 protected:
  Resizing() {
    world.Apply(
        "kind: Namespace, metadata: {name: default, labels: {stowage.dev/requests: resize}}");
    world.Node("n", "cpu: 4, memory: 16Gi");
  }

  /// One round, which gives "pod cpu memory" for each resize.
  std::vector<std::string> Round(Duration later = {}) {
    resizer::Scene scene = resizer::Observe(world.cluster, kNow + later);
    scene.evictions = evictions;
    sizings = Must(resizer::SizingsFromJson(ToJson(Decide(scene, used, sizings))));
    const resizer::Resizes resizes = PlanResizes(scene, sizings, true);
    for (const engine::Resizing& resizing : resizes.for_planner) world.cluster.Set(resizing);
    std::vector<std::string> shown;
    for (const auto& [pod, requests, grows] : resizes.in_place) {
      shown.push_back(fmt::format(
          "{} {} {}", pod->name, engine::FormatAmount("cpu", requests.at("app").Get("cpu")),
          engine::FormatAmount("memory", requests.at("app").Get("memory"))));
    }
    return shown;
  }

  void Shrunk(const std::string& app, const std::string& node = "n", std::string_view more = "") {
    const engine::PodId pod = world.Replica(app, node, "cpu: 105m, memory: 540Mi",
                                            fmt::format("{}, {}", kWasLarger, more));
    Use(world.cluster.pod(pod).name, Steady(100, 400));
  }

  resizer::Sizings sizings;
  std::map<engine::ObjectName, Time> evictions;
};

TEST_F(Resizing, GrowthComesBeforeShrinkingAndCutsWaitAnHour) {
  world.Replica("a", "n", "cpu: 1, memory: 2Gi");
  Use("a-0", Steady(100, 400));
  Shrunk("b");
  Use("b-0", Steady(400, 400), 1, kLastHour - 1);
  EXPECT_THAT(Round(), ElementsAre("b-0 410m 540Mi", "a-0 105m 540Mi"));
  sizings.at({"default", "ReplicaSet/b"}).changed = kNow + std::chrono::minutes(30);
  EXPECT_THAT(Round(std::chrono::minutes(80)), ElementsAre("b-0 410m 540Mi", "a-0 105m 540Mi"));
  EXPECT_THAT(Round(std::chrono::minutes(90)), ElementsAre("a-0 105m 540Mi"));
}

TEST_F(Resizing, RequestsStandWhenTheHistoryEndsAndReturnWhenTheNamespaceOptsOut) {
  Shrunk("web");
  EXPECT_THAT(Round(), IsEmpty());
  EXPECT_THAT(Round(std::chrono::days(2)), IsEmpty());
  world.Apply("kind: Namespace, metadata: {name: default}");
  EXPECT_THAT(Round(), ElementsAre("web-0 1 2Gi"));
}

TEST_F(Resizing, ANewAutoscalerGetsItsResourceBackAtOnce) {
  Shrunk("web");
  Round();
  world.cluster.Set(
      engine::HorizontalPodAutoscaler{{"default", "web"}, "ReplicaSet/web", {{"cpu"}}});
  EXPECT_THAT(Round(), ElementsAre("web-0 1 540Mi"));
}

TEST_F(Resizing, AnOomKillRestoresTheWholeWorkloadAndOutlastsThePod) {
  Shrunk("web");
  Round();
  Shrunk("web", "n", kOomKilled);
  EXPECT_THAT(Round(), ElementsAre("web-0 1 2Gi", "web-1 1 2Gi"));
  world.cluster.ErasePod(*world.cluster.FindPod("default", "web-1"));
  EXPECT_THAT(Round(std::chrono::hours(2)), ElementsAre("web-0 1 2Gi"));
  Use("web-0", Steady(100, 400), kTwoWeeks, kLastHour + 8 * kDay);
  EXPECT_THAT(Round(std::chrono::days(8)), IsEmpty());
}

TEST_F(Resizing, AnEvictionRestoresItUnlessItIsLongPast) {
  Shrunk("web");
  evictions[{"default", "ReplicaSet/web"}] = kNow - std::chrono::days(8);
  EXPECT_THAT(Round(), IsEmpty());
  evictions[{"default", "ReplicaSet/web"}] = kNow;
  EXPECT_THAT(Round(), ElementsAre("web-0 1 2Gi"));
}

TEST_F(Resizing, ASetbackDoesNotHoldUpGrowth) {
  world.Replica("web", "n", "cpu: 1, memory: 2Gi");
  Use("web-0", Steady(100, 3600));
  evictions[{"default", "ReplicaSet/web"}] = kNow;
  EXPECT_THAT(Round(), ElementsAre("web-0 1 4140Mi"));
}

TEST_F(Resizing, AnOomKillEndsAfterAWeekThoughThePodStillTellsOfIt) {
  world.Replica("web", "n", "",
                WithResources("requests: {cpu: 1, memory: 2Gi}, limits: {memory: 8Gi}", "",
                              OomKilledAndReadySince("2026-06-01T00:00:00Z")));
  const auto on_day = [&](int day) {
    Use("web-0", Steady(100, 400), kTwoWeeks, kLastHour + day * kDay);
    return Round(std::chrono::days(day));
  };
  EXPECT_THAT(on_day(0), IsEmpty());
  EXPECT_THAT(on_day(6), IsEmpty());
  EXPECT_THAT(on_day(8), ElementsAre("web-0 105m 2Gi"));
  EXPECT_THAT(on_day(15), ElementsAre("web-0 105m 540Mi"));
}

TEST_F(Resizing, OnePodThatIsKeptDoesNotUndoTheOthers) {
  Shrunk("web");
  world.Replica("web", "n", "cpu: 1, memory: 2Gi",
                "metadata: {annotations: {stowage.dev/requests: keep}}");
  EXPECT_THAT(Round(), IsEmpty());
}

// The first is kubernetes/autoscaler#9374.
TEST_F(Resizing, LeavesAloneWhatCannotBeResizedInPlace) {
  world.Replica("besteffort", "n", "");
  world.Replica("guaranteed", "n", "", WithResources("limits: {cpu: 1, memory: 2Gi}"));
  world.Replica("kept", "n", "cpu: 1", "metadata: {annotations: {stowage.dev/requests: keep}}");
  world.Replica(
      "restarts", "n", "",
      WithResources("requests: {cpu: 1, memory: 2Gi}",
                    "resizePolicy: [{resourceName: memory, restartPolicy: RestartContainer}]"));
  for (const char* pod : {"besteffort-0", "guaranteed-0", "kept-0", "restarts-0"})
    Use(pod, Steady(100, 400));
  EXPECT_THAT(Round(), ElementsAre("restarts-0 105m 2Gi"));
  EXPECT_THAT(Plan().repairs, IsEmpty());
}

TEST_F(Resizing, RaisesNothingThatAQuotaBounds) {
  world.Apply("kind: ResourceQuota, metadata: {name: q}, spec: {hard: {requests.cpu: 1}}");
  world.Replica("web", "n", "cpu: 1, memory: 2Gi");
  Use("web-0", Steady(2500, 3600));
  EXPECT_THAT(Round(), ElementsAre("web-0 1 4140Mi"));
}

TEST_F(Resizing, APodThatCannotGrowIsMovedUnlessACutMakesRoom) {
  world.Node("other", "cpu: 8, memory: 16Gi");
  policy.consolidate_after.reset();
  world.Replica("fat", "n", "cpu: 3500m");
  Shrunk("web");
  Shrunk("web", "other");
  Use("web-0", Steady(2500, 400), 1);
  EXPECT_THAT(Round(), ElementsAre("web-1 2525m 540Mi"));
  ASSERT_EQ(Plan().repairs.size(), 1);
  EXPECT_EQ(plan.repairs[0].pod->name + '>' + plan.repairs[0].to, "web-0>other");

  Use("fat-0", Steady(100, 400));
  EXPECT_THAT(Round(), ElementsAre("web-1 2525m 540Mi", "fat-0 105m 0"));
  EXPECT_THAT(Plan().repairs, IsEmpty());
}

TEST_F(Resizing, ThePlannerKnowsWhatAReplacementWillRequest) {
  world.Apply(
      "kind: ReplicaSet, metadata: {name: web}, spec: {replicas: 2, template: {spec: "
      "{schedulerName: stowage, "
      "containers: [{name: app, image: app, resources: {requests: {cpu: 1, memory: 2Gi}}}]}}}");
  world.Node("small", "cpu: 1, memory: 2Gi", kLasting);
  Shrunk("web");
  Shrunk("web", "small");
  Round();
  EXPECT_THAT(Drained(), ElementsAre("n"));
  world.cluster.Set(StandStill(resizer::Observe(world.cluster, kNow)).at(0));
  EXPECT_THAT(Drained(), IsEmpty());
}

TEST_F(Resizing, AdmissionGivesOnlyWhatWasWorkedOutForSuchAContainer) {
  world.Replica("web-v1", "n", "cpu: 1, memory: 2Gi",
                "metadata: {labels: {pod-template-hash: v1}}");
  Use("web-v1-0", Steady(100, 400));
  Round();
  resizer::RequestsAdmission admission;
  admission.SetSizings(sizings);
  const auto admit = [&](std::string_view owner, std::string_view resources) {
    return admission.Admit(Yaml(WithResources(
        resources, "",
        fmt::format(
            "metadata: {{namespace: default, labels: {{pod-template-hash: v2}}, ownerReferences: "
            "[{{apiVersion: apps/v1, kind: ReplicaSet, name: {}, uid: u, controller: true}}]}}",
            owner))));
  };
  const char* const own = "requests: {cpu: 1, memory: 2Gi}";
  EXPECT_FALSE(admit("web-v2", own));
  admission.Enable(true);
  const boost::json::value pod = admit("web-v2", own).value();
  EXPECT_EQ(pod.at_pointer("/spec/containers/0/resources"),
            Yaml("requests: {cpu: 105m, memory: 540Mi}"));
  EXPECT_EQ(pod.at_pointer("/metadata/annotations/stowage.dev~1own-requests"),
            R"({"app":{"cpu":"1","memory":"2Gi"}})");
  EXPECT_FALSE(pod.at("metadata").as_object().contains("name"));
  EXPECT_FALSE(admission.Admit(pod));
  EXPECT_FALSE(admit("api-v2", own));
  EXPECT_FALSE(admit("web-v2", "requests: {cpu: 2, memory: 2Gi}"));
  EXPECT_FALSE(admit("web-v2", "limits: {cpu: 1, memory: 2Gi}"));
}

}  // namespace
}  // namespace stowage::test
