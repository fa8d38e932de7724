#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "engine/state/cluster.h"
#include "scheduler/loop.h"

namespace stowage::scheduler {

/// The pods that this scheduler has yet to bind, and when each is to be tried. It reads no clock.
/// Not thread-safe.
class PodQueue {
 public:
  using Order = std::function<bool(const engine::Pod&, const engine::Pod&)>;

  enum class State : std::uint8_t {
    kActive,
    kBusy,     ///< Popped: being decided or bound.
    kBackoff,  ///< Its attempt failed, and is repeated after a while.
    kParked,   ///< It fits nowhere, and waits for a change that could help.
    kWoken,    ///< That change came, and it sits out its backoff.
    kGated,
  };

  struct History {
    Instant queued;
    int attempts = 0;
    bool unschedulable = false;  ///< It fitted nowhere when last tried.
  };

  PodQueue(Order before, Duration initial_backoff, Duration max_backoff);
  PodQueue(const PodQueue&) = delete;
  PodQueue& operator=(const PodQueue&) = delete;

  /// Adds a pod, or takes note of its new version. It is tried again if that asks something else.
  void Offer(engine::PodId id, engine::PodPtr pod, bool gated, Instant now);
  void Remove(engine::PodId id);

  /// The next pod to try. Among pods that tie, new ones and retries take turns, so that neither a
  /// crowd of impossible pods nor a burst of new ones holds up the other. Woken pods are let out
  /// in order before their backoff ends, when no pod is active or only a later retry, as long as
  /// those that fit nowhere take only a share of the time.
  std::optional<engine::PodId> Pop(Instant now);

  /// Whether the pod is queued, and neither busy nor gated.
  bool IsWaiting(engine::PodId id) const;
  /// Pops such a pod out of turn.
  void Take(engine::PodId id);
  /// Ends its wait, if it is such a pod. No woken pod goes ahead of it.
  void Hasten(engine::PodId id);

  // What becomes of a busy pod.

  /// Until one of `retry_on` happens, or at most for `patience`.
  void Park(engine::PodId id, engine::Changes retry_on, Duration patience, Instant now);
  void BackOff(engine::PodId id, Instant now);
  /// Until it is offered without a gate.
  void Gate(engine::PodId id);
  /// At once and in its old place, since nothing is wrong with the pod.
  void Return(engine::PodId id);

  void SetUnschedulable(engine::PodId id, bool unschedulable);
  void Wake(engine::Changes changes);

  /// When `Pop` next has something to give, if nothing else happens.
  Instant NextDue() const;
  std::size_t count(State state) const { return counts_[static_cast<std::size_t>(state)]; }
  /// How many pods have ever entered.
  std::uint64_t arrivals() const { return arrivals_; }
  History HistoryOf(engine::PodId id) const;
  /// The active pods, in queue order.
  std::vector<engine::PodId> Backlog() const;
  std::vector<engine::PodId> Unschedulable() const;
  std::vector<engine::PodId> Woken() const;

 private:
  struct Ticket {
    engine::PodPtr pod;
    std::uint64_t arrival = 0;
    engine::PodId id = 0;
  };
  struct TicketOrder {
    const Order* before;
    bool operator()(const Ticket& a, const Ticket& b) const;
  };
  using Line = std::multiset<Ticket, TicketOrder>;
  using Timers = std::set<std::pair<Instant, engine::PodId>>;

  struct Entry {
    Ticket ticket;
    History history;
    State state = State::kBusy;
    bool edited = false;  // While it was busy.
    bool hastened = false;
    engine::Changes retry_on = engine::kNoChange;
    std::optional<Instant> popped_early;
    Instant backoff_ends;
    Instant due;
    Line::iterator place;
  };

  Entry& Busy(engine::PodId id);
  void Enter(Entry& entry, State state);
  void Leave(Entry& entry);
  void Move(Entry& entry, State state);
  void StartBackoff(Entry& entry, Instant now) const;
  void Promote(Timers& timers, Instant now);
  Line& LineOf(const Entry& entry) { return entry.history.attempts == 0 ? fresh_ : retries_; }
  Line& NextLine();
  /// Whether the first woken pod goes ahead of the next active one, which may be null.
  bool WokenGoesFirst(const Ticket* active, Instant now) const;

  const Order before_;
  const Duration initial_backoff_;
  const Duration max_backoff_;
  absl::flat_hash_map<engine::PodId, Entry> entries_;
  Line fresh_{TicketOrder{&before_}};
  Line retries_{TicketOrder{&before_}};
  Line early_{TicketOrder{&before_}};  ///< The woken pods.
  Timers waiting_;
  Timers woken_;
  std::map<engine::Changes, absl::flat_hash_set<engine::PodId>> parked_;
  std::array<std::size_t, 6> counts_{};
  std::uint64_t arrivals_ = 0;
  bool retry_has_turn_ = false;
  Instant next_early_;
};

}  // namespace stowage::scheduler
