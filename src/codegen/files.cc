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

Files ReadMarkedSources(const std::filesystem::path& folder, std::string_view mark) {
  Files files;
  std::error_code missing;
  for (const auto& entry :
       std::filesystem::directory_iterator(folder.empty() ? "." : folder, missing)) {
    if (entry.path().extension() != ".cc") continue;
    const auto text = api::ReadFile(entry.path());
    if (text && text->starts_with(mark)) files[folder / entry.path().filename()] = *text;
  }
  return files;
}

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
