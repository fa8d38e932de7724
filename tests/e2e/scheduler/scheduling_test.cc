#include <csignal>
#include <fstream>
#include <string>

#include <fmt/format.h>

#include "fixture.h"

namespace stowage::test {
namespace {

TEST_F(Live, PacksABacklogAndWritesAnEventForEachPod) {
  for (int i = 0; i < 8; ++i) stage_.AddNode(fmt::format("n{}", i), "4");
  stage_.AddPods("web", 120, "100m");
  stage_.AddPod("other", "1", "spec: {schedulerName: someone-else}");
  const auto run = stage_.Run();

  EXPECT_EQ(stage_.AwaitBound(120), 120) << run->Errors();
  EXPECT_THAT(stage_.PodsByNode(),
              ElementsAre(Pair("", 1), Pair("n0", 40), Pair("n1", 40), Pair("n2", 40)));
  EXPECT_TRUE(Eventually([&] { return stage_.CountEvents("Scheduled") == 120; }));
  EXPECT_EQ(stage_.EventsOf("web-0"),
            fmt::format("Scheduled: Successfully assigned {}/web-0 to {}\n",
                        stage_.namespace_name(), stage_.NodeOf("web-0")));
  run->Signal(SIGTERM);
  EXPECT_EQ(run->Wait(), 0) << run->Errors();
}

TEST_F(Live, CountsOtherSchedulersPodsAndRetriesWhenOneEnds) {
  stage_.AddNode("n1", "2");
  stage_.AddPod("foreign", "2", "spec: {schedulerName: someone-else, nodeName: n1}");
  stage_.AddPod("web", "1");
  const auto run = stage_.Run();

  const std::string why =
      "0/1 nodes are available: 1 Insufficient cpu. preemption: 0/1 nodes are available: 1 No "
      "preemption victims found for incoming pod.";
  EXPECT_EQ(stage_.AwaitCondition("web", "Unschedulable"), "Unschedulable: " + why);
  EXPECT_EQ(stage_.AwaitEvent("web", "Failed"), "FailedScheduling: " + why + "\n");
  stage_.Patch(stage_.PodPath("foreign") + "/status", "status: {phase: Succeeded}");
  EXPECT_EQ(stage_.AwaitNode("web"), "n1");
  EXPECT_EQ(stage_.ConditionOf("web"), "");
}

TEST_F(Live, RetriesWhenThePodOrANodeChanges) {
  stage_.AddNode("n1", "2", "spec: {taints: [{key: pool, effect: NoSchedule}]}");
  stage_.AddPod("tolerant", "1");
  stage_.AddPod("big", "4");
  stage_.AddPod("gated", "1", "spec: {schedulingGates: [{name: example.com/quota}]}");
  const auto run = stage_.Run();

  EXPECT_THAT(stage_.AwaitCondition("tolerant", "taint"), HasSubstr("untolerated taint"));
  Must(plane->client().Send({"PATCH", stage_.PodPath("tolerant"),
                             R"([{"op": "add", "path": "/spec/tolerations/-",
                                  "value": {"key": "pool", "operator": "Exists"}}])",
                             kJsonPatch}));
  EXPECT_EQ(stage_.AwaitNode("tolerant"), "n1");
  stage_.AddNode("n2", "8");
  EXPECT_EQ(stage_.AwaitNode("big"), "n2");
  EXPECT_EQ(stage_.NodeOf("gated"), "");
  stage_.Patch(stage_.PodPath("gated"), "spec: {schedulingGates: null}");
  EXPECT_EQ(stage_.AwaitNode("gated"), "n2");
}

