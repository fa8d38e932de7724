#include "datasets/engines/builtin/cache/local_access.h"

#include <filesystem>
#include <utility>
#include <vector>

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fcntl.h>
#include <fmt/format.h>

#include "datasets/agent/password.h"

namespace stowage::datasets {
namespace {

/// The answer to a visit is one packet of lines: the bytes read, and the names of blocks. One that
/// was found damaged has the offset and length after its name.
constexpr std::size_t kMostBlocksInVisit = 2000;

}  // namespace

void VisitFusePod(const std::string& socket_path, const std::string& password, BlockStore& store,
                  BlockCache& cache) {
  const std::vector<std::string> lines = absl::StrSplit(
      Exchange(socket_path, password, *store.folder(), std::chrono::seconds(1)).text, '\n');
  std::int64_t bytes = 0;
  if (!absl::SimpleAtoi(lines[0], &bytes)) return;
  cache.CountHit(bytes);
  for (const std::string& line : std::span(lines).subspan(1)) {
    const std::vector<std::string> words = absl::StrSplit(line, ' ');
    std::uint32_t offset = 0;
    std::uint32_t length = 0;
    if (words.size() == 3 && absl::SimpleAtoi(words[1], &offset) &&
        absl::SimpleAtoi(words[2], &length) && length <= kBlockSize) {
      store.Read(words[0], offset, length);  // Drops it.
    } else {
      store.Touch(line);
    }
  }
}

Result<> LocalBlocks::Listen(const std::string& socket_path, const std::string& password) {
  std::error_code error;
  std::filesystem::create_directory(std::filesystem::path(socket_path).parent_path(), error);
  server_ = STOWAGE_TRY(PacketServer::Start(socket_path, [this, password](Packet visit) {
    if (!IsSameSecret(visit.text, password)) return PacketServer::Answer();
    const std::lock_guard lock(mutex_);
    folder_ = std::make_shared<Descriptor>(std::move(visit.descriptor));
    visited_ = Now();
    if (!damaged_.empty()) blocks_read_.insert(std::exchange(damaged_, {}));
    return PacketServer::Answer{fmt::format("{}\n{}", std::exchange(bytes_read_, 0),
                                            fmt::join(std::exchange(blocks_read_, {}), "\n"))};
  }));
  return {};
}

void LocalBlocks::Tidy() {
  const std::lock_guard lock(mutex_);
  if (Now() > visited_ + std::chrono::seconds(3)) folder_ = std::make_shared<Descriptor>();
}

std::shared_ptr<const Descriptor> LocalBlocks::folder() const {
  const std::lock_guard lock(mutex_);
  return folder_;
}

bool LocalBlocks::Has(const std::string& name) const {
  return faccessat(**folder(), name.c_str(), F_OK, 0) == 0;
}

bool LocalBlocks::Read(const std::string& name, std::int64_t offset, std::span<char> into) {
  const BlockFile block = OpenBlockFile(*folder(), name);
  if (!block.file) return false;
  const bool sound = ReadBlockFile(block, name, offset, into);
  const std::lock_guard lock(mutex_);
  if (!sound) {
    // The read may be served by another worker, and then this one would never know.
    damaged_ = fmt::format("{} {} {}", name, offset, into.size());
    return false;
  }
  bytes_read_ += std::ssize(into);
  if (blocks_read_.size() < kMostBlocksInVisit) blocks_read_.insert(name);
  return true;
}

}  // namespace stowage::datasets
