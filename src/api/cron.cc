#include <algorithm>
#include <array>
#include <bitset>
#include <charconv>
#include <chrono>
#include <ranges>
#include <string>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <absl/time/civil_time.h>
#include <absl/time/time.h>
#include <fmt/format.h>

#include <stowage/cron.h>

namespace stowage {
namespace {

struct CronField {
  std::string_view name;
  int min = 0;
  int max = 0;
  std::string_view words;  ///< Three letters for each value from `min` on.
};

constexpr std::array<CronField, 5> kCronFields = {{
    {"minute", 0, 59, ""},
    {"hour", 0, 23, ""},
    {"day of month", 1, 31, ""},
    {"month", 1, 12, "janfebmaraprmayjunjulaugsepoctnovdec"},
    {"day of week", 0, 6, "sunmontuewedthufrisat"},
}};

constexpr std::array<std::pair<std::string_view, std::string_view>, 7> kCronWords = {{
    {"@yearly", "0 0 1 1 *"},
    {"@annually", "0 0 1 1 *"},
    {"@monthly", "0 0 1 * *"},
    {"@weekly", "0 0 * * 0"},
    {"@daily", "0 0 * * *"},
    {"@midnight", "0 0 * * *"},
    {"@hourly", "0 * * * *"},
}};

struct CronValues {
  std::bitset<60> has;
  bool star = false;  ///< Written as "*" or "?", which decides how the two day fields combine.
};

std::optional<int> CronNumber(std::string_view text) {
  int value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

Result<int> ParseCronValue(const std::string& text, const CronField& field) {
  const std::string word = absl::AsciiStrToLower(text);
  for (std::size_t at = 0; at < field.words.size(); at += 3) {
    if (field.words.substr(at, 3) == word) return field.min + static_cast<int>(at / 3);
  }
  const std::optional<int> value = CronNumber(text);
  if (value && *value >= field.min && *value <= field.max) return *value;
  const bool sunday = value == 7 && field.max == 6;
  return Invalid(fmt::format("\"{}\" is not a value from {} to {}{}", text, field.min, field.max,
                             sunday ? "; Sunday is 0" : ""));
}

Result<void> AddCronRange(const std::string& text, const CronField& field, CronValues& values) {
  const std::size_t slash = text.find('/');
  const bool stepped = slash != std::string::npos;
  const int step = stepped ? CronNumber(text.substr(slash + 1)).value_or(0) : 1;
  if (step < 1) return Invalid(fmt::format("the step in \"{}\" must be a number above 0", text));

  const std::string range = text.substr(0, slash);
  int first = field.min;
  int last = field.max;
  if (range == "*" || range == "?") {
    values.star |= step == 1;
  } else {
    const std::size_t dash = range.find('-');
    first = STOWAGE_TRY(ParseCronValue(range.substr(0, dash), field));
    if (dash != std::string::npos) {
      last = STOWAGE_TRY(ParseCronValue(range.substr(dash + 1), field));
    } else if (!stepped) {
      last = first;
    }
  }
  if (first > last) {
    return Invalid(fmt::format("\"{}\" runs backwards; write \"{}-{},{}-{}\"", range, first,
                               field.max, field.min, last));
  }
  for (int value = first; value <= last; ++value) {
    if ((value - first) % step == 0) values.has.set(value);
  }
  return {};
}

std::string CronShapeFix(const std::vector<std::string>& fields) {
  if (fields.size() == 6 || fields.size() == 7) return "; leave out the seconds and the year";
  const std::size_t slash = fields.size() == 1 ? fields[0].find('/') : std::string::npos;
  if (slash != std::string::npos) {
    if (const std::optional<int> step = CronNumber(fields[0].substr(slash + 1))) {
      return fmt::format("; for every {0} minutes write \"*/{0} * * * *\"", *step);
    }
  }
  return "; separate them with spaces, as in \"30 2 * * *\"";
}

Result<absl::TimeZone> LoadCronZone(std::string_view name) {
  absl::TimeZone zone = absl::UTCTimeZone();
  if (name.empty()) return zone;
  // Abseil would also read a path, or the zone of this machine.
  const auto in_name = [](char c) {
    return absl::ascii_isalnum(c) || c == '/' || c == '_' || c == '-' || c == '+';
  };
  if (name.front() != '/' && name != "localtime" && std::ranges::all_of(name, in_name) &&
      absl::LoadTimeZone(std::string(name), &zone)) {
    return zone;
  }
  return Invalid(
      fmt::format("unknown time zone \"{}\"; use an IANA name such as Europe/Berlin", name));
}

}  // namespace

struct CronSchedule::Rule {
  CronValues minutes, hours, days, months, weekdays;
  std::optional<std::chrono::seconds> every;
  absl::TimeZone zone;

  Result<void> Read(std::string_view text);
  Result<void> ReadWord(const std::vector<std::string>& fields);
  Result<void> ReadFields(const std::vector<std::string>& fields);

  bool Covers(absl::CivilDay day) const {
    if (!months.has[day.month()]) return false;
    const bool by_date = days.has[day.day()];
    const bool by_weekday = weekdays.has[(static_cast<int>(absl::GetWeekday(day)) + 1) % 7];
    return days.star || weekdays.star ? by_date && by_weekday : by_date || by_weekday;
  }

