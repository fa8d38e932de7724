#include "datasets/engines/builtin/cache/block_store.h"

#include <algorithm>
#include <utility>

#include <fcntl.h>
#include <sys/statvfs.h>

#include <stowage/log.h>

namespace stowage::datasets {
namespace {

constexpr const char* kCatalogFile = "catalog";

}  // namespace

Result<std::unique_ptr<BlockStore>> BlockStore::Open(const std::filesystem::path& folder,
                                                     std::int64_t capacity) try {
  auto store = std::make_unique<BlockStore>();
  store->capacity_ = capacity;
  store->folder_ = Descriptor(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!store->folder_) return SystemFailure("open " + folder.string());
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    if (file.path().extension() == kUnfinished) {
      std::filesystem::remove(file);
      continue;
    }
    const std::int64_t size = SizeOfBlockIn(static_cast<std::int64_t>(file.file_size()));
    if (file.path().filename() == kCatalogFile) {
      store->catalog_size_ = size;
      store->room_taken_ += RoomFor(size);
    } else {
      store->Add({file.path().filename(), size});
    }
  }
  store->EvictDownTo(capacity);
  return store;
} catch (const std::filesystem::filesystem_error& error) {
  return Failure(error.what());
}

std::int64_t BlockStore::bytes() const {
  const std::lock_guard lock(mutex_);
  return bytes_;
}

std::int64_t BlockStore::spare_room() const {
  struct statvfs disk = {};
  // A tmpfs without a size reports no blocks at all.
  const bool bounded = fstatvfs(*folder_, &disk) == 0 && disk.f_blocks > 0;
  const std::lock_guard lock(mutex_);
  return std::min(capacity_ - room_taken_,
                  bounded ? static_cast<std::int64_t>(disk.f_bavail * disk.f_frsize) : capacity_) -
         room_promised_;
}

void BlockStore::Promise(std::int64_t room) {
  const std::lock_guard lock(mutex_);
  room_promised_ += room;
}

bool BlockStore::Touch(std::string_view name) {
  const std::lock_guard lock(mutex_);
  const auto found = by_name_.find(name);
  if (found == by_name_.end()) return false;
  by_use_.splice(by_use_.end(), by_use_, found->second);
  return true;
}

std::optional<std::string> BlockStore::Read(const std::string& name, std::int64_t offset,
                                            std::int64_t length) {
  if (!Touch(name)) return std::nullopt;
  std::string bytes(length, '\0');
  if (ReadBlockFile(OpenBlockFile(folder_, name), name, offset, bytes)) return bytes;
  const std::lock_guard lock(mutex_);
  if (const auto lost = by_name_.find(name); lost != by_name_.end()) {
    LogWarning("Dropping a damaged block", {{"block", name}});
    Remove(lost->second);
  }
  return std::nullopt;
}

void BlockStore::Put(const std::string& name, std::string_view block, std::int64_t promised) {
  std::unique_lock lock(mutex_);
  room_promised_ -= promised;
  if (!by_name_.contains(name) && Write(name, block, lock) && !by_name_.contains(name))
    Add({name, std::ssize(block)});
}

bool BlockStore::PutCatalog(std::string_view text) {
  std::unique_lock lock(mutex_);
  if (std::ssize(text) > capacity_ / 4 || !Write(kCatalogFile, text, lock)) return false;
  room_taken_ += RoomFor(std::ssize(text)) - RoomFor(catalog_size_);
  catalog_size_ = std::ssize(text);
  return true;
}

std::string BlockStore::ReadCatalog() const {
  const std::lock_guard lock(mutex_);
  std::string text(catalog_size_, '\0');
  return ReadBlockFile(OpenBlockFile(folder_, kCatalogFile), kCatalogFile, 0, text) ? text : "";
}

bool BlockStore::Write(const std::string& name, std::string_view bytes,
                       std::unique_lock<std::mutex>& lock) {
  const std::int64_t room = RoomFor(std::ssize(bytes));
  if (room + RoomFor(catalog_size_) > capacity_ || !EvictDownTo(capacity_ - room)) return false;
  room_taken_ += room;
  int error = 0;
  while (true) {
    lock.unlock();
    error = WriteBlockFile(folder_, name, bytes);
    lock.lock();
    if ((error != ENOSPC && error != EDQUOT) || by_use_.empty()) break;
    // The file system is full before the store is.
    EvictDownTo(room_taken_ - room);
  }
  room_taken_ -= room;
  if (error != 0 && error != EEXIST && error != ENOSPC)
    LogWarning("Cannot cache a block", {{"error", std::system_category().message(error)}});
  return error == 0;
}

void BlockStore::Drop(std::string_view prefix, std::optional<std::string_view> spared) {
  const std::lock_guard lock(mutex_);
  auto next = by_name_.lower_bound(prefix);
  while (next != by_name_.end() && next->first.starts_with(prefix)) {
    if (spared && next->first.starts_with(*spared)) {
      next = by_name_.lower_bound(std::string(*spared) + "~");  // Sorts after any block's number.
    } else {
      Remove((next++)->second);
    }
  }
}

void BlockStore::Add(Block block) {
  bytes_ += block.size;
  room_taken_ += RoomFor(block.size);
  const auto added = by_use_.insert(by_use_.end(), std::move(block));
  by_name_.emplace(added->name, added);
}

void BlockStore::Remove(Blocks::iterator block) {
  unlinkat(*folder_, block->name.c_str(), 0);
  bytes_ -= block->size;
  room_taken_ -= RoomFor(block->size);
  by_name_.erase(block->name);
  by_use_.erase(block);
}

bool BlockStore::EvictDownTo(std::int64_t room) {
  while (room_taken_ > room && !by_use_.empty()) Remove(by_use_.begin());
  return room_taken_ <= room;
}

}  // namespace stowage::datasets
