#include "unit/consolidator/purchase_rig.h"

namespace stowage::consolidator {
namespace {

/// A full cluster whose Deployment gains a replica each minute. Only Stowage buys.
class BuyingAhead : public Purchases {
 protected:
  BuyingAhead() { policy_.buy_ahead = true; }

  void Start(const engine::Resources& limits = {}) {
    Sell({{2, 0.11}, {4, 0.2}, {32, 1.5}}, limits);
    model_.AddNode("base", 32, InPool(32));
    AddApp("web", std::vector<std::string>(24, "base"));
    Lead();
    Pass(5min);
  }
  /// Returns in how many of those minutes a pod had to wait.
  int Grow(int minutes) {
    int waits = 0;
    for (; minutes > 0; --minutes) {
      ++model_.apps.at("web").replicas;
      model_.Nudge();
      Pass(10s);
      waits += model_.IsWhole(model_.apps.at("web")) ? 0 : 1;
      Pass(50s);
    }
    return waits;
  }
};

TEST_F(BuyingAhead, NoPodOfASteadyRiseWaitsOrIsEvicted) {
  Start();
  EXPECT_EQ(Grow(30), 0);
  EXPECT_THAT(Calls("buy"), ::testing::Each("buy m.4"));
  EXPECT_THAT(Calls("evict"), IsEmpty());
  EXPECT_THAT(MarkedClaims(), SizeIs(::testing::Le(1)));
  // The autoscaler would have had to buy too, so the record shows no loss.
  EXPECT_EQ(Reported().bought_nodes, 0);
}

TEST_F(BuyingAhead, IsAskedForByName) {
  policy_.buy_ahead = false;
  Start();
  EXPECT_GT(Grow(12), 0);
  EXPECT_THAT(Calls(), IsEmpty());
}

TEST_F(BuyingAhead, KeepsToThePoolsLimits) {
  Start({{"cpu", 37'000}});
  Grow(30);
  EXPECT_THAT(Calls("buy"), ElementsAre("buy m.4"));
}

TEST_F(BuyingAhead, NotWhereABudgetLetsNoNodeGoAgain) {
  policy_.budgets = {{.nodes = {0, false}}};
  Start();
  Grow(12);
  EXPECT_THAT(Calls("buy"), IsEmpty());
}

TEST_F(BuyingAhead, PodsThatNoNodeWouldTakeAreNoLastingRise) {
  Start();
  model_.apps.at("web").replicas = 32;
  App& stuck = AddApp("stuck", {""}, 2, {.node_selector = {{"pool", "misspelt"}}});
  for (int minute = 0; minute < 70; ++minute) {
    if (minute == 20) wiring_.calls.clear();
    ++stuck.replicas;
    model_.Nudge();
    Pass(1min);
  }
  EXPECT_THAT(Calls("buy"), IsEmpty());
}

TEST_F(BuyingAhead, ANodeForPodsThatNeverComeIsDeletedAlsoByTheNextLeader) {
  Start();
  const double cost = FleetCost();
  for (int minute = 0; minute < 8 && Calls("buy").empty(); ++minute) Grow(1);
  ASSERT_THAT(MarkedClaims(), SizeIs(1));
  Lead();
  Pass(1h);
  EXPECT_THAT(Calls("buy"), SizeIs(1));
  EXPECT_THAT(MarkedClaims(), IsEmpty());
  EXPECT_EQ(FleetCost(), cost);
}

TEST_F(BuyingAhead, APauseLeavesNoUnusedNode) {
  Start();
  for (int minute = 0; minute < 8 && Calls("buy").empty(); ++minute) Grow(1);
  ASSERT_THAT(MarkedClaims(), SizeIs(1));
  wiring_.pause.emplace();
  process_->ReadStatusLease();
  Pass(10s);
  EXPECT_THAT(MarkedClaims(), IsEmpty());
  EXPECT_EQ(model_.cluster.nodes().size(), 1);
}

}  // namespace
}  // namespace stowage::consolidator
