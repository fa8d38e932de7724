#include "unit/scheduler/rig.h"

namespace stowage::scheduler {
namespace {

Error Lost() { return {ErrorCode::kUnavailable, "connection reset"}; }
Error Refused() { return {ErrorCode::kForbidden, "denied by a webhook"}; }

class Binding : public ::testing::Test, protected Rig {
 protected:
  Binding() { world.Node("a", "cpu: 1"); }
};

TEST_F(Binding, KeepsTheRoomUntilTheWatchConfirms) {
  const engine::PodId web = Add("web", "cpu: 1");
  ASSERT_EQ(binds.unanswered.size(), 1);
  EXPECT_EQ(binds.unanswered[0].request.path, "/api/v1/namespaces/default/pods/web/binding");
  AnswerBind(std::string());
  Wait(minutes(10));
  EXPECT_TRUE(binder.Has(web));
  binder.Settle(web, "a");
  EXPECT_FALSE(binder.Has(web));
  EXPECT_EQ(NodeOf(web), "a");
  EXPECT_THAT(api.events, ElementsAre("web Scheduled: Successfully assigned default/web to a"));
}

TEST_F(Binding, SucceedsOnceWhenTheWatchOvertakesTheAnswer) {
  binder.Settle(Add("web", "cpu: 1"), "a");
  AnswerBind(std::string());
  EXPECT_EQ(api.events.size(), 1);
  EXPECT_EQ(binder.in_flight(), 0);
}

TEST_F(Binding, ARefusalFreesTheRoomAndIsRetriedAfterABackoff) {
  const engine::PodId web = Add("web", "cpu: 1");
  AnswerBind(Refused());
  EXPECT_EQ(NodeOf(web), "");
  EXPECT_THAT(api.events,
              ElementsAre("web FailedScheduling: binding rejected: denied by a webhook"));
  EXPECT_THAT(binds.unanswered, IsEmpty());
  Wait(seconds(1));
  EXPECT_EQ(binds.unanswered.size(), 1);
}

TEST_F(Binding, WhatIsWrittenAboutAPodHasNoPasswordOrControlCharacter) {
  Add("web", "cpu: 1");
  AnswerBind(Error{ErrorCode::kForbidden, "https://me:secret@hook said \x1b[2J"});
  EXPECT_THAT(api.events, ElementsAre(HasSubstr(R"(https://***@hook said \x1b[2J)")));
}

TEST_F(Binding, AnUnknownOutcomeKeepsTheRoomAndRepeatsTheSameBind) {
  const engine::PodId web = Add("web", "cpu: 1");
  const std::string body = binds.unanswered.at(0).request.body;
  AnswerBind(Lost());
  EXPECT_EQ(NodeOf(Add("other", "cpu: 1")), "");
  EXPECT_FALSE(binder.Withdraw(web));
  Wait(seconds(1));
  ASSERT_EQ(binds.unanswered.size(), 1);
  EXPECT_EQ(binds.unanswered[0].request.body, body);
}

TEST_F(Binding, ARefusalAfterALostBindFreesTheRoomOnlyOnceThatCannotLand) {
  const engine::PodId web = Add("web", "cpu: 1");
  AnswerBind(Lost());
  const Instant lost_at = now;
  while (binder.Has(web) && now < lost_at + minutes(5)) {
    Wait(seconds(1));
    if (!binds.unanswered.empty()) AnswerBind(Refused());
  }
  EXPECT_EQ(NodeOf(web), "");
  EXPECT_GE(now - lost_at, minutes(2));
  EXPECT_LE(now - lost_at, minutes(2) + config.max_backoff);
}

TEST_F(Binding, ALostBindThatNoLongerFitsIsNotRepeatedButKeepsItsRoom) {
  const engine::PodId web = Add("web", "cpu: 1");
  AnswerBind(Lost());
  world.Replica("foreign", "a", "cpu: 1");
  Wait(seconds(119));
  EXPECT_EQ(NodeOf(web), "a");
  Wait(seconds(11));
  EXPECT_EQ(NodeOf(web), "");
  EXPECT_THAT(binds.unanswered, IsEmpty());
}

TEST_F(Binding, APodThatLandsElsewhereGivesItsRoomBack) {
  const engine::PodId web = Add("web", "cpu: 1");
  AnswerBind(Lost());
  binder.Settle(web, "b");
  EXPECT_EQ(NodeOf(web), "");
  Wait(seconds(30));
  EXPECT_THAT(binds.unanswered, IsEmpty());
  EXPECT_THAT(api.events, IsEmpty());
}

TEST_F(Binding, DecidesOnlyWhatCanBeSentAtOnce) {
  for (int i = 0; i < 70; ++i) Add("web-" + std::to_string(i), "cpu: 1m");
  EXPECT_EQ(binds.unanswered.size(), 64);
  EXPECT_EQ(queue.count(PodQueue::State::kActive), 6);
  AnswerBind(std::string());
  EXPECT_EQ(queue.count(PodQueue::State::kActive), 5);
}

TEST(BindRate, IsHeldToTheConfiguredLimit) {
  Rig rig(plugins::UpstreamProfile("stowage"), {}, {.qps = 1, .burst = 2});
  rig.world.Node("a", "cpu: 8");
  for (int i = 0; i < 6; ++i) rig.Add("web-" + std::to_string(i), "cpu: 1");
  EXPECT_EQ(rig.binds.unanswered.size(), 2);
  rig.Wait(seconds(3));
  EXPECT_EQ(rig.binds.unanswered.size(), 5);
}

class WaitsAnHour final : public PermitPlugin {
 public:
  Verdict Permit(CycleState&, PodView, std::string_view, Waiter) override {
    return Verdict::Wait(std::chrono::hours(1));
  }
};

TEST(Permit, WaitsFifteenMinutesAtMost) {
  plugins::ProfileSpec spec = plugins::UpstreamProfile("stowage");
  spec.at(plugins::Point::kPermit).push_back({"Waits"});
  Rig rig(spec, Registry().Add<WaitsAnHour>("Waits"));
  rig.world.Node("a", "cpu: 1");
  const engine::PodId web = rig.Add("web", "cpu: 1");
  rig.Wait(minutes(15) - seconds(1));
  EXPECT_EQ(rig.NodeOf(web), "a");
  rig.Wait(seconds(1));
  EXPECT_EQ(rig.NodeOf(web), "");
  EXPECT_THAT(rig.api.events, ElementsAre(HasSubstr("rejected due to timeout after waiting 15m")));
}

TEST_F(Binding, GivesUpOnAVolumeThatIsNeverProvisioned) {
  world.Apply(
      "kind: StorageClass, metadata: {name: disk}, provisioner: csi.example.com, "
      "volumeBindingMode: WaitForFirstConsumer");
  world.Apply(
      "kind: PersistentVolumeClaim, metadata: {name: data}, spec: {storageClassName: disk}");
  const engine::PodId db =
      Add("db", "cpu: 1", "spec: {volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]}");
  EXPECT_THAT(api.sent, Contains("PATCH /api/v1/namespaces/default/persistentvolumeclaims/data"));
  Wait(minutes(10) - seconds(1));
  EXPECT_EQ(NodeOf(db), "a");
  Wait(seconds(1));
  EXPECT_EQ(NodeOf(db), "");
  EXPECT_THAT(api.events, ElementsAre(HasSubstr("binding volumes: context deadline exceeded")));
  EXPECT_THAT(binds.unanswered, IsEmpty());
}

}  // namespace
}  // namespace stowage::scheduler
