#include "api/folder.h"

#include <algorithm>
#include <cctype>
#include <string>
#include <system_error>

namespace stowage::api {
namespace {

namespace fs = std::filesystem;

bool HasManifestName(fs::path path) {
  if (path.extension() == ".gz") path = path.stem();
  std::string extension = path.extension();
  for (char& letter : extension)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return extension == ".yaml" || extension == ".yml" || extension == ".json";
}

}  // namespace

Result<std::vector<fs::path>> ManifestsBelow(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    std::error_code broken_link;
    if (entry->path().filename().native().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (HasManifestName(entry->path()) &&
               (entry->is_regular_file(broken_link) || broken_link)) {
      files.push_back(entry->path());
    }
  }
  if (error) return Invalid(error.message()).In(folder.native());
  if (files.empty()) return Invalid("has no .yaml, .yml or .json files").In(folder.native());
  std::ranges::sort(files);
  return files;
}

}  // namespace stowage::api
