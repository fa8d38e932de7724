// `stowage drain` and the eviction guard.

#include <atomic>
#include <csignal>
#include <mutex>
#include <set>
#include <string>

#include <fmt/format.h>

#include "api/json.h"
#include "client/json_access.h"
#include "e2e/consolidation/fixture.h"
#include "e2e/support/webhook.h"
#include "support/paths.h"

namespace stowage::test {
namespace {

/// "web" has one pod on "source", and belongs to kube-scheduler.
class Draining : public Consolidation {
 protected:
  void SetUp() override {
    AddNodes({"source", "target"});
    Deploy({.name = "web", .nodes = {"source"}, .scheduler = "default-scheduler"});
  }

  std::unique_ptr<ChildProcess> Drain(
      std::vector<std::string> arguments,
      const std::filesystem::path& kubeconfig = plane->kubeconfig()) {
    arguments.insert(arguments.begin(),
                     {BuildPath("stowage"), "drain", "--soak=0s", "--kubeconfig", kubeconfig});
    return Must(ChildProcess::Start(arguments));
  }
  boost::json::value Source() const { return stage_.Get("/api/v1/nodes/source"); }
  bool IsCordoned() const { return client::At(Source(), {"spec", "unschedulable"}) == true; }
  bool IsMarked() const {
    return api::ToJson(client::At(Source(), {"metadata", "annotations"})).find("stowage.dev") !=
           std::string::npos;
  }

  /// Has the proxy pass each kind of write once, and then drop all until `cut` is cleared.
  void CutAfterEachStage() {
    proxy_->SetPolicy([cuts = cuts_](const ProxiedRequest& request) -> Fault {
      const std::scoped_lock lock(cuts->mutex);
      if (request.method == "GET" || !request.path.starts_with("/api/v1/")) return {};
      if (cuts->cut) return {Fault::Kind::kDropRequest};
      for (const char* word : {"holder", "held-until", "Detaching", "stowage.dev/surge", "Surging",
                               "Retiring", "\"Eviction\""}) {
        if (request.body.find(word) != std::string::npos && cuts->seen.insert(word).second)
          cuts->cut = true;
      }
      return {};
    });
  }
  /// Returns false if `done` came first.
  bool KillAtNextStage(ChildProcess& process, const std::function<bool()>& done) {
    EXPECT_TRUE(Eventually([&] { return cuts_->cut || done(); }, std::chrono::minutes(3)))
        << process.Output() << process.Errors();
    if (!cuts_->cut) return false;
    process.Signal(SIGKILL);
    process.Wait();
    cuts_->cut = false;
    return true;
  }

