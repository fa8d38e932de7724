#include "fixture.h"

namespace stowage::test {
namespace {

TEST_F(WithDevices, AGangWithClaimsWaitsWholeAndBindsAsSoonAsTheDevicesAreThere) {
  devices_->AddNode("a", Gpus(2));
  devices_->Add("podgroups", PodGroupOf("job", 3));
  Start();
  stage_->AddPods("job", 3, "1", Member("job", FromTemplate("one")));
  for (const char* pod : {"job-0", "job-1", "job-2"})
    EXPECT_THAT(stage_->AwaitCondition(pod, "room for 2"),
                HasSubstr("Unschedulable: pod group job"));
  EXPECT_THAT(devices_->Allocations(), IsEmpty());

  // Only a slice changes, which is where a scheduler can come to disagree with a fresh one.
  stage_->Patch(devices_->Path("resourceslices") + "/a",
                fmt::format("spec: {{devices: [{}]}}", Gpus(3)));
  EXPECT_EQ(stage_->AwaitBound(3), 3);
  EXPECT_THAT(devices_->PodsWithoutDevices(), IsEmpty());
}

TEST_F(WithDevices, MembersThatShareAClaimHaveItAllocatedOnce) {
  for (const char* node : {"a", "b"}) devices_->AddNode(node, Gpus(2));
  devices_->Add("podgroups", PodGroupOf("job", 3));
  devices_->Add("resourceclaims", ClaimFor("shared", GpuRequest()));
  stage_->AddPods("job", 3, "1", Member("job", Claiming("shared")));
  Start();
  ASSERT_EQ(stage_->AwaitBound(3), 3);
  EXPECT_THAT(stage_->PodsByNode(), ElementsAre(Pair("a", 3)));
  EXPECT_THAT(devices_->Allocations(), ElementsAre(Pair("a/gpu-0", 1)));
  EXPECT_THAT(stage_->Get(ClaimPath("shared")).at_pointer("/status/reservedFor").as_array(),
              SizeIs(3));
}

TEST_F(WithDevices, AfterARestartAReplacementBindsAloneThoughOthersHaveSucceeded) {
  stage_->AddNode("a", "3");
  devices_->Add("podgroups", PodGroupOf("job", 3));
  stage_->AddPods("job", 3, "1", Member("job"));
  Start();
  ASSERT_EQ(stage_->AwaitBound(3), 3);
  scheduler_.reset();
  stage_->Patch(stage_->PodPath("job-0") + "/status", "status: {phase: Succeeded}");
  stage_->DeletePod("job-1");
  stage_->AddPod("job-3", "1", Member("job"));
  Start();
  EXPECT_EQ(stage_->AwaitNode("job-3"), "a");
}

TEST_F(WithDevices, AGangUnderKueuesGatesBindsWholeWhereItIsSentWhenTheLastIsLifted) {
  for (const char* node : {"a", "b"}) stage_->AddNode(node, "4");
  devices_->Add("podgroups", PodGroupOf("job", 2));
  Start();
  stage_->AddPods("job", 2, "1",
                  Member("job",
                         "schedulingGates: [{name: kueue.x-k8s.io/admission}, {name: "
                         "kueue.x-k8s.io/topology}]"));
  const auto admit = [&](const char* pod) {
    stage_->Patch(stage_->PodPath(pod),
                  "spec: {schedulingGates: null, nodeSelector: {kubernetes.io/hostname: b}}");
  };
  admit("job-0");
  EXPECT_THAT(stage_->AwaitCondition("job-0", "Unschedulable"),
              HasSubstr("waits for more members"));
  admit("job-1");
  ASSERT_EQ(stage_->AwaitBound(2), 2);
  EXPECT_THAT(stage_->PodsByNode(), ElementsAre(Pair("b", 2)));
}

TEST_F(WithDevices, VolcanosGroupsAreReadToo) {
  Must(plane->Apply(PodGroupDefinition("scheduling.volcano.sh", "v1beta1")));
  stage_->AddNode("a", "1");
  stage_->Create(
      fmt::format("/apis/scheduling.volcano.sh/v1beta1/namespaces/{}/podgroups",
                  stage_->namespace_name()),
      "{apiVersion: scheduling.volcano.sh/v1beta1, kind: PodGroup, metadata: {name: job}, "
      "spec: {minMember: 2}}");
  stage_->AddPods("job", 2, "1", "metadata: {annotations: {scheduling.k8s.io/group-name: job}}");
  Start();
  EXPECT_THAT(stage_->AwaitCondition("job-0", "Unschedulable"), HasSubstr("there is room for 1"));
  stage_->AddNode("b", "1");
  EXPECT_EQ(stage_->AwaitBound(2), 2);
}

}  // namespace
}  // namespace stowage::test
