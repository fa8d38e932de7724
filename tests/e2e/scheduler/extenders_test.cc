#include <functional>
#include <future>
#include <memory>
#include <string>

#include <fmt/format.h>

#include "api/json.h"
#include "fixture.h"
#include "runtime/http_server.h"

namespace stowage::test {
namespace {

constexpr const char* kWantsWidget =
    "spec: {containers: [{name: app, image: app, resources: {limits: {example.com/widget: 1}}}]}";

class Extenders : public Live {
 protected:
  using Answer = std::function<std::string(const std::string& verb, const boost::json::value&)>;

  void SetUp() override {
    for (const char* node : {"n1", "n2", "n3"}) stage_.AddNode(node, "1");
  }

  std::unique_ptr<ChildProcess> RunWith(const std::string& fields, const Answer& answer) {
    server_ = Must(runtime::HttpServer::Start({.tls = false}, [answer](const auto& request) {
      const std::string body = answer(request.path.substr(3), Must(api::ParseJson(request.body)));
      return runtime::HttpResponse{body.empty() ? 500 : 200, body, "application/json"};
    }));
    return stage_.Run({stage_.ConfigFlag(
        fmt::format("profiles: [{{schedulerName: stowage}}]\n"
                    "extenders: [{{urlPrefix: 'http://127.0.0.1:{}/x/', httpTimeout: 2m, {}}}]",
                    server_->port(), fields))});
  }

  std::unique_ptr<runtime::HttpServer> server_;
};

TEST_F(Extenders, FilterPrioritizeAndBind) {
  const auto run = RunWith(
      "filterVerb: filter, prioritizeVerb: prioritize, bindVerb: bind, weight: 5",
      [&](const std::string& verb, const boost::json::value& args) -> std::string {
        if (verb == "prioritize")
          return R"([{"host": "n3", "score": 10}, {"host": "n1", "score": 10}])";
        if (verb == "filter") {
          EXPECT_EQ(args.at("Nodes").at("items").as_array().size(), 3U);
          if (TextAt(args, "/Pod/metadata/name") == "unwanted") {
            return R"({"FailedNodes": {"n1": "too warm", "n2": "too warm"}})";
          }
          return R"({"nodes": {"items": [{"metadata": {"name": "n2"}}, {"metadata": {"name": "n3"}}]}})";
        }
        const std::string pod = TextAt(args, "/PodName");
        stage_.Create(stage_.PodPath(pod) + "/binding",
                      fmt::format("{{metadata: {{name: {}, annotations: {{by: extender}}}}, "
                                  "target: {{name: {}}}}}",
                                  pod, TextAt(args, "/Node")));
        return "{}";
      });
  stage_.AddPod("web", "100m");
  stage_.AddPod("unwanted", "100m");
  EXPECT_EQ(stage_.AwaitNode("web"), "n3") << run->Errors();
  EXPECT_EQ(TextAt(stage_.Get(stage_.PodPath("web")), "/metadata/annotations/by"), "extender");
  EXPECT_THAT(stage_.AwaitCondition("unwanted", "Unschedulable"),
              HasSubstr("1 node(s) were rejected by an extender, 2 too warm."));
}

TEST_F(Extenders, ASlowOneHoldsUpOnlyThePodsThatItManages) {
  std::promise<void> release;
  const std::shared_future<void> released = release.get_future();
  const auto run = RunWith(
      "filterVerb: filter, nodeCacheCapable: true, "
      "managedResources: [{name: example.com/widget, ignoredByScheduler: true}]",
      [released](const std::string&, const boost::json::value& args) {
        EXPECT_EQ(args.at("NodeNames").as_array().size(), 3U);
        released.wait();
        return R"({"NodeNames": ["n2"]})";
      });
  stage_.AddPods("managed", 2, "0", kWantsWidget);
  stage_.AddPod("plain", "100m");
  EXPECT_EQ(stage_.AwaitNode("plain"), "n1") << run->Errors();
  EXPECT_EQ(stage_.NodeOf("managed-0"), "");
  release.set_value();
  EXPECT_EQ(stage_.AwaitNode("managed-0"), "n2");
  EXPECT_EQ(stage_.AwaitNode("managed-1"), "n2");
}

TEST_F(Extenders, ABrokenOneStopsAPodUnlessItIsIgnorable) {
  const Answer broken = [](const std::string&, const boost::json::value&) { return ""; };
  stage_.AddPod("web", "100m");
  auto run = RunWith("filterVerb: filter", broken);
  EXPECT_THAT(stage_.AwaitCondition("web", "Error"), HasSubstr("SchedulerError: extender http://"));
  run = RunWith("filterVerb: filter, ignorable: true", broken);
  EXPECT_EQ(stage_.AwaitNode("web"), "n1");
}

TEST_F(Extenders, PreemptNarrowsTheChoiceOfVictims) {
  Must(
      plane->Apply("{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, "
                   "metadata: {name: urgent}, value: 1000}"));
  for (const std::string node : {"n1", "n2", "n3"}) {
    stage_.AddPod("on-" + node, "1", "spec: {nodeName: " + node + "}");
  }
  const auto run = RunWith("preemptVerb: preempt", [](const std::string&,
                                                      const boost::json::value& args) {
    return fmt::format(R"({{"NodeNameToMetaVictims": {{"n2": {{"Pods": [{{"UID": "{}"}}]}}}}}})",
                       TextAt(args, "/NodeNameToVictims/n2/Pods/0/metadata/uid"));
  });
  stage_.AddPod("vip", "1", "spec: {priorityClassName: urgent}");
  EXPECT_THAT(stage_.AwaitEvent("on-n2", "Preempted"), HasSubstr("on node n2")) << run->Errors();
  stage_.DeletePod("on-n2");
  EXPECT_EQ(stage_.AwaitNode("vip"), "n2");
  EXPECT_EQ(stage_.CountEvents("Preempted"), 1U);
}

}  // namespace
}  // namespace stowage::test
