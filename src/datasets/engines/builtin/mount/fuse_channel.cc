#include "datasets/engines/builtin/mount/fuse_channel.h"

#include <array>
#include <limits>
#include <span>
#include <thread>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/uio.h>

#include <stowage/log.h>

namespace stowage::datasets {
namespace {

constexpr int kMostIdleThreads = 16;
constexpr int kMostThreads = 512;

void AnswerInit(const FuseRequest& request) {
  const auto offered = request.As<fuse_init_in>();
  // By default, twelve reads that wait for an origin would hold up all others.
  constexpr auto kUnlimited = std::numeric_limits<std::uint16_t>::max();
  const fuse_init_out agreed{
      .major = FUSE_KERNEL_VERSION,
      .minor = FUSE_KERNEL_MINOR_VERSION,
      .max_readahead = offered.max_readahead,
      .flags = offered.flags & (FUSE_ASYNC_READ | FUSE_PARALLEL_DIROPS | FUSE_MAX_PAGES),
      .max_background = kUnlimited,
      .congestion_threshold = kUnlimited,
      .max_write = 4096,
      .max_pages = 256};
  request.Answer(BytesOf(agreed));
}

int Watch(const Descriptor& events, int operation, int watched, std::uint32_t flags) {
  epoll_event event{.events = flags, .data = {.fd = watched}};
  return epoll_ctl(*events, operation, watched, &event);
}

}  // namespace

bool FuseRequest::Send(int error, std::string_view bytes) const {
  fuse_out_header head{.len = static_cast<std::uint32_t>(sizeof head + bytes.size()),
                       .error = -error,
                       .unique = header.unique};
  const std::array<iovec, 2> pieces = {
      {{&head, sizeof head}, {const_cast<char*>(bytes.data()), bytes.size()}}};
  return writev(device, pieces.data(), pieces.size()) > 0;
}

Result<> MountFuse(const std::string& path, const Descriptor& device) {
  const std::string options =
      fmt::format("fd={},rootmode=40000,user_id=0,group_id=0,allow_other", *device);
  if (mount("stowage", path.c_str(), "fuse.stowage", MS_RDONLY | MS_NOSUID | MS_NODEV,
            options.c_str()) != 0) {
    return SystemFailure("mount " + path);
  }
  return {};
}

struct FuseChannel::Slot {
  bool taken() const { return header.len != 0; }

  fuse_in_header header;
  std::array<char, 2 * FUSE_MIN_READ_BUFFER> body;
};

Result<std::unique_ptr<FuseChannel>> FuseChannel::Start(const Descriptor& device,
                                                        const std::string& slots_file,
                                                        Handler handler) {
  auto channel = std::make_unique<FuseChannel>();
  channel->handler_ = std::move(handler);
  channel->device_ = *device;
  channel->events_ = Descriptor(epoll_create1(EPOLL_CLOEXEC));
  channel->closing_ = Descriptor(eventfd(0, EFD_CLOEXEC));
  // One shot, so that a request wakes one thread.
  if (Watch(channel->events_, EPOLL_CTL_ADD, *device, EPOLLIN | EPOLLONESHOT) != 0 ||
      Watch(channel->events_, EPOLL_CTL_ADD, *channel->closing_, EPOLLIN) != 0) {
    return SystemFailure("watch /dev/fuse");
  }
  constexpr std::size_t kSize = kMostThreads * sizeof(Slot);
  const Descriptor file(open(slots_file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!file || ftruncate(*file, kSize) != 0) return SystemFailure("make " + slots_file);
  void* const mapped = mmap(nullptr, kSize, PROT_READ | PROT_WRITE, MAP_SHARED, *file, 0);
  if (mapped == MAP_FAILED) return SystemFailure("map " + slots_file);
  channel->slots_ = static_cast<Slot*>(mapped);

  const std::lock_guard lock(channel->mutex_);
  for (Slot& slot : std::span(channel->slots_, kMostThreads)) {
    if (slot.taken() || channel->threads_ == 0) {
      channel->AddThread(&slot);
    } else {
      channel->free_slots_.push_back(&slot);
    }
  }
  return channel;
}

FuseChannel::~FuseChannel() {
  eventfd_write(*closing_, 1);
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return threads_ == 0; });
  if (slots_ != nullptr) munmap(slots_, kMostThreads * sizeof(Slot));
}

bool FuseChannel::AwaitEnd(Duration timeout) {
  std::unique_lock lock(mutex_);
  return changed_.wait_for(lock, timeout, [this] { return ended_; });
}

/// Needs the lock.
void FuseChannel::AddThread(Slot* slot) try {
  std::thread(&FuseChannel::Serve, this, slot).detach();
  ++threads_;
  ++idle_;
} catch (const std::system_error& error) {
  free_slots_.push_back(slot);
  LogWarning("Requests must wait for a thread", {{"error", error.what()}});
}

bool FuseChannel::Receive(Slot& slot) {
  while (!slot.taken()) {
    epoll_event event{};
    if (epoll_wait(*events_, &event, 1, -1) != 1) continue;
    if (event.data.fd == *closing_) return false;
    if (read(device_, &slot, sizeof slot) < 0 && errno == ENODEV) {
      const std::lock_guard lock(mutex_);
      ended_ = true;
      return false;
    }
    Watch(events_, EPOLL_CTL_MOD, device_, EPOLLIN | EPOLLONESHOT);
  }
  return true;
}

void FuseChannel::Serve(Slot* slot) {
  std::unique_lock lock(mutex_, std::defer_lock);
  while (Receive(*slot)) {
    lock.lock();
    if (--idle_ == 0 && !free_slots_.empty()) {
      Slot* const next = free_slots_.back();
      free_slots_.pop_back();
      AddThread(next);
    }
    lock.unlock();

    const FuseRequest request{
        device_, slot->header, {slot->body.data(), slot->header.len - sizeof slot->header}};
    if (request.header.opcode == FUSE_INIT) {
      AnswerInit(request);
    } else {
      handler_(request);
    }
    slot->header.len = 0;

    lock.lock();
    // Leaves while it holds the lock, so that the last idle thread never does.
    if (++idle_ > kMostIdleThreads + 1) break;
    lock.unlock();
  }
  if (!lock) lock.lock();
  free_slots_.push_back(slot);
  --idle_;
  --threads_;
  changed_.notify_all();
}

}  // namespace stowage::datasets