  bool EverComes() const {
    constexpr int kLeapYear = 2000;
    for (absl::CivilDay day(kLeapYear); day.year() == kLeapYear; ++day) {
      if (Covers(day)) return true;
    }
    return false;
  }

  absl::CivilDay DayOf(Time time) const {
    return absl::ToCivilDay(absl::FromUnixMicros(time.time_since_epoch().count()), zone);
  }

  void AddSlots(absl::CivilMinute minute, std::vector<Time>& slots) const {
    const auto add = [&](absl::Time at) { slots.emplace_back(Duration(absl::ToUnixMicros(at))); };
    const bool every_hour = hours.has.count() == 24;
    const absl::TimeZone::TimeInfo info = zone.At(minute);
    if (info.kind == absl::TimeZone::TimeInfo::SKIPPED) {
      if (!every_hour) add(info.trans);
      return;
    }
    add(info.pre);
    if (info.kind == absl::TimeZone::TimeInfo::REPEATED && every_hour) add(info.post);
  }

  /// In ascending order.
  std::vector<Time> SlotsOn(absl::CivilDay day) const {
    std::vector<Time> slots;
    if (!Covers(day)) return slots;
    for (int minute = 0; minute < 24 * 60; ++minute) {
      if (hours.has[minute / 60] && minutes.has[minute % 60]) {
        AddSlots(absl::CivilMinute(day) + minute, slots);
      }
    }
    std::ranges::sort(slots);
    return slots;
  }
};

Result<void> CronSchedule::Rule::Read(std::string_view text) {
  const std::vector<std::string> fields =
      absl::StrSplit(std::string(text), absl::ByAnyChar(" \t\r\n"), absl::SkipEmpty());
  if (fields.empty()) return Invalid("is empty; write five fields, as in \"30 2 * * *\"");
  if (fields[0].starts_with("TZ=") || fields[0].starts_with("CRON_TZ=")) {
    return Invalid("cannot hold a time zone; give it apart, as a CronJob's timeZone");
  }
  return fields[0].starts_with('@') ? ReadWord(fields) : ReadFields(fields);
}

Result<void> CronSchedule::Rule::ReadWord(const std::vector<std::string>& fields) {
  if (fields.size() == 2 && fields[0] == "@every") {
    every = std::chrono::floor<std::chrono::seconds>(STOWAGE_TRY(ParseDuration(fields[1])));
    if (every->count() < 1) return Invalid("the interval must be 1s or more");
    return {};
  }
  for (const auto& [word, meaning] : kCronWords) {
    if (fields.size() == 1 && fields[0] == word) return Read(meaning);
  }
  return Invalid("use @hourly, @daily, @weekly, @monthly, @yearly or \"@every 90m\"");
}

Result<void> CronSchedule::Rule::ReadFields(const std::vector<std::string>& fields) {
  if (fields.size() != kCronFields.size()) {
    return Invalid(
        fmt::format("needs 5 fields (minute, hour, day of month, month, day of week), not {}{}",
                    fields.size(), CronShapeFix(fields)));
  }
  const std::array targets = {&minutes, &hours, &days, &months, &weekdays};
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const std::vector<std::string> ranges = absl::StrSplit(fields[i], ',');
    for (const std::string& range : ranges) {
      const Result<void> added = AddCronRange(range, kCronFields[i], *targets[i]);
      if (!added) return added.error().In(kCronFields[i].name);
    }
  }
  if (!EverComes()) return Invalid("never comes: none of its months has such a day");
  return {};
}

Result<CronSchedule> CronSchedule::Parse(std::string_view text, std::string_view time_zone) {
  auto rule = std::make_shared<Rule>();
  const Result<void> read = rule->Read(text);
  if (!read) return read.error().In(fmt::format("schedule \"{}\"", text));
  rule->zone = STOWAGE_TRY(LoadCronZone(time_zone));
  return CronSchedule(std::move(rule));
}

Time CronSchedule::Next(Time after) const {
  if (rule_->every) return std::chrono::floor<std::chrono::seconds>(after) + *rule_->every;
  // A change of clocks can move a slot across midnight, so the search starts a day early. It ends,
  // since Parse refuses a schedule that never comes.
  for (absl::CivilDay day = rule_->DayOf(after) - 1;; ++day) {
    for (const Time slot : rule_->SlotsOn(day)) {
      if (slot > after) return slot;
    }
  }
}

std::optional<Time> CronSchedule::Latest(Time after, Time until) const {
  if (rule_->every) {
    const Time first = Next(after);
    if (first > until) return std::nullopt;
    return first + (until - first) / *rule_->every * *rule_->every;
  }
  const absl::CivilDay first_day = rule_->DayOf(after) - 1;
  for (absl::CivilDay day = rule_->DayOf(until) + 1; day >= first_day; --day) {
    const std::vector<Time> slots = rule_->SlotsOn(day);
    for (const Time slot : std::views::reverse(slots)) {
      if (slot <= until) return slot > after ? std::optional(slot) : std::nullopt;
    }
  }
  return std::nullopt;
}

}  // namespace stowage
