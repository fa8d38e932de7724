#include "consolidator/scale_down.h"

#include <random>

#include "unit/consolidator/rig.h"

namespace stowage::consolidator {
namespace {

/// A Deployment grows from 4 replicas to 6. The two oldest stand alone on "sparse", so its
/// ReplicaSet would rather give up others. Nothing may be drained.
class ScaleDowns : public Rig {
 protected:
  ScaleDowns() {
    policy_.consolidate_after.reset();
    policy_.deletion_cost = moves::Policy::DeletionCost::kSet;
  }

  void Grow(const std::map<std::string, std::string>& zones = {}, engine::PodShape shape = {}) {
    for (const char* node : {"a", "b", "sparse"}) {
      const auto zone = zones.find(node);
      model_.AddNode(node, 8,
                     {{std::string(engine::kZoneLabel), zone == zones.end() ? "z" : zone->second}});
    }
    AddApp("base", {"a", "b"}, 4);
    AddApp("web", {"sparse", "sparse", "a", "b"}, 1, std::move(shape));
    model_.lands_on = [](const engine::Pod& pod) { return pod.name == "web-4" ? "a" : "b"; };
    Lead();
    Pass(2min);
    Scale(6);
  }
  void Scale(int replicas) {
    model_.apps.at("web").replicas = replicas;
    model_.Nudge();
    Pass(2min);
  }
  std::size_t PodsWithCosts() const {
    return static_cast<std::size_t>(std::ranges::count_if(
        model_.PodsOf("web"), [](const engine::PodPtr& pod) { return pod->deletion_cost != 0; }));
  }
};

TEST_F(ScaleDowns, EmptyANodeWithoutAnEvictionAlsoAfterARestart) {
  Grow();
  EXPECT_THAT(Calls(), UnorderedElementsAre("cost web-0", "cost web-1"));
  Lead();
  Pass(10min + 30s);
  Scale(4);
  EXPECT_THAT(NodesOf("web"), ElementsAre("a", "a", "b", "b"));
  EXPECT_THAT(Calls(), SizeIs(2));
}

TEST_F(ScaleDowns, AreLeftAloneByDefault) {
  policy_.deletion_cost = moves::Policy().deletion_cost;
  Grow();
  Scale(4);
  EXPECT_THAT(NodesOf("web"), ElementsAre("a", "b", "sparse", "sparse"));
  EXPECT_THAT(Calls(), IsEmpty());
}

TEST_F(ScaleDowns, KeepASecondZone) {
  Grow({{"sparse", "other"}});
  Scale(4);
  EXPECT_THAT(NodesOf("web"), Contains("sparse").Times(1));
}

TEST_F(ScaleDowns, KeepToASpreadConstraint) {
  Grow({}, {.spread = {{.topology_key = std::string(engine::kHostnameLabel),
                        .selector = Selector::Of({{"app", "web"}})}}});
  Scale(4);
  EXPECT_THAT(NodesOf("web"), Contains("sparse").Times(1));
}

TEST_F(ScaleDowns, KeepReplicasApartThatPreferIt) {
  Grow({}, {.anti_affinity = {{.pods = {Selector::Of({{"app", "web"}}), {"default"}},
                               .topology_key = std::string(engine::kHostnameLabel),
                               .weight = 100}}});
  Scale(4);
  EXPECT_THAT(NodesOf("web"), Contains("sparse").Times(1));
}

TEST_F(ScaleDowns, CountOnNoReplicaThatIsDown) {
  Grow({{"sparse", "other"}});
  model_.EditPod("web-1", [](engine::Pod& pod) { pod.ready = false; });
  Pass(2min);
  Scale(4);
  EXPECT_THAT(NodesOf("web"), Contains("sparse").Times(1));
}

TEST_F(ScaleDowns, WriteNothingInAnExcludedNamespace) {
  policy_.excluded_namespaces = {"default"};
  Grow();
  EXPECT_THAT(Calls(), IsEmpty());
}

TEST_F(ScaleDowns, WriteNothingOnNodesThatThePolicyLeavesOut) {
  policy_.node_selector = Selector::Of({{std::string(engine::kZoneLabel), "elsewhere"}});
  Grow();
  EXPECT_THAT(Calls(), IsEmpty());
}

TEST_F(ScaleDowns, SpareAPodThatOptsOut) {
  Grow();
  model_.EditPod("web-0", [](engine::Pod& pod) {
    engine::PodTraits traits = *pod.traits;
    traits.annotations.Set("karpenter.sh/do-not-disrupt", "true");
    pod.traits = std::make_shared<const engine::PodTraits>(std::move(traits));
  });
  Pass(2min);
  EXPECT_EQ(model_.FindPod("web-0")->deletion_cost, 0);
}

TEST_F(ScaleDowns, ARefusalIsNotSoughtForEachPod) {
  Fail("cost", {Error{ErrorCode::kForbidden, "denied by an admission policy"}});
  Grow();
  Scale(40);
  wiring_.calls.clear();
  Pass(1min);
  EXPECT_THAT(Calls("cost"), SizeIs(::testing::Le(8)));

  wiring_.fault = {};
  Pass(2min);
  EXPECT_EQ(PodsWithCosts(), 36);
}

TEST_F(ScaleDowns, AnOwnersCostsAreLeftToDecide) {
  Grow();
  model_.EditPod("web-2", [](engine::Pod& pod) { pod.deletion_cost = -5; });
  Pass(2min);
  EXPECT_EQ(PodsWithCosts(), 1);
  Scale(5);
  EXPECT_EQ(model_.FindPod("web-2"), nullptr);
}

TEST_F(ScaleDowns, CostsGoWhenStowageStopsOrTheReplicasHaveComeToStay) {
  Grow();
  policy_.mode = moves::Policy::Mode::kObserve;
  process_->SetPolicy();
  Pass(5s);
  EXPECT_EQ(PodsWithCosts(), 0);

  policy_.mode = moves::Policy::Mode::kEnforce;
  policy_.time_scale = 60;
  process_->SetPolicy();
  Pass(5s);
  EXPECT_EQ(PodsWithCosts(), 2);
  Pass(30min);
  EXPECT_EQ(PodsWithCosts(), 0);
}

TEST(DeletionCosts, RiseInTheirRangeAndFewChangeWhenPodsComeOrChangePlaces) {
  std::mt19937 random(1);
  std::vector<std::int32_t> costs = NumberCosts(std::vector<std::int32_t>(500));
  const auto anywhere = [&] { return costs.begin() + static_cast<int>(random() % costs.size()); };
  int writes = 0;
  for (int round = 0; round < 100; ++round) {
    std::iter_swap(anywhere(), anywhere());
    costs.insert(anywhere(), 0);
    costs.insert(costs.begin(), 0);
    const std::vector<std::int32_t> before = std::exchange(costs, NumberCosts(costs));
    ASSERT_EQ(std::ranges::adjacent_find(costs, std::greater_equal()), costs.end());
    ASSERT_TRUE(IsOwnCost(costs.front()) && IsOwnCost(costs.back()));
    for (std::size_t i = 0; i < costs.size(); ++i) writes += costs[i] != before[i] ? 1 : 0;
  }
  EXPECT_LT(writes, 100 * 5);

  costs.resize(kMostOwnCosts);
  costs = NumberCosts(costs);
  EXPECT_EQ(std::ranges::adjacent_find(costs, std::greater_equal()), costs.end());
  EXPECT_TRUE(IsOwnCost(costs.front()) && IsOwnCost(costs.back()));
}

}  // namespace
}  // namespace stowage::consolidator
