#include <atomic>
#include <thread>

#include <gtest/gtest.h>

#include <stowage/testing.h>

#include "runtime/key_schedule.h"

namespace stowage::test {
namespace {

using runtime::KeySchedule;
using std::chrono::milliseconds;
using std::chrono::seconds;

const ObjectKey kA{"", "a"};
constexpr KeySchedule::Instant kStart{std::chrono::hours(1)};

TEST(KeySchedule, AKeyWaitsOnceAndIsWithOneWorker) {
  KeySchedule schedule({});
  schedule.Add(kA);
  schedule.Add(kA);
  EXPECT_EQ(schedule.Take(kStart), kA);
  schedule.Add(kA);
  EXPECT_FALSE(schedule.Take(kStart));
  schedule.Done(kA);
  EXPECT_EQ(schedule.Take(kStart), kA);
  schedule.Done(kA);
  EXPECT_FALSE(schedule.Take(kStart));
  EXPECT_EQ(schedule.tracked(), 0);
}

TEST(KeySchedule, TheEarliestDelayCounts) {
  KeySchedule schedule({});
  for (const int delay : {5, 2, 9}) schedule.AddAt(kA, kStart + seconds(delay));
  EXPECT_FALSE(schedule.Take(kStart + seconds(1)));
  EXPECT_EQ(schedule.Take(kStart + seconds(2)), kA);
  EXPECT_FALSE(schedule.NextDue());
}

TEST(KeySchedule, DelaysDoubleUpToTheLimitAndSuccessResetsThem) {
  KeySchedule schedule({.max_delay = milliseconds(30)});
  auto now = kStart;
  const auto fail = [&] {
    schedule.Retry(kA, now);
    const auto delay = *schedule.NextDue() - now;
    EXPECT_EQ(schedule.Take(now += delay), kA);
    return delay;
  };
  for (const int expected : {5, 10, 20, 30, 30}) EXPECT_EQ(fail(), milliseconds(expected));
  schedule.Done(kA);
  EXPECT_EQ(fail(), milliseconds(5));
}

TEST(KeySchedule, RetriesTogetherKeepToTheRate) {
  KeySchedule schedule({.per_second = 10, .burst = 100});
  for (int i = 0; i < 500; ++i) schedule.Retry({"", std::to_string(i)}, kStart);
  int taken = 0;
  while (schedule.Take(kStart + seconds(3))) ++taken;
  EXPECT_EQ(taken, 130);
}

TEST(WorkQueue, WorkersWakeForAddedDelayedAndRetriedKeys) {
  WorkQueue queue;
  std::atomic<int> turns = 0;
  const auto work = [&](const std::stop_token& stop) {
    while (const auto key = queue.Take(stop)) ++turns == 1 ? queue.Retry(*key) : queue.Done(*key);
  };
  const std::jthread first(work);
  const std::jthread second(work);
  queue.AddAfter({"", "never"}, Duration::max());
  queue.Add(kA);
  queue.AddAfter({"", "b"}, milliseconds(20));
  EXPECT_TRUE(Eventually([&] { return turns == 3; }));
}

}  // namespace
}  // namespace stowage::test
