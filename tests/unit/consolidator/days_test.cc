#include "days/days.h"

#include "unit/consolidator/rig.h"
#include "world/property.h"

namespace stowage::consolidator {
namespace {

TEST(Days, UnderAFlatLoadAClusterComesToRestAndStaysThere) {
  int evictions = 0;
  test::ForSeeds(2, [&](std::uint32_t seed) {
    const Figures run = RunDays(
        {.shape = Load::Shape::kFlat, .seed = seed, .services = 6, .length = 5h, .churns = false},
        PolicyBesideKarpenter());
    evictions += run.evictions;
    EXPECT_LT(run.last_eviction, 1h);
    EXPECT_EQ(run.outages, 0);
  });
  EXPECT_GT(evictions, 0);
}

TEST(Days, ASwingCostsLessThanUnderTheAutoscalerAloneAndHarmsNothing) {
  test::ForSeeds(1, [](std::uint32_t seed) {
    const Load load = {.seed = seed, .services = 12, .day = 2h, .length = 2h};
    moves::Policy policy = PolicyBesideKarpenter();
    const Figures run = RunDays(load, policy);
    policy.mode = moves::Policy::Mode::kObserve;
    policy.interval = 2h;
    const Figures alone = RunDays(load, policy);
    EXPECT_LT(run.cost, 0.95 * alone.cost);
    EXPECT_LE(run.pending, alone.pending);
    EXPECT_EQ(run.outages + run.job_evictions + alone.evictions, 0);
  });
}

using Pace = Rig;

TEST_F(Pace, AMovedPodRests) {
  policy_.rest_after_move = 2h;
  AddNode("first", 4);
  AddNode("second", 8);
  AddApp("web", {"first", "first"});
  AddApp("large", {"second", "second"}, 3);
  Lead();
  Pass(10min);
  ASSERT_THAT(NodesOf("web"), ElementsAre("second", "second"));
  AddLastingNode("third");
  Pass(100min);
  EXPECT_THAT(Calls("evict"), SizeIs(2));
  Pass(30min);
  EXPECT_THAT(NodesOf("web"), Not(Contains("second")));
}

}  // namespace
}  // namespace stowage::consolidator
