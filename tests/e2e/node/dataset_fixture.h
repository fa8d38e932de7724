#pragma once

#include <filesystem>
#include <iostream>
#include <tuple>

#include <fmt/format.h>

#include "api/file.h"
#include "e2e/node/fixture.h"
#include "e2e/support/shared_plane.h"
#include "e2e/support/stage.h"
#include "origin/http_origin.h"
#include "support/paths.h"

namespace stowage::test {

using testing::ContainsRegex;
using testing::HasSubstr;

inline constexpr const char* kCacheImage = "stowage-datasets:0.3.0";

inline std::string Md5(const std::string& bytes) {
  return Must(ChildProcess::Run({"md5sum"}, {.input = bytes})).substr(0, 32);
}

/// SeaweedFS, with the folder models/v1. It takes the key "the-key-id" and "the-secret-key".
struct S3Server {
  S3Server() {
    const auto users = store.Write(
        "users.json",
        R"({"identities": [{"name": "reader", "actions": ["Admin", "Read", "List", "Write"],
      "credentials": [{"accessKey": "the-key-id", "secretKey": "the-secret-key"}]}]})");
    process =
        Must(ChildProcess::Start({"weed", "server", "-s3", "-s3.config=" + users.string(),
                                  "-dir=" + store.path().string(), "-master.volumeSizeLimitMB=64",
                                  "-volume.max=32", fmt::format("-ip={}", RealNode::kAddress)},
                                 {.directory = store.path()}));
  }

  Result<std::string> Rclone(std::vector<std::string> command) const {
    command.insert(command.begin(),
                   {"rclone", "--retries=1", "--low-level-retries=1", "--s3-provider=Other",
                    "--s3-endpoint=" + endpoint, "--s3-access-key-id=the-key-id",
                    "--s3-secret-access-key=the-secret-key"});
    return ChildProcess::Run(command);
  }

  /// Waits for the server to start.
  testing::AssertionResult Upload(const std::string& content, const std::string& name) const {
    const std::string file = store.Write(name, content);
    const bool settled = Soon([&] {
      return Rclone({"copyto", file, ":s3:models/v1/" + name}).ok() ||
             process->Wait(std::chrono::seconds(1));
    });
    return testing::AssertionResult(settled && !process->Wait({})) << process->Errors();
  }

  const std::string endpoint = fmt::format("http://{}:8333", RealNode::kAddress);
  const TempDir store{"/var/lib"};
  std::unique_ptr<ChildProcess> process;
};

