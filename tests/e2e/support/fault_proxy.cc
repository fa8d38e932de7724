#include "e2e/support/fault_proxy.h"

#include <array>
#include <atomic>
#include <csignal>
#include <list>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <thread>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "api/file.h"
#include "api/yaml.h"
#include "client/waiting.h"
#include "support/results.h"

namespace stowage::test {
namespace {

sockaddr_in Loopback(int port) {
  return {AF_INET, htons(static_cast<std::uint16_t>(port)), {htonl(INADDR_LOOPBACK)}};
}

/// A blocking socket, perhaps under TLS.
class Channel {
 public:
  explicit Channel(int fd) : fd_(fd) {
    const int on = 1;
    setsockopt(fd_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
  }
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel() {
    SSL_free(tls_);
    close(fd_);
  }

  bool Connect(int port, SSL_CTX* context) {
    const sockaddr_in address = Loopback(port);
    if (connect(fd_, reinterpret_cast<const sockaddr*>(&address), sizeof(address)) != 0)
      return false;
    if (context == nullptr) return true;
    tls_ = SSL_new(context);
    SSL_clear_mode(tls_, SSL_MODE_AUTO_RETRY);
    return SSL_set_fd(tls_, fd_) == 1 && SSL_connect(tls_) == 1;
  }

  /// Nothing at the end. Empty when TLS had only its own messages to read.
  std::optional<std::string> Read() {
    std::array<char, 16384> buffer;
    const long size = tls_ != nullptr ? SSL_read(tls_, buffer.data(), int{buffer.size()})
                                      : read(fd_, buffer.data(), buffer.size());
    if (size > 0) return std::string(buffer.data(), size);
    if (tls_ != nullptr && SSL_get_error(tls_, static_cast<int>(size)) == SSL_ERROR_WANT_READ)
      return "";
    return std::nullopt;
  }

  bool Write(std::string_view data) {
    while (!data.empty()) {
      const long size = tls_ != nullptr
                            ? SSL_write(tls_, data.data(), static_cast<int>(data.size()))
                            : write(fd_, data.data(), data.size());
      if (size <= 0) return false;
      data.remove_prefix(size);
    }
    return true;
  }

  void Shutdown() const { shutdown(fd_, SHUT_RDWR); }
  int fd() const { return fd_; }

 private:
  const int fd_;
  SSL* tls_ = nullptr;
};

/// Removes the first request from `input`, if it is whole.
std::optional<ProxiedRequest> TakeRequest(std::string& input) {
  const std::size_t blank = input.find("\r\n\r\n");
  if (blank == std::string::npos) return std::nullopt;
  const std::string head = input.substr(0, blank + 4);
  const std::string_view field = "\r\ncontent-length:";
  const std::size_t at = absl::AsciiStrToLower(head).find(field);
  const std::size_t size = at == std::string::npos ? 0 : std::stoul(head.substr(at + field.size()));
  if (input.size() < head.size() + size) return std::nullopt;
  const std::vector<std::string> words = absl::StrSplit(head, absl::MaxSplits(' ', 2));
  ProxiedRequest request{words.at(0), words.at(1), input.substr(head.size(), size), head};
  input.erase(0, head.size() + size);
  return request;
}

std::string AnswerFor(const Fault& fault) {
  return fmt::format(
      "HTTP/1.1 {} Injected\r\nContent-Length: {}\r\n{}Connection: close\r\n\r\n{}", fault.status,
      fault.body.size(),
      fault.retry_after < 0 ? "" : fmt::format("Retry-After: {}\r\n", fault.retry_after),
      fault.body);
}

/// One client's connection and its twin to the API server, on a thread of their own.
class Link {
 public:
  /// It may change the request.
  using Filter = std::function<Fault(ProxiedRequest&)>;

  Link(int client, int port, SSL_CTX* context, Filter policy)
      : client_(client),
        port_(port),
        context_(context),
        policy_(std::move(policy)),
        thread_([this](const std::stop_token& stop) { Run(stop); }) {}
  ~Link() { Drop(); }

  void Drop() const {
    client_.Shutdown();
    server_.Shutdown();
  }
  void Silence() { silent_ = true; }
  bool finished() const { return finished_; }

 private:
  enum class Mode { kUnknown, kHttp, kTunnel };

  void Run(const std::stop_token& stop) {
    sigset_t pipe;
    sigemptyset(&pipe);
    sigaddset(&pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &pipe, nullptr);
    for (bool open = true; open;) {
      std::array<pollfd, 2> ends{
          {{client_.fd(), POLLIN, 0}, {connected_ && !silent_ ? server_.fd() : -1, POLLIN, 0}}};
      poll(ends.data(), ends.size(), -1);
      if (ends[0].revents != 0) open = FromClient(stop);
      if (open && ends[1].revents != 0 && !silent_) open = FromServer();
    }
    Drop();
    finished_ = true;
  }

  bool Reach(SSL_CTX* context) {
    return connected_ = connected_ || server_.Connect(port_, context);
  }

