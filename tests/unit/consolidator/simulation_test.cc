// The real executor and planner against a model of a cluster in which much goes wrong. For a long
// run: STOWAGE_SEEDS=220 consolidator_test --gtest_filter='Simulation.KeepsEveryPromise*'

#include <array>
#include <iostream>
#include <set>

#include "advice/advise.h"
#include "plugins/builtins.h"
#include "support/results.h"
#include "unit/consolidator/storm.h"
#include "world/property.h"

namespace stowage::consolidator {
namespace {

TEST(Simulation, KeepsEveryPromiseThroughCrashesLostWritesAndRollouts) {
  int faults = 0;
  std::map<std::string, int> events;
  test::ForSeeds(Affordable(6), [&](std::uint32_t seed) {
    Storm storm(seed);
    if (seed % 2 == 1) storm.EnableBuying(seed % 4 == 3);
    EXPECT_EQ(storm.Run(), "");
    faults += storm.faults;
    for (const Event& event : storm.wiring_.events) {
      ++events[event.reason];
      if (event.reason == "Moved" && event.note.ends_with("NodeAffinity")) ++events["Repaired"];
      if (event.reason == "Moved" && event.note.ends_with("PodLifetime")) ++events["Renewed"];
      if (event.note.starts_with("ReplacementCrashed")) ++events["Crashed"];
    }
  });
  std::cout << faults << " faults:";
  for (const auto& [reason, count] : events) std::cout << ' ' << reason << '=' << count;
  std::cout << '\n';
  EXPECT_GT(events["Evicted"], 0);
  EXPECT_GT(events["Buying"], 0);
  EXPECT_GT(events["Repaired"], 0);
  EXPECT_GT(events["Renewed"], 0);
  EXPECT_GT(events["Crashed"], 0);
}

/// Whether some storm shows an outage once `spoil` has put a fault in.
bool IsFoundOut(const std::function<void(Storm&)>& spoil) {
  for (std::uint32_t seed = 0; seed < 30; ++seed) {
    Storm storm(seed);
    spoil(storm);
    if (storm.Run().ends_with("pods Ready")) return true;
  }
  return false;
}

TEST(Simulation, FindsOutAnExecutorThatTakesABoundPodForReady) {
  EXPECT_TRUE(IsFoundOut([](Storm& storm) {
    storm.has_late_failures = false;
    storm.policy_.soak = 0s;
    storm.wiring_.distort = [](engine::Pod& pod) { pod.ready = !pod.node_name.empty(); };
  }));
}

TEST(Simulation, FindsOutAnExecutorThatTrustsTheFirstReady) {
  EXPECT_TRUE(IsFoundOut([](Storm& storm) { storm.policy_.soak = 0s; }));
}

TEST(Simulation, AFaultOfTheWholeClusterHurtsOnlyTheMovesThatBeganBeforeItShowed) {
  int halts = 0;
  test::ForSeeds(Affordable(9), [&](std::uint32_t seed) {
    RandomBench bench(seed, static_cast<RandomBench::Pods>(seed % 3));
    bench.policy_.interval = 10s;
    bench.policy_.replacement_timeout = 30s;
    bench.policy_.admission_check = false;
    const auto works = bench.OneIn(2) ? &App::pods_start : &App::pods_are_admitted;
    for (auto& [name, app] : bench.model_.apps) app.*works = false;
    const auto begun = [&] { return bench.Calls("evict").size() + bench.Calls("detach").size(); };
    const auto failed = [&] {
      std::set<engine::ObjectName> workloads;
      for (const engine::NodeIndex node : bench.model_.cluster.nodes()) {
        for (const SetAside& entry :
             MarkOf(bench.model_.cluster.node(node)).value_or(Mark()).set_aside)
          workloads.insert(entry.workload);
      }
      return workloads.size();
    };
    bench.Lead();
    for (int i = 0; i < 1800 && failed() < 2; ++i) bench.Pass(100ms);
    if (failed() < 2) return;
    ++halts;
    const std::size_t before = begun();
    EXPECT_LE(before, 8);
    bench.Pass(1min);
    bench.Lead();
    bench.Pass(3min + 50s);
    EXPECT_EQ(begun(), before);
    bench.Pass(5min);
    EXPECT_LE(begun(), before + 1) << "one move is tried, and its failure stops all again";
  });
  EXPECT_GT(halts, 0);
}

TEST(Simulation, OnAQuietClusterARunDrainsTheNodesThatThePlanNames) {
  std::size_t drained = 0;
  test::ForSeeds(Affordable(20), [&](std::uint32_t seed) {
    RandomBench bench(seed, seed % 4 == 0 ? RandomBench::Pods::kSteered : RandomBench::Pods::kOwn);
    bench.policy_.interval = 1h;
    const std::array specs = {plugins::StowageProfile()};
    const engine::Profiles profiles =
        test::Must(plugins::BuildProfiles(specs, Registry(), bench.model_.cluster));
    const planner::Plan plan = advice::MakePlan(bench.model_.cluster, profiles, bench.policy_,
                                                planner::Request{{bench.timeline_.wall()}});
    std::vector<std::string> named;
    for (const planner::Drain& drain : plan.drains) named.push_back(drain.node->name);

    bench.Lead();
    bench.Pass(10min);
    EXPECT_THAT(bench.NodesIn("Drained"), ::testing::UnorderedElementsAreArray(named));
    EXPECT_THAT(bench.Calls("evict"), SizeIs(plan.evictions));
    EXPECT_THAT(bench.wiring_.marked_unschedulable, IsEmpty());
    drained += named.size();
  });
  EXPECT_GT(drained, 0);
}

}  // namespace
}  // namespace stowage::consolidator
