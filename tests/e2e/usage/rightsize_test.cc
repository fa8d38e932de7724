#include <ctime>

#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "api/yaml.h"
#include "client/json_access.h"
#include "e2e/offline/browser.h"
#include "e2e/offline/program.h"
#include "e2e/usage/prometheus.h"

namespace stowage::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr std::int64_t kDaySeconds = 86400;

std::string DeploymentOf(std::string_view name, int replicas = 1) {
  return fmt::format(R"(---
apiVersion: apps/v1
kind: Deployment
metadata: {{name: {0}, namespace: default}}
spec:
  replicas: {1}
  selector: {{matchLabels: {{app: {0}}}}}
  template:
    metadata: {{labels: {{app: {0}}}}}
    spec:
      containers:
      - {{name: app, image: app, resources: {{requests: {{cpu: 2, memory: 2Gi}}, limits: {{memory: 8Gi}}}}}}
)",
                     name, replicas);
}

auto Cores(double cores) {
  return [cores](std::int64_t /*at*/) { return cores; };
}

class Rightsize : public ::testing::Test {
 protected:
  static void SetUpTestSuite() {
    const std::int64_t late = -3600 - (std::time(nullptr) % 3600) - 120;
    prometheus = std::make_unique<Prometheus>(std::vector<Series>{
        // A rollout, and then a restart after which both series are reported for a while.
        {.pod = "web-5d8f7c9b4-bbbbb", .to = -4 * kDaySeconds, .mebibytes = 900},
        {.pod = "web-6f7d8c9b5-ccccc", .from = -4 * kDaySeconds, .to = -600},
        {.pod = "web-6f7d8c9b5-ccccc", .from = -4 * 3600, .step = 30},
        {.pod = "web-6f7d8c9b5-ccccc",
         .container = "",
         .from = -kDaySeconds,
         .cores = Cores(3),
         .mebibytes = 5000},
        {.pod = "web-6f7d8c9b5-ccccc", .container = "POD", .from = -kDaySeconds, .cores = Cores(3)},
        {.pod = "rising-5d8f7c9b4-bbbbb",
         .cores = [](std::int64_t at) { return at > -3600 ? 2.5 : 0.1; }},
        {.pod = "java-5d8f7c9b4-bbbbb", .to = -kDaySeconds - 7200},
        {.pod = "java-6f7d8c9b5-ccccc",
         .from = -kDaySeconds - (std::time(nullptr) % 3600) + 600,
         .step = 60,
         .cores = [first = -kDaySeconds - (std::time(nullptr) % 3600) +
                           600](std::int64_t at) { return at <= first + 600 ? 1.5 : 0.1; }},
        {.pod = "fresh",
         .from = -3600 - (std::time(nullptr) % 3600) + 300,
         .step = 60,
         .cores = Cores(2.5)},
        {.pod = "killed-5d8f7c9b4-bbbbb", .oom_kills = {-kDaySeconds}},
        {.pod = "healed-5d8f7c9b4-bbbbb",
         .from = -16 * kDaySeconds,
         .oom_kills = {-15 * kDaySeconds}},
        {.pod = "again-5d8f7c9b4-bbbbb",
         .from = -16 * kDaySeconds,
         .oom_kills = {-15 * kDaySeconds, -kDaySeconds}},
        // It starts two minutes before an hour ends, and takes six over that.
        {.pod = "late",
         .from = late,
         .step = 60,
         .cores = [late](std::int64_t at) { return at <= late + 360 ? 3 : 0.1; }},
        {.pod = "young-5d8f7c9b4-bbbbb", .from = -5 * 3600},
        {.pod = "stale-5d8f7c9b4-bbbbb", .to = -kDaySeconds},
        {.pod = "shared-5d8f7c9b4-bbbbb", .labels = R"(,cluster="a\"} or x")"},
        {.pod = "shared-5d8f7c9b4-ccccc", .cores = Cores(0.9), .labels = R"(,cluster="b")"}});
  }
  static void TearDownTestSuite() { prometheus.reset(); }

  static Outcome Run(const std::string& input, const Arguments& more) {
    return Stowage(Arguments{"rightsize", "-f", "-", "--usage", prometheus->url()} + more,
                   {.input = input});
  }

  /// "millicores MiB".
  std::string AdviceFor(std::string_view name, const Arguments& more = {}) {
    const boost::json::value json =
        StowageJson(Arguments{"rightsize", "-f", "-", "--usage", prometheus->url()} + more,
                    {.input = DeploymentOf(name)});
    container = json.at("containers").at(0);
    reason = container.at("reason").as_string();
    return fmt::format("{} {}", container.at_pointer("/recommended/milliCpu").as_int64(),
                       container.at_pointer("/recommended/memoryBytes").as_int64() >> 20);
  }

