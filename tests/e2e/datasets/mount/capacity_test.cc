// The quota, and how workers share a dataset.

#include <algorithm>
#include <atomic>
#include <csignal>
#include <thread>

#include <sys/mount.h>
#include <sys/statvfs.h>

#include "api/file.h"
#include "fixture.h"

namespace stowage::test {
namespace {

class Capacity : public Mounted {
 protected:
  void TearDown() override {
    Mounted::TearDown();
    agents_.reset();
    umount2(tier_.path().c_str(), MNT_DETACH);
  }

  /// With the cache on a tmpfs of its own.
  void ServeFromTmpfs(const char* options) {
    ASSERT_EQ(mount("tier", tier_.path().c_str(), "tmpfs", 0, options), 0);
    agents_.emplace(config_).AddWorker(Agents::Node::kNear, tier_.path());
    root_ = agents_->Mount();
  }

  std::int64_t BytesInTmpfs() const {
    struct statvfs tier = {};
    statvfs(tier_.path().c_str(), &tier);
    return static_cast<std::int64_t>((tier.f_blocks - tier.f_bfree) * tier.f_frsize);
  }

  /// Reads each file once, with eight readers. Returns what that downloaded.
  std::int64_t Epoch(int files) {
    const std::int64_t before = origin_.downloaded_bytes();
    std::atomic<int> next = 0;
    std::vector<std::jthread> readers(8);
    for (std::jthread& reader : readers) {
      reader = std::jthread([&] {
        for (int i = 0; (i = next++) < files;) EXPECT_TRUE(ReadsRight(fmt::format("/{}", i))) << i;
      });
    }
    readers.clear();
    return origin_.downloaded_bytes() - before;
  }

  static std::int64_t CachedBy(const Agents::Running& worker) {
    return worker.Report().bytes.value_or(0);
  }

  const TempDir tier_{"/run"};
};

TEST_F(Capacity, EightReadersKeepToTheQuotaAndDownloadOnceAnEpoch) {
  AddFiles(8, 24 * kMiB);
  config_.cache_bytes = 32 * kMiB;
  ServeFromTmpfs("size=1g");
  std::int64_t peak = 0;
  std::jthread watching([&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::microseconds(200)))
      peak = std::max(peak, BytesInTmpfs());
  });
  for (int epoch = 0; epoch < 2; ++epoch) EXPECT_LE(Epoch(8), 8 * 24 * kMiB);
  watching = {};
  EXPECT_GT(peak, 16 * kMiB);
  EXPECT_LE(peak, 32 * kMiB);
}

TEST_F(Capacity, ANodeReadsWhatItHoldsWithoutTheNetwork) {
  const auto bytes_over_loopback = [] {
    const std::string devices = Must(api::ReadFile("/proc/self/net/dev"));
    return std::stoll(devices.substr(devices.find("lo:") + 3));
  };
  AddFiles(8, 5 * kMiB);
  Serve();
  const std::int64_t at_first = bytes_over_loopback();
  Epoch(8);
  const std::int64_t when_cached = bytes_over_loopback();
  EXPECT_GT(when_cached - at_first, 8 * 5 * kMiB);
  // The worker finds the fuse pod within a moment.
  EXPECT_TRUE(Eventually([&] {
    const std::int64_t before = bytes_over_loopback();
    Epoch(8);
    return bytes_over_loopback() - before < kMiB;
  }));
}

TEST_F(Capacity, AFullTmpfsDownloadsOnceAnEpoch) {
  AddFiles(8, 12 * kMiB);
  ServeFromTmpfs("size=10m");
  for (int epoch = 0; epoch < 2; ++epoch) EXPECT_LE(Epoch(8), 8 * 12 * kMiB);
}

TEST_F(Capacity, ALoadOntoAFullDiskFails) {
  AddFiles(2, 4 * kMiB);
  ServeFromTmpfs("size=1m");
  EXPECT_THAT(ErrorOf(agents_->Load({{"/"}})), testing::HasSubstr("could not keep most of it"));
}

