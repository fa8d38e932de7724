#include <fmt/format.h>

#include "e2e/consolidation/fixture.h"

namespace stowage::test {
namespace {

/// The two oldest replicas stand alone on "sparse", and Stowage has seen two more come.
class ScaleDowns : public Consolidation {
 protected:
  void SetUp() override {
    AddNodes({"a", "b"});
    AddNodes({"sparse"}, "2500m");
    Deploy({"base", {"a", "b"}, "4"});
    Deploy({"web", {"sparse", "sparse", "a", "b"}});
    AwaitSteadyState(6);
    Run("{podDeletionCost: Set, consolidateAfter: Never, timeScale: 60}");
    ASSERT_TRUE(
        Eventually([&] { return stowage_->Errors().find("Planned") != std::string::npos; }));
    Scale(6);
    ASSERT_TRUE(Eventually([&] { return kubelet_.AllReady() == 8 && PodsWithCosts() == 2; }));
  }

  void Scale(int replicas) const {
    stage_.Patch(Collection("apps", "deployments") + "/web",
                 fmt::format("spec: {{replicas: {}}}", replicas));
  }
  std::ptrdiff_t PodsWithCosts() const {
    return std::ranges::count_if(PodNamesOf("web"), [&](const std::string& pod) {
      return !TextAt(stage_.Get(stage_.PodPath(pod)),
                     "/metadata/annotations/controller.kubernetes.io~1pod-deletion-cost")
                  .empty();
    });
  }
};

TEST_F(ScaleDowns, TheReplicaSetEmptiesTheChosenNode) {
  Scale(4);
  EXPECT_TRUE(Eventually([&] { return NodesOf("web").size() == 4; }));
  EXPECT_THAT(NodesOf("web"), Not(Contains("sparse")));
  EXPECT_EQ(Evictions(), 0);
}

TEST_F(ScaleDowns, ReleaseTakesTheCostsOff) {
  stowage_.reset();
  EXPECT_THAT(Release(), HasSubstr("cleared of its deletion cost"));
  EXPECT_EQ(PodsWithCosts(), 0);
  EXPECT_THAT(PodNamesOf("web"), ::testing::SizeIs(6));
}

}  // namespace
}  // namespace stowage::test
