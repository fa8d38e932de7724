// Written by `stowage generate`. Do not edit.
// clang-format off
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <stowage/object.h>
#include <stowage/generated/core_v1.h>

namespace stowage::k8s::events::v1 {

/// EventSeries contain information on series of events, i.e. thing that was/is happening
/// continuously for some time. How often to update the EventSeries is up to the event reporters.
/// The default event reporter in "k8s.io/client-go/tools/events/event_broadcaster.go" shows how
/// this struct is updated on heartbeats and can guide customized reporter implementations.
struct EventSeries {
  /// count is the number of occurrences in this series up to the last heartbeat time.
  std::int32_t count = 0;
  /// lastObservedTime is the time when last Event from the series was seen before last heartbeat.
  stowage::MicroTime last_observed_time;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const EventSeries&) const = default;
};

/// Event is a report of an event somewhere in the cluster. It generally denotes some state change
/// in the system. Events have a limited retention time and triggers and messages may evolve with
/// time. Event consumers should not rely on the timing of an event with a given Reason reflecting a
/// consistent underlying trigger, or the continued existence of events with that Reason. Events
/// should be treated as informative, best-effort, supplemental data.
struct Event {
  stowage::ObjectMeta metadata;
  /// action is what action was taken/failed regarding to the regarding object. It is
  /// machine-readable. This field cannot be empty for new Events and it can have at most 128
  /// characters.
  std::optional<std::string> action;
  /// deprecatedCount is the deprecated field assuring backward compatibility with core.v1 Event
  /// type.
  std::optional<std::int32_t> deprecated_count;
  /// deprecatedFirstTimestamp is the deprecated field assuring backward compatibility with core.v1
  /// Event type.
  std::optional<stowage::Time> deprecated_first_timestamp;
  /// deprecatedLastTimestamp is the deprecated field assuring backward compatibility with core.v1
  /// Event type.
  std::optional<stowage::Time> deprecated_last_timestamp;
  /// deprecatedSource is the deprecated field assuring backward compatibility with core.v1 Event
  /// type.
  core::v1::EventSource deprecated_source;
  /// eventTime is the time when this Event was first observed. It is required.
  stowage::MicroTime event_time;
  /// note is a human-readable description of the status of this operation. Maximal length of the
  /// note is 1kB, but libraries should be prepared to handle values up to 64kB.
  std::optional<std::string> note;
  /// reason is why the action was taken. It is human-readable. This field cannot be empty for new
  /// Events and it can have at most 128 characters.
  std::optional<std::string> reason;
  /// regarding contains the object this Event is about. In most cases it's an Object reporting
  /// controller implements, e.g. ReplicaSetController implements ReplicaSets and this event is
  /// emitted because it acts on some changes in a ReplicaSet object.
  core::v1::ObjectReference regarding;
  /// related is the optional secondary object for more complex actions. E.g. when regarding object
  /// triggers a creation or deletion of related object.
  stowage::Boxed<core::v1::ObjectReference> related;
  /// reportingController is the name of the controller that emitted this Event, e.g.
  /// `kubernetes.io/kubelet`. This field cannot be empty for new Events.
  std::optional<std::string> reporting_controller;
  /// reportingInstance is the ID of the controller instance, e.g. `kubelet-xyzf`. This field cannot
  /// be empty for new Events and it can have at most 128 characters.
  std::optional<std::string> reporting_instance;
  /// series is data about the Event series this event represents or nil if it's a singleton Event.
  stowage::Boxed<EventSeries> series;
  /// type is the type of this event (Normal, Warning), new types could be added in the future. It
  /// is machine-readable. This field cannot be empty for new Events.
  std::optional<std::string> type;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
  bool operator==(const Event&) const = default;
};

}  // namespace stowage::k8s::events::v1
