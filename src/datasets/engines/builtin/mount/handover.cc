#include "datasets/engines/builtin/mount/handover.h"

#include <cstdlib>
#include <filesystem>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <stowage/log.h>

#include "client/waiting.h"
#include "datasets/engines/builtin/mount/fuse_channel.h"

namespace stowage::datasets {
namespace {

constexpr const char* kDeviceRequest = "device";
/// Asking for this takes the mount.
constexpr const char* kStateRequest = "state";

/// Beside the mount, where only fuse pods reach.
std::string HandoverSocket(const std::string& path) { return path + ".handover"; }

Packet AskPredecessor(const std::string& path, const char* request) {
  return Exchange(HandoverSocket(path), request, -1, std::chrono::seconds(10));
}

/// The descriptor keeps the folder's tmpfs after the kubelet has unmounted it.
Result<> CopyState(const Descriptor& from, const std::filesystem::path& to) try {
  namespace fs = std::filesystem;
  if (!from) return Failure("the pod before this one has gone");
  if (flock(*from, LOCK_EX) != 0) return SystemFailure("wait for the pod before this one");
  for (const auto& file : fs::directory_iterator(fmt::format("/proc/self/fd/{}", *from))) {
    std::error_code gone;  // The keeper removes its socket as it ends.
    if (file.is_regular_file(gone))
      fs::copy_file(file, to / file.path().filename(), fs::copy_options::overwrite_existing);
  }
  return {};
} catch (const std::filesystem::filesystem_error& error) {
  return Failure(error.what());
}

}  // namespace

Result<std::unique_ptr<Handover>> Handover::Start(const std::string& path, const Descriptor& device,
                                                  const std::string& state_folder) {
  auto handover = std::make_unique<Handover>();
  for (Descriptor* folder : {&handover->state_, &handover->alive_})
    *folder = Descriptor(open(state_folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (flock(*handover->alive_, LOCK_EX) != 0) return SystemFailure("lock " + state_folder);
  handover->server_ = STOWAGE_TRY(PacketServer::Start(
      HandoverSocket(path), [&self = *handover, &device](const Packet& request) {
        if (!self.offered_) return PacketServer::Answer();
        if (request.text != kStateRequest) return PacketServer::Answer{.descriptor = *device};
        self.taken_ = true;
        return PacketServer::Answer{.descriptor = *self.state_};
      }));
  return handover;
}

void Handover::ExitIfTaken() {
  if (!taken_) return;
  server_.reset();  // Waits until the answer is sent.
  LogInfo("The next pod has taken over the mount");
  // An orderly end would fail the requests that wait for an origin. The successor answers them.
  std::_Exit(EXIT_SUCCESS);
}

Descriptor InheritMount(const std::string& path, const std::string& state_folder,
                        const std::stop_token& stop) {
  Result<> inherited;
  do {
    Packet offer = AskPredecessor(path, kDeviceRequest);
    if (offer.text.empty()) break;
    if (!offer.descriptor) continue;
    inherited = MountFuse(path, offer.descriptor);
    if (inherited)
      inherited = CopyState(AskPredecessor(path, kStateRequest).descriptor, state_folder);
    if (inherited) return std::move(offer.descriptor);
  } while (client::SleepFor(std::chrono::milliseconds(200), stop));
  if (!inherited) LogWarning("Cannot take over the mount", {{"error", inherited.error().message}});
  return Descriptor();
}

}  // namespace stowage::datasets
