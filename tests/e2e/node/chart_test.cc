#include <fmt/format.h>

#include "e2e/support/shared_plane.h"
#include "e2e/support/stage.h"
#include "e2e/support/webhook.h"
#include "fixture.h"
#include "lone_server.h"
#include "support/paths.h"
#include "support/results.h"

namespace stowage::test {
namespace {

/// The chart and the image as scripts/release makes them.
class ChartOnNode : public testing::Test {
 protected:
  static void SetUpTestSuite() { SharedNode().ImportReleased("stowage"); }

  void SetUp() override {
    Must(ChildProcess::Run(
        {SourcePath("scripts/release"), "--from", BuildPath(""), "--to", folder_.path(), "chart"}));
    for (const auto& file : std::filesystem::directory_iterator(folder_.path())) {
      if (file.path().extension() == ".tgz") chart_ = file.path();
    }
  }

  void TearDown() override {
    if (HasFailure()) ADD_FAILURE() << Log() << node_.Diagnosis();
    Helm({"uninstall", "stowage", "--ignore-not-found", "--no-hooks"});
    Must(plane_.Kubectl({"delete", "deployment", "-l", "test=chart"}));
    // Its leader would otherwise go on binding the next test's pods.
    Must(plane_.Kubectl({"wait", "-n", "stowage-system", "--for=delete", "pod", "-l",
                         "app.kubernetes.io/name=stowage", "--timeout=120s"}));
    Must(plane_.Kubectl({"delete", "leases", "-n", "stowage-system", "--all"}));
  }

  std::string Helm(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(),
                     {"helm", "--namespace=stowage-system", "--kubeconfig", plane_.kubeconfig()});
    return Must(ChildProcess::Run(arguments, {.env = {{"HOME", folder_.path()}}}));
  }

  std::string Get(const std::string& object, const std::string& path) const {
    return Must(plane_.Kubectl({"get", "-n", "stowage-system", object, "-o", "jsonpath=" + path}));
  }

  std::string Log() const {
    const auto log = plane_.Kubectl(
        {"logs", "-n", "stowage-system", "-l", "app.kubernetes.io/name=stowage", "--tail=-1"});
    return log ? *log : log.error().message;
  }

  /// Waits for Stowage's rollout, and then for a new Deployment of that scheduler's.
  void ExpectSchedules(const std::string& name, const std::string& scheduler) const {
    Must(plane_.Kubectl(
        {"rollout", "status", "-n", "stowage-system", "deployment/stowage", "--timeout=3m"}));
    Must(plane_.Apply(fmt::format(R"(
apiVersion: apps/v1
kind: Deployment
metadata: {{name: {0}, labels: {{test: chart}}}}
spec:
  replicas: 2
  selector: {{matchLabels: {{app: {0}}}}}
  template:
    metadata: {{labels: {{app: {0}}}}}
    spec:
      schedulerName: {1}
      terminationGracePeriodSeconds: 1
      tolerations: [{{operator: Exists}}]
      containers: [{{name: web, image: "{2}"}}]
)",
                                  name, scheduler, RealNode::kBusybox)));
    Must(plane_.Kubectl({"rollout", "status", "deployment/" + name, "--timeout=3m"}));
    EXPECT_THAT(Log(), testing::Not(testing::ContainsRegex("forbidden|Missing permission")));
  }

  RealNode& node_ = SharedNode();
  ControlPlane& plane_ = node_.plane();
  const TempDir folder_;
  std::string chart_;
};

TEST_F(ChartOnNode, InstallsWithRecommendedSteeringAndPrices) {
  Helm({"install", "stowage", chart_, "--create-namespace", "--set=tolerations[0].operator=Exists",
        "--set=consolidation.policy.mode=Enforce,consolidation.policy.preset=Recommended",
        "--set=steering.enabled=true,consolidation.policy.steering=Namespaces",
        "--set=extraArgs[0]=--authorization-always-allow-paths=/*",
        "--set-file=prices=" +
            folder_.Write("prices", "resources: {cpu: 1000, memory: 0}\n").string()});
  ExpectSchedules("web", "stowage");
  EXPECT_THAT(Log(), testing::Not(testing::HasSubstr("without a permission")));

  // Only the webhook, called through its Service, changes a pod's scheduler.
  const std::string steered = NewNamespace(plane_.client());
  Must(plane_.Kubectl({"label", "namespace", steered, "stowage.dev/steering=enabled"}));
  const auto scheduler_of = [&](const std::string& labels) {
    const auto created =
        plane_.Kubectl({"run", "probe", "-n", steered, "--image=probe", "--labels", labels,
                        "--dry-run=server", "-o=jsonpath={.spec.schedulerName}"});
    return created ? *created : created.error().message;
  };
  EXPECT_TRUE(Soon([&] { return scheduler_of("app=probe") == "stowage"; }));
  EXPECT_EQ(scheduler_of("app.kubernetes.io/name=stowage"), "default-scheduler");

  // Only the price file makes a node cost thousands an hour.
  EXPECT_TRUE(Soon([&] {
    const std::string holder = Get("lease/stowage", "{.spec.holderIdentity}");
    const auto metrics = plane_.client().Send(
        {.path = fmt::format("/api/v1/namespaces/stowage-system/pods/https:{}:10250/proxy/metrics",
                             holder.substr(0, holder.find('_')))});
    return metrics &&
           testing::Value(*metrics, testing::ContainsRegex("fleet_hourly_cost [0-9]+000\n"));
  }));
}

