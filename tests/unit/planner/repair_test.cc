#include "api/json.h"
#include "repairs_fixture.h"

namespace stowage::test {
namespace {

TEST_F(Repairs, MoveAPodOffATaintWithoutADrain) {
  Shared("spec: {taints: [{key: maintenance, effect: NoSchedule}]}");
  EXPECT_THAT(Repaired(), IsEmpty());
  Ask("NodeTaints");
  EXPECT_THAT(Repaired(), ElementsAre("web-1>home NodeTaints"));
  EXPECT_THAT(plan.drains, IsEmpty());
  ASSERT_EQ(plan.actions.size(), 1);
  EXPECT_EQ(std::get<planner::Move>(plan.actions[0].what).drain, "");
}

TEST_F(Repairs, LeaveACordonToWhoeverSetIt) {
  Shared(
      "spec: {unschedulable: true, taints: [{key: node.kubernetes.io/unschedulable, effect: "
      "NoSchedule}]}");
  Ask("NodeTaints");
  EXPECT_THAT(Repaired(), IsEmpty());
}

TEST_F(Repairs, FollowALabelOnlyWhereThereIsRoom) {
  Shared("", "spec: {nodeSelector: {disk: ssd}}");
  Ask("{name: NodeAffinity}");
  EXPECT_THAT(Repaired(), ElementsAre("web-1>home NodeAffinity"));
  world.Pod("filler", "cpu: 14", "spec: {nodeName: home}");
  EXPECT_THAT(Repaired(), IsEmpty());
}

TEST_F(Repairs, TakeAlongAPodThatMustBeNear) {
  Shared("spec: {taints: [{key: maintenance, effect: NoSchedule}]}");
  world.Replica(
      "client", "n", "cpu: 1",
      "spec: {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
      "[{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}]}}}");
  Ask("NodeTaints");
  EXPECT_THAT(Repaired(), IsEmpty()) << "a lone replica stays, and so does its neighbour";
  policy.singletons = Handling::kEvict;
  EXPECT_THAT(Repaired(), ElementsAre("web-1>home NodeTaints", "client-0>home NodeTaints"));
}

TEST_F(Repairs, RunWhateverKeepsTheNodeFromGoingButNotWhereItOptsOut) {
  Shared("spec: {taints: [{key: maintenance, effect: NoSchedule}]}");
  Ask("NodeTaints");
  policy.consolidate_after.reset();
  policy.thresholds = {{"cpu", 1}};
  EXPECT_THAT(Repaired(), ElementsAre("web-1>home NodeTaints"));
  world.Node(
      "n", "cpu: 4",
      fmt::format("{}, spec: {{taints: [{{key: maintenance, effect: NoSchedule}}]}}", kLasting));
  EXPECT_THAT(Repaired(), IsEmpty());
  EXPECT_THAT(Unmended(), ElementsAre(HasSubstr("default/web-1 is on a node that is left alone")));
}

TEST_F(Repairs, MindOnlyTheTaintsAndPodsThatTheirArgumentsName) {
  Shared("spec: {taints: [{key: team, value: a, effect: PreferNoSchedule}]}");
  const auto moves_with = [&](std::string_view arguments) {
    Ask(fmt::format("{{name: NodeTaints, {}}}", arguments));
    return Repaired().size();
  };
  EXPECT_EQ(moves_with(""), 0);
  const std::string soft = "includePreferNoSchedule: true, ";
  EXPECT_EQ(moves_with(soft), 1);
  EXPECT_EQ(moves_with(soft + "includedTaints: [team=a], namespaces: {include: ['def*']}"), 1);
  for (const char* other : {"includedTaints: [team=b]", "excludedTaints: [team]",
                            "namespaces: {exclude: [default]}", "labelSelector: app=db"})
    EXPECT_EQ(moves_with(soft + other), 0) << other;
}

// descheduler#1707: the node that has room is not the one that is preferred.
TEST_F(Repairs, SeekAPreferredNodeOnlyIfThatOneHasRoom) {
  Shared("",
         "spec: {affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: "
         "[{weight: 1, preference: {matchExpressions: [{key: disk, operator: Exists}]}}]}}}");
  world.Node("other", "cpu: 16", kLasting);
  Ask("{name: NodeAffinity, nodeAffinityType: [preferredDuringSchedulingIgnoredDuringExecution]}");
  EXPECT_THAT(Repaired(), ElementsAre("web-1>home NodeAffinity"));
  world.Pod("filler", "cpu: 14", "spec: {nodeName: home}");
  EXPECT_THAT(Repaired(), IsEmpty());
}

TEST_F(Repairs, PartPodsThatShunEachOtherWithTheFewestMoves) {
  Nodes({"a", "b", "c", "d"});
  Deploy("web", {"a", "a", "a"},
         "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
         "[{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}]}}");
  Ask("PodAntiAffinity");
  EXPECT_EQ(Repaired().size(), 2);
  EXPECT_THAT(Settle("web"), ElementsAre(1, 1, 1));
}

TEST_F(Repairs, LevelASpreadAndKeepANodeForIt) {
  for (const char* strength : {"DoNotSchedule", "ScheduleAnyway"}) {
    Nodes({"a", "b", "c"});
    Deploy(strength, {"a", "a", "a", "a", "b", "b"}, SpreadOf(strength, strength));
    Ask(fmt::format("{{name: TopologySpread, constraints: [{}]}}", strength));
    EXPECT_EQ(Repaired().size(), 2) << strength;
    EXPECT_THAT(Settle(strength), ElementsAre(2, 2, 2)) << strength;
  }
}

// descheduler#636 and #1138: the emptiest zone is full.
TEST_F(Repairs, LeaveASpreadThatNoMoveWouldLessen) {
  Nodes({"a", "b", "c"});
  Deploy("web", {"a", "a", "a", "a", "b", "b", "b", "c", "c"}, SpreadOf("web", "ScheduleAnyway"));
  Ask("{name: TopologySpread, constraints: [ScheduleAnyway]}");
  for (const char* node : {"a", "b"})
    world.Pod(fmt::format("pin-{}", node), "", fmt::format("spec: {{nodeName: {}}}", node));
  EXPECT_THAT(Repaired(), ElementsAre(HasSubstr(">c ")));
  world.Node("c", "cpu: 2", fmt::format("metadata: {{labels: {{{}: c}}}}", engine::kZoneLabel));
  EXPECT_THAT(Repaired(), IsEmpty()) << "the emptiest zone is full";
  EXPECT_THAT(Unmended(), ElementsAre(HasSubstr("TopologySpread")));
}

TEST_F(Repairs, ShareOutDuplicatesAndDoNotGatherThemAgain) {
  Nodes({"a", "b", "c"}, kLasting);
  Nodes({"a"});
  Deploy("web", {"a", "a", "a", "a", "a"});
  Ask("Duplicates");
  EXPECT_EQ(Repaired().size(), 3);
  EXPECT_THAT(Settle("web"), ElementsAre(1, 2, 2));
}

// descheduler#994: kube-scheduler puts the pod back.
TEST_F(Repairs, ThatAnotherSchedulerCouldUndoNeedSteering) {
  Nodes({"a", "b"});
  Deploy("web", {"a", "a"}, "schedulerName: default-scheduler");
  Ask("Duplicates");
  EXPECT_THAT(Repaired(), IsEmpty());
  policy.steering = Policy::Steering::kMoves;
  EXPECT_THAT(Repaired(), ElementsAre("web-v1-0>b Duplicates"));
}

TEST_F(Repairs, BalanceRelievesAFullNodeAndFillsNoOther) {
  Nodes({"a", "b", "c"});
  Deploy("web", std::vector<std::string>(7, "a"));
  Ask("Balance");
  EXPECT_EQ(Repaired().size(), 3);
  EXPECT_THAT(Settle("web"), ElementsAre(3, 4));
}

TEST_F(Repairs, BalanceUsesTheRoomThatItsOwnMovesLeave) {
  world.Node("a", "cpu: 8");
  world.Node("c", "cpu: 12");
  world.Node("tiny", "cpu: 1");
  // Only "b" suits the pods of "a", which is fuller and so comes first.
  world.Node("b", "cpu: 16", "metadata: {labels: {disk: ssd}}");
  for (int i = 0; i < 2; ++i)
    world.Replica("picky", "a", "cpu: 4", "spec: {nodeSelector: {disk: ssd}}");
  for (int i = 0; i < 2; ++i) world.Replica("large", "b", i == 0 ? "cpu: 6" : "cpu: 3");
  Ask("Balance");
  policy.consolidate_after.reset();
  EXPECT_THAT(Repaired(), ElementsAre("large-0>c Balance", "picky-0>b Balance"));
  EXPECT_THAT(Settle("picky"), ElementsAre(1, 1));
}

TEST_F(Repairs, BalanceKeepsItsLimitOnEvictionsFromANode) {
  Nodes({"a", "b", "c"});
  Deploy("web", std::vector<std::string>(8, "a"));
  Ask("{name: Balance, evictionLimits: {node: 2}}");
  EXPECT_EQ(Repaired().size(), 2);
  EXPECT_THAT(Unmended(), IsEmpty());
}

TEST_F(Repairs, BalanceGoesByAMeanThatItsMovesDoNotShift) {
  world.Node("small", "cpu: 4");
  for (const char* node : {"large", "larger"}) world.Node(node, "cpu: 16");
  Deploy("web", {"small", "small", "small", "small", "large", "large", "large", "large", "large"});
  Ask("{name: Balance, useDeviationThresholds: true, thresholds: {cpu: 5}, targetThresholds: "
      "{cpu: 5}}");
  policy.consolidate_after.reset();
  EXPECT_THAT(Settle("web"), ElementsAre(1, 4, 4));
}

// descheduler#1695.
TEST_F(Repairs, BalanceLeavesAPodThatWouldOverloadAnyNode) {
  Nodes({"a", "b", "c", "d"});
  for (const char* node : {"a", "b"}) world.Replica("large", node, "cpu: 6");
  Ask("Balance");
  EXPECT_THAT(Repaired(), IsEmpty());
  EXPECT_THAT(Unmended(), ElementsAre(HasSubstr("past the targetThresholds of Balance")));
  Ask("{name: Balance, useDeviationThresholds: true, thresholds: {cpu: 10}, targetThresholds: "
      "{cpu: 10}}");
  EXPECT_THAT(Repaired(), IsEmpty());
}

TEST_F(Repairs, GatherRoomForAPendingPodWithTheFewestMoves) {
  Nodes({"a", "b", "c"});
  Deploy("small", {"a", "a", "a", "a", "a", "a", "c", "c", "c", "c", "c"});
  for (const char* node : {"b", "b"}) world.Replica("large", node, "cpu: 3");
  world.Pod("waiting", "cpu: 5");
  Ask("PendingPods");
  EXPECT_THAT(Repaired(), ElementsAre("large-0>c PendingPods"));
  EXPECT_EQ(KeptOf("b").reason, "PendingPods");

  world.Pod("waiting", "cpu: 8");
  EXPECT_THAT(Repaired(), IsEmpty()) << "the cluster has only 7 CPUs free";
  EXPECT_THAT(Unmended(), ElementsAre(HasSubstr("default/waiting")));
}

TEST_F(Repairs, GatherRoomForAGangOnlyIfItThenFitsWhole) {
  Nodes({"a", "b", "c", "d"});
  for (const char* node : {"a", "b", "c", "d"}) world.Replica("web", node, "cpu: 4");
  world.Apply(
      "apiVersion: scheduling.x-k8s.io/v1alpha1, kind: PodGroup, metadata: {name: g}, spec: "
      "{minMember: 2}");
  const auto add_member = [&](const char* name) {
    world.Pod(name, "cpu: 8", "metadata: {labels: {scheduling.x-k8s.io/pod-group: g}}");
  };
  Ask("PendingPods");
  add_member("first");
  EXPECT_THAT(Repaired(), IsEmpty());
  add_member("second");
  EXPECT_EQ(Repaired().size(), 2);
}

// descheduler#827: the other node has no room, so the pod came back every time.
TEST_F(Repairs, LeaveADuplicateThatFitsNowhereElse) {
  Nodes({"a", "b"});
  Deploy("web", {"a", "a"});
  world.Pod("filler", "cpu: 8", "spec: {nodeName: b}");
  Ask("Duplicates");
  EXPECT_THAT(Repaired(), IsEmpty());
  EXPECT_THAT(Unmended(),
              ElementsAre("No allowed move mends Duplicates for Deployment default/web: "
                          "default/web-v1-0 fits on no node that would mend it"));
}

// descheduler#566: the emptiest zone takes no pod, and no other is within the skew.
TEST_F(Repairs, ComeToRestBesideATaintedDomain) {
  Nodes({"a", "b"});
  world.Node("c", "cpu: 8",
             fmt::format("metadata: {{labels: {{{}: c}}}}, spec: {{taints: [{{key: gpu, effect: "
                         "NoSchedule}}]}}",
                         engine::kZoneLabel));
  world.Pod("pin", "", "spec: {nodeName: c}");
  Deploy("soft", {"a", "a", "a", "b"}, SpreadOf("soft", "ScheduleAnyway"));
  Deploy("hard", {"a", "a", "b", "b"}, SpreadOf("hard", "DoNotSchedule"));
  Ask("{name: TopologySpread, constraints: [DoNotSchedule, ScheduleAnyway]}");
  EXPECT_THAT(Repaired(), ElementsAre("soft-v1-0>b TopologySpread"));
  EXPECT_THAT(Settle("soft"), ElementsAre(2, 2));
  EXPECT_THAT(Unmended(), ElementsAre(HasSubstr("default/soft"), HasSubstr("default/hard")));
}

TEST_F(Repairs, LevelASoftSpreadOverNodes) {
  Nodes({"a", "b", "c"});
  Deploy("web", {"a", "a", "a", "b", "b", "b"},
         SpreadOf("web", "ScheduleAnyway", engine::kHostnameLabel));
  Ask("{name: TopologySpread, constraints: [ScheduleAnyway]}");
  EXPECT_THAT(Settle("web"), ElementsAre(2, 2, 2));
  EXPECT_THAT(Unmended(), IsEmpty());
}

TEST_F(Repairs, LevelASoftSpreadOverTheZonesThatItsPodsMayUse) {
  Nodes({"c"});
  for (const char* node : {"a", "b"}) {
    world.Node(
        node, "cpu: 8",
        fmt::format("metadata: {{labels: {{{}: {}, disk: ssd}}}}", engine::kZoneLabel, node));
  }
  Deploy("web", {"a", "a", "a", "a"},
         "nodeSelector: {disk: ssd}, " + SpreadOf("web", "ScheduleAnyway"));
  Ask("{name: TopologySpread, constraints: [ScheduleAnyway]}");
  policy.consolidate_after.reset();
  EXPECT_THAT(Settle("web"), ElementsAre(2, 2));
}

TEST_F(Repairs, NameTheRuleThatLeavesNoPlace) {
  Shared("spec: {taints: [{key: maintenance, effect: NoSchedule}]}",
         "spec: {affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: "
         "[{weight: 1, podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: "
         "{matchLabels: {app: web}}}}]}}}");
  Ask("NodeTaints");
  EXPECT_THAT(Repaired(), IsEmpty());
  EXPECT_THAT(Unmended(), ElementsAre(HasSubstr("beside pods that it prefers to avoid")));
}

TEST_F(Repairs, AreNotUndoneByDrainingTheNodeThatMendedThem) {
  Nodes({"a", "b"});
  Deploy("web", {"a", "a", "a", "a"});
  Ask("Duplicates");
  EXPECT_THAT(Settle("web"), ElementsAre(2, 2));
}

TEST_F(Repairs, KeepTheirDomainThoughThePodsNodeGoes) {
  const auto add = [&](const char* name, const char* zone, const char* size) {
    world.Node(name, size,
               fmt::format("metadata: {{labels: {{{}: {}}}}}", engine::kZoneLabel, zone));
  };
  add("dear", "a", "cpu: 16");
  add("cheap", "a", "cpu: 4");
  add("other", "b", "cpu: 8");
  Deploy("web", {"dear", "dear"}, SpreadOf("web", "ScheduleAnyway"));
  for (const char* node : {"cheap", "other"}) world.Replica("db", node, "cpu: 1");
  Ask("{name: TopologySpread, constraints: [ScheduleAnyway]}");
  policy.rearrange = true;
  EXPECT_THAT(Repaired(), ElementsAre(HasSubstr(">other TopologySpread")));
}

TEST_F(Repairs, CountNoFailedPodTowardANodesShare) {
  Nodes({"a", "b"}, kLasting);
  Nodes({"a"});
  Deploy("web", {"a", "a"});
  for (int i = 0; i < 3; ++i) world.Replica("web-v1", "b", "cpu: 1", "status: {phase: Failed}");
  Ask("Duplicates");
  EXPECT_EQ(Repaired().size(), 1);
}

TEST_F(Repairs, ComeBeforeAnEvenLoad) {
  Shared("spec: {taints: [{key: maintenance, effect: NoSchedule}]}");
  world.Pod("filler", "cpu: 10", "spec: {nodeName: home}");
  world.Node("full", "cpu: 1");
  world.Pod("other", "cpu: 1", "spec: {nodeName: full}");
  Ask("Balance, Duplicates, NodeTaints");
  EXPECT_THAT(Repaired(), ElementsAre("web-1>home NodeTaints"));
  world.Node("spare", "cpu: 16", kLasting);
  EXPECT_THAT(Repaired(), ElementsAre("web-1>spare NodeTaints"));
}

TEST_F(Repairs, SendAPodStraightToWhereTheNextPlanWouldMoveItOn) {
  world.Node("old", "cpu: 8", "spec: {taints: [{key: maintenance, effect: NoSchedule}]}");
  world.Node("ssd", "cpu: 8", "metadata: {labels: {disk: ssd}}");
  world.Node("large", "cpu: 32");
  world.Pod("bare", "cpu: 1", "spec: {nodeName: ssd}");
  world.Replica("any", "old", "cpu: 1");
  world.Replica("picky", "old", "cpu: 4", "spec: {nodeSelector: {disk: ssd}}");
  Ask("NodeTaints, Balance");
  policy.singletons = Handling::kEvict;
  policy.consolidate_after.reset();
  EXPECT_THAT(Repaired(), ElementsAre("any-0>large NodeTaints", "picky-0>ssd NodeTaints"));
  EXPECT_THAT(Settle("any"), ElementsAre(1));
}

TEST_F(Repairs, LeaveAHardTaintForNoSoftOneThatTheyMind) {
  Shared("spec: {taints: [{key: maintenance, effect: NoSchedule}]}");
  world.Node("next", "cpu: 2", "spec: {taints: [{key: maintenance, effect: PreferNoSchedule}]}");
  world.Pod("bare", "cpu: 1", "spec: {nodeName: next, tolerations: [{operator: Exists}]}");
  Ask("{name: NodeTaints, includePreferNoSchedule: true}");
  EXPECT_THAT(Repaired(), ElementsAre("web-1>home NodeTaints"));
  world.Pod("filler", "cpu: 14", "spec: {nodeName: home}");
  EXPECT_THAT(Repaired(), ElementsAre("web-1>next NodeTaints"));
}

TEST_F(Repairs, LeaveATaintThatAnAgentSetsWhileItRestarts) {
  Shared("spec: {taints: [{key: node.cilium.io/agent-not-ready, effect: NoSchedule}]}");
  Ask("NodeTaints");
  EXPECT_THAT(Repaired(), IsEmpty());
}

TEST_F(Repairs, MendTwoViolationsWithOneMoveWhereTheyCan) {
  Nodes({"a", "b"});
  world.Node("a2", "cpu: 8",
             fmt::format("metadata: {{labels: {{{}: a}}}}, spec: {{taints: [{{key: old, effect: "
                         "NoSchedule}}]}}",
                         engine::kZoneLabel));
  Deploy("web", {"a", "a2"}, SpreadOf("web", "DoNotSchedule"));
  Ask("TopologySpread, NodeTaints");
  EXPECT_THAT(Repaired(), ElementsAre("web-v1-1>b TopologySpread"));
  EXPECT_THAT(Unmended(), IsEmpty());
}

TEST(RepairPolicies, ArePrintedAsTheyWereRead) {
  const Policy policy =
      Must(WithRepairs("PendingPods, {name: NodeTaints, excludedTaints: [a=b], "
                       "includePreferNoSchedule: true, "
                       "namespaces: {include: [shop]}}, {name: TopologySpread, "
                       "constraints: [ScheduleAnyway], "
                       "labelSelector: app=web}, {name: Duplicates, "
                       "excludeOwnerKinds: [Job]}, {name: Balance, "
                       "thresholds: {cpu: 5}, targetThresholds: {cpu: 70}, "
                       "numberOfNodes: 2, evictionLimits: {node: "
                       "1}}, FailedPods, TooManyRestarts, {name: PodLifetime, "
                       "ownerKinds: {include: [Job]}, exitCodes: [-1], states: [Error], "
                       "priorityThreshold: -5, conditions: "
                       "[{type: Ready, status: False, minTimeSinceLastTransitionSeconds: 60}]}"))
          .policy;
  ASSERT_EQ(policy.repairs.size(), 8);
  EXPECT_EQ(Must(config::ParsePolicy(api::ToJson(config::ToDocument(policy)))).policy.repairs,
            policy.repairs);
}

TEST(RepairPolicies, ThatCannotWorkAreRefused) {
  for (const auto& [repairs, cause] : std::map<std::string, std::string>{
           {"Duplicate", "did you mean Duplicates"},
           {"{name: PodLifetime, states: [Pendng]}", "did you mean Pending"},
           {"{name: PodLifetime, conditions: [{}]}", "any condition"},
           {"{name: TooManyRestarts, podRestartThreshold: 0}", "podRestartThreshold"},
           {"{name: FailedPods, minPodLifetimeSeconds: -1}", "minPodLifetimeSeconds"},
           {"{namespaces: {}}", "needs the name"},
           {"{name: NodeTaints, constraints: []}", "constraints"},
           {"{name: Balance, thresholds: {cpu: 10}}", "the same resources"},
           {"{name: Balance, thresholds: {cpu: 60}, targetThresholds: {cpu: 50}}", "not be above"},
           {"{name: TopologySpread, constraints: [ScheduleAnyway]}], preferences: Evict, pools: [",
            "preferences: Evict"}}) {
    const auto file = WithRepairs(repairs);
    ASSERT_FALSE(file) << repairs;
    EXPECT_THAT(file.error().message, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace stowage::test
