// What leaves this process: credentials, names for a proxy, and whom it trusts.

#include <array>
#include <cstdlib>
#include <future>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <stowage/testing.h>

#include "client/config.h"
#include "runtime/http_server.h"
#include "support/results.h"

namespace stowage::test {
namespace {

/// What a client asks a SOCKS5 proxy, whose address `configure` is given, to connect to.
std::string AskedOfSocks(const std::function<client::Config(std::string proxy)>& configure) {
  const int listener = socket(AF_INET, SOCK_STREAM, 0);
  const timeval patience{.tv_sec = 20};
  setsockopt(listener, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
  const int port = FreePort();
  const sockaddr_in address{
      AF_INET, htons(static_cast<std::uint16_t>(port)), {htonl(INADDR_LOOPBACK)}};
  EXPECT_EQ(bind(listener, reinterpret_cast<const sockaddr*>(&address), sizeof(address)), 0);
  listen(listener, 1);
  const Client client(configure(fmt::format("socks5://127.0.0.1:{}", port)));
  auto sent = std::async(std::launch::async, [&] { return client.Send({.retries = 0}).ok(); });

  const int peer = accept(listener, nullptr, nullptr);
  std::array<char, 512> bytes{};
  recv(peer, bytes.data(), bytes.size(), 0);
  constexpr std::array<char, 2> kNoAuthentication = {5, 0};
  send(peer, kNoAuthentication.data(), kNoAuthentication.size(), MSG_NOSIGNAL);
  const ssize_t size = recv(peer, bytes.data(), bytes.size(), 0);
  close(peer);
  close(listener);
  EXPECT_FALSE(sent.get());
  return {bytes.data(), size > 0 ? static_cast<std::size_t>(size) : 0};
}

TEST(Route, ASocksProxyResolvesTheServersName) {
  EXPECT_THAT(AskedOfSocks([](std::string proxy) {
                return client::Config{.server = "https://api.invalid",
                                      .proxy_url = std::move(proxy)};
              }),
              ::testing::HasSubstr("api.invalid"));
  EXPECT_THAT(AskedOfSocks([](const std::string& proxy) {
                setenv("https_proxy", proxy.c_str(), 1);
                return client::Config{.server = "https://api.invalid"};
              }),
              ::testing::HasSubstr("api.invalid"));
  unsetenv("https_proxy");
}

TEST(Route, CredentialsGoOnlyOverTls) {
  for (const bool tls : {true, false}) {
    const auto server =
        Must(runtime::HttpServer::Start({.tls = tls}, [](const runtime::HttpRequest& request) {
          return runtime::HttpResponse{200, request.authorization};
        }));
    for (const char* user : {"token: secret", "username: a, password: b"}) {
      const TempDir folder;
      const auto file =
          folder.Write("config", fmt::format(R"(
current-context: c
contexts: [{{name: c, context: {{cluster: k, user: u}}}}]
clusters: [{{name: k, cluster: {{server: "{}://127.0.0.1:{}", insecure-skip-tls-verify: true}}}}]
users: [{{name: u, user: {{{}}}}}])",
                                             tls ? "https" : "http", server->port(), user));
      EXPECT_EQ(Must(Must(Client::Connect({file})).Send({})).empty(), !tls) << user;
    }
  }
}

TEST(Route, SslCertFileNamesTheSystemsAuthorities) {
  const auto server =
      Must(runtime::HttpServer::Start({}, [](const auto&) { return runtime::HttpResponse(); }));
  const client::Config config{.server = fmt::format("https://127.0.0.1:{}", server->port())};
  EXPECT_THAT(ErrorOf(Client(config).Send({})), ::testing::HasSubstr("certificate"));
  const TempDir folder;
  setenv("SSL_CERT_FILE", folder.Write("roots.pem", server->certificate()).c_str(), 1);
  EXPECT_EQ(ErrorOf(Client(config).Send({})), "(no error)");
  unsetenv("SSL_CERT_FILE");
}

}  // namespace
}  // namespace stowage::test
