#include "scheduler/loop.h"

#include <algorithm>
#include <cassert>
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

Loop::Loop(std::function<Instant()> now)
    : now_(std::move(now)), mailbox_(std::make_shared<Mailbox>()) {}

Loop::~Loop() {
  Stop();
  // A task may hold a Poster, and so the mailbox.
  std::vector<Task> left;
  mailbox_->Take(Instant::min(), left);
}

Poster Loop::poster() const {
  return [mailbox = mailbox_](Task task) { mailbox->Add(std::move(task), false); };
}

void Loop::Post(Task task) const { mailbox_->Add(std::move(task), false); }

void Loop::PostPatiently(Task task) const {
  assert(!RunsHere() && "it would wait for itself");
  mailbox_->Add(std::move(task), true);
}

void Loop::Stop() const {
  const std::scoped_lock lock(mailbox_->mutex);
  mailbox_->stopped = true;
  mailbox_->filled.notify_all();
  mailbox_->emptied.notify_all();
}

Duration Loop::SinceLastTurn() const {
  return std::chrono::duration_cast<Duration>(Now() - last_turn_.load());
}

void Loop::Run(const std::function<Rest()>& step) {
  constexpr std::chrono::seconds kLongestRest(10);
  std::vector<Task> tasks;
  thread_ = std::this_thread::get_id();
  Instant until = Now();
  while (mailbox_->Take(until, tasks)) {
    for (const Task& task : tasks) task();
    tasks.clear();
    RunDueTimers();
    const Rest rest = step();
    last_turn_ = Now();
    until = std::min(rest.until, last_turn_.load() + kLongestRest);
    if (!timers_.empty()) until = std::min(until, timers_.begin()->first);
    if (rest.undisturbed) std::this_thread::sleep_until(until);
  }
  thread_ = std::thread::id();
}

void Loop::RunUntilIdle() {
  assert(!RunsElsewhere());
  std::vector<Task> tasks;
  while (mailbox_->Take(Instant::min(), tasks) && (!tasks.empty() || RunDueTimers())) {
    for (const Task& task : tasks) task();
    tasks.clear();
  }
}

void Loop::After(Duration delay, Task task) {
  constexpr Duration kLongestDelay = std::chrono::years(1);
  assert(!RunsElsewhere());
  timers_.emplace(Now() + std::min(delay, kLongestDelay), std::move(task));
}

bool Loop::RunDueTimers() {
  const Instant now = Now();
  bool any = false;
  for (; !timers_.empty() && timers_.begin()->first <= now; any = true) {
    timers_.extract(timers_.begin()).mapped()();
  }
  return any;
}

}  // namespace stowage::scheduler
