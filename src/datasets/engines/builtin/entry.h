#pragma once

// What is known of a dataset's files. A path is empty for the dataset's root, and else "/a/b".

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <stowage/result.h>

namespace stowage::datasets {

/// Files are downloaded, cached and spread over workers in blocks of this size.
inline constexpr std::int64_t kBlockSize = 4 << 20;

/// One state of a file at its origin. Bytes of two versions are never put together.
struct Version {
  std::int64_t size = 0;
  std::string tag;            ///< An ETag, or an inode with its times. May be empty.
  std::int64_t modified = 0;  ///< Seconds since 1970; 0 if the origin does not say.
  bool html = false;          ///< The origin calls it a web page.
  bool seekable = true;       ///< The origin offers ranges of it.
  bool executable = false;
  /// Differs once a mount is pointed elsewhere. Set by `OriginTree`; empty from a worker of 0.2.0.
  std::string origin;

  bool has_validator() const { return !tag.empty() || modified != 0; }
  /// Compares tags if both have one, and else times.
  bool SameAs(const Version& other) const;
  std::int64_t blocks() const { return (size + kBlockSize - 1) / kBlockSize; }
  std::int64_t SizeOfBlock(std::int64_t block) const;
};

struct Entry {
  std::string name;
  bool folder = false;
  std::optional<Version> version;  ///< Of a file. An HTTP listing gives none.
};

/// Sorted by name.
using Entries = std::vector<Entry>;

/// A folder's entries at one moment.
struct FolderState {
  std::uint64_t generation = 0;  ///< Differs after any change, and from worker to worker.
  Entries entries;
};

/// Sorts, and drops repeated names and those that no file can have. Of a file and a folder with one
/// name, as S3 allows, the folder stays.
Entries Sorted(Entries entries);
/// Null if there is none of this name.
Entry* FindEntry(Entries& entries, std::string_view name);

/// One version of one file.
struct File {
  File(std::string file_path, Version file_version);

  /// The name of a block's file in a cache: "<hash of path>-<hash of version>-<block>".
  std::string BlockName(std::int64_t block) const;
  /// Starts the block names of every version of this path.
  std::string_view path_prefix() const;

  std::string path;
  Version version;
  std::string prefix;  ///< Starts the block names of this version.
};

/// Whether an error says that the origin no longer has the version that was asked for.
inline bool MeansOutdated(const Error& error) {
  return error.code == ErrorCode::kConflict || error.code == ErrorCode::kNotFound;
}

/// 32 hexadecimal digits.
std::string HashOf(std::string_view text);

std::string_view ParentOf(std::string_view path);
std::string_view NameOf(std::string_view path);
/// Percent-encodes all but the slashes.
std::string EscapePath(std::string_view path);
std::string Unescape(std::string_view text);

/// A line for each entry. Not JSON, since names need not be UTF-8.
std::string EncodeEntries(const Entries& entries);
Result<Entries> DecodeEntries(std::string_view text);

}  // namespace stowage::datasets
