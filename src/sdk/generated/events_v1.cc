// Written by `stowage generate`. Do not edit.
// clang-format off
#include <stowage/generated/events_v1.h>

namespace stowage::k8s::events::v1 {

void EventSeries::Describe(stowage::Schema& schema) const {
  schema.Field("count", count).Required();
  schema.Field("lastObservedTime", last_observed_time).Required();
}

stowage::Resource Event::Kind() {
  return {"events.k8s.io/v1", "Event", "events", stowage::Scope::kNamespaced, {}};
}

void Event::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("action", action);
  schema.Field("deprecatedCount", deprecated_count);
  schema.Field("deprecatedFirstTimestamp", deprecated_first_timestamp);
  schema.Field("deprecatedLastTimestamp", deprecated_last_timestamp);
  schema.Field("deprecatedSource", deprecated_source);
  schema.Field("eventTime", event_time).Required();
  schema.Field("note", note);
  schema.Field("reason", reason);
  schema.Field("regarding", regarding);
  schema.Field("related", related);
  schema.Field("reportingController", reporting_controller);
  schema.Field("reportingInstance", reporting_instance);
  schema.Field("series", series);
  schema.Field("type", type);
}

}  // namespace stowage::k8s::events::v1
