#pragma once

// A block's file holds its bytes, and then a CRC-32 of each page. The sums also cover the file's
// name and the page's place, so a reader checks only the pages that it takes.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "datasets/agent/descriptor.h"

namespace stowage::datasets {

/// Ends the name of a file that is still being written.
inline constexpr const char* kUnfinished = ".part";

/// What a block of this size takes: whole pages, as the file system spends them.
std::int64_t RoomFor(std::int64_t size);
std::int64_t SizeOfBlockIn(std::int64_t file_size);

/// Where a block's file has the whole pages that hold a range, and their sums.
struct PageRange {
  PageRange(std::int64_t block_size, std::int64_t offset, std::int64_t length);

  /// Whether `pages` and `sums` are those of this range in the block of this name.
  bool Verify(const std::string& name, std::string_view pages, std::string_view sums) const;

  std::int64_t begin;
  std::int64_t size;
  std::int64_t sums_begin;
  std::int64_t sums_size;
};

struct BlockFile {
  Descriptor file{-1};  ///< None if the block is not there.
  std::int64_t block_size = 0;
};

BlockFile OpenBlockFile(const Descriptor& folder, const std::string& name);
/// The file appears whole or not at all. Returns 0 or an errno.
int WriteBlockFile(const Descriptor& folder, const std::string& name, std::string_view block);
/// Fills `into` from `offset`. Returns false if the block is not there, or is damaged in that
/// range.
bool ReadBlockFile(const BlockFile& block, const std::string& name, std::int64_t offset,
                   std::span<char> into);

}  // namespace stowage::datasets
