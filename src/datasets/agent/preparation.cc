#include <filesystem>

#include <sys/stat.h>
#include <unistd.h>

#include "datasets/agent/address_rule.h"
#include "datasets/agent/agent.h"
#include "datasets/agent/descriptor.h"

namespace stowage::datasets {
namespace {

/// A release's program brings its loader and libraries, so it runs in any image.
Result<> CopyProgram(const std::filesystem::path& to) try {
  namespace fs = std::filesystem;
  for (const char* folder : {"bin", "lib"}) fs::create_directories(to / folder);
  for (const char* part : {"bin/stowage", "lib/stowage"}) {
    fs::copy(fs::path("/usr/local") / part, to / part,
             fs::copy_options::recursive | fs::copy_options::overwrite_existing);
  }
  return {};
} catch (const std::filesystem::filesystem_error& error) {
  return Failure(error.what());
}

}  // namespace

Result<> RunPreparation(const Preparation& preparation) {
  if (preparation.fence) STOWAGE_TRY(FenceNetwork(static_cast<uid_t>(preparation.owner)));
  for (const std::string& folder : preparation.private_folders) {
    if (chown(folder.c_str(), static_cast<uid_t>(preparation.owner), 0) != 0 ||
        chmod(folder.c_str(), 0700) != 0) {
      return SystemFailure("take over " + folder);
    }
  }
  return preparation.program_folder.empty() ? Result<>() : CopyProgram(preparation.program_folder);
}

}  // namespace stowage::datasets
