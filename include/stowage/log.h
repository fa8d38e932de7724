#pragma once

#include <initializer_list>
#include <string_view>
#include <utility>

#include <boost/json/value.hpp>

namespace stowage {

enum class LogFormat { kText, kJson };

/// Named strings, numbers or booleans: `{{"pod", name}, {"attempts", 3}}`.
using LogFields = std::initializer_list<std::pair<std::string_view, boost::json::value_ref>>;

/// Logs go to stderr, one line each, with control characters escaped. The default is text at
/// verbosity 0. These functions are thread-safe.
void ConfigureLogging(LogFormat format, int verbosity);

void LogInfo(std::string_view message, LogFields fields = {});
void LogWarning(std::string_view message, LogFields fields = {});
void LogError(std::string_view message, LogFields fields = {});

/// Logs only if the configured verbosity is at least `verbosity`.
void LogVerbose(int verbosity, std::string_view message, LogFields fields = {});
bool IsLogged(int verbosity);

}  // namespace stowage
