#include "runtime/watcher.h"

#include <utility>

#include <stowage/log.h>

#include "client/waiting.h"
#include "client/watch.h"

namespace stowage::runtime {

Watcher::Watcher(Client client, client::ListQuery query, WatchHandlers handlers, WatchTiming timing)
    : client_(std::move(client)),
      query_(std::move(query)),
      handlers_(std::move(handlers)),
      timing_(timing),
      contact_(std::chrono::steady_clock::now()),
      thread_([this](const std::stop_token& stop) { Run(stop); }) {}

Duration Watcher::SinceContact() const {
  return std::chrono::duration_cast<Duration>(std::chrono::steady_clock::now() - contact_.load());
}

void Watcher::Run(const std::stop_token& stop) {
  int failures = 0;
  while (!stop.stop_requested()) {
    const bool listing = resource_version_.empty();
    const std::string before = resource_version_;
    const auto started = std::chrono::steady_clock::now();
    const Result<> outcome = listing ? Relist(stop) : Watch(stop);
    if (stop.stop_requested()) return;
    if (listing && outcome) continue;

    // Only a watch that worked resets the backoff, or one that always fails would relist hotly.
    const bool lasted = std::chrono::steady_clock::now() - started >= timing_.watch_length / 2;
    const bool advanced = !resource_version_.empty() && resource_version_ != before;
    if (!listing && (advanced || lasted)) {
      failures = 0;
      if (outcome) continue;
    }
    if (!outcome) Report(outcome.error());
    const Duration pause = client::Backoff(timing_.first_backoff, timing_.max_backoff, failures++);
    client::SleepFor(client::Jitter(pause / 2, 1), stop);
  }
}

Result<> Watcher::Relist(const std::stop_token& stop) {
  // The consumer hears of a list only once the server has granted it.
  bool begun = false;
  const auto begin = [&] {
    if (!std::exchange(begun, true) && handlers_.on_list_begin) handlers_.on_list_begin();
  };
  const auto on_item = [&](std::string_view object) {
    begin();
    if (handlers_.on_object) handlers_.on_object(Change::kListed, object);
  };
  std::string version =
      STOWAGE_TRY(client::List(client_, query_, on_item, [&] { begun = false; }, stop));
  if (version.empty()) return Failure("the list has no resourceVersion, so it cannot be watched");
  resource_version_ = std::move(version);
  begin();
  NoteContact();
  if (handlers_.on_list_end) handlers_.on_list_end();
  synced_ = true;
  return {};
}

Result<> Watcher::Watch(const std::stop_token& stop) {
  const auto length =
      std::chrono::floor<std::chrono::seconds>(client::Jitter(timing_.watch_length, 0.9));
  const auto deliver = [this](std::string_view type, std::string_view object) -> Result<> {
    if (handlers_.on_object) {
      if (type == "ADDED") handlers_.on_object(Change::kAdded, object);
      if (type == "MODIFIED") handlers_.on_object(Change::kModified, object);
      if (type == "DELETED") handlers_.on_object(Change::kDeleted, object);
    }
    NoteContact();
    return {};
  };
  STOWAGE_TRY(
      client::WatchOnce(client_, query_, resource_version_, length, timing_.grace, deliver, stop));
  NoteContact();
  return {};
}

void Watcher::Report(const Error& error) const {
  if (error.code == ErrorCode::kExpired) {
    LogVerbose(2, "Watch expired; listing again", {{"path", query_.path}});
  } else if (handlers_.on_error) {
    handlers_.on_error(error);
  } else {
    LogWarning("Watch failed; retrying", {{"path", query_.path}, {"error", error.message}});
  }
}

void Watcher::NoteContact() { contact_ = std::chrono::steady_clock::now(); }

}  // namespace stowage::runtime
