// Reads the same files through a dataset's mount and through a plain `rclone mount` with a full
// cache, in turns, and checks every byte. Needs root, and rclone and fusermount3 in $PATH. Exits
// with 1 if a warm read takes more than 1.2 times as long as the plain mount's.

#include <algorithm>
#include <array>
#include <atomic>
#include <filesystem>
#include <functional>
#include <future>
#include <random>
#include <stdexcept>
#include <thread>
#include <vector>

#include <fcntl.h>
#include <fmt/format.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include "datasets/agent/sockets.h"
#include "datasets/engines/builtin/wire.h"
#include "e2e/support/real_node.h"
#include "origin/agents.h"
#include "origin/http_origin.h"
#include "support/results.h"

namespace stowage::test {
namespace {

using datasets::Descriptor;
using Files = HttpOrigin::Files;

constexpr double kTarget = 1.2;
constexpr int kRounds = 5;
constexpr int kRandomReads = 5000;
constexpr std::size_t kPage = 4096;

Files MakeFiles(unsigned count, std::size_t size) {
  Files files;
  for (unsigned i = 0; i < count; ++i) files[fmt::format("/{}", i)] = Noise(size, i);
  return files;
}

Descriptor Open(const std::string& path) {
  Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw std::runtime_error(datasets::SystemFailure("open " + path).message);
  return file;
}

void Require(bool right, const std::string& path) {
  if (!right) throw std::runtime_error("wrong bytes in " + path);
}

void ReadWhole(const std::string& path, const std::string& expected) {
  const Descriptor file = Open(path);
  thread_local std::string buffer(1 << 20, '\0');
  std::size_t at = 0;
  for (ssize_t size = 0; (size = read(*file, buffer.data(), buffer.size())) > 0; at += size)
    Require(expected.compare(at, size, buffer.data(), size) == 0, path);
  Require(at == expected.size(), path);
}

void ReadInTurn(const std::string& root, const Files& files) {
  for (const auto& [path, content] : files) ReadWhole(root + path, content);
}

void ReadSideBySide(const std::string& root, const Files& files) {
  std::atomic<std::size_t> next = 0;
  std::array<std::future<void>, 8> readers;
  for (auto& reader : readers) {
    reader = std::async(std::launch::async, [&] {
      for (std::size_t i = 0; (i = next++) < files.size();) {
        const std::string path = fmt::format("/{}", i);
        ReadWhole(root + path, files.at(path));
      }
    });
  }
  for (auto& reader : readers) reader.get();
}

void ReadAtRandom(const std::string& root, const Files& files) {
  std::mt19937 random(1);
  std::string page(kPage, '\0');
  for (const auto& [path, content] : files) {
    const Descriptor file = Open(root + path);
    for (std::size_t i = 0; i < kRandomReads / files.size(); ++i) {
      const std::size_t at = random() % (content.size() / kPage) * kPage;
      Require(pread(*file, page.data(), kPage, static_cast<off_t>(at)) == kPage &&
                  content.compare(at, kPage, page) == 0,
              path);
    }
  }
}

void ReadMapped(const std::string& root, const Files& files) {
  std::mt19937 random(1);
  for (const auto& [path, content] : files) {
    void* mapped = mmap(nullptr, content.size(), PROT_READ, MAP_SHARED, *Open(root + path), 0);
    Require(mapped != MAP_FAILED, path);
    for (std::size_t i = 0; i < kRandomReads / files.size(); ++i) {
      const std::size_t at = random() % (content.size() / kPage) * kPage;
      Require(content.compare(at, kPage, static_cast<char*>(mapped) + at, kPage) == 0, path);
    }
    munmap(mapped, content.size());
  }
}

void ListWithSizes(const std::string& root, const Files& files) {
  std::size_t count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(root)) {
    Require(entry.file_size() == files.at("/" + entry.path().filename().string()).size(), root);
    ++count;
  }
  Require(count == files.size(), root);
}

void ListNames(const std::string& root, const Files& files) {
  Require(std::distance(std::filesystem::directory_iterator(root), {}) == std::ssize(files), root);
}

using Workload = void (*)(const std::string& root, const Files& files);

double SecondsOf(Workload workload, const std::string& root, const Files& files) {
  const auto began = std::chrono::steady_clock::now();
  workload(root, files);
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

/// One origin behind the plain mount, a worker on the reader's node, and one on another node.
class Mounts {
 public:
  Mounts(const Files& files, std::chrono::milliseconds latency)
      : files_(files), origin_(files, kNearAddress, latency) {
    near_.AddWorker(Agents::Node::kNear);
    far_.AddWorker(Agents::Node::kFar);
    roots_ = {plain_.path(), near_.Mount(), far_.Mount()};
  }

  void Cold(const char* name, Workload workload) const {
    Times times{};
    for (std::size_t i = 0; i < roots_.size(); ++i)
      times[i] = SecondsOf(workload, roots_[i], files_);
    Print(name, times);
  }

  /// Returns whether the target is met. The kernel's cache of each mount is emptied before each
  /// round, or the mount that keeps it would not be asked at all.
  bool Warm(const char* name, Workload workload) const {
    for (const std::string& root : roots_) ReadSideBySide(root, files_);
    const int downloads = origin_.downloads();
    std::array<std::array<double, kRounds>, 3> rounds{};
    for (int round = 0; round < kRounds; ++round) {
      for (std::size_t i = 0; i < roots_.size(); ++i) {
        for (const auto& file : files_)
          posix_fadvise(*Open(roots_[i] + file.first), 0, 0, POSIX_FADV_DONTNEED);
        rounds[i][round] = SecondsOf(workload, roots_[i], files_);
      }
    }
    if (origin_.downloads() != downloads) throw std::runtime_error("a warm read was a download");
    Times medians{};
    for (std::size_t i = 0; i < roots_.size(); ++i) {
      std::ranges::sort(rounds[i]);
      medians[i] = rounds[i][kRounds / 2];
    }
    Print(name, medians);
    return std::max(medians[1], medians[2]) <= kTarget * medians[0];
  }

 private:
  using Times = std::array<double, 3>;

  static void Print(const char* name, const Times& times) {
    fmt::print("{:48} {:8.0f} ms {:12.2f} {:12.2f}\n", name, 1000 * times[0], times[1] / times[0],
               times[2] / times[0]);
    std::fflush(stdout);
  }

  const Files& files_;
  const HttpOrigin origin_;
  const datasets::AgentConfig config_{.origins = {{"web", "http", origin_.url() + "/"}},
                                      .cache_bytes = 1 << 30};
  const TempDir plain_cache_{"/run"};
  const RcloneMount plain_{":http:",
                           {"--http-url=" + origin_.url(), "--vfs-cache-mode=full",
                            "--dir-cache-time=1h", "--cache-dir=" + plain_cache_.path().string()}};
  Agents near_{config_};
  Agents far_{config_};
  std::array<std::string, 3> roots_;
};

/// The least that the other node adds to the random reads: as many exchanges of their size with a
/// thread there that does nothing else.
double SecondsOfBareRoundTrips() {
  const datasets::Listener listener = Must(datasets::Listen(kNearAddress, 0));
  const std::jthread far([port = listener.port] {
    setns(*Open("/run/netns/far"), CLONE_NEWNET);
    const Descriptor connection = Must(datasets::Connect(kNearAddress, port, {}));
    std::string page(kPage, '\0');
    while (recv(*connection, page.data(), sizeof(datasets::PageRequest), MSG_WAITALL) > 0)
      send(*connection, page.data(), kPage, 0);
  });
  const Descriptor connection(accept4(*listener.socket, nullptr, nullptr, SOCK_CLOEXEC));
  std::string page(kPage, '\0');
  std::array<double, kRounds> rounds{};
  for (double& seconds : rounds) {
    const auto began = std::chrono::steady_clock::now();
    for (int i = 0; i < kRandomReads; ++i) {
      send(*connection, page.data(), sizeof(datasets::PageRequest), 0);
      Require(recv(*connection, page.data(), kPage, MSG_WAITALL) == kPage, "a round trip");
    }
    seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  }
  std::ranges::sort(rounds);
  return rounds[kRounds / 2];
}

bool Run() {
  constexpr std::chrono::milliseconds kLatency(20);
  PrepareNodes();
  fmt::print("{:48} {:>11} {:>12} {:>12}\n", "", "plain mount", "same node", "other node");
  bool met = true;
  {
    const Files large = MakeFiles(4, 64 << 20);
    const Mounts mounts(large, kLatency);
    mounts.Cold("cold: 4 files of 64 MiB", &ReadInTurn);
    met &= mounts.Warm("warm: 4 files of 64 MiB", &ReadInTurn);
    met &= mounts.Warm("warm: 5,000 random reads of 4 KiB", &ReadAtRandom);
    fmt::print("{:48} {:8.0f} ms\n", "      as many bare round trips to the other node",
               1000 * SecondsOfBareRoundTrips());
    met &= mounts.Warm("warm: 5,000 random pages through mmap", &ReadMapped);
  }
  {
    const Files small = MakeFiles(2000, 64 << 10);
    const Mounts mounts(small, kLatency);
    mounts.Cold("cold: 2,000 files of 64 KiB, 8 readers", &ReadSideBySide);
    met &= mounts.Warm("warm: 2,000 files of 64 KiB, 8 readers", &ReadSideBySide);
  }
  const Files many = MakeFiles(20'000, 1);
  Mounts(many, {}).Cold("cold: the names of 20,000 files", &ListNames);
  Mounts(many, {}).Cold("cold: the names and sizes of 20,000 files", &ListWithSizes);
  return met;
}

}  // namespace
}  // namespace stowage::test

int main(int /*argc*/, char** argv) try {
  const std::string obstacle = stowage::test::Isolate(argv);
  if (!obstacle.empty()) throw std::runtime_error("this host cannot mount: " + obstacle);
  return stowage::test::Run() ? 0 : 1;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
