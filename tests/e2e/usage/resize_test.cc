// `stowage run` with usage, on the real API server and controllers.

#include <csignal>
#include <iostream>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "api/yaml.h"
#include "client/json_access.h"
#include "e2e/consolidation/kubelet.h"
#include "e2e/offline/program.h"
#include "e2e/support/shared_plane.h"
#include "e2e/support/stage.h"
#include "e2e/support/webhook.h"
#include "e2e/usage/prometheus.h"
#include "resizer/store.h"
#include "runtime/host.h"

namespace stowage::test {
namespace {

using ::testing::HasSubstr;
using Texts = std::vector<std::string>;

SharedPlane& plane = SharedPlane::Register(
    {.controllers = {"deployment", "replicaset", "horizontalpodautoscaling"},
     .users = {"resizer"},
     .controller_manager_flags = {"--horizontal-pod-autoscaler-sync-period=1s",
                                  "--horizontal-pod-autoscaler-cpu-initialization-period=0s",
                                  "--horizontal-pod-autoscaler-initial-readiness-delay=0s"}});

// As stored objects, PodMetrics serve both Stowage and the autoscaler in place of metrics-server.
constexpr const char* kMetricsApi = R"(
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: pods.metrics.k8s.io, annotations: {api-approved.kubernetes.io: unapproved}}
spec:
  group: metrics.k8s.io
  scope: Namespaced
  names: {kind: PodMetrics, plural: pods}
  versions:
  - {name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
)";

class Resize : public ::testing::Test {
 protected:
  Resize() {
    Must(plane->Apply(kMetricsApi));
    stage_.Patch("/api/v1/namespaces/" + space_,
                 "metadata: {labels: {stowage.dev/requests: resize}}");
  }

  void TearDown() override {
    if (HasFailure() && stowage_) std::cerr << stowage_->Errors();
    stowage_.reset();
    if (!webhook_.empty()) Must(plane->client().Send({"DELETE", webhook_}));
    for (const std::string& path : {"/api/v1/namespaces/" + space_, Deployments()})
      Must(plane->client().Send({"DELETE", path}));
  }

  std::string Deployments() const {
    return fmt::format("/apis/apps/v1/namespaces/{}/deployments", space_);
  }

  boost::json::array PodsOf(const std::string& app) const {
    boost::json::array pods;
    const boost::json::value list = stage_.Get(stage_.PodPath() + "?labelSelector=app%3D" + app);
    for (const boost::json::value& pod : client::ArrayAt(list, {"items"})) {
      if (TextAt(pod, "/metadata/deletionTimestamp").empty() &&
          TextAt(pod, "/status/phase") != "Failed")
        pods.push_back(pod);
    }
    return pods;
  }

  Texts Field(const std::string& app, const char* pointer) const {
    Texts values;
    for (const boost::json::value& pod : PodsOf(app)) values.push_back(TextAt(pod, pointer));
    std::ranges::sort(values);
    return values;
  }

  static std::string RequestsOf(const boost::json::value& pod) {
    return TextAt(pod, "/spec/containers/0/resources/requests/cpu") + ' ' +
           TextAt(pod, "/spec/containers/0/resources/requests/memory");
  }

  [[nodiscard]] bool AllRequest(const std::string& app, const std::string& requests) const {
    return Eventually([&] {
      return std::ranges::all_of(PodsOf(app),
                                 [&](const auto& pod) { return RequestsOf(pod) == requests; });
    });
  }

  void Deploy(const std::string& app, const Texts& nodes) {
    stage_.Create(Deployments(),
                  fmt::format("{{metadata: {{name: {0}}}, spec: {{replicas: {1}, selector: "
                              "{{matchLabels: {{app: {0}}}}}, template: "
                              "{{metadata: {{labels: {{app: {0}}}}}, spec: {{schedulerName: "
                              "stowage, containers: [{{name: app, image: app, "
                              "resources: {{requests: {{cpu: '1', memory: 2Gi}}, limits: {{memory: "
                              "8Gi}}}}}}]}}}}}}}}",
                              app, nodes.size()));
    ASSERT_TRUE(Eventually([&] { return PodsOf(app).size() == nodes.size(); }));
    const Texts pods = Field(app, "/metadata/name");
    for (std::size_t i = 0; i < pods.size(); ++i) {
      stage_.Create(
          stage_.PodPath(pods[i]) + "/binding",
          fmt::format("{{metadata: {{name: {}}}, target: {{name: {}}}}}", pods[i], nodes[i]));
    }
    ASSERT_TRUE(Eventually([&] {
      return kubelet_.AllReady() > 0 &&
             Field(app, "/status/phase") == Texts(nodes.size(), "Running");
    }));
  }

