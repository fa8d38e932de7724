#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <stop_token>
#include <string>

#include <stowage/result.h>
#include <stowage/time.h>

#include "datasets/agent/stream_server.h"

namespace stowage::datasets {

using Deadline = std::chrono::steady_clock::time_point;

inline Deadline Now() { return std::chrono::steady_clock::now(); }

/// When to give up waiting for a server.
struct Limits {
  Duration silence = std::chrono::seconds(15);  ///< The longest wait for the next byte.
  Deadline deadline = Deadline::max();
  std::stop_token stop;
};

/// An HTTP answer whose body is read at the caller's pace. Its connection is used again if it is
/// read to the end. Errors have the code `kUnavailable` or `kCancelled`. Not thread-safe.
class Download {
 public:
  /// Sends `request` to `base` ("https://host:port"), follows redirects, and waits for the head.
  static Result<std::unique_ptr<Download>> Start(const std::string& base,
                                                 const StreamRequest& request,
                                                 const Limits& limits);
  virtual ~Download() = default;

  virtual const ResponseHead& head() const = 0;
  /// The next `size` bytes, or fewer at the end of the body. One that is cut short is an error.
  virtual Result<std::string> Read(std::size_t size, const Limits& limits) = 0;
};

struct WholeResponse {
  ResponseHead head;
  std::string body;
};

/// Holds the body in memory, up to 1 GiB.
Result<WholeResponse> FetchWhole(const std::string& base, const StreamRequest& request,
                                 const Limits& limits);

}  // namespace stowage::datasets
