#include "scheduler/reporter.h"

#include <utility>

#include <fmt/format.h>

#include <stowage/log.h>

#include "api/text.h"
#include "client/waiting.h"
#include "scheduler/requests.h"

namespace stowage::scheduler {
namespace {

constexpr int kMaxConditionsInFlight = 8;
constexpr std::chrono::seconds kLongConditionWait(5);
constexpr std::chrono::minutes kRepeatEventAfter(4);

bool SameFailure(const engine::NotScheduled& a, const engine::NotScheduled& b) {
  return a.reason == b.reason && a.message == b.message;
}

}  // namespace

Reporter::Reporter(Api& api, EventSink& events, Loop& loop, const engine::Cluster& cluster,
                   const engine::Profiles& profiles)
    : api_(api), events_(events), loop_(loop), cluster_(cluster), profiles_(profiles) {}

EventSubject Reporter::SubjectOf(const engine::Pod& pod) {
  return {"v1", "Pod", pod.namespace_name(), pod.name, pod.uid};
}

void Reporter::Record(const engine::Pod& source, Event event) {
  events_.Record(profiles_.FindOrFirst(source), std::move(event));
}

void Reporter::Scheduled(const engine::Pod& pod, std::string_view node) {
  if (IsLogged(2)) LogVerbose(2, "Bound pod", {{"pod", pod.Key()}, {"node", node}});
  Record(pod,
         {SubjectOf(pod), EventType::kNormal, "Scheduled",
          fmt::format("Successfully assigned {}/{} to {}", pod.namespace_name(), pod.name, node),
          "Binding"});
}

void Reporter::Failed(engine::PodId id, std::string_view reason, std::string message) {
  const engine::Pod& pod = cluster_.pod(id);
  message = api::Printable(message);
  engine::NotScheduled why{std::string(reason), std::move(message)};
  Note& note = notes_[id];
  const Instant now = loop_.Now();
  if (!note.why || !SameFailure(*note.why, why) || now >= note.next_event) {
    note.next_event = now + kRepeatEventAfter;
    if (reason == kSchedulerErrorReason) {
      LogWarning("Cannot schedule pod", {{"pod", pod.Key()}, {"error", why.message}});
    } else if (IsLogged(2)) {
      LogVerbose(2, "Pod fits nowhere", {{"pod", pod.Key()}, {"reason", why.message}});
    }
    Record(pod,
           {SubjectOf(pod), EventType::kWarning, "FailedScheduling", why.message, "Scheduling"});
  }
  note.why = std::move(why);
  Enqueue(id);
}

void Reporter::NominationChanged(engine::PodId id) {
  notes_.try_emplace(id);
  Enqueue(id);
}

void Reporter::Enqueue(engine::PodId id) {
  const auto note = notes_.find(id);
  if (note == notes_.end() || std::exchange(note->second.queued, true)) return;
  unwritten_.emplace_back(id, loop_.Now());
}

void Reporter::Pump(bool binds_wait) {
  if (std::exchange(paused_, binds_wait) != binds_wait) events_.SetPaused(binds_wait);
  while (!unwritten_.empty() && in_flight_ < (binds_wait ? 1 : kMaxConditionsInFlight)) {
    const auto [id, since] = unwritten_.front();
    if (binds_wait && loop_.Now() - since < kLongConditionWait) return;
    unwritten_.pop_front();
    const auto note = notes_.find(id);
    if (note != notes_.end() && std::exchange(note->second.queued, false)) Write(id, note->second);
  }
}

void Reporter::Write(engine::PodId id, const Note& note) {
  const engine::Pod& pod = cluster_.pod(id);
  const engine::NodeIndex nominated =
      note.hides_nomination ? engine::kNoNode : cluster_.NominatedNodeOf(id);
  const std::string node = nominated == engine::kNoNode ? "" : cluster_.node(nominated).name;
  const bool told = !note.why || (pod.not_scheduled && SameFailure(*pod.not_scheduled, *note.why));
  if (told && node == pod.nominated_node) return;
  ++in_flight_;
  api_.SendAsync(NotScheduledRequest(pod, note.why, node),
                 [this, id, post = loop_.poster()](Result<std::string> answer) {
                   post([this, id, answer = std::move(answer)] { OnWritten(id, answer); });
                 });
}

// The id may be another pod's by now, whose own note is then written once more than it need be.
void Reporter::OnWritten(engine::PodId id, const Result<std::string>& answer) {
  --in_flight_;
  const auto note = notes_.find(id);
  if (note == notes_.end()) return;
  if (answer || answer.error().code == ErrorCode::kNotFound) {
    note->second.failures = 0;
    return;
  }
  if (answer.error().code != ErrorCode::kConflict && note->second.failures == 0) {
    LogWarning("Cannot write a pod's status; trying again",
               {{"pod", cluster_.pod(id).Key()}, {"error", answer.error().message}});
  }
  loop_.After(client::Backoff(std::chrono::milliseconds(200), std::chrono::minutes(1),
                              note->second.failures++),
              [this, id] { Enqueue(id); });
}

}  // namespace stowage::scheduler
