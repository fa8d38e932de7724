// Each K is an issue of kubernetes-sigs/karpenter, and each A one of aws/karpenter-provider-aws.

#include <atomic>
#include <csignal>
#include <thread>

#include <fmt/format.h>

#include "api/json.h"
#include "client/json_access.h"
#include "consolidator/providers/karpenter/node_claims.h"
#include "e2e/consolidation/fixture.h"
#include "e2e/consolidation/karpenter.h"
#include "support/paths.h"

namespace stowage::test {
namespace {

using ::testing::SizeIs;
using ::testing::UnorderedElementsAre;
using Reach = Karpenter::Reach;

class Buying : public Consolidation {
 protected:
  void SetUp() override { AddPool("general"); }

  static void AddPool(const std::string& name, std::string_view node_spec = {}) {
    Must(plane->Apply(fmt::format(R"(
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {{name: {}, annotations: {{karpenter.sh/nodepool-hash: '7'}}}}
spec:
  template:
    spec: {{nodeClassRef: {{group: example.test, kind: NodeClass, name: default}}, {}
           requirements: [{{key: karpenter.sh/capacity-type, operator: In, values: [spot, on-demand]}}]}}
)",
                                  name, node_spec)));
  }

  /// Its allocatable is left to the estimate unless `exact`.
  void Sell(const std::string& type, double price, std::string_view spot_price = {},
            bool exact = true) {
    const boost::json::value size = Karpenter::SizeOf(type);
    const std::string cpu = TextAt(size, "/cpu");
    const std::string memory = TextAt(size, "/memory");
    types_ += fmt::format("{},{},{},{},{},110,{},{}\n", type, cpu, memory, exact ? cpu : "",
                          exact ? memory : "", price, spot_price);
  }

  void AddNodeOf(const std::string& name, const std::string& type,
                 std::string_view pool = "general", std::string_view capacity_type = "on-demand",
                 std::string_view spec = {}) const {
    stage_.AddNode(
        name, "1",
        fmt::format("{{metadata: {{labels: {{node.kubernetes.io/instance-type: {}, "
                    "karpenter.sh/nodepool: {}, karpenter.sh/capacity-type: {}, "
                    "kubernetes.io/arch: amd64, kubernetes.io/os: linux, "
                    "topology.kubernetes.io/zone: zone-a}}}}, spec: {{{}}}, "
                    "status: {{capacity: {}}}}}",
                    type, pool, capacity_type, spec, api::ToJson(Karpenter::SizeOf(type))));
  }

  /// A node that costs 4, whose two pods fit one that costs 1.
  void AddOversizedNode(std::string_view capacity_type = "on-demand") {
    Sell("m1.16x64", 4, "4");
    Sell("m1.4x16", 1, "0.5");
    AddNodeOf("old", "m1.16x64", "general", capacity_type);
    Deploy({"web", {"old", "old"}, "2"});
    AwaitSteadyState(2);
  }

  void RunToBuy(const std::string& policy = {}, const std::filesystem::path& kubeconfig = {}) {
    Run("replacement: Karpenter\n" + policy,
        {"--node-types", plane->folder().Write("types.csv", types_)}, kubeconfig);
  }

  /// Kills Stowage when it sends a write that `stops`, which lands or does not.
  void RunAndKillAt(const std::function<bool(const ProxiedRequest&)>& stops, bool lands = false) {
    const auto reached = std::make_shared<std::atomic<bool>>();
    proxy_->SetPolicy([=](const ProxiedRequest& request) -> Fault {
      if (request.method == "GET" || !stops(request)) return {};
      const bool first = !reached->exchange(true);
      return {lands && first ? Fault::Kind::kSilence : Fault::Kind::kDropRequest};
    });
    RunToBuy({}, proxy_->Kubeconfig(plane->kubeconfig()));
    EXPECT_TRUE(Eventually([&] { return reached->load(); }));
    Kill();
  }
  void Kill() {
    stowage_->Signal(SIGKILL);
    stowage_->Wait();
  }

