// What users stored with the release: policies, prices, marks on nodes, and datasets.

#include <map>

#include <stowage/api.h>

#include "support.h"

namespace compat {
namespace {

TEST(Stored, APolicyKeepsEveryField) {
  EXPECT_PRED2(Includes, boost::json::parse(Stowage("check --policy policy.yaml -o json")),
               boost::json::parse(Read(Data("policy.json"))));
  EXPECT_EQ(Stowage("check --policy policy.json -o json"),
            Stowage("check --policy policy.yaml -o json"));
}

TEST(Stored, PriceFilesGiveTheSameCost) {
  for (const std::string file : {"prices.yaml", "prices-by-resource.yaml", "prices.csv",
                                 "prices-semicolons.csv", "prices-wide.tsv"}) {
    const Json summary =
        boost::json::parse(Stowage("plan -f cluster.yaml -o json --prices " + file)).at("summary");
    EXPECT_NEAR(summary.at("hourlyCost").to_number<double>(), 1.5, 1e-9) << file;
    EXPECT_EQ(summary.at("pricesEstimated"), false) << file;
  }
}

class Marks : public OnCluster {
 protected:
  void SetUp() override { Must(Plane().Apply(Read(Data("marked-nodes.yaml")))); }

  /// The mark's phase, and whether the node has the drain's taint.
  static std::string StateOf(const std::string& name) {
    const stowage::DynamicApi nodes(Plane().client(), "",
                                    {"v1", "Node", "nodes", stowage::Scope::kCluster});
    stowage::Unstructured node = Must(nodes.Get(name));
    const std::string mark = node.metadata.annotations["stowage.dev/drain"];
    const bool tainted =
        serialize(node.content)
            .find("status-taint.cluster-autoscaler.kubernetes.io/stowage-draining") !=
        std::string::npos;
    return (mark.empty() ? "None" : boost::json::parse(mark).at("phase").as_string().c_str()) +
           std::string(tainted ? " tainted" : "");
  }
};

TEST_F(Marks, RunFinishesOrUndoesEachDrainAndKeepsItsMetrics) {
  const int port = stowage::FreePort();
  process_ = StartScheduler("--policy drain-policy.yaml --secure-port=" + std::to_string(port));
  for (const std::string node : {"queued", "draining", "drained", "bare-taint"}) {
    EXPECT_TRUE(stowage::Eventually([&] { return StateOf(node) == "Drained tainted"; }))
        << node << ": " << StateOf(node);
  }
  for (const std::string node : {"opted-out", "overdue"}) {
    EXPECT_TRUE(stowage::Eventually([&] { return !StateOf(node).ends_with("tainted"); })) << node;
  }
  EXPECT_EQ(StateOf("returned"), "Returned");

  ASSERT_TRUE(stowage::Eventually(
      [] { return Kubectl("get pod web -o jsonpath={.spec.nodeName}") == "target"; }));
  Kubectl(
      R"(patch pod web --subresource=status -p {"status":{"phase":"Failed","reason":"OutOfcpu"}})");
  for (const char* path : {"/healthz", "/livez", "/readyz"}) EXPECT_EQ(Fetch(port, path), "ok");
  std::string metrics;
  for (const std::string& series : Lines(Read(Data("metrics.txt")))) {
    // A series may gain labels.
    const Words words = Split(series);
    std::string pattern = "\n" + words[0];
    for (std::size_t i = 1; i < words.size(); ++i)
      pattern += (i == 1 ? "\\{[^\n]*" : "[^\n]*") + words[i] + "=";
    const auto served = [&] {
      return testing::Value(metrics,
                            testing::ContainsRegex(words.size() == 1 ? pattern + "[ {]" : pattern));
    };
    EXPECT_TRUE(served() || stowage::Eventually(
                                [&] {
                                  metrics = Fetch(port, "/metrics");
                                  return served();
                                },
                                std::chrono::seconds(20)))
        << series;
  }
}

TEST_F(Marks, ReleaseRemovesThemAndNothingElse) {
  const std::string release = "release --kubeconfig " + Plane().kubeconfig().string();
  EXPECT_THAT(Stowage(release + " --dry-run"), HasSubstr("draining"));
  EXPECT_EQ(StateOf("draining"), "Draining tainted");
  Stowage(release);
  for (const char* node :
       {"queued", "draining", "drained", "returned", "bare-taint", "opted-out", "overdue"})
    EXPECT_EQ(StateOf(node), "None") << node;
  EXPECT_EQ(Kubectl("get node drained -o jsonpath={.spec.taints[*].key}"), "theirs");
}

class Datasets : public OnCluster {
 protected:
  /// Creates the objects in order. The server gives new UIDs, which replace the stored ones.
  static void Restore() {
    std::map<std::string, std::string> uids;
    const Json stored = boost::json::parse(Read(Data("dataset.json")));
    for (Json object : stored.as_array()) {
      const std::string old = object.at("metadata").at("uid").as_string().c_str();
      object.at("metadata").as_object().erase("uid");
      std::string text = serialize(object);
      for (const auto& [from, to] : uids) {
        for (const std::size_t length : {36, 8}) {
          for (std::size_t at = 0; (at = text.find(from.substr(0, length), at)) != text.npos;
               at += length)
            text.replace(at, length, to, 0, length);
        }
      }
      uids[old] =
          Must(Plane().Kubectl({"apply", "--server-side", "--field-manager=stowage-datasets", "-f",
                                "-", "-o=jsonpath={.metadata.uid}"},
                               text));
    }
  }

