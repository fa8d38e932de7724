#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <stop_token>
#include <thread>
#include <vector>

#include "scheduler/host.h"

namespace stowage::scheduler {

/// Threads for work that blocks, started as they are needed. Destruction stops the jobs' token,
/// waits for those that run and drops the rest. Thread-safe.
class Workers {
 public:
  /// Returns what to do with its result on the engine's thread, if anything.
  using Job = std::function<Task(const std::stop_token&)>;

  Workers(Poster post, std::size_t max_threads)
      : post_(std::move(post)), max_threads_(max_threads) {}
  ~Workers();

  void Submit(Job job);

 private:
  void Work(const std::stop_token& stop);

  const Poster post_;
  const std::size_t max_threads_;
  std::mutex mutex_;
  std::condition_variable_any submitted_;
  std::deque<Job> jobs_;
  std::size_t idle_ = 0;
  std::vector<std::jthread> threads_;
};

}  // namespace stowage::scheduler
