#pragma once

#include <memory>

#include "client/credentials.h"
#include "client/dispatcher.h"
#include "client/streamer.h"

namespace stowage::client {

/// What the copies of a `Client` share. Thread-safe.
struct Session {
  explicit Session(const std::shared_ptr<Credentials>& shared)
      : credentials(shared), streamer(shared), dispatcher(shared) {}

  const std::shared_ptr<Credentials> credentials;
  Streamer streamer;
  Dispatcher dispatcher;
};

}  // namespace stowage::client
