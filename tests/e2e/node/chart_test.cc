#include <fmt/format.h>

#include "fixture.h"
#include "support/paths.h"
#include "support/results.h"

namespace stowage::test {
namespace {

TEST(ChartOnNode, SchedulesADeploymentWithItsOwnAccount) {
  RealNode& node = SharedNode();
  ControlPlane& plane = node.plane();
  node.Import(ImageFromDockerfile("stowage", "docker.io/library/stowage:0.1.0"));
  const auto helm = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(),
                     {"helm", "--namespace=stowage-system", "--kubeconfig", plane.kubeconfig()});
    return ChildProcess::Run(arguments, {.env = {{"HOME", plane.folder().path()}}});
  };
  Must(helm({"install", "stowage", SourcePath("deploy/helm/stowage"), "--create-namespace",
             "--set=tolerations[0].operator=Exists"}));

  Must(plane.Apply(fmt::format(R"(
apiVersion: apps/v1
kind: Deployment
metadata: {{name: web}}
spec:
  replicas: 2
  selector: {{matchLabels: {{app: web}}}}
  template:
    metadata: {{labels: {{app: web}}}}
    spec:
      schedulerName: stowage
      terminationGracePeriodSeconds: 1
      tolerations: [{{operator: Exists}}]
      containers: [{{name: web, image: "{}"}}]
)",
                               RealNode::kBusybox)));
  const auto both_ready = [&](const std::string& namespace_, const std::string& name) {
    const auto found = plane.client().Send(
        {.path = fmt::format("/apis/apps/v1/namespaces/{}/deployments/{}", namespace_, name)});
    return found && found->find("\"readyReplicas\":2") != std::string::npos;
  };
  EXPECT_TRUE(Soon([&] {
    return both_ready("stowage-system", "stowage") && both_ready("default", "web");
  })) << node.Diagnosis();
  const std::string log = Must(plane.Kubectl(
      {"logs", "-n", "stowage-system", "-l", "app.kubernetes.io/name=stowage", "--tail=-1"}));
  EXPECT_THAT(log, testing::Not(testing::ContainsRegex("forbidden|ermission")));

  Must(helm({"uninstall", "stowage"}));
  Must(plane.Kubectl({"delete", "deployment", "web"}));
  // Its leader would otherwise go on binding the next test's pods.
  Must(plane.Kubectl({"wait", "-n", "stowage-system", "--for=delete", "pod", "-l",
                      "app.kubernetes.io/name=stowage", "--timeout=120s"}));
}

}  // namespace
}  // namespace stowage::test