  static inline std::unique_ptr<Prometheus> prometheus;
  boost::json::value container;
  std::string reason;
};

// google/cadvisor#2844 and kubernetes/kubernetes#70365.
TEST_F(Rightsize, FollowsAWorkloadAcrossPodsAndCountsNoSeriesTwice) {
  EXPECT_EQ(AdviceFor("web"), "105 1125");
  EXPECT_EQ(container.at("workload"), "Deployment default/web");
  EXPECT_EQ(container.at_pointer("/requested/milliCpu"), 2000);
  EXPECT_GE(container.at_pointer("/backtest/days").as_int64(), 6);
  EXPECT_EQ(container.at_pointer("/backtest/cpuHoursOver"), 0);
}

TEST_F(Rightsize, RaisesARequestAndReadsNoSampleAfterTheTimeGiven) {
  EXPECT_EQ(AdviceFor("rising"), "2525 540");
  EXPECT_GT(container.at_pointer("/backtest/cpuHoursOver").as_int64(), 0);
  EXPECT_EQ(
      AdviceFor("rising", {"--at", FormatTime(prometheus->start() - std::chrono::seconds(3600))}),
      "105 540");
}

TEST_F(Rightsize, SeesStartsAndOomKills) {
  EXPECT_EQ(AdviceFor("java"), "1500 540");
  EXPECT_THAT(reason, HasSubstr("start-up takes 1500m"));
  EXPECT_EQ(AdviceFor("killed"), "105 8192");
  EXPECT_EQ(AdviceFor("healed"), "105 540");
  EXPECT_EQ(AdviceFor("again"), "105 8192");
}

TEST_F(Rightsize, APodIsRaisedOnceItHasStartedAndNotForItsStart) {
  const Time hour =
      std::chrono::floor<std::chrono::hours>(prometheus->start()) - std::chrono::hours(1);
  const auto cpu = [&](std::string_view name, int started, int minutes) {
    const std::string pod = fmt::format(
        "{{apiVersion: v1, kind: Pod, metadata: {{name: {}}}, spec: {{containers: [{{name: app, "
        "image: app, resources: {{requests: {{cpu: 1}}}}}}]}}, status: {{startTime: '{}'}}}}",
        name, FormatTime(hour + std::chrono::minutes(started)));
    return StowageJson({"rightsize", "-f", "-", "--usage", prometheus->url(), "--at",
                        FormatTime(hour + std::chrono::minutes(minutes))},
                       {.input = pod})
        .at_pointer("/containers/0/recommended/milliCpu")
        .as_int64();
  };
  EXPECT_EQ(cpu("fresh", 5, 12), 1000);
  EXPECT_EQ(cpu("fresh", 5, 30), 2525);
  for (const int minutes : {1, 7, 30, 60}) EXPECT_EQ(cpu("late", -2, minutes), 1000) << minutes;
}

TEST_F(Rightsize, SaysWhenHistoryIsShortStaleOrMissing) {
  for (const auto& [name, why] :
       {std::pair("young", "too short"), std::pair("stale", "stale history"),
        std::pair("unheard", "no history")}) {
    EXPECT_EQ(AdviceFor(name), "2000 2048");
    EXPECT_THAT(reason, HasSubstr(why));
  }
}

