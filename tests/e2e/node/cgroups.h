#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace stowage::test {

/// A new cgroup in each hierarchy of version 1, below this process's own, whose limits thus go on
/// holding. At destruction it ends the processes in them, and removes them. Throws on failure.
class Cgroups {
 public:
  /// Why this host gives none, or nothing.
  static std::string Obstacle();

  Cgroups();
  Cgroups(const Cgroups&) = delete;
  Cgroups& operator=(const Cgroups&) = delete;
  ~Cgroups();

  /// Runs the command that follows it in these, and shows them to it as the host's roots.
  std::vector<std::string> Wrapper() const;

 private:
  std::vector<std::filesystem::path> folders_;
};

}  // namespace stowage::test
