#include "consolidator/rhythm.h"

#include <algorithm>
#include <functional>
#include <random>

#include <gtest/gtest.h>

namespace stowage::consolidator {
namespace {

using Minutes = Rhythm::Minutes;
constexpr Minutes kDay = Rhythm::kDay;

/// 100 by night. It doubles from a quarter of the period to a third, and is back by two thirds.
double Swing(Minutes minute, Minutes period = kDay) {
  const double phase = static_cast<double>(minute % period) / static_cast<double>(period);
  return 100 + 100 * std::clamp(std::min(12 * phase - 3, 8 - 12 * phase), 0.0, 1.0);
}

/// With noise of up to 1%.
Rhythm::Forecast After(Minutes minutes, const std::function<double(Minutes)>& demand) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  Rhythm rhythm;
  for (Minutes minute = 0; minute <= minutes; ++minute)
    rhythm.Add(demand(minute) * (1 + static_cast<double>(random() % 100) / 1e4));
  return rhythm.Foresee();
}

TEST(Rhythm, NoiseAndAStepAreNoRise) {
  for (Minutes minutes = 0; minutes < 3 * kDay; minutes += 37) {
    const Rhythm::Forecast flat = After(minutes, [](Minutes) { return 100; });
    EXPECT_EQ(flat.slope, 0) << minutes;
    EXPECT_EQ(flat.until_rise, kDay) << minutes;
  }
  for (Minutes since = 0; since < 200; ++since)
    EXPECT_EQ(After(100 + since, [](Minutes at) { return at < 100 ? 100 : 130; }).slope, 0)
        << since;
}

TEST(Rhythm, TheFirstRiseIsKnownByItsTrendAndUntilItEnds) {
  const auto daily = [](Minutes minute) { return Swing(minute); };
  const Rhythm::Forecast rising = After(kDay / 4 + 30, daily);
  EXPECT_NEAR(rising.slope, 100.0 / 120, 0.3);
  EXPECT_LT(rising.until_rise, 15);
  EXPECT_EQ(After(kDay / 3 + 30, daily).slope, 0);
  EXPECT_LT(After(kDay * 5 / 8, daily).slope, 0);
}

TEST(Rhythm, ALaterRiseAndFallAreForeseenWhateverThePeriod) {
  for (const Minutes period : {Minutes{180}, Minutes{500}, kDay}) {
    SCOPED_TRACE(period);
    const auto demand = [&](Minutes minute) { return Swing(minute, period); };
    const auto whole = static_cast<double>(period);
    const Rhythm::Forecast night = After(2 * period, demand);
    EXPECT_NEAR(static_cast<double>(night.until_rise), whole / 4, whole / 40);
    EXPECT_NEAR(night.rise, 100, 5);
    const Rhythm::Forecast noon = After(2 * period + period / 2, demand);
    EXPECT_EQ(noon.until_rise, kDay);
    EXPECT_NEAR(static_cast<double>(noon.UntilFallen(0.5)), whole / 8, whole / 40);
    EXPECT_NEAR(noon.swing, 0.5, 0.02);
  }
}

TEST(Rhythm, AWeekendIsKnownInTheSecondWeek) {
  const auto weekly = [](Minutes minute) { return minute / kDay % 7 < 5 ? Swing(minute) : 100; };
  EXPECT_EQ(After(12 * kDay + 60, weekly).until_rise, kDay);
  EXPECT_NEAR(static_cast<double>(After(14 * kDay + 60, weekly).until_rise), 300, 20);
}

TEST(Rhythm, RecalledHoursAreEnoughToForeseeTheMorning) {
  std::vector<double> hours;
  for (Minutes minute = 30; minute < 2 * kDay; minute += 60) hours.push_back(Swing(minute));
  Rhythm rhythm;
  rhythm.Add(100);
  EXPECT_EQ(rhythm.Foresee().until_rise, kDay);
  rhythm.Recall(hours);
  EXPECT_NEAR(static_cast<double>(rhythm.Foresee().until_rise), 360, 30);
}

}  // namespace
}  // namespace stowage::consolidator
