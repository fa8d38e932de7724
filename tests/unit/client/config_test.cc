#include "client/config.h"

#include <cstdlib>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <stowage/testing.h>

#include "api/file.h"
#include "client/credentials.h"
#include "support/results.h"

namespace stowage::test {
namespace {

using client::Credentials;
using client::LoadConfig;
using ::testing::HasSubstr;

class Kubeconfig : public ::testing::Test {
 protected:
  Kubeconfig() {
    setenv("HOME", folder_.path().c_str(), 1);
    unsetenv("KUBECONFIG");
    unsetenv("KUBERNETES_SERVICE_HOST");
  }

  Result<client::Config> WithUser(const std::string& user) const {
    return LoadConfig({.kubeconfig = folder_.Write("sub/config", R"(
current-context: c
contexts: [{name: c, context: {cluster: k, user: u}}]
clusters: [{name: k, cluster: {server: "https://127.0.0.1:1"}}]
users: [{name: u, user: )" + user + "}]")});
  }

  /// A plugin that counts its runs, and gives the count as its token.
  client::Config WithPlugin(const std::string& expires) const {
    const auto script = folder_.Write("sub/plugin", R"(#!/bin/sh
echo "$KUBERNETES_EXEC_INFO" >> "$LOG"
printf '{"apiVersion": "client.authentication.k8s.io/v1", "status": {"token": "t%d", "expirationTimestamp": "%s"}}' $(wc -l < "$LOG") "$1"
)");
    std::filesystem::permissions(script, std::filesystem::perms::owner_all);
    return Must(
        WithUser("{exec: {apiVersion: client.authentication.k8s.io/v1, command: ./plugin, "
                 "provideClusterInfo: true, "
                 "interactiveMode: Never, args: ['" +
                 expires + "'], env: [{name: LOG, value: " + log_ + "}]}}"));
  }

  const TempDir folder_;
  const std::string log_ = folder_.path() / "log";
};

TEST_F(Kubeconfig, TheFirstFileToDefineSomethingWinsWhole) {
  const std::string first =
      folder_.Write("1", "clusters: [{name: k, cluster: {server: 'https://first.invalid'}}]");
  const std::string second = folder_.Write("2", R"(
current-context: c
contexts: [{name: c, context: {cluster: k, namespace: shop}}]
clusters: [{name: k, cluster: {server: 'https://second.invalid', insecure-skip-tls-verify: true}}])");
  const std::string third = folder_.Write("3", "current-context: other");
  setenv("KUBECONFIG", (":" + first + "::" + first + "-missing:" + second + ":" + third).c_str(),
         1);
  const auto config = Must(LoadConfig({}));
  EXPECT_EQ(config.server, "https://first.invalid");
  EXPECT_FALSE(config.insecure);
  EXPECT_EQ(config.default_namespace, "shop");
  EXPECT_THAT(ErrorOf(LoadConfig({.context = "typo"})),
              HasSubstr("no context \"typo\"; it has [c]"));

  folder_.Write("3", "{unclosed");
  EXPECT_THAT(ErrorOf(LoadConfig({})), HasSubstr(third + ": line"));
}

TEST_F(Kubeconfig, PathsAreRelativeToTheirFile) {
  EXPECT_EQ(Must(WithUser("{tokenFile: token}")).token.file, folder_.path() / "sub/token");
  const auto config =
      Must(WithUser("{exec: {apiVersion: client.authentication.k8s.io/v1beta1, command: aws}}"));
  EXPECT_EQ(config.exec->command, "aws");
}

TEST_F(Kubeconfig, WhatCannotWorkIsNamed) {
  EXPECT_EQ(LoadConfig({}).error().code, ErrorCode::kNotFound);
  EXPECT_THAT(ErrorOf(WithUser("{auth-provider: {name: gcp}}")),
              HasSubstr("user \"u\": auth-provider"));
  EXPECT_THAT(ErrorOf(WithUser("{client-key-data: '!'}")),
              HasSubstr("client-key-data is not base64"));
  EXPECT_THAT(ErrorOf(WithUser("{client-key-data: QQ==}")), HasSubstr("must be set together"));
  EXPECT_THAT(ErrorOf(WithUser("{client-certificate: gone.crt}")), HasSubstr("sub/gone.crt"));
}

TEST_F(Kubeconfig, InAPodAnIpv6HostGetsBrackets) {
  setenv("KUBERNETES_SERVICE_HOST", "::1", 1);
  setenv("KUBERNETES_SERVICE_PORT", "443", 1);
  folder_.Write("token", "t");
  folder_.Write("namespace", "shop\n");
  const auto config = Must(client::InClusterConfig(folder_.path()));
  EXPECT_EQ(config.server, "https://[::1]:443");
  EXPECT_EQ(config.default_namespace, "shop");
}

TEST_F(Kubeconfig, FilesAreReadEachMinuteAndTheOldContentOutlivesAFailure) {
  Credentials credentials({.certificate_authority = {.file = folder_.Write("ca", "one")},
                           .token = {.file = folder_.Write("token", "one\n")}});
  const auto start = std::chrono::steady_clock::now();
  const auto at = [&](int seconds) {
    return *Must(credentials.Current(start + std::chrono::seconds(seconds)));
  };
  EXPECT_EQ(at(0).authorization, "Bearer one");
  folder_.Write("token", "two");
  folder_.Write("ca", "two");
  EXPECT_EQ(at(59).authorization, "Bearer one");
  EXPECT_EQ(at(60).authorization, "Bearer two");
  EXPECT_EQ(at(60).authority, "two");
  std::filesystem::remove(folder_.path() / "token");
  EXPECT_EQ(at(200).authorization, "Bearer two");
}

TEST_F(Kubeconfig, APluginsCredentialIsKeptUntilItIsRefused) {
  Credentials credentials(WithPlugin("2200-01-01T00:00:00Z"));
  const auto first = Must(credentials.Current());
  EXPECT_EQ(Must(credentials.Current(std::chrono::steady_clock::now() + std::chrono::hours(1))),
            first);
  EXPECT_TRUE(credentials.Renew(first));
  EXPECT_TRUE(credentials.Renew(first));
  EXPECT_EQ(Must(credentials.Current())->authorization, "Bearer t2");
  EXPECT_THAT(Must(api::ReadFile(log_)),
              HasSubstr(R"("cluster":{"server":"https://127.0.0.1:1"})"));
}

TEST_F(Kubeconfig, APluginRunsAgainWhenItsCredentialExpires) {
  Credentials credentials(WithPlugin("2000-01-01T00:00:00Z"));
  EXPECT_EQ(Must(credentials.Current())->authorization, "Bearer t1");
  EXPECT_EQ(Must(credentials.Current())->authorization, "Bearer t2");
}

TEST_F(Kubeconfig, AMissingPluginGivesItsInstallHint) {
  Credentials credentials(
      Must(WithUser("{exec: {apiVersion: client.authentication.k8s.io/v1, command: ./gone, "
                    "installHint: Get it}}")));
  EXPECT_THAT(ErrorOf(credentials.Current()), HasSubstr("Get it"));
}

}  // namespace
}  // namespace stowage::test
