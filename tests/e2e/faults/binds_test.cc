#include <atomic>
#include <memory>

#include <fmt/format.h>

#include "fixture.h"

namespace stowage::test {
namespace {

TEST_F(Faults, ABindOfUnknownOutcomeKeepsItsRoom) {
  const auto sent = std::make_shared<std::atomic<int>>();
  proxy_->SetPolicy([sent](const ProxiedRequest& request) -> Fault {
    if (!IsBindOf(request, "first")) return {};
    return {++*sent % 2 == 0 ? Fault::Kind::kDropRequest : Fault::Kind::kAnswer, 504};
  });
  stage_.AddNode("n1", "1");
  stage_.AddPod("first", "1");
  const auto run = RunThroughProxy();
  ASSERT_TRUE(Eventually([&] { return *sent > 0; })) << run->Errors();
  stage_.AddPod("second", "1");
  EXPECT_THAT(stage_.AwaitEvent("first", "keeps failing"), HasSubstr("binding to n1"));
  EXPECT_THAT(stage_.AwaitCondition("second", "Unschedulable"), HasSubstr("Insufficient cpu"));

  proxy_->SetPolicy([](const ProxiedRequest&) { return Fault{}; });
  EXPECT_EQ(stage_.AwaitNode("first"), "n1");
  EXPECT_EQ(stage_.NodeOf("second"), "");
}

TEST_F(Faults, ABindWhoseReplyIsLostIsCountedOnce) {
  proxy_->SetPolicy([](const ProxiedRequest& request) {
    return Fault{IsBindOf(request, "first") ? Fault::Kind::kDropReply : Fault::Kind::kNone};
  });
  stage_.AddNode("n1", "2");
  stage_.AddPod("first", "1");
  const auto run = RunThroughProxy();
  EXPECT_THAT(stage_.AwaitEvent("first", "Scheduled"), HasSubstr("to n1")) << run->Errors();
  stage_.AddPod("second", "1");
  EXPECT_EQ(stage_.AwaitNode("second"), "n1");
  stage_.AddPod("third", "1");
  EXPECT_THAT(stage_.AwaitCondition("third", "Unschedulable"), HasSubstr("Insufficient cpu"));
  EXPECT_THAT(stage_.EventsOf("first"), ::testing::Not(HasSubstr("Failed")));
}

TEST_F(Faults, ARefusedBindFreesItsRoom) {
  proxy_->SetPolicy([](const ProxiedRequest& request) {
    return Fault{IsBindOf(request, "first") ? Fault::Kind::kAnswer : Fault::Kind::kNone, 403};
  });
  stage_.AddNode("n1", "1");
  stage_.AddPod("first", "1");
  const auto run = RunThroughProxy();
  EXPECT_THAT(stage_.AwaitCondition("first", "Error"),
              HasSubstr("SchedulerError: binding rejected"));
  stage_.AddPod("second", "1");
  EXPECT_EQ(stage_.AwaitNode("second"), "n1");
}

TEST_F(Faults, ARaceOfTwoBindsInFlightIsReported) {
  const auto sent = std::make_shared<std::atomic<bool>>();
  proxy_->SetPolicy([sent](const ProxiedRequest& request) -> Fault {
    if (!IsBindOf(request, "ours")) return {};
    *sent = true;
    return {.delay = std::chrono::seconds(2)};
  });
  stage_.AddNode("n1", "1");
  stage_.AddPod("ours", "1");
  const auto run = RunThroughProxy();
  ASSERT_TRUE(Eventually([&] { return sent->load(); }));
  stage_.AddPod("foreign", "1", "spec: {schedulerName: someone-else, nodeName: n1}");
  EXPECT_THAT(stage_.AwaitEvent("ours", "SchedulerRace"), HasSubstr("n1 has too little cpu"));
}

TEST_F(Faults, StatusWritesNeverHoldUpABind) {
  const auto stalled = std::make_shared<std::atomic<int>>();
  proxy_->SetPolicy([stalled](const ProxiedRequest& request) -> Fault {
    if (!request.path.ends_with("/status") && !request.path.ends_with("/events")) return {};
    ++*stalled;
    return {Fault::Kind::kSilence};
  });
  stage_.AddNode("n1", "1");
  stage_.AddPods("impossible", 500, "100");
  const auto run = RunThroughProxy();
  ASSERT_TRUE(Eventually([&] { return *stalled > 0; }));
  stage_.AddPod("fits", "1");
  EXPECT_EQ(stage_.AwaitNode("fits"), "n1");
  EXPECT_LT(*stalled, 100);
}

TEST_F(Faults, NoNodeIsOverfullAfterTheApiServerIsKilledInMidBurst) {
  constexpr int kNodes = 30;
  constexpr int kRoom = kNodes * 16;
  for (int i = 0; i < kNodes; ++i) stage_.AddNode(fmt::format("n{}", i), "16");
  stage_.AddPods("web", kRoom + 40, "1");
  const auto run = stage_.Run({"-v=2"});
  ASSERT_TRUE(Logs(*run, "Bound pod"));
  Must(plane->RestartApiServer());

  EXPECT_EQ(stage_.AwaitBound(kRoom), kRoom) << run->Errors();
  stage_.AddPod("last", "0");
  EXPECT_NE(stage_.AwaitNode("last"), "");
  EXPECT_THAT(stage_.OverfullNodes(), IsEmpty());
}

}  // namespace
}  // namespace stowage::test
