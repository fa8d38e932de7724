#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include <stowage/result.h>
#include <stowage/time.h>

namespace stowage::datasets {

using Deadline = std::chrono::steady_clock::time_point;

inline Deadline Now() { return std::chrono::steady_clock::now(); }

/// By lower-case name.
using Headers = std::map<std::string, std::string>;

/// Empty if there is none.
std::string HeaderOf(const Headers& headers, const std::string& name);

/// Which servers a request may reach.
struct Reach {
  bool origins_only = false;  ///< Those that address_rule.h allows.
  std::string authorities;    ///< In PEM; by default, the public ones.
  std::string source;         ///< The IP address to connect from; by default, the kernel chooses.
};

struct FetchRequest {
  std::string method = "GET";
  std::string target;  ///< A path with its query, still escaped.
  Headers headers;
  std::string body;
  Reach reach;
};

struct ResponseHead {
  int status = 200;
  Headers headers;
  std::optional<std::int64_t> length;
  std::string url;  ///< That gave this answer, after any redirects.
};

/// When to give up waiting for a server.
struct Limits {
  Duration silence = std::chrono::seconds(15);  ///< The longest wait for the next byte.
  Deadline deadline = Deadline::max();
  std::stop_token stop;
};

/// Bytes that are read at the caller's pace. Not thread-safe.
class Body {
 public:
  virtual ~Body() = default;

  /// The next `size` bytes, or fewer at the end. A body that is cut short is an error.
  virtual Result<std::string> Read(std::size_t size, const Limits& limits) = 0;
};

/// An HTTP answer. Its connection is used again if it is read to the end. Errors have the code
/// `kUnavailable`, `kCancelled`, or `kInvalid` for a server out of reach.
class Download : public Body {
 public:
  /// Sends `request` to `base` ("https://host:port"), follows redirects, and waits for the head.
  /// Of its headers, only the range goes to another server.
  static Result<std::unique_ptr<Download>> Start(const std::string& base,
                                                 const FetchRequest& request, const Limits& limits);

  virtual const ResponseHead& head() const = 0;
};

/// Where `link` leads from `url`, without a fragment. Empty if it is no URL.
std::string ResolveUrl(const std::string& url, const std::string& link);
/// "https://host:port" of a URL.
std::string BaseOf(const std::string& url);

struct Server {
  std::string host;  ///< In lower case, and without brackets.
  std::string port;
};
/// A URL without a scheme counts as one of HTTPS.
Result<Server> ServerOf(const std::string& url);

struct WholeResponse {
  ResponseHead head;
  std::string body;
};

/// Holds the body in memory, up to 256 MiB.
Result<WholeResponse> FetchWhole(const std::string& base, const FetchRequest& request,
                                 const Limits& limits);

}  // namespace stowage::datasets
