#include "moves/compulsion.h"
#include "purchases.h"

namespace stowage::test {
namespace {

using ::testing::UnorderedElementsAre;

class Vacating : public Planner {
 protected:
  Vacating() {
    policy = WithPreset(Policy(), Policy::Preset::kRecommended);
    policy.rearrange = false;
    request = {.circumstances = request.circumstances};
    request.sources.emplace();
    request.vacate = {"n"};
  }

  /// The reasons for which pods stay.
  std::vector<std::string_view> Stuck(const moves::Permits& permits = {}) {
    request.circumstances.compulsion = moves::RulesOfDrain(policy, permits);
    std::vector<std::string_view> codes;
    for (const moves::Blocker& blocker : Plan().stuck) codes.push_back(blocker.reason->code);
    return codes;
  }
};

TEST_F(Vacating, LeavesOutTheRulesThatOnlyWeighAMoveAgainstStaying) {
  world.Node("n", "cpu: 4", kLasting);
  world.Node("other", "cpu: 4");
  world.Node("idle", "cpu: 0");
  Deploy("web", {"n", "other"});
  EXPECT_THAT(Stuck(), IsEmpty());
  ASSERT_EQ(plan.repairs.size(), 1);
  EXPECT_EQ(plan.repairs[0].to, "other");
  EXPECT_THAT(plan.drains, IsEmpty());
  EXPECT_FALSE(world.cluster.node(world.cluster.FindNode("n")).unschedulable);
}

TEST_F(Vacating, FindsThePackingThatLargestFirstMisses) {
  world.Node("n", "cpu: 20");
  world.Node("a", "cpu: 10");
  world.Node("b", "cpu: 10");
  int made = 0;
  for (const int cpus : {5, 4, 4, 3, 2, 2})
    world.Replica(fmt::format("app{}", made++), "n", fmt::format("cpu: {}", cpus));
  EXPECT_THAT(Stuck(), IsEmpty());
  EXPECT_EQ(plan.repairs.size(), 6);
}

TEST_F(Vacating, MovesNoPodToAnotherNodeThatIsDrained) {
  world.Node("n", "cpu: 4");
  world.Node("m", "cpu: 4");
  world.Replica("web", "n", "cpu: 1", "spec: {tolerations: [{operator: Exists}]}");
  request.vacate = {"n", "m"};
  EXPECT_THAT(Stuck(), ElementsAre("NoRoom"));
}

TEST_F(Vacating, TakesThePodsOfANodeThatAnAutoscalerHasItsEyeOn) {
  TwoNodes(
      "",
      "spec: {taints: [{key: DeletionCandidateOfClusterAutoscaler, effect: PreferNoSchedule}]}");
  EXPECT_THAT(Stuck(), IsEmpty());
  EXPECT_EQ(plan.repairs.size(), 1);
}

TEST_F(Vacating, NamesEveryObjectionToAPodAndDropsThosePermitted) {
  TwoNodes(
      "metadata: {annotations: {karpenter.sh/do-not-disrupt: 'true'}}, "
      "spec: {volumes: [{name: data, emptyDir: {}}], containers: [{name: app, "
      "volumeMounts: [{name: data, mountPath: /data}]}]}");
  EXPECT_THAT(Stuck(), UnorderedElementsAre("PodOptOut", "LocalStorage"));
  EXPECT_THAT(Stuck({moves::Permit::kForce}), ElementsAre("LocalStorage"));
  EXPECT_THAT(Stuck({moves::Permit::kForce, moves::Permit::kDataLoss}), IsEmpty());
}

TEST_F(Vacating, OffersNoEvictionThatABudgetWouldRefuse) {
  world.Node("n", "cpu: 4");
  Deploy("web", {"n"});
  EXPECT_THAT(moves::PermitsFor(Stuck().at(0)), ::testing::Contains(moves::Permit::kPending));
  world.Apply(
      "apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: all}, spec: "
      "{minAvailable: 1, selector: {matchLabels: {app: web}}}");
  EXPECT_THAT(moves::PermitsFor(Stuck().at(0)), ElementsAre(moves::Permit::kWait));
  EXPECT_THAT(plan.stuck[0].message, HasSubstr("budget all"));
}

class Drift : public Purchases {
 protected:
  void Drifted(const std::string& node) {
    world.cluster.Set(engine::NodeClaim{.id = {"", node}, .node_name = node, .drifted = true});
  }
};

TEST_F(Drift, APlanPrefersADriftedNodeToALikeOneWithFewerPods) {
  // Only one of "a" and "b" fits on "home".
  request.may_buy = false;
  for (const char* node : {"home", "a", "b"}) Machine(node, "m8");
  Pods(1, "home", "cpu: 3", kLasting);
  Pods(1, "a", "cpu: 4200m");
  Pods(6, "b", "cpu: 700m");
  EXPECT_THAT(Drained(), ElementsAre("a"));
  Drifted("b");
  EXPECT_THAT(Drained(), ElementsAre("b"));
}

TEST_F(Drift, TheRepairEmptiesOnlyDriftedNodesWhereConsolidationIsOff) {
  for (const char* node : {"a", "b", "c"}) {
    Machine(node, "m8");
    Pods(1, node, "cpu: 1");
  }
  Drifted("b");
  policy.consolidate_after.reset();
  policy.thresholds = {{"cpu", 1}};
  EXPECT_THAT(Drained(), IsEmpty());
  policy.repairs = {{"Drift"}};
  ASSERT_THAT(Drained(), ElementsAre("b"));
  EXPECT_EQ(plan.drains[0].moves[0].reason, "Drift");
}

TEST_F(Drift, TheRepairBuysAReplacementThatSavesNothingAndReportsNoSaving) {
  Machine("n", "c8");
  Pods(1, "n", "cpu: 7, memory: 1Gi");
  Drifted("n");
  EXPECT_THAT(Bought(), IsEmpty());
  request.previous = plan.actions;
  policy.repairs = {{"Drift"}};
  EXPECT_THAT(Bought(), ElementsAre("c8"));
  EXPECT_NEAR(plan.hourly_cost_after, plan.hourly_cost, 1e-9);
}

TEST_F(Drift, TheRepairKeepsTheRulesThatProtectPods) {
  Machine("a", "m8");
  Machine("b", "m8");
  Pods(1, "a", "cpu: 1", kLasting);
  Drifted("a");
  policy.repairs = {{"Drift"}};
  EXPECT_EQ(KeptOf("a").reason, "PodOptOut");
}

}  // namespace
}  // namespace stowage::test
