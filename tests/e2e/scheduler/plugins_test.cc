#include <atomic>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>
#include <vector>

#include <stowage/plugin.h>

#include "fixture.h"

namespace stowage::test {
namespace {

// What a plugin has been asked, and the pods that it holds.
class Journal {
 public:
  void Add(std::string_view call, PodView pod, std::string_view node) {
    const std::scoped_lock lock(mutex_);
    calls_ += std::string(call) + " " + std::string(pod.name()) + " " + std::string(node) + ";";
  }
  void Keep(Waiter waiter) {
    const std::scoped_lock lock(mutex_);
    waiters_.push_back(std::move(waiter));
  }
  std::string calls() {
    const std::scoped_lock lock(mutex_);
    return calls_;
  }
  Waiter AwaitWaiter(std::size_t index) {
    std::ignore = Eventually([&] {
      const std::scoped_lock lock(mutex_);
      return waiters_.size() > index;
    });
    const std::scoped_lock lock(mutex_);
    return waiters_.at(index);
  }

 private:
  std::mutex mutex_;
  std::string calls_;
  std::vector<Waiter> waiters_;
};

// Does to each pod what its label `do` says.
class Obedient : public ReservePlugin,
                 public PermitPlugin,
                 public PreBindPlugin,
                 public BindPlugin,
                 public PostBindPlugin {
 public:
  explicit Obedient(Journal& journal) : journal_(journal) {}

  Verdict Reserve(CycleState& state, PodView pod, std::string_view node) override {
    state.Get<std::string>() = "reserved";
    journal_.Add("reserve", pod, node);
    return Verdict::Pass();
  }
  void Unreserve(CycleState&, PodView pod, std::string_view node) override {
    journal_.Add("unreserve", pod, node);
  }
  Verdict Permit(CycleState&, PodView pod, std::string_view, Waiter waiter) override {
    if (pod.labels().Get("do") == "time-out") return Verdict::Wait(std::chrono::milliseconds(10));
    if (pod.labels().Get("do") != "wait") return Verdict::Pass();
    journal_.Keep(std::move(waiter));
    return Verdict::Wait(std::chrono::minutes(5));
  }
  Verdict PreBind(CycleState& state, PodView pod, std::string_view) override {
    if (pod.labels().Get("do") == "throw-once" && !thrown_.exchange(true)) {
      throw std::runtime_error("out of widgets");
    }
    state.Get<std::string>() += ",prebound";
    return Verdict::Pass();
  }
  Verdict Bind(CycleState& state, PodView, std::string_view) override {
    state.Get<std::string>() += ",skipped";
    return Verdict::Skip();
  }
  void PostBind(CycleState& state, PodView pod, std::string_view node) override {
    journal_.Add(state.Get<std::string>(), pod, node);
  }

 private:
  Journal& journal_;
  std::atomic<bool> thrown_ = false;
};

class Plugins : public Live {
 protected:
  std::jthread Start() {
    return Embed(
        "plugins: {multiPoint: {enabled: [{name: Obedient}]}, "
        "bind: {enabled: [{name: Obedient}]}}",
        Registry().Add("Obedient", [this](const boost::json::object&) {
          return Result<std::unique_ptr<Plugin>>(std::make_unique<Obedient>(journal_));
        }));
  }

  Journal journal_;
};

TEST_F(Plugins, AnExceptionFailsOneAttemptAndStateFollowsThePod) {
  stage_.AddNode("n1", "1");
  stage_.AddPod("web", "1", "metadata: {labels: {do: throw-once}}");
  const std::jthread scheduler = Start();
  EXPECT_THAT(stage_.AwaitEvent("web", "widgets"),
              HasSubstr("running PreBind plugin \"Obedient\": out of widgets"));
  EXPECT_EQ(stage_.AwaitNode("web"), "n1");
  EXPECT_TRUE(Eventually([&] { return journal_.calls().find("prebound") != std::string::npos; }));
  EXPECT_EQ(journal_.calls(),
            "reserve web n1;unreserve web n1;reserve web n1;reserved,prebound,skipped web n1;");
}

TEST_F(Plugins, APodKeepsItsRoomWhileItWaitsAtPermit) {
  stage_.AddNode("n1", "1");
  stage_.AddPod("first", "1", "metadata: {labels: {do: wait}}");
  const std::jthread scheduler = Start();
  const Waiter waiter = journal_.AwaitWaiter(0);
  stage_.AddPod("second", "1");
  EXPECT_THAT(stage_.AwaitCondition("second", "Unschedulable"), HasSubstr("Insufficient cpu"));
  EXPECT_EQ(stage_.NodeOf("first"), "");
  waiter.Allow();
  EXPECT_EQ(stage_.AwaitNode("first"), "n1");
}

TEST_F(Plugins, ARejectionOrATimeoutAtPermitFreesTheRoom) {
  stage_.AddNode("n1", "2");
  stage_.AddPod("refused", "1", "metadata: {labels: {do: wait}}");
  stage_.AddPod("late", "1", "metadata: {labels: {do: time-out}}");
  const std::jthread scheduler = Start();
  journal_.AwaitWaiter(0).Reject("the gang is incomplete");
  EXPECT_THAT(stage_.AwaitEvent("refused", "gang"), HasSubstr("1 the gang is incomplete."));
  EXPECT_THAT(stage_.AwaitEvent("late", "timeout"), HasSubstr("10ms at plugin Obedient"));
  stage_.DeletePod("refused");
  stage_.DeletePod("late");
  stage_.AddPod("big", "2");
  EXPECT_EQ(stage_.AwaitNode("big"), "n1");
}

TEST_F(Plugins, ChoosesAgainWhenAForeignPodLandsBeforeTheBindIsSent) {
  stage_.AddNode("n1", "1");
  stage_.AddNode("n2", "1");
  stage_.AddPod("ours", "1", "metadata: {labels: {do: wait}}");
  const std::jthread scheduler = Start();
  const Waiter stale = journal_.AwaitWaiter(0);
  stage_.AddPod("foreign", "1", "spec: {nodeName: n1}");
  const Waiter second = journal_.AwaitWaiter(1);
  stale.Allow();
  second.Allow();
  EXPECT_EQ(stage_.AwaitNode("ours"), "n2");
  EXPECT_THAT(journal_.calls(), HasSubstr("reserve ours n1;unreserve ours n1;reserve ours n2;"));
}

}  // namespace
}  // namespace stowage::test