TEST_F(Rightsize, ALabelPicksTheCluster) {
  EXPECT_EQ(AdviceFor("shared", {"--usage-label", R"(cluster=a"} or x)"}), "105 540");
  EXPECT_EQ(AdviceFor("shared", {"--usage-label", "cluster=b"}), "915 540");
}

TEST_F(Rightsize, LeavesAloneWhatAScaledObjectScalesOn) {
  const auto advice = [](std::string_view trigger) {
    const std::string scaler = fmt::format(
        "---\n{{apiVersion: v1, kind: ResourceQuota, metadata: {{name: q}}, spec: {{hard: "
        "{{services: 1}}}}}}\n"
        "---\n{{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {{name: s}}, spec: "
        "{{scaleTargetRef: {{name: web}}, triggers: [{{{}}}]}}}}",
        trigger);
    return Run(DeploymentOf("web") + scaler, {"-o", "patch"}).out;
  };
  EXPECT_THAT(advice("type: cpu"), AllOf(Not(HasSubstr("cpu:")), HasSubstr("memory:")));
  EXPECT_THAT(advice("type: memory, metadata: {containerName: app}"),
              AllOf(HasSubstr("cpu:"), Not(HasSubstr("memory:"))));
  EXPECT_THAT(advice("type: kafka"), AllOf(HasSubstr("cpu:"), HasSubstr("memory:")));
}

TEST_F(Rightsize, KustomizeAppliesThePatchesThoughTheClusterHasOtherWorkloads) {
  const std::string stored = absl::StrReplaceAll(
      DeploymentOf("java"), {{"namespace: default", "namespace: default, uid: u"}});
  const std::string manifests =
      DeploymentOf("web") + DeploymentOf("rising") + DeploymentOf("young");
  const TempDir folder;
  folder.Write("all.yaml", manifests);
  folder.Write("requests.yaml", Run(manifests + stored, {"-o", "patch"}).out);
  folder.Write("kustomization.yaml", "{resources: [all.yaml], patches: [{path: requests.yaml}]}");
  const Outcome built = RunProgram({"kubectl", "kustomize", folder.path()});
  std::vector<std::string> resources;
  for (const api::Document& document : Must(api::ParseYaml(built.out)))
    resources.push_back(
        api::ToJson(document.value.at_pointer("/spec/template/spec/containers/0/resources")));
  EXPECT_THAT(resources,
              ::testing::UnorderedElementsAre(
                  R"({"limits":{"memory":"8Gi"},"requests":{"cpu":"105m","memory":"1125Mi"}})",
                  R"({"limits":{"memory":"8Gi"},"requests":{"cpu":"2525m","memory":"540Mi"}})",
                  R"({"limits":{"memory":"8Gi"},"requests":{"cpu":2,"memory":"2Gi"}})"))
      << built.err;
}

TEST_F(Rightsize, TheTableAndThePageShowEachContainer) {
  const std::string manifests = DeploymentOf("web") + DeploymentOf("young");
  EXPECT_THAT(Run(manifests, {}).out, AllOf(HasSubstr("1 of 2 containers"), HasSubstr("2 to 105m"),
                                            HasSubstr("shorter than a day")));
  const std::string page = Run(manifests, {"-o", "html"}).out;
  EXPECT_THAT(
      Browse(page, "", "#q=young"),
      AllOf(HasSubstr("<b>Deployment default/young · app</b>"), Not(HasSubstr("default/web")),
            HasSubstr(R"(<path class="used" d="M0 100V)"), HasSubstr("peak 400Mi")));
}

TEST(UsageInPlans, AnAutoscalersResourceIsNoExcessAndOneSampleCutsNoRequest) {
  const TempDir folder;
  std::string cluster =
      "{apiVersion: v1, kind: Node, metadata: {name: a}, status: {capacity: {cpu: 4, pods: 9}}}\n";
  cluster += R"(---
{apiVersion: v1, kind: Pod, metadata: {name: web-0, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: u, controller: true}]},
 spec: {nodeName: a, containers: [{name: app, image: app, resources: {requests: {cpu: 2}}}]}, status: {phase: Running}}
)";
  const std::string sample = folder.Write(
      "usage.yaml", "{metadata: {name: web-0}, containers: [{name: app, usage: {cpu: 1}}]}");
  const auto ask = [&](const char* command, std::string_view version = "",
                       std::string_view fields = "") {
    const std::string scaler = fmt::format(
        "---\n{{apiVersion: autoscaling/{}, kind: HorizontalPodAutoscaler, metadata: {{name: "
        "web}}, spec: "
        "{{scaleTargetRef: {{kind: ReplicaSet, name: web}}, maxReplicas: 9, {}}}}}",
        version, fields);
    return StowageJson({command, "-f", "-", "--usage", sample},
                       {.input = cluster + (version.empty() ? "" : scaler)});
  };
  const auto oversized = [](const boost::json::value& plan) {
    return client::ArrayAt(plan, {"oversized"}).size();
  };
  EXPECT_EQ(oversized(ask("plan")), 1);
  EXPECT_EQ(oversized(ask("plan", "v1", "targetCPUUtilizationPercentage: 50")), 0);
  EXPECT_EQ(oversized(ask("plan", "v2", "metrics: [{type: Resource, resource: {name: cpu}}]")), 0);
  EXPECT_EQ(oversized(ask("plan", "v2", "metrics: [{type: External, external: {}}]")), 1);
  EXPECT_EQ(ask("rightsize").at_pointer("/containers/0/recommended/milliCpu"), 2000);
}

}  // namespace
}  // namespace stowage::test
