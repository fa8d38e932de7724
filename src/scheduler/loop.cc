#include "scheduler/loop.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace stowage::scheduler {

struct Loop::Mailbox {
  static constexpr std::size_t kPatientLimit = 1024;

  std::mutex mutex;
  std::condition_variable filled;
  std::condition_variable emptied;
  std::vector<Task> tasks;
  bool stopped = false;

  void Add(Task task, bool patient) {
    std::unique_lock lock(mutex);
    if (patient) emptied.wait(lock, [&] { return stopped || tasks.size() < kPatientLimit; });
    if (stopped) return;
    tasks.push_back(std::move(task));
    const bool first = tasks.size() == 1;
    lock.unlock();
    if (first) filled.notify_one();
  }

  bool Take(Instant until, std::vector<Task>& taken) {
    std::unique_lock lock(mutex);
    if (tasks.empty() && until > Clock::now()) {
      filled.wait_until(lock, until, [&] { return stopped || !tasks.empty(); });
    }
    taken.swap(tasks);
    emptied.notify_all();
    return !stopped;
  }
};

Loop::Loop() : mailbox_(std::make_shared<Mailbox>()) {}

Loop::~Loop() {
  Stop();
  // A task may hold a Poster, and so the mailbox.
  std::vector<Task> left;
  mailbox_->Take(Clock::now(), left);
}

Poster Loop::poster() const {
  return [mailbox = mailbox_](Task task) { mailbox->Add(std::move(task), false); };
}

void Loop::Post(Task task) const { mailbox_->Add(std::move(task), false); }

void Loop::PostPatiently(Task task) const { mailbox_->Add(std::move(task), true); }

void Loop::Stop() const {
  const std::scoped_lock lock(mailbox_->mutex);
  mailbox_->stopped = true;
  mailbox_->filled.notify_all();
  mailbox_->emptied.notify_all();
}

Duration Loop::SinceLastTurn() const {
  return std::chrono::duration_cast<Duration>(Clock::now() - last_turn_.load());
}

void Loop::Run(const std::function<Rest()>& step) {
  constexpr std::chrono::seconds kLongestRest(10);
  std::vector<Task> tasks;
  Instant until = Clock::now();
  while (mailbox_->Take(until, tasks)) {
    for (const Task& task : tasks) task();
    tasks.clear();
    RunDueTimers();
    const Rest rest = step();
    last_turn_ = Clock::now();
    until = std::min(rest.until, last_turn_.load() + kLongestRest);
    if (!timers_.empty()) until = std::min(until, timers_.begin()->first);
    if (rest.undisturbed) std::this_thread::sleep_until(until);
  }
}

void Loop::After(Duration delay, Task task) {
  constexpr Duration kLongestDelay = std::chrono::years(1);
  timers_.emplace(Clock::now() + std::min(delay, kLongestDelay), std::move(task));
}

void Loop::RunDueTimers() {
  const Instant now = Clock::now();
  while (!timers_.empty() && timers_.begin()->first <= now) {
    timers_.extract(timers_.begin()).mapped()();
  }
}

}  // namespace stowage::scheduler
