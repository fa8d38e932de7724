// page_check.js holds every number on a report's page to its JSON.

#include <map>
#include <random>
#include <tuple>

#include <gmock/gmock.h>

#include "api/file.h"
#include "browser.h"
#include "world/property.h"

namespace stowage::test {
namespace {

/// A half-empty cluster, some of whose pods keep their nodes. No name has a digit, so that each
/// digit on the page is part of a number.
class RandomInput {
 public:
  explicit RandomInput(std::uint32_t seed) : random_(seed) {
    for (int i = 0, nodes = Between(10, 16); i < nodes; ++i)
      AddNode("node-" + Letters(i), 2 << Between(0, 2));
    for (int i = 0, workloads = Between(14, 22); i < workloads; ++i)
      AddWorkload("app-" + Letters(i));
  }

  /// Three nodes, of which one can go only after a pod has made room on another.
  void AddPuzzle() {
    int pieces = 0;
    for (const auto& [node, large, small] :
         {std::tuple("left", 9000, 2000), {"middle", 6000, 1500}, {"right", 9000, 2000}}) {
      AddNode(node, 16);
      for (const int milli_cpu : {large, small}) {
        AddPod({"data", "piece", "ReplicaSet", "",
                "nodeSelector: {node.kubernetes.io/instance-type: size-aq}", milli_cpu, 128},
               "piece-" + Letters(pieces++), node);
      }
    }
  }

