#include <cmath>
#include <map>
#include <random>

#include "fixture.h"
#include "usage/estimate.h"
#include "usage/sampler.h"

namespace stowage::test {
namespace {

using usage::History;

History HistoryOf(const UseByHour& use, HourIndex hours = kTwoWeeks) {
  History history;
  for (HourIndex hour = kLastHour - hours + 1; hour <= kLastHour; ++hour)
    history.Add(hour, use(hour));
  return history;
}

TEST(History, HoldsThePeakOfEachOfItsLatestHoursInAnyOrder) {
  std::mt19937 random(1);
  for (int round = 0; round < 50; ++round) {
    History history(kDay);
    std::map<HourIndex, std::int32_t> peaks;
    for (int i = 0; i < 100; ++i) {
      const HourIndex hour =
          kLastHour + i / 2 + static_cast<HourIndex>(random() % (10 + 2 * round));
      const auto memory = static_cast<std::int32_t>(random() % 1000);
      history.Add(hour, {.memory = memory});
      peaks[hour] = std::max(peaks[hour], memory);
    }
    const HourIndex last = peaks.rbegin()->first;
    for (HourIndex hour = kLastHour - 5; hour <= last + 5; ++hour) {
      const bool kept = hour >= last - kDay && peaks.contains(hour);
      ASSERT_EQ(history.At(hour).memory, kept ? peaks.at(hour) : Hour::kUnknown);
    }
  }
}

TEST(History, TakesNoFigureThatIsNoAmount) {
  EXPECT_EQ(Hour::Millicores(0.25000000000000006), 250);
  EXPECT_EQ(Hour::Millicores(0.2501), 251);
  for (const double value : {std::nan(""), HUGE_VAL, -1.0})
    EXPECT_EQ(Hour::Millicores(value), Hour::kUnknown);
  EXPECT_GT(Hour::Mebibytes(1e300), 0);
}

TEST(Estimate, CoversALoadThatRecursWheneverItIsAsked) {
  using Busy = bool (*)(HourIndex);
  const Busy office = [](HourIndex hour) { return hour % kWeek < 5 * kDay && hour % kDay < 8; };
  const Busy weekend = [](HourIndex hour) { return hour % kWeek >= 5 * kDay; };
  for (HourIndex shift = 0; shift < kWeek; ++shift) {
    const auto level = [&](Busy busy, HourIndex busy_for, HourIndex hours) {
      const auto use = [&](HourIndex hour) {
        return Steady(hour > kLastHour - busy_for && busy(hour + shift) ? 30'000 : 50, 1)(hour);
      };
      return EstimateCpu(HistoryOf(use, hours), kNow).level;
    };
    for (const HourIndex hours : {kWeek, kWeek + 2 * kDay, kTwoWeeks}) {
      ASSERT_EQ(level(office, kTwoWeeks, hours), 30'000) << shift << ' ' << hours;
      ASSERT_EQ(level(weekend, kTwoWeeks, hours), 30'000) << shift << ' ' << hours;
    }
    ASSERT_EQ(level(office, kWeek, kTwoWeeks), 30'000) << "in its first week, " << shift;
  }
}

TEST(Estimate, DoesNotKeepCpuForALongJobThatRanOnceAndIsOver) {
  const History history = HistoryOf([](HourIndex hour) {
    const HourIndex age = kLastHour - hour;
    return Steady(age >= kDay && age < 3 * kDay ? 30'000 : 50, 1)(hour);
  });
  EXPECT_EQ(EstimateCpu(history, kNow).level, 50);
}

TEST(Estimate, TheMeanOfAPodsFirstMinutesIsNoPeak) {
  History history = HistoryOf(Steady(100, 500));
  history.Add(kLastHour, {.cpu_mean = 3000, .cpu_start = 3000});
  EXPECT_EQ(EstimateCpu(history, kNow).level, 100);
}

TEST(Estimate, FollowsARiseAtOnceAndForgetsASpikeOfCpuButNotOfMemory) {
  History history = HistoryOf(Steady(100, 500));
  history.Add(kLastHour, Steady(900, 2000)(0));
  EXPECT_EQ(EstimateCpu(history, kNow).need, 915);
  EXPECT_EQ(EstimateCpu(history, kNow - std::chrono::hours(1)).need, 105)
      << "no later hour is read";
  for (HourIndex later = 1; later <= 3; ++later)
    history.Add(kLastHour + later, Steady(100, 500)(0));
  EXPECT_EQ(EstimateCpu(history, kNow + std::chrono::hours(3)).need, 105);
  EXPECT_EQ(EstimateMemory(history, kNow + std::chrono::hours(3)).level, 2000 * kMebibyte);
}

TEST(Estimate, CoversANightlyPeakOnlyIfThatCostsLittle) {
  const auto level = [](std::int32_t nightly) {
    return EstimateCpu(HistoryOf([=](HourIndex hour) {
                         return Steady(hour % kDay < 3 ? nightly : 50, 1)(hour);
                       }),
                       kNow)
        .level;
  };
  EXPECT_EQ(level(250), 250);
  EXPECT_EQ(level(4000), 50);
}

TEST(Estimate, TheMarginNarrowsOverTheFirstWeek) {
  const auto need = [](HourIndex hours) {
    return EstimateCpu(HistoryOf(Steady(400, 1), hours), kNow).RequestFor(4000);
  };
  EXPECT_GT(need(kDay), need(3 * kDay));
  EXPECT_GT(need(3 * kDay), need(kWeek));
  EXPECT_EQ(need(kWeek), need(kTwoWeeks));
}

TEST(Estimate, TheBacktestCountsWhatTheRuleHadNotSeen) {
  History history = HistoryOf(Steady(100, 500));
  history.Add(kLastHour - 30, Steady(900, 2000)(0));
  history.Add(kLastHour - 3, Steady(100, 1900)(0));
  const usage::Backtest test = RunBacktest(history, kNow, {});
  EXPECT_EQ(std::tuple(test.days, test.hours, test.cpu_hours_over, test.memory_days_over),
            std::tuple(7, 168, 1, 1));
  EXPECT_EQ(RunBacktest(HistoryOf(Steady(1, 1), kDay), kNow, {}).days, 0);
}

class PastPods : public Used {
 protected:
  void Own(const std::string& kind, const std::string& name, const std::string& pod) {
    world.Pod(
        pod, "cpu: 1",
        fmt::format("metadata: {{ownerReferences: [{{apiVersion: apps/v1, kind: {}, name: {}, "
                    "uid: u, controller: true}}]}}",
                    kind, name));
  }
  std::string OwnerOf(const std::string& pod, const char* namespace_name = "default") {
    const std::vector<usage::Workload> workloads = usage::Survey(world.cluster);
    const usage::Workload* workload = usage::Owners(workloads).Find(namespace_name, pod).workload;
    return workload != nullptr ? workload->id.name : "";
  }
};

TEST_F(PastPods, AreToldByTheirNames) {
  world.Node("n", "cpu: 8");
  const std::string lengthy(52, 'w');
  const std::string longest(62, 'z');
  for (const std::string& name : {std::string("web"), std::string("web-api"), lengthy, longest})
    Deploy(name, {"n"});
  Deploy("asleep", {});
  Own("StatefulSet", "db", "db-0");
  Own("DaemonSet", "logs", "logs-bcdfg");
  Own("Job", "report-29670000", "report-29670000-bcdfg");

  EXPECT_EQ(OwnerOf("web-5d8f7c9b4-x2x4z"), "Deployment/web");
  EXPECT_EQ(OwnerOf("web-api-5d8f7c9b4-x2x4z"), "Deployment/web-api");
  EXPECT_EQ(OwnerOf("asleep-5d8f7c9b4-x2x4z"), "Deployment/asleep");
  EXPECT_EQ(OwnerOf(lengthy + "-5d8f7x2x4z"), "Deployment/" + lengthy);
  EXPECT_EQ(OwnerOf(longest.substr(0, 58) + "x2x4z"), "Deployment/" + longest);
  EXPECT_EQ(OwnerOf("db-7"), "StatefulSet/db");
  EXPECT_EQ(OwnerOf("logs-x2x4z"), "DaemonSet/logs");
  EXPECT_EQ(OwnerOf("report-29660000-x2x4z"), "CronJob/report");
  for (const char* stranger :
       {"web-agent-x2x4z", "web-worker-0", "web-old-5d8f7c9b4-x2x4z", "web", "", "-"})
    EXPECT_EQ(OwnerOf(stranger), "") << stranger;
  EXPECT_EQ(OwnerOf("web-5d8f7c9b4-x2x4z", "other"), "");
}

TEST_F(Used, SamplesGiveAnHoursPeakAtOnceAndItsMeanAtItsEnd) {
  TwoNodes();
  const std::vector<usage::Workload> workloads = usage::Survey(world.cluster);
  usage::Sampler sampler;
  const auto sample = [&](int minute, std::int64_t first, std::int64_t second) {
    const std::vector<usage::Sample> samples = {{{"default", "web-0"}, "app", {{"cpu", first}}},
                                                {{"default", "web-1"}, "app", {{"cpu", second}}}};
    sampler.Add(samples, usage::Owners(workloads), kNow + std::chrono::minutes(minute), used);
    return used.Find({"default", "ReplicaSet/web"}, "app")->At(kLastHour + 1);
  };
  EXPECT_EQ(sample(1, 100, 500), (Hour{.cpu_peak = 500}));
  EXPECT_EQ(sample(2, 700, 100), (Hour{.cpu_peak = 700}));
  EXPECT_EQ(sample(61, 900, 900), (Hour{.cpu_mean = 400, .cpu_peak = 700}));
  used.Expire(kNow + std::chrono::days(2));
  EXPECT_EQ(std::pair(used.workloads.size(), used.pods.size()), std::pair(1UL, 0UL));
  used.Expire(kNow + std::chrono::days(15));
  EXPECT_THAT(used.workloads, IsEmpty());
}

}  // namespace
}  // namespace stowage::test
