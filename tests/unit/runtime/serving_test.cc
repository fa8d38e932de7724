#include <array>
#include <stdexcept>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <stowage/log.h>
#include <stowage/metrics.h>
#include <stowage/testing.h>

#include "api/json.h"
#include "client/config.h"
#include "runtime/admission.h"
#include "runtime/http_server.h"
#include "support/results.h"

namespace stowage::test {
namespace {

using runtime::HttpServer;
using ::testing::HasSubstr;
using ::testing::StartsWith;

runtime::HttpResponse Echo(const runtime::HttpRequest& request) {
  if (request.path == "/throw") throw std::runtime_error("thrown");
  return {200,
          fmt::format("{} {} {} {}", request.method, request.path, request.query, request.body)};
}

Client Trusting(const HttpServer& server, const std::string& certificate) {
  return Client(client::Config{.server = fmt::format("https://127.0.0.1:{}/base/", server.port()),
                               .certificate_authority = {.data = certificate}});
}

/// Sends `bytes`, and returns all that comes back before the server closes the connection.
std::string Exchange(const HttpServer& server, std::string_view bytes) {
  const int fd = socket(AF_INET, SOCK_STREAM, 0);
  const sockaddr_in address{
      AF_INET, htons(static_cast<std::uint16_t>(server.port())), {htonl(INADDR_LOOPBACK)}};
  EXPECT_EQ(connect(fd, reinterpret_cast<const sockaddr*>(&address), sizeof(address)), 0);
  send(fd, bytes.data(), bytes.size(), MSG_NOSIGNAL);
  std::string reply;
  std::array<char, 4096> buffer{};
  for (ssize_t size = 0; (size = read(fd, buffer.data(), buffer.size())) > 0;)
    reply.append(buffer.data(), size);
  close(fd);
  return reply;
}

TEST(HttpServer, ServesOverTlsWithItsOwnCertificate) {
  const auto server = Must(HttpServer::Start({}, Echo));
  const Client client = Trusting(*server, server->certificate());
  const std::string body(300'000, 'x');
  EXPECT_EQ(Must(client.Send({"POST", "/a?b=c", body})), "POST /base/a b=c " + body);
  EXPECT_EQ(Must(client.Send({.path = "/d"})), "GET /base/d  ");
  EXPECT_THAT(ErrorOf(HttpServer::Start({.port = server->port()}, Echo)),
              HasSubstr("cannot listen"));
}

TEST(HttpServer, TakesUpARotatedCertificate) {
  const TempDir folder;
  const auto old_pair = Must(runtime::IssueCertificate({}));
  const auto new_pair = Must(runtime::IssueCertificate({}));
  const runtime::HttpServerOptions options{
      .certificate_file = folder.Write("crt", old_pair.certificate),
      .key_file = folder.Write("key", old_pair.key)};
  const auto server = Must(HttpServer::Start(options, Echo));
  folder.Write("crt", new_pair.certificate);
  EXPECT_THAT(ErrorOf(HttpServer::Start(options, Echo)),
              HasSubstr("not a PEM certificate and its key"));
  Must(Trusting(*server, old_pair.certificate).Send({}));
  folder.Write("key", new_pair.key);
  EXPECT_TRUE(Eventually([&] { return Trusting(*server, new_pair.certificate).Send({}).ok(); }));
}

TEST(HttpServer, RefusesWhatIsTooLargeOrMalformed) {
  const auto server = Must(HttpServer::Start({.tls = false, .max_body_bytes = 10}, Echo));
  EXPECT_THAT(Exchange(*server, "POST / HTTP/1.1\r\nContent-Length: 11\r\n\r\n"),
              StartsWith("HTTP/1.1 413"));
  EXPECT_THAT(Exchange(*server, "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nb\r\n"),
              StartsWith("HTTP/1.1 413"));
  EXPECT_THAT(Exchange(*server, "GET / HTTP/1.1\r\nX: " + std::string(40'000, 'x')),
              StartsWith("HTTP/1.1 400"));
  EXPECT_THAT(Exchange(*server, "nonsense\r\n\r\n"), StartsWith("HTTP/1.1 400"));
  EXPECT_THAT(Exchange(*server, "GET /throw HTTP/1.0\r\n\r\n"), StartsWith("HTTP/1.1 500"));
}

TEST(HttpServer, ClosesAConnectionThatStalls) {
  const auto server =
      Must(HttpServer::Start({.tls = false, .io_timeout = std::chrono::milliseconds(50)}, Echo));
  EXPECT_EQ(Exchange(*server, "GET / HT"), "");
}

TEST(Admission, APatchHoldsOnlyWhatTheWebhookChanged) {
  const auto json = [](std::string_view text) { return Must(api::ParseJson(text)); };
  const auto patch = runtime::PatchOf(
      json(R"({"cpu": "0.5", "unknown": 1, "gone": 1, "list": [{"a": 1, "x": 1}]})"),
      json(R"({"cpu": "500m", "zero": 0, "gone": 1, "list": [{"a": 1}]})"),
      json(R"({"cpu": "500m", "zero": 0, "a/~b": {"c": 1}, "list": [{"a": 2}]})"));
  EXPECT_EQ(
      boost::json::value(patch),
      json(
          R"([{"op": "remove", "path": "/gone"}, {"op": "add", "path": "/a~1~0b", "value": {"c": 1}},
                            {"op": "replace", "path": "/list/0/a", "value": 2}])"));
}

TEST(Admission, BadRequestsAndExceptionsAreRefused) {
  const detail::WebhookSpec throwing{
      .review = [](auto&&...) -> Result<detail::Mutation> { throw std::runtime_error("thrown"); }};
  for (const char* body : {"", "[]", R"({"request": 1})"})
    EXPECT_EQ(runtime::ServeAdmission(throwing, body).status, 400);
  const auto response =
      runtime::ServeAdmission(throwing, R"({"request": {"uid": "u", "object": {}}})");
  EXPECT_THAT(response.body, HasSubstr(R"("uid":"u","allowed":false)"));
}

TEST(Log, EachEntryIsOneLineWithoutControlCharacters) {
  for (const LogFormat format : {LogFormat::kJson, LogFormat::kText}) {
    ConfigureLogging(format, 1);
    ::testing::internal::CaptureStderr();
    LogVerbose(1, "a\nb\x1b[2J", {{"name", std::string("c\r\xff")}, {"share", 0.78}});
    LogVerbose(2, "hidden");
    const std::string line = ::testing::internal::GetCapturedStderr();
    EXPECT_EQ(line.find_first_of("\n\r\x1b\xff"), line.size() - 1) << line;
    EXPECT_THAT(line, HasSubstr("0.78"));
    EXPECT_EQ(api::ParseJson(line).ok(), format == LogFormat::kJson);
  }
}

TEST(Metrics, TheSameNameAndLabelsAreOneSeries) {
  Metrics metrics;
  metrics.GetCounter("binds_total", "Binds.", {{"result", "ok"}}).Add();
  metrics.GetCounter("binds_total", "Binds.", {{"result", "ok"}}).Add(2);
  metrics.GetHistogram("wait_seconds", "Waits.", ExponentialBuckets(1, 2, 3)).Observe(3);
  EXPECT_THAT(metrics.Render(), HasSubstr("binds_total{result=\"ok\"} 3\n"));
  EXPECT_THAT(metrics.Render(),
              HasSubstr("wait_seconds_bucket{le=\"2\"} 0\nwait_seconds_bucket{le=\"4\"} 1\n"));
}

}  // namespace
}  // namespace stowage::test