  void Report(const std::string& app, std::string_view cpu, std::string_view memory) {
    for (const std::string& pod : Field(app, "/metadata/name")) {
      stage_.Patch(stage_.PodPath(pod) + "/status", "status: {startTime: '2020-01-01T00:00:00Z'}");
      Must(plane->client().Send(
          {"PATCH",
           fmt::format("/apis/metrics.k8s.io/v1beta1/namespaces/{}/pods/{}?fieldManager=test",
                       space_, pod),
           fmt::format("{{apiVersion: metrics.k8s.io/v1beta1, kind: PodMetrics, metadata: {{name: "
                       "{}, labels: {{app: {}}}}}, "
                       "timestamp: '{}', window: 1s, containers: [{{name: app, usage: {{cpu: '{}', "
                       "memory: {}}}}}]}}",
                       pod, app, FormatTime(runtime::WallClock() + std::chrono::minutes(1)), cpu,
                       memory),
           kApplyPatch}));
    }
  }

  /// With only the permissions that `stowage check` asks for.
  void Run(std::string_view fields, const Arguments& usage = {}) {
    stowage_.reset();
    if (webhook_.empty()) {
      webhook_ = AddPodWebhook(*plane, space_, "CREATE",
                               fmt::format("url: 'https://127.0.0.1:{}/mutate--v1-pod'", port_));
    }
    const Arguments flags =
        usage +
        Arguments{
            "--policy",
            plane->folder().Write(
                space_ + "-policy.yaml",
                fmt::format("{{apiVersion: stowage.dev/v1, kind: ConsolidationPolicy, spec: "
                            "{{preset: Basic, interval: 500ms, soak: 0s, "
                            "spread: Evict, budgets: [{{nodes: 100%}}], {}}}}}",
                            fields)),
            stage_.ConfigFlag(fmt::format(
                "leaderElection: {{resourceName: {}}}\nprofiles: [{{schedulerName: stowage}}]",
                space_)),
            fmt::format("--webhook-service={0}/{0}", space_)};
    const Arguments check =
        Arguments{"check", "--kubeconfig", plane->kubeconfig(), "--as", "resizer"} + flags;
    if (const Outcome missing = Stowage(check); missing.out.find("rules:") != std::string::npos)
      Must(plane->Apply(missing.out));
    stowage_ = stage_.Run(flags + Arguments{"-v=2", fmt::format("--secure-port={}", port_)},
                          plane->kubeconfig("resizer"));
  }

  /// What admission gives another replica now.
  std::string Admitted(const std::string& app) const {
    boost::json::object pod = {{"metadata", {{"name", "probe"}}}};
    const boost::json::value deployment = stage_.Get(Deployments() + '/' + app);
    pod["spec"] = deployment.at_pointer("/spec/template/spec");
    pod["metadata"].as_object()["ownerReferences"] =
        PodsOf(app).at(0).at_pointer("/metadata/ownerReferences");
    return RequestsOf(Must(
        plane->client().SendForJson({"POST", stage_.PodPath() + "?dryRun=All", api::ToJson(pod)})));
  }

  Series PastOf(const std::string& app) const {
    return {.namespace_name = space_, .pod = app + "-5d8f7c9b4-bbbbb"};
  }

