#include "datasets/engines/builtin/packets.h"

#include <array>
#include <cstring>
#include <utility>

#include <sys/socket.h>
#include <sys/un.h>

#include "client/waiting.h"
#include "datasets/agent/sockets.h"

namespace stowage::datasets {
namespace {

constexpr std::size_t kLongestPacket = 160 << 10;

Descriptor NewPacketSocket() {
  return Descriptor(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0));
}

/// Calls `bind` or `connect`.
bool AtPath(decltype(&connect) call, const Descriptor& socket, const std::string& path) {
  sockaddr_un address{.sun_family = AF_UNIX};
  errno = ENAMETOOLONG;
  return path.copy(address.sun_path, sizeof address.sun_path - 1) == path.size() &&
         call(*socket, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
}

/// A message with room for one descriptor.
struct Envelope {
  iovec body;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr message{.msg_iov = &body,
                 .msg_iovlen = 1,
                 .msg_control = control.data(),
                 .msg_controllen = control.size()};
};

bool SendPacket(const Descriptor& connection, std::string_view text, int fd) {
  Envelope envelope{{const_cast<char*>(text.data()), text.size()}};
  cmsghdr* header = CMSG_FIRSTHDR(&envelope.message);
  header->cmsg_len = CMSG_LEN(sizeof fd);
  header->cmsg_level = SOL_SOCKET;
  header->cmsg_type = SCM_RIGHTS;
  std::memcpy(CMSG_DATA(header), &fd, sizeof fd);
  if (fd < 0) envelope.message.msg_controllen = 0;
  return sendmsg(*connection, &envelope.message, MSG_NOSIGNAL) > 0;
}

Packet ReceivePacket(const Descriptor& connection) {
  std::string text(kLongestPacket, '\0');
  Envelope envelope{{text.data(), text.size()}};
  const ssize_t size = recvmsg(*connection, &envelope.message, MSG_CMSG_CLOEXEC);
  if (size <= 0) return {};
  text.resize(size);
  int fd = -1;
  const cmsghdr* header = CMSG_FIRSTHDR(&envelope.message);
  if (header != nullptr && header->cmsg_type == SCM_RIGHTS)
    std::memcpy(&fd, CMSG_DATA(header), sizeof fd);
  return {std::move(text), Descriptor(fd)};
}

}  // namespace

Packet Exchange(const std::string& socket_path, std::string_view text, int descriptor,
                Duration patience) {
  const Descriptor connection = NewPacketSocket();
  LimitWaits(connection, patience);
  if (!AtPath(&connect, connection, socket_path) || !SendPacket(connection, text, descriptor))
    return {};
  return ReceivePacket(connection);
}

Result<std::unique_ptr<PacketServer>> PacketServer::Start(const std::string& socket_path,
                                                          Handler handler) {
  auto server = std::make_unique<PacketServer>();
  server->socket_path_ = socket_path;
  server->listener_ = NewPacketSocket();
  const int listener = *server->listener_;
  unlink(socket_path.c_str());
  if (!AtPath(&bind, server->listener_, socket_path) || listen(listener, 8) != 0)
    return SystemFailure("listen at " + socket_path);
  server->thread_ =
      std::jthread([listener, handler = std::move(handler)](const std::stop_token& stop) {
        const std::stop_callback wake(stop, [listener] { shutdown(listener, SHUT_RDWR); });
        while (client::SleepFor(std::chrono::milliseconds(10), stop)) {
          const Descriptor connection(accept4(listener, nullptr, nullptr, SOCK_CLOEXEC));
          if (!connection) continue;
          LimitWaits(connection, std::chrono::seconds(2));
          const Answer answer = handler(ReceivePacket(connection));
          SendPacket(connection, answer.text, answer.descriptor);
        }
      });
  return server;
}

PacketServer::~PacketServer() { unlink(socket_path_.c_str()); }

}  // namespace stowage::datasets