TEST_F(Capacity, ASlowOriginSendsOnceEvenWhatCannotBeCached) {
  const HttpOrigin slow({{"/file", Noise(6 * kMiB, 1)}}, kNearAddress,
                        std::chrono::milliseconds(600));
  config_.origins[0].location = slow.url() + "/";
  config_.cache_bytes = kMiB;
  Serve();
  const Descriptor file = OpenToRead(root_ + "/file");
  std::this_thread::sleep_for(std::chrono::seconds(3));  // The first block arrives meanwhile.
  EXPECT_TRUE(Must(ReadRest(file)) == slow.file("/file"));
  EXPECT_EQ(slow.downloaded_bytes(), 6 * kMiB);
}

TEST_F(Capacity, AnOriginWithoutRangesSendsEachFileOnce) {
  AddFiles(2, 30 * kMiB);
  origin_.Set(Mood::kIgnoresRange);
  config_.cache_bytes = 8 * kMiB;
  Serve();
  EXPECT_EQ(Epoch(2), 2 * 30 * kMiB);
}

TEST_F(Capacity, TwoWorkersHoldOneAndAHalfQuotasAndLosingOneLosesItsShare) {
  constexpr std::int64_t kQuota = 64 * kMiB;
  AddFiles(12, kQuota / 8);
  config_.cache_bytes = kQuota * 95 / 100;
  const Agents::Running& near = agents_.emplace(config_).AddWorker();
  Agents::Running& far = agents_->AddWorker(Agents::Node::kFar);
  root_ = agents_->Mount();
  EXPECT_EQ(Epoch(12), kQuota * 3 / 2);
  const int requests = origin_.requests();
  EXPECT_EQ(Epoch(12), 0);
  EXPECT_EQ(origin_.requests(), requests);

  ASSERT_TRUE(Eventually([&] { return CachedBy(near) + CachedBy(far) == kQuota * 3 / 2; }));
  EXPECT_EQ(near.Report().miss_bytes + far.Report().miss_bytes, kQuota * 3 / 2);
  EXPECT_TRUE(Eventually([&] { return near.Report().hit_bytes >= CachedBy(near); }));
  EXPECT_TRUE(Eventually([&] { return far.Report().hit_bytes >= CachedBy(far); }));

  const std::int64_t share = CachedBy(far);
  Agents::Kill(far);
  agents_->AddWorker(Agents::Node::kFar);
  std::this_thread::sleep_for(std::chrono::milliseconds(300));  // Until the list is read again.
  EXPECT_EQ(Epoch(12), share);
}

TEST_F(Capacity, WorkersFillEvenlyWhateverTheHashGivesEach) {
  AddFiles(24, kMiB);
  config_.cache_bytes = 8 * kMiB + kMiB / 4;
  agents_.emplace(config_);
  for (int i = 0; i < 3; ++i) agents_->AddWorker(Agents::Node::kFar);
  root_ = agents_->Mount();
  EXPECT_EQ(Epoch(24), 24 * kMiB);
  EXPECT_EQ(Epoch(24), 0);
}

TEST_F(Capacity, AFrozenWorkerIsPassedOver) {
  AddFiles(8, kMiB);
  agents_.emplace(config_).AddWorker();
  Agents::Running& far = agents_->AddWorker(Agents::Node::kFar);
  root_ = agents_->Mount();
  far.process->Signal(SIGSTOP);
  EXPECT_EQ(Epoch(8), 8 * kMiB);
  Agents::Kill(far);
}

TEST_F(Capacity, ALoadMakesOneCopyUnlessItAsksForMore) {
  AddFiles(4, 6 * kMiB);
  const Agents::Running& near = agents_.emplace(config_).AddWorker();
  const Agents::Running& far = agents_->AddWorker(Agents::Node::kFar);
  Must(agents_->Load({{"/"}}));
  EXPECT_EQ(origin_.downloaded_bytes(), 24 * kMiB);
  Must(agents_->Load({{"/", 2}}));
  EXPECT_TRUE(
      Eventually([&] { return CachedBy(near) == 24 * kMiB && CachedBy(far) == 24 * kMiB; }));
}

}  // namespace
}  // namespace stowage::test
