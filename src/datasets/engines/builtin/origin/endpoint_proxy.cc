#include "datasets/engines/builtin/origin/endpoint_proxy.h"

#include <array>
#include <future>
#include <list>
#include <utility>

#include <absl/strings/ascii.h>
#include <arpa/inet.h>
#include <fmt/format.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>

#include "api/text.h"
#include "client/url.h"
#include "client/waiting.h"
#include "datasets/agent/address_rule.h"
#include "datasets/agent/sockets.h"

namespace stowage::datasets {
namespace {

// The messages of RFC 1928.
constexpr std::string_view kNoAuthentication("\5\0", 2);
constexpr std::string_view kConnected("\5\0\0\1\0\0\0\0\0\0", 10);
constexpr std::string_view kNotConnected("\5\1\0\1\0\0\0\0\0\0", 10);
constexpr char kIpv4Type = 1;
constexpr char kIpv6Type = 4;

Result<std::string> ReceiveExactly(const Descriptor& socket, std::size_t size) {
  std::string bytes(size, '\0');
  if (recv(*socket, bytes.data(), size, MSG_WAITALL) != std::ssize(bytes))
    return Failure("the client has gone");
  return bytes;
}

/// A byte that gives the length, and then so many bytes.
Result<std::string> ReceiveCounted(const Descriptor& socket) {
  const std::string size = STOWAGE_TRY(ReceiveExactly(socket, 1));
  return ReceiveExactly(socket, static_cast<unsigned char>(size[0]));
}

bool SendWhole(int socket, std::string_view bytes) {
  return send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes);
}

Result<Server> ReceiveDestination(const Descriptor& client) {
  STOWAGE_TRY(ReceiveExactly(client, 1));
  STOWAGE_TRY(ReceiveCounted(client));
  SendWhole(*client, kNoAuthentication);

  Server server;
  if (const char type = STOWAGE_TRY(ReceiveExactly(client, 4)).back();
      type == kIpv4Type || type == kIpv6Type) {
    const std::string address = STOWAGE_TRY(ReceiveExactly(client, type == kIpv4Type ? 4 : 16));
    std::array<char, INET6_ADDRSTRLEN> text{};
    server.host =
        inet_ntop(type == kIpv4Type ? AF_INET : AF_INET6, address.data(), text.data(), text.size());
  } else {
    server.host = absl::AsciiStrToLower(STOWAGE_TRY(ReceiveCounted(client)));
  }
  const std::string port = STOWAGE_TRY(ReceiveExactly(client, 2));
  server.port = std::to_string(static_cast<unsigned char>(port[0]) << 8 |
                               static_cast<unsigned char>(port[1]));
  return server;
}

Result<Descriptor> DialOrigin(const Server& server, Duration patience) {
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(server.host.c_str(), server.port.c_str(), &hints, &found))
    return Failure(fmt::format("cannot resolve {}: {}", server.host, gai_strerror(error)));
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(found, &freeaddrinfo);
  Error last;
  for (; found != nullptr; found = found->ai_next) {
    STOWAGE_TRY(CheckOriginAddress(*found->ai_addr));
    Descriptor connection(socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
    LimitWaits(connection, patience);
    if (connect(*connection, found->ai_addr, found->ai_addrlen) == 0) return connection;
    if (errno == EINPROGRESS) errno = ETIMEDOUT;
    last = SystemFailure("connect to " + client::JoinHostPort(server.host, server.port));
  }
  return last;
}

/// Until either side ends.
void Relay(const Descriptor& one, const Descriptor& other) {
  std::array<pollfd, 2> sides = {{{*one, POLLIN}, {*other, POLLIN}}};
  for (const int on = 1; const pollfd& side : sides)
    setsockopt(side.fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  std::string piece(32 << 10, '\0');
  while (true) {
    if (poll(sides.data(), sides.size(), -1) <= 0) continue;
    for (std::size_t from = 0; from < sides.size(); ++from) {
      if (sides[from].revents == 0) continue;
      const ssize_t size = read(sides[from].fd, piece.data(), piece.size());
      if (size <= 0 || !SendWhole(sides[1 - from].fd, std::string_view(piece).substr(0, size)))
        return;
    }
  }
}

}  // namespace

Result<std::unique_ptr<EndpointProxy>> EndpointProxy::Start(const std::string& endpoint,
                                                            const std::string& bucket,
                                                            Duration patience) {
  auto proxy = std::make_unique<EndpointProxy>();
  proxy->endpoint_ = STOWAGE_TRY(ServerOf(endpoint));
  proxy->bucket_ = absl::AsciiStrToLower(bucket);
  proxy->patience_ = patience;
  Listener listener = STOWAGE_TRY(Listen("127.0.0.1", 0));
  proxy->url_ = "socks5://" + listener.address;
  proxy->listener_ = std::move(listener.socket);
  proxy->accepting_ = std::jthread(std::bind_front(&EndpointProxy::Accept, proxy.get()));
  return proxy;
}

std::optional<std::string> EndpointProxy::refusal() const {
  const std::lock_guard lock(mutex_);
  return refusal_;
}

void EndpointProxy::Accept(const std::stop_token& stop) {
  const std::stop_callback wake(stop, [this] { shutdown(*listener_, SHUT_RDWR); });
  std::list<std::future<void>> serving;
  while (!stop.stop_requested()) {
    Descriptor client(accept4(*listener_, nullptr, nullptr, SOCK_CLOEXEC));
    serving.remove_if([](const auto& one) {
      return one.wait_for(Duration::zero()) == std::future_status::ready;
    });
    if (!client) {
      client::SleepFor(std::chrono::milliseconds(100), stop);
      continue;
    }
    // The future would keep a captured socket open.
    serving.push_back(
        std::async(std::launch::async, [this, stop, client = std::move(client)]() mutable {
          Serve(Descriptor(std::move(client)), stop);
        }));
  }
}

void EndpointProxy::Serve(const Descriptor& client, const std::stop_token& stop) {
  const std::stop_callback wake(stop, [&] { shutdown(*client, SHUT_RDWR); });
  const auto server = ReceiveDestination(client);
  if (!server) return;
  const Result<Descriptor> origin =
      Admits(*server)
          ? DialOrigin(*server, patience_)
          : Failure(fmt::format("the endpoint redirects to another server, {}",
                                api::Printable(client::JoinHostPort(server->host, server->port))));
  {
    const std::lock_guard lock(mutex_);
    refusal_ = origin ? std::nullopt : std::optional(origin.error().message);
  }
  if (SendWhole(*client, origin ? kConnected : kNotConnected) && origin) Relay(client, *origin);
}

/// A bucket may be named in the host, and an endpoint may send its clients on to TLS.
bool EndpointProxy::Admits(const Server& server) const {
  return (server.host == endpoint_.host || server.host == bucket_ + "." + endpoint_.host) &&
         (server.port == endpoint_.port || (endpoint_.port == "80" && server.port == "443"));
}

}  // namespace stowage::datasets
