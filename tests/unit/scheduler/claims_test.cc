#include "api/json.h"
#include "unit/scheduler/rig.h"
#include "world/manifests.h"

namespace stowage::scheduler {
namespace {

using test::Claiming;
using test::GpuRequest;

constexpr const char* kFinalized = "finalizers: [resource.kubernetes.io/delete-protection]";

class WritingClaims : public ::testing::Test, protected Rig {
 protected:
  WritingClaims() {
    world.Node("a", "cpu: 9");
    Apply(test::DeviceClassOf("gpu", "config: [{opaque: {driver: d, parameters: {from: class}}}]"));
    Apply(test::SliceOn("a", test::Gpus(1)));
  }

  void Apply(const std::string& yaml) {
    world.Apply(test::Yaml(yaml));
    Work();
  }
  /// What the watch shows of the claim.
  void Show(const std::string& name, int version, std::string_view metadata = kFinalized,
            std::string_view status = "") {
    Apply(test::ClaimFor(fmt::format("{}, resourceVersion: '{}', {}", name, version, metadata),
                         GpuRequest(), "", status));
  }
  engine::PodId AddWithClaim(const std::string& name, std::string_view spec = "") {
    return Add(name, "", fmt::format("spec: {{{}, {}}}", Claiming(name), spec));
  }
  void Remove(engine::PodId id) {
    binder.Settle(id, {});
    decider.Forget(id);
    queue.Remove(id);
    cluster.ErasePod(id);
  }
  /// Answers the oldest write, and returns it.
  Request Answer(Result<std::string> answer = std::string("{}")) {
    const FakeApi::Call call = api.unanswered.at(0);
    api.unanswered.pop_front();
    call.done(std::move(answer));
    Work();
    return call.request;
  }
};

TEST_F(WritingClaims, TheFinalizerThenTheStatusAndABindOnlyOnceTheWatchShowsIt) {
  const engine::PodId pod = AddWithClaim("p");
  EXPECT_THAT(api.events, IsEmpty());
  Show("p", 1, "");
  EXPECT_THAT(Answer().body, HasSubstr("delete-protection"));
  Show("p", 2);
  const Request status = Answer();
  EXPECT_EQ(status.path, "/apis/resource.k8s.io/v1/namespaces/default/resourceclaims/p/status");
  EXPECT_THAT(status.body, HasSubstr(R"("resourceVersion":"2")"));
  EXPECT_THAT(binds.unanswered, IsEmpty());
  Show("p", 3, kFinalized, test::Holding("a", "gpu-0", "p"));
  EXPECT_EQ(binds.unanswered.size(), 1U);
  EXPECT_EQ(NodeOf(pod), "a");
}

TEST_F(WritingClaims, AWriteOfUnknownOutcomeKeepsItsDeviceEvenIfThePodGoes) {
  Show("p", 1);
  Show("q", 1);
  const engine::PodId first = AddWithClaim("p");
  const Request lost = Answer(Error{ErrorCode::kUnavailable, "timeout"});
  Remove(first);
  const engine::PodId second = AddWithClaim("q");
  Wait(seconds(1));
  EXPECT_EQ(Answer(Error{ErrorCode::kConflict, "changed"}).body, lost.body);
  Wait(minutes(6));
  EXPECT_EQ(NodeOf(second), "");

  Show("p", 2);
  Wait(seconds(10));
  EXPECT_EQ(NodeOf(second), "a");
}

TEST_F(WritingClaims, ARefusedWriteGivesTheDeviceBack) {
  Show("p", 1);
  Show("q", 1);
  const engine::PodId first = AddWithClaim("p");
  Answer(Error{ErrorCode::kForbidden, "not allowed"});
  EXPECT_THAT(api.events, Contains(HasSubstr("claim p: not allowed")));
  EXPECT_EQ(NodeOf(first), "");
  EXPECT_EQ(NodeOf(AddWithClaim("q")), "a");
}

TEST_F(WritingClaims, ARejectedBindGivesTheClaimUpAndNoRetryOvertakesThat) {
  Show("p", 1, kFinalized, test::Holding("a", "gpu-0", "p"));
  AddWithClaim("p");
  AnswerBind(Error{ErrorCode::kForbidden, "denied"});
  Wait(seconds(5));
  EXPECT_THAT(binds.unanswered, IsEmpty());
  EXPECT_THAT(Answer().body, HasSubstr(R"("allocation":null)"));
  Show("p", 2);
  EXPECT_THAT(Answer().body, HasSubstr(R"("device":"gpu-0")"));
}

TEST_F(WritingClaims, AConfigThatNamesTwoRequestsIsListedOnce) {
  Apply(test::SliceOn("a", test::Gpus(2)));
  Apply(test::ClaimFor(fmt::format("p, resourceVersion: '1', {}", kFinalized),
                       GpuRequest("", "one") + GpuRequest("", "two"),
                       "config: [{requests: [one, two], opaque: {driver: d, parameters: {}}}]"));
  AddWithClaim("p");
  EXPECT_EQ(api::ParseJson(Answer().body)->at_pointer("/status/allocation/devices"),
            test::Yaml("results: [{request: one, driver: gpu.example.com, pool: a, device: gpu-0}, "
                       "{request: two, driver: gpu.example.com, pool: a, device: gpu-1}], config: ["
                       "{source: FromClass, requests: [one, two], opaque: {driver: d, parameters: "
                       "{from: class}}}, {source: FromClaim, requests: [one, two], opaque: "
                       "{driver: d, parameters: {}}}]"));
}

TEST_F(WritingClaims, ASearchThatTimedOutIsRepeatedWithoutAnEvent) {
  Apply(test::SliceOn("a",
                      test::Gpus(23, "allowMultipleAllocations: true, capacity: {m: {value: 1}}")));
  Apply(test::ClaimFor("p", GpuRequest("count: 12") + GpuRequest("count: 12", "more")));
  const engine::PodId pod = AddWithClaim("p");
  EXPECT_THAT(api.events, ElementsAre(HasSubstr("timed out trying to allocate devices")));
  Wait(minutes(5));
  EXPECT_EQ(queue.HistoryOf(pod).attempts, 2);
}

TEST_F(WritingClaims, APreemptorTakesNoMoreVictimsWhileTheFirstOnesClaimIsClearedUp) {
  Apply(test::SliceOn("a", test::Gpus(2)));
  Show("low-0", 1, kFinalized, test::Holding("a", "gpu-0", "low-0"));
  Show("low-1", 1, kFinalized, test::Holding("a", "gpu-1", "low-1"));
  world.Replica("low", "a", "");
  const engine::PodId victim = world.Replica("low", "a", "");
  Show("urgent", 1);
  const engine::PodId urgent = AddWithClaim("urgent", "priority: 9");
  cluster.ErasePod(victim);
  Wait(seconds(20));
  EXPECT_THAT(api.sent, ElementsAre(HasSubstr("low-1/status"), HasSubstr("pods/low-1")));
  Show("low-1", 2);
  Wait(seconds(10));
  EXPECT_EQ(NodeOf(urgent), "a");
}

}  // namespace
}  // namespace stowage::scheduler