class DatasetOnNode : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    SharedNode().ImportReleased("stowage-datasets");
    std::filesystem::create_directory("/var/lib/disk");
    for (const auto& crd : std::filesystem::directory_iterator(SourcePath("deploy/crds"))) {
      Must(SharedNode().plane().Apply(Must(api::ReadFile(crd))));
    }
  }

  void TearDown() override {
    if (!HasFailure()) return;
    std::cerr << node_.Diagnosis() << controller_->Errors()
              << Must(Kubectl({"get", "dataset", "-o=yaml"}));
    std::ignore = Kubectl({"delete", "statefulset/app", "dataset/hbase", "--timeout=60s"});
  }

  Result<std::string> Kubectl(std::vector<std::string> arguments, const std::string& input = {}) {
    arguments.insert(arguments.begin(), {"-n", namespace_});
    return node_.plane().Kubectl(arguments, input);
  }

  std::string Field(const std::string& group, const std::string& object, std::string_view pointer) {
    const auto found = node_.plane().client().SendForJson(
        {.path = fmt::format("{}/namespaces/{}/{}", group, namespace_, object)});
    return found ? TextAt(*found, pointer) : "";
  }
  std::string Status(const std::string& object, const std::string& field) {
    return Field("/apis/data.fluid.io/v1alpha1", object, "/status/" + field);
  }
  bool Shows(const std::string& object, const std::string& field, const std::string& text) {
    return Soon([&] { return Status(object, field).find(text) != std::string::npos; });
  }
  bool AppRuns() {
    return Soon([&] { return Field("/api/v1", "pods/app-0", "/status/phase") == "Running"; });
  }
  Result<std::string> InApp(const std::string& script) {
    return node_.Shell(namespace_, "app-0", script);
  }
  std::string Md5InApp(const std::string& path) {
    return Must(InApp("md5sum " + path)).substr(0, 32);
  }

  /// `runtime_spec` has further lines of the runtime's spec, and `levels` its further tiers.
  void Declare(const std::string& dataset_spec, const std::string& runtime_spec = {},
               const std::string& levels = {}) {
    Must(Kubectl({"apply", "-f-"},
                 fmt::format(R"(
apiVersion: data.fluid.io/v1alpha1
kind: Dataset
metadata: {{name: hbase}}
spec: {}
---
apiVersion: data.fluid.io/v1alpha1
kind: AlluxioRuntime
metadata: {{name: hbase}}
spec:
  replicas: 1
  tieredstore:
    levels: [{{mediumtype: MEM, path: /dev/shm, quota: 2Gi, high: "0.95", low: "0.7"}}, {}]
{}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {{name: app}}
spec:
  selector: {{matchLabels: {{app: app}}}}
  template:
    metadata: {{labels: {{app: app}}}}
    spec:
      schedulerName: stowage
      terminationGracePeriodSeconds: 1
      tolerations: [{{key: hbase, operator: Exists}}]
      containers: [{{name: app, image: "{}", volumeMounts: [{{name: data, mountPath: /data}}]}}]
      volumes: [{{name: data, persistentVolumeClaim: {{claimName: hbase}}}}]
)",
                             dataset_spec, levels, runtime_spec, RealNode::kBusybox)));
  }

  void Load(const std::string& name, const std::string& path) {
    Must(Kubectl(
        {"apply", "-f-"},
        fmt::format(R"({{apiVersion: data.fluid.io/v1alpha1, kind: DataLoad, metadata: {{name: {}}},
        spec: {{dataset: {{name: hbase}}, loadMetadata: true, target: [{{path: "{}"}}]}}}})",
                    name, path)
            .insert(0, "---\n")));
  }

  void DeleteAndExpectNothingLeft() {
    Must(Kubectl({"delete", "dataset/hbase", "--wait=false", "--cascade=foreground"}));
    EXPECT_TRUE(Shows("datasets/hbase", "conditions/0/message", "deletion waits for 1 pod"));
    Must(InApp("ls /data/*"));
    Must(Kubectl({"delete", "statefulset/app"}));
    ASSERT_TRUE(Soon([&] { return Status("datasets/hbase", "phase").empty(); }));
    Must(Kubectl({"delete", "--ignore-not-found", "pvc/source", "pv/source"}));
    EXPECT_EQ(Must(Kubectl({"get", "pv,pvc,sts,ds,alluxio", "-o=name"})), "");
    EXPECT_TRUE(Soon([&] {
      return Must(Kubectl({"get", "pods,secrets,networkpolicies", "-l",
                           "stowage.dev/runtime,!job-name", "-o=name"}))
          .empty();
    }));
    EXPECT_THAT(Must(Kubectl({"get", "nodes", "--show-labels"})), testing::Not(HasSubstr("fluid")));
    EXPECT_EQ(Must(ChildProcess::Run(
                  {"find", "/dev/shm", "/var/lib/disk", "-path", "*/stowage-cache/*/*"})),
              "");
    EXPECT_EQ(Must(ChildProcess::Run(
                  {"find", "/var/lib/stowage/mounts", "-mindepth", "1", "!", "-name", "sockets"})),
              "");
  }

  std::unique_ptr<ChildProcess> StartController(const std::string& program,
                                                const std::string& image) {
    return Must(
        ChildProcess::Start({program, "run", "--datasets", "--leader-elect=false",
                             "--secure-port=0", "--dataset-image=" + image,
                             "--dataset-host-path=/dev/shm", "--dataset-host-path=/var/lib/disk",
                             "--kubeconfig=" + node_.plane().kubeconfig().string()}));
  }

  void KillContainerOf(const std::string& role, const std::string& signal = "SIGKILL") {
    const std::string id =
        Must(Kubectl({"get", "pods", "-l", "stowage.dev/role=" + role,
                      "-o=jsonpath={.items[0].status.containerStatuses[?(@.name=='alluxio-" + role +
                          "')].containerID}"}));
    Must(ChildProcess::Run({"ctr", "-n", "k8s.io", "tasks", "kill", "--signal=" + signal,
                            id.substr(id.rfind('/') + 1)}));
  }

  /// For a reader that holds a file open and half read while something is replaced.
  void ReadFirstPart(const std::string& path) {
    Must(InApp(
        "( (dd bs=1M count=8; touch /tmp/half; until [ -e /tmp/go ]; do sleep 0.2; done; cat) < " +
        path +
        " | md5sum > /tmp/part; mv /tmp/part /tmp/sum ) > /dev/null 2>&1 & "
        "until [ -e /tmp/half ]; do sleep 0.2; done"));
  }
  std::string Md5AfterTheRest() {
    return Must(InApp("touch /tmp/go; until [ -e /tmp/sum ]; do sleep 0.2; done; cat /tmp/sum"))
        .substr(0, 32);
  }

  RealNode& node_ = SharedNode();
  const std::string namespace_ = NewNamespace(node_.plane().client());
  std::unique_ptr<ChildProcess> controller_ = StartController(BuildPath("stowage"), kCacheImage);
};

}  // namespace stowage::test
