#include <csignal>

#include <fmt/format.h>

#include "fixture.h"

namespace stowage::test {
namespace {

constexpr const char* kLeases = "/apis/coordination.k8s.io/v1/namespaces/kube-system/leases";

TEST_F(Faults, TheLeaseIsNamedAfterTheProfileAndReleasedOnSigterm) {
  stage_.Create(kLeases,
                "{metadata: {name: kube-scheduler}, "
                "spec: {holderIdentity: built-in, leaseDurationSeconds: 3600}}");
  stage_.AddNode("n1", "1");
  stage_.AddPod("web", "1", "spec: {schedulerName: second}");
  const auto run =
      stage_.Run({"--leader-elect=true", stage_.ConfigFlag("profiles: [{schedulerName: second}]")});
  EXPECT_EQ(stage_.AwaitNode("web"), "n1") << run->Errors();
  const auto holder = [&] {
    return TextAt(stage_.Get(std::string(kLeases) + "/second"), "/spec/holderIdentity");
  };
  EXPECT_NE(holder(), "");
  run->Signal(SIGTERM);
  EXPECT_EQ(run->Wait(), 0);
  EXPECT_EQ(holder(), "");
}

TEST_F(Faults, NoNodeExceedsItsPodCountWhenTheLeaderAndThePoolChangeInMidBurst) {
  stage_.AddNode("n1", "100");
  stage_.AddNode("n2", "100");
  stage_.AddNode("doomed", "100", "spec: {unschedulable: true}");
  std::vector<std::string> flags = ElectionFlags();
  flags.insert(flags.end(), {"--kube-api-qps=100", "--kube-api-burst=20"});
  const auto first = stage_.Run(flags);
  ASSERT_TRUE(Logs(*first, "Scheduling"));
  const auto second = stage_.Run(flags);
  stage_.AddPods("web", 360, "10m");
  stage_.AwaitBound(30);

  first->Signal(SIGKILL);
  Must(plane->client().Send({"DELETE", "/api/v1/nodes/doomed"}));
  stage_.AddNode("n3", "100");
  EXPECT_EQ(stage_.AwaitBound(330), 330) << second->Errors();
  stage_.AddPod("last", "10m");
  EXPECT_THAT(stage_.AwaitCondition("last", "Unschedulable"), HasSubstr("3 Too many pods"));
  EXPECT_THAT(stage_.PodsByNode(),
              ElementsAre(Pair("", 31), Pair("n1", 110), Pair("n2", 110), Pair("n3", 110)));
}

TEST_F(Faults, ALeaderPausedPastItsLeaseStandsByAndLaterTakesOverAgain) {
  stage_.AddNode("n1", "2");
  const auto first = stage_.Run(ElectionFlags());
  ASSERT_TRUE(Logs(*first, "Scheduling"));
  const auto second = stage_.Run(ElectionFlags());
  first->Signal(SIGSTOP);
  ASSERT_TRUE(Logs(*second, "Became the leader"));
  stage_.AddPod("a", "1");
  EXPECT_EQ(stage_.AwaitNode("a"), "n1") << second->Errors();

  first->Signal(SIGCONT);
  EXPECT_TRUE(Logs(*first, "standing by"));
  second->Signal(SIGTERM);
  EXPECT_EQ(second->Wait(), 0);
  stage_.AddPods("b", 2, "1");
  EXPECT_EQ(stage_.AwaitBound(2), 2) << first->Errors();
  EXPECT_TRUE(Eventually([&] { return stage_.CountEvents("FailedScheduling") > 0; }));
  EXPECT_THAT(stage_.OverfullNodes(), IsEmpty());
}

}  // namespace
}  // namespace stowage::test
