#include "usage/estimate.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <vector>

namespace stowage::usage {
namespace {

constexpr HourIndex kOldestFresh = 3;
constexpr HourIndex kRecentHours = 2;
/// The share of hours whose mean may lie above the level. It is under the 40 in 168 of office
/// hours, so that a weekend does not pass for the rule.
constexpr double kBusyShareOfWeek = 0.22;
/// A daily habit, which counts in its first week: so many hours of the day, on so many days of
/// seven.
constexpr std::size_t kHoursOfHabit = 6;
constexpr std::size_t kDaysOfHabit = 5;
/// The millicores that it is worth to cover the peaks of one more percent of all hours. So a small
/// container gets nearly all of its peaks, and a large one only the frequent ones.
constexpr double kWorthOfPercent = 50;

// Noise grows as the root of a load, as that of a sum of independent requests does.
constexpr double kCpuRoots = 0.5;
constexpr double kMemoryRoots = 6;
constexpr double kMemoryGrowth = 1.05;
constexpr double kLeastMillicores = 10;
constexpr double kLeastMebibytes = 32;
constexpr double kMillicoreStep = 5;

using Figure = std::int32_t (*)(const Hour&);

// The mean may be higher, but only as that of a pod that started late in the hour.
std::int32_t PeakCpu(const Hour& hour) { return hour.cpu_peak; }
std::int32_t MeanCpu(const Hour& hour) { return hour.cpu_mean; }
std::int32_t StartCpu(const Hour& hour) { return hour.cpu_start; }
std::int32_t AnyCpu(const Hour& hour) {
  return std::max({hour.cpu_mean, hour.cpu_peak, hour.cpu_start});
}
std::int32_t PeakMemory(const Hour& hour) { return hour.memory; }

/// The known figures of the last `hours`, and of the hour that was under way when those began.
std::vector<std::int32_t> Figures(const History& history, Time now, HourIndex hours, Figure of) {
  std::vector<std::int32_t> figures;
  figures.reserve(hours + 1);
  const HourIndex last = HourOf(now);
  for (HourIndex index = HourOf(now + Duration(1)) - hours; index <= last; ++index) {
    if (const std::int32_t figure = of(history.At(index)); figure != Hour::kUnknown)
      figures.push_back(figure);
  }
  return figures;
}

/// The highest figure that `count` of them reach, or 0.
std::int32_t ReachedBy(std::size_t count, std::vector<std::int32_t> figures) {
  if (figures.size() < count) return 0;
  const auto nth = figures.begin() + static_cast<std::ptrdiff_t>(count - 1);
  std::ranges::nth_element(figures, nth, std::greater());
  return *nth;
}

/// The figure that only that share of the others exceed, or 0.
std::int32_t ExceededBy(double share, std::vector<std::int32_t> figures) {
  const auto above = static_cast<std::size_t>(share * static_cast<double>(figures.size()));
  return ReachedBy(above + 1, std::move(figures));
}

std::int32_t DailyHabit(const History& history, Time now) {
  std::vector<std::int32_t> by_hour;
  for (HourIndex latest = HourOf(now); latest > HourOf(now) - kDay; --latest) {
    std::vector<std::int32_t> days;
    for (HourIndex index = latest; index > latest - kWeek; index -= kDay)
      days.push_back(MeanCpu(history.At(index)));
    by_hour.push_back(ReachedBy(kDaysOfHabit, std::move(days)));
  }
  return ReachedBy(kHoursOfHabit, std::move(by_hour));
}

/// The load that comes back, and so is covered whatever it costs. One that filled a few days once
/// does not: it is weighed as any other peak is.
std::int32_t RecurringLoad(const History& history, Time now) {
  std::vector<std::int32_t> means = Figures(history, now, kWeek, MeanCpu);
  if (std::ssize(means) < kDay / 2) return 0;
  const std::int32_t this_week = ExceededBy(kBusyShareOfWeek, std::move(means));
  std::vector<std::int32_t> before = Figures(history, now - std::chrono::weeks(1), kWeek, MeanCpu);
  // An hour that was not seen may have been as busy.
  before.resize(std::max<std::size_t>(before.size(), kWeek), this_week);
  return std::max(DailyHabit(history, now),
                  std::min(this_week, ExceededBy(kBusyShareOfWeek, std::move(before))));
}

/// The peak above `level` that covers the most hours for what it adds, or `level`.
std::int32_t CoverPeaks(std::int32_t level, std::vector<std::int32_t> peaks) {
  const double worth_of_hour =
      100 * kWorthOfPercent / static_cast<double>(std::max<std::size_t>(peaks.size(), 1));
  std::erase_if(peaks, [&](std::int32_t peak) { return peak <= level; });
  std::ranges::sort(peaks);
  std::int32_t best = level;
  double best_gain = 0;
  double worth = 0;
  for (const std::int32_t peak : peaks) {
    worth += worth_of_hour;
    if (const double gain = worth - (peak - level); gain > best_gain) {
      best = peak;
      best_gain = gain;
    }
  }
  return best;
}

Estimate Weigh(const History& history, Time now, Figure of) {
  Estimate estimate = {.hours = std::ssize(Figures(history, now, kTwoWeeks, of))};
  if (estimate.hours == 0) return estimate;
  while (of(history.At(HourOf(now) - estimate.age)) == Hour::kUnknown) ++estimate.age;
  estimate.evidence = estimate.age > kOldestFresh ? Estimate::Evidence::kStale
                      : estimate.hours < kDay     ? Estimate::Evidence::kShort
                                                  : Estimate::Evidence::kEnough;
  return estimate;
}

/// Less than a week may have missed the busiest day: 1.86 for one day, and 1.19 for three.
double Doubt(const Estimate& estimate) {
  if (estimate.hours < kDay || estimate.hours >= kWeek) return 1;
  return 1 + static_cast<double>(kDay) / static_cast<double>(estimate.hours) -
         static_cast<double>(kDay) / kWeek;
}

}  // namespace

Estimate EstimateCpu(const History& history, Time now) {
  Estimate estimate = Weigh(history, now, AnyCpu);
  const std::int32_t busy = std::max(ExceededBy(0, Figures(history, now, kRecentHours, PeakCpu)),
                                     RecurringLoad(history, now));
  estimate.level = CoverPeaks(busy, Figures(history, now, kTwoWeeks, PeakCpu));
  const auto level = static_cast<double>(estimate.level);
  const auto times = [&](double factor) {
    const double need = std::max((level + kCpuRoots * std::sqrt(level)) * factor, kLeastMillicores);
    return std::llround(std::ceil(need / kMillicoreStep) * kMillicoreStep);
  };
  estimate.need = times(1);
  estimate.with_doubt = times(Doubt(estimate));
  return estimate;
}

Estimate EstimateMemory(const History& history, Time now) {
  Estimate estimate = Weigh(history, now, PeakMemory);
  const std::int32_t peak = ExceededBy(0, Figures(history, now, kTwoWeeks, PeakMemory));
  const auto times = [&](double factor) {
    const double need = (peak * kMemoryGrowth + kMemoryRoots * std::sqrt(peak)) * factor;
    return std::llround(std::ceil(std::max(need, kLeastMebibytes))) * kMebibyte;
  };
  estimate.level = peak * kMebibyte;
  estimate.need = times(1);
  estimate.with_doubt = times(Doubt(estimate));
  return estimate;
}

std::optional<std::int64_t> StartUpCpu(const History& history, Time now) {
  std::vector<std::int32_t> starts = Figures(history, now, kTwoWeeks, StartCpu);
  if (starts.empty()) return std::nullopt;
  // Of two starts in the middle, the higher.
  return ExceededBy(0.49, std::move(starts));
}

Backtest RunBacktest(const History& history, Time now, const engine::Resources& own) {
  Backtest test;
  for (HourIndex end = HourOf(now); end > HourOf(now) - kWeek; end -= kDay) {
    const Estimate cpu = EstimateCpu(history, EndOf(end - kDay));
    const Estimate memory = EstimateMemory(history, EndOf(end - kDay));
    if (std::min(cpu.evidence, memory.evidence) != Estimate::Evidence::kEnough) continue;
    const int hours_before = test.hours;
    bool memory_over = false;
    for (HourIndex index = end; index > end - kDay; --index) {
      const Hour hour = history.At(index);
      if (AnyCpu(hour) != Hour::kUnknown) ++test.hours;
      if (PeakCpu(hour) > cpu.RequestFor(own.Get(engine::kCpu))) ++test.cpu_hours_over;
      memory_over |= hour.memory * kMebibyte > memory.RequestFor(own.Get(engine::kMemory));
    }
    if (test.hours > hours_before || memory_over) ++test.days;
    if (memory_over) ++test.memory_days_over;
  }
  return test;
}

}  // namespace stowage::usage
