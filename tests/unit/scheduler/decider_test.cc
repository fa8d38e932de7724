#include <stdexcept>

#include "unit/scheduler/rig.h"

namespace stowage::scheduler {
namespace {

class Doorman final : public PreEnqueuePlugin {
 public:
  Verdict PreEnqueue(PodView /*pod*/) override { return answer(); }

  static inline std::function<Verdict()> answer;
};

plugins::ProfileSpec WithDoorman() {
  plugins::ProfileSpec spec = plugins::UpstreamProfile("stowage");
  spec.at(plugins::Point::kPreEnqueue).push_back({"Doorman"});
  return spec;
}

class PreEnqueue : public ::testing::Test, protected Rig {
 protected:
  PreEnqueue() : Rig(WithDoorman(), Registry().Add<Doorman>("Doorman")) {
    world.Node("a", "cpu: 1");
  }
};

TEST_F(PreEnqueue, AFailureIsReportedAndRetriedThoughThePodNeverChanges) {
  Doorman::answer = []() -> Verdict { throw std::runtime_error("no quota service"); };
  const engine::PodId web = Add("web", "cpu: 1");
  Wait(minutes(1));
  EXPECT_EQ(NodeOf(web), "");
  EXPECT_THAT(api.events, ElementsAre("web FailedScheduling: plugin Doorman threw in PreEnqueue: "
                                      "no quota service"));
  reporter.Pump(false);
  EXPECT_THAT(api.unanswered.at(0).request.body, HasSubstr("SchedulerError"));

  Doorman::answer = Verdict::Pass;
  Wait(seconds(10));
  EXPECT_EQ(NodeOf(web), "a");
}

TEST_F(PreEnqueue, ARefusalAfterAFailureHoldsUntilThePodChanges) {
  Doorman::answer = [] { return Verdict::Fail("no quota service"); };
  const engine::PodId web = Add("web", "cpu: 1");
  Doorman::answer = [] { return Verdict::Reject("over quota"); };
  Wait(seconds(10));
  Doorman::answer = Verdict::Pass;
  Wait(minutes(10));
  EXPECT_EQ(queue.count(PodQueue::State::kGated), 1);
  Add("web", "cpu: 1", "metadata: {labels: {changed: 'yes'}}");
  EXPECT_EQ(NodeOf(web), "a");
}

TEST_F(PreEnqueue, IsAskedOnceAboutAPodThatPasses) {
  int calls = 0;
  Doorman::answer = [&] {
    ++calls;
    return Verdict::Pass();
  };
  EXPECT_EQ(NodeOf(Add("web", "cpu: 1")), "a");
  EXPECT_EQ(calls, 1);
}

}  // namespace
}  // namespace stowage::scheduler
