#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <stop_token>
#include <string>
#include <string_view>
#include <thread>

#include <stowage/client.h>

#include "client/list.h"

namespace stowage::runtime {

enum class Change { kListed, kAdded, kModified, kDeleted };

/// What a watcher tells its consumer. All run on the watcher's thread, and blocking in one slows
/// the stream. Any may be left empty.
struct WatchHandlers {
  /// A full list follows. It may begin again without having ended: then start over.
  std::function<void()> on_list_begin;
  /// One object's JSON, valid during the call. Listed objects may lack `kind` and `apiVersion`.
  std::function<void(Change, std::string_view)> on_object;
  /// The list is whole: any object that was not in it is gone.
  std::function<void()> on_list_end;
  /// A list or watch failed, and will be tried again. `kForbidden` and `kNotFound` tell that an
  /// optional API is out of reach for now. If this is empty, failures are logged.
  std::function<void(const Error&)> on_error;
};

/// A plain value.
struct WatchTiming {
  /// The server is asked to end each watch after between this and twice this long. It resumes
  /// where it ended, and the end proves that the connection is alive.
  std::chrono::seconds watch_length{20};
  /// How long past that end a connection may stay silent before it is given up.
  Duration grace = std::chrono::seconds(10);
  Duration first_backoff = std::chrono::milliseconds(200);
  Duration max_backoff = std::chrono::seconds(10);
};

/// Lists a collection and then follows its changes, on a thread of its own, from construction to
/// destruction. It lists again whenever it cannot resume. Thread-safe.
class Watcher {
 public:
  Watcher(Client client, client::ListQuery query, WatchHandlers handlers, WatchTiming timing = {});

  /// Whether a whole list has been delivered.
  bool synced() const { return synced_; }
  /// The time since the server last showed the consumer's view to be current; at first, since
  /// construction. On a sound connection it stays under twice `watch_length`.
  Duration SinceContact() const;

 private:
  void Run(const std::stop_token& stop);
  Result<> Relist(const std::stop_token& stop);
  Result<> Watch(const std::stop_token& stop);
  void Report(const Error& error) const;
  void NoteContact();

  const Client client_;
  const client::ListQuery query_;
  const WatchHandlers handlers_;
  const WatchTiming timing_;
  std::string resource_version_;  // Empty when a list is due.
  std::atomic<bool> synced_ = false;
  std::atomic<std::chrono::steady_clock::time_point> contact_;
  std::jthread thread_;
};

}  // namespace stowage::runtime