TEST_F(Live, ServesSeveralProfiles) {
  stage_.AddNode("busy", "4");
  stage_.AddNode("idle", "4");
  stage_.AddPod("resident", "2", "spec: {nodeName: busy}");
  const auto run = stage_.Run({stage_.ConfigFlag(R"(
profiles:
  - schedulerName: spread
  - schedulerName: pack
    pluginConfig: [{name: NodeResourcesFit, args: {scoringStrategy: {type: MostAllocated}}}]
    plugins: {score: {disabled: [{name: NodeResourcesBalancedAllocation}]}}
)")});
  stage_.AddPod("a", "500m", "spec: {schedulerName: pack}");
  stage_.AddPod("b", "500m", "spec: {schedulerName: spread}");
  EXPECT_EQ(stage_.AwaitNode("a"), "busy");
  EXPECT_EQ(stage_.AwaitNode("b"), "idle");
}

TEST_F(Live, PreemptsOnceAndKeepsTheRoomForThePreemptor) {
  Must(
      plane->Apply("{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, "
                   "metadata: {name: urgent}, value: 1000}"));
  stage_.AddNode("n1", "2");
  stage_.AddNode("n2", "2");
  stage_.AddPods("small", 2, "1", "spec: {nodeName: n1}");
  stage_.AddPod("victim", "2", "spec: {nodeName: n2}");
  const auto run = stage_.Run();
  stage_.AddPod("patient", "1");
  EXPECT_THAT(stage_.AwaitCondition("patient", "Unschedulable"), HasSubstr("Insufficient cpu"));

  stage_.AddPod("vip", "2", "spec: {priorityClassName: urgent}");
  EXPECT_THAT(stage_.AwaitEvent("victim", "Preempted"), HasSubstr("on node n2"));
  EXPECT_EQ(stage_.ConditionOf("victim", "DisruptionTarget"),
            "PreemptionByScheduler: stowage: preempting to accommodate a higher priority pod");
  EXPECT_TRUE(Eventually([&] {
    return TextAt(stage_.Get(stage_.PodPath("vip")), "/status/nominatedNodeName") == "n2";
  }));

  stage_.AddNode("tiny", "100m");
  EXPECT_THAT(stage_.AwaitCondition("vip", "0/3"), HasSubstr("terminating pod"));
  stage_.DeletePod("victim");
  EXPECT_EQ(stage_.AwaitNode("vip"), "n2");
  EXPECT_EQ(stage_.NodeOf("patient"), "");
  EXPECT_EQ(stage_.CountEvents("Preempted"), 1U);
}

TEST_F(Live, LabelSchedulerWaitsForALabelledNodeUnderAV1beta1Config) {
  stage_.AddNode("n1", "2");
  stage_.AddNode("n2", "2");
  stage_.AddNode("n3", "2");
  const auto config = plane->folder().Write("label.yaml", R"(
apiVersion: kubescheduler.config.k8s.io/v1beta1
kind: KubeSchedulerConfiguration
profiles:
  - schedulerName: label_a_b
    plugins:
      filter: {enabled: [{name: labelAB}]}
      preScore: {enabled: [{name: labelAB}], disabled: [{name: "*"}]}
)");
  const auto run = stage_.Run({"--config", config, "--leader-elect=true", "-v=2"}, {},
                              "examples/label-scheduler");
  const std::string deployments =
      fmt::format("/apis/apps/v1/namespaces/{}/deployments", stage_.namespace_name());
  stage_.Create(deployments, R"(
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {schedulerName: label_a_b, containers: [{name: app, image: app}]}
)");
  ASSERT_TRUE(Eventually([&] { return !stage_.Pods().empty(); }));
  const std::string pod = TextAt(stage_.Pods()[0], "/metadata/name");
  EXPECT_THAT(stage_.AwaitEvent(pod, "Failed"), HasSubstr("3 node(s) didn't have the label a=b"))
      << run->Errors();

  stage_.Patch("/api/v1/nodes/n2", "metadata: {labels: {a: b}}");
  EXPECT_EQ(stage_.AwaitNode(pod), "n2");
  stage_.Patch("/api/v1/nodes/n3", "metadata: {labels: {a: b}}");
  // A pod pinned to the second node shows that the scheduler has seen its label.
  stage_.AddPod("probe", "0",
                "spec: {schedulerName: label_a_b, nodeSelector: {kubernetes.io/hostname: n3}}");
  EXPECT_EQ(stage_.AwaitNode("probe"), "n3");
  stage_.Patch(deployments + "/web", "spec: {replicas: 4}");
  EXPECT_EQ(stage_.AwaitBound(5), 5);
  EXPECT_FALSE(stage_.PodsByNode().contains("n1"));
  EXPECT_THAT(run->Errors(), HasSubstr("Choosing a node"));
  EXPECT_THAT(run->Errors(), HasSubstr("converted to v1"));

  stage_.Patch(deployments + "/web", "spec: {replicas: 0}");
  EXPECT_TRUE(Eventually([&] {
    return std::ranges::count_if(stage_.Pods(), [](const boost::json::value& object) {
             return TextAt(object, "/metadata/deletionTimestamp").empty();
           }) == 1;
  }));
}

std::int64_t ResidentKibibytes(int pid) {
  std::ifstream status(fmt::format("/proc/{}/status", pid));
  std::string word;
  std::int64_t kibibytes = 0;
  while (status >> word && word != "RssAnon:") {
  }
  status >> kibibytes;
  return kibibytes;
}

TEST_F(Live, KeepsNothingOfALargeEnvironment) {
  constexpr int kPods = 200;
  constexpr int kKibibytesEach = 100;
  for (int i = 0; i < 6; ++i) stage_.AddNode(fmt::format("n{}", i), "4");
  const std::string large = fmt::format(
      "spec: {{containers: [{{name: app, image: app, env: [{{name: A, value: {}}}]}}]}}",
      std::string(kKibibytesEach * 1024, 'x'));
  const auto run = stage_.Run();
  stage_.AddPods("warm", 20, "0", large);
  ASSERT_EQ(stage_.AwaitBound(20), 20);
  const std::int64_t before = ResidentKibibytes(run->pid());
  ASSERT_GT(before, 0);

  stage_.AddPods("large", kPods, "0", large);
  stage_.AddPod("last", "0");
  ASSERT_NE(stage_.AwaitNode("last"), "");
#ifndef STOWAGE_SANITIZED  // A sanitizer keeps freed memory.
  EXPECT_LT(ResidentKibibytes(run->pid()) - before, kPods * kKibibytesEach / 3);
#endif
}

TEST_F(Live, APodThatCannotBeReadTakesItsRoomUntilItIsDeleted) {
  std::string annotations;
  for (int i = 0; i <= 10'000; ++i) annotations += "a" + std::to_string(i) + ": b, ";
  stage_.AddNode("n1", "1");
  stage_.AddPod("odd", "1", "metadata: {annotations: {" + annotations + "}}\nspec: {nodeName: n1}");
  const auto scheduler = stage_.Run();
  EXPECT_TRUE(Logs(*scheduler, "can be read only in part"));
  stage_.AddPod("web", "1");
  EXPECT_THAT(stage_.AwaitCondition("web", "Unschedulable"), HasSubstr("Insufficient cpu"));
  stage_.DeletePod("odd");
  EXPECT_EQ(stage_.AwaitNode("web"), "n1");
}

}  // namespace
}  // namespace stowage::test
