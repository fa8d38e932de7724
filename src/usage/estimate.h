#pragma once

// The rule that turns a history into requests. bench/usage scores it.

#include <algorithm>
#include <cstdint>
#include <optional>

#include "engine/objects/resources.h"
#include "usage/history.h"

namespace stowage::usage {

/// For one resource, in millicores or bytes.
struct Estimate {
  enum class Evidence {
    kNone,
    kStale,  ///< Its last figure is hours old.
    kShort,  ///< Less than a day's figures.
    kEnough,
  };

  /// For a container that asks for `own`. Doubt is a reason to cut less, and none to raise.
  std::int64_t RequestFor(std::int64_t own) const { return std::clamp(own, need, with_doubt); }

  Evidence evidence = Evidence::kNone;
  std::int64_t level = 0;       ///< What was measured.
  std::int64_t need = 0;        ///< That with a margin.
  std::int64_t with_doubt = 0;  ///< That with more, for less than a week's figures.
  HourIndex hours = 0;          ///< How many have a figure.
  HourIndex age = 0;            ///< Of the last of them.
};

/// Neither these nor the next read an hour after `now`'s.
Estimate EstimateCpu(const History& history, Time now);
Estimate EstimateMemory(const History& history, Time now);
/// The peak of a typical start, in millicores, if one was seen.
std::optional<std::int64_t> StartUpCpu(const History& history, Time now);

/// How the rule would have done, had it been asked at the start of each of the last seven days.
struct Backtest {
  int days = 0;  ///< Those for which there was enough history before.
  int memory_days_over = 0;
  int hours = 0;
  int cpu_hours_over = 0;  ///< Those whose peak was above the request.
};

Backtest RunBacktest(const History& history, Time now, const engine::Resources& own);

}  // namespace stowage::usage