  /// Pods that fit, that must preempt, that fit nowhere and that a quota refuses.
  void AddDemand() {
    for (const auto& [node, room] : free_) {
      if (room == 7950)
        AddPod({"data", "filler", "ReplicaSet", "", "", 100, 64}, "filler-" + node, node);
    }
    for (const auto& [name, milli_cpu, priority] :
         {std::tuple("small", 100, 0), {"urgent", 7950, 9}, {"huge", 9000, 0}}) {
      for (int i = 0, replicas = Between(1, 6); i < replicas; ++i) {
        AddPod({.namespace_name = "shop",
                .name = name,
                .kind = "ReplicaSet",
                .milli_cpu = milli_cpu,
                .mebibytes = 256,
                .priority = priority},
               fmt::format("{}-{}", name, Letters(i)), "");
      }
    }
    AddPod({"full", "late", "ReplicaSet", "", "", 300, 128}, "late", "");
    manifests += R"(---
{apiVersion: v1, kind: ResourceQuota, metadata: {name: q, namespace: full}, spec: {hard: {cpu: 200m, secrets: 0}}}
---
{apiVersion: v1, kind: Secret, metadata: {name: key, namespace: full}}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: urgent}, value: 9}
)";
  }

  void AddRollout() {
    AddPod({"data", "renew", "Deployment", "", "", 50, 64}, "renew-old", free_[0].first);
    const auto workload = [](const char* kind, const char* metadata, int replicas, int milli_cpu) {
      return fmt::format(
          "---\n{{apiVersion: apps/v1, kind: {}, metadata: {{namespace: data, {}}}, spec: "
          "{{replicas: {}, "
          "selector: {{matchLabels: {{app: renew}}}}, template: {{metadata: {{labels: {{app: "
          "renew}}}}, "
          "spec: {{containers: [{{name: main, resources: {{requests: {{cpu: {}m, memory: "
          "64Mi}}}}}}]}}}}}}}}\n",
          kind, metadata, replicas, milli_cpu);
    };
    manifests += workload("ReplicaSet",
                          "name: renew-old, uid: u, ownerReferences: [{apiVersion: apps/v1, kind: "
                          "Deployment, name: renew, controller: true}]",
                          1, 50);
    manifests += workload("Deployment", "name: renew", 3, 150);
  }

  /// What the JSON of a report does not repeat.
  std::string Facts() const {
    return fmt::format(
        "{{nodes: {}, pods: {}, types: {{vast: {{cpu: 15950, memory: 2 ** 35 - 2 ** 26, pods: "
        "29}}}}, "
        "template: {{workload: 'data/renew', node: 'pending', cpu: 150, memory: 2 ** 26, pods: "
        "1}}}}",
        api::ToJson(nodes_), api::ToJson(pods_));
  }

  std::string manifests;
  std::string prices = "size-ac,0.1\nsize-ae,0.2\nsize-ai,0.4\n";

 private:
  static std::string Letters(int number) {
    return {static_cast<char>('a' + number / 26), static_cast<char>('a' + number % 26)};
  }
  int Between(int least, int most) {
    return least + static_cast<int>(random_() % (most - least + 1));
  }
  const char* Among(std::initializer_list<const char*> choices) {
    return choices.begin()[random_() % choices.size()];
  }

  void AddNode(const std::string& name, int cpus) {
    manifests += fmt::format(
        "---\n{{apiVersion: v1, kind: Node, metadata: {{name: {0}, labels: "
        "{{kubernetes.io/hostname: {0}, kubernetes.io/arch: amd64, "
        "eks.amazonaws.com/nodegroup: general, node.kubernetes.io/instance-type: size-{1}, "
        "topology.kubernetes.io/zone: {2}}}}}, "
        "status: {{capacity: {{cpu: {3}, memory: {4}Gi, pods: 30}}}}}}\n",
        name, Letters(cpus), Among({"east", "west"}), cpus, 4 * cpus);
    free_.emplace_back(name, 1000 * cpus - 50);
    nodes_.push_back(
        {{"node", name},
         {"instanceType", "size-" + Letters(cpus)},
         {"hourlyCost", 0.05 * cpus},
         {"allocatable",
          {{"cpu", 1000 * cpus}, {"memory", std::int64_t{cpus} << 32}, {"pods", 30}}}});
    AddPod({"system", "agent", "DaemonSet", "", "", 50, 64}, "agent-" + name, name);
  }

  struct Workload {
    std::string namespace_name, name, kind, team, more;
    int milli_cpu = 0;
    int mebibytes = 0;
    std::string annotations;
    int priority = 0;
  };

  void AddWorkload(const std::string& name) {
    Workload workload = {Among({"shop", "data"}),
                         name,
                         "ReplicaSet",
                         Among({"red", "blue", ""}),
                         Among({"", "", "", "", "volumes: [{name: data, emptyDir: {}}]",
                                "volumes: [{name: istio-data, emptyDir: {}}]"}),
                         50 * Between(2, 20),
                         128 * Between(1, 12)};
    if (Between(0, 11) == 0) workload.annotations = "karpenter.sh/do-not-disrupt: 'true'";
    for (int i = 0, replicas = Between(0, 7) == 0 ? 1 : Between(2, 4); i < replicas; ++i) {
      auto& [node, room] = free_[random_() % free_.size()];
      // Each node keeps room for the pod that rolls out.
      if (room < workload.milli_cpu + 50) continue;
      room -= workload.milli_cpu;
      AddPod(workload, name + '-' + Letters(i), node);
    }
  }

  /// Without a node it is pending.
  void AddPod(const Workload& of, const std::string& name, const std::string& node) {
    const bool rolls = of.kind == "Deployment";
    manifests += fmt::format(
        "---\n{{apiVersion: v1, kind: Pod, metadata: {{name: {}, namespace: {}, labels: {{{}}}, "
        "annotations: {{{}}}, ownerReferences: "
        "[{{apiVersion: apps/v1, kind: {}, name: {}, controller: true}}]}}, status: {{{}}}, "
        "spec: {{nodeName: '{}', priorityClassName: '{}', containers: [{{name: main, resources: "
        "{{requests: {{cpu: {}m, "
        "memory: {}Mi}}}}}}], {}}}}}\n",
        name, of.namespace_name,
        rolls             ? "app: " + of.name
        : of.team.empty() ? ""
                          : "team: " + of.team,
        of.annotations, rolls ? "ReplicaSet" : of.kind, rolls ? name : of.name,
        node.empty() ? "" : "phase: Running, conditions: [{type: Ready, status: 'True'}]", node,
        of.priority > 0 ? of.name : "", of.milli_cpu, of.mebibytes, of.more);
    pods_.push_back({{"name", of.namespace_name + '/' + name},
                     {"workload", of.namespace_name + '/' + of.name},
                     {"team", of.team},
                     {"node", node.empty() ? "pending" : node},
                     {"priority", of.priority},
                     {"cpu", of.milli_cpu},
                     {"memory", std::int64_t{of.mebibytes} << 20},
                     {"pods", 1}});
  }

  boost::json::array nodes_;
  boost::json::array pods_;
  std::mt19937 random_;
  std::vector<std::pair<std::string, int>> free_;  ///< Each node's CPU.
};

/// The faults that the check finds, a line each, and then the titles of the sections that it saw.
std::string Checked(const std::string& page, std::string_view expectation,
                    const boost::json::value& json, const RandomInput& input) {
  const auto script = [](const std::string& name) {
    return Must(api::ReadFile(SourcePath("tests/e2e/offline/" + name)));
  };
  const std::string shown =
      Browse(page, fmt::format("{{{}\n{}\ncheckPage(() => {}({}, {}));}}", script("page_check.js"),
                               script("page_expectations.js"), expectation, api::ToJson(json),
                               input.Facts()));
  return shown.substr(std::string_view("<main>").size());
}

std::string PageFor(const Arguments& command) {
  return Stowage(command + Arguments{"-o", "html"}).out;
}

