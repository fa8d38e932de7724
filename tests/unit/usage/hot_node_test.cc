#include <random>

#include "fixture.h"
#include "unit/planner/purchases.h"

namespace stowage::test {
namespace {

using HotNode = Used;

UseByHour BusyFrom(HourIndex first, HourIndex hours, std::int32_t millicores) {
  return [=](HourIndex hour) {
    return Steady((hour - first) % kDay < hours ? millicores : 100, 100)(hour);
  };
}

TEST_F(HotNode, NoNodeIsGivenMoreMemoryThanItHas) {
  for (int i = 0; i < 6; ++i) {
    world.Node(fmt::format("n{}", i), "cpu: 4, memory: 14Gi");
    world.Replica("search", fmt::format("n{}", i), "cpu: 250m, memory: 512Mi");
  }
  EXPECT_EQ(Drained().size(), 5);
  Use("search-0", Steady(100, 6 << 10));
  TellLoads();
  EXPECT_EQ(Drained().size(), 3);
  Use("search-1", Steady(100, 10 << 10), 1, kLastHour - 3 * kDay);
  TellLoads();
  EXPECT_THAT(Drained(), IsEmpty());
  EXPECT_EQ(KeptOf("n0").reason, "HotNode");
}

TEST_F(Purchases, LeaveRoomForWhatADaemonUses) {
  Machine("n", "old");
  Pods(1, "n", "cpu: 1500m, memory: 1Gi");
  world.Pod("agent-x2x4z", "cpu: 100m",
            "spec: {nodeName: 'n'}, metadata: {ownerReferences: [{apiVersion: apps/v1, kind: "
            "DaemonSet, name: agent, uid: u, controller: true}]}");
  const auto using_as_much_as = [&](const engine::Resources& used) {
    world.cluster.Set(engine::Load{{"default", "DaemonSet/agent"}, engine::DayLoad::Steady(used)});
    return Bought();
  };
  EXPECT_THAT(using_as_much_as({{"cpu", 50}}), ElementsAre("c2"));
  EXPECT_THAT(using_as_much_as({{"cpu", 1000}}), ElementsAre("c4"));
  EXPECT_THAT(using_as_much_as({{"memory", 5LL << 30}}), ElementsAre("m2"));
}

TEST_F(HotNode, PodsThatAreBusyAtOtherHoursShareANode) {
  policy.singletons = Handling::kEvict;
  for (const char* name : {"day", "night"}) {
    world.Node(name, "cpu: 4, memory: 16Gi");
    world.Replica(name, name, "cpu: 1");
  }
  Use("day-0", BusyFrom(7, 12, 3000));
  Use("night-0", BusyFrom(19, 12, 3000));
  TellLoads();
  EXPECT_EQ(Drained().size(), 1);
  Use("night-0", BusyFrom(18, 1, 3000));
  TellLoads();
  EXPECT_THAT(Drained(), IsEmpty());
}

TEST_F(HotNode, NoPlanTakesANodePastItsSizeAtAnyHour) {
  policy.rearrange = true;
  std::mt19937 random(7);
  const auto below = [&](int bound) { return static_cast<std::int32_t>(random() % bound); };
  std::map<std::string, UseByHour> use_of;
  std::map<std::string, std::string> node_of;
  for (int i = 0; i < 24; ++i) world.Node(fmt::format("n{}", i), "cpu: 8, memory: 16Gi");
  for (int i = 0; i < 48; ++i) {
    const std::string app = fmt::format("app{}", i / 2);
    const std::string pod = fmt::format("{}-{}", app, i % 2);
    world.Replica(app, node_of[pod] = fmt::format("n{}", i % 24), "cpu: 100m, memory: 100Mi");
    use_of[pod] = [busy = BusyFrom(below(24), 1 + below(8), below(3900)),
                   memory = below(4000)](HourIndex hour) {
      return Steady(busy(hour).cpu_mean,
                    memory + 300 * static_cast<std::int32_t>(hour % kDay / 6))(hour);
    };
    Use(pod, use_of[pod], kDay);
  }
  TellLoads();
  EXPECT_GE(Plan().drains.size(), 10);
  for (const planner::Drain& drain : plan.drains) {
    for (const planner::Move& move : drain.moves) node_of[move.pod->name] = move.to;
  }
  for (HourIndex hour = kLastHour - kDay + 1; hour <= kLastHour; ++hour) {
    std::map<std::string, std::pair<int, int>> sums;
    for (const auto& [pod, node] : node_of) {
      ASSERT_LE(sums[node].first += use_of[pod](hour).cpu_mean, 8000);
      ASSERT_LE(sums[node].second += use_of[pod](hour).memory, 16 << 10);
    }
  }
}

TEST_F(HotNode, NothingMovesWhileUsageIsAwaited) {
  TwoNodes();
  world.cluster.Set(engine::Load());
  EXPECT_EQ(KeptOf("n").reason, "UnreadUsage");
  world.cluster.Erase(engine::Load());
  EXPECT_THAT(Drained(), ElementsAre("n"));
}

TEST_F(HotNode, ANewPodGoesToACoolNodeIfThereIsOne) {
  for (const char* node : {"full", "roomy"}) world.Node(node, "cpu: 8, memory: 16Gi");
  world.Replica("hog", "full", "cpu: 4, memory: 1Gi");
  world.Replica("calm", "roomy", "cpu: 1, memory: 1Gi");
  Use("hog-0", Steady(100, 15 << 10));
  TellLoads();
  EXPECT_EQ(world.Schedule("small", "cpu: 1, memory: 512Mi"), "full");
  EXPECT_EQ(world.Schedule("large", "cpu: 1, memory: 2Gi"), "roomy");
  EXPECT_EQ(world.Schedule("huge", "cpu: 1, memory: 14Gi"), "full") << "it does not wait";
}

TEST_F(HotNode, TheRepairMovesAsFewPodsAsRelieveIt) {
  world.Node("hot", "cpu: 4, memory: 16Gi");
  for (const char* node : {"cool", "warm"}) world.Node(node, "cpu: 4, memory: 16Gi", kLasting);
  policy.singletons = Handling::kEvict;
  policy.consolidate_after.reset();
  for (const auto& [app, node, millicores] :
       {std::tuple("a", "hot", 200), std::tuple("b", "hot", 2500), std::tuple("c", "hot", 2000),
        std::tuple("d", "warm", 3000)}) {
    world.Replica(app, node, "cpu: 100m");
    Use(fmt::format("{}-0", app), BusyFrom(9, 3, millicores));
  }
  TellLoads();
  EXPECT_THAT(Plan().repairs, IsEmpty());
  policy.repairs = {{"HotNodes"}};
  ASSERT_EQ(Plan().repairs.size(), 1);
  EXPECT_EQ(plan.repairs[0].pod->name + '>' + plan.repairs[0].to, "b-0>cool");
}

TEST_F(HotNode, TheRepairKeepsItsThresholdsAtBothEnds) {
  for (const char* node : {"hot", "warm"}) world.Node(node, "cpu: 4, memory: 16Gi");
  policy.singletons = Handling::kEvict;
  policy.consolidate_after.reset();
  for (const auto& [app, node, millicores] :
       {std::tuple("a", "hot", 2000), std::tuple("b", "hot", 1000),
        std::tuple("c", "warm", 1000)}) {
    world.Replica(app, node, "cpu: 100m");
    Use(fmt::format("{}-0", app), BusyFrom(9, 3, millicores));
  }
  TellLoads();
  policy.repairs = {{.name = "HotNodes", .use_target_thresholds = {{"cpu", 60}}}};
  ASSERT_EQ(Plan().repairs.size(), 1);
  EXPECT_EQ(plan.repairs[0].pod->name, "b-0") << "the other would take its destination past 60%";
  policy.repairs[0].use_thresholds = {{"cpu", 20}};
  EXPECT_THAT(Plan().repairs, IsEmpty());
  policy.repairs[0].use_thresholds = {{"cpu", 30}};
  EXPECT_EQ(Plan().repairs.size(), 1);
  policy.repairs[0].max_evictions_per_node = 0;
  EXPECT_THAT(Plan().repairs, IsEmpty());
}

TEST_F(HotNode, TheRepairGoesByWhatEachPodUsedInTheLastDay) {
  for (const char* node : {"a", "b", "spare"}) world.Node(node, "cpu: 4, memory: 16Gi");
  for (const char* node : {"a", "a", "b"}) world.Replica("db", node, "cpu: 100m");
  Use("db-0", Steady(500, 100));
  Use("db-1", Steady(500, 100));
  Use("db-2", Steady(3500, 100));
  TellLoads();
  policy.repairs = {{"HotNodes"}};
  EXPECT_THAT(Plan().repairs, IsEmpty());
}

}  // namespace
}  // namespace stowage::test
