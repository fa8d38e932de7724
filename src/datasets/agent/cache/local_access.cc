#include "datasets/agent/cache/local_access.h"

#include <array>
#include <cstring>
#include <utility>
#include <vector>

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "datasets/agent/password.h"

namespace stowage::datasets {
namespace {

/// A visit is one packet of words: the password, the bytes read, and the names of blocks.
constexpr std::size_t kLongestVisit = 160 << 10;
constexpr std::size_t kMostBlocksInVisit = 2000;

Descriptor NewPacketSocket() {
  return Descriptor(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0));
}

void LimitWaits(const Descriptor& connection) {
  const timeval limit{.tv_sec = 2};
  setsockopt(*connection, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
  setsockopt(*connection, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
}

/// Calls `bind` or `connect`.
bool AtPath(decltype(&connect) call, const Descriptor& socket, const std::string& path) {
  sockaddr_un address{.sun_family = AF_UNIX};
  errno = ENAMETOOLONG;
  return path.copy(address.sun_path, sizeof address.sun_path - 1) == path.size() &&
         call(*socket, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
}

/// A packet of one byte, with room for one descriptor.
struct DescriptorPacket {
  char byte = 0;
  iovec body{&byte, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr message{.msg_iov = &body,
                 .msg_iovlen = 1,
                 .msg_control = control.data(),
                 .msg_controllen = control.size()};
};

void SendDescriptor(const Descriptor& connection, int fd) {
  DescriptorPacket packet;
  cmsghdr* header = CMSG_FIRSTHDR(&packet.message);
  header->cmsg_len = CMSG_LEN(sizeof fd);
  header->cmsg_level = SOL_SOCKET;
  header->cmsg_type = SCM_RIGHTS;
  std::memcpy(CMSG_DATA(header), &fd, sizeof fd);
  sendmsg(*connection, &packet.message, MSG_NOSIGNAL);
}

Descriptor ReceiveDescriptor(const Descriptor& connection) {
  DescriptorPacket packet;
  int fd = -1;
  if (recvmsg(*connection, &packet.message, MSG_CMSG_CLOEXEC) == 1) {
    const cmsghdr* header = CMSG_FIRSTHDR(&packet.message);
    if (header != nullptr && header->cmsg_type == SCM_RIGHTS)
      std::memcpy(&fd, CMSG_DATA(header), sizeof fd);
  }
  return Descriptor(fd);
}

void AnswerVisit(const Descriptor& connection, const std::string& password, BlockStore& store,
                 BlockCache& cache) {
  LimitWaits(connection);
  std::string visit(kLongestVisit, '\0');
  visit.resize(std::max<ssize_t>(0, recv(*connection, visit.data(), visit.size(), 0)));
  const std::vector<std::string> words = absl::StrSplit(visit, '\n');
  std::int64_t bytes = 0;
  if (words.size() < 2 || !IsSameSecret(words[0], password) || !absl::SimpleAtoi(words[1], &bytes))
    return;
  cache.CountHit(bytes);
  for (const std::string& name : std::span(words).subspan(2)) store.Touch(name);
  SendDescriptor(connection, *store.folder());
}

}  // namespace

Result<std::unique_ptr<LocalAccessServer>> LocalAccessServer::Start(const std::string& socket_path,
                                                                    const std::string& password,
                                                                    BlockStore& store,
                                                                    BlockCache& cache) {
  auto server = std::make_unique<LocalAccessServer>();
  server->socket_path_ = socket_path;
  server->listener_ = NewPacketSocket();
  const int listener = *server->listener_;
  unlink(socket_path.c_str());
  if (!AtPath(&bind, server->listener_, socket_path) || listen(listener, 8) != 0)
    return SystemFailure("listen at " + socket_path);
  server->thread_ = std::jthread([listener, password, &store, &cache](const std::stop_token& stop) {
    const std::stop_callback wake(stop, [listener] { shutdown(listener, SHUT_RDWR); });
    while (client::SleepFor(std::chrono::milliseconds(10), stop)) {
      if (const Descriptor connection(accept4(listener, nullptr, nullptr, SOCK_CLOEXEC));
          connection) {
        AnswerVisit(connection, password, store, cache);
      }
    }
  });
  return server;
}

LocalAccessServer::~LocalAccessServer() { unlink(socket_path_.c_str()); }

LocalBlocks::LocalBlocks(std::string socket_path, std::string password)
    : socket_path_(std::move(socket_path)),
      password_(std::move(password)),
      thread_([this](const std::stop_token& stop) {
        do {
          Visit();
        } while (client::SleepFor(std::chrono::seconds(1), stop));
      }) {}

std::shared_ptr<const Descriptor> LocalBlocks::folder() const {
  const std::lock_guard lock(mutex_);
  return folder_;
}

bool LocalBlocks::Has(const std::string& name) const {
  return faccessat(**folder(), name.c_str(), F_OK, 0) == 0;
}

bool LocalBlocks::Read(const std::string& name, std::int64_t offset, std::span<char> into) {
  if (!ReadBlockFile(*folder(), name, offset, into)) return false;
  const std::lock_guard lock(mutex_);
  bytes_read_ += std::ssize(into);
  if (blocks_read_.size() < kMostBlocksInVisit) blocks_read_.insert(name);
  return true;
}

void LocalBlocks::Visit() {
  std::unique_lock lock(mutex_);
  const std::string visit = fmt::format("{}\n{}\n{}", password_, std::exchange(bytes_read_, 0),
                                        fmt::join(blocks_read_, "\n"));
  blocks_read_.clear();
  lock.unlock();

  const Descriptor connection = NewPacketSocket();
  LimitWaits(connection);
  const bool sent = AtPath(&connect, connection, socket_path_) &&
                    send(*connection, visit.data(), visit.size(), MSG_NOSIGNAL) > 0;
  // The folder of a worker that has gone is let go, or an emptyDir's memory would stay in use.
  auto folder = std::make_shared<Descriptor>(sent ? ReceiveDescriptor(connection) : Descriptor());
  lock.lock();
  folder_ = std::move(folder);
}

}  // namespace stowage::datasets