  struct Cuts {
    std::mutex mutex;
    std::set<std::string> seen;
    std::atomic<bool> cut = false;
  };
  const std::shared_ptr<Cuts> cuts_ = std::make_shared<Cuts>();
};

TEST_F(Draining, RefusesBeforeItTouchesAnythingAndNamesEachFlag) {
  Deploy({.name = "large", .nodes = {"source"}, .cpu = "5", .scheduler = "default-scheduler"});
  Deploy({.name = "filler", .nodes = {"target"}, .cpu = "5", .scheduler = "default-scheduler"});
  Deploy({.name = "notes",
          .nodes = {"source"},
          .spec = "volumes: [{name: data, emptyDir: {}}]",
          .scheduler = "default-scheduler",
          .container = "volumeMounts: [{name: data, mountPath: /data}],"});
  stage_.AddPod("bare", "0", "spec: {nodeName: source}");
  AwaitSteadyState(5);
  const auto refused = Drain({"source"});
  EXPECT_EQ(refused->Wait(), 1);
  for (const char* line : {"large-.* fits on no node.*--wait-for-room.*--allow-pending",
                           "notes-.* would lose.*--delete-emptydir-data", "bare has no.*--force"})
    EXPECT_THAT(refused->Errors(), testing::ContainsRegex(line));
  for (const std::vector<std::string>& bad :
       {std::vector<std::string>{}, {"absent"}, {"-l", "pool=none"}, {"-l", " "}, {"-l", "a in"}})
    EXPECT_EQ(Drain(bad)->Wait(), 2);

  std::vector<std::string> allowed = {
      "node/source",         "--force",  "--delete-emptydir-data", "--allow-pending",
      "--ignore-daemonsets", "--dry-run"};
  const auto rehearsed = Drain(allowed);
  EXPECT_EQ(rehearsed->Wait(), 0) << rehearsed->Errors();
  EXPECT_THAT(rehearsed->Output(), testing::ContainsRegex("web-[^ ]* +source +target +Surge"));
  EXPECT_THAT(rehearsed->Output(), testing::ContainsRegex("large-[^ ]*: OUTAGE"));
  EXPECT_FALSE(IsCordoned() || IsMarked());

  // A running Stowage must not take its surges for strays.
  const auto scheduler = RunKubeScheduler("default-scheduler");
  Run("consolidateAfter: Never");
  allowed.pop_back();
  const auto drain = Drain(allowed);
  EXPECT_EQ(drain->Wait(std::chrono::minutes(3)), 0) << drain->Output() << drain->Errors();
  EXPECT_EQ(stage_.PodsByNode()["source"], 0);
  EXPECT_TRUE(IsCordoned() && !IsMarked());
  EXPECT_THAT(kubelet_.testimony().apps_without_ready_pod, Not(Contains("web")));
  EXPECT_THAT(stowage_->Errors(), Not(HasSubstr("Gave a pod back")));
}

TEST_F(Draining, ShowsBeforehandThatAPodMustWaitForItsWorkload) {
  Deploy({.name = "sick", .nodes = {"source"}, .scheduler = "default-scheduler"});
  AwaitSteadyState(2);
  stage_.Patch(Collection("apps", "deployments") + "/sick",
               "spec: {replicas: 2, strategy: {type: Recreate, rollingUpdate: null}}");
  const auto rehearsed = Drain({"source", "--dry-run"});
  EXPECT_EQ(rehearsed->Wait(), 0) << rehearsed->Errors();
  EXPECT_THAT(rehearsed->Output(), testing::ContainsRegex("waits up to 5m.*sick-.*--force"));
}

TEST_F(Draining, IsUndoneWhenInterruptedAndFinishedThoughKilledAtEachStage) {
  AwaitSteadyState(1);
  const auto scheduler = RunKubeScheduler("default-scheduler");
  const std::vector<std::string> before = PodNamesOf("web");
  kubelet_.StallStarts("web");
  const auto interrupted = Drain({"source"});
  ASSERT_TRUE(Eventually([&] { return stage_.PodsByNode()["target"] == 1; }));
  interrupted->Signal(SIGINT);
  EXPECT_EQ(interrupted->Wait(), 1);
  EXPECT_TRUE(Eventually([&] { return PodNamesOf("web") == before; }));
  EXPECT_THAT(Release(), HasSubstr("node/source released"));
  EXPECT_FALSE(IsCordoned() || IsMarked());
  kubelet_.StallStarts("web", false);

  CutAfterEachStage();
  std::unique_ptr<ChildProcess> drain;
  do {
    drain = Drain({"source"}, proxy_->Kubeconfig(plane->kubeconfig()));
  } while (KillAtNextStage(*drain, [&] { return drain->Wait({}).has_value(); }));
  EXPECT_EQ(drain->Wait({}), 0) << drain->Errors();
  EXPECT_GE(cuts_->seen.size(), 5);
  EXPECT_THAT(NodesOf("web"), ElementsAre("target"));
  EXPECT_TRUE(IsCordoned() && !IsMarked());
  ExpectNoOutage();
}

TEST_F(Draining, TheGuardAnswersAsABudgetAndItsSurgeOutlivesAKillAtEachStage) {
  AwaitSteadyState(1);
  const auto scheduler = RunKubeScheduler("default-scheduler");
  const std::string& name = stage_.namespace_name();
  const int port = FreePort();
  webhook_ = AddGuardWebhook(*plane, name, port);
  const std::string policy = "{guardEvictions: true, consolidateAfter: Never}";
  const std::vector<std::string> flags = {fmt::format("--webhook-service={0}/{0}", name),
                                          fmt::format("--secure-port={}", port)};
  // It never leads, since the Lease is taken.
  stage_.Create(Collection("coordination.k8s.io", "leases"),
                "{metadata: {name: stowage}, spec: {holderIdentity: other, "
                "leaseDurationSeconds: 3600}}");
  const auto standby =
      stage_.Run({flags[0], flags[1], "--policy", WritePolicy(policy), "--leader-elect=true",
                  "--leader-elect-resource-namespace=" + name, "--leader-elect-lease-duration=1h"});
  ASSERT_TRUE(GuardAnswers(*plane, name)) << standby->Errors();

  const std::string pod = PodNamesOf("web")[0];
  const auto evict = [&](std::string_view query, std::string_view options) {
    return plane->client().Send(
        {.method = "POST",
         .path = fmt::format("{}/eviction{}", stage_.PodPath(pod), query),
         .body = fmt::format(R"({{"apiVersion": "policy/v1", "kind": "Eviction", )"
                             R"("metadata": {{"name": "{}"}}, "deleteOptions": {{{}}}}})",
                             pod, options),
         .retries = 0});
  };
  // Until the standby has read the cluster, an eviction gets as far as its false precondition.
  const auto is_held = [&] {
    const auto answer = evict("", R"("preconditions": {"resourceVersion": "1"})");
    return !answer && answer.error().code == ErrorCode::kThrottled;
  };
  ASSERT_TRUE(Eventually(is_held)) << standby->Errors();
  EXPECT_TRUE(evict("?dryRun=All", ""));
  EXPECT_TRUE(evict("", R"("dryRun": ["All"])"));
  EXPECT_THAT(Release(), HasSubstr(pod + " released"));
  const auto mark = [&] {
    return TextAt(stage_.Get(stage_.PodPath(pod)),
                  "/metadata/annotations/stowage.dev~1eviction-held-until");
  };
  EXPECT_EQ(mark(), "");
  ASSERT_TRUE(Eventually([&] { return is_held() && !mark().empty(); }));

  stage_.Patch("/api/v1/nodes/source", "spec: {unschedulable: true}");
  CutAfterEachStage();
  do {
    Run(policy, {}, proxy_->Kubeconfig(plane->kubeconfig()));
  } while (KillAtNextStage(*stowage_,
                           [&] { return stage_.PodsByNode()["source"] == 0 && !IsMarked(); }));
  EXPECT_GE(cuts_->seen.size(), 4);
  EXPECT_THAT(NodesOf("web"), ElementsAre("target"));
  ExpectNoOutage();
}

}  // namespace
}  // namespace stowage::test
