#include <algorithm>
#include <csignal>
#include <filesystem>
#include <system_error>

#include <fmt/format.h>
#include <sys/stat.h>

#include "client/url.h"
#include "datasets/agent/agent.h"
#include "datasets/agent/fetch.h"
#include "datasets/agent/gateway.h"
#include "datasets/agent/origin_guard.h"
#include "datasets/agent/pace.h"
#include "datasets/agent/rclone.h"
#include "datasets/agent/report_server.h"

namespace stowage::datasets {
namespace {

namespace fs = std::filesystem;

/// Each pod has a folder of its own, since two processes must never share one. It outlasts a
/// crash of the container. Those of this runtime's earlier pods are removed.
Result<fs::path> PrepareCache(const AgentConfig& config) try {
  fs::path own = fs::path(config.folder) / (config.id + "." + Variable(kPodUidVariable));
  for (const auto& entry : fs::directory_iterator(config.folder)) {
    const fs::path& other = entry.path();
    if (other != own && other.filename().string().starts_with(config.id + "."))
      fs::remove_all(other);
  }
  fs::create_directory(own);
  fs::permissions(own, fs::perms::owner_all);
  return own;
} catch (const fs::filesystem_error& error) {
  return Failure(error.what());
}

void MeasureCache(const fs::path& cache, ReportServer& reports) {
  std::int64_t bytes = 0;
  std::int64_t files = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(cache / "vfs", error);
       !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    struct stat file = {};
    if (stat(entry->path().c_str(), &file) != 0 || !S_ISREG(file.st_mode)) continue;
    // A file that was read in part is sparse.
    bytes += std::min<std::int64_t>(file.st_size, file.st_blocks * 512);
    ++files;
  }
  reports.SetFigures(bytes, files);
}

std::vector<std::string> ServeArguments(const AgentConfig& config, const fs::path& cache) {
  return {"serve", "webdav", kTreeRemote, "--read-only",
          "--addr=" + client::JoinHostPort(config.listen_address, std::to_string(config.data_port)),
          "--cache-dir=" + cache.string(), "--vfs-cache-mode=full",
          fmt::format("--vfs-cache-max-size={}B", config.cache_bytes),
          "--vfs-cache-poll-interval=2s",
          // Only the size evicts, and what is cached stays readable while an origin is down.
          "--vfs-cache-max-age=10y", "--dir-cache-time=10y",
          // Otherwise S3 is asked for each file's time and checksum at every open.
          "--vfs-fast-fingerprint", "--use-server-modtime",
          // One request a file: an origin that ignores Range starts over with each.
          "--vfs-read-chunk-size=0", "--low-level-retries=3", "--server-write-timeout=1000h"};
}

Result<> ServeCache(const AgentConfig& config, const fs::path& cache, const std::stop_token& stop) {
  std::vector<Origin> origins = config.origins;
  std::vector<std::unique_ptr<OriginGuard>> guards;
  for (Origin& origin : origins) {
    if (origin.backend != "http") continue;
    guards.push_back(STOWAGE_TRY(OriginGuard::Start(origin.location)));
    origin.location = guards.back()->url();
  }
  Environment environment = RemotesFor(origins);
  environment["RCLONE_USER"] = kWorkerUser;
  environment["RCLONE_PASS"] = Variable(kPasswordVariable);
  const auto rclone = STOWAGE_TRY(Rclone::Start(ServeArguments(config, cache), environment));

  const std::string url = fmt::format("http://127.0.0.1:{}", config.data_port);
  const auto forget_listings = [&rclone] { rclone->Signal(SIGHUP); };
  ReportServer reports;
  bool serving = false;
  while (!stop.stop_requested()) {
    const Pace pace;
    if (!serving && FetchWhole(url, {.method = "OPTIONS", .target = "/"}, stop)) {
      serving = true;
      // Before this, rclone would die of the signal.
      STOWAGE_TRY(reports.Start(config, forget_listings));
      reports.SetProblem("");
    }
    MeasureCache(cache, reports);
    const Duration rest = pace.Rest(std::chrono::milliseconds(serving ? 1000 : 50), 20);
    for (const auto& guard : guards) {
      if (guard->TakeRecovery(stop)) forget_listings();
    }
    if (const auto code = rclone->Wait(rest, stop)) {
      return Failure(fmt::format("rclone exited with code {}", *code));
    }
  }
  return {};
}

}  // namespace

Result<> RunWorker(const AgentConfig& config, const std::stop_token& stop) {
  const fs::path cache = STOWAGE_TRY(PrepareCache(config));
  Result<> served = ServeCache(config, cache, stop);
  if (!stop.stop_requested()) return served;
  // The next pod may land elsewhere, and nothing would then free this node's memory or disk.
  std::error_code error;
  fs::remove_all(cache, error);
  if (error) return Failure("cannot remove the cache: " + error.message());
  return {};
}

}  // namespace stowage::datasets
