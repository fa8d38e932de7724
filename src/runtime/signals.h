#pragma once

#include <stop_token>

namespace stowage::runtime {

/// A token that the first SIGINT or SIGTERM stops. A second signal ends the process at once.
/// May be called at any time, from any thread.
std::stop_token StopOnSignal();

}  // namespace stowage::runtime
