#include "codegen/files.h"

#include <cerrno>
#include <cstdio>
#include <system_error>

#include <fmt/format.h>

#include "api/file.h"

namespace stowage::codegen {
namespace {

Result<> WriteOne(const std::filesystem::path& path, const std::string& content, bool replace) {
  std::error_code error;
  if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path(), error);
  std::FILE* file = error ? nullptr : std::fopen(path.c_str(), replace ? "w" : "wx");
  const bool written =
      file != nullptr && std::fwrite(content.data(), 1, content.size(), file) == content.size();
  if (file != nullptr && std::fclose(file) == 0 && written) return {};
  return Failure(fmt::format("cannot write {}: {}", path.string(),
                             error ? error.message() : std::generic_category().message(errno)));
}

}  // namespace

Result<> WriteFiles(const Files& files, std::string_view replaceable) {
  for (const auto& [path, content] : files) {
    std::error_code error;
    if (!std::filesystem::exists(std::filesystem::symlink_status(path, error))) continue;
    const auto old = api::ReadFile(path);
    if (replaceable.empty() || !old || !old->starts_with(replaceable)) {
      return Invalid(path.string() + " exists; nothing was written");
    }
  }
  for (const auto& [path, content] : files)
    STOWAGE_TRY(WriteOne(path, content, !replaceable.empty()));
  return {};
}

}  // namespace stowage::codegen
