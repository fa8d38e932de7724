#include <chrono>
#include <random>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include <stowage/cron.h>

#include "support/results.h"

namespace stowage {
namespace {

using test::ErrorOf;
using test::Must;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::vector<std::string> SlotsAfter(const char* text, const char* after, int count,
                                    const char* zone = "") {
  const CronSchedule schedule = Must(CronSchedule::Parse(text, zone));
  std::vector<std::string> slots;
  for (Time at = Must(ParseTime(after)); count > 0; --count) {
    at = schedule.Next(at);
    slots.push_back(FormatTime(at));
  }
  return slots;
}

TEST(Cron, ReadsStepsRangesNamesAndWords) {
  EXPECT_THAT(SlotsAfter("*/30 9-17 * * MON-fri", "2025-01-03T17:00:00Z", 2),
              ElementsAre("2025-01-03T17:30:00Z", "2025-01-06T09:00:00Z"));
  EXPECT_THAT(SlotsAfter("50/5 0 1 feb,dec ?", "2025-01-01T00:00:00Z", 3),
              ElementsAre("2025-02-01T00:50:00Z", "2025-02-01T00:55:00Z", "2025-12-01T00:50:00Z"));
  EXPECT_THAT(SlotsAfter("@weekly", "2025-01-01T00:00:00Z", 1),
              ElementsAre("2025-01-05T00:00:00Z"));
  EXPECT_THAT(SlotsAfter("@every 90m", "2025-01-01T00:00:07Z", 1),
              ElementsAre("2025-01-01T01:30:07Z"));
  EXPECT_THAT(SlotsAfter("0 0 29 2 *", "2096-03-01T00:00:00Z", 1),
              ElementsAre("2104-02-29T00:00:00Z"));
}

TEST(Cron, EitherDayFieldSufficesUnlessOneIsAStar) {
  EXPECT_THAT(SlotsAfter("0 0 2 * 0", "2025-01-01T00:00:00Z", 2),
              ElementsAre("2025-01-02T00:00:00Z", "2025-01-05T00:00:00Z"));
  EXPECT_THAT(SlotsAfter("0 0 * * 0", "2025-01-01T00:00:00Z", 1),
              ElementsAre("2025-01-05T00:00:00Z"));
}

TEST(Cron, ATimeOfDayComesOnceWhenTheClocksChange) {
  EXPECT_THAT(SlotsAfter("0,30 2 * * *", "2025-03-29T12:00:00Z", 2, "Europe/Berlin"),
              ElementsAre("2025-03-30T01:00:00Z", "2025-03-31T00:00:00Z"));
  EXPECT_THAT(SlotsAfter("30 2 * * *", "2025-10-25T12:00:00Z", 2, "Europe/Berlin"),
              ElementsAre("2025-10-26T00:30:00Z", "2025-10-27T01:30:00Z"));
}

TEST(Cron, AnHourlyScheduleHasNoGapWhenTheClocksChange) {
  EXPECT_THAT(SlotsAfter("30 * * * *", "2025-10-26T00:00:00Z", 3, "Europe/Berlin"),
              ElementsAre("2025-10-26T00:30:00Z", "2025-10-26T01:30:00Z", "2025-10-26T02:30:00Z"));
  EXPECT_THAT(SlotsAfter("30 * * * *", "2025-03-30T00:00:00Z", 2, "Europe/Berlin"),
              ElementsAre("2025-03-30T00:30:00Z", "2025-03-30T01:30:00Z"));
}

TEST(Cron, LatestIsWhereRepeatedNextEnds) {
  std::mt19937 random(1);
  for (const char* text : {"30 2 * * *", "15 */4 * * 0", "0 * * * *", "@every 7h"}) {
    const CronSchedule schedule = Must(CronSchedule::Parse(text, "America/New_York"));
    for (int round = 0; round < 20; ++round) {
      const Time after =
          Must(ParseTime("2025-10-30T00:00:00Z")) + std::chrono::hours(random() % 99);
      const Time until = after + std::chrono::minutes(random() % 200 * 15);
      std::optional<Time> last;
      for (Time at = schedule.Next(after); at <= until; at = schedule.Next(at)) last = at;
      EXPECT_EQ(schedule.Latest(after, until), last) << text;
    }
  }
}

TEST(Cron, ErrorsGiveTheFix) {
  const auto error = [](const char* text, const char* zone = "") {
    return ErrorOf(CronSchedule::Parse(text, zone));
  };
  EXPECT_THAT(error("*****/5"), HasSubstr("write \"*/5 * * * *\""));
  EXPECT_THAT(error("0 0 0 * * *"), HasSubstr("leave out the seconds"));
  EXPECT_THAT(error("0 0 * * 7"), HasSubstr("Sunday is 0"));
  EXPECT_THAT(error("0 22-2 * * *"), HasSubstr("write \"22-23,0-2\""));
  EXPECT_THAT(error("*/0 * * * *"), HasSubstr("minute: the step"));
  EXPECT_THAT(error("0 0 31 2 *"), HasSubstr("never comes"));
  EXPECT_THAT(error("TZ=UTC 0 0 * * *"), HasSubstr("timeZone"));
  EXPECT_THAT(error(""), HasSubstr("is empty"));
  EXPECT_THAT(error("@daily", "Mars/Olympus"), HasSubstr("unknown time zone"));
  EXPECT_THAT(error("@daily", "../zoneinfo/UTC"), HasSubstr("unknown time zone"));
}

}  // namespace
}  // namespace stowage
