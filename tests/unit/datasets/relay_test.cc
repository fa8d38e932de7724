#include <algorithm>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "datasets/agent/fetch.h"
#include "datasets/agent/gateway.h"
#include "datasets/agent/origin_guard.h"
#include "origin/http_origin.h"
#include "support/results.h"

namespace stowage::test {
namespace {

using datasets::FetchWhole;
using Mood = HttpOrigin::Mood;

class GuardedOrigin : public testing::Test {
 protected:
  Result<datasets::WholeResponse> Get(const std::string& range) {
    return FetchWhole(guard_->url(), {.target = "file", .headers = {{"range", "bytes=" + range}}},
                      {});
  }

  const std::string content_ = Noise(2'000'000, 1);
  HttpOrigin origin_{{{"/d/file", content_}, {"/d/sub/other", "x"}}};
  const std::unique_ptr<datasets::OriginGuard> guard_ =
      Must(datasets::OriginGuard::Start(origin_.url() + "/d/"));
};

TEST_F(GuardedOrigin, GivesTheRangeAskedForWhetherOrNotTheOriginDoes) {
  for (const Mood mood : {Mood::kSound, Mood::kIgnoresRange}) {
    origin_.Set(mood);
    for (const std::size_t first : {0, 1, 524'288, 1'999'999}) {
      EXPECT_TRUE(Must(Get(fmt::format("{}-", first))).body == content_.substr(first));
      for (const std::size_t size : {1, 600'000, 3'000'000}) {
        const auto response = Must(Get(fmt::format("{}-{}", first, first + size - 1)));
        EXPECT_EQ(response.head.status, 206);
        EXPECT_THAT(response.head.headers.at("content-range"), testing::EndsWith("/2000000"));
        EXPECT_TRUE(response.body == content_.substr(first, size)) << first << "+" << size;
      }
    }
    EXPECT_EQ(Must(Get("2000000-")).head.status, 416);
  }
}

TEST_F(GuardedOrigin, FaultsAreErrors) {
  for (const Mood mood : {Mood::kSendsLaterRange, Mood::kHidesSize, Mood::kDown}) {
    origin_.Set(mood);
    EXPECT_EQ(Must(Get("10-")).head.status, 502);
  }
  origin_.Set(Mood::kBreaksOff);
  EXPECT_FALSE(Get("10-").ok());
}

TEST_F(GuardedOrigin, LinksToTheOriginLeadThroughTheGuard) {
  EXPECT_THAT(Must(FetchWhole(guard_->url(), {}, {})).body, testing::HasSubstr("href=\"/d/sub/\""));
}

TEST_F(GuardedOrigin, AListingThatMissedAFileIsMadeAnewAfterTheOutage) {
  EXPECT_FALSE(guard_->TakeRecovery({}));
  origin_.Set(Mood::kDown);
  EXPECT_EQ(Must(FetchWhole(guard_->url(), {"HEAD", "file"}, {})).head.status, 502);
  EXPECT_FALSE(guard_->TakeRecovery({}));
  origin_.Set(Mood::kSound);
  EXPECT_TRUE(guard_->TakeRecovery({}));
  EXPECT_FALSE(guard_->TakeRecovery({}));
}

datasets::WorkerAddress AddressOf(const std::string& url) {
  return {.ip = "127.0.0.1", .data_port = std::stoi(url.substr(url.rfind(':') + 1))};
}

TEST(Gateway, WaitsForAWorkerAndPassesOverDeadOnes) {
  HttpOrigin dead({});
  dead.Set(Mood::kDown);
  HttpOrigin live(std::map<std::string, std::string>{{"/file", "content"}, {"/other", ""}});
  std::atomic<int> asked = 0;
  const auto gateway = Must(datasets::StartGateway({.workers = [&] {
    std::vector workers = {AddressOf(dead.url()), AddressOf(live.url())};
    workers.resize(std::min(2, asked++));
    return workers;
  }}));
  EXPECT_EQ(Must(FetchWhole(gateway->url(), {.target = "/file"}, {})).body, "content");
}

TEST(Gateway, GivesUpInTheEnd) {
  const auto gateway = Must(datasets::StartGateway(
      {.workers = [] { return std::vector<datasets::WorkerAddress>(); }, .patience = {}}));
  EXPECT_EQ(Must(FetchWhole(gateway->url(), {.target = "/file"}, {})).head.status, 424);
}

TEST(Gateway, AListingThatBrokeOffIsNoEmptyFolder) {
  const auto worker =
      Must(datasets::StreamServer::Start([](const auto& request, auto& reply, const auto&) {
        reply.Send(207, request.target == "/whole/"
                            ? "<D:multistatus></D:multistatus>"
                            : "<D:multistatus></D:multistatus>Internal Server Error");
      }));
  const auto gateway = Must(
      datasets::StartGateway({.workers = [&] { return std::vector{AddressOf(worker->url())}; }}));
  EXPECT_EQ(Must(FetchWhole(gateway->url(), {"PROPFIND", "/whole/"}, {})).head.status, 207);
  EXPECT_EQ(Must(FetchWhole(gateway->url(), {"PROPFIND", "/broken/"}, {})).head.status, 502);
}

}  // namespace
}  // namespace stowage::test
