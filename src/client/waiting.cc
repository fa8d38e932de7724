#include "client/waiting.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <random>

namespace stowage::client {

bool SleepFor(Duration duration, const std::stop_token& stop) {
  std::mutex mutex;
  std::condition_variable_any never;
  std::unique_lock lock(mutex);
  never.wait_for(lock, stop, duration, [] { return false; });
  return !stop.stop_requested();
}

Duration Jitter(Duration duration, double spread) {
  thread_local std::minstd_rand random(std::random_device{}());
  const double factor = 1 + spread * std::uniform_real_distribution<>()(random);
  return std::chrono::duration_cast<Duration>(duration * factor);
}

Duration Backoff(Duration first, Duration limit, int earlier_failures) {
  Duration delay = first;
  for (int i = 0; i < std::min(earlier_failures, 64) && delay < limit; ++i) delay *= 2;
  return std::min(delay, limit);
}

}  // namespace stowage::client
