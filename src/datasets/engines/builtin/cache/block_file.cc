#include "datasets/engines/builtin/cache/block_file.h"

#include <algorithm>
#include <cstdio>
#include <utility>
#include <vector>

#include <fcntl.h>
#include <sys/stat.h>
#include <zlib.h>

namespace stowage::datasets {
namespace {

using PageSums = std::vector<std::uint32_t>;

constexpr std::int64_t kPage = 4096;
constexpr std::int64_t kSumSize = sizeof(PageSums::value_type);

std::int64_t PagesIn(std::int64_t size) { return (size + kPage - 1) / kPage; }

std::uint32_t Crc32(std::uint32_t seed, std::string_view bytes) {
  return static_cast<std::uint32_t>(
      crc32_z(seed, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

PageSums SumsOf(const std::string& name, std::int64_t first_page, std::string_view pages) {
  const std::uint32_t seed = Crc32(0, name) + static_cast<std::uint32_t>(first_page);
  PageSums sums(PagesIn(std::ssize(pages)));
  for (std::uint32_t i = 0; i < sums.size(); ++i)
    sums[i] = Crc32(seed + i, pages.substr(i * kPage, kPage));
  return sums;
}

bool WriteAll(const Descriptor& file, std::span<const std::byte> bytes) {
  for (ssize_t size = 0; !bytes.empty() && (size = write(*file, bytes.data(), bytes.size())) > 0;)
    bytes = bytes.subspan(size);
  return bytes.empty();
}

}  // namespace

std::int64_t RoomFor(std::int64_t size) { return PagesIn(size + PagesIn(size) * kSumSize) * kPage; }

std::int64_t SizeOfBlockIn(std::int64_t file_size) {
  const std::int64_t pages = (file_size + kPage + kSumSize - 1) / (kPage + kSumSize);
  return std::max<std::int64_t>(0, file_size - pages * kSumSize);
}

PageRange::PageRange(std::int64_t block_size, std::int64_t offset, std::int64_t length)
    : begin(offset / kPage * kPage),
      size(std::min(block_size, PagesIn(offset + length) * kPage) - begin),
      sums_begin(block_size + offset / kPage * kSumSize),
      sums_size(PagesIn(size) * kSumSize) {}

bool PageRange::Verify(const std::string& name, std::string_view pages,
                       std::string_view sums) const {
  const PageSums right = SumsOf(name, begin / kPage, pages);
  return sums ==
         std::string_view(reinterpret_cast<const char*>(right.data()), right.size() * kSumSize);
}

BlockFile OpenBlockFile(const Descriptor& folder, const std::string& name) {
  if (!folder) return {};
  // A fuse pod is privileged, and must not be led elsewhere by what it finds in a worker's folder.
  Descriptor file(openat(*folder, name.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
  struct stat status = {};
  if (!file || fstat(*file, &status) != 0) return {};
  return {std::move(file), SizeOfBlockIn(status.st_size)};
}

int WriteBlockFile(const Descriptor& folder, const std::string& name, std::string_view block) {
  const PageSums sums = SumsOf(name, 0, block);
  const std::string unfinished = name + kUnfinished;
  const Descriptor file(
      openat(*folder, unfinished.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!file) return errno;
  if (WriteAll(file, std::as_bytes(std::span(block))) &&
      WriteAll(file, std::as_bytes(std::span(sums))) &&
      renameat(*folder, unfinished.c_str(), *folder, name.c_str()) == 0) {
    return 0;
  }
  const int error = errno;
  unlinkat(*folder, unfinished.c_str(), 0);
  return error;
}

bool ReadBlockFile(const BlockFile& block, const std::string& name, std::int64_t offset,
                   std::span<char> into) {
  const auto& [file, block_size] = block;
  if (!file || offset + std::ssize(into) > block_size) return false;

  const PageRange range(block_size, offset, std::ssize(into));
  // The kernel asks for whole pages, which need no copy.
  std::string wider(range.size == std::ssize(into) ? 0 : range.size, '\0');
  char* const pages = wider.empty() ? into.data() : wider.data();
  std::string sums(range.sums_size, '\0');
  if (pread(*file, pages, range.size, range.begin) != range.size ||
      pread(*file, sums.data(), sums.size(), range.sums_begin) != range.sums_size ||
      !range.Verify(name, std::string_view(pages, range.size), sums)) {
    return false;
  }
  if (!wider.empty()) wider.copy(into.data(), into.size(), offset - range.begin);
  return true;
}

}  // namespace stowage::datasets
