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

struct EventSeries {
  std::int32_t count = 0;
  stowage::MicroTime last_observed_time;

  void Describe(stowage::Schema& schema) const;
};

struct Event {
  stowage::ObjectMeta metadata;
  std::optional<std::string> action;
  std::optional<std::int32_t> deprecated_count;
  std::optional<stowage::Time> deprecated_first_timestamp;
  std::optional<stowage::Time> deprecated_last_timestamp;
  core::v1::EventSource deprecated_source;
  stowage::MicroTime event_time;
  std::optional<std::string> note;
  std::optional<std::string> reason;
  core::v1::ObjectReference regarding;
  stowage::Boxed<core::v1::ObjectReference> related;
  std::optional<std::string> reporting_controller;
  std::optional<std::string> reporting_instance;
  stowage::Boxed<EventSeries> series;
  std::optional<std::string> type;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

}  // namespace stowage::k8s::events::v1
