// The client and what stands on it, against a real API server.

#include <atomic>
#include <csignal>
#include <future>

#include <stowage/api.h>
#include <stowage/client.h>
#include <stowage/discovery.h>
#include <stowage/election.h>
#include <stowage/events.h>
#include <stowage/generated/apps_v1.h>
#include <stowage/generated/core_v1.h>
#include <stowage/informer.h>

#include "support.h"

namespace compat {
namespace {

using stowage::Eventually;
using stowage::k8s::apps::v1::Deployment;
using stowage::k8s::core::v1::ConfigMap;

TEST(Fixtures, ProcessesAndFolders) {
  const stowage::TempDir folder(std::filesystem::temp_directory_path());
  folder.Write("a/b", "file ");
  const stowage::ProcessOptions options{
      .env = {{"WORD", "word"}}, .directory = folder.path(), .input = "input "};
  EXPECT_EQ(Must(stowage::ChildProcess::Run({"sh", "-c", "cat a/b -; echo $WORD"}, options,
                                            std::chrono::minutes(1))),
            "file input word\n");
  const auto process = Must(stowage::ChildProcess::Start({"sleep", "100"}));
  EXPECT_GT(process->pid(), 0);
  EXPECT_EQ(process->Wait(std::chrono::milliseconds(1)), std::nullopt);
  process->Signal(SIGKILL);
  EXPECT_EQ(process->Wait(), 128 + SIGKILL);
  EXPECT_EQ(process->Output() + process->Errors(), "");
}

TEST(Fixtures, AControlPlaneRestarts) {
  const auto plane = Must(stowage::ControlPlane::Start({.audited = {"configmaps"}}));
  Must(plane->Apply("{apiVersion: v1, kind: ServiceAccount, metadata: {name: robot}}"));
  Must(plane->Kubectl({"create", "-f", "-"},
                      "{apiVersion: v1, kind: ConfigMap, metadata: {name: audited}}"));
  EXPECT_TRUE(Eventually([&] { return !plane->AuditLog().empty(); }, std::chrono::seconds(30)));
  EXPECT_TRUE(std::filesystem::exists(Must(plane->ServiceAccountKubeconfig("default", "robot"))));
  EXPECT_TRUE(std::filesystem::exists(plane->folder().path()));
  Must(plane->CompactEtcd());
  plane->KillApiServer();
  Must(plane->RestartApiServer());
  EXPECT_THAT(plane->client().server(), HasSubstr(std::to_string(plane->port())));
}

TEST(Api, RawRequests) {
  const stowage::Client client =
      Must(stowage::Client::Connect({.kubeconfig = Plane().kubeconfig(),
                                     .context = "",
                                     .server = "",
                                     .impersonate_user = "root",
                                     .impersonate_groups = {"system:masters"},
                                     .user_agent = "compat/1"}));
  EXPECT_EQ(client.user_agent() + client.default_namespace(), "compat/1default");
  const stowage::Request version{.method = "GET",
                                 .path = "/version",
                                 .body = "",
                                 .content_type = "application/json",
                                 .accept = "application/json",
                                 .timeout = std::chrono::seconds(30),
                                 .retries = 1,
                                 .stop = {}};
  const std::string body = Must(client.WithOwnConnection().Send(version));
  EXPECT_EQ(Must(client.SendForJson(version)), boost::json::parse(body));

  std::promise<std::string> answer;
  client.SendAsync(version, stowage::Client::Callback([&](stowage::Result<std::string> got) {
                     answer.set_value(got ? *got : "");
                   }));
  EXPECT_EQ(answer.get_future().get(), body);
  std::string streamed;
  Must(client.Stream(version, [&](std::string_view piece) -> stowage::Result<> {
    streamed += piece;
    return {};
  }));
  EXPECT_EQ(streamed, body);

  const stowage::Client fenced = client.WithWriteGuard([] { return false; });
  for (const char* type : {stowage::kMergePatch, stowage::kJsonPatch, stowage::kStrategicMergePatch,
                           stowage::kApplyPatch}) {
    EXPECT_EQ(fenced.Send({"PATCH", "/api/v1/namespaces/default", "{}", type}).error().code,
              stowage::ErrorCode::kCancelled);
  }
}

TEST(Api, TypedObjects) {
  const stowage::Api<Deployment> api(Plane().client(), "default");
  Deployment web{.metadata = {.name = "web"}};
  web.spec.selector.match_labels = {{"app", "web"}};
  web.spec.template_.metadata.labels = {{"app", "web"}};
  web.spec.template_.spec.containers = {{.image = "web", .name = "web"}};
  Must(api.Create(web,
                  {.field_manager = "compat", .force = false, .dry_run = true, .subresource = ""}));
  Must(api.Apply(web));
  Must(api.ApplyStatus({.metadata = {.name = "web"}, .status = {.replicas = 1}}));
  web = Must(api.Update(Must(api.Get("web"))));
  web.status.replicas = 2;
  web = Must(api.AddFinalizer(Must(api.UpdateStatus(web)), "example.com/hold"));
  Must(api.RemoveFinalizer(web, "example.com/hold"));
  Must(api.SetScale("web", 3));
  const stowage::Scale scale = Must(api.GetScale("web"));
  EXPECT_TRUE(scale.desired == 3 && scale.current == 2 && scale.selector == "app=web");

  using stowage::PatchType;
  Must(api.Patch("web", PatchType::kJson, boost::json::array()));
  for (const PatchType type : {PatchType::kMerge, PatchType::kStrategicMerge, PatchType::kApply}) {
    const Json patch = boost::json::parse(
        R"({"apiVersion": "apps/v1", "kind": "Deployment", "spec": {"paused": true}})");
    web = Must(api.Patch("web", type, patch, {.field_manager = "pauser"}));
  }
  EXPECT_EQ(web.spec.paused, true);

  const stowage::ObjectList<Deployment> list =
      Must(api.List({.label_selector = "!x", .field_selector = "metadata.name=web"}));
  EXPECT_EQ(list.items.size(), Must(api.ListMetadata()).items.size());
  using Dependents = stowage::DeleteOptions::Dependents;
  for (const Dependents dependents :
       {Dependents::kForeground, Dependents::kOrphan, Dependents::kBackground}) {
    Must(api.Delete("web", {.uid = web.metadata.uid,
                            .resource_version = "",
                            .dependents = dependents,
                            .grace_period_seconds = 0,
                            .dry_run = dependents != Dependents::kBackground}));
  }
  Must(stowage::IgnoreNotFound(api.Delete("web")));
  std::stop_source stop;
  Must(api.Watch({}, list.resource_version, stop.get_token(),
                 [&](stowage::WatchEvent event, Deployment) {
                   EXPECT_NE(event, stowage::WatchEvent::kAdded);
                   if (event == stowage::WatchEvent::kModified) return;
                   EXPECT_EQ(event, stowage::WatchEvent::kDeleted);
                   stop.request_stop();
                 }));
}

TEST(Api, DiscoveryAndInformers) {
  const stowage::Discovery discovery(Plane().client());
  EXPECT_EQ(Must(discovery.ForKind("v1", "ConfigMap")).plural, "configmaps");
  EXPECT_GT(Must(discovery.All()).size(), 20U);
  const stowage::DynamicApi api(Plane().client(), "kube-public", Must(discovery.ForName("cm")));
  Must(api.Create({.metadata = {.name = "a", .labels = {{"cached", "yes"}}},
                   .content = {{"data", {{"k", "v"}}}}}));

  const stowage::InformerOptions options{
      .namespace_ = "kube-public", .label_selector = "cached", .field_selector = ""};
  EXPECT_NE(options, stowage::InformerOptions());
  const stowage::Informer<ConfigMap> cache(Plane().client(), options, ConfigMap::Kind());
  std::atomic<int> added = 0;
  cache.OnChange(
      [&](const ConfigMap* before, const ConfigMap* after) { added += !before && after; });
  cache.AddIndex("k", [](const ConfigMap& map) { return Words{map.data.at("k")}; });
  cache.Start();
  ASSERT_TRUE(cache.WaitForSync() && cache.synced());
  const stowage::Informer<ConfigMap>::Pointer found = cache.Get({"kube-public", "a"});
  EXPECT_THAT(cache.List("kube-public", {}), testing::ElementsAre(found));
  EXPECT_EQ(cache.ByIndex("k", "v"), cache.List());
  EXPECT_TRUE(cache.ControlledBy(found->metadata).empty());
  cache.Stop();
  EXPECT_EQ(added, 1);
}

TEST(Api, ElectionsAndEvents) {
  stowage::Election election(Plane().client(), {.name = "compat",
                                                .namespace_ = "default",
                                                .identity = "me",
                                                .lease_duration = std::chrono::seconds(60),
                                                .renew_deadline = std::chrono::seconds(40),
                                                .retry_period = std::chrono::seconds(2)});
  bool led = false;
  Must(election.Run({}, [&](std::stop_token) { led = election.IsLeader(); }));
  EXPECT_TRUE(led && election.identity() == "me");

  stowage::EventRecorder events(Plane().client(),
                                {.controller = "compat", .max_queued = 10, .max_in_flight = 1});
  events.SetPaused(true);
  events.Record(
      {.regarding =
           {.api_version = "v1", .kind = "Pod", .namespace_ = "default", .name = "web", .uid = "u"},
       .type = stowage::EventType::kWarning,
       .reason = "Pinned",
       .note = "the note",
       .action = "Testing"});
  EXPECT_TRUE(events.Flush(std::chrono::seconds(30)));
  EXPECT_EQ(events.dropped(), 0U);
  EXPECT_THAT(Kubectl("get events"), HasSubstr("the note"));
}

}  // namespace
}  // namespace compat
