#include "runtime/signals.h"

#include <cerrno>
#include <csignal>
#include <thread>

#include <semaphore.h>

namespace stowage::runtime {
namespace {

sem_t signal_arrived;

void OnSignal(int) {
  std::signal(SIGINT, SIG_DFL);
  std::signal(SIGTERM, SIG_DFL);
  sem_post(&signal_arrived);
}

}  // namespace

std::stop_token StopOnSignal() {
  static const std::stop_token token = [] {
    std::stop_source source;
    sem_init(&signal_arrived, 0, 0);
    // Stopping runs callbacks, which a signal handler may not.
    std::thread([source]() mutable {
      while (sem_wait(&signal_arrived) != 0 && errno == EINTR) {
      }
      source.request_stop();
    }).detach();
    std::signal(SIGINT, &OnSignal);
    std::signal(SIGTERM, &OnSignal);
    return source.get_token();
  }();
  return token;
}

}  // namespace stowage::runtime
