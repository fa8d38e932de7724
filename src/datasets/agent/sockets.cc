#include "datasets/agent/sockets.h"

#include <array>
#include <memory>
#include <string_view>
#include <utility>

#include <netdb.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include "client/url.h"

namespace stowage::datasets {
namespace {

struct TcpEnd {
  Descriptor socket;
  std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> address;
};

Result<TcpEnd> NewTcpEnd(const std::string& ip, int port) {
  const addrinfo hints{.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (getaddrinfo(ip.c_str(), std::to_string(port).c_str(), &hints, &found) != 0)
    return Invalid(ip + " is not an IP address");
  TcpEnd end{Descriptor(socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0)),
             {found, &freeaddrinfo}};
  // Accepted connections inherit these options.
  const int on = 1;
  setsockopt(*end.socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  // BBR spreads each burst over time, which within a cluster takes longer than the round trip. Reno
  // is the one other algorithm that needs no privilege.
  std::array<char, 16> algorithm{};
  socklen_t size = algorithm.size();
  getsockopt(*end.socket, IPPROTO_TCP, TCP_CONGESTION, algorithm.data(), &size);
  if (constexpr std::string_view kReno = "reno";
      std::string_view(algorithm.data(), size).starts_with("bbr"))
    setsockopt(*end.socket, IPPROTO_TCP, TCP_CONGESTION, kReno.data(), kReno.size());
  return end;
}

}  // namespace

Result<Listener> Listen(const std::string& ip, int port) {
  TcpEnd end = STOWAGE_TRY(NewTcpEnd(ip, port));
  addrinfo& address = *end.address;
  const int on = 1;
  setsockopt(*end.socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  std::array<char, NI_MAXSERV> bound{};
  if (bind(*end.socket, address.ai_addr, address.ai_addrlen) != 0 ||
      listen(*end.socket, SOMAXCONN) != 0 ||
      getsockname(*end.socket, address.ai_addr, &address.ai_addrlen) != 0 ||
      getnameinfo(address.ai_addr, address.ai_addrlen, nullptr, 0, bound.data(), bound.size(),
                  NI_NUMERICSERV) != 0) {
    return SystemFailure("listen at " + client::JoinHostPort(ip, std::to_string(port)));
  }
  return Listener{std::move(end.socket), client::JoinHostPort(ip, bound.data()),
                  std::stoi(bound.data())};
}

Result<Descriptor> Connect(const std::string& ip, int port, Duration patience) {
  TcpEnd end = STOWAGE_TRY(NewTcpEnd(ip, port));
  LimitWaits(end.socket, patience);
  if (connect(*end.socket, end.address->ai_addr, end.address->ai_addrlen) != 0)
    return SystemFailure("connect to " + client::JoinHostPort(ip, std::to_string(port)));
  return std::move(end.socket);
}

void LimitWaits(const Descriptor& socket, Duration patience) {
  const timeval limit{.tv_sec = std::chrono::ceil<std::chrono::seconds>(patience).count()};
  setsockopt(*socket, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
  setsockopt(*socket, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
}

}  // namespace stowage::datasets
