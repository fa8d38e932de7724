#include "datasets/agent/sockets.h"

#include <utility>

#include <netinet/in.h>
#include <sys/socket.h>

namespace stowage::datasets {

Result<Listener> ListenOnLoopback() {
  Descriptor listener(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* const generic = reinterpret_cast<sockaddr*>(&address);
  if (bind(*listener, generic, size) != 0 || getsockname(*listener, generic, &size) != 0 ||
      listen(*listener, SOMAXCONN) != 0) {
    return SystemFailure("listen on loopback");
  }
  return Listener{std::move(listener), "127.0.0.1:" + std::to_string(ntohs(address.sin_port))};
}

void LimitWaits(const Descriptor& socket, Duration patience) {
  const timeval limit{.tv_sec = std::chrono::ceil<std::chrono::seconds>(patience).count()};
  setsockopt(*socket, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
  setsockopt(*socket, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
}

}  // namespace stowage::datasets
