#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <map>
#include <memory>

#include <stowage/time.h>

#include "scheduler/host.h"

namespace stowage::scheduler {

using Clock = std::chrono::steady_clock;
using Instant = Clock::time_point;

inline double SecondsSince(Instant start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// The engine's thread: it runs posted tasks and timers, and between them a step of other work.
class Loop {
 public:
  /// When the next step is due, unless a task comes first.
  struct Rest {
    Instant until = Instant::max();
    bool undisturbed = false;  ///< Tasks wait too, and so cost one wake-up for many.
  };

  Loop();
  ~Loop();

  // From any thread.

  Poster poster() const;
  void Post(Task task) const;
  /// Waits while many tasks are queued, so that a long list cannot outrun the engine.
  void PostPatiently(Task task) const;
  /// Makes `Run` return. Tasks that are left, or posted later, are dropped.
  void Stop() const;
  Duration SinceLastTurn() const;

  // On the engine's thread.

  void Run(const std::function<Rest()>& step);
  void After(Duration delay, Task task);

 private:
  struct Mailbox;

  void RunDueTimers();

  const std::shared_ptr<Mailbox> mailbox_;
  std::multimap<Instant, Task> timers_;
  std::atomic<Instant> last_turn_ = Clock::now();
};

}  // namespace stowage::scheduler
