#include <memory>
#include <optional>
#include <string>

#include <stowage/events.h>
#include <stowage/metrics.h>
#include <stowage/plugin_testing.h>

#include "fixture.h"
#include "support/paths.h"

namespace stowage::test {
namespace {

/// Refuses pods until there are two nodes, and nominates one if it is there.
class Surveyor : public PreFilterPlugin, public PostFilterPlugin, public PostBindPlugin {
 public:
  explicit Surveyor(const PluginHandle* handle) : handle_(handle) {}

  Verdict PreFilter(CycleState&, PodView, ClusterView cluster) override {
    return cluster.nodes().size() >= 2 ? Verdict::Pass() : Verdict::Reject("too few nodes");
  }
  std::optional<std::string> PostFilter(CycleState&, PodView, ClusterView cluster) override {
    const std::optional<NodeView> node = cluster.FindNode("n1");
    return node ? std::optional(std::string(node->name())) : std::nullopt;
  }
  void PostBind(CycleState&, PodView pod, std::string_view) override {
    handle_->metrics.GetCounter("surveyed_total", "Pods.").Add();
    const bool shared =
        handle_->metrics.Render().find("scheduler_pending_pods") != std::string::npos;
    handle_->events.Record({{"v1", "Pod", std::string(pod.namespace_name()),
                             std::string(pod.name()), std::string(pod.uid())},
                            EventType::kNormal,
                            shared ? "Surveyed" : "Apart",
                            Must(handle_->client.Send({.path = "/healthz"}))});
  }

 private:
  const PluginHandle* handle_;
};

TEST_F(Live, APluginSeesTheNodesAndHasTheClientEventsAndMetrics) {
  stage_.AddNode("n1", "1");
  stage_.AddPod("web", "1");
  const auto running = Embed(
      "plugins: {multiPoint: {enabled: [{name: Surveyor}], disabled: [{name: DefaultPreemption}]}}",
      Registry().AddWithHandle("Surveyor", [](const auto&, const PluginHandle* handle) {
        return std::make_unique<Surveyor>(handle);
      }));
  EXPECT_THAT(stage_.AwaitCondition("web", "too few"), HasSubstr("too few nodes"));
  EXPECT_TRUE(Eventually([&] {
    return TextAt(stage_.Get(stage_.PodPath("web")), "/status/nominatedNodeName") == "n1";
  }));
  stage_.AddNode("n2", "1");
  EXPECT_THAT(stage_.AwaitEvent("web", "Surveyed"), HasSubstr("Surveyed: ok"));
}

TEST_F(Live, ASchedulerWithPluginsStartsWithItsConfigurationAlone) {
  stage_.AddNode("plain", "8");
  stage_.AddNode("labelled", "1", "metadata: {labels: {a: b}}");
  stage_.AddPod("web", "1");
  const std::string config = stage_.ConfigFlag(
      "leaderElection: {leaderElect: false}\nclientConnection: {kubeconfig: " +
      plane->kubeconfig().string() +
      "}\nprofiles: [{schedulerName: stowage, plugins: {filter: {enabled: [{name: labelAB}]}}}]");
  const auto run =
      Must(ChildProcess::Start({BuildPath("examples/label-scheduler"), config, "--secure-port=0"}));
  EXPECT_EQ(stage_.AwaitNode("web"), "labelled") << run->Errors();
}

TEST(TestCluster, GivesViewsWithoutAScheduler) {
  const TestCluster cluster = Must(TestCluster::FromManifests(R"(
{apiVersion: v1, kind: Node, metadata: {name: n1}, status: {allocatable: {cpu: 4, pods: 9}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {nodeName: n1, containers: [{name: a, resources: {requests: {cpu: 1}}}]}}
)",
                                                              {.whole_pod = true}));
  EXPECT_EQ(cluster.node("n1").requested("cpu"), 1000);
  EXPECT_TRUE(cluster.pod("web").object().contains("spec"));
  EXPECT_TRUE(cluster.node("n1").object().empty());
  EXPECT_THROW(cluster.pod("web", "shop"), std::out_of_range);
  CycleState state;
  EXPECT_EQ(Surveyor(nullptr).PreFilter(state, cluster.pod("web"), cluster.view()).message(),
            "too few nodes");
}

}  // namespace
}  // namespace stowage::test