TEST_F(ChartOnNode, ItsGuardKeepsALoneServerAnsweringThroughKubectlDrain) {
  const LoneServer server(node_, "default-scheduler");
  Helm({"install", "stowage", chart_, "--create-namespace", "--wait", "--values",
        folder_.Write("values.yaml", R"(
tolerations: [{operator: Exists}]
nodeSelector: {kubernetes.io/hostname: node}
consolidation:
  policy: {mode: Enforce, preset: Recommended, guardEvictions: true, consolidateAfter: Never, soak: 1s}
)")});
  Must(plane_.Kubectl({"create", "namespace", "guard"}));
  ASSERT_TRUE(GuardAnswers(plane_, "guard"));
  ASSERT_TRUE(Soon([&] { return Log().find("Scheduling nodes") != std::string::npos; }));
  EXPECT_EQ(server.MissesThrough({"kubectl", "drain", "--pod-selector=app=lone"}), 0);
  EXPECT_THAT(Log(), testing::Not(testing::ContainsRegex("forbidden|Missing permission")));
}

// With a soak of an hour, both pods are Ready and the surge goes no further.
TEST_F(ChartOnNode, EachWayOfStoppingInMidSurgeLeavesNothing) {
  const LoneServer server(node_, "stowage");
  const auto state = [&] {
    std::string text =
        Get("node/source", R"({.spec.taints[*].key}{..annotations.stowage\.dev/drain})");
    for (const boost::json::value& pod : server.Pods()) {
      const bool detached = TextAt(pod, "/metadata/labels/pod-template-hash").empty();
      text +=
          fmt::format("[{}{}]", TextAt(pod, "/metadata/name") == server.first_pod() ? "old" : "new",
                      detached ? " detached" : "");
    }
    return text;
  };
  const auto stop_in_mid_surge = [&](const char* way, const std::function<void()>& stop) {
    SCOPED_TRACE(way);
    ASSERT_TRUE(Soon([&] {
      return testing::Value(state(), testing::AllOf(testing::HasSubstr("stowage-draining"),
                                                    testing::HasSubstr("[old detached]"),
                                                    testing::HasSubstr("[new]")));
    })) << state();
    stop();
    ASSERT_TRUE(Soon([&] { return state() == "[old]"; })) << state();
    EXPECT_TRUE(server.IsServed());
  };
  const auto stowage = [&](const char* command) {
    return Must(
        ChildProcess::Run({BuildPath("stowage"), command, "--kubeconfig", plane_.kubeconfig()}));
  };
  const auto upgrade = [&](const std::string& setting) {
    Helm({"upgrade", "stowage", chart_, "--reuse-values", "--set=consolidation." + setting});
  };
  const auto await_observing = [&] {
    EXPECT_TRUE(Soon([&] {
      return stowage("status").find("only observes, so nothing moves") != std::string::npos;
    }));
    EXPECT_TRUE(Soon([&] { return state() == "[old]"; })) << state();
  };
  Helm({"install", "stowage", chart_, "--create-namespace", "--values",
        folder_.Write("values.yaml", R"(
replicas: 1
tolerations: [{operator: Exists}]
nodeSelector: {kubernetes.io/hostname: node}
consolidation:
  policy: {preset: Recommended, interval: 1s, consolidateAfter: 0s, soak: 1h, nodeSelector: kubernetes.io/hostname=source}
)")});
  upgrade("policy.mode=Enforce");

  ASSERT_NO_FATAL_FAILURE(stop_in_mid_surge(
      "pause", [&] { EXPECT_THAT(stowage("pause"), testing::HasSubstr("No taint")); }));
  stowage("resume");
  ASSERT_NO_FATAL_FAILURE(stop_in_mid_surge("Observe", [&] { upgrade("policy.mode=Observe"); }));
  await_observing();
  Helm({"rollback", "stowage", "2"});
  ASSERT_NO_FATAL_FAILURE(
      stop_in_mid_surge("rollback", [&] { Helm({"rollback", "stowage", "1"}); }));
  await_observing();
  upgrade("policy.mode=Enforce");
  ASSERT_NO_FATAL_FAILURE(stop_in_mid_surge("disabling", [&] { upgrade("enabled=false"); }));
  upgrade("enabled=true");
  stowage("resume");
  ASSERT_NO_FATAL_FAILURE(stop_in_mid_surge("uninstall", [&] { Helm({"uninstall", "stowage"}); }));
  EXPECT_EQ(Must(plane_.Kubectl({"get", "clusterroles,clusterrolebindings,jobs", "-A", "-o=name",
                                 "-l", "app.kubernetes.io/name=stowage"})),
            "");
}

}  // namespace
}  // namespace stowage::test
