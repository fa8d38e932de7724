#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <thread>

#include <stowage/time.h>

#include "scheduler/host.h"

namespace stowage::scheduler {

using Clock = std::chrono::steady_clock;
using Instant = Clock::time_point;

/// The engine's thread: it runs posted tasks and timers, and between them a step of other work.
class Loop {
 public:
  /// When the next step is due, unless a task comes first.
  struct Rest {
    Instant until = Instant::max();
    bool undisturbed = false;  ///< Tasks wait too, and so cost one wake-up for many.
  };

  /// `now` is the only clock that the scheduler reads. `Run` needs the real one.
  explicit Loop(std::function<Instant()> now = Clock::now);
  ~Loop();

  // From any thread.

  Instant Now() const { return now_(); }
  /// Whether `Run` is under way on a thread other than the caller's, or on the caller's.
  bool RunsElsewhere() const { return thread_ != std::thread::id() && !RunsHere(); }
  bool RunsHere() const { return thread_ == std::this_thread::get_id(); }
  Poster poster() const;
  void Post(Task task) const;
  /// Waits while many tasks are queued, so that a long list cannot outrun the engine.
  void PostPatiently(Task task) const;
  /// Makes `Run` return. Tasks that are left, or posted later, are dropped.
  void Stop() const;
  Duration SinceLastTurn() const;

  // On the engine's thread.

  void Run(const std::function<Rest()>& step);
  /// Runs the tasks that are posted and the timers that are due, until there are none.
  void RunUntilIdle();
  void After(Duration delay, Task task);

 private:
  struct Mailbox;

  /// Returns whether there were any.
  bool RunDueTimers();

  const std::function<Instant()> now_;
  const std::shared_ptr<Mailbox> mailbox_;
  std::multimap<Instant, Task> timers_;
  std::atomic<Instant> last_turn_ = Now();
  std::atomic<std::thread::id> thread_;
};

}  // namespace stowage::scheduler
