#pragma once

#include <functional>
#include <memory>
#include <thread>

#include <stowage/client.h>

#include "client/credentials.h"

namespace stowage::client {

using WriteGuard = std::shared_ptr<const std::function<bool()>>;

/// Runs requests side by side on one connection, from one thread. Thread-safe, and may be
/// destroyed from one of its own callbacks.
class Dispatcher {
 public:
  explicit Dispatcher(std::shared_ptr<Credentials> credentials);
  ~Dispatcher();

  void Submit(Request request, WriteGuard guard, Client::Callback done);
  bool OnOwnThread() const { return std::this_thread::get_id() == thread_.get_id(); }

 private:
  class Loop;
  std::shared_ptr<Loop> loop_;
  std::thread thread_;
};

}  // namespace stowage::client
