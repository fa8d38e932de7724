#include "api/file.h"

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include <fmt/format.h>

namespace stowage::api {

Result<std::string> ReadFile(const std::filesystem::path& path, std::size_t most) {
  const auto failed = [&] {
    return Invalid(std::generic_category().message(errno)).In(path.string());
  };
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"),
                                                             std::fclose);
  if (!file) return failed();
  std::string bytes;
  std::array<char, 16384> block{};
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
    if (bytes.size() + count > most) {
      return Invalid(
          fmt::format("{}: larger than the limit of {} MiB", path.string(), most / kMebibyte));
    }
    bytes.append(block.data(), count);
  }
  if (std::ferror(file.get()) != 0) return failed();
  return bytes;
}

}  // namespace stowage::api
