#include <cstdint>
#include <optional>
#include <string>

#include <absl/time/time.h>

#include <stowage/time.h>

#include "api/text.h"

namespace stowage {
namespace {

// Every pod has several times, nearly all of this form, and Abseil's parser is slow.
std::optional<Time> ParseWholeUtcSeconds(std::string_view text) {
  constexpr std::string_view kForm = "0000-00-00T00:00:00Z";
  if (text.size() != kForm.size()) return std::nullopt;
  for (std::size_t i = 0; i < kForm.size(); ++i) {
    if (kForm[i] == '0' ? text[i] < '0' || text[i] > '9' : text[i] != kForm[i]) return std::nullopt;
  }
  const auto pair = [&](std::size_t at) { return (text[at] - '0') * 10 + (text[at + 1] - '0'); };
  const auto date = std::chrono::year(pair(0) * 100 + pair(2)) / pair(5) / pair(8);
  if (!date.ok() || pair(11) > 23 || pair(14) > 59 || pair(17) > 59) return std::nullopt;
  return std::chrono::sys_days(date) +
         std::chrono::seconds(pair(11) * 3600 + pair(14) * 60 + pair(17));
}

std::string FormatInUtc(const char* format, Time time) {
  return absl::FormatTime(format, absl::FromUnixMicros(time.time_since_epoch().count()),
                          absl::UTCTimeZone());
}

}  // namespace

Result<Time> ParseTime(std::string_view text) {
  if (const std::optional<Time> time = ParseWholeUtcSeconds(text)) return *time;
  absl::Time time;
  // Abseil also takes "infinite-future" and years of any length.
  if (text.find('-') != 4 || text.find('\0') != std::string_view::npos ||
      !absl::ParseTime(absl::RFC3339_full, std::string(text), &time, nullptr)) {
    return Invalid(api::Quoted(text) + " is not a time; write it like 2025-01-31T08:00:00Z");
  }
  return Time(Duration(absl::ToUnixMicros(time)));
}

std::string FormatTime(Time time) { return FormatInUtc("%E4Y-%m-%dT%H:%M:%SZ", time); }
std::string FormatMicroTime(Time time) { return FormatInUtc("%E4Y-%m-%dT%H:%M:%E6SZ", time); }

Result<Duration> ParseDuration(std::string_view text) {
  std::string ascii(text);
  for (const std::string_view micro : {"\u00b5", "\u03bc"}) {
    if (const auto at = ascii.find(micro); at != std::string::npos) {
      ascii.replace(at, micro.size(), 1, 'u');
    }
  }
  absl::Duration duration;
  if (!absl::ParseDuration(ascii, &duration)) {
    return Invalid(api::Quoted(text) + " is not a duration; write it like 90s, 10m or 1h30m");
  }
  if (absl::AbsDuration(duration) > absl::Nanoseconds(INT64_MAX)) {
    return Invalid(api::Quoted(text) + " is longer than the longest duration, 292 years");
  }
  return Duration(absl::ToInt64Microseconds(duration));
}

std::string FormatDuration(Duration duration) {
  if (duration == Duration::zero()) return "0s";
  return absl::FormatDuration(absl::Microseconds(duration.count()));
}

}  // namespace stowage
