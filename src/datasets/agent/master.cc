#include <optional>
#include <thread>

#include <stowage/log.h>

#include "api/json.h"
#include "client/json_access.h"
#include "client/waiting.h"
#include "datasets/agent/agent.h"
#include "datasets/agent/pace.h"
#include "datasets/agent/rclone.h"
#include "datasets/agent/report_server.h"

namespace stowage::datasets {
namespace {

Result<> CheckOrigins(const std::vector<Origin>& origins, const std::stop_token& stop) {
  for (std::size_t i = 0; i < origins.size(); ++i) {
    const auto listed =
        Rclone::Run({"lsf", "--dirs-only", "--http-no-head", "--contimeout=10s", "--timeout=30s",
                     "--low-level-retries=2", "--retries=1", RemoteOf(origins, i)},
                    RemotesFor(origins), stop);
    if (!listed) return listed.error().In("cannot list mount " + origins[i].name);
  }
  return {};
}

Result<> MeasureOrigins(const std::vector<Origin>& origins, ReportServer& reports,
                        const std::stop_token& stop) {
  const std::string text =
      STOWAGE_TRY(Rclone::Run({"size", "--json", kTreeRemote}, RemotesFor(origins), stop));
  const boost::json::value size = STOWAGE_TRY(api::ParseJson(text));
  reports.SetFigures(client::IntAt(size, {"bytes"}), client::IntAt(size, {"count"}));
  return {};
}

void KeepMeasuring(const std::stop_token& stop, const std::vector<Origin>& origins,
                   ReportServer& reports) {
  while (!stop.stop_requested()) {
    const Pace pace;
    const auto measured = MeasureOrigins(origins, reports, stop);
    if (!measured) LogWarning("Cannot measure the dataset", {{"error", measured.error().message}});
    client::SleepFor(pace.Rest(std::chrono::minutes(measured ? 60 : 1), 20), stop);
  }
}

}  // namespace

Result<> RunMaster(const AgentConfig& config, const std::stop_token& stop) {
  ReportServer reports;
  STOWAGE_TRY(reports.Start(config));
  std::optional<std::jthread> measuring;
  while (!stop.stop_requested()) {
    const Pace pace;
    const auto checked = CheckOrigins(config.origins, stop);
    reports.SetProblem(checked ? "" : checked.error().message);
    if (checked && !measuring) {
      measuring.emplace(&KeepMeasuring, std::cref(config.origins), std::ref(reports));
    }
    client::SleepFor(checked ? pace.Rest(std::chrono::seconds(15), 20) : std::chrono::seconds(3),
                     stop);
  }
  return {};
}

}  // namespace stowage::datasets
