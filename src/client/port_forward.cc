#include <array>
#include <cerrno>
#include <chrono>
#include <future>
#include <list>
#include <system_error>
#include <thread>

#include <fmt/format.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <stowage/log.h>
#include <stowage/pods.h>

#include "client/json_access.h"
#include "client/object_requests.h"
#include "client/waiting.h"
#include "client/websocket.h"

namespace stowage {
namespace {

enum ForwardChannel : unsigned char { kForwardData, kForwardError };

/// Owns a socket that does not block.
class LocalSocket {
 public:
  explicit LocalSocket(int descriptor) : descriptor_(descriptor) {}
  LocalSocket(LocalSocket&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  ~LocalSocket() {
    if (descriptor_ >= 0) close(descriptor_);
  }

  int get() const { return descriptor_; }

  /// Waits a tenth of a second at most.
  bool Await(short event) const {
    pollfd awaited{descriptor_, event};
    return poll(&awaited, 1, 100) > 0;
  }

  bool SendAll(std::string_view data, const std::stop_token& stop) const {
    while (!data.empty() && !stop.stop_requested()) {
      if (!Await(POLLOUT)) continue;
      const ssize_t sent = send(descriptor_, data.data(), data.size(), MSG_NOSIGNAL);
      if (sent < 0 && errno != EAGAIN) return false;
      if (sent > 0) data.remove_prefix(sent);
    }
    return data.empty();
  }

 private:
  int descriptor_;
};

/// Each connection has a WebSocket of its own, which the kubelet joins to the pod's port.
Result<> RelayToPod(const Client& client, const std::string& path, const LocalSocket& local,
                    const std::stop_token& stop) {
  using Clock = std::chrono::steady_clock;
  // The protocol cannot close one direction, so the pod gets this long to go on with its answer.
  constexpr std::chrono::seconds kLinger{10};

  auto socket = STOWAGE_TRY(client::WebSocket::Open(client, path, "v4.channel.k8s.io", stop));
  std::array<bool, 2> announced = {};
  std::string failure;
  bool reading = true, writing = true;
  auto last_heard = Clock::now();
  const client::WebSocket::Consumer consume = [&](unsigned char channel, std::string_view data) {
    // Each channel's first message is the port's number.
    if (channel > kForwardError || !std::exchange(announced.at(channel), true)) return;
    if (channel == kForwardError) failure += data;
    if (channel == kForwardData) writing = writing && local.SendAll(data, stop);
    last_heard = Clock::now();
  };

  std::array<char, 16 << 10> buffer{};
  while (STOWAGE_TRY(socket.Step(consume, reading && !socket.sending() ? local.get() : -1))) {
    if (stop.stop_requested() || !writing) break;
    if (socket.sending()) continue;
    if (!reading) {
      if (Clock::now() - last_heard > kLinger) break;
    } else if (const ssize_t size = recv(local.get(), buffer.data(), buffer.size(), 0); size > 0) {
      socket.Send(kForwardData, {buffer.data(), static_cast<std::size_t>(size)});
    } else if (size == 0 || errno != EAGAIN) {
      reading = false;
      last_heard = Clock::now();
    }
  }
  if (!failure.empty()) return Failure(failure);
  return {};
}

void AcceptForPod(const Client& client, const std::string& path, const LocalSocket& listener,
                  const std::stop_token& stop) {
  std::list<std::future<void>> relays;
  while (!stop.stop_requested()) {
    relays.remove_if([](const auto& relay) {
      return relay.wait_for(Duration::zero()) == std::future_status::ready;
    });
    if (!listener.Await(POLLIN)) continue;
    LocalSocket accepted(accept4(listener.get(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
    if (accepted.get() < 0) {
      client::SleepFor(std::chrono::milliseconds(100), stop);
      continue;
    }
    const auto relay = [&](LocalSocket local) {
      if (const auto ended = RelayToPod(client, path, local, stop);
          !ended && !stop.stop_requested())
        LogWarning("Cannot forward a connection",
                   {{"path", path}, {"error", ended.error().message}});
    };
    relays.push_back(std::async(std::launch::async, relay, std::move(accepted)));
  }
}

}  // namespace

struct PortForward::State {
  int local_port = 0;
  std::jthread accepting;
};

PortForward::PortForward(std::unique_ptr<State> state) : state_(std::move(state)) {}
PortForward::PortForward(PortForward&&) noexcept = default;
PortForward& PortForward::operator=(PortForward&&) noexcept = default;
PortForward::~PortForward() = default;

int PortForward::local_port() const { return state_->local_port; }

Result<PortForward> Pods::Forward(std::string_view name, int port, int local_port) const {
  if (port < 1 || port > 65535 || local_port < 0 || local_port > 65535)
    return Invalid("a port is a number from 1 to 65535");
  const std::string phase = client::TextAt(STOWAGE_TRY(json_.Get(name)), {"status", "phase"});
  if (phase != "Running") return Invalid(fmt::format("the pod {} is {}, not Running", name, phase));
  const std::string path =
      STOWAGE_TRY(client::ObjectPath(json_, {{}, std::string(name)}, "portforward")) +
      "?ports=" + std::to_string(port);

  LocalSocket listener(socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  const int reuse = 1;
  setsockopt(listener.get(), SOL_SOCKET, SO_REUSEADDR, &reuse, sizeof(reuse));
  sockaddr_in address{
      AF_INET, htons(static_cast<std::uint16_t>(local_port)), {htonl(INADDR_LOOPBACK)}};
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof(address);
  if (bind(listener.get(), generic, size) != 0 || listen(listener.get(), SOMAXCONN) != 0 ||
      getsockname(listener.get(), generic, &size) != 0) {
    return Failure(fmt::format("cannot listen on 127.0.0.1:{}: {}", local_port,
                               std::generic_category().message(errno)));
  }

  auto state = std::make_unique<PortForward::State>();
  state->local_port = ntohs(address.sin_port);
  state->accepting = std::jthread(
      [client = json_.client, path, listener = std::move(listener)](const std::stop_token& stop) {
        AcceptForPod(client, path, listener, stop);
      });
  return PortForward(std::move(state));
}

}  // namespace stowage
