#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include <stowage/result.h>
#include <stowage/time.h>

namespace stowage {

/// The moments, or slots, that a CronJob's `schedule` and `timeZone` name. An immutable value.
///
/// A time of day is one slot even when the clocks change: a skipped time falls at the change, and a
/// repeated one at its first occurrence. A schedule that covers every hour follows elapsed time.
class CronSchedule {
 public:
  /// Reads five fields ("*/5 9-17 * * mon-fri"), a word such as "@daily", or "@every 90m".
  /// `time_zone` is an IANA name such as "Europe/Berlin"; empty means UTC. A schedule that never
  /// comes, such as 31 February, is an error.
  static Result<CronSchedule> Parse(std::string_view text, std::string_view time_zone = {});

  /// The first slot later than `after`. "@every" counts from `after`.
  Time Next(Time after) const;
  /// The last slot that is later than `after` and no later than `until`, however many lie between.
  std::optional<Time> Latest(Time after, Time until) const;

 private:
  struct Rule;
  explicit CronSchedule(std::shared_ptr<const Rule> rule) : rule_(std::move(rule)) {}

  std::shared_ptr<const Rule> rule_;
};

}  // namespace stowage
