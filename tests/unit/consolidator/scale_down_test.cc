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

}  // namespace
}  // namespace stowage::consolidator
