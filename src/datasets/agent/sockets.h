#pragma once

#include <string>

#include <stowage/result.h>
#include <stowage/time.h>

#include "datasets/agent/descriptor.h"

namespace stowage::datasets {

struct Listener {
  Descriptor socket;
  std::string address;  ///< "127.0.0.1:port".
};

/// At a port that is free.
Result<Listener> ListenOnLoopback();

/// For each call that connects, sends or receives.
void LimitWaits(const Descriptor& socket, Duration patience);

}  // namespace stowage::datasets
