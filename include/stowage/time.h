#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include <stowage/result.h>

namespace stowage {

/// A moment on the wall clock, at the finest precision that Kubernetes stores.
using Time = std::chrono::sys_time<std::chrono::microseconds>;
using Duration = std::chrono::microseconds;

/// Reads RFC 3339.
Result<Time> ParseTime(std::string_view text);
/// RFC 3339 in UTC, in whole seconds.
std::string FormatTime(Time time);
/// RFC 3339 in UTC, with the six fractional digits that Leases and events require.
std::string FormatMicroTime(Time time);

/// Reads Go's syntax: "90s", "1h30m", "1.5h".
Result<Duration> ParseDuration(std::string_view text);
std::string FormatDuration(Duration duration);

}  // namespace stowage
