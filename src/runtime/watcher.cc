#include "runtime/watcher.h"

#include <utility>

#include <stowage/log.h>

#include "api/json.h"
#include "client/framing.h"
#include "client/json_access.h"
#include "client/status.h"
#include "client/url.h"
#include "client/waiting.h"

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
    if (!listing && (resource_version_ != before || lasted)) {
      failures = 0;
      if (outcome) continue;
    }
    if (!outcome) Recover(outcome.error());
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
  Request request{.path = query_.Url(), .timeout = length + timing_.grace, .stop = stop};
  if (query_.metadata_only) {
    request.accept = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1";
  }
  client::AddParameter(request.path, "watch", "true");
  client::AddParameter(request.path, "allowWatchBookmarks", "true");
  client::AddParameter(request.path, "resourceVersion", resource_version_);
  client::AddParameter(request.path, "timeoutSeconds", std::to_string(length.count()));

  client::LineSplitter lines;
  const std::function<Result<>(std::string_view)> deliver = [this](std::string_view event) {
    return Deliver(event);
  };
  STOWAGE_TRY(
      client_.Stream(request, [&](std::string_view piece) { return lines.Feed(piece, deliver); }));
  NoteContact();
  return {};
}

Result<> Watcher::Deliver(std::string_view event) {
  const std::string_view type = client::RawString(event, "type");
  const std::string_view object = client::RawMember(event, "object");
  if (type == "ERROR") {
    // Whatever ended the stream from within, resuming at the same version would meet it again.
    resource_version_.clear();
    const auto status = api::ParseJson(object);
    return client::ErrorFromStatus(
        status ? static_cast<int>(client::IntAt(*status, {"code"})) : 500, object);
  }
  const std::string_view version =
      client::RawString(client::RawMember(object, "metadata"), "resourceVersion");
  if (version.empty()) {
    resource_version_.clear();
    return Error{ErrorCode::kUnavailable, "the server sent a malformed watch event"};
  }
  if (handlers_.on_object) {
    if (type == "ADDED") handlers_.on_object(Change::kAdded, object);
    if (type == "MODIFIED") handlers_.on_object(Change::kModified, object);
    if (type == "DELETED") handlers_.on_object(Change::kDeleted, object);
  }
  resource_version_ = version;
  NoteContact();
  return {};
}

void Watcher::Recover(const Error& error) {
  if (error.code == ErrorCode::kExpired || error.code == ErrorCode::kNotFound)
    resource_version_.clear();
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
