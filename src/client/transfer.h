#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include <stowage/client.h>

#include "client/credentials.h"

struct curl_slist;

namespace stowage::client {

struct MultiDeleter {
  void operator()(void* multi) const;
};

/// A libcurl multi handle, which owns the connections of the transfers added to it.
using MultiHandle = std::unique_ptr<void, MultiDeleter>;
MultiHandle NewMultiHandle();

inline Error WriteFenced() { return {ErrorCode::kCancelled, "this process may not write now"}; }

/// How one attempt at a request ended. A plain value.
struct Outcome {
  Result<std::string> result;
  std::optional<Duration> retry_after;
  /// The request went out, and then the connection failed other than by a timeout.
  bool broken = false;
};

/// A libcurl easy handle, set up once for a server and an identity and used for many requests.
/// Not thread-safe.
class Transfer {
 public:
  enum class Mode { kRequest, kStream };

  /// `config` must outlive the transfer.
  static Result<std::unique_ptr<Transfer>> Make(const Config& config, IdentityPtr identity,
                                                Mode mode);
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;
  ~Transfer();

  /// Starts `request`. It and `may_write` must stay as they are until `Finish` or `Abandon`.
  void Begin(void* multi, const Request& request, const std::function<bool()>* may_write = nullptr);
  /// Takes the result code that libcurl reported.
  Outcome Finish(int code);
  void Abandon();

  /// In place of `Begin`: only connects, for `curl_easy_send` and `curl_easy_recv`. Returns the
  /// request line and the headers of a GET of `path`, to which the caller adds its own.
  Result<std::string> Connect(const std::string& path);

  void* handle() const { return easy_; }
  const IdentityPtr& identity() const { return identity_; }
  /// The body so far. A stream's reader empties it.
  std::string& received() { return received_; }
  /// 0 until the server answers.
  int status() const;
  bool used_http1() const;

 private:
  Transfer(const Config& config, IdentityPtr identity, Mode mode);
  Result<> SetRoute();
  void SetTls();
  void SetHeaders(const Request& request);
  Outcome Broken(int code) const;
  static std::size_t OnHeader(char* data, std::size_t, std::size_t size, void*);
  static std::size_t OnBody(char* data, std::size_t, std::size_t size, void* self);
  static int OnSend(void* self, char*, char*, int, int);

  const Config& config_;
  const IdentityPtr identity_;
  const Mode mode_;
  void* const easy_;
  void* multi_ = nullptr;
  curl_slist* headers_ = nullptr;
  curl_slist* route_ = nullptr;
  std::string header_types_;  // The Content-Type and Accept that `headers_` holds.
  std::string base_url_;
  std::string received_;
  std::array<char, 256> error_{};
  const std::function<bool()>* may_write_ = nullptr;
  bool is_read_ = true;
  bool fenced_ = false;
  int sends_ = 0;
};

/// Decides, attempt by attempt, whether one request is tried again. Not thread-safe.
class Retries {
 public:
  /// The wait before the next attempt, or nothing if `outcome` is final.
  std::optional<Duration> After(const Outcome& outcome, const Request& request,
                                Credentials& credentials, const IdentityPtr& identity);
  /// Makes a final error admit that an earlier attempt at a write may have succeeded.
  Error Final(Error error) const;

 private:
  int retries_ = 0;
  bool renewed_ = false;
  bool may_have_written_ = false;
};

}  // namespace stowage::client
