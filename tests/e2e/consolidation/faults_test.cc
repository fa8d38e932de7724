#include <atomic>
#include <csignal>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "e2e/consolidation/fixture.h"
#include "e2e/support/fault_proxy.h"

namespace stowage::test {
namespace {

bool MarksNode(const ProxiedRequest& request) {
  return request.method == "PATCH" && request.path.starts_with("/api/v1/nodes/");
}

bool Posts(const ProxiedRequest& request, std::string_view subresource) {
  return request.method == "POST" && request.path.find(subresource) != std::string::npos;
}

class DrainFaults : public Consolidation {
 protected:
  void SetUp() override {
    AddLastingNode("target");
    AddNodes({"source"});
    Deploy({"web", {"source", "source"}});
    AwaitSteadyState(2);
  }

  void RunThrough(FaultProxy::Policy policy) {
    proxy_->SetPolicy(std::move(policy));
    Run({}, {}, proxy_->Kubeconfig(plane->kubeconfig()));
  }

  void ExpectDrained() {
    EXPECT_TRUE(Reaches("source", "Drained"));
    EXPECT_THAT(NodesOf("web"), ElementsAre("target", "target"));
    EXPECT_EQ(Evictions(), 2);
    ExpectNoOutage();
  }

  std::atomic<int> faults_ = 0;
  std::unique_ptr<FaultProxy> proxy_ = FaultProxy::Start(*plane);
};

TEST_F(DrainFaults, ADrainIsFinishedThoughTheProcessIsKilledAfterEachWrite) {
  const auto applied = [&] {
    int steps = Evictions() + stage_.PodsByNode()["target"];
    if (const std::string mark = Marks()["source"]; !mark.empty())
      steps += mark == "Drained" ? 2 : 1;
    return steps;
  };
  // The taint, two evictions, two binds and the last mark.
  for (int step = 1; step <= 6; ++step) {
    RunThrough([this, step](const ProxiedRequest& request) -> Fault {
      if (!MarksNode(request) && !Posts(request, "/eviction") && !Posts(request, "/binding")) {
        return {};
      }
      if (faults_ == step) return {Fault::Kind::kDropRequest};
      ++faults_;
      return {Fault::Kind::kSilence};
    });
    ASSERT_TRUE(Eventually([&] { return applied() == step; })) << "step " << step;
    stowage_->Signal(SIGKILL);
    stowage_->Wait();
  }
  Run();
  EXPECT_TRUE(Logs(*stowage_, "Taking over a tainted node"));
  ExpectDrained();
}

TEST_F(DrainFaults, TheNextLeaderFinishesADrain) {
  const std::vector<std::string> flags = {"--leader-elect=true", "--policy", WritePolicy()};
  kubelet_.StallStarts("web");
  const auto first = stage_.Run(flags);
  ASSERT_TRUE(Eventually([&] { return stage_.PodsByNode()["target"] == 1; }));
  stowage_ = stage_.Run(flags);
  first->Signal(SIGTERM);
  EXPECT_EQ(first->Wait(), 0);

  ASSERT_TRUE(Logs(*stowage_, "Taking over a tainted node"));
  EXPECT_EQ(Evictions(), 1);
  kubelet_.StallStarts("web", false);
  ExpectDrained();
}

// karpenter#3185.
TEST_F(DrainFaults, NothingIsEvictedIfTheTaintCannotBeWritten) {
  RunThrough([](const ProxiedRequest& request) -> Fault {
    if (!MarksNode(request) || request.body.find("Returned") != std::string::npos) return {};
    return {Fault::Kind::kFailReply};
  });
  EXPECT_TRUE(Reaches("source", "Returned: WriteFailed"));
  EXPECT_THAT(TaintedNodes(), IsEmpty());
  EXPECT_EQ(Evictions(), 0);
}

TEST_F(DrainFaults, AnotherWritersTaintSurvives) {
  RunThrough([this](const ProxiedRequest& request) -> Fault {
    if (MarksNode(request) && faults_++ == 0) {
      stage_.Patch("/api/v1/nodes/source", "spec: {taints: [{key: theirs, effect: NoSchedule}]}");
    }
    return {};
  });
  ExpectDrained();
  EXPECT_EQ(TextAt(stage_.Get("/api/v1/nodes/source"), "/spec/taints/0/key"), "theirs");
  EXPECT_THAT(TaintedNodes(), ElementsAre("source"));
}

// karpenter#651.
TEST_F(DrainFaults, AProtectedPodThatBindsAsTheTaintIsWrittenStopsTheDrain) {
  RunThrough([this](const ProxiedRequest& request) -> Fault {
    if (MarksNode(request) && faults_++ == 0)
      stage_.AddPod("build", "1", "spec: {nodeName: source}");
    return {};
  });
  EXPECT_TRUE(Reaches("source", "Returned: NoController"));
  EXPECT_THAT(TaintedNodes(), IsEmpty());
  EXPECT_EQ(Evictions(), 0);
}

// kubernetes#72043.
TEST_F(DrainFaults, APlaceThatAnotherSchedulerTakesIsPlannedAnew) {
  RunThrough([this](const ProxiedRequest& request) -> Fault {
    if (MarksNode(request) && faults_++ == 0) {
      stage_.AddPod("rival", "8", "spec: {nodeName: target}");
      AddLastingNode("spare");
    }
    return {};
  });
  EXPECT_TRUE(Reaches("source", "Drained"));
  EXPECT_THAT(NodesOf("web"), ElementsAre("spare", "spare"));
  ++deployed_;
  ExpectNoOutage();
}

TEST_F(DrainFaults, ADrainIsFinishedThoughTheApiServerRestarts) {
  kubelet_.StallStarts("web");
  Run();
  ASSERT_TRUE(Eventually([&] { return stage_.PodsByNode()["target"] == 1; }));
  Must(plane->RestartApiServer());
  kubelet_.StallStarts("web", false);

  // If the watches were away for long, it is undone first and begins again after its backoff.
  ExpectDrained();
}

}  // namespace
}  // namespace stowage::test
