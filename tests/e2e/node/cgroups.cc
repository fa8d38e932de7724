#include "cgroups.h"

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <map>
#include <system_error>

#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <stowage/testing.h>

namespace stowage::test {
namespace {

namespace fs = std::filesystem;

constexpr const char* kShowAsRoots = R"(
umount -R /sys/fs/cgroup
mount -t tmpfs tmpfs /sys/fs/cgroup
for controllers in $(cut -d : -f 2 /proc/self/cgroup | grep -v =); do
  mount --mkdir -t cgroup -o "$controllers" cgroup "/sys/fs/cgroup/$controllers"
done
exec "$@"
)";

/// By their controllers: "memory", or "cpu,cpuacct".
std::map<std::string, fs::path> OwnCgroups() {
  std::map<std::string, fs::path> folders;
  std::ifstream lines("/proc/self/cgroup");
  for (std::string line; std::getline(lines, line);) {
    const std::vector<std::string> fields = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (!fields.at(1).empty() && !fields[1].starts_with("name="))
      folders[fields[1]] = "/sys/fs/cgroup/" + fields[1] + fields.at(2);
  }
  return folders;
}

bool EmptyAndRemove(const fs::path& cgroup) {
  for (const fs::directory_entry& entry : fs::directory_iterator(cgroup)) {
    if (entry.is_directory()) EmptyAndRemove(entry.path());
  }
  std::ifstream processes(cgroup / "cgroup.procs");
  for (pid_t pid = 0; processes >> pid && pid > 0;) kill(pid, SIGKILL);
  return rmdir(cgroup.c_str()) == 0;
}

}  // namespace

// Version 2 gives no controller to the children of a cgroup that holds processes.
std::string Cgroups::Obstacle() {
  const std::map<std::string, fs::path> own = OwnCgroups();
  if (!own.contains("memory")) return "it takes cgroups of version 1";
  for (const auto& [controllers, folder] : own) {
    if (access(folder.c_str(), W_OK) != 0) return folder.string() + " cannot be written";
  }
  return {};
}

Cgroups::Cgroups() {
  for (const auto& [controllers, parent] : OwnCgroups()) {
    std::string folder = parent / "stowage-test-XXXXXX";
    if (mkdtemp(folder.data()) == nullptr)
      throw std::system_error(errno, std::generic_category(), folder);
    folders_.emplace_back(folder);
    if (controllers != "cpuset") continue;
    for (const char* file : {"cpuset.cpus", "cpuset.mems"})
      std::ofstream(folders_.back() / file) << std::ifstream(parent / file).rdbuf();
  }
}

Cgroups::~Cgroups() {
  for (const fs::path& folder : folders_)
    EXPECT_TRUE(Eventually([&] { return EmptyAndRemove(folder); })) << folder;
}

std::vector<std::string> Cgroups::Wrapper() const {
  std::string join;
  for (const fs::path& folder : folders_)
    join += fmt::format("echo 0 >'{}/cgroup.procs'\n", folder.string());
  return {"sh", "-ec", join + R"(exec unshare --cgroup --mount sh -ec "$0" sh "$@")", kShowAsRoots};
}

}  // namespace stowage::test
