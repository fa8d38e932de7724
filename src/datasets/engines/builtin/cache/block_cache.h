#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <variant>

#include "datasets/engines/builtin/cache/block_store.h"
#include "datasets/engines/builtin/cache/downloader.h"
#include "datasets/engines/builtin/cache/flights.h"
#include "datasets/engines/builtin/wire.h"

namespace stowage::datasets {

/// Reads through a store. Borrows the store and the source; thread-safe.
class BlockCache {
 public:
  /// The block is not cached, and the admission did not allow a download.
  struct Declined {};
  /// The bytes asked for if they were cached, or else the download of their whole block. That is
  /// not valid while too many others are under way.
  using Answer = std::variant<Declined, std::string, Flight<std::string>>;

  BlockCache(BlockStore& store, Source& source, Limits limits)
      : store_(store), downloader_(source, std::move(limits)) {}

  /// Never waits for an origin. `offset` counts from the block's start.
  Answer Read(const File& file, std::int64_t block, std::int64_t offset, std::int64_t length,
              Admission admission);

  bool Holds(const File& file, std::int64_t block) { return store_.Touch(file.BlockName(block)); }

  /// To be called now and then.
  void Tidy() { downloads_.Tidy(); }

  /// For what was read straight from the store's files.
  void CountHit(std::int64_t bytes) { hit_bytes_ += bytes; }
  std::int64_t hit_bytes() const { return hit_bytes_; }
  std::int64_t miss_bytes() const { return miss_bytes_; }

 private:
  static constexpr std::int64_t kMostBytesUnderWay = 128 << 20;

  Result<std::string> Fill(const File& file, std::int64_t block);

  BlockStore& store_;
  Downloader downloader_;
  std::atomic<std::int64_t> hit_bytes_ = 0;
  std::atomic<std::int64_t> miss_bytes_ = 0;
  std::mutex admitting_;
  std::int64_t bytes_under_way_ = 0;
  /// A reader that was told to ask again must find its block, even if the store had no room for it.
  Flights<std::string> downloads_{Duration(kWaitingInterval) / 2};
};

}  // namespace stowage::datasets
