// Readers survive the death of the process that serves their mount, and the end of its pod.

#include <csignal>
#include <future>

#include "datasets/engines/builtin/packets.h"
#include "fixture.h"

namespace stowage::test {
namespace {

using FuseRestart = Mounted;

class FuseSuccession : public Mounted, public testing::WithParamInterface<bool> {
 protected:
  void StartNextProcess() {
    if (!GetParam()) return Agents::Restart(agents_->fuse());
    const Agents::Running& outgoing = agents_->fuse();
    agents_->ReplaceFusePod();
    EXPECT_EQ(outgoing.process->Wait(), 0);
  }
};
INSTANTIATE_TEST_SUITE_P(In, FuseSuccession, testing::Bool(),
                         [](const auto& one) { return one.param ? "TheNextPod" : "TheSamePod"; });

TEST_P(FuseSuccession, OpenFilesFoldersAndWaitingCallsGoOn) {
  config_.handover_seconds = 120;
  origin_.Put("/d/open", Noise(9 * kMiB, 1));
  origin_.Put("/slow/file", "slow");
  for (int i = 0; i < 3000; ++i) origin_.Put(fmt::format("/many/{}/x", i), "");
  config_.origin_patience_millis = 120'000;
  Serve();
  ASSERT_TRUE(ReadsRight("/many/0/x"));
  const Descriptor file = OpenAndBegin(root_ + "/d/open");
  const std::filesystem::directory_iterator folder(root_ + "/many");
  origin_.Set("/slow/", Mood::kSilent);
  auto waiting = std::async([this] { return ReadsRight("/slow/file"); });
  EXPECT_TRUE(Eventually([&] { return origin_.held() > 0; }));

  StartNextProcess();
  StartNextProcess();
  origin_.Set("/slow/", Mood::kSound);
  EXPECT_TRUE(waiting.get());
  EXPECT_TRUE(Must(ReadRest(file)) == origin_.file("/d/open").substr(1));
  EXPECT_EQ(std::distance(folder, {}), 3000);
  EXPECT_TRUE(ReadsRight("/d/open"));
}

TEST_F(FuseRestart, APodThatEndsUnderAReaderWithoutASuccessorFails) {
  AddFiles(1, 9 * kMiB);
  config_.handover_seconds = 1;
  Serve();
  const Descriptor file = OpenAndBegin(root_ + "/0");
  for (const auto* container : {&agents_->keeper(), &agents_->fuse()})
    container->process->Signal(SIGTERM);
  EXPECT_EQ(agents_->keeper().process->Wait(), 0);
  EXPECT_NE(agents_->fuse().process->Wait(), 0);
  EXPECT_EQ(ErrorOf(ReadRest(file)), "ENOTCONN");
  agents_->ReplaceFusePod();
  EXPECT_TRUE(ReadsRight("/0"));
}

TEST_F(FuseRestart, APodWithoutReadersLeavesTheNodeToItsSuccessor) {
  AddFiles(1, 1000);
  Serve();
  ASSERT_TRUE(ReadsRight("/0"));
  const Agents::Running& outgoing = agents_->fuse();
  agents_->ReplaceFusePod();
  EXPECT_EQ(outgoing.process->Wait(), 0);
  EXPECT_TRUE(ReadsRight("/0"));
}

TEST_F(FuseRestart, TheKeeperMayRestartToo) {
  AddFiles(1, 9 * kMiB);
  Serve();
  ASSERT_TRUE(OpenToRead(root_ + "/0"));
  const Descriptor file = OpenAndBegin(root_ + "/0");
  Agents::Restart(agents_->keeper());
  ASSERT_TRUE(Eventually([&] {
    return static_cast<bool>(datasets::Exchange(agents_->keeper().config.state_folder + "/keeper",
                                                "device", -1, std::chrono::seconds(5))
                                 .descriptor);
  }));
  Agents::Restart(agents_->fuse());
  EXPECT_TRUE(Must(ReadRest(file)) == origin_.file("/0").substr(1));

  // With both gone, a reader gets an error and does not hang.
  Agents::Kill(agents_->keeper());
  Agents::Restart(agents_->fuse());
  posix_fadvise(*file, 0, 0, POSIX_FADV_DONTNEED);
  char byte = 0;
  EXPECT_EQ(pread(*file, &byte, 1, 0), -1);
  EXPECT_TRUE(ReadsRight("/0"));
}

}  // namespace
}  // namespace stowage::test
