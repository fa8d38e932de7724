#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <string_view>

#include <stowage/client.h>

#include "client/credentials.h"
#include "client/transfer.h"

namespace stowage::client {

/// Runs each stream on its caller's thread and on a connection that no other is using: the
/// server ends a watch that shares a connection with busy requests. Thread-safe.
class Streamer {
 public:
  using Consumer = std::function<Result<>(std::string_view)>;

  explicit Streamer(std::shared_ptr<Credentials> credentials)
      : credentials_(std::move(credentials)) {}

  Result<> Run(const Request& request, const Consumer& consume);

 private:
  MultiHandle Borrow();
  void Return(MultiHandle multi);

  const std::shared_ptr<Credentials> credentials_;
  std::mutex mutex_;
  // The connection of the last stream that ended well, for the next page or the resumed watch.
  MultiHandle spare_;
  std::chrono::steady_clock::time_point spare_since_;
};

}  // namespace stowage::client
