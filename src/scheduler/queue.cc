#include "scheduler/queue.h"

#include <algorithm>
#include <cassert>
#include <iterator>

#include <boost/json/object.hpp>

#include "client/waiting.h"

namespace stowage::scheduler {
namespace {

/// Early retries that fail take at most one part in so many of any such span of time.
constexpr int kEarlyRetryParts = 10;
constexpr std::chrono::seconds kEarlyRetrySpan(1);
constexpr std::chrono::microseconds kShortestRetry(10);

boost::json::value AnnotationsOf(const engine::Pod& pod) {
  const boost::json::value* metadata = pod.whole ? pod.whole->if_contains("metadata") : nullptr;
  if (metadata == nullptr || !metadata->is_object()) return {};
  const boost::json::value* annotations = metadata->get_object().if_contains("annotations");
  return annotations != nullptr ? *annotations : boost::json::value();
}

bool AsksTheSame(const engine::Pod& a, const engine::Pod& b) {
  return *a.shape == *b.shape && *a.traits == *b.traits && AnnotationsOf(a) == AnnotationsOf(b);
}

}  // namespace

bool PodQueue::TicketOrder::operator()(const Ticket& a, const Ticket& b) const {
  return a.arrival < b.arrival ? !(*before)(*b.pod, *a.pod) : (*before)(*a.pod, *b.pod);
}

PodQueue::PodQueue(Order before, Duration initial_backoff, Duration max_backoff)
    : before_(std::move(before)), initial_backoff_(initial_backoff), max_backoff_(max_backoff) {}

void PodQueue::Offer(engine::PodId id, engine::PodPtr pod, bool gated, Instant now) {
  const auto [found, added] = entries_.try_emplace(id);
  Entry& entry = found->second;
  if (added) {
    entry.ticket = {std::move(pod), ++arrivals_, id};
    entry.history.queued = now;
    Enter(entry, gated ? State::kGated : State::kActive);
    return;
  }

  const bool edited = !AsksTheSame(*entry.ticket.pod, *pod);
  entry.ticket.pod = std::move(pod);
  if (entry.state == State::kBusy) {
    entry.edited |= edited;
  } else if (gated) {
    Move(entry, State::kGated);
  } else if (entry.state == State::kGated) {
    entry.history.queued = now;
    Move(entry, State::kActive);
  } else if (edited && entry.state != State::kBackoff) {
    Move(entry, entry.state == State::kActive ? State::kActive : State::kWoken);
  }
}

void PodQueue::Remove(engine::PodId id) {
  const auto found = entries_.find(id);
  if (found == entries_.end()) return;
  Leave(found->second);
  entries_.erase(found);
}

std::optional<engine::PodId> PodQueue::Pop(Instant now) {
  Promote(waiting_, now);
  Promote(woken_, now);
  const Ticket* next = count(State::kActive) > 0 ? &*NextLine().begin() : nullptr;
  const bool is_early = WokenGoesFirst(next, now);
  if (is_early) next = &*early_.begin();
  if (next == nullptr) return std::nullopt;
  const engine::PodId id = next->id;
  Take(id);
  if (is_early) entries_.at(id).popped_early = now;
  return id;
}

// The pod that has waited longest has the longest backoff. Were that to decide, younger pods would
// take each node that an autoscaler has bought for it.
bool PodQueue::WokenGoesFirst(const Ticket* active, Instant now) const {
  if (early_.empty() || now < next_early_) return false;
  if (active == nullptr) return true;
  const Entry& entry = entries_.at(active->id);
  return entry.history.attempts > 0 && !entry.hastened &&
         early_.key_comp()(*early_.begin(), *active);
}

bool PodQueue::IsWaiting(engine::PodId id) const {
  const auto found = entries_.find(id);
  return found != entries_.end() && found->second.state != State::kBusy &&
         found->second.state != State::kGated;
}

void PodQueue::Take(engine::PodId id) {
  assert(IsWaiting(id));
  Entry& entry = entries_.at(id);
  Move(entry, State::kBusy);
  entry.edited = entry.hastened = false;
  entry.popped_early.reset();
  ++entry.history.attempts;
}

void PodQueue::Hasten(engine::PodId id) {
  if (!IsWaiting(id)) return;
  Entry& entry = entries_.at(id);
  entry.hastened = true;
  Move(entry, State::kActive);
}

void PodQueue::Park(engine::PodId id, engine::Changes retry_on, Duration patience, Instant now) {
  Entry& entry = Busy(id);
  Leave(entry);
  if (entry.popped_early) {
    const auto spent =
        std::clamp<Clock::duration>(now - *entry.popped_early, kShortestRetry, kEarlyRetrySpan);
    next_early_ = std::max(next_early_, now - kEarlyRetrySpan) + spent * kEarlyRetryParts;
  }
  StartBackoff(entry, now);
  entry.retry_on = retry_on;
  entry.due = std::max(now + patience, entry.backoff_ends);
  Enter(entry, entry.edited ? State::kWoken : State::kParked);
}

void PodQueue::BackOff(engine::PodId id, Instant now) {
  Entry& entry = Busy(id);
  Leave(entry);
  StartBackoff(entry, now);
  Enter(entry, State::kBackoff);
}

void PodQueue::Gate(engine::PodId id) { Move(Busy(id), State::kGated); }

void PodQueue::Return(engine::PodId id) { Move(Busy(id), State::kActive); }

void PodQueue::SetUnschedulable(engine::PodId id, bool unschedulable) {
  entries_.at(id).history.unschedulable = unschedulable;
}

void PodQueue::Wake(engine::Changes changes) {
  for (auto& [retry_on, pods] : parked_) {
    if ((retry_on & changes) == 0 || pods.empty()) continue;
    for (const engine::PodId id : std::exchange(pods, {})) Move(entries_.at(id), State::kWoken);
  }
}

Instant PodQueue::NextDue() const {
  if (count(State::kActive) > 0) return {};
  Instant due = Instant::max();
  if (!waiting_.empty()) due = waiting_.begin()->first;
  if (!woken_.empty()) due = std::min({due, woken_.begin()->first, next_early_});
  return due;
}

PodQueue::History PodQueue::HistoryOf(engine::PodId id) const { return entries_.at(id).history; }

std::vector<engine::PodId> PodQueue::Backlog() const {
  std::vector<engine::PodId> backlog;
  backlog.reserve(count(State::kActive));
  auto fresh = fresh_.begin();
  auto retry = retries_.begin();
  while (fresh != fresh_.end() || retry != retries_.end()) {
    const bool retry_first =
        fresh == fresh_.end() || (retry != retries_.end() && fresh_.key_comp()(*retry, *fresh));
    backlog.push_back((retry_first ? retry++ : fresh++)->id);
  }
  return backlog;
}

std::vector<engine::PodId> PodQueue::Woken() const {
  std::vector<engine::PodId> pods;
  for (const auto& [due, id] : woken_) pods.push_back(id);
  return pods;
}

std::vector<engine::PodId> PodQueue::Unschedulable() const {
  std::vector<engine::PodId> pods;
  for (const auto& [id, entry] : entries_) {
    if (entry.history.unschedulable) pods.push_back(id);
  }
  std::ranges::sort(pods);
  return pods;
}

PodQueue::Entry& PodQueue::Busy(engine::PodId id) {
  Entry& entry = entries_.at(id);
  assert(entry.state == State::kBusy);
  return entry;
}

void PodQueue::Enter(Entry& entry, State state) {
  const engine::PodId id = entry.ticket.id;
  entry.state = state;
  ++counts_[static_cast<std::size_t>(state)];
  if (state == State::kActive) {
    Line& line = LineOf(entry);
    entry.place = line.insert(line.end(), entry.ticket);
  } else if (state == State::kParked) {
    parked_[entry.retry_on].insert(id);
    waiting_.emplace(entry.due, id);
  } else if (state == State::kBackoff || state == State::kWoken) {
    entry.due = entry.backoff_ends;
    (state == State::kWoken ? woken_ : waiting_).emplace(entry.due, id);
    if (state == State::kWoken) entry.place = early_.insert(entry.ticket);
  }
}

void PodQueue::Leave(Entry& entry) {
  const engine::PodId id = entry.ticket.id;
  assert(count(entry.state) > 0);
  --counts_[static_cast<std::size_t>(entry.state)];
  if (entry.state == State::kActive) LineOf(entry).erase(entry.place);
  if (entry.state == State::kWoken) early_.erase(entry.place);
  if (entry.state == State::kParked) parked_[entry.retry_on].erase(id);
  (entry.state == State::kWoken ? woken_ : waiting_).erase({entry.due, id});
}

void PodQueue::Move(Entry& entry, State state) {
  Leave(entry);
  Enter(entry, state);
}

void PodQueue::StartBackoff(Entry& entry, Instant now) const {
  entry.backoff_ends =
      now + client::Backoff(initial_backoff_, max_backoff_, entry.history.attempts - 1);
}

void PodQueue::Promote(Timers& timers, Instant now) {
  while (!timers.empty() && timers.begin()->first <= now) {
    Move(entries_.at(timers.begin()->second), State::kActive);
  }
}

PodQueue::Line& PodQueue::NextLine() {
  if (fresh_.empty() || retries_.empty()) return fresh_.empty() ? retries_ : fresh_;
  const engine::Pod& fresh = *fresh_.begin()->pod;
  const engine::Pod& retry = *retries_.begin()->pod;
  if (before_(fresh, retry)) return fresh_;
  if (before_(retry, fresh)) return retries_;
  retry_has_turn_ = !retry_has_turn_;
  return retry_has_turn_ ? retries_ : fresh_;
}

}  // namespace stowage::scheduler
