#include <optional>
#include <string>

#include <fmt/format.h>

#include "cgroups.h"
#include "fixture.h"
#include "support/paths.h"
#include "support/results.h"

namespace stowage::test {
namespace {

constexpr const char* kResizedApp = R"(
{{apiVersion: v1, kind: Namespace, metadata: {{name: sized, labels: {{stowage.dev/requests: resize}}}}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{name: app, namespace: sized}}
spec:
  selector: {{matchLabels: {{app: app}}}}
  template:
    metadata: {{labels: {{app: app}}}}
    spec:
      nodeName: sized
      terminationGracePeriodSeconds: 1
      automountServiceAccountToken: false
      containers:
        - name: app
          image: "{}"
          resources: {{requests: {{cpu: 500m, memory: 128Mi}}, limits: {{memory: 256Mi}}}}
)";

constexpr const char* kResizeTarget = R"(
metadata: {{namespace: sized}}
spec: {{targetRef: {{kind: Deployment, name: app}}}}
status: {{recommendation: {{containerRecommendations: [{{containerName: app, target: {{{}}}}}]}}}}
)";

// A kubelet resizes a pod only if it keeps a cgroup for it, which the shared node's does not.
class ResizeOnNode : public testing::Test {
 protected:
  void SetUp() override {
    if (const std::string obstacle = Cgroups::Obstacle(); !obstacle.empty())
      GTEST_SKIP() << obstacle;
    kubelet_ = node_.StartSecondNode("sized", cgroups_.emplace().Wrapper());
    Must(plane_.Apply(fmt::format(kResizedApp, RealNode::kBusybox)));
  }

  void TearDown() override {
    if (!kubelet_) return;
    if (HasFailure()) ADD_FAILURE() << kubelet_->Errors() << node_.Diagnosis();
    Must(plane_.Kubectl(
        {"delete", "-n", "sized", "deployment/app", "--cascade=foreground", "--timeout=2m"}));
    kubelet_.reset();
    Must(plane_.Kubectl({"delete", "node/sized"}));
  }

  std::unique_ptr<ChildProcess> Aim(std::string_view target) {
    return Must(ChildProcess::Start(
        {BuildPath("stowage"), "run", "--kubeconfig", plane_.kubeconfig(), "--policy",
         plane_.folder().Write("resize.yaml",
                               "{apiVersion: stowage.dev/v1, kind: ConsolidationPolicy, spec: "
                               "{requests: Resize, interval: 1s, consolidateAfter: Never}}"),
         "--usage", plane_.folder().Write("target.yaml", fmt::format(kResizeTarget, target)),
         "--scheduler-name=sizer", "--leader-elect=false", "--secure-port=0"}));
  }

  std::string Status(std::string_view field) const {
    return Must(plane_.Kubectl(
        {"get", "-n", "sized", "pods", "-o",
         fmt::format("jsonpath={{.items[*].status.containerStatuses[0].{}}}", field)}));
  }

  /// Once the kubelet reports those requests: the CPU shares and memory limit in the kernel.
  std::string KernelAt(std::string_view cpu, std::string_view memory) {
    const std::string wanted = fmt::format(R"({{"cpu":"{}","memory":"{}"}})", cpu, memory);
    if (!Soon([&] { return Status("resources.requests") == wanted; }))
      return Status("resources.requests");
    return Must(node_.Shell("sized", "deployment/app",
                            "cd /sys/fs/cgroup; busybox cat cpu*/cpu.shares "
                            "memory/memory.limit_in_bytes | busybox uniq"));
  }

  RealNode& node_ = SharedNode();
  ControlPlane& plane_ = node_.plane();
  std::optional<Cgroups> cgroups_;
  std::unique_ptr<ChildProcess> kubelet_;
};

TEST_F(ResizeOnNode, TheKubeletShrinksGrowsAndRestoresAContainerWithoutARestart) {
  ASSERT_EQ(KernelAt("500m", "128Mi"), "512\n268435456\n");
  const std::string container = Status("containerID");
  auto stowage = Aim("cpu: 125m, memory: 64Mi");
  ASSERT_EQ(KernelAt("125m", "64Mi"), "128\n268435456\n") << stowage->Errors();
  stowage.reset();
  stowage = Aim("cpu: 750m, memory: 192Mi");
  ASSERT_EQ(KernelAt("750m", "192Mi"), "768\n268435456\n") << stowage->Errors();
  stowage.reset();
  Must(ChildProcess::Run({BuildPath("stowage"), "release", "--kubeconfig", plane_.kubeconfig()}));
  EXPECT_EQ(KernelAt("500m", "128Mi"), "512\n268435456\n");
  EXPECT_EQ(Status("containerID"), container);
  EXPECT_EQ(Status("restartCount"), "0");
}

}  // namespace
}  // namespace stowage::test
