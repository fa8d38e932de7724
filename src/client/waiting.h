#pragma once

#include <stop_token>

#include <stowage/time.h>

namespace stowage::client {

/// Returns false, early, if `stop` is requested.
bool SleepFor(Duration duration, const std::stop_token& stop);

/// Between one and `1 + spread` times `duration`, so that many clients do not act in step.
Duration Jitter(Duration duration, double spread);

/// `first`, doubled for each earlier failure, and at most `limit`.
Duration Backoff(Duration first, Duration limit, int earlier_failures);

}  // namespace stowage::client