  bool FromClient(const std::stop_token& stop) {
    const auto data = client_.Read();
    if (!data || silent_) return data.has_value();
    constexpr char kTlsHandshake = 0x16;
    if (mode_ == Mode::kUnknown)
      mode_ = data->front() == kTlsHandshake ? Mode::kTunnel : Mode::kHttp;
    if (mode_ == Mode::kTunnel) return Reach(nullptr) && server_.Write(*data);

    auto request = TakeRequest(input_ += *data);
    if (!request) return true;
    fault_ = policy_(*request);
    if (!client::SleepFor(fault_.delay, stop) || fault_.kind == Fault::Kind::kDropRequest)
      return false;
    if (fault_.kind == Fault::Kind::kAnswer) return Answer();
    if (request->method == "CONNECT") {
      mode_ = Mode::kTunnel;
      return client_.Write("HTTP/1.1 200 OK\r\n\r\n");
    }
    if (fault_.kind == Fault::Kind::kSilence) silent_ = true;
    return Reach(context_) && server_.Write(request->head + request->body);
  }

  bool FromServer() {
    const auto data = server_.Read();
    if (!data || data->empty()) return data.has_value();
    if (fault_.kind == Fault::Kind::kFailReply) return Answer();
    return fault_.kind != Fault::Kind::kDropReply && client_.Write(*data);
  }

  bool Answer() {
    client_.Write(AnswerFor(fault_));
    return false;
  }

  Channel client_;
  Channel server_{socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
  const int port_;
  SSL_CTX* const context_;
  const Filter policy_;
  Mode mode_ = Mode::kUnknown;
  bool connected_ = false;
  std::string input_;
  Fault fault_;
  std::atomic<bool> silent_ = false;
  std::atomic<bool> finished_ = false;
  std::jthread thread_;
};

class LoopbackProxy final : public FaultProxy {
 public:
  explicit LoopbackProxy(int target) : target_(target) {
    sockaddr_in address = Loopback(0);
    socklen_t size = sizeof(address);
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    if (bind(listener_.fd(), generic, size) != 0 || listen(listener_.fd(), SOMAXCONN) != 0 ||
        getsockname(listener_.fd(), generic, &size) != 0) {
      throw std::runtime_error("the proxy cannot listen");
    }
    port_ = ntohs(address.sin_port);
    acceptor_ = std::jthread([this](const std::stop_token& stop) { Accept(stop); });
  }

  std::filesystem::path Kubeconfig(const std::filesystem::path& direct) override {
    const std::lock_guard lock(policy_mutex_);
    token_ = Must(api::ParseYaml(Must(api::ReadFile(direct))))
                 .at(0)
                 .value.at_pointer("/users/0/user/token")
                 .as_string();
    return Redirect(direct, "http");
  }
  std::filesystem::path TunnelKubeconfig(const std::filesystem::path& direct) override {
    return Redirect(direct, "https");
  }

  void SetPolicy(Policy policy) override {
    const std::lock_guard lock(policy_mutex_);
    policy_ = std::move(policy);
  }

  void DropConnections() override {
    const std::lock_guard lock(links_mutex_);
    for (const Link& link : links_) link.Drop();
  }

  void SilenceConnections() override {
    const std::lock_guard lock(links_mutex_);
    for (Link& link : links_) link.Silence();
  }

  int port() const override { return port_; }
  int connections() const override { return connections_; }

 private:
  void Accept(const std::stop_token& stop) {
    const std::stop_callback interrupt(stop, [this] { listener_.Shutdown(); });
    while (!stop.stop_requested()) {
      const int client = accept4(listener_.fd(), nullptr, nullptr, SOCK_CLOEXEC);
      if (client < 0) continue;
      ++connections_;
      const std::lock_guard lock(links_mutex_);
      links_.remove_if([](const Link& link) { return link.finished(); });
      links_.emplace_back(client, target_, context_.get(), [this](ProxiedRequest& request) {
        const std::lock_guard policy_lock(policy_mutex_);
        if (!token_.empty() && request.head.find("\r\nAuthorization:") == std::string::npos)
          request.head.insert(request.head.find("\r\n"), "\r\nAuthorization: Bearer " + token_);
        return policy_ ? policy_(request) : Fault();
      });
    }
  }

  std::filesystem::path Redirect(const std::filesystem::path& direct,
                                 std::string_view scheme) const {
    auto config = Must(api::ParseYaml(Must(api::ReadFile(direct)))).at(0).value;
    config.at("clusters").at(0).at("cluster").as_object()["server"] =
        fmt::format("{}://127.0.0.1:{}", scheme, port_);
    return folder_.Write(scheme / direct.filename(), api::ToYaml(config));
  }

  const int target_;
  const TempDir folder_;
  const std::unique_ptr<SSL_CTX, void (*)(SSL_CTX*)> context_{SSL_CTX_new(TLS_client_method()),
                                                              &SSL_CTX_free};
  Channel listener_{socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
  int port_ = 0;
  std::atomic<int> connections_ = 0;
  std::mutex policy_mutex_;
  Policy policy_;
  std::string token_;
  std::mutex links_mutex_;
  std::list<Link> links_;
  std::jthread acceptor_;
};

}  // namespace

std::unique_ptr<FaultProxy> FaultProxy::Start(const ControlPlane& plane) {
  return std::make_unique<LoopbackProxy>(plane.port());
}

}  // namespace stowage::test
