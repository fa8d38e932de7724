// A reader gets the bytes of one version, or an error.

#include "datasets/engines/builtin/wire.h"
#include "fixture.h"
#include "origin/scripted_server.h"

namespace stowage::test {
namespace {

using Versions = Mounted;

TEST_F(Versions, AMountThatIsPointedAtLookalikeFilesServesTheNewOnes) {
  origin_.Put("/old/file", Noise(9 * kMiB, 1));
  origin_.PutLike("/new/file", Noise(9 * kMiB, 2), "/old/file");
  config_.origins[0].location = origin_.url() + "/old/";
  Agents::Running& worker = Serve();
  const Descriptor file = OpenAndBegin(root_ + "/file");
  worker.config.origins[0].location = origin_.url() + "/new/";
  Agents::Restart(worker);
  EXPECT_FALSE(ReadRest(file).ok());
  EXPECT_TRUE(Holds(root_ + "/file", origin_.file("/new/file")));
}

TEST_F(Versions, ALocalFileThatKeepsItsSizeAndTimeIsStillAnotherVersion) {
  const TempDir local("/run");
  const auto path = local.Write("file", Noise(9 * kMiB, 1));
  std::filesystem::last_write_time(path,
                                   std::filesystem::last_write_time(path) - std::chrono::hours(1));
  config_.origins = {{"disk", "local", local.path()}};
  Serve();
  const Descriptor file = OpenAndBegin(root_ + "/file");
  OverwriteKeepingTime(path, Noise(9 * kMiB, 2));
  EXPECT_FALSE(ReadRest(file).ok());
  EXPECT_TRUE(Holds(root_ + "/file", Noise(9 * kMiB, 2)));
}

TEST_F(Versions, EachNodeMayHaveItsOwnCopyOfALocalFolder) {
  const TempDir near("/run");
  const TempDir far("/run");
  for (int i = 0; i < 12; ++i) {
    for (const TempDir* copy : {&near, &far}) copy->Write(std::to_string(i), Noise(1000, i));
  }
  config_.origins = {{"disk", "local", near.path()}};
  agents_.emplace(config_).AddWorker();
  Agents::Running& other = agents_->AddWorker(Agents::Node::kFar);
  other.config.origins[0].location = far.path();
  Agents::Restart(other);
  root_ = agents_->Mount();
  for (int i = 0; i < 12; ++i)
    EXPECT_TRUE(Holds(fmt::format("{}/{}", root_, i), Noise(1000, i))) << i;
}

TEST_F(Versions, AFileThatWasReadFromAWorkerOfTheEarlierReleaseOpensAfterTheUpgrade) {
  origin_.Put("/file", "later");
  Agents::Running& worker = Serve();
  Agents::Kill(worker);
  auto earlier = Must(ScriptedServer::Start(
      [](const FetchRequest& request, Reply& reply, const std::stop_token& /*stop*/) {
        const bool reading = request.target == datasets::kReadRoute;
        reply.Send(200, reading ? "older" : "file 5 7 0 1 tag\n",
                   {{datasets::kCacheHeader, "1"}, {datasets::kGenerationHeader, "1"}});
      },
      kNearAddress, worker.config.data_port));
  ASSERT_TRUE(Holds(root_ + "/file", "older"));
  earlier.reset();
  Agents::Restart(worker);
  EXPECT_TRUE(ReadsRight("/file"));
}

TEST_F(Versions, ADamagedBlockIsDownloadedAgain) {
  AddFiles(1, 8 * kMiB);
  const Agents::Running& worker = Serve();
  ASSERT_TRUE(ReadsRight("/0"));
  DamageCache(worker, [] { return 700; });
  EXPECT_TRUE(ReadsRight("/0"));
  EXPECT_EQ(origin_.downloaded_bytes(), 16 * kMiB);
}

}  // namespace
}  // namespace stowage::test
