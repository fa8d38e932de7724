#include "unit/scheduler/rig.h"

namespace stowage::scheduler {
namespace {

constexpr const char* kMarkVictim = "PATCH /api/v1/namespaces/default/pods/low-0/status";
constexpr const char* kDeleteVictim = "DELETE /api/v1/namespaces/default/pods/low-0";

class Preempting : public ::testing::Test, protected Rig {
 protected:
  const engine::NodeIndex node_ = world.Node("a", "cpu: 2");
  const engine::PodId victim_ = world.Replica("low", "a", "cpu: 2");
};

TEST_F(Preempting, MarksAndDeletesTheVictimAndBindsOnceItIsGone) {
  const engine::PodId urgent = Add("urgent", "cpu: 2", "spec: {priority: 9}");
  EXPECT_THAT(api.sent, ElementsAre(kMarkVictim, kDeleteVictim));
  EXPECT_THAT(api.events, Contains("low-0 Preempted: Preempted by pod urgent on node a"));
  EXPECT_EQ(cluster.NominatedNodeOf(urgent), node_);
  cluster.ErasePod(victim_);
  Wait(seconds(1));
  EXPECT_EQ(NodeOf(urgent), "a");
}

TEST_F(Preempting, TakesNoMoreVictimsWhileTheWatchLags) {
  Add("urgent", "cpu: 2", "spec: {priority: 9}");
  world.Node("b", "cpu: 2");
  world.Replica("lower", "b", "cpu: 2", "spec: {priority: -1}");
  Wait(minutes(6));
  EXPECT_THAT(api.sent, ElementsAre(kMarkVictim, kDeleteVictim));
}

TEST_F(Preempting, TriesAgainAfterAFailedDeletion) {
  api.answer = [](const Request&) { return Error{ErrorCode::kUnavailable, "timeout"}; };
  Add("urgent", "cpu: 2", "spec: {priority: 9}");
  api.answer = FakeApi().answer;
  Wait(seconds(9));
  EXPECT_THAT(api.sent, ElementsAre(kMarkVictim));
  Wait(seconds(1));
  EXPECT_THAT(api.sent, ElementsAre(kMarkVictim, kMarkVictim, kDeleteVictim));
}

TEST_F(Preempting, ClaimsNoVictimThatWasGoneAlready) {
  api.answer = [](const Request&) { return Error{ErrorCode::kNotFound, "no such pod"}; };
  Add("urgent", "cpu: 2", "spec: {priority: 9}");
  EXPECT_THAT(api.sent, ElementsAre(kMarkVictim));
  EXPECT_THAT(api.events, ElementsAre(HasSubstr("urgent FailedScheduling")));
}

TEST_F(Preempting, DisplacesALesserNominee) {
  const engine::PodId lesser = Add("lesser", "cpu: 2", "spec: {priority: 5}");
  ASSERT_EQ(cluster.NominatedNodeOf(lesser), node_);
  EXPECT_EQ(cluster.NominatedNodeOf(Add("urgent", "cpu: 2", "spec: {priority: 9}")), node_);
  EXPECT_EQ(cluster.NominatedNodeOf(lesser), engine::kNoNode);
}

TEST_F(Preempting, DropsAnExtendersProposalWhoseVictimWasReplaced) {
  const Preemptor preemptor(core, binder);
  const Proposal proposal = preemptor.Propose({node_, {victim_}});
  EXPECT_EQ(preemptor.Accept({proposal}).size(), 1);
  world.Pod("low-0", "cpu: 2", "metadata: {uid: another}, spec: {nodeName: a}");
  EXPECT_THAT(preemptor.Accept({proposal}), IsEmpty());
}

}  // namespace
}  // namespace stowage::scheduler