  Stage stage_{*plane};
  const std::string space_ = stage_.namespace_name();
  Kubelet kubelet_{plane->client(), space_};
  const int port_ = FreePort();
  std::string webhook_;
  std::unique_ptr<ChildProcess> stowage_;
};

TEST_F(Resize, PodsShrinkAndGrowInPlaceAndAnAutoscalerDoesNotNotice) {
  stage_.AddNode("a", "16");
  Deploy("web", {"a", "a"});
  Deploy("scaled", {"a", "a"});
  Report("scaled", "500m", "400Mi");
  const std::string scalers =
      fmt::format("/apis/autoscaling/v1/namespaces/{}/horizontalpodautoscalers", space_);
  stage_.Create(
      scalers,
      "{metadata: {name: scaled}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, "
      "name: scaled}, minReplicas: 1, maxReplicas: 9, targetCPUUtilizationPercentage: 50}}");
  const Texts uids = Field("web", "/metadata/uid");
  const boost::json::value spec = stage_.Get(Deployments() + "/web").at("spec");
  Prometheus prometheus({PastOf("web"), PastOf("scaled")});
  Run("requests: Resize", {"--usage", prometheus.url()});
  ASSERT_TRUE(AllRequest("web", "105m 540Mi"));
  ASSERT_TRUE(AllRequest("scaled", "1 540Mi"));

  Series busy = PastOf("web");
  busy.from = -3 * 3600;
  busy.cores = [](std::int64_t) { return 2.5; };
  prometheus.Add({busy});
  ASSERT_TRUE(AllRequest("web", "2525m 540Mi"));
  EXPECT_EQ(Field("web", "/metadata/uid"), uids);
  EXPECT_EQ(Field("web", "/spec/containers/0/resources/limits/memory"), Texts(2, "8Gi"));
  EXPECT_EQ(stage_.Get(Deployments() + "/web").at("spec"), spec);

  // The autoscaler has looked at the resized pods.
  Report("scaled", "510m", "400Mi");
  EXPECT_TRUE(Eventually([&] {
    return client::IntAt(stage_.Get(scalers + "/scaled"),
                         {"status", "currentCPUUtilizationPercentage"}) == 51;
  })) << stage_.Get(scalers + "/scaled");
  EXPECT_EQ(stage_.Get(Deployments() + "/scaled").at_pointer("/spec/replicas"), 2);

  ASSERT_TRUE(Eventually([&] { return Admitted("web") == "2525m 540Mi"; }));
  stage_.Patch(Deployments() + "/web", "spec: {replicas: 3}");
  ASSERT_TRUE(Eventually([&] { return PodsOf("web").size() == 3; }));
  for (const boost::json::value& pod : PodsOf("web")) {
    EXPECT_EQ(RequestsOf(pod), "2525m 540Mi");
    const bool is_new = std::ranges::count(uids, TextAt(pod, "/metadata/uid")) == 0;
    EXPECT_EQ(client::IntAt(pod, {"metadata", "generation"}) == 1, is_new)
        << "only it was never resized";
  }

  Must(ChildProcess::Run({BuildPath("stowage"), "pause", "--kubeconfig", plane->kubeconfig(),
                          "--namespace=kube-system", "--lease", space_}));
  EXPECT_TRUE(Eventually([&] { return Admitted("web") == "1 2Gi"; }));
  EXPECT_TRUE(AllRequest("web", "2525m 540Mi")) << "a pause undoes no resize";

  stowage_.reset();
  const Outcome released = Stowage({"release", "--kubeconfig", plane->kubeconfig()});
  EXPECT_THAT(released.out, HasSubstr("has its own requests again")) << released.err;
  EXPECT_TRUE(AllRequest("web", "1 2Gi"));
  EXPECT_TRUE(AllRequest("scaled", "1 2Gi"));
  EXPECT_EQ(Field("web", "/metadata/annotations/stowage.dev~1own-requests"), Texts(3));
}

TEST_F(Resize, ThePlannerFreesANodeAndASetbackRestoresTheRequests) {
  for (const char* node : {"a", "b"}) stage_.AddNode(node, "2");
  Deploy("web", {"a", "b"});
  Deploy("api", {"a", "b"});
  Prometheus prometheus({PastOf("web"), PastOf("api")});
  const Arguments usage = {"--usage", prometheus.url()};
  Run("requests: Resize", usage);
  ASSERT_TRUE(Eventually(
      [&] { return Admitted("web") == "105m 540Mi" && Admitted("api") == "105m 540Mi"; }));
  Run("requests: Resize, consolidateAfter: 2s", usage);
  ASSERT_TRUE(Logs(*stowage_, "Drained"));
  ASSERT_TRUE(
      Eventually([&] { return kubelet_.AllReady() == 4 && stage_.PodsByNode().size() == 1; }));
  EXPECT_TRUE(AllRequest("web", "105m 540Mi"));

  stage_.Patch("/api/v1/nodes/" + stage_.PodsByNode().begin()->first + "/status",
               "status: {capacity: {cpu: '8'}, allocatable: {cpu: '8'}}");
  stage_.Patch(stage_.PodPath(Field("web", "/metadata/name")[0]) + "/status",
               "status: {containerStatuses: [{name: app, image: app, imageID: app, ready: true, "
               "restartCount: 1, "
               "lastState: {terminated: {exitCode: 137, reason: OOMKilled}}}]}");
  EXPECT_TRUE(AllRequest("web", "1 2Gi"));
  EXPECT_TRUE(AllRequest("api", "105m 540Mi"));
  stage_.Patch(stage_.PodPath(Field("api", "/metadata/name")[0]) + "/status",
               "status: {phase: Failed, reason: Evicted}");
  EXPECT_TRUE(AllRequest("api", "1 2Gi"));
  EXPECT_TRUE(Eventually([&] { return Admitted("api") == "1 2Gi"; }));
}

TEST_F(Resize, WithoutPrometheusItKeepsWhatItSamplesAndMovesAPodThatCannotGrow) {
  stage_.AddNode("small", "2");
  stage_.AddNode("large", "16");
  Deploy("web", {"small", "large"});
  const resizer::Store store(plane->client(), {"kube-system", space_});
  const engine::ObjectName web = {space_, "Deployment/web"};
  const usage::HourIndex now = usage::HourOf(runtime::WallClock());
  usage::Usage earlier;
  for (usage::HourIndex hour = now - 8 * usage::kDay; hour < now; ++hour)
    earlier.workloads[web]["app"].Add(hour, {100, 100, usage::Hour::kUnknown, 400});
  Must(store.SaveHistories(earlier));
  Report("web", "100m", "900Mi");
  Run("requests: Resize");
  ASSERT_TRUE(AllRequest("web", "105m 1125Mi"));
  ASSERT_TRUE(Eventually([&] { return Admitted("web") == "105m 1125Mi"; }));

  Report("web", "2500m", "400Mi");
  EXPECT_TRUE(Eventually([&] { return Field("web", "/spec/nodeName") == Texts(2, "large"); }));
  EXPECT_TRUE(AllRequest("web", "2525m 1125Mi"));

  stowage_->Signal(SIGTERM);
  EXPECT_EQ(stowage_->Wait(), 0);
  usage::Usage kept;
  Must(store.LoadHistories(kept, {}));
  const usage::History& history = *kept.Find(web, "app");
  EXPECT_EQ(history.At(history.last()).cpu_peak, 2500);
  EXPECT_EQ(history.At(now - usage::kWeek), earlier.Find(web, "app")->At(now - usage::kWeek));
}

// Webhooks are called in the order of their names, so some add a container after Stowage's has run.
TEST_F(Resize, ASidecarThatWasAddedAfterAdmissionGetsItsOwnRequestsBack) {
  stage_.AddNode("a", "16");
  stage_.Create(stage_.PodPath(), R"(
metadata: {name: web, annotations: {stowage.dev/own-requests: '{"app": {"cpu": "1"}}'}}
spec:
  nodeName: a
  containers:
  - {name: app, image: app, resources: {requests: {cpu: 105m}}}
  - {name: agent, image: agent, resources: {requests: {cpu: 500m}}}
)");
  const auto agent = [&] {
    return TextAt(stage_.Get(stage_.PodPath("web")), "/spec/containers/1/resources/requests/cpu");
  };
  ASSERT_TRUE(Eventually([&] { return kubelet_.AllReady() == 1; }));
  Prometheus prometheus({{.namespace_name = space_, .pod = "web"},
                         {.namespace_name = space_, .pod = "web", .container = "agent"}});
  Run("requests: Resize", {"--usage", prometheus.url()});
  ASSERT_TRUE(Eventually([&] { return agent() == "105m"; }));
  stowage_.reset();
  Stowage({"release", "--kubeconfig", plane->kubeconfig()});
  EXPECT_EQ(agent(), "500m");
}

TEST_F(Resize, AHotNodeIsRelieved) {
  for (const char* node : {"a", "b"}) stage_.AddNode(node, "16");
  Deploy("hog", {"a", "a"});
  Report("hog", "1", "40Gi");
  Run("repairs: [HotNodes]");
  EXPECT_TRUE(Eventually([&] { return Field("hog", "/spec/nodeName") == Texts{"a", "b"}; }));
  EXPECT_TRUE(AllRequest("hog", "1 2Gi"));
}

}  // namespace
}  // namespace stowage::test