  boost::json::array Claims() const {
    return stage_.Get(consolidator::kNodeClaimsPath).at("items").as_array();
  }
  /// Each node's type, with "!" if it is protected or marked as a purchase.
  std::vector<std::string> Fleet() const {
    std::vector<std::string> fleet;
    const boost::json::value nodes = stage_.Get("/api/v1/nodes");
    for (const boost::json::value& node : client::ArrayAt(nodes, {"items"})) {
      const bool held =
          !TextAt(node, "/metadata/annotations/karpenter.sh~1do-not-disrupt").empty() ||
          !TextAt(node, "/metadata/annotations/stowage.dev~1purchase").empty();
      fleet.push_back(TextAt(node, "/metadata/labels/node.kubernetes.io~1instance-type") +
                      (held ? "!" : ""));
    }
    std::ranges::sort(fleet);
    return fleet;
  }
  void ExpectFleet(const std::vector<std::string>& types) const {
    EXPECT_TRUE(Eventually([&] { return Fleet() == types; })) << ::testing::PrintToString(Fleet());
  }
  void ExpectNothingBought() const {
    EXPECT_TRUE(PlansNothingMore());
    EXPECT_THAT(karpenter_.Created(), IsEmpty());
    EXPECT_EQ(Evictions(), 0);
  }
  void ExpectOldNodeUntouched() const {
    EXPECT_TRUE(Eventually([&] { return Claims().empty(); }));
    ExpectFleet({"m1.16x64"});
    EXPECT_THAT(Marks(), IsEmpty());
    EXPECT_EQ(Evictions(), 0);
  }

