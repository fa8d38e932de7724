#include <atomic>
#include <future>
#include <memory>
#include <string>

#include "fixture.h"
#include "scheduler/host.h"

namespace stowage::test {
namespace {

constexpr const char* kReplica = R"(
metadata:
  labels: {app: web}
  ownerReferences: [{apiVersion: example.com/v1, kind: Herd, name: web, uid: herd, controller: true}]
spec:
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - {topologyKey: zone, labelSelector: {matchLabels: {app: web}}}
)";

struct HoldLog {
  std::atomic<scheduler::Host*> host = nullptr;
  std::atomic<int> claimed = 0, kept = 0, lost = 0;
};

class HoldWatcher : public scheduler::Companion {
 public:
  explicit HoldWatcher(HoldLog& log) : log_(log) {}
  void OnHoldClaimed(scheduler::HoldId, const engine::PodPtr&) override { ++log_.claimed; }
  void OnHoldEnded(scheduler::HoldId, bool kept) override { ++(kept ? log_.kept : log_.lost); }

 private:
  HoldLog& log_;
};

class Holds : public Live {
 protected:
  void SetUp() override {
    stage_.AddNode("source", "1", "metadata: {labels: {zone: a}}");
    stage_.AddPod("old", "1", kReplica);
    scheduler_ = Embed(
        "", {}, {[this](scheduler::Host& host) {
          log_.host = &host;
          return Result<std::unique_ptr<scheduler::Companion>>(std::make_unique<HoldWatcher>(log_));
        }});
    ASSERT_EQ(stage_.AwaitNode("old"), "source");
    stage_.AddNode("target", "1", "metadata: {labels: {zone: a}}");
    ASSERT_TRUE(Eventually([&] { return TryToHold(); }));
  }

  bool TryToHold() {
    scheduler::Host& host = *log_.host;
    std::promise<bool> held;
    host.poster()([&] {
      const engine::NodeIndex node = host.cluster().FindNode("target");
      const bool can = node != engine::kNoNode && host.leading() && host.fresh();
      if (can) host.Hold(*host.cluster().FindPod(stage_.namespace_name(), "old"), node);
      held.set_value(can);
    });
    return held.get_future().get();
  }

  HoldLog log_;
  std::jthread scheduler_;
};

TEST_F(Holds, AReplacementWaitsUnmarkedForItsPlaceWhichNoOtherPodTakes) {
  stage_.AddPod("new", "1", kReplica);
  stage_.AddPod("intruder", "1");
  EXPECT_THAT(stage_.AwaitCondition("intruder", "Unschedulable"), HasSubstr("2 Insufficient cpu"));
  EXPECT_EQ(log_.claimed, 1);
  EXPECT_EQ(stage_.NodeOf("new"), "");

  stage_.DeletePod("old");
  EXPECT_EQ(stage_.AwaitNode("new"), "target");
  EXPECT_TRUE(Eventually([&] { return log_.kept == 1; }));
  EXPECT_THAT(stage_.AwaitEvent("new", "Scheduled"), Not(HasSubstr("FailedScheduling")));
}

TEST_F(Holds, AHoldEndsWithItsNode) {
  Must(plane->client().Send({"DELETE", "/api/v1/nodes/target"}));
  EXPECT_TRUE(Eventually([&] { return log_.lost == 1; }));
  stage_.DeletePod("old");
  stage_.AddPod("new", "1", kReplica);
  EXPECT_EQ(stage_.AwaitNode("new"), "source");
  EXPECT_EQ(log_.claimed, 0);
}

}  // namespace
}  // namespace stowage::test
