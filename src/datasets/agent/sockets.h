#pragma once

#include <string>

#include <stowage/result.h>
#include <stowage/time.h>

#include "datasets/agent/descriptor.h"

namespace stowage::datasets {

struct Listener {
  Descriptor socket;
  std::string address;  ///< "127.0.0.1:port".
  int port = 0;
};

/// Port 0 picks one that is free.
Result<Listener> Listen(const std::string& ip, int port);

/// A TCP connection that sends without delay, with `LimitWaits`.
Result<Descriptor> Connect(const std::string& ip, int port, Duration patience);

/// For each call that connects, sends or receives.
void LimitWaits(const Descriptor& socket, Duration patience);

}  // namespace stowage::datasets
