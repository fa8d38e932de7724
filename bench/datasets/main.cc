// Reads files one after another through a real worker and FUSE mount, from an origin that answers
// each request after 20 ms. Needs root, and rclone and fusermount3 in $PATH.

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <stdexcept>
#include <thread>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "datasets/agent/agent.h"
#include "e2e/support/real_node.h"
#include "origin/http_origin.h"
#include "support/results.h"

namespace stowage::test {
namespace {

using Files = std::map<std::string, std::string>;

void AddFiles(Files& files, const std::string& folder, unsigned count, std::size_t size) {
  for (unsigned i = 0; i < count; ++i) files[fmt::format("{}{}", folder, i)] = Noise(size, i);
}

std::jthread StartAgent(decltype(&datasets::RunWorker) run, datasets::AgentConfig config) {
  return std::jthread([run, config = std::move(config)](const std::stop_token& stop) {
    if (const auto ran = run(config, stop); !ran) fmt::print(stderr, "{}\n", ran.error().message);
  });
}

/// Past the kernel's page cache, so that a warm read measures the worker's.
void ReadAndCheck(const std::string& path, const std::string& expected) {
  const int fd = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  posix_fadvise(fd, 0, 0, POSIX_FADV_DONTNEED);
  static std::string buffer(1 << 20, '\0');
  std::size_t at = 0;
  for (ssize_t size = 0; (size = read(fd, buffer.data(), buffer.size())) > 0; at += size) {
    if (expected.compare(at, size, buffer.data(), size) != 0) break;
  }
  close(fd);
  if (at != expected.size()) throw std::runtime_error("wrong bytes in " + path);
}

void Measure(const Files& files, const HttpOrigin& origin, const std::string& root,
             const std::string& folder) {
  for (const char* pass : {"cold", "warm"}) {
    const int downloads = origin.downloads();
    const auto began = std::chrono::steady_clock::now();
    double count = 0;
    double mebibytes = 0;
    for (const auto& [path, content] : files) {
      if (!path.starts_with(folder)) continue;
      ReadAndCheck(root + path, content);
      ++count;
      mebibytes += static_cast<double>(content.size()) / (1 << 20);
    }
    const double seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    fmt::print("{} {}: {:7.1f} MiB/s {:7.1f} files/s {:4} downloads\n", folder, pass,
               mebibytes / seconds, count / seconds, origin.downloads() - downloads);
  }
}

void Run() {
  Must(ChildProcess::Run(
      {"sh", "-ec", "ip link set lo up; mount -t tmpfs tmpfs /run; mkdir /run/cache /run/mounts"}));
  Files files;
  AddFiles(files, "/large/", 4, 64 << 20);
  AddFiles(files, "/small/", 200, 64 << 10);
  const HttpOrigin origin(files, "127.0.0.1", std::chrono::milliseconds(20));

  setenv(datasets::kPasswordVariable, "password", 1);
  std::ofstream("/run/workers") << R"([{"ip": "127.0.0.1"}])";
  const auto worker =
      StartAgent(&datasets::RunWorker, {.id = "bench",
                                        .origins = {{"web", "http", origin.url() + "/"}},
                                        .folder = "/run/cache",
                                        .cache_bytes = 1 << 30});
  const auto fuse = StartAgent(&datasets::RunFuse, {.id = "bench",
                                                    .folder = "/run/mounts",
                                                    .workers_file = "/run/workers",
                                                    .report_port = datasets::kReportPort + 1});
  const std::string root = "/run/mounts/bench/data";
  if (!Eventually([&] { return std::filesystem::exists(root); }))
    throw std::runtime_error("nothing was mounted");
  Measure(files, origin, root, "/large/");
  Measure(files, origin, root, "/small/");
}

}  // namespace
}  // namespace stowage::test

int main(int /*argc*/, char** argv) try {
  const std::string obstacle = stowage::test::Isolate(argv);
  if (!obstacle.empty()) throw std::runtime_error("this host cannot mount: " + obstacle);
  stowage::test::Run();
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
