// A cluster that kube-scheduler has spread, consolidated from end to end. STOWAGE_SPRAWL is a
// number of nodes, or a List in JSON, gzipped or not, whose nodes, Deployments, DaemonSets and
// budgets are used. STOWAGE_SPRAWL_POLICY holds fields of the policy, in YAML.

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <numeric>

#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <stowage/quantity.h>

#include "api/json.h"
#include "client/json_access.h"
#include "e2e/consolidation/fixture.h"
#include "e2e/consolidation/generated.h"
#include "support/paths.h"

namespace stowage::test {
namespace {

std::string FromEnvironment(const char* name, const char* otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

double AmountAt(const boost::json::value& object, const std::string& pointer) {
  return static_cast<double>(Must(Quantity::Parse(TextAt(object, pointer))).MilliValue());
}

class Sprawl : public Consolidation {
 protected:
  void Create(const std::string& scheduler, boost::json::array (*generate)(int) = GenerateSprawl) {
    const std::string source = FromEnvironment("STOWAGE_SPRAWL", "12");
    int size = 0;
    const boost::json::array objects =
        absl::SimpleAtoi(source, &size)
            ? generate(size)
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

  std::string PolicyWith(std::string_view fields) const {
    return fmt::format(
        "{}\n{}",
        FromEnvironment("STOWAGE_SPRAWL_POLICY",
                        nodes_ < 30 ? "budgets: [{nodes: 30%}]" : "budgets: [{nodes: 10%}]"),
        fields);
  }

  /// The summary of `stowage plan`, were all pods Stowage's own.
  boost::json::value PlanAsOwn(std::string_view fields) const {
    const std::string dump = Must(
        plane->Kubectl({"get", "nodes,pods,deployments,replicasets,daemonsets,poddisruptionbudgets",
                        "-o=json", "--namespace", stage_.namespace_name()}));
    const auto file = plane->folder().Write(
        "dump.json", absl::StrReplaceAll(dump, {{"default-scheduler", "stowage"}}));
    return Must(
        api::ParseJson(Must(ChildProcess::Run({BuildPath("stowage"), "plan", "-f", file, "-o=json",
                                               "--policy", WritePolicy(PolicyWith(fields))}))));
  }

  void Consolidate(std::string_view fields = {}, bool steered = false) {
    if (HasFatalFailure()) return;
    const std::vector<int> before = Loads();
    if (steered) {
      Run(PolicyWith(fmt::format("mode: Observe\n{}", fields)), InstallWebhook());
      AwaitWebhook();
      WritePolicy(PolicyWith(fields));
    } else {
      Run(PolicyWith(fields));
    }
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

TEST_F(Sprawl, SteeredPodsOfARunningKubeSchedulerGoAsStowagesOwnWould) {
  Create("default-scheduler");
  const auto scheduler = RunKubeScheduler("default-scheduler");
  AwaitSteadyState(deployed_);
  const boost::json::value plan = PlanAsOwn({});
  Consolidate("steering: Moves", true);
  EXPECT_EQ(left_, client::IntAt(plan, {"summary", "nodesAfter"}));
  EXPECT_EQ(evictions_, client::IntAt(plan, {"summary", "evictions"}));
}

TEST_F(Sprawl, RecommendedSavesOnAManagedClusterWhatItsPlanSays) {
  Create("default-scheduler", GenerateManagedCluster);
  const auto scheduler = RunKubeScheduler("default-scheduler");
  AwaitSteadyState(deployed_);
  const std::vector<std::string> store = PodNamesOf("store-0");
  const auto saving = [&](std::string_view fields) {
    return nodes_ - client::IntAt(PlanAsOwn(fields), {"summary", "nodesAfter"});
  };
  const std::int64_t planned = saving("preset: Recommended");
  ASSERT_GE(planned, nodes_ / 3 + saving({}));
  Consolidate("preset: Recommended", true);
  EXPECT_GE(100 * (nodes_ - left_), 95 * planned);
  EXPECT_EQ(PodNamesOf("store-0"), store);
}

}  // namespace
}  // namespace stowage::test
