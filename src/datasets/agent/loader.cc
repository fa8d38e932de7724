#include <fmt/format.h>

#include <stowage/log.h>

#include "api/text.h"
#include "client/url.h"
#include "client/waiting.h"
#include "datasets/agent/agent.h"
#include "datasets/agent/fetch.h"
#include "datasets/agent/gateway.h"
#include "datasets/agent/rclone.h"

namespace stowage::datasets {
namespace {

Result<std::vector<WorkerAddress>> AwaitWorkers(const std::string& file,
                                                const std::stop_token& stop) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(5);
  do {
    if (auto workers = ReadWorkers(file, ""); !workers.empty()) return workers;
  } while (std::chrono::steady_clock::now() < deadline &&
           client::SleepFor(std::chrono::milliseconds(200), stop));
  return Failure("the dataset has no ready worker");
}

Result<> RefreshListings(const WorkerAddress& worker, const std::stop_token& stop) {
  const auto response = STOWAGE_TRY(FetchWhole(
      "http://" + client::JoinHostPort(worker.ip, std::to_string(worker.report_port)),
      {"POST", "/refresh", {{"authorization", WorkerAuthorization(Variable(kPasswordVariable))}}},
      stop));
  if (response.head.status == 200) return {};
  return Failure(fmt::format("the worker answered a refresh with status {}", response.head.status));
}

Result<> Warm(const WorkerAddress& worker, const LoadTarget& target, const std::stop_token& stop) {
  const auto gateway = STOWAGE_TRY(StartGateway(
      {.workers = [&] { return std::vector{worker}; }, .password = Variable(kPasswordVariable)}));
  STOWAGE_TRY(Rclone::Run({"cat", "--discard", "--low-level-retries=3", "--retries=1",
                           fmt::format(":webdav:{}{}", kDataFolder, target.path)},
                          GatewayRemote(gateway->url()), stop));
  LogInfo("Loaded", {{"path", target.path}, {"node", worker.node}});
  return {};
}

}  // namespace

Result<> RunLoader(const AgentConfig& config, const std::stop_token& stop) {
  const std::vector<WorkerAddress> workers = STOWAGE_TRY(AwaitWorkers(config.workers_file, stop));
  for (std::ptrdiff_t i = 0; i < std::ssize(workers); ++i) {
    if (config.load_metadata) STOWAGE_TRY(RefreshListings(workers[i], stop));
    for (const LoadTarget& target : config.targets) {
      if (target.replicas && i >= *target.replicas) continue;
      if (const auto warmed = Warm(workers[i], target, stop); !warmed) {
        return warmed.error().In("cannot load " + api::Quoted(target.path));
      }
    }
  }
  return {};
}

}  // namespace stowage::datasets