  std::string types_ =
      "type,vcpu,memory_gib,allocatable_cpu,allocatable_memory,max_pods,price,spot_price\n";
  Karpenter karpenter_{*plane, stage_.PodPath()};
};

// K1442 and A5304, and then A4826 and A3577.
TEST_F(Buying, ANodeIsBoughtAheadOfARiseAndLetGoOnceAPodHasCome) {
  Sell("m1.16x64", 4);
  Sell("m1.4x16", 1);
  AddNodeOf("old", "m1.16x64");
  Deploy({"web", std::vector<std::string>(10, "old")});
  AwaitSteadyState(10);
  RunToBuy("buyAhead: true\ntimeScale: 60\nconsolidateAfter: Never\nreplacementTimeout: 1m");
  for (int replicas = 11; replicas < 60 && (replicas <= 17 || karpenter_.Created().empty());
       ++replicas) {
    std::this_thread::sleep_for(std::chrono::seconds(1));
    stage_.Patch(Collection("apps", "deployments") + "/web",
                 fmt::format("spec: {{replicas: {}}}", replicas));
  }
  EXPECT_TRUE(Eventually([&] { return ::testing::Value(Fleet(), Contains("m1.4x16")); }));
  ASSERT_THAT(karpenter_.Created(), Not(IsEmpty()));
  // With a taint, Karpenter would not count on the node for pods that wait.
  EXPECT_THAT(api::ToJson(karpenter_.Created()[0]), Not(HasSubstr("PreferNoSchedule")));
  EXPECT_EQ(Evictions(), 0);
}

TEST_F(Buying, SplitsALargeNodeAndThenFindsNothingToReplace) {
  Sell("m1.16x64", 4);
  Sell("m1.4x16", 1);
  AddNodeOf("large", "m1.16x64");
  Deploy({"web", {"large", "large"}, "3"});
  AwaitSteadyState(2);
  RunToBuy();
  ExpectFleet({"m1.4x16", "m1.4x16"});
  ExpectNoOutage();
  EXPECT_TRUE(PlansNothingMore());
  ASSERT_THAT(karpenter_.Created(), SizeIs(2));
  EXPECT_EQ(TextAt(karpenter_.Created()[0], "/metadata/annotations/karpenter.sh~1nodepool-hash"),
            "7");
}

// K1962, with A4341 and K2689.
TEST_F(Buying, MergesNodesThatAreFullOnMemoryAndHoldsTheNewOneWhileReplicasMoveInTurn) {
  Sell("c1.4x8", 1.5);
  Sell("m1.4x16", 1.7);
  for (const std::string name : {"a", "b"}) {
    AddNodeOf(name, "c1.4x8");
    Deploy({.name = name, .nodes = {name, name}, .cpu = "500m", .memory = "4Gi"});
  }
  AwaitSteadyState(4);
  kubelet_.StallStarts("a");
  RunToBuy();
  ExpectFleet({"c1.4x8", "m1.4x16!"});
  EXPECT_EQ(Evictions(), 3);
  EXPECT_THAT(Must(ChildProcess::Run(
                  {BuildPath("stowage"), "status", "--kubeconfig", plane->kubeconfig()})),
              HasSubstr("on-demand m1.4x16 in zone-a"));
  kubelet_.StallStarts("a", false);
  ExpectFleet({"m1.4x16"});
  ExpectNoOutage();
  EXPECT_THAT(karpenter_.Created(), SizeIs(1));
}

// K2814.
TEST_F(Buying, EachTaintedPoolGetsItsOwnNode) {
  Sell("m1.16x64", 4);
  Sell("m1.4x16", 1);
  for (const std::string team : {"red", "blue"}) {
    const std::string taints = fmt::format("taints: [{{key: {}, effect: NoSchedule}}],", team);
    AddPool(team, taints);
    AddNodeOf(team, "m1.16x64", team, "on-demand", taints);
    Deploy({team,
            {team, team},
            "1",
            fmt::format("tolerations: [{{key: {0}, operator: Exists}}], nodeSelector: "
                        "{{karpenter.sh/nodepool: {0}}}",
                        team)});
  }
  AwaitSteadyState(4);
  RunToBuy();
  ExpectFleet({"m1.4x16", "m1.4x16"});
  ExpectNoOutage();
  std::vector<std::string> taints;
  for (const boost::json::value& claim : Claims())
    taints.push_back(TextAt(claim, "/spec/taints/0/key"));
  EXPECT_THAT(taints, UnorderedElementsAre("red", "blue"));
}

// K1440.
TEST_F(Buying, ATinySavingIsNotWorthItsEvictions) {
  Sell("m1.8x32", 0.400);
  Sell("m2.8x32", 0.399);
  AddNodeOf("old", "m1.8x32");
  Deploy({"web", std::vector<std::string>(8, "old"), "1"});
  AwaitSteadyState(8);
  RunToBuy();
  ExpectNothingBought();
}

// K1256.
TEST_F(Buying, ANodeThatAntiAffinityNeedsIsKept) {
  Sell("m1.4x16", 1);
  Sell("m1.8x32", 1.5);
  for (const char* name : {"a", "b"}) AddNodeOf(name, "m1.4x16");
  Deploy({"web",
          {"a", "b"},
          "1",
          "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
          "[{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}]}}"});
  AwaitSteadyState(2);
  RunToBuy("spread: Evict");
  ExpectNothingBought();
}

// A1573.
TEST_F(Buying, ADaemonSetThatHasOnlyLimitsTakesItsRoom) {
  Sell("m1.6x16", 2);
  AddOversizedNode();
  stage_.Create(Collection("apps", "daemonsets"),
                "{metadata: {name: agent}, spec: {selector: {matchLabels: {app: agent}}, template: "
                "{metadata: {labels: {app: agent}}, spec: {schedulerName: stowage, containers: "
                "[{name: agent, image: agent, resources: {limits: {cpu: 2500m}}}]}}}}");
  Sell("m1.8x32", 2.5);
  RunToBuy();
  ExpectFleet({"m1.8x32"});
  EXPECT_THAT(karpenter_.Created(), SizeIs(1));
}

// A6611.
TEST_F(Buying, ALiveNodesSizeIsTrustedOverTheEstimate) {
  Sell("m1.32x256", 8);
  Sell("m1.8x128", 2, {}, false);
  AddNodeOf("old", "m1.32x256");
  AddNodeOf("model", "m1.8x128");
  Deploy({.name = "web", .nodes = {"old", "old"}, .memory = "63Gi"});
  Deploy({.name = "lone", .nodes = {"model"}, .memory = "126Gi"});
  AwaitSteadyState(3);
  RunToBuy();
  ExpectFleet({"m1.8x128", "m1.8x128"});
  ExpectNoOutage();
}

// A7060 and A8256.
TEST_F(Buying, ANodeThatIsSmallerThanEstimatedGetsNoPodAndIsRemoved) {
  AddOversizedNode();
  karpenter_.Shrink("m1.4x16", "3900m");
  RunToBuy();
  EXPECT_TRUE(Logs(*stowage_, "the node has 3900m cpu, where its pods and daemons need 4"));
  ExpectOldNodeUntouched();
  EXPECT_TRUE(PlansNothingMore());
  EXPECT_THAT(karpenter_.Created(), SizeIs(1));
}

// K1879.
TEST_F(Buying, ANodeThatIsNeverInitializedGetsNoPod) {
  AddOversizedNode();
  karpenter_.SetReach(Reach::kRegistered);
  RunToBuy("replacementTimeout: 2s");
  EXPECT_TRUE(Logs(*stowage_, "NotInitialized"));
  ExpectOldNodeUntouched();
}

TEST_F(Buying, AClaimThatDoesNotLaunchIsDeletedEvenByASuccessor) {
  AddOversizedNode();
  karpenter_.SetReach(Reach::kNothing);
  proxy_->SetPolicy([](const ProxiedRequest& request) -> Fault {
    return {request.method == "DELETE" ? Fault::Kind::kDropRequest : Fault::Kind::kNone};
  });
  RunToBuy("replacementTimeout: 1s", proxy_->Kubeconfig(plane->kubeconfig()));
  EXPECT_TRUE(Logs(*stowage_, "Deleting a NodeClaim"));
  Kill();
  EXPECT_THAT(Claims(), SizeIs(1));
  RunToBuy("replacementTimeout: 1s");
  ExpectOldNodeUntouched();
  EXPECT_TRUE(PlansNothingMore());
  EXPECT_THAT(karpenter_.Created(), SizeIs(1));
}

// K1649.
TEST_F(Buying, WhereSpotIsSoldOutOnDemandIsBoughtIfThatStillSaves) {
  AddOversizedNode();
  karpenter_.SetReach(Reach::kSoldOut, "spot");
  karpenter_.SetReach(Reach::kNothing, "on-demand");
  RunToBuy("spot: Buy\nspread: Evict\nreplacementTimeout: 3s");
  ASSERT_TRUE(Eventually([&] { return karpenter_.Created().size() == 2; }));
  EXPECT_EQ(Karpenter::Required(karpenter_.Created()[0], "karpenter.sh/capacity-type"), "spot");
  EXPECT_EQ(Karpenter::Required(karpenter_.Created()[1], "karpenter.sh/capacity-type"),
            "on-demand");
  EXPECT_THAT(Marks(), IsEmpty());
  karpenter_.SetReach(Reach::kInitialized, "on-demand");
  ExpectFleet({"m1.4x16"});
  ExpectNoOutage();
}

// A3208 and A6635.
TEST_F(Buying, SpotReplacesSpotOnlyIfAskedAndWithSeveralTypes) {
  for (const char* type : {"m2.4x16", "m3.4x16"}) Sell(type, 1, "0.51");
  AddOversizedNode("spot");
  karpenter_.SetReach(Reach::kNothing);
  RunToBuy();
  ExpectNothingBought();
  RunToBuy("spot: Buy");
  ASSERT_TRUE(Eventually([&] { return !karpenter_.Created().empty(); }));
  EXPECT_EQ(Karpenter::Required(karpenter_.Created()[0], "node.kubernetes.io/instance-type"),
            "m1.4x16,m2.4x16,m3.4x16");
}

TEST_F(Buying, ThePoolsLimitsHold) {
  stage_.Patch(std::string(consolidator::kNodePoolsPath) + "/general", "spec: {limits: {cpu: 19}}");
  AddOversizedNode();
  RunToBuy();
  ExpectNothingBought();
}

TEST_F(Buying, AKillAtEachStageCostsNoNodeAndNoOutage) {
  const auto is_about = [](const char* method, const char* path) {
    return [=](const ProxiedRequest& request) {
      return request.method == method && request.path.find(path) != std::string::npos;
    };
  };
  AddOversizedNode();
  karpenter_.SetReach(Reach::kNothing);
  RunAndKillAt(is_about("POST", "/nodeclaims"));
  EXPECT_THAT(Claims(), IsEmpty());
  RunAndKillAt(is_about("POST", "/nodeclaims"), true);
  for (const Reach reach : {Reach::kNothing, Reach::kRegistered}) {
    karpenter_.SetReach(reach);
    RunToBuy();
    EXPECT_TRUE(Logs(*stowage_, "Taking over a NodeClaim"));
    Kill();
  }
  ExpectFleet({"m1.16x64", "m1.4x16!"});
  karpenter_.SetReach(Reach::kInitialized);
  RunAndKillAt(MarksNode);
  RunAndKillAt(is_about("POST", "/eviction"), true);
  RunAndKillAt(is_about("PATCH", "/nodes/stowage-"));
  ExpectFleet({"m1.4x16!"});
  RunAndKillAt(is_about("PATCH", "/nodeclaims/"));
  RunToBuy();
  EXPECT_TRUE(Eventually([&] {
    return api::ToJson(Claims().at(0).at("metadata").at("annotations")) ==
           R"({"karpenter.sh/nodepool-hash":"7"})";
  }));
  ExpectFleet({"m1.4x16"});
  ExpectNoOutage();
  EXPECT_EQ(Evictions(), 2);
  EXPECT_THAT(karpenter_.Created(), SizeIs(1));
}

TEST_F(Buying, ReleaseDeletesAnUnusedClaimAndLiftsTheProtectionOfOneInUse) {
  Sell("m1.16x64", 4);
  Sell("m1.4x16", 1);
  AddNodeOf("large", "m1.16x64");
  Deploy({"web", {"large", "large"}, "3"});
  AwaitSteadyState(2);
  kubelet_.StallStarts("web");
  RunToBuy();
  ASSERT_TRUE(Eventually([&] {
    return std::ranges::any_of(NodesOf("web"),
                               [](auto& node) { return node.starts_with("stowage-"); });
  }));
  Kill();
  EXPECT_THAT(Release("--dry-run"), HasSubstr("deleted (dry run)"));
  EXPECT_THAT(Claims(), SizeIs(2));
  EXPECT_THAT(Release(), ::testing::ContainsRegex("nodeclaim/[^ ]+ released"));
  ExpectFleet({"m1.16x64", "m1.4x16"});
  EXPECT_THAT(Release(), HasSubstr("No node"));
}

TEST_F(Buying, APriceFileThatMatchesNoNodeIsNamedOnce) {
  AddNodeOf("a", "m1.4x16");
  // Or it would go, being empty, and leave nothing to plan again.
  stage_.Patch("/api/v1/nodes/a", "metadata: {annotations: {karpenter.sh/do-not-disrupt: 'true'}}");
  Run({}, {"--prices", plane->folder().Write("other.csv", "c9.large,0.1")});
  EXPECT_TRUE(Logs(*stowage_, "other.csv: matches no node; the nodes are m1.4x16"));
  EXPECT_TRUE(PlansNothingMore());
  const std::string log = stowage_->Errors();
  EXPECT_EQ(log.find("matches no node"), log.rfind("matches no node"));
}

}  // namespace
}  // namespace stowage::test
