#include <filesystem>
#include <map>
#include <set>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "api/file.h"
#include "api/json.h"
#include "api/yaml.h"
#include "client/json_access.h"
#include "e2e/support/shared_plane.h"
#include "support/paths.h"

namespace stowage::test {
namespace {

using client::ArrayAt;
using testing::HasSubstr;
using Objects = std::map<std::string, boost::json::value>;

SharedPlane& deploy_plane = SharedPlane::Register();

Objects ByKindAndName(const std::string& yaml) {
  Objects objects;
  for (const auto& document : Must(api::ParseYaml(yaml))) {
    objects[client::TextAt(document.value, {"kind"}) + "/" +
            client::TextAt(document.value, {"metadata", "name"})] = document.value;
  }
  return objects;
}

Objects Chart(const std::string& values) {
  return ByKindAndName(
      Must(ChildProcess::Run({"helm", "template", "stowage", SourcePath("deploy/helm/stowage"),
                              "--namespace=stowage-system", "--no-hooks", "--values=-"},
                             {.input = values})));
}

/// One entry for each verb on each resource, however the rules group them.
std::set<std::string> Grants(const Objects& objects) {
  std::set<std::string> grants;
  for (const auto& entry : objects) {
    const std::string where = client::TextAt(entry.second, {"metadata", "namespace"});
    for (const auto& rule : ArrayAt(entry.second, {"rules"})) {
      for (const auto& resource : ArrayAt(rule, {"resources"})) {
        for (const auto& verb : ArrayAt(rule, {"verbs"})) {
          const auto& names = ArrayAt(rule, {"resourceNames"});
          grants.insert(fmt::format("{} {}.{} {} {}", client::TextAt(verb),
                                    client::TextAt(resource),
                                    client::TextAt(ArrayAt(rule, {"apiGroups"}).at(0)), where,
                                    names.empty() ? "" : client::TextAt(names[0])));
        }
      }
    }
  }
  return grants;
}

TEST(Kustomize, EachFolderEqualsTheChart) {
  for (const auto& [folder, values] : std::map<std::string, std::string>{
           {"base", "{}"},
           {"overlays/enforce", "consolidation: {policy: {mode: Enforce, preset: Basic}}"},
           {"overlays/datasets", "datasets: {enabled: true}"}}) {
    Objects built = ByKindAndName(Must(
        ChildProcess::Run({"kubectl", "kustomize", SourcePath("deploy/kustomize/" + folder)})));
    EXPECT_EQ(built.erase("Namespace/stowage-system"), 1U);
    EXPECT_EQ(built, Chart(values)) << folder;
  }
}

TEST(Chart, GrantsExactlyWhatCheckAsksFor) {
  for (const auto& [policy, datasets] : std::map<std::string, bool>{
           {"mode: Observe", true},
           {"mode: Enforce, preset: Basic", false},
           {"mode: Observe, preset: Recommended, admissionCheck: true", false},
           {"mode: Enforce, preset: Recommended", false},
           {"mode: Enforce, preset: Recommended, guardEvictions: true", false},
           {"mode: Enforce, preset: Recommended, singletons: Keep", false},
           {"mode: Enforce, preset: Basic, singletons: Surge, admissionCheck: true", false},
           {"mode: Observe, requests: Resize", false},
           {"mode: Enforce, preset: Basic, requests: Resize", false},
           {"mode: Enforce, preset: Basic, repairs: [{name: HotNodes}]", false},
           {"mode: Observe, replacement: Karpenter", false},
           {"mode: Enforce, preset: Basic, replacement: Autoscaler, maxOverlapPercent: 9", false},
           {"mode: Enforce, preset: Basic, replacement: Karpenter, maxPurchases: 2", false},
           {"mode: Enforce, preset: Basic, removal: DeleteNode", false}}) {
    const Objects chart = Chart(fmt::format(
        "consolidation: {{policy: {{{}}}}}\ndatasets: {{enabled: {}}}\nsteering: {{enabled: {}}}",
        policy, datasets, !datasets));
    const auto file = deploy_plane->folder().Write(
        "policy.yaml", client::TextAt(chart.at("ConfigMap/stowage"), {"data", "policy.yaml"}));
    const auto check = Must(ChildProcess::Start(
        {BuildPath("stowage"), "check", "--kubeconfig", deploy_plane->kubeconfig(), "--as=nobody",
         "--leader-elect-resource-namespace=stowage-system", "--policy", file,
         datasets ? "--datasets" : "--webhook-service=stowage-system/stowage-steering"}));
    ASSERT_EQ(check->Wait(), 1) << check->Errors();
    EXPECT_EQ(Grants(chart), Grants(ByKindAndName(check->Output()))) << policy;
  }
}

TEST(Chart, InstallsTheGuardWhenAskedAndSteersNothingForThat) {
  const std::string guard = "ValidatingWebhookConfiguration/stowage-steering";
  EXPECT_FALSE(Chart("consolidation: {policy: {guardEvictions: true}}").contains(guard));
  const Objects chart =
      Chart("consolidation: {policy: {mode: Enforce, preset: Recommended, guardEvictions: true}}");
  EXPECT_TRUE(chart.contains(guard) && chart.contains("Service/stowage-steering"));
  EXPECT_FALSE(chart.contains("MutatingWebhookConfiguration/stowage-steering"));
  EXPECT_THAT(client::TextAt(chart.at("ConfigMap/stowage"), {"data", "policy.yaml"}),
              HasSubstr("steering: None"));
}

TEST(Chart, OnlyEnforcingLeavesRightsForUndoingAndNoneThatItLacks) {
  for (const auto& [policy, count] : std::map<std::string, std::size_t>{
           {"mode: Observe, replacement: Karpenter", 0},
           {"mode: Enforce, preset: Basic", 3},
           {"mode: Enforce, preset: Basic, replacement: Karpenter", 5}}) {
    const std::string values = "consolidation: {policy: {" + policy + "}}";
    Objects lasting = ByKindAndName(
        Must(ChildProcess::Run({"helm", "template", "stowage", SourcePath("deploy/helm/stowage"),
                                "--show-only=templates/undo.yaml", "--values=-"},
                               {.input = values})));
    std::erase_if(lasting, [](const auto& entry) {
      return client::TextAt(entry.second, {"metadata", "annotations", "helm.sh/hook"}) ==
             "pre-delete";
    });
    EXPECT_EQ(Grants(lasting).size(), count) << policy;
    EXPECT_THAT(Grants(lasting), testing::IsSubsetOf(Grants(Chart(values)))) << policy;
  }
}

TEST(Chart, TheWebhooksPortIsOneThatManagedControlPlanesReach) {
  const auto ports = [](const std::string& values) {
    return api::ToJson(Chart(values).at("Deployment/stowage"));
  };
  EXPECT_THAT(
      ports("steering: {enabled: true}"),
      testing::AllOf(HasSubstr("--secure-port=10250"), HasSubstr("\"containerPort\":10250")));
  EXPECT_THAT(ports("port: 9443"),
              testing::AllOf(HasSubstr("--secure-port=9443"), HasSubstr("\"containerPort\":9443")));
}

// Nothing listens, and the webhook is made to fail closed, so a pod is refused if it is called.
TEST(Chart, TheWebhookIsCalledOnlyForPodsThatThePolicyMightSteer) {
  const int port = FreePort();
  const auto is_called = [&](std::string_view metadata, std::string_view spec = {}) {
    const auto created =
        deploy_plane->Kubectl({"create", "--dry-run=server", "--validate=false", "-f", "-"},
                              fmt::format("apiVersion: v1\nkind: Pod\nmetadata: {{name: p, {}}}\n"
                                          "spec: {{containers: [{{name: c, image: c}}], {}}}",
                                          metadata, spec));
    EXPECT_THAT(created ? "connection refused" : created.error().message,
                HasSubstr("connection refused"));
    return !created;
  };
  const auto install = [&](std::string_view policy) {
    boost::json::value configuration =
        Chart(fmt::format("{{steering: {{enabled: true}}, consolidation: {{policy: {{{}}}}}}}",
                          policy))
            .at("MutatingWebhookConfiguration/stowage-steering");
    boost::json::object& webhook = configuration.at("webhooks").at(0).as_object();
    webhook["clientConfig"] =
        boost::json::object{{"url", fmt::format("https://127.0.0.1:{}", port)}};
    webhook["failurePolicy"] = "Fail";
    Must(deploy_plane->Apply(api::ToJson(configuration)));
  };
  const auto owned_by = [](std::string_view kind) {
    return fmt::format("ownerReferences: [{{apiVersion: apps/v1, kind: {}, name: a, uid: a}}]",
                       kind);
  };

  install("mode: Observe");
  EXPECT_TRUE(Eventually([&] { return is_called("labels: {stowage.dev/probe: sent}"); }));
  EXPECT_FALSE(is_called(owned_by("ReplicaSet")));

  install("mode: Enforce, preset: Recommended");
  EXPECT_TRUE(Eventually([&] { return is_called(owned_by("ReplicaSet")); }));
  EXPECT_TRUE(is_called(owned_by("Job"), "schedulerName: gke.io/optimize-utilization-scheduler"));
  EXPECT_FALSE(is_called(owned_by("ReplicaSet"), "schedulerName: volcano"));
  EXPECT_FALSE(is_called(owned_by("ReplicaSet"), "nodeName: a"));
  EXPECT_FALSE(is_called(owned_by("DaemonSet")));
  EXPECT_FALSE(is_called(""));

  install("mode: Enforce, preset: Basic, steering: Namespaces");
  EXPECT_TRUE(Eventually([&] { return is_called(""); }));
  Must(deploy_plane->Kubectl({"delete", "mutatingwebhookconfiguration", "stowage-steering"}));
}

TEST(Chart, ACopyHasTheCrds) {
  const TempDir folder;
  std::filesystem::copy(
      SourcePath("deploy/helm/stowage"), folder.path(),
      std::filesystem::copy_options::recursive | std::filesystem::copy_options::skip_symlinks);
  std::string crds;
  for (const auto& file : std::filesystem::directory_iterator(SourcePath("deploy/crds")))
    crds += "\n---\n" + Must(api::ReadFile(file));
  EXPECT_TRUE(ByKindAndName(Must(ChildProcess::Run({"helm", "show", "crds", folder.path()}))) ==
              ByKindAndName(crds))
      << "copy deploy/crds to deploy/helm/stowage/charts/dataset-crds/crds";
}

TEST(Chart, RefusesMisspeltValues) {
  for (const auto& [setting, named] :
       std::map<std::string, std::string>{{"consolidation.mode=Enforce", "mode"},
                                          {"consolidation.policy.mode=enforced", "mode"},
                                          {"consolidation.policy.singleton=Surge", "singleton"},
                                          {"replicaCount=1", "replicaCount"},
                                          {"steering=true", "steering"}}) {
    EXPECT_THAT(ErrorOf(ChildProcess::Run(
                    {"helm", "template", SourcePath("deploy/helm/stowage"), "--set", setting})),
                testing::AllOf(HasSubstr("schema"), HasSubstr(named)));
  }
}

TEST(Chart, ObservesWithRecommendedAndEnforcesOnlyANamedPreset) {
  const auto policy_of = [](const std::string& policy) {
    return client::TextAt(
        Chart("consolidation: {policy: {" + policy + "}}").at("ConfigMap/stowage"),
        {"data", "policy.yaml"});
  };
  EXPECT_THAT(policy_of(""), HasSubstr("mode: Observe\n  preset: Recommended"));
  EXPECT_THAT(policy_of("preset: Basic"), HasSubstr("mode: Observe\n  preset: Basic"));
  EXPECT_THAT(policy_of("mode: Enforce, preset: Basic"),
              HasSubstr("mode: Enforce\n  preset: Basic"));
  for (const char* mode : {"Enforce", "null"}) {
    EXPECT_THAT(
        ErrorOf(ChildProcess::Run({"helm", "template", SourcePath("deploy/helm/stowage"), "--set",
                                   fmt::format("consolidation.policy.mode={}", mode)})),
        HasSubstr("set consolidation.policy.preset to Recommended or Basic"));
  }
  EXPECT_NO_THROW(Chart("consolidation: {enabled: false, policy: {mode: Enforce}}"));
}

TEST(Chart, TakesEveryFieldThatAPolicyIsPrintedWith) {
  const auto policy = Must(api::ParseYaml(Must(ChildProcess::Run(
                               {BuildPath("stowage"), "check", "--policy",
                                SourcePath("tests/compat/0.1.0/data/policy.yaml"), "-o=json"}))))
                          .at(0)
                          .value;
  EXPECT_NO_THROW(
      Chart("consolidation: {policy: {pools: [{nodeSelector: {pool: a}}], scratchVolumes: [a], "
            "harmlessFields: [spec.a]}}"));
  const Objects chart = Chart("consolidation: {policy: " + api::ToJson(policy.at("spec")) + "}");
  EXPECT_EQ(
      Must(api::ParseYaml(client::TextAt(chart.at("ConfigMap/stowage"), {"data", "policy.yaml"})))
          .at(0)
          .value,
      policy);
}

TEST(Chart, EachOverrideReachesItsObjects) {
  const Objects chart = Chart(R"(
nameOverride: packer
fullnameOverride: ops-packer
serviceAccount: {name: robot, annotations: {role: arn}}
image: {pullPolicy: Never, architecture: arm64}
podLabels: {team: a, app.kubernetes.io/name: stolen}
podAnnotations: {note: "b: c"}
nodeSelector: {pool: system}
affinity: {nodeAffinity: {}}
topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}]
podSecurityContext: {runAsUser: 7}
securityContext: {readOnlyRootFilesystem: false}
prices: "type;price\r\n a.large;\"0,5\""
nodeTypes: "type,vcpu,memory_gib,price\na.large,2,8,1"
steering: {enabled: true}
serviceMonitor: {enabled: true, namespace: monitoring, labels: {release: prom}, endpoint: {interval: 5s}}
)");
  const auto expect = [&](const std::string& object, const std::string& pointer, const char* yaml) {
    EXPECT_EQ(chart.at(object).at_pointer(pointer), Must(api::ParseYaml(yaml)).at(0).value)
        << object << pointer;
  };
  const auto in_pod = [&](const std::string& pointer, const char* yaml) {
    expect("Deployment/ops-packer", "/spec/template" + pointer, yaml);
  };
  in_pod("/metadata/labels",
         "{team: a, app.kubernetes.io/name: packer, app.kubernetes.io/instance: stowage, "
         "app.kubernetes.io/part-of: stowage}");
  in_pod("/metadata/annotations/note", "'b: c'");
  in_pod("/spec/serviceAccountName", "robot");
  in_pod("/spec/nodeSelector",
         "{pool: system, kubernetes.io/os: linux, kubernetes.io/arch: arm64}");
  in_pod("/spec/affinity", "{nodeAffinity: {}}");
  in_pod("/spec/topologySpreadConstraints/0/labelSelector/matchLabels/app.kubernetes.io~1name",
         "packer");
  in_pod("/spec/securityContext",
         "{runAsUser: 7, runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}");
  in_pod("/spec/containers/0/securityContext/readOnlyRootFilesystem", "false");
  in_pod("/spec/containers/0/imagePullPolicy", "Never");
  in_pod("/spec/volumes/0/configMap/name", "ops-packer");
  expect("ServiceAccount/robot", "/metadata/annotations", "{role: arn}");
  expect("ClusterRoleBinding/ops-packer", "/subjects/0/name", "robot");
  expect("RoleBinding/ops-packer", "/roleRef/name", "ops-packer");
  expect("ConfigMap/ops-packer", "/data/prices", R"("type;price\r\n a.large;\"0,5\"")");
  expect("ConfigMap/ops-packer", "/data/node-types",
         R"("type,vcpu,memory_gib,price\na.large,2,8,1")");
  EXPECT_THAT(api::ToJson(chart.at("Deployment/ops-packer")),
              HasSubstr("--node-types=/etc/stowage/node-types"));
  expect("MutatingWebhookConfiguration/ops-packer-steering",
         "/webhooks/0/objectSelector/matchExpressions/0/values", "[packer]");
  expect("ServiceMonitor/ops-packer", "/metadata/labels/release", "prom");
  expect("ServiceMonitor/ops-packer", "/spec/endpoints/0/interval", "5s");
  expect("ServiceMonitor/ops-packer", "/spec/endpoints/0/port", "https");

  for (const auto& [name, object] : chart) {
    if (name.starts_with("ServiceMonitor")) continue;
    boost::json::value here = object;
    here.at("metadata").as_object().erase("namespace");
    Must(deploy_plane->Kubectl({"create", "--dry-run=server", "-f", "-"}, api::ToJson(here)));
  }
  EXPECT_FALSE(
      Chart("serviceAccount: {create: false, name: robot}").contains("ServiceAccount/robot"));
}

}  // namespace
}  // namespace stowage::test
