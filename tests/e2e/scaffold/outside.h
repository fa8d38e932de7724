#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include <stowage/testing.h>

#include "support/paths.h"
#include "support/results.h"

namespace stowage::test {

/// Works outside the checkout, with the program and the SDK that a test has put in `prefix_`.
class OutsideTheCheckout : public ::testing::Test {
 protected:
  std::string Run(const std::vector<std::string>& command) const {
    // A new project's tests are no shard of these. With relative paths, ccache knows its sources.
    const ProcessOptions options = {.env = {{"GTEST_TOTAL_SHARDS", "1"},
                                            {"GTEST_SHARD_INDEX", "0"},
                                            {"CMAKE_CXX_COMPILER_LAUNCHER", CCACHE_PROGRAM},
                                            {"CCACHE_BASEDIR", folder_.path()},
                                            {"CCACHE_NOHASHDIR", "1"}},
                                    .directory = folder_.path()};
    return Must(ChildProcess::Run(command, options, std::chrono::minutes(25)));
  }

  void Stowage(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), prefix_ / "bin/stowage");
    Run(arguments);
  }

  void Configure(const std::string& project, std::vector<std::string> settings) const {
    const std::string sanitizers = SANITIZERS;
    settings.insert(
        settings.begin(),
        {CMAKE_PROGRAM, "-S", project, "-B", project + "/build", "-G", "Ninja",
         std::string("-DCMAKE_CXX_COMPILER=") + CXX_PROGRAM,
         "-DCMAKE_PREFIX_PATH=" + prefix_.string(), "-DCMAKE_UNITY_BUILD=ON",
         "-DCMAKE_CXX_FLAGS=" + (sanitizers.empty() ? "" : "-fsanitize=" + sanitizers)});
    Run(settings);
  }

  void Build(const std::string& project, const std::string& target = "all") const {
    Run({CMAKE_PROGRAM, "--build", project + "/build", "--parallel", "1", "--target", target});
  }

  const TempDir folder_;
  const std::filesystem::path prefix_ = folder_.path() / "prefix";
};

}  // namespace stowage::test
