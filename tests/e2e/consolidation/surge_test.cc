#include <csignal>
#include <string>

#include <fmt/format.h>

#include "client/json_access.h"
#include "e2e/consolidation/fixture.h"

namespace stowage::test {
namespace {

constexpr const char* kSurge = "singletons: Surge";

class Surges : public Consolidation {
 protected:
  /// Leaves the lone pod serving, beside a replacement that does not get Ready.
  void BeginSurge(std::string_view policy = kSurge) {
    AddLastingNode("target");
    AddNodes({"source"});
    Deploy({"web", {"source"}});
    AwaitSteadyState(1);
    old_ = PodNamesOf("web")[0];
    kubelet_.StallStarts("web");
    Run(policy);
    ASSERT_TRUE(Eventually([&] { return stage_.PodsByNode()["target"] == 1; }));
  }

  std::string Deployment() const { return Collection("apps", "deployments/web"); }

  /// Waits until there are so many pods, each Ready and under a controller.
  void ExpectOnlyOwnedPods(int count) const {
    const auto is_owned = [](const boost::json::value& pod) {
      return pod.at("metadata").at("ownerReferences").at(0).at("controller") == true &&
             TextAt(pod, "/metadata/annotations/stowage.dev~1surge").empty();
    };
    EXPECT_TRUE(Eventually([&] {
      return kubelet_.AllReady() == count && std::ranges::all_of(stage_.Pods(), is_owned);
    })) << stage_.Pods();
  }

  void ExpectAlwaysServed() const {
    EXPECT_THAT(kubelet_.testimony().apps_without_ready_pod, IsEmpty());
  }

  std::string old_;
};

TEST_F(Surges, TheOldPodGoesOnlyWhenItsReplacementIsReady) {
  ASSERT_NO_FATAL_FAILURE(BeginSurge());
  EXPECT_EQ(Evictions(), 0);
  // Argo CD prunes only what has no owner.
  EXPECT_EQ(TextAt(stage_.Get(stage_.PodPath(old_)), "/metadata/ownerReferences/0/kind"),
            "ReplicaSet");
  kubelet_.StallStarts("web", false);

  EXPECT_TRUE(Reaches("source", "Drained"));
  EXPECT_THAT(NodesOf("web"), ElementsAre("target"));
  EXPECT_EQ(client::IntAt(stage_.Get(Deployment()), {"metadata", "generation"}), 1);
  ExpectNoOutage();
}

TEST_F(Surges, ABudgetThatNeverAllowsADisruptionIsKept) {
  AddLastingNode("target");
  AddNodes({"source"});
  Deploy({"web", {"source", "source"}});
  Deploy({"lone", {"source"}});
  AddBudget("web", "minAvailable: 2, selector: {matchLabels: {app: web}}");
  AddBudget("lone", "maxUnavailable: 0, selector: {matchLabels: {app: lone}}");
  AwaitSteadyState(3);
  Run(kSurge);

  EXPECT_TRUE(Reaches("source", "Drained"));
  EXPECT_EQ(kubelet_.testimony().most_down_at_once, 0);
  ExpectNoOutage();
}

// As with a replica that is Ready only while it is the leader.
TEST_F(Surges, TheOldPodGoesOnIfItsReplacementNeverGetsReady) {
  ASSERT_NO_FATAL_FAILURE(BeginSurge("{singletons: Surge, replacementTimeout: 3s}"));
  EXPECT_TRUE(Reaches("source", "Returned: ReplacementTimeout"));
  ExpectOnlyOwnedPods(1);
  EXPECT_THAT(PodNamesOf("web"), ElementsAre(old_));
  ExpectAlwaysServed();
}

TEST_F(Surges, AnAutoscalerMayScaleTheDeploymentMeanwhile) {
  ASSERT_NO_FATAL_FAILURE(BeginSurge());
  stage_.Create(Collection("autoscaling", "horizontalpodautoscalers"),
                "{metadata: {name: web}, spec: {minReplicas: 3, maxReplicas: 5, "
                "scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}");
  ASSERT_TRUE(Eventually([&] { return stage_.PodsByNode()["target"] == 3; }));
  kubelet_.StallStarts("web", false);

  EXPECT_TRUE(Reaches("source", "Drained"));
  ExpectOnlyOwnedPods(3);
  ExpectAlwaysServed();
}

TEST_F(Surges, ARolloutMeanwhileLeavesNoStrayPod) {
  ASSERT_NO_FATAL_FAILURE(BeginSurge());
  stage_.Patch(Deployment(), "spec: {template: {metadata: {labels: {version: next}}}}");
  ASSERT_TRUE(Eventually([&] { return PodNamesOf("web").size() == 3; }));
  kubelet_.StallStarts("web", false);

  ExpectOnlyOwnedPods(1);
  EXPECT_TRUE(
      Eventually([&] { return TextAt(stage_.Pods(), "/0/metadata/labels/version") == "next"; }));
  ExpectAlwaysServed();
}

TEST_F(Surges, ADeletedDeploymentTakesTheOldPodAlongWhileStowageIsDown) {
  ASSERT_NO_FATAL_FAILURE(BeginSurge());
  stowage_->Signal(SIGKILL);
  Must(plane->client().Send({"DELETE", Deployment()}));
  ExpectOnlyOwnedPods(0);
}

TEST_F(Surges, ReleaseGivesTheOldPodBack) {
  ASSERT_NO_FATAL_FAILURE(BeginSurge());
  stowage_->Signal(SIGKILL);
  EXPECT_THAT(Release(), HasSubstr(old_ + " given back to its ReplicaSet"));
  ExpectOnlyOwnedPods(1);
  EXPECT_THAT(PodNamesOf("web"), ElementsAre(old_));
  EXPECT_THAT(Marks(), IsEmpty());
  ExpectAlwaysServed();
}

TEST_F(Surges, OneIsFinishedThoughTheProcessIsKilledAfterAnyWrite) {
  const int writes = DrainThroughEveryCrash(kSurge, 1);
  ExpectOnlyOwnedPods(deployed_);
  EXPECT_GT(writes, 5) << "the taint, the detachment, the bind, the eviction and the last mark";
}

}  // namespace
}  // namespace stowage::test
