#include <algorithm>
#include <filesystem>

#include <fcntl.h>
#include <unistd.h>

#include <stowage/log.h>

#include "client/waiting.h"
#include "datasets/agent/node_folders.h"
#include "datasets/agent/report_server.h"
#include "datasets/engines/builtin/agents.h"
#include "datasets/engines/builtin/mount/file_system.h"
#include "datasets/engines/builtin/mount/handover.h"
#include "datasets/engines/builtin/packets.h"

namespace stowage::datasets {
namespace {

/// How long this process trusts a listing, and then how long the kernel trusts a name in it.
constexpr std::chrono::seconds kNameLifetime(15);

std::string KeeperSocket(const AgentConfig& config) { return config.state_folder + "/keeper"; }
std::string SlotsFile(const AgentConfig& config) { return config.state_folder + "/requests"; }
std::string InodesFile(const AgentConfig& config) { return config.state_folder + "/inodes"; }

/// Gives the keeper `device`, unless that is -1, and returns the one that it holds.
Descriptor VisitKeeper(const AgentConfig& config, int device) {
  return Exchange(KeeperSocket(config), "device", device, std::chrono::seconds(10)).descriptor;
}

/// That of the mount which an earlier process or pod has left, or else of a new one. None if it is
/// stopped first.
Result<Descriptor> DeviceOfMount(const AgentConfig& config, const std::string& path,
                                 const std::stop_token& stop) {
  Descriptor device = VisitKeeper(config, -1);
  if (!device || !IsFuse(path)) device = InheritMount(path, config.state_folder, stop);
  if (device) {
    LogInfo("Taking over the mount");
  } else if (!stop.stop_requested()) {
    STOWAGE_TRY(LayBarrier(path));
    unlink(SlotsFile(config).c_str());
    unlink(InodesFile(config).c_str());
    device = Descriptor(open("/dev/fuse", O_RDWR | O_CLOEXEC | O_NONBLOCK));
    if (!device) return SystemFailure("open /dev/fuse");
    STOWAGE_TRY(MountFuse(path, device));
  }
  VisitKeeper(config, *device);
  return device;
}

/// Returns whether no container uses the mount any longer, unless a successor takes it first.
bool AwaitLastReader(FuseChannel& channel, Handover& handover, Duration patience) {
  handover.Offer();
  for (const Deadline deadline = Now() + patience; Now() < deadline;) {
    if (channel.AwaitEnd(std::chrono::milliseconds(50))) return true;
    handover.ExitIfTaken();
  }
  return false;
}

}  // namespace

Result<> RunKeeper(const AgentConfig& config, const std::stop_token& stop) {
  Descriptor device;
  const auto server = STOWAGE_TRY(PacketServer::Start(KeeperSocket(config), [&](Packet packet) {
    if (packet.descriptor) device = std::move(packet.descriptor);
    return PacketServer::Answer{.descriptor = *device};
  }));
  while (client::SleepFor(std::chrono::hours(1), stop)) {
  }
  return {};
}

Result<> RunFuse(const AgentConfig& config, const std::stop_token& stop) {
  const std::string path = std::filesystem::path(config.folder) / config.id;
  ReportServer reports;
  STOWAGE_TRY(reports.Start(config));
  const Descriptor device = STOWAGE_TRY(DeviceOfMount(config, path, stop));
  if (!device) return {};
  const auto handover = STOWAGE_TRY(Handover::Start(path, device, config.state_folder));

  const std::string password = Variable(kPasswordVariable);
  std::stop_source ending;
  WorkerPool workers(config.workers_file, password);
  LocalBlocks local;
  if (const auto listening = local.Listen(config.socket_path(), password); !listening)
    LogWarning("All reads will use the network", {{"error", listening.error().message}});
  BlockSupply supply{workers, local, ending.get_token()};
  FileTree tree(workers, InodeLog(InodesFile(config)),
                std::min<Duration>(config.refresh(), kNameLifetime), config.most_names,
                ending.get_token());
  FileSystem files(tree, supply);
  const auto channel = STOWAGE_TRY(
      FuseChannel::Start(device, SlotsFile(config), std::bind_front(&FileSystem::Handle, &files)));
  reports.SetProblem("");

  while (client::SleepFor(std::chrono::seconds(1), stop) && !channel->AwaitEnd({})) {
    VisitKeeper(config, *device);  // It may have restarted, or started late.
    local.Tidy();
  }
  const Result<> detached = DetachFuse(path);
  const bool unused = detached && AwaitLastReader(*channel, *handover,
                                                  std::chrono::seconds(config.handover_seconds));
  ending.request_stop();
  STOWAGE_TRY(Result<>(detached));
  if (!stop.stop_requested()) return Failure(path + " was unmounted");
  if (!unused) return Failure("containers still use the mount, and no pod has taken it over");
  return LeaveNode(path, false);
}

}  // namespace stowage::datasets
