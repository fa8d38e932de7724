// Not a test: it measures the table in docs/performance.md.

#include <sstream>

#include <fcntl.h>

#include "alluxio_fixture.h"
#include "datasets/agent/descriptor.h"

namespace stowage::test {
namespace {

/// The seconds that it takes to read the files at `prefix` in turn, past the page cache.
double SecondsToRead(const std::string& root, const HttpOrigin::Files& files,
                     const std::string& prefix) {
  const auto began = std::chrono::steady_clock::now();
  for (const auto& [path, content] : files) {
    if (!path.starts_with(prefix)) continue;
    const datasets::Descriptor file(open((root + path).c_str(), O_RDONLY | O_CLOEXEC));
    posix_fadvise(*file, 0, 0, POSIX_FADV_DONTNEED);
    std::string piece(std::min<std::size_t>(content.size(), 1 << 20), '\0');
    std::size_t at = 0;
    for (ssize_t size = 0; (size = read(*file, piece.data(), piece.size())) > 0; at += size)
      EXPECT_EQ(content.compare(at, size, piece.data(), size), 0) << path;
    EXPECT_EQ(at, content.size()) << path;
  }
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

/// Of the processes in the cache's pods: their memory in MiB, and the seconds of CPU so far.
std::pair<double, double> Footprint() {
  std::istringstream sums(Must(ChildProcess::Run({"sh", "-c", R"(for process in /proc/[0-9]*; do
    grep -qa STOWAGE_AGENT_CONFIG $process/environ && cat $process/stat
  done | awk '{ memory += $24 / 256; time += ($14 + $15 + $16 + $17) / 100 } END { print memory, time }')"})));
  std::pair<double, double> footprint;
  sums >> footprint.first >> footprint.second;
  return footprint;
}

TEST_F(AlluxioOnNode, DISABLED_CompareTheEngines) {
  HttpOrigin::Files files;
  for (unsigned i = 0; i < 4; ++i) files[fmt::format("/large/{}", i)] = Noise(64 << 20, i);
  for (unsigned i = 0; i < 500; ++i) files[fmt::format("/small/{}", i)] = Noise(64 << 10, i);
  HttpOrigin origin(files, RealNode::kAddress);
  origin.Set(HttpOrigin::Mood::kIndexes);

  for (const std::string runtime : {"", "  alluxioVersion: {}"}) {
    Declare(
        fmt::format(
            "{{tolerations: [{{operator: Exists}}], mounts: [{{name: web, mountPoint: '{}'}}]}}",
            origin.url()),
        runtime);
    ASSERT_TRUE(AlluxioServesApp());
    ASSERT_TRUE(Shows("datasets/hbase", "fileNum", "504"));
    const std::string root =
        "/var/lib/stowage/mounts/" +
        Field("/apis/data.fluid.io/v1alpha1", "alluxioruntimes/hbase", "/metadata/uid") +
        "/data/web";
    fmt::print("{}\n  start and count: {:.2f} s of CPU\n",
               Status("alluxioruntimes/hbase", "engine"), Footprint().second);
    for (const std::string prefix : {"/large", "/small"}) {
      for (const int passes : {1, 3}) {
        const double before = Footprint().second;
        double seconds = 0;
        for (int i = 0; i < passes; ++i) seconds += SecondsToRead(root, files, prefix);
        fmt::print("  {} {}: {:.2f} s, {:.2f} s of CPU\n", passes == 1 ? "cold" : "warm", prefix,
                   seconds / passes, (Footprint().second - before) / passes);
        ASSERT_TRUE(
            Shows("datasets/hbase", "cacheStates/cached", prefix == "/large" ? "256." : "287."));
      }
    }
    fmt::print("  memory beside the tier: {:.0f} MiB\n", Footprint().first);
    DeleteAndExpectNothingLeft();
  }
}

}  // namespace
}  // namespace stowage::test