  /// Waits, and meanwhile starts and ends pods as a kubelet would.
  static bool Until(const std::function<bool()>& condition) {
    const stowage::DynamicApi pods(Plane().client(), "default", {"v1", "Pod", "pods"});
    return stowage::Eventually(
        [&] {
          for (stowage::Unstructured& pod :
               Must(pods.List({.field_selector = "spec.nodeName!="})).items) {
            const Json ready = boost::json::parse(
                R"({"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}})");
            if (pod.metadata.deletion_timestamp) {
              std::ignore = pods.Delete(pod.metadata.name, {.grace_period_seconds = 0});
            } else if (pod.content["status"].at("phase") == "Pending") {
              std::ignore = pods.Patch(pod.metadata.name, stowage::PatchType::kMerge, ready,
                                       {.subresource = "status"});
            }
          }
          return condition();
        },
        std::chrono::minutes(3));
  }

  void Serve() {
    process_ = StartScheduler(
        "--datasets --scheduler-name=default-scheduler --leader-elect=false --secure-port=0");
  }

  void SetUp() override {
    for (const auto& crd : std::filesystem::directory_iterator(PREFIX "/share/stowage/deploy/crds"))
      Must(Plane().Apply(Read(crd)));
    Must(
        Plane().Apply("{apiVersion: v1, kind: Node, metadata: {name: cache, labels: "
                      "{kubernetes.io/hostname: cache}}, "
                      "status: {capacity: {cpu: '16', memory: 64Gi, pods: '110'}}}"));
  }
};

TEST_F(Datasets, ACacheIsServedOnWithItsClaimAndLaterRemovedWhole) {
  Restore();
  const std::string volumes = "get pvc/web pv/default-web -o jsonpath={.items[*].metadata.uid}";
  const std::string before = Kubectl(volumes);
  Serve();
  ASSERT_TRUE(Until([] {
    return Kubectl("get dataset/web pvc/web -o jsonpath={.items[*].status.phase}") == "Bound Bound";
  }));
  EXPECT_EQ(Kubectl(volumes), before);
  EXPECT_THAT(Kubectl("get node cache --show-labels"), HasSubstr("fluid.io/s-default-web=true"));

  Kubectl("delete dataset web --wait=false");
  EXPECT_TRUE(Until([] {
    return Kubectl("get datasets,alluxioruntimes,statefulsets,daemonsets,pvc,pv -o name").empty();
  }));
}

}  // namespace
}  // namespace compat
