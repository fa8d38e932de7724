#include <atomic>
#include <chrono>
#include <memory>
#include <string>

#include <fmt/format.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <stowage/log.h>
#include <stowage/time.h>

#include "api/json.h"
#include "api/text.h"

namespace stowage {
namespace {

std::atomic<LogFormat> log_format = LogFormat::kText;
std::atomic<int> log_verbosity = 0;

spdlog::logger& Logger() {
  // Never destroyed, since other threads may log while the process exits.
  static spdlog::logger* const logger = [] {
    auto* made = new spdlog::logger("stowage", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made->set_pattern("%v");
    return made;
  }();
  return *logger;
}

void WriteLog(std::string_view level, std::string_view message, LogFields fields) {
  const std::string time =
      FormatMicroTime(std::chrono::floor<Duration>(std::chrono::system_clock::now()));
  const bool json = log_format == LogFormat::kJson;
  std::string line = json ? fmt::format(R"({{"time":"{}","level":"{}","msg":{})", time, level,
                                        api::ToJson(boost::json::string(message)))
                          : fmt::format("{} {:<7} {}", time, level, api::Printable(message));
  for (const auto& [key, value] : fields) {
    line += json ? fmt::format(",{}:{}", api::ToJson(boost::json::string(key)), api::ToJson(value))
                 : fmt::format(" {}={}", key, api::ToJson(value));
  }
  if (json) line += '}';
  Logger().log(spdlog::level::info, spdlog::string_view_t(line));
}

}  // namespace

void ConfigureLogging(LogFormat format, int verbosity) {
  log_format = format;
  log_verbosity = verbosity;
}

void LogInfo(std::string_view message, LogFields fields) { LogVerbose(0, message, fields); }
void LogWarning(std::string_view message, LogFields fields) {
  WriteLog("warning", message, fields);
}
void LogError(std::string_view message, LogFields fields) { WriteLog("error", message, fields); }

void LogVerbose(int verbosity, std::string_view message, LogFields fields) {
  if (IsLogged(verbosity)) WriteLog("info", message, fields);
}

bool IsLogged(int verbosity) { return verbosity <= log_verbosity.load(std::memory_order_relaxed); }

}  // namespace stowage
