// An upgrade replaces the workers, and leaves the fuse pods of 0.1.0 running.

#include "api/text.h"
#include "fixture.h"

namespace stowage::test {
namespace {

using Upgrade = Mounted;

TEST_F(Upgrade, TheFirstReleasesClientReadsFromThisWorker) {
  const std::vector<std::string> paths = {"/big", "/empty", "/a b/%41 #?&<.txt"};
  origin_.Put(paths[0], Noise(9 * kMiB, 1));
  origin_.Put(paths[1], "");
  origin_.Put(paths[2], "odd");
  origin_.Put("/unseen/file", "");
  config_.origin_patience_millis = 1000;
  const Agents::Running& worker = agents_.emplace(config_).AddWorker();
  // As its fuse pod runs rclone, but for the relay that chose a worker and added the password.
  const std::string password(
      api::Trimmed(Must(ChildProcess::Run({"rclone", "obscure", Agents::kPassword}))));
  const RcloneMount mount(
      ":webdav:", {fmt::format("--webdav-url=http://{}:{}", kNearAddress, worker.config.data_port),
                   "--webdav-user=stowage", "--webdav-pass=" + password, "--umask=022",
                   "--dir-cache-time=1m", "--low-level-retries=3", "--buffer-size=0"});
  root_ = mount.path() + "/data";
  EXPECT_THAT(NamesIn(root_), testing::ElementsAre("a b", "big", "empty", "unseen"));
  std::string middle(4096, '\0');
  ASSERT_EQ(pread(*OpenToRead(root_ + "/big"), middle.data(), 4096, 8 * kMiB - 5), 4096);
  EXPECT_TRUE(middle == origin_.file("/big").substr(8 * kMiB - 5, 4096));
  for (const std::string& path : paths) EXPECT_TRUE(ReadsRight(path)) << path;

  origin_.Set(Mood::kDown);
  EXPECT_TRUE(ReadsRight("/big"));
  EXPECT_EQ(ErrorOf(ReadAnew(root_ + "/unseen/file")), "EIO");
}

}  // namespace
}  // namespace stowage::test
