#include "e2e/consolidation/fixture.h"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <iostream>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "api/json.h"
#include "api/yaml.h"
#include "client/json_access.h"
#include "e2e/support/webhook.h"
#include "support/paths.h"

namespace stowage::test {

using client::ArrayAt;

bool MarksNode(const ProxiedRequest& request) {
  return request.method == "PATCH" && request.path.starts_with("/api/v1/nodes/");
}

void Consolidation::TearDown() {
  if (HasFailure() && stowage_) std::cerr << stowage_->Errors();
  stowage_.reset();
  if (!webhook_.empty()) Must(plane->client().Send({"DELETE", webhook_}));
  for (const std::string lease : {"stowage-status", "stowage-ledger"}) {
    Must(plane->client().Send({"DELETE",
                               "/apis/coordination.k8s.io/v1/namespaces/kube-system/"
                               "leases?fieldSelector=metadata.name%3D" +
                                   lease}));
  }
  // No pod can be made in a namespace that is terminating.
  Must(plane->client().Send({"DELETE", "/api/v1/namespaces/" + stage_.namespace_name()}));
  for (const char* plural : {"deployments", "replicasets", "statefulsets", "daemonsets"}) {
    Must(plane->client().Send({"DELETE", Collection("apps", plural)}));
  }
  Must(plane->client().Send({"DELETE", Collection("policy", "poddisruptionbudgets")}));
}

std::string Consolidation::Collection(std::string_view group, std::string_view plural) const {
  return fmt::format("/apis/{}/v1/namespaces/{}/{}", group, stage_.namespace_name(), plural);
}

void Consolidation::AddNodes(const std::vector<std::string>& names, const std::string& cpu) const {
  for (const std::string& name : names) stage_.AddNode(name, cpu);
}

void Consolidation::AddLastingNode(const std::string& name, const std::string& cpu) const {
  stage_.AddNode(
      name, cpu,
      "metadata: {annotations: {cluster-autoscaler.kubernetes.io/scale-down-disabled: 'true'}}");
}

void Consolidation::Deploy(const App& app) {
  const bool stateful = app.kind == "StatefulSet";
  stage_.Create(
      Collection("apps", stateful ? "statefulsets" : "deployments"),
      fmt::format("{{metadata: {{name: {0}}}, spec: {{replicas: {1}, {2} "
                  "selector: {{matchLabels: {{app: {0}}}}}, "
                  "template: {{metadata: {{labels: {{app: {0}}}}}, spec: {{schedulerName: {3}, "
                  "containers: [{{name: app, image: app, {7} resources: {{requests: {{cpu: '{4}', "
                  "memory: '{6}'}}}}}}], "
                  "{5}}}}}}}}}",
                  app.name, app.nodes.size(),
                  app.fields + (stateful ? "podManagementPolicy: Parallel," : ""), app.scheduler,
                  app.cpu, app.spec, app.memory, app.container));
  boost::json::array pods;
  ASSERT_TRUE(Eventually([&] {
    pods = ArrayAt(stage_.Get(stage_.PodPath() + "?labelSelector=app%3D" + app.name), {"items"});
    return pods.size() == app.nodes.size();
  }));
  for (std::size_t i = 0; i < pods.size(); ++i) {
    if (app.nodes[i].empty()) continue;
    const std::string name = TextAt(pods[i], "/metadata/name");
    stage_.Create(
        stage_.PodPath(name) + "/binding",
        fmt::format("{{metadata: {{name: {}}}, target: {{name: {}}}}}", name, app.nodes[i]));
  }
  deployed_ += static_cast<int>(pods.size());
}

void Consolidation::AddBudget(const std::string& name, std::string_view spec) const {
  stage_.Create(Collection("policy", "poddisruptionbudgets"),
                fmt::format("{{metadata: {{name: {}}}, spec: {{{}}}}}", name, spec));
}

void Consolidation::AwaitSteadyState(int pods) {
  const auto is_current = [](const boost::json::value& budget) {
    const auto healthy = client::IntAt(budget, {"status", "currentHealthy"});
    return healthy > 0 && healthy == client::IntAt(budget, {"status", "expectedPods"});
  };
  ASSERT_TRUE(Eventually(
      [&] {
        if (kubelet_.AllReady() != pods) return false;
        const boost::json::value budgets = stage_.Get(Collection("policy", "poddisruptionbudgets"));
        return std::ranges::all_of(ArrayAt(budgets, {"items"}), is_current);
      },
      std::chrono::minutes(3) + std::chrono::seconds(pods)));
  kubelet_.StartWitnessing();
}

std::filesystem::path Consolidation::WritePolicy(std::string_view fields) const {
  boost::json::object spec;
  for (const auto yaml : {std::string_view("{interval: 1s, consolidateAfter: 0s, soak: 0s, "
                                           "restAfterMove: 0s, budgets: [{nodes: 100%}]}"),
                          fields}) {
    for (const auto& document : Must(api::ParseYaml(yaml))) {
      for (const auto& field : document.value.as_object()) spec[field.key()] = field.value();
    }
  }
  const boost::json::object policy = {
      {"apiVersion", "stowage.dev/v1"}, {"kind", "ConsolidationPolicy"}, {"spec", spec}};
  return plane->folder().Write(stage_.namespace_name() + "-policy.yaml", api::ToYaml(policy));
}

void Consolidation::Run(std::string_view policy, std::vector<std::string> flags,
                        const std::filesystem::path& kubeconfig) {
  stowage_.reset();
  flags.insert(flags.end(), {"-v=2", "--policy", WritePolicy(policy)});
  stowage_ = stage_.Run(std::move(flags), kubeconfig);
}

bool Consolidation::RunAndKillAfter(int writes, std::string_view policy,
                                    const std::function<bool()>& is_done) {
  const auto left = std::make_shared<std::atomic<int>>(writes);
  proxy_->SetPolicy([left](const ProxiedRequest& request) -> Fault {
    const bool changes_pod = request.method != "GET" && !request.path.ends_with("/status") &&
                             request.path.find("/pods/") != std::string::npos;
    if ((!changes_pod && !MarksNode(request)) || --*left >= 0) return {};
    return {Fault::Kind::kDropRequest};
  });
  Run(policy, {}, proxy_->Kubeconfig(plane->kubeconfig()));
  EXPECT_TRUE(Eventually([&] { return *left < 0 || is_done(); }));
  stowage_->Signal(SIGKILL);
  stowage_->Wait();
  return *left < 0;
}

int Consolidation::DrainThroughEveryCrash(std::string_view policy, std::size_t replicas) {
  AddLastingNode("target");
  int writes = 0;
  for (bool killed = true; killed && !HasFailure(); ++writes) {
    const std::string name = fmt::format("killed-after-{}", writes);
    SCOPED_TRACE(name);
    stowage_.reset();
    AddNodes({name});
    Deploy({name, std::vector(replicas, name), "10m"});
    AwaitSteadyState(deployed_);
    killed = RunAndKillAfter(writes, policy, [&] { return Marks()[name] == "Drained"; });
    Run(policy);
    EXPECT_TRUE(Reaches(name, "Drained"));
    ExpectNoOutage();
    EXPECT_EQ(NodesOf(name), std::vector<std::string>(replicas, "target"));
    EXPECT_EQ(Evictions(), deployed_);
  }
  return writes;
}

void Consolidation::ConfigureWebhook(std::string_view operations, std::string_view client_config) {
  webhook_ = AddPodWebhook(*plane, stage_.namespace_name(), operations, client_config);
}

std::vector<std::string> Consolidation::InstallWebhook() {
  const int port = FreePort();
  ConfigureWebhook("CREATE", fmt::format("url: 'https://127.0.0.1:{}/mutate--v1-pod'", port));
  return {fmt::format("--webhook-service={0}/{0}", stage_.namespace_name()),
          fmt::format("--secure-port={}", port)};
}

void Consolidation::AwaitWebhook() const {
  const std::string answered =
      fmt::format(R"(apiserver_admission_webhook_request_total{{code="200",name="{}.stowage.dev")",
                  stage_.namespace_name());
  const std::string failed_open =
      fmt::format(R"(apiserver_admission_webhook_fail_open_count{{name="{}.stowage.dev")",
                  stage_.namespace_name());
  const auto counts = [&] {
    const std::string metrics = Must(plane->client().Send({.path = "/metrics"}));
    const auto line = [&](const std::string& start) {
      const std::size_t at = metrics.find(start);
      return at == std::string::npos ? "" : metrics.substr(at, metrics.find('\n', at) - at);
    };
    return std::pair(line(answered), line(failed_open));
  };
  ASSERT_TRUE(Eventually([&] {
    const auto before = counts();
    stage_.Create(stage_.PodPath() + "?dryRun=All",
                  "{metadata: {name: probe}, spec: {containers: [{name: app, image: app}]}}");
    const auto after = counts();
    return after.first != before.first && after.second == before.second;
  }));
}

std::unique_ptr<ChildProcess> Consolidation::RunKubeScheduler(
    const std::string& scheduler_name) const {
  const std::string config = stage_.ConfigFlag(
      fmt::format("clientConnection: {{kubeconfig: '{}', qps: 1000, burst: 1000}}\n"
                  "leaderElection: {{leaderElect: false}}\n"
                  "profiles: [{{schedulerName: {}}}]",
                  plane->kubeconfig().string(), scheduler_name));
  return Must(ChildProcess::Start({"kube-scheduler", config, "--secure-port=0"}));
}

std::map<std::string, std::string> Consolidation::Marks() const {
  std::map<std::string, std::string> marks;
  const boost::json::value nodes = stage_.Get("/api/v1/nodes");
  for (const boost::json::value& node : ArrayAt(nodes, {"items"})) {
    const std::string text = TextAt(node, "/metadata/annotations/stowage.dev~1drain");
    if (text.empty()) continue;
    const boost::json::value mark = Must(api::ParseJson(text));
    const std::string reason = TextAt(mark, "/reason");
    marks[TextAt(node, "/metadata/name")] =
        TextAt(mark, "/phase") + (reason.empty() ? "" : ": " + reason);
  }
  return marks;
}

bool Consolidation::Reaches(const std::string& node, std::string_view mark) const {
  return Eventually([&] { return Marks()[node] == mark; }, std::chrono::minutes(4));
}

std::vector<std::string> Consolidation::TaintedNodes() const {
  std::vector<std::string> tainted;
  const boost::json::value nodes = stage_.Get("/api/v1/nodes");
  for (const boost::json::value& node : ArrayAt(nodes, {"items"})) {
    for (const boost::json::value& taint : ArrayAt(node, {"spec", "taints"})) {
      if (TextAt(taint, "/key") == kDrainTaintKey && TextAt(taint, "/effect") == "NoSchedule") {
        tainted.push_back(TextAt(node, "/metadata/name"));
      }
    }
  }
  return tainted;
}

std::vector<std::string> Consolidation::NodesOf(const std::string& app) const {
  std::vector<std::string> nodes;
  for (const boost::json::value& pod : stage_.Pods()) {
    if (TextAt(pod, "/metadata/labels/app") == app) nodes.push_back(TextAt(pod, "/spec/nodeName"));
  }
  std::ranges::sort(nodes);
  return nodes;
}

std::vector<std::string> Consolidation::PodNamesOf(const std::string& app) const {
  std::vector<std::string> names;
  for (const boost::json::value& pod : stage_.Pods()) {
    if (TextAt(pod, "/metadata/labels/app") == app) names.push_back(TextAt(pod, "/metadata/name"));
  }
  return names;
}

std::string Consolidation::Release(const char* flag) {
  return Must(ChildProcess::Run(
      {BuildPath("stowage"), "release", "--kubeconfig", plane->kubeconfig(), flag}));
}

int Consolidation::Evictions() const {
  int accepted = 0;
  for (const boost::json::value& entry : plane->AuditLog()) {
    if (TextAt(entry, "/objectRef/namespace") != stage_.namespace_name()) continue;
    if (!TextAt(entry, "/userAgent").starts_with("descheduler")) {
      EXPECT_NE(TextAt(entry, "/requestObject/deleteOptions/preconditions/uid"), "");
    }
    if (client::IntAt(entry, {"responseStatus", "code"}) == 201) ++accepted;
  }
  return accepted;
}

std::string Consolidation::AwaitNodeEvent(const std::string& node, std::string_view text) const {
  const std::string uid = TextAt(stage_.Get("/api/v1/nodes/" + node), "/metadata/uid");
  std::string lines;
  std::ignore = Eventually([&] {
    lines.clear();
    const auto events = stage_.Get("/api/v1/events?fieldSelector=involvedObject.uid=" + uid);
    for (const boost::json::value& event : ArrayAt(events, {"items"})) {
      lines += fmt::format("{}: {}\n", TextAt(event, "/reason"), TextAt(event, "/message"));
    }
    return lines.find(text) != std::string::npos;
  });
  return lines;
}

bool Consolidation::PlansNothingMore() const {
  const std::size_t start = stowage_->Errors().size();
  const std::string node = TextAt(stage_.Get("/api/v1/nodes?limit=1"), "/items/0/metadata/name");
  stage_.Patch("/api/v1/nodes/" + node, fmt::format("metadata: {{labels: {{nudge: n{}}}}}", start));
  return Eventually(
      [&] { return stowage_->Errors().find("removable=0", start) != std::string::npos; },
      std::chrono::minutes(5));
}

void Consolidation::ExpectNoOutage() const {
  EXPECT_TRUE(Eventually([&] { return kubelet_.AllReady() == deployed_; }));
  const Kubelet::Testimony seen = kubelet_.testimony();
  EXPECT_LE(seen.most_down_in_one_app, 1);
  EXPECT_THAT(seen.apps_without_ready_pod, IsEmpty());
  EXPECT_THAT(seen.marked_unschedulable, IsEmpty());
  EXPECT_THAT(stage_.OverfullNodes(), IsEmpty());
}

}  // namespace stowage::test
