// What `simulate` foretells, held to what the real controllers and kube-scheduler then do.

#include <algorithm>
#include <vector>

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "e2e/support/shared_plane.h"
#include "e2e/support/stage.h"
#include "program.h"

namespace stowage::test {
namespace {

SharedPlane& scheduling = SharedPlane::Register(
    {.controllers = {"deployment", "replicaset", "resourcequota"}, .scheduler = true});

std::string Web(int replicas, std::string_view more = "") {
  return fmt::format(
      "{{apiVersion: apps/v1, kind: Deployment, metadata: {{name: web}}, spec: {{replicas: {}, "
      "selector: {{matchLabels: {{app: web}}}}, "
      "template: {{metadata: {{labels: {{app: web}}}}, spec: {{containers: [{{name: a, image: a, "
      "resources: {{requests: {{cpu: 500m}}}}}}], {}}}}}}}}}",
      replicas, more);
}

Arguments Simulating(const Stage& stage) {
  return {"simulate", "--kubeconfig", scheduling->kubeconfig(),
          "--live",   "-n",           stage.namespace_name()};
}

void Create(const Stage& stage, const std::string& manifest) {
  Must(
      scheduling->Kubectl({"create", "-n", stage.namespace_name(), "-f", "-"}, "---\n" + manifest));
}

void DeleteWeb(const Stage& stage) {
  Must(scheduling->Kubectl(
      {"delete", "-n", stage.namespace_name(), "deployments,replicasets", "--all"}));
}

TEST(Gates, AQuotaRefusesWhatTheApiServerDoes) {
  const Stage stage(*scheduling);
  stage.AddNode("large", "8");
  Create(stage,
         "{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {requests.cpu: "
         "1200m}}}");
  const std::string quota = "/api/v1/namespaces/" + stage.namespace_name() + "/resourcequotas/q";
  ASSERT_TRUE(
      Eventually([&] { return TextAt(stage.Get(quota), "/status/used/requests.cpu") == "0"; }));
  const Arguments command =
      Simulating(stage) + Arguments{"-f", scheduling->folder().Write("web.yaml", Web(5))};
  EXPECT_EQ(Stowage(command + Arguments{"--fail-on-unplaced"}).code, 3);
  const boost::json::value foretold = StowageJson(command);
  const std::string message = Each(foretold.at("unplaced"), "message").at(0);

  Create(stage, Web(5));
  EXPECT_TRUE(Eventually([&] {
    return api::ToJson(
               stage.Get("/apis/apps/v1/namespaces/" + stage.namespace_name() + "/deployments/web"))
               .find(message) != std::string::npos;
  })) << message;
  EXPECT_TRUE(Eventually(
      [&] { return stage.Pods().size() == foretold.at("placements").as_array().size(); }));
  DeleteWeb(stage);
}

TEST(Gates, AQuotaCountsLimitsAsTheApiServerDoes) {
  struct Case {
    const char* quota;
    const char* pod;
    int admitted;  ///< Of three.
  };
  const std::vector<Case> cases = {
      {"hard: {limits.cpu: 7}",
       "containers: [{name: a, image: a, resources: {limits: {cpu: 1}}}], initContainers: ["
       "{name: sidecar, image: a, restartPolicy: Always, resources: {limits: {cpu: 1}}}, "
       "{name: init, image: a, resources: {limits: {cpu: 2}}}]",
       2},
      {"hard: {limits.memory: 2Gi}",
       "containers: [{name: a, image: a}], resources: {limits: {memory: 1Gi}}", 2},
      {"hard: {limits.cpu: 2}", "containers: [{name: a, image: a}], resources: {limits: {cpu: 1}}",
       2},
      {"hard: {limits.cpu: 3}",
       "runtimeClassName: heavy, containers: [{name: a, image: a, resources: {limits: {cpu: 1}}}]",
       2},
      {"hard: {pods: 1}, scopes: [Terminating]",
       "activeDeadlineSeconds: 600, containers: [{name: a, image: a}]", 1},
      {"hard: {pods: 1}, scopes: [NotTerminating]",
       "activeDeadlineSeconds: 600, containers: [{name: a, image: a}]", 3},
      {"hard: {pods: 1}, scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: "
       "In, values: [usual]}]}",
       "containers: [{name: a, image: a}]", 1},
      {"hard: {pods: 9, limits.example.com/gpu: 1}",
       "containers: [{name: a, image: a, resources: {limits: {example.com/gpu: 1}}}]", 3},
      {"hard: {pods: 1}, scopes: [CrossNamespacePodAffinity]",
       "containers: [{name: a, image: a}], affinity: {podAntiAffinity: "
       "{requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, namespaceSelector: "
       "{}}]}}",
       1},
      {"hard: {pods: 1}, scopes: [CrossNamespacePodAffinity]",
       "containers: [{name: a, image: a}], affinity: {podAffinity: "
       "{preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, podAffinityTerm: "
       "{topologyKey: zone, namespaces: [OWN]}}]}}",
       1},
      {"hard: {pods: 1}, scopes: [CrossNamespacePodAffinity]",
       "containers: [{name: a, image: a}], affinity: {podAntiAffinity: "
       "{requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone}]}}",
       3},
      {"hard: {count/pods: 1, pods: 2}", "containers: [{name: a, image: a}]", 1},
      {"hard: {pods: 1}, scopes: [BestEffort]",
       "containers: [{name: a, image: a, resources: {requests: {cpu: 0}, limits: {cpu: 1}}}]", 3}};
  const std::string classes = scheduling->folder().Write(
      "classes.yaml",
      "{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: heavy}, handler: heavy, "
      "overhead: {podFixed: {cpu: 500m}}}\n---\n{apiVersion: scheduling.k8s.io/v1, kind: "
      "PriorityClass, metadata: {name: usual}, value: 0, globalDefault: true}");
  ASSERT_TRUE(scheduling->Kubectl({"create", "-f", classes}).ok());
  for (const auto& [quota, pod, admitted] : cases) {
    SCOPED_TRACE(quota);
    const Stage stage(*scheduling);
    stage.AddNode("large", "8");
    Create(
        stage,
        fmt::format("{{apiVersion: v1, kind: ResourceQuota, metadata: {{name: q}}, spec: {{{}}}}}",
                    quota));
    const std::string path = "/api/v1/namespaces/" + stage.namespace_name() + "/resourcequotas/q";
    ASSERT_TRUE(
        Eventually([&] { return stage.Get(path).at("status").as_object().contains("used"); }));
    std::string pods;
    for (const char* name : {"a", "b", "c"})
      pods += fmt::format(
          "---\n{{apiVersion: v1, kind: Pod, metadata: {{name: {}}}, spec: {{{}}}}}\n", name, pod);
    const std::string file = scheduling->folder().Write(
        "pods.yaml", absl::StrReplaceAll(pods, {{"OWN", stage.namespace_name()}}));
    const boost::json::value foretold = StowageJson(Simulating(stage) + Arguments{"-f", file});
    const auto is_refused = [](const boost::json::value& one) { return one.at("refused") == true; };
    EXPECT_EQ(std::ranges::count_if(foretold.at("unplaced").as_array(), is_refused), 3 - admitted);
    EXPECT_EQ(scheduling->Kubectl({"create", "-n", stage.namespace_name(), "-f", file}).ok(),
              admitted == 3);
    EXPECT_EQ(std::ssize(stage.Pods()), admitted);
  }
  EXPECT_TRUE(scheduling->Kubectl({"delete", "-f", classes}).ok());
}

TEST(Gates, AQuotaRefusesTheObjectsThatTheApiServerDoesInItsWords) {
  const auto object = [](std::string_view type, std::string_view name, std::string_view rest = "") {
    return fmt::format("---\n{{apiVersion: {}, metadata: {{name: {}}}, {}}}\n", type, name, rest);
  };
  const auto claim = [&](std::string_view name, std::string_view size, std::string_view more = "") {
    return object(
        "v1, kind: PersistentVolumeClaim", name,
        fmt::format(
            "spec: {{accessModes: [ReadWriteOnce], resources: {{requests: {{storage: {}}}}}, {}}}",
            size, more));
  };
  const auto service = [&](std::string_view name, std::string_view spec) {
    return object(
        "v1, kind: Service", name,
        fmt::format("spec: {{ports: [{{name: a, port: 1}}, {{name: b, port: 2}}], {}}}", spec));
  };
  const auto devices = [&](std::string_view name, std::string_view request) {
    return object("resource.k8s.io/v1, kind: ResourceClaim", name,
                  fmt::format("spec: {{devices: {{requests: [{{name: r, {}}}]}}}}", request));
  };
  const std::string_view secret = "v1, kind: Secret";
  const std::string_view policy = "networking.k8s.io/v1, kind: NetworkPolicy";
  const std::string_view role = "rbac.authorization.k8s.io/v1, kind: Role";
  struct Case {
    std::string quota, existing, applied;
    std::vector<std::string> refused;
  };
  const std::vector<Case> cases = {
      {"hard: {requests.storage: 3Gi, persistentvolumeclaims: 2}",
       claim("a", "1Gi"),
       claim("a", "1Gi") + claim("b", "3Gi") + claim("c", "2Gi") + claim("d", "1Gi"),
       {"b", "d"}},
      {"hard: {gold.storageclass.storage.k8s.io/requests.storage: 1Gi}",
       "",
       claim("a", "2Gi", "storageClassName: gold") + claim("b", "2Gi", "storageClassName: tin"),
       {"a"}},
      {"hard: {persistentvolumeclaims: 0}, scopeSelector: {matchExpressions: [{scopeName: "
       "VolumeAttributesClass, operator: In, values: [fast]}]}",
       "",
       claim("a", "1Gi") + claim("b", "1Gi", "volumeAttributesClassName: fast"),
       {"b"}},
      {"hard: {services.nodeports: 3, services.loadbalancers: 1}",
       service("a", ""),
       service("b", "type: NodePort") + service("a", "type: NodePort") +
           service("c", "type: LoadBalancer, allocateLoadBalancerNodePorts: false") +
           service("d", "type: LoadBalancer"),
       {"a", "d"}},
      {"hard: {secrets: 2, count/roles.rbac.authorization.k8s.io: 0, "
       "count/networkpolicies.networking.k8s.io: 0}",
       object(secret, "a"),
       object(secret, "b") + object(secret, "a") + object(secret, "c") + object(role, "d") +
           object(policy, "e", "spec: {podSelector: {}}"),
       {"e", "d", "c"}},
      {"hard: {gpu.deviceclass.resource.k8s.io/devices: 4}",
       "",
       devices("a",
               "firstAvailable: [{name: x, deviceClassName: gpu, count: 3}, {name: z, "
               "deviceClassName: gpu, count: 2}]") +
           devices("b", "exactly: {deviceClassName: gpu, allocationMode: All}") +
           devices("c", "exactly: {deviceClassName: gpu}"),
       {"b"}}};
  for (const auto& [quota, existing, applied, refused] : cases) {
    SCOPED_TRACE(quota);
    const Stage stage(*scheduling);
    stage.AddNode("large", "8");
    const auto apply = [&](const std::string& manifests) {
      return scheduling->Kubectl({"apply", "-n", stage.namespace_name(), "-f", "-"}, manifests);
    };
    Must(apply(existing + object("v1, kind: ResourceQuota", "q", "spec: {" + quota + "}")));
    ASSERT_TRUE(Eventually([&] {
      const boost::json::value stored =
          stage.Get("/api/v1/namespaces/" + stage.namespace_name() + "/resourcequotas/q");
      const auto* used = stored.at("status").as_object().if_contains("used");
      return used != nullptr &&
             used->as_object().size() == stored.at_pointer("/spec/hard").as_object().size();
    }));
    const Arguments command =
        Simulating(stage) + Arguments{"-f", scheduling->folder().Write("objects.yaml", applied)};
    EXPECT_EQ(Stowage(command + Arguments{"--fail-on-unplaced"}).code, 3);
    const boost::json::value foretold = StowageJson(command).at("refusedObjects");
    std::vector<std::string> names = Each(foretold, "object");
    for (std::string& name : names) name.erase(0, name.find('/') + 1);
    EXPECT_EQ(names, refused);

    const Result<std::string> answer = apply(applied);
    ASSERT_FALSE(answer.ok());
    const std::vector<std::string> pieces =
        absl::StrSplit(answer.error().message, "is forbidden: exceeded");
    EXPECT_EQ(pieces.size(), refused.size() + 1) << answer.error().message;
    for (const std::string& message : Each(foretold, "message"))
      EXPECT_THAT(answer.error().message, testing::HasSubstr(message));
  }
}

TEST(Gates, ALostZoneHoldsBackWhatItDoesForKubeScheduler) {
  const Stage stage(*scheduling);
  for (const char* zone : {"a", "b", "c"})
    stage.AddNode(zone, "8", fmt::format("metadata: {{labels: {{zone: {}}}}}", zone));
  Create(stage,
         Web(3,
             "topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: "
             "DoNotSchedule, labelSelector: {matchLabels: {app: web}}}]"));
  ASSERT_EQ(stage.AwaitBound(3), 3);
  const boost::json::value foretold =
      StowageJson(Simulating(stage) + Arguments{"--lose", "zone=a"});
  ASSERT_THAT(Each(foretold.at("unplaced"), "from"), testing::ElementsAre("a"));

  // As the node lifecycle controller does.
  stage.Patch("/api/v1/nodes/a",
              "spec: {taints: [{key: node.kubernetes.io/unreachable, effect: NoSchedule}, {key: "
              "node.kubernetes.io/unreachable, effect: NoExecute}]}");
  const std::string lost = Each(foretold.at("unplaced"), "pod").at(0);
  stage.DeletePod(lost.substr(lost.find('/') + 1));
  EXPECT_TRUE(Eventually([&] {
    return api::ToJson(stage.Pods()).find("2 node(s) didn't match pod topology spread") !=
           std::string::npos;
  }));
  EXPECT_THAT(Each(foretold.at("unplaced"), "message").at(0),
              testing::HasSubstr("2 node(s) didn't match pod topology spread"));
  DeleteWeb(stage);
}

}  // namespace
}  // namespace stowage::test
