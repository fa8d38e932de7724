#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include <stowage/result.h>

namespace stowage::datasets {

/// By lower-case name. Those that describe one connection, and the length, are never among them.
using Headers = std::map<std::string, std::string>;

bool IsEndToEndHeader(std::string_view lower_case_name);
/// Empty if there is none.
std::string HeaderOf(const Headers& headers, const std::string& name);

/// A plain value.
struct StreamRequest {
  std::string method = "GET";
  std::string target;  ///< A path with its query, still escaped.
  Headers headers;
  std::string body;
};

/// A plain value.
struct ResponseHead {
  int status = 200;
  Headers headers;
  std::optional<std::int64_t> length;
};

/// An answer that is written in pieces. One that is not finished breaks the connection, so the
/// reader cannot take a part for the whole. Borrowed by the handler; not thread-safe.
class Reply {
 public:
  virtual ~Reply() = default;

  /// These two return false once the reader has gone.
  virtual bool Begin(const ResponseHead& head) = 0;
  virtual bool Write(std::string_view piece) = 0;
  virtual void Finish() = 0;
  virtual bool begun() const = 0;

  /// A whole answer. Does nothing if another has begun.
  void Send(int status, std::string_view body, Headers headers = {});
};

/// Serves HTTP/1.1 until destruction, with a thread for each connection.
/// Unlike `runtime::HttpServer` it streams bodies, which here are whole files.
class StreamServer {
 public:
  /// May block, but must return soon after `stop`.
  using Handler = std::function<void(const StreamRequest&, Reply&, const std::stop_token& stop)>;

  /// Port 0 picks a free one.
  static Result<std::unique_ptr<StreamServer>> Start(Handler handler,
                                                     const std::string& address = "127.0.0.1",
                                                     int port = 0);
  virtual ~StreamServer() = default;

  /// "http://address:port".
  virtual std::string url() const = 0;
};

}  // namespace stowage::datasets
