#include <future>
#include <latch>
#include <set>

#include <boost/json/serialize.hpp>

#include "client/config.h"
#include "client/framing.h"
#include "client/json_access.h"
#include "client/list.h"
#include "e2e/client/fixture.h"

namespace stowage::test {
namespace {

using ::testing::HasSubstr;
using Transport = WithProxy;

client::Config AdminConfig() {
  return Must(client::LoadConfig({.kubeconfig = plane->kubeconfig()}));
}

Result<std::string> WhoAmI(const Client& client) {
  const auto review = STOWAGE_TRY(
      client.SendForJson({"POST", "/apis/authentication.k8s.io/v1/selfsubjectreviews", "{}"}));
  return client::TextAt(review, {"status", "userInfo", "username"});
}

TEST_F(Transport, RefusalsHaveTheirOwnCodes) {
  Must(admin_.Send(Creation("a")));
  EXPECT_EQ(admin_.Send(Creation("a")).error().code, ErrorCode::kAlreadyExists);
  EXPECT_EQ(admin_.Send(Creation("Not A Name")).error().code, ErrorCode::kInvalid);
  EXPECT_EQ(admin_.Send({.path = ConfigMaps() + "/b"}).error().code, ErrorCode::kNotFound);
  const Request stale{"PATCH", ConfigMaps() + "/a", R"({"metadata": {"resourceVersion": "1"}})",
                      kMergePatch};
  EXPECT_EQ(admin_.Send(stale).error().code, ErrorCode::kConflict);
  const auto nobody = Must(Client::Connect({.kubeconfig = plane->kubeconfig("nobody")}));
  EXPECT_EQ(nobody.Send(Creation("b")).error().code, ErrorCode::kForbidden);
  Must(admin_.Send({"DELETE", ConfigMaps() + "/a"}));
  EXPECT_TRUE(Eventually([] { return plane->AuditLog().size() >= 6; }));
}

TEST_F(Transport, ManyRequestsShareOneConnection) {
  constexpr int kCount = 500;
  std::latch done(kCount);
  std::atomic<int> succeeded = 0;
  for (int i = 0; i < kCount; ++i) {
    tunnelled_.SendAsync(Creation(fmt::format("c{}", i)), [&](const Result<std::string>& result) {
      succeeded += result.ok();
      done.count_down();
    });
  }
  done.wait();
  EXPECT_EQ(succeeded, kCount);
  EXPECT_EQ(proxy_->connections(), 1);
  Must(tunnelled_.WithOwnConnection().Send({.path = "/version"}));
  EXPECT_EQ(proxy_->connections(), 2);
}

TEST_F(Transport, AWriteWhoseReplyIsLostIsUnknownAndNeverSentTwice) {
  Must(proxied_.Send({.path = "/version"}));
  Inject({.kind = Fault::Kind::kDropReply});
  EXPECT_EQ(proxied_.Send(Creation("a")).error().code, ErrorCode::kUnavailable);
  EXPECT_EQ(requests_, 1);
  Must(admin_.Send({.path = ConfigMaps() + "/a"}));
}

TEST_F(Transport, AReadWhoseReplyIsLostIsRetried) {
  Inject({.kind = Fault::Kind::kDropReply}, 3);
  Must(proxied_.Send({.path = "/version"}));
  EXPECT_EQ(requests_, 4);
}

TEST_F(Transport, RetryAfterIsHonouredTenTimes) {
  const auto start = std::chrono::steady_clock::now();
  Inject({.kind = Fault::Kind::kAnswer, .status = 429, .retry_after = 1});
  Must(proxied_.Send(Creation("a")));
  EXPECT_GE(std::chrono::steady_clock::now() - start, std::chrono::seconds(1));

  Inject({.kind = Fault::Kind::kAnswer, .status = 429, .retry_after = 0, .body = "Too many"}, 99);
  const Error error = proxied_.Send(Creation("b")).error();
  EXPECT_EQ(error.code, ErrorCode::kThrottled);
  EXPECT_THAT(error.message, HasSubstr("Too many"));
  EXPECT_EQ(requests_, 11);
}

TEST_F(Transport, ARefusalAfterAServerFaultIsStillUnknown) {
  Inject({.kind = Fault::Kind::kFailReply, .status = 503, .retry_after = 0});
  const Error error = proxied_.Send(Creation("a")).error();
  EXPECT_EQ(error.http_status, 409);
  EXPECT_EQ(error.code, ErrorCode::kUnavailable);
}

TEST_F(Transport, ASilentConnectionIsReplaced) {
  Must(tunnelled_.Send({.path = "/version"}));
  proxy_->SilenceConnections();
  const Request brief{.path = "/version", .timeout = std::chrono::milliseconds(300)};
  EXPECT_EQ(tunnelled_.Send(brief).error().code, ErrorCode::kUnavailable);
  Must(tunnelled_.Send({.path = "/version"}));
}

TEST_F(Transport, CancellingAWriteInFlightLeavesItUnknown) {
  Inject({.kind = Fault::Kind::kSilence});
  std::stop_source stop;
  Request request = Creation("a");
  request.stop = stop.get_token();
  auto pending = std::async(std::launch::async, [&] { return proxied_.Send(request); });
  ASSERT_TRUE(Eventually([&] { return requests_ == 1; }));
  stop.request_stop();
  EXPECT_EQ(pending.get().error().code, ErrorCode::kUnavailable);
  EXPECT_EQ(proxied_.Send(request).error().code, ErrorCode::kCancelled);
}

TEST_F(Transport, AGuardStopsRetriesOfWritesButNotReads) {
  Inject({.kind = Fault::Kind::kAnswer, .status = 429, .retry_after = 0});
  const Client guarded = proxied_.WithWriteGuard([this] { return requests_ == 0; });
  EXPECT_EQ(guarded.Send(Creation("a")).error().code, ErrorCode::kCancelled);
  EXPECT_EQ(guarded.Send({.path = ConfigMaps() + "/a"}).error().code, ErrorCode::kNotFound);
}

TEST_F(Transport, AGuardIsAskedAgainOnceThereIsAConnection) {
  std::atomic<int> asked = 0;
  const Client guarded = tunnelled_.WithWriteGuard([&] { return ++asked == 1; });
  EXPECT_EQ(guarded.Send(Creation("a")).error().code, ErrorCode::kCancelled);
  EXPECT_EQ(guarded.Send({.path = ConfigMaps() + "/a"}).error().code, ErrorCode::kNotFound);
}

TEST_F(Transport, TheServersCertificateIsVerifiedUnderTlsServerName) {
  auto config = AdminConfig();
  config.tls_server_name = "kubernetes.default.svc";
  EXPECT_EQ(Must(WhoAmI(Client(config))), "admin");
  config.tls_server_name = "other.invalid";
  EXPECT_THAT(ErrorOf(WhoAmI(Client(config))), HasSubstr("other.invalid"));
  config = AdminConfig();
  config.certificate_authority = {.data = kAlice.certificate};
  EXPECT_THAT(ErrorOf(WhoAmI(Client(config))), HasSubstr("certificate"));
}

TEST_F(Transport, AProxyIsUsed) {
  auto config = AdminConfig();
  config.proxy_url = fmt::format("http://127.0.0.1:{}", proxy_->port());
  EXPECT_EQ(Must(WhoAmI(Client(config))), "admin");
  EXPECT_EQ(proxy_->connections(), 1);
}

TEST_F(Transport, ImpersonatesAUser) {
  const auto client =
      Client::Connect({.kubeconfig = plane->kubeconfig(), .impersonate_user = "bob"});
  EXPECT_EQ(Must(WhoAmI(Must(client))), "bob");
}

TEST_F(Transport, PresentsAClientCertificate) {
  auto config = AdminConfig();
  config.token = {};
  config.client_certificate.data = kAlice.certificate;
  config.client_key.data = kAlice.key;
  EXPECT_EQ(Must(WhoAmI(Client(config))), "alice");
}

TEST_F(Transport, ARefusedTokenIsReadAgain) {
  auto config = AdminConfig();
  const std::string good = config.token.data;
  config.token = {.file = plane->folder().Write("token", "revoked")};
  const Client client(config);
  EXPECT_EQ(WhoAmI(client).error().code, ErrorCode::kUnauthorized);
  plane->folder().Write("token", good + "\n");
  EXPECT_EQ(Must(WhoAmI(client)), "admin");
}

TEST_F(Transport, ARefusalThatComesBeforeTheBodyIsReadIsStillARefusal) {
  auto config = AdminConfig();
  config.token.data = "revoked";
  const Client client(config);
  for (int i = 0; i < 50; ++i) {
    const Error error = client.Send({"POST", ConfigMaps(), std::string(i * 500 + 1, ' ')}).error();
    ASSERT_EQ(error.code, ErrorCode::kUnauthorized) << error.message;
  }
}

TEST_F(Transport, APluginsNewCertificateGetsANewConnection) {
  const auto print = [](const boost::json::object& status) {
    const boost::json::object credential{{"apiVersion", "client.authentication.k8s.io/v1"},
                                         {"status", status}};
    return plane->folder().Write("credential.json", boost::json::serialize(credential));
  };
  auto config = AdminConfig();
  const auto file =
      print({{"token", config.token.data}, {"expirationTimestamp", "2000-01-01T00:00:00Z"}});
  config.token = {};
  config.exec = {
      .api_version = "client.authentication.k8s.io/v1", .command = "cat", .args = {file}};
  const Client client(config);
  EXPECT_EQ(Must(WhoAmI(client)), "admin");
  print({{"clientCertificateData", kAlice.certificate}, {"clientKeyData", kAlice.key}});
  EXPECT_EQ(Must(WhoAmI(client)), "alice");
}

TEST_F(Transport, AListThatExpiresMidwayStartsOverUnpaged) {
  for (int i = 0; i < 7; ++i) Must(admin_.Send(Creation(fmt::format("c{}", i))));
  std::multiset<std::string> names;
  int restarts = 0;
  const auto on_item = [&](std::string_view item) {
    names.emplace(client::RawString(client::RawMember(item, "metadata"), "name"));
    if (names.size() != 3 || restarts > 0) return;
    Must(admin_.Send({"DELETE", ConfigMaps() + "/c0"}));
    Must(plane->CompactEtcd());
  };
  Must(client::List(admin_, {.path = ConfigMaps(), .page_size = 2}, on_item, [&] {
    ++restarts;
    names.clear();
  }));
  EXPECT_EQ(restarts, 1);
  EXPECT_THAT(names, ::testing::ElementsAre("c1", "c2", "c3", "c4", "c5", "c6"));
}

}  // namespace
}  // namespace stowage::test
