#include "api/json.h"
#include "fixture.h"

namespace stowage::test {
namespace {

TEST_F(WithDevices, ABacklogFillsEveryDeviceOnceAndAFinishedPodsDeviceIsReused) {
  for (const char* node : {"a", "b", "c"}) devices_->AddNode(node, Gpus(8));
  stage_->AddPods("p", 25, "1", Spec(FromTemplate("one")));
  Start();
  ASSERT_EQ(stage_->AwaitBound(24), 24);
  EXPECT_THAT(devices_->Allocations(), ::testing::AllOf(SizeIs(24), Each(Pair(::testing::_, 1))));
  EXPECT_THAT(devices_->PodsWithoutDevices(), IsEmpty());

  const std::string running = stage_->NodeOf("p-0").empty() ? "p-1" : "p-0";
  stage_->Patch(stage_->PodPath(running) + "/status", "status: {phase: Succeeded}");
  EXPECT_EQ(stage_->AwaitBound(25), 25);
  EXPECT_THAT(devices_->Allocations(), Each(Pair(::testing::_, 1)));
  EXPECT_THAT(scheduler_->Errors(), Not(HasSubstr("Cannot")));
}

TEST_F(WithDevices, APodWaitsInSilenceForItsClaimAndTheServerTakesSharesAndTolerations) {
  devices_->AddNode("a", Gpus(1,
                              "allowMultipleAllocations: true, capacity: {memory: {value: 40Gi}}, "
                              "taints: [{key: hot, effect: NoExecute}]"));
  Start();
  for (const char* name : {"p", "q", "r"}) stage_->AddPod(name, "1", Spec(Claiming(name)));
  stage_->AddPod("later", "1");
  stage_->AwaitNode("later");
  EXPECT_EQ(stage_->ConditionOf("p"), "");

  const std::string half = GpuRequest(
      "capacity: {requests: {memory: 20Gi}}, tolerations: [{key: hot, operator: Exists}]");
  for (const char* name : {"p", "q"}) {
    devices_->Add("resourceclaims", ClaimFor(name, half));
    EXPECT_EQ(stage_->AwaitNode(name), "a");
  }
  const boost::json::value result =
      stage_->Get(ClaimPath("q")).at_pointer("/status/allocation/devices/results/0");
  EXPECT_EQ(TextAt(result, "/consumedCapacity/memory"), "20Gi");
  EXPECT_EQ(TextAt(result, "/tolerations/0/key"), "hot");
  devices_->Add("resourceclaims", ClaimFor("r", half));
  EXPECT_THAT(stage_->AwaitCondition("r", "Unschedulable"),
              HasSubstr("cannot allocate all claims"));
}

TEST_F(WithDevices, AnExtendedResourceGetsAClaimThatThePodsStatusNames) {
  devices_->AddNode("a", Gpus(2));
  Start();
  stage_->AddPod(
      "p", "1",
      Spec("containers: [{name: app, image: app, resources: {limits: {example.com/gpu: 2}}}]"));
  ASSERT_EQ(stage_->AwaitNode("p"), "a");
  const boost::json::value status =
      stage_->Get(stage_->PodPath("p")).at_pointer("/status/extendedResourceClaimStatus");
  const boost::json::value claim = stage_->Get(ClaimPath(TextAt(status, "/resourceClaimName")));
  EXPECT_EQ(TextAt(status, "/requestMappings/0/requestName"),
            TextAt(claim, "/status/allocation/devices/results/1/request"));
  EXPECT_EQ(TextAt(status, "/requestMappings/0/containerName"), "app");
  EXPECT_THAT(devices_->Allocations(), SizeIs(2));
}

TEST_F(WithDevices, ABindWaitsForBindingConditionsAndStartsOverIfOneFails) {
  devices_->AddNode("a",
                    Gpus(1, "bindingConditions: [Attached], bindingFailureConditions: [Broken]"));
  devices_->Add("resourceclaims", ClaimFor("c", GpuRequest()));
  Start();
  stage_->AddPod("p", "1", Spec(Claiming("c")));
  const auto report = [&](std::string_view type) {
    ASSERT_TRUE(Eventually([&] {
      const boost::json::value claim = stage_->Get(ClaimPath("c"));
      return !TextAt(claim, "/status/allocation/allocationTimestamp").empty() &&
             TextAt(claim, "/status/devices/0/device").empty();
    }));
    EXPECT_EQ(stage_->NodeOf("p"), "");
    stage_->Patch(ClaimPath("c") + "/status",
                  fmt::format("status: {{devices: [{{driver: gpu.example.com, pool: a, device: "
                              "gpu-0, conditions: [{{type: {}, status: 'True', reason: Seen, "
                              "message: '', lastTransitionTime: '2026-01-01T00:00:00Z'}}]}}]}}",
                              type));
  };
  report("Broken");
  EXPECT_THAT(stage_->AwaitEvent("p", "FailedScheduling"), HasSubstr("its binding failed"));
  report("Attached");
  EXPECT_EQ(stage_->AwaitNode("p"), "a");
}

TEST_F(WithDevices, AClaimThatTiesItsPodToAFullNodeIsAllocatedAgain) {
  for (const char* node : {"a", "b"}) devices_->AddNode(node, Gpus(1));
  stage_->AddPod("filler", "64", Spec("nodeName: a"));
  devices_->Add("resourceclaims", ClaimFor("c", GpuRequest()));
  const std::string held = Holding("a", "gpu-0", "nobody");
  stage_->Patch(ClaimPath("c") + "/status",
                fmt::format("status: {{{}}}", held.substr(held.find("allocation"))));
  Start();
  stage_->AddPod("p", "1", Spec(Claiming("c")));
  EXPECT_EQ(stage_->AwaitNode("p"), "b");
}

TEST_F(WithDevices, TheOnlyDeviceIsPreemptedAndHeldForThePreemptor) {
  Must(plane->Apply(
      "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 9}"));
  devices_->AddNode("a", Gpus(1));
  Start();
  stage_->AddPod("low", "1", Spec(FromTemplate("one")));
  stage_->AwaitNode("low");
  stage_->AddPod("rival", "1", Spec(FromTemplate("one")));
  stage_->AddPod("urgent", "1", Spec("priorityClassName: high, " + FromTemplate("one")));
  ASSERT_TRUE(Eventually([&] {
    return !TextAt(stage_->Get(stage_->PodPath("low")), "/metadata/deletionTimestamp").empty();
  }));
  stage_->DeletePod("low");
  EXPECT_EQ(stage_->AwaitNode("urgent"), "a");
  EXPECT_EQ(stage_->NodeOf("rival"), "");
}

TEST_F(WithDevices, SimulateReadsThemFromTheClusterAndNamesTheDevices) {
  devices_->AddNode("a", Gpus(1));
  stage_->AddPod("p", "1", Spec(FromTemplate("one")));
  const std::string output =
      Must(ChildProcess::Run({BuildPath("stowage"), "simulate", "--live", "--kubeconfig",
                              plane->kubeconfig(), "-o", "json"}));
  EXPECT_EQ(TextAt(Must(api::ParseJson(output)), "/placements/0/devices/0/device"), "gpu-0");
}

}  // namespace
}  // namespace stowage::test
