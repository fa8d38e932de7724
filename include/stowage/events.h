#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include <stowage/client.h>

namespace stowage {

/// The object that an event is about. A plain value.
struct EventSubject {
  std::string api_version;
  std::string kind;
  std::string namespace_;
  std::string name;
  std::string uid;
};

enum class EventType { kNormal, kWarning };

/// Something that `kubectl describe` should show. A plain value.
struct Event {
  EventSubject regarding;
  EventType type = EventType::kNormal;
  std::string reason;  ///< In UpperCamelCase: "Scheduled".
  std::string note;    ///< For people. Cut to the server's limit of 1 KiB.
  std::string action;  ///< What was attempted: "Binding". If empty, the reason.
};

/// A plain value.
struct EventRecorderOptions {
  std::string controller;  ///< Shown as the events' source.
  std::size_t max_queued = 100'000;
  int max_in_flight = 16;
};

/// Writes events to events.k8s.io/v1 in the background, which takes the verbs `create` and
/// `patch`. Repeats become a series. Events are dropped if the queue is full, if the server keeps
/// failing, or at destruction. Thread-safe.
class EventRecorder {
 public:
  EventRecorder(Client client, EventRecorderOptions options);
  ~EventRecorder();

  /// Never blocks.
  void Record(Event event);

  /// While paused, events are queued and not sent, so that more urgent writes go first.
  void SetPaused(bool paused);

  /// Ends any pause and waits for the queue to empty. Returns whether it did in time.
  bool Flush(Duration timeout);

  /// How many events have been given up.
  std::size_t dropped() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace stowage
