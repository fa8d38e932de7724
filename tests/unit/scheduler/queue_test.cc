#include "scheduler/queue.h"

#include <chrono>
#include <memory>
#include <vector>

#include <gmock/gmock.h>

#include "scheduler/throttle.h"

namespace stowage::scheduler {
namespace {

using std::chrono::hours;
using std::chrono::milliseconds;
using std::chrono::seconds;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

engine::PodPtr PodOfPriority(std::int32_t priority, const Labels& labels = {}) {
  return std::make_shared<engine::Pod>(engine::Pod{
      .traits = std::make_shared<engine::PodTraits>(engine::PodTraits{.labels = labels}),
      .shape = std::make_shared<engine::PodShape>(engine::PodShape{.priority = priority})});
}

class Queue : public ::testing::Test {
 protected:
  void Add(engine::PodId id, std::int32_t priority = 0) {
    queue_.Offer(id, PodOfPriority(priority), false, now_);
  }
  std::vector<engine::PodId> PopAll() {
    std::vector<engine::PodId> ids;
    while (const auto id = queue_.Pop(now_)) ids.push_back(*id);
    return ids;
  }

  Instant now_ = Instant() + hours(1);
  PodQueue queue_{
      [](const auto& a, const auto& b) { return a.shape->priority > b.shape->priority; },
      seconds(1), seconds(4)};
};

TEST_F(Queue, OrdersByThePluginAndThenByArrival) {
  Add(3);
  Add(1);
  Add(2, 10);
  Add(4);
  queue_.Remove(1);
  EXPECT_THAT(queue_.Backlog(), ElementsAre(2, 3, 4));
  EXPECT_THAT(PopAll(), ElementsAre(2, 3, 4));
  EXPECT_EQ(queue_.NextDue(), Instant::max());
}

TEST_F(Queue, BackoffDoublesUpToItsLimitAndNoChangeCutsItShort) {
  Add(1);
  for (const int backoff : {1, 2, 4, 4}) {
    ASSERT_THAT(PopAll(), ElementsAre(1));
    queue_.BackOff(1, now_);
    queue_.Wake(engine::kAnyChange);
    EXPECT_EQ(queue_.NextDue(), now_ + seconds(backoff));
    now_ += seconds(backoff);
  }
}

TEST_F(Queue, AParkedPodWakesOnlyForAChangeThatCouldHelp) {
  Add(1);
  Add(2);
  PopAll();
  queue_.Park(1, engine::kNodeChanged, hours(1), now_);
  queue_.Park(2, engine::kStorageChanged, hours(1), now_);
  now_ += seconds(5);
  queue_.Wake(engine::kNodeChanged | engine::kRoomFreed);
  EXPECT_THAT(PopAll(), ElementsAre(1));
  now_ += hours(1);
  EXPECT_THAT(PopAll(), ElementsAre(2));
}

TEST_F(Queue, EarlyRetriesThatFailTakeATenthOfTheTime) {
  for (engine::PodId id = 0; id < 1000; ++id) Add(id);
  for (const engine::PodId id : PopAll()) queue_.Park(id, engine::kRoomFreed, hours(1), now_);
  queue_.Wake(engine::kRoomFreed);
  const auto fail_while_popped = [&] {
    int failed = 0;
    for (; const auto id = queue_.Pop(now_); ++failed)
      queue_.Park(*id, engine::kRoomFreed, hours(1), now_ += milliseconds(1));
    return failed;
  };
  EXPECT_NEAR(fail_while_popped(), 111, 1);
  now_ = queue_.NextDue();
  EXPECT_EQ(fail_while_popped(), 1);
  now_ += milliseconds(450);
  EXPECT_NEAR(fail_while_popped(), 50, 1);
}

TEST_F(Queue, ImpossiblePodsAndChurnKeepNoPodFromNewRoom) {
  for (engine::PodId id = 0; id <= 30; ++id) Add(id);
  for (int change = 0; change < 100; ++change, now_ += milliseconds(100)) {
    queue_.Wake(engine::kRoomFreed);
    std::vector<engine::PodId> tried;
    while (const auto id = queue_.Pop(now_)) {
      now_ += std::chrono::microseconds(100);
      queue_.Park(tried.emplace_back(*id), engine::kRoomFreed, hours(1), now_);
    }
    ASSERT_THAT(tried, ::testing::Contains(30)) << change;
  }
}

TEST_F(Queue, AmongManyWokenPodsTheLongestBackoffCostsNoPlace) {
  Add(0);
  Add(1, 1000);
  for (int round = 0; round < 3; ++round) {
    queue_.Wake(engine::kNodeChanged);
    for (const engine::PodId id : PopAll()) queue_.Park(id, engine::kNodeChanged, hours(1), now_);
  }
  for (engine::PodId id = 2; id < 200; ++id) Add(id);
  for (const engine::PodId id : PopAll()) queue_.Park(id, engine::kNodeChanged, hours(1), now_);
  queue_.Wake(engine::kNodeChanged);
  for (const engine::PodId id : {1, 0, 2, 3}) EXPECT_EQ(queue_.Pop(now_), id);
}

TEST_F(Queue, NewRoomGoesToThePodThatHasWaitedLongest) {
  // Each comes a second after the last, and all fail again at each change.
  for (const engine::PodId newcomer : {1, 2, 3}) {
    Add(newcomer);
    queue_.Wake(engine::kNodeChanged);
    for (const engine::PodId id : PopAll()) queue_.Park(id, engine::kNodeChanged, hours(1), now_);
    now_ += seconds(1);
  }
  queue_.Wake(engine::kNodeChanged);
  EXPECT_THAT(PopAll(), ElementsAre(1, 2, 3));

  for (const engine::PodId id : {1, 2, 3}) queue_.Park(id, engine::kNodeChanged, hours(1), now_);
  queue_.Wake(engine::kNodeChanged);
  queue_.Hasten(3);
  EXPECT_THAT(PopAll(), ElementsAre(3, 1, 2));
}

TEST_F(Queue, ANewPodDoesNotWaitBehindThousandsOfRetries) {
  for (engine::PodId id = 0; id < 5000; ++id) Add(id);
  for (const engine::PodId id : PopAll()) queue_.Park(id, engine::kNodeChanged, hours(1), now_);
  queue_.Wake(engine::kNodeChanged);
  now_ += seconds(5);
  Add(9001);
  Add(9002);
  std::vector<engine::PodId> order = PopAll();
  order.resize(5);
  EXPECT_THAT(order, ElementsAre(0, 9001, 1, 9002, 2));
}

TEST_F(Queue, OnlyAnEditToWhatAPodAsksBringsARetry) {
  Add(1);
  PopAll();
  queue_.Park(1, engine::kNoChange, hours(1), now_);
  now_ += seconds(5);
  Add(1);
  EXPECT_THAT(PopAll(), IsEmpty());
  queue_.Offer(1, PodOfPriority(0, {{"a", "b"}}), false, now_);
  EXPECT_THAT(PopAll(), ElementsAre(1));

  queue_.Offer(1, PodOfPriority(0, {{"a", "while busy"}}), false, now_);
  queue_.Park(1, engine::kNoChange, hours(1), now_);
  now_ += seconds(5);
  EXPECT_THAT(PopAll(), ElementsAre(1));
}

TEST_F(Queue, AGatedPodWaitsForItsGate) {
  queue_.Offer(1, PodOfPriority(0), true, now_);
  queue_.Wake(engine::kAnyChange);
  EXPECT_THAT(PopAll(), IsEmpty());
  EXPECT_EQ(queue_.count(PodQueue::State::kGated), 1U);
  Add(1);
  EXPECT_THAT(PopAll(), ElementsAre(1));
}

TEST(Throttle, AllowsABurstAndThenTheRate) {
  const Instant now = Instant() + hours(1);
  Throttle throttle(10, 3);
  int taken = 0;
  for (; throttle.ready_at() <= now; ++taken) throttle.Take(now);
  EXPECT_EQ(taken, 3);
  EXPECT_EQ(throttle.ready_at(), now + milliseconds(100));

  Throttle unlimited(0, 1);
  unlimited.Take(now);
  EXPECT_LE(unlimited.ready_at(), now);
}

}  // namespace
}  // namespace stowage::scheduler