TEST(PageNumbers, AreThoseOfTheJsonUnderEveryFilter) {
  const TempDir folder;
  const Arguments types = {
      "--node-types",
      folder.Write("types.csv",
                   "instance_type,vcpu,memory_gib,price\nslim,2,4,0.061\nroomy,4,16,0.15\n")};
  const Arguments careless = {
      "--policy", folder.Write("policy.yaml",
                               "{apiVersion: stowage.dev/v1, kind: ConsolidationPolicy, spec: "
                               "{preset: Recommended, localStorage: Evict, spread: Evict}}")};
  const std::vector<Arguments> questions = {types,
                                            {"--preset", "Basic", "--cost-by", "team"},
                                            careless + types,
                                            {"-n", "shop", "--cost-by", "team"},
                                            careless + Arguments{"--cost-by", "team=red"}};
  std::string seen;
  ForSeeds(static_cast<int>(questions.size()), [&](std::uint32_t seed) {
    RandomInput input(seed);
    input.AddPuzzle();
    const Arguments command =
        Arguments{"plan", "-f", folder.Write("cluster.yaml", input.manifests)} +
        questions[seed % questions.size()];
    const std::string result = Checked(PageFor(command), "expectPlan", StowageJson(command), input);
    EXPECT_THAT(result, testing::StartsWith("Sections: "));
    seen += result;
  });
  for (const char* section : {"What gets worse", "What blocks", "Options", "Buy", "Advice",
                              "Make room", "by team", "Pods found"})
    EXPECT_THAT(seen, testing::HasSubstr(section));
}

TEST(PageNumbers, OfSimulationsAndExplanationsAreThoseOfTheJsonToo) {
  const TempDir folder;
  const std::string types =
      folder.Write("types.csv",
                   "instance_type,vcpu,memory_gib,allocatable_cpu,allocatable_memory,max_pods,"
                   "price\nvast,16,32,16,32Gi,30,0.7\n");
  const std::vector<Arguments> questions = {{"simulate", "--lose", "node-ab", "--lose", "node-ac"},
                                            {"simulate", "--node-types", types},
                                            {"explain", "shop/small-aa"},
                                            {"explain", "shop/urgent-aa"},
                                            {"explain", "shop/huge-aa"}};
  std::string seen;
  ForSeeds(static_cast<int>(questions.size()), [&](std::uint32_t seed) {
    RandomInput input(seed);
    input.AddDemand();
    const bool simulates = questions[seed % questions.size()][0] == "simulate";
    if (simulates) input.AddRollout();
    const Arguments command = questions[seed % questions.size()] +
                              Arguments{"-f", folder.Write("cluster.yaml", input.manifests),
                                        "--prices", folder.Write("prices.csv", input.prices)};
    const std::string result =
        Checked(PageFor(command), simulates ? "expectSimulation" : "expectPod",
                StowageJson(command), input);
    EXPECT_THAT(result, testing::StartsWith("Sections: "));
    seen += result;
  });
  for (const char* section : {"Buy", "Preempted", "Rollouts", "Refused by", "Unplaced", "by type",
                              "Fits", "Would be preempted", "In the scheduler", "left pending"})
    EXPECT_THAT(seen, testing::HasSubstr(section));
}

TEST(PageNumbers, OfANodeThatGoesOrStaysAreThoseOfTheJsonToo) {
  const TempDir folder;
  const RandomInput input(1);
  const Arguments file = {"-f", folder.Write("cluster.yaml", input.manifests)};
  const boost::json::value plan = StowageJson(Arguments{"plan"} + file);
  std::map<std::string, std::string> by_reason = {{"", Each(plan.at("drains"), "node").back()}};
  for (const boost::json::value& kept : plan.at("kept").as_array())
    by_reason.emplace(kept.at("reason").as_string(), kept.at("node").as_string());
  EXPECT_GE(by_reason.size(), 3U);
  for (const auto& [reason, node] : by_reason) {
    const Arguments command = Arguments{"explain", "node/" + node} + file;
    EXPECT_THAT(Checked(PageFor(command), "expectNode",
                        {{"node", StowageJson(command)}, {"plan", plan}}, input),
                testing::StartsWith("Sections: "))
        << reason;
  }
}

TEST(PageNumbers, OneThatDiffersOrIsNotInTheJsonIsFound) {
  const RandomInput input(1);
  const ProcessOptions options = {.input = input.manifests};
  const std::string page = Stowage({"plan", "-f", "-", "-o", "html"}, options).out;
  boost::json::value plan = StowageJson({"plan", "-f", "-"}, options);
  plan.at_pointer("/nodes/0/hourlyCost") = 99;
  EXPECT_THAT(
      Checked(page + "<script>document.querySelector('.brand').append('7 wonders')</script>",
              "expectPlan", plan, input),
      testing::AllOf(testing::HasSubstr("should have 72270"),
                     testing::HasSubstr("unchecked: 7 wonders")));
}

}  // namespace
}  // namespace stowage::test
