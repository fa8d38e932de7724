// Blockers, as steps that add up.

#include "advice/peak.h"
#include "fixture.h"

namespace stowage::test {
namespace {

constexpr const char* kSidecar = "volumes: [{name: istio-data, emptyDir: {}}]";
constexpr const char* kData = "volumes: [{name: data, emptyDir: {}}]";

class Steps : public Planner {
 protected:
  Steps() {
    request.offer_options = true;
    world.Node("home", "cpu: 32");
    Deploy("anchor", {"home", "home"}, "nodeSelector: {kubernetes.io/hostname: home}");
    for (const char* node : {"a", "b", "c"}) world.Node(node, "cpu: 4");
    Deploy("web", {"a", "b", "c"});
  }

  /// "remedy, for culprits: nodes".
  static std::vector<std::string> Described(const std::vector<advice::PricedBlocker>& steps) {
    std::vector<std::string> lines;
    lines.reserve(steps.size());
    for (const advice::PricedBlocker& step : steps)
      lines.push_back(
          fmt::format("{}, for {}: {}", step.remedy, fmt::join(step.culprits, " "), step.nodes));
    return lines;
  }
};

TEST_F(Steps, EachCountsOnlyWhatItAddsToTheLast) {
  Deploy("lone", {"a"});
  Deploy("mesh", {"a", "b", "c"}, kSidecar);
  Deploy("pinned", {"c", "c"}, "nodeSelector: {kubernetes.io/hostname: c}");
  EXPECT_THAT(Described(Plan().blockers),
              ElementsAre("set `localStorage: Scratch`, for Deployment default/mesh: 1",
                          "set `singletons: Surge`, for Deployment default/lone: 1"));
  for (const advice::PricedBlocker& step : plan.blockers)
    EXPECT_NEAR(step.hourly_cost, plan.hourly_cost / 11, 1e-9);
  for (const planner::Kept& kept : plan.kept)
    EXPECT_EQ(kept.blocked, kept.node->name == "a" || kept.node->name == "b") << kept.node->name;
}

TEST_F(Steps, OneThatSavesNothingIsListedOnlyIfTheNextNeedsIt) {
  Deploy("lone", {"a"});
  Deploy("mesh", {"a", "home"}, kSidecar);
  EXPECT_THAT(Described(Plan().blockers),
              ElementsAre("set `singletons: Surge`, for Deployment default/lone: 0",
                          "set `localStorage: Scratch`, for Deployment default/mesh: 1"));
  EXPECT_EQ(plan.blockers[0].hourly_cost, 0);
}

TEST_F(Steps, NameNoFieldThatIsSetOrWouldNotHelp) {
  Deploy("recreated", {"a"}, "", "strategy: {type: Recreate}");
  EXPECT_THAT(Described(Plan().blockers),
              ElementsAre("add a replica, for Deployment default/recreated: 1"));
  Deploy("files", {"b", "home"}, kData);
  policy = WithPreset(policy, Policy::Preset::kRecommended);
  EXPECT_THAT(Described(Plan().blockers),
              ::testing::UnorderedElementsAre("add a replica, for Deployment default/recreated: 1",
                                              "name the volumes that may be lost in "
                                              "`scratchVolumes`, for Deployment default/files: 1"));
}

TEST_F(Steps, OneAnnotationLiftsAllThatYieldsToItAndSaysWhatIsLost) {
  Deploy("store", {"a"},
         fmt::format(
             "{}, containers: [{{name: c, image: redis, resources: {{requests: {{cpu: 1}}}}}}]",
             kData));
  ASSERT_THAT(Described(Plan().blockers),
              ElementsAre(HasSubstr("safe-to-evict, for Deployment default/store: 1")));
  EXPECT_EQ(plan.blockers[0].code(), "DataStore");
  EXPECT_THAT(plan.blockers[0].trade_offs.value(),
              ::testing::Contains(::testing::Field(&advice::TradeOff::kind, "LocalData")));
}

TEST_F(Steps, OfATeamFreeOnlyTheNodesThatNoOtherTeamHolds) {
  const auto opt_out = [&](const char* team, const char* node) {
    world.Replica(team, node, "cpu: 1",
                  fmt::format("metadata: {{labels: {{team: {}}}, annotations: "
                              "{{karpenter.sh/do-not-disrupt: 'true'}}}}",
                              team));
  };
  for (const char* node : {"a", "b"}) opt_out("red", node);
  for (const char* node : {"b", "c"}) opt_out("blue", node);
  plan = advice::MakePlan(world.cluster, world.profiles, policy, request,
                          advice::Team{.label = "team", .value = "red"});
  EXPECT_THAT(
      Described(plan.blockers),
      ElementsAre("remove the annotation, for ReplicaSet default/blue ReplicaSet default/red: 3"));
  ASSERT_THAT(Described(plan.team_blockers),
              ElementsAre("remove the annotation, for ReplicaSet default/red: 1"));
  EXPECT_THAT(plan.team_blockers[0].frees, ElementsAre("a"));
}

TEST_F(Planner, KeepsRoomForThePeakAndStillMovesItsWorkload) {
  for (const char* node : {"a", "b", "c", "d"}) world.Node(node, "cpu: 4");
  Deploy("web", {"a", "b", "c", "d"});
  const std::size_t pods = world.cluster.pod_count();
  for (const auto& [replicas, nodes, unplaced] :
       {std::array{4, 1, 0}, {8, 2, 0}, {9, 3, 0}, {18, 4, 2}}) {
    const engine::Peak peak = {{"default", "Deployment/web"}, replicas};
    advice::PeakPods added(world.cluster, {&peak, 1});
    EXPECT_EQ(Plan().nodes_after, nodes) << replicas;
    const advice::PeakCheck check = added.Check(world.profiles, plan);
    EXPECT_EQ(check.pods, replicas - 4);
    EXPECT_EQ(check.unplaced_before, unplaced);
    EXPECT_EQ(check.unplaced_after, unplaced);
  }
  EXPECT_EQ(world.cluster.pod_count(), pods);
}

TEST_F(Planner, APeakCountsEachWorkloadOnceByItsLargestMaximum) {
  world.Node("a", "cpu: 16");
  Deploy("web", {"a", "a"});
  world.Replica("web", "a", "cpu: 1");
  const std::size_t pods = world.cluster.pod_count();
  const std::vector<engine::Peak> peaks = {{{"default", "Deployment/web"}, 4},
                                           {{"default", "Deployment/web"}, 6},
                                           {{"default", "ReplicaSet/web"}, 4}};
  EXPECT_EQ(advice::PeakPods(world.cluster, peaks).Check(world.profiles, {}).pods, 4 + 3);
  EXPECT_EQ(world.cluster.pod_count(), pods);
}

}  // namespace
}  // namespace stowage::test
