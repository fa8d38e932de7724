#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

#include <fmt/format.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <stowage/log.h>

#include "datasets/agent/agent.h"
#include "datasets/agent/gateway.h"
#include "datasets/agent/rclone.h"
#include "datasets/agent/report_server.h"

namespace stowage::datasets {
namespace {

Error MountFailure(std::string_view action, const std::string& path) {
  return Failure(
      fmt::format("cannot {} {}: {}", action, path, std::system_category().message(errno)));
}

/// Asks the kernel alone: the file system itself may be dead, or waiting for a worker.
bool IsFuse(const std::string& path) {
  std::ifstream mounts("/proc/self/mounts");
  for (std::string line; std::getline(mounts, line);) {
    if (line.find(" " + path + " fuse") != std::string::npos) return true;
  }
  return false;
}

Result<> DetachFuse(const std::string& path) {
  while (IsFuse(path)) {
    if (umount2(path.c_str(), MNT_DETACH) != 0) return MountFailure("unmount", path);
  }
  return {};
}

/// Puts an empty read-only file system at `path`. When a container restarts while nothing is
/// mounted above, its runtime then cannot make the missing folder and start it on no data.
Result<> LayBarrier(const std::string& path) {
  if (mkdir(path.c_str(), 0755) != 0 && errno != EEXIST) return MountFailure("make", path);
  struct statfs info = {};
  if (statfs(path.c_str(), &info) == 0 && (info.f_flags & ST_RDONLY) != 0) return {};
  if (mount("stowage", path.c_str(), "tmpfs", MS_RDONLY, "size=4k,mode=0755") != 0) {
    return MountFailure("mount a tmpfs at", path);
  }
  return {};
}

Result<> RemoveBarrier(const std::string& path) {
  if (umount2(path.c_str(), MNT_DETACH) != 0) return MountFailure("unmount", path);
  rmdir((path + "/" + kDataFolder).c_str());
  if (rmdir(path.c_str()) != 0) return MountFailure("remove", path);
  return {};
}

}  // namespace

Result<> RunFuse(const AgentConfig& config, const std::stop_token& stop) {
  const std::string path = std::filesystem::path(config.folder) / config.id;
  ReportServer reports;
  STOWAGE_TRY(reports.Start(config));
  STOWAGE_TRY(DetachFuse(path));
  STOWAGE_TRY(LayBarrier(path));

  const auto gateway = STOWAGE_TRY(StartGateway(
      {.workers = std::bind_front(&ReadWorkers, config.workers_file, Variable(kNodeVariable)),
       .password = Variable(kPasswordVariable)}));
  const auto rclone = STOWAGE_TRY(Rclone::Start(
      {"mount", ":webdav:", path, "--read-only", "--allow-other", "--allow-non-empty",
       "--umask=022", "--dir-cache-time=1m", "--low-level-retries=3", "--cache-dir=/tmp/rclone",
       // Without a cache, reading ahead would only fetch what a seek throws away.
       "--buffer-size=0"},
      GatewayRemote(gateway->url())));

  bool mounted = false;
  while (!stop.stop_requested()) {
    if (const auto code = rclone->Wait(std::chrono::milliseconds(mounted ? 60'000 : 50), stop)) {
      return Failure(fmt::format("rclone exited with code {}", *code));
    }
    mounted = mounted || IsFuse(path);
    if (mounted) reports.SetProblem("");
  }

  STOWAGE_TRY(DetachFuse(path));
  // rclone ends by itself once no container holds the file system.
  if (!mounted || rclone->Wait(std::chrono::seconds(10))) return RemoveBarrier(path);
  LogWarning("Containers still use the mount, and will fail to read until they restart");
  return {};
}

}  // namespace stowage::datasets
