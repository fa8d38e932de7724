#include <fmt/format.h>

#include "api/json.h"
#include "unit/scheduler/rig.h"
#include "world/manifests.h"

namespace stowage::scheduler {
namespace {

using runtime::Change;

std::string JsonOf(std::string_view yaml) { return api::ToJson(test::Yaml(yaml)); }

/// A pod of one CPU on node a. `metadata` is JSON members, each with its comma.
std::string BoundPod(std::string_view metadata = "") {
  return fmt::format(R"({{"metadata":{{{}"name":"web","namespace":"shop","uid":"1"}},)"
                     R"("spec":{{"nodeName":"a","containers":[)"
                     R"({{"resources":{{"requests":{{"cpu":"1"}}}}}}]}}}})",
                     metadata);
}

class Feeding : public ::testing::Test, protected Rig {
 protected:
  Feeding() {
    feed.Start();
    for (const auto& [plural, stream] : api.streams) List(plural, {});
    Send("nodes", Change::kAdded,
         JsonOf("metadata: {name: a}, status: {allocatable: {cpu: 2, pods: 9}}"));
  }

  void List(const std::string& plural, const std::vector<std::string>& objects) {
    const runtime::WatchHandlers& handlers = api.streams.at(plural).handlers;
    handlers.on_list_begin();
    for (const std::string& object : objects) handlers.on_object(Change::kListed, object);
    handlers.on_list_end();
    loop.RunUntilIdle();
  }
  void Send(const std::string& plural, Change change, std::string_view json) {
    api.streams.at(plural).handlers.on_object(change, json);
    loop.RunUntilIdle();
  }
  void Break(const std::string& plural, ErrorCode code) {
    api.streams.at(plural).handlers.on_error({code, "no"});
    loop.RunUntilIdle();
  }
  std::int64_t UsedMillicores() const { return cluster.Requested(cluster.FindNode("a"), "cpu"); }
};

TEST_F(Feeding, OptionalApisThatAreAbsentOrDeniedHoldUpOnlyThePodsThatNeedThem) {
  const std::string groups = "/apis/scheduling.x-k8s.io/v1alpha1/podgroups";
  Break(groups, ErrorCode::kNotFound);
  Break("resourceslices", ErrorCode::kForbidden);
  EXPECT_TRUE(feed.fresh());
  EXPECT_EQ(NodeOf(Add("member", "", test::MemberOf("job"))), "a");
  Add("gpu", "", "spec: {" + test::Claiming("gpu") + "}");
  EXPECT_THAT(api.events, Contains(HasSubstr("list and watch resourceslices.resource.k8s.io")));

  List(groups, {});
  EXPECT_EQ(NodeOf(Add("later", "", test::MemberOf("job"))), "");
}

TEST_F(Feeding, AListShowsWhatWasDeletedMeanwhile) {
  Send("pods", Change::kAdded, BoundPod());
  Send("replicasets", Change::kAdded, JsonOf("metadata: {name: web}"));
  Send("statefulsets", Change::kAdded, JsonOf("metadata: {name: web}"));
  EXPECT_EQ(UsedMillicores(), 1000);
  List("pods", {});
  List("replicasets", {});
  EXPECT_EQ(UsedMillicores(), 0);
  EXPECT_EQ(cluster.table<engine::Controller>().Find("default", "ReplicaSet/web"), nullptr);
  EXPECT_NE(cluster.table<engine::Controller>().Find("default", "StatefulSet/web"), nullptr);
}

TEST_F(Feeding, IsNotCurrentAfterARefreshUntilPodsNodesAndClaimsAreListed) {
  EXPECT_TRUE(feed.current());
  feed.Refresh();
  List("pods", {});
  EXPECT_FALSE(feed.current());
  List("nodes", {});
  EXPECT_FALSE(feed.current());
  List("resourceclaims", {});
  EXPECT_TRUE(feed.current());
}

TEST_F(Feeding, IsNotFreshWhileAWatchIsSilentOrFailing) {
  FakeApi::Stream& budgets = api.streams.at("poddisruptionbudgets");
  EXPECT_TRUE(feed.fresh());
  budgets.silence = kOverdueAfter;
  EXPECT_FALSE(feed.fresh());

  Break("poddisruptionbudgets", ErrorCode::kUnavailable);
  now += seconds(5);
  budgets.silence = seconds(6);
  feed.Review();
  EXPECT_FALSE(feed.fresh());
  budgets.silence = seconds(1);
  feed.Review();
  EXPECT_TRUE(feed.fresh());
}

TEST_F(Feeding, NamesTheMissingPermissionOnlyForPodsThatNeedIt) {
  Break("persistentvolumes", ErrorCode::kForbidden);
  const engine::PodId db = world.Pod(
      "db", "cpu: 1", "spec: {volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]}");
  EXPECT_EQ(feed.MissingFor(cluster.pod(db)), "list and watch persistentvolumes");
  EXPECT_EQ(feed.MissingFor(cluster.pod(world.Pod("web", "cpu: 1"))), "");
  List("persistentvolumes", {});
  EXPECT_EQ(feed.MissingFor(cluster.pod(db)), "");
  EXPECT_EQ(accesses_gained, 1);
}

TEST_F(Feeding, AnUnreadablePodTakesItsRoomAndGivesItBack) {
  for (const std::string& flaw : std::vector<std::string>{
           R"("creationTimestamp":"yesterday",)", "\"annotations\":{\"a\":\"\xff\"},",
           R"("managedFields":)" + std::string(300, '[') + std::string(300, ']') + ","}) {
    SCOPED_TRACE(flaw);
    Send("pods", Change::kAdded, BoundPod());
    Send("pods", Change::kDeleted, BoundPod(flaw));
    EXPECT_EQ(UsedMillicores(), 0);

    Send("pods", Change::kAdded, BoundPod(flaw));
    EXPECT_EQ(UsedMillicores(), 1000);
    List("pods", {BoundPod(flaw)});
    EXPECT_EQ(UsedMillicores(), 1000);
    EXPECT_THAT(cluster.pod(cluster.Pods().at(0)).shape->unsupported, HasSubstr("cannot be read"));
    Send("pods", Change::kDeleted, BoundPod(flaw));
    EXPECT_EQ(UsedMillicores(), 0);
  }
}

TEST_F(Feeding, AnUnreadablePendingPodSaysWhyItWaits) {
  Send("pods", Change::kAdded,
       JsonOf("metadata: {name: web}, spec: {containers: [{resources: {requests: {cpu: x}}}]}"));
  EXPECT_THAT(world.Simulate().at("web"), HasSubstr("spec.containers[0].resources.requests.cpu"));
}

TEST_F(Feeding, AnUnreadableNodeTakesNoPodsAndCanGo) {
  const std::string node = JsonOf(
      "metadata: {name: a, creationTimestamp: now}, status: {allocatable: {cpu: 2, pods: 9}}");
  Send("nodes", Change::kModified, node);
  EXPECT_THAT(world.Schedule("web", "cpu: 1"), HasSubstr("1 node(s) were unschedulable"));
  Send("nodes", Change::kDeleted, node);
  EXPECT_TRUE(cluster.nodes().empty());
}

TEST_F(Feeding, AnUnreadableBudgetAllowsNothing) {
  Send("poddisruptionbudgets", Change::kAdded,
       JsonOf("metadata: {name: web}, spec: {selector: {}, minAvailable: most}, "
              "status: {observedGeneration: 1, disruptionsAllowed: 3}"));
  const auto* budget = cluster.table<engine::DisruptionBudget>().Find("default", "web");
  ASSERT_NE(budget, nullptr);
  EXPECT_EQ(budget->max_unavailable, engine::CountOrPercent{0});
  EXPECT_FALSE(budget->status);
}

TEST_F(Feeding, AnUnreadableVolumeReplacesWhatWasKnownWithNothing) {
  Send("persistentvolumes", Change::kAdded, JsonOf("metadata: {name: disk}"));
  ASSERT_FALSE(cluster.table<engine::Volume>().empty());
  Send("persistentvolumes", Change::kModified,
       JsonOf("metadata: {name: disk}, spec: {accessModes: [ReadWriteTwice]}"));
  EXPECT_TRUE(cluster.table<engine::Volume>().empty());
}

TEST_F(Feeding, TextThatNamesNoObjectChangesNothing) {
  Send("pods", Change::kAdded, BoundPod());
  for (const char* text : {"", "[]", "{", R"({"metadata":7})"}) Send("pods", Change::kAdded, text);
  EXPECT_EQ(cluster.Pods().size(), 1);
}

}  // namespace
}  // namespace stowage::scheduler
