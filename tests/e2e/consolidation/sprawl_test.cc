// A cluster that kube-scheduler has spread, consolidated from end to end. STOWAGE_SPRAWL is a
// number of nodes, or a List in JSON, gzipped or not, whose nodes, Deployments, DaemonSets and
// budgets are used. STOWAGE_SPRAWL_POLICY holds fields of the policy, in YAML.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <numeric>
#include <random>

#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include <stowage/quantity.h>

#include "api/json.h"
#include "api/yaml.h"
#include "client/json_access.h"
#include "e2e/consolidation/fixture.h"

namespace stowage::test {
namespace {

std::string FromEnvironment(const char* name, const char* otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

std::string SprawlWorkload(std::string_view kind, const std::string& name, std::string_view fields,
                           int millicores, int mebibytes, std::string_view pod_fields) {
  return fmt::format(
      "- {{kind: {0}, metadata: {{name: {1}}}, spec: {{{2} selector: {{matchLabels: {{app: "
      "{1}}}}}, "
      "template: {{metadata: {{labels: {{app: {1}}}}}, spec: {{containers: [{{name: app, image: "
      "app, "
      "resources: {{requests: {{cpu: {3}m, memory: {4}Mi}}}}}}], {5}}}}}}}}}\n",
      kind, name, fields, millicores, mebibytes, pod_fields);
}

/// Nodes of 16 CPUs in three zones, two-fifths full of apps of mixed sizes. Some apps spread over
/// zones or keep to one replica a node, and half have a budget.
boost::json::array GenerateSprawl(int nodes) {
  std::minstd_rand random(7);
  const auto pick = [&](std::initializer_list<int> from) {
    return from.begin()[random() % from.size()];
  };
  std::string yaml =
      SprawlWorkload("DaemonSet", "agent", "", 100, 128, "tolerations: [{operator: Exists}]");
  for (int i = 0; i < nodes; ++i) {
    yaml += fmt::format(
        "- {{kind: Node, metadata: {{name: node-{0}, labels: {{kubernetes.io/hostname: node-{0}, "
        "topology.kubernetes.io/zone: zone-{1}}}}}, "
        "status: {{allocatable: {{cpu: '16', memory: 64Gi, pods: '110'}}}}}}\n",
        i, i % 3);
  }
  for (int i = 0, left = nodes * 6400; left > 0; ++i) {
    const std::string name = fmt::format("app-{}", i);
    const int cpu = pick({250, 500, 500, 1000, 1000, 1000, 2000, 4000});
    const int replicas = std::clamp(pick({2, 2, 3, 3, 4, 6, 8, 12}), 2, std::max(2, nodes / 4));
    const std::string selector = fmt::format("{{matchLabels: {{app: {}}}}}", name);
    const std::array<std::string, 4> rules = {
        "", "",
        fmt::format("topologySpreadConstraints: [{{maxSkew: 1, whenUnsatisfiable: DoNotSchedule, "
                    "topologyKey: topology.kubernetes.io/zone, labelSelector: {}}}]",
                    selector),
        fmt::format(
            "affinity: {{podAntiAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: "
            "[{{topologyKey: kubernetes.io/hostname, labelSelector: {}}}]}}}}",
            selector)};
    const int memory = cpu * pick({1, 2, 4, 6});
    yaml += SprawlWorkload("Deployment", name, fmt::format("replicas: {},", replicas), cpu, memory,
                           rules[random() % rules.size()]);
    if (i % 2 == 0) {
      yaml += fmt::format(
          "- {{kind: PodDisruptionBudget, metadata: {{name: {}}}, "
          "spec: {{maxUnavailable: 1, selector: {}}}}}\n",
          name, selector);
    }
    left -= cpu * replicas;
  }
  return Must(api::ParseYaml(yaml))[0].value.as_array();
}

double AmountAt(const boost::json::value& object, const std::string& pointer) {
  return static_cast<double>(Must(Quantity::Parse(TextAt(object, pointer))).MilliValue());
}

class Sprawl : public Consolidation {
 protected:
  void Create(const std::string& scheduler) {
    const std::string source = FromEnvironment("STOWAGE_SPRAWL", "12");
    int size = 0;
    const boost::json::array objects =
        absl::SimpleAtoi(source, &size)
            ? GenerateSprawl(size)
            : Must(api::ParseJson(Must(ChildProcess::Run({"gzip", "-dcf", source}))))
                  .at("items")
                  .as_array();
    for (const char* kind : {"Node", "DaemonSet", "Deployment", "PodDisruptionBudget"}) {
      for (const boost::json::value& object : objects) {
        if (TextAt(object, "/kind") == kind) CreateObject(object.as_object(), scheduler);
      }
    }
  }

  void CreateObject(boost::json::object object, const std::string& scheduler) {
    const std::string kind = TextAt(object, "/kind");
    for (const char* key : {"namespace", "resourceVersion", "uid"}) {
      object["metadata"].as_object().erase(key);
    }
    std::string path = Collection("policy", "poddisruptionbudgets");
    if (kind == "Node") {
      path = "/api/v1/nodes";
      node_ = object;
      ++nodes_;
    } else if (kind != "PodDisruptionBudget") {
      object["spec"].at("template").at("spec").as_object()["schedulerName"] = scheduler;
      path = Collection("apps", kind == "DaemonSet" ? "daemonsets" : "deployments");
      deployed_ += kind == "DaemonSet"
                       ? nodes_
                       : static_cast<int>(client::IntAt(object, {"spec", "replicas"}));
    }
    Must(plane->client().Send({"POST", path, api::ToJson(object)}));
  }

  /// The number of pods to move on each node in use, fewest first.
  std::vector<int> Loads() const {
    std::map<std::string, int> by_node;
    for (const boost::json::value& pod : stage_.Pods()) {
      if (!IsDaemon(pod)) ++by_node[TextAt(pod, "/spec/nodeName")];
    }
    std::vector<int> loads;
    loads.reserve(by_node.size());
    for (const auto& [node, pods] : by_node) loads.push_back(pods);
    std::ranges::sort(loads);
    return loads;
  }

  /// By the sums of requests, for nodes that are all alike.
  int FewestNodes() const {
    const boost::json::array pods = stage_.Pods();
    double fewest = 0;
    for (const std::string resource : {"cpu", "memory"}) {
      double apps = 0;
      double room = AmountAt(node_, "/status/allocatable/" + resource);
      for (const boost::json::value& pod : pods) {
        const double amount = AmountAt(pod, "/spec/containers/0/resources/requests/" + resource);
        IsDaemon(pod) ? room -= amount / nodes_ : apps += amount;
      }
      fewest = std::max(fewest, std::ceil(apps / room));
    }
    return static_cast<int>(fewest);
  }

  static bool IsDaemon(const boost::json::value& pod) {
    return TextAt(pod, "/metadata/ownerReferences/0/kind") == "DaemonSet";
  }

  void Consolidate() {
    if (HasFatalFailure()) return;
    const std::vector<int> before = Loads();
    Run(FromEnvironment("STOWAGE_SPRAWL_POLICY",
                        nodes_ < 30 ? "budgets: [{nodes: 30%}]" : "budgets: [{nodes: 10%}]"));
    ASSERT_TRUE(
        Eventually([&] { return stowage_->Errors().find("removable=0") != std::string::npos; },
                   std::chrono::minutes(30)));
    ExpectNoOutage();
    evictions_ = Evictions();
    left_ = static_cast<int>(Loads().size());
    fewest_evictions_ = std::accumulate(before.begin(), before.end() - left_, 0);
    std::cout << fmt::format(
        "{} nodes -> {} (bound {}), {} evictions (bound {}), {} pods moved twice\n", nodes_, left_,
        FewestNodes(), evictions_, fewest_evictions_, kubelet_.testimony().moved_twice.size());

    EXPECT_TRUE(PlansNothingMore());
    EXPECT_EQ(Evictions(), evictions_);
    EXPECT_EQ(std::ssize(TaintedNodes()), nodes_ - left_);
  }

  boost::json::value node_;
  int nodes_ = 0;
  int left_ = 0;
  int evictions_ = 0;
  int fewest_evictions_ = 0;
};

TEST_F(Sprawl, OwnPodsComeWithinOneNodeOfTheBoundWithFewEvictions) {
  Create("stowage");
  {
    const auto spreader = RunKubeScheduler("stowage");
    AwaitSteadyState(deployed_);
  }
  Consolidate();
  EXPECT_LE(left_, FewestNodes() + 1);
  // In a small cluster, one node that cannot go costs more than a tenth.
  EXPECT_LE(evictions_, fewest_evictions_ + std::max(5, fewest_evictions_ / 10));
  EXPECT_THAT(kubelet_.testimony().moved_twice, IsEmpty());
}

TEST_F(Sprawl, PodsOfARunningKubeSchedulerComeWithinOneNodeOfTheBound) {
  Create("default-scheduler");
  const auto scheduler = RunKubeScheduler("default-scheduler");
  AwaitSteadyState(deployed_);
  Consolidate();
  EXPECT_LE(left_, FewestNodes() + 1);
  EXPECT_LE(evictions_, fewest_evictions_ + std::max(15, fewest_evictions_ / 2));
}

}  // namespace
}  // namespace stowage::test
