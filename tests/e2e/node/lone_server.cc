#include "lone_server.h"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "client/config.h"
#include "client/json_access.h"
#include "e2e/support/stage.h"
#include "fixture.h"
#include "support/results.h"

namespace stowage::test {
namespace {

constexpr const char* kLoneServer = R"(
apiVersion: apps/v1
kind: Deployment
metadata: {{name: lone}}
spec:
  selector: {{matchLabels: {{app: lone}}}}
  template:
    metadata: {{labels: {{app: lone}}}}
    spec:
      schedulerName: {}
      terminationGracePeriodSeconds: 1
      automountServiceAccountToken: false
      tolerations: [{{key: hbase, operator: Exists}}]
      containers:
        - name: web
          image: "{}"
          command: [/bin/busybox, sh, -ec]
          args: ["cd /tmp; echo hello >index.html; busybox sleep 3; exec busybox httpd -f -p 8080"]
          readinessProbe: {{httpGet: {{port: 8080}}, periodSeconds: 1}}
)";

/// Whether a Service would send a client to the pod, and it answers.
bool IsReadyAndAnswers(const boost::json::value& pod) {
  const auto says_ready = [](const boost::json::value& condition) {
    return TextAt(condition, "/type") == "Ready" && TextAt(condition, "/status") == "True";
  };
  if (!TextAt(pod, "/metadata/deletionTimestamp").empty() ||
      std::ranges::none_of(client::ArrayAt(pod, {"status", "conditions"}), says_ready))
    return false;
  const Client server(
      client::Config{.server = fmt::format("http://{}:8080", TextAt(pod, "/status/podIP"))});
  const Result<std::string> page = server.Send({.path = "/", .retries = 0});
  return page && *page == "hello\n";
}

}  // namespace

LoneServer::LoneServer(RealNode& node, const std::string& scheduler)
    : plane_(node.plane()), source_(node.StartSecondNode("source")) {
  const bool is_scheduled = scheduler == "default-scheduler";
  if (is_scheduled) Must(plane_.Kubectl({"cordon", RealNode::kName}));
  Must(plane_.Apply(fmt::format(kLoneServer, scheduler, RealNode::kBusybox)));
  if (!Soon([&] { return Pods().size() == 1; })) throw std::runtime_error(node.Diagnosis());
  first_pod_ = TextAt(Pods(), "/0/metadata/name");
  if (!is_scheduled) {
    Must(plane_.client().Send(
        {"POST", fmt::format("/api/v1/namespaces/default/pods/{}/binding", first_pod_),
         fmt::format(R"({{"metadata": {{"name": "{}"}}, "target": {{"name": "source"}}}})",
                     first_pod_)}));
  }
  if (!Soon([&] { return IsServed(); })) throw std::runtime_error(node.Diagnosis());
  Must(plane_.Kubectl({"uncordon", RealNode::kName}));
}

// Only its kubelet can finish the deletion of a pod.
LoneServer::~LoneServer() {
  EXPECT_TRUE(
      plane_.Kubectl({"delete", "deployment/lone", "--cascade=foreground", "--timeout=2m"}));
  source_.reset();
  EXPECT_TRUE(plane_.Kubectl({"delete", "node/source"}));
}

boost::json::array LoneServer::Pods() const {
  return client::ArrayAt(Must(plane_.client().SendForJson(
                             {.path = "/api/v1/namespaces/default/pods?labelSelector=app%3Dlone"})),
                         {"items"});
}

bool LoneServer::IsServed() const { return std::ranges::any_of(Pods(), IsReadyAndAnswers); }

int LoneServer::MissesThrough(std::vector<std::string> command) const {
  const std::string from = TextAt(Pods(), "/0/spec/nodeName");
  command.insert(command.end(), {from, "--kubeconfig", plane_.kubeconfig()});
  const auto drain =
      Must(ChildProcess::Start(command, {.env = {{"HOME", plane_.folder().path()}}}));
  int polls = 0;
  int misses = 0;
  EXPECT_TRUE(Soon([&] {
    ++polls;
    if (!IsServed()) ++misses;
    return drain->Wait({}).has_value();
  }));
  EXPECT_EQ(drain->Wait({}), 0) << drain->Output() << drain->Errors();
  EXPECT_GT(polls, 3);
  EXPECT_TRUE(Soon([&] { return Pods().size() == 1 && IsServed(); }));
  EXPECT_NE(TextAt(Pods(), "/0/spec/nodeName"), from);
  Must(plane_.Kubectl({"uncordon", from}));
  return misses;
}

}  // namespace stowage::test
