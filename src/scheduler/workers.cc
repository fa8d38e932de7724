#include "scheduler/workers.h"

#include <utility>

namespace stowage::scheduler {

Workers::~Workers() {
  for (std::jthread& thread : threads_) thread.request_stop();
}

void Workers::Submit(Job job) {
  const std::scoped_lock lock(mutex_);
  jobs_.push_back(std::move(job));
  if (jobs_.size() > idle_ && threads_.size() < max_threads_) {
    threads_.emplace_back([this](const std::stop_token& stop) { Work(stop); });
  }
  submitted_.notify_one();
}

void Workers::Work(const std::stop_token& stop) {
  while (true) {
    std::unique_lock lock(mutex_);
    ++idle_;
    submitted_.wait(lock, stop, [&] { return !jobs_.empty(); });
    --idle_;
    if (stop.stop_requested()) return;
    const Job job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    if (Task then = job(stop)) post_(std::move(then));
  }
}

}  // namespace stowage::scheduler
