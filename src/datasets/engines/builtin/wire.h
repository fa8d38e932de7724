#pragma once

// What fuse pods and loaders ask of a worker. A fuse pod outlives upgrades of the workers, so later
// releases must keep answering all of this.
//
// Each request is a POST whose body is one entry, named by its whole path.
//
//   kListRoute   The folder's entries and their generation; 204 if that is the one asked with.
//   kStatRoute   The entry. If the request has a version, that is the one which is in doubt.
//   kReadRoute   A range in a block of that version, or the whole block if it was just downloaded;
//                204 if it is not cached and may not be downloaded.
//   kLoadRoute   The same, with kKeptBody in place of the bytes if the cache has kept the block.
//
// kRefreshRoute has no body, and makes the worker list its origins anew.
//
// While it waits for an origin, a worker answers 202 every second and is asked again. So a worker
// that is silent for longer is lost, not busy. Any other status is an error, with its cause as the
// body.
//
// Cached pages have a second port, since an HTTP exchange costs several times a small read. There a
// connection carries one `PageRequest` at a time. The answer is kNoPages, or else kPagesFollow with
// the sums and then the pages of the `PageRange`, as the block's file has them. The reader checks
// them, and turns to kReadRoute after any failure.

#include <array>
#include <bit>
#include <chrono>
#include <cstdint>
#include <utility>

#include <stowage/result.h>

namespace stowage::datasets {

inline constexpr const char* kListRoute = "/cache/list";
inline constexpr const char* kStatRoute = "/cache/stat";
inline constexpr const char* kReadRoute = "/cache/read";
inline constexpr const char* kLoadRoute = "/cache/load";
inline constexpr const char* kRefreshRoute = "/cache/refresh";

/// In every answer. A 404 without it comes from a pod that has taken over a worker's address.
inline constexpr const char* kCacheHeader = "stowage-cache";
/// In every answer, since 0.3.0.
inline constexpr const char* kPagePortHeader = "stowage-page-port";
inline constexpr const char* kGenerationHeader = "stowage-generation";
inline constexpr const char* kOffsetHeader = "stowage-offset";  ///< From the file's start.
inline constexpr const char* kLengthHeader = "stowage-length";
/// From a reader that has no room for a whole block.
inline constexpr const char* kOnlyRangeHeader = "stowage-only-range";
inline constexpr const char* kAdmissionHeader = "stowage-admission";

inline constexpr const char* kKeptBody = "kept";

/// Whether a worker may download a block that it lacks.
enum class Admission { kNever = 0, kIfRoom = 1, kAlways = 2 };

inline constexpr int kNothingStatus = 204;
inline constexpr int kWaitingStatus = 202;
inline constexpr std::chrono::seconds kWaitingInterval(1);

/// Every other error is 502.
inline constexpr std::array<std::pair<ErrorCode, int>, 4> kErrorStatuses = {
    {{ErrorCode::kForbidden, 403},
     {ErrorCode::kNotFound, 404},
     {ErrorCode::kConflict, 409},
     {ErrorCode::kCancelled, 503}}};

struct PageRequest {
  std::array<char, 32> secret{};  ///< `HashOf` the password.
  std::array<char, 96> block{};   ///< Its name, and then zeros.
  std::uint32_t block_size = 0;
  std::uint32_t offset = 0;  ///< From the block's start.
  std::uint32_t length = 0;
};
static_assert(sizeof(PageRequest) == 140 && std::endian::native == std::endian::little);

inline constexpr char kNoPages = 'n';
inline constexpr char kPagesFollow = 'p';

}  // namespace stowage::datasets
