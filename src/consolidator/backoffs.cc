#include "consolidator/backoffs.h"

#include <algorithm>

#include "client/waiting.h"

namespace stowage::consolidator {
namespace {

constexpr Duration kLongestBackoff = std::chrono::hours(6);
constexpr Duration kFailuresLapseAfter = std::chrono::hours(24);
/// For how long after its backoff a failed replacement may still have one cause with the next.
constexpr Duration kSuspicionLasts = std::chrono::hours(1);
constexpr std::size_t kMostMovesAtOnce = 64;
/// The fault may then be the pool's or the account's, and each try holds the autoscaler up.
constexpr int kMostFailedPurchases = 3;

void KeepLater(Backoff& known, const Backoff& other) {
  if (other.until > known.until) known = other;
}

bool IsSuspect(const SetAside& entry, Time now) {
  return entry.replacement_failed && now < entry.backoff.until + kSuspicionLasts;
}

}  // namespace

bool HasLapsed(const Backoff& backoff, Time now) {
  return now - backoff.until > kFailuresLapseAfter;
}

void Backoffs::Learn(const std::string& node, const Mark& mark, Time now) {
  KeepLater(nodes_[node], {mark.failures, mark.WantsTaint() ? mark.since : mark.retry_after});
  for (const std::string& other : mark.resting) Rest(other, mark.retry_after);
  if (mark.reason == kRemovalTimeout) KeepLater(purchase_halt_, {mark.failures, mark.retry_after});
  Learn(mark.set_aside, mark.halt, now);
}

void Backoffs::Learn(const std::vector<SetAside>& set_aside, const Backoff& halt, Time now) {
  for (const SetAside& entry : set_aside) {
    SetAside& known = workloads_[entry.workload];
    if (entry.backoff.until > known.backoff.until) known = entry;
    if (IsSuspect(entry, now)) moves_at_once_ = 1;
  }
  KeepLater(halt_, halt);
  if (now < halt_.until + kSuspicionLasts) moves_at_once_ = 1;
}

void Backoffs::Lengthen(Backoff& backoff, Duration first, Time now) const {
  const Duration span =
      client::Backoff(first, std::max(first, kLongestBackoff), backoff.failures++) / time_scale_;
  backoff.until =
      std::max<Time>(backoff.until, std::chrono::ceil<std::chrono::seconds>(
                                        std::chrono::floor<std::chrono::seconds>(now) + span));
}

void Backoffs::Age(Time now, std::int32_t time_scale) {
  time_scale_ = time_scale;
  const auto lapsed = [&](const Backoff& backoff) { return HasLapsed(backoff, now); };
  std::erase_if(nodes_, [&](const auto& entry) { return lapsed(entry.second); });
  std::erase_if(workloads_, [&](const auto& entry) { return lapsed(entry.second.backoff); });
  std::erase_if(resting_, [&](const auto& entry) { return entry.second <= now; });
  std::erase_if(offerings_, [&](const auto& entry) { return lapsed(entry.second); });
  if (lapsed(halt_)) halt_ = {};
  if (lapsed(purchase_halt_)) purchase_halt_ = {};
}

Backoff Backoffs::BackOffNode(const std::string& node, Duration first, Time now) {
  Lengthen(nodes_[node], first, now);
  return nodes_[node];
}

SetAside Backoffs::SetWorkloadAside(const engine::ObjectName& workload, Duration first,
                                    bool replacement_failed, Time now) {
  if (replacement_failed) {
    moves_at_once_ = 1;
    const bool second = std::ranges::any_of(workloads_, [&](const auto& other) {
      return other.first != workload && IsSuspect(other.second, now);
    });
    if (second && !HaltAt(now)) Lengthen(halt_, kFailureBackoff, now);
  }
  SetAside& entry = workloads_[workload];
  entry.replacement_failed = replacement_failed || IsSuspect(entry, now);
  entry.workload = workload;
  Lengthen(entry.backoff, first, now);
  return entry;
}

void Backoffs::Rest(const std::string& node, Time until) {
  resting_[node] = std::max(resting_[node], until);
}

// A move that began before a halt says nothing of how things stand after it.
void Backoffs::NoteSuccess(Time now) {
  if (!HaltAt(now)) moves_at_once_ = std::min(moves_at_once_ + 1, kMostMovesAtOnce);
}

Backoff Backoffs::MarkUnavailable(const pricing::OfferingName& offering, Time now) {
  if (++failed_purchases_ >= kMostFailedPurchases) HaltPurchases(now);
  Backoff& backoff = offerings_[offering];
  if (now >= backoff.until) Lengthen(backoff, kFailureBackoff, now);
  return backoff;
}

void Backoffs::HaltPurchases(Time now, Duration first) {
  if (!ArePurchasesHalted(now)) Lengthen(purchase_halt_, first, now);
  purchase_halt_.until = std::max(purchase_halt_.until, now + first / time_scale_);
}

std::set<pricing::OfferingName> Backoffs::UnavailableAt(Time now) const {
  std::set<pricing::OfferingName> unavailable;
  for (const auto& [offering, backoff] : offerings_) {
    if (now < backoff.until) unavailable.insert(offering);
  }
  return unavailable;
}

std::optional<Backoff> Backoffs::HaltAt(Time now) const {
  return now < halt_.until ? std::optional(halt_) : std::nullopt;
}

Time Backoffs::BackedOffUntil(const std::string& node) const {
  const auto found = nodes_.find(node);
  return found == nodes_.end() ? Time() : found->second.until;
}

int Backoffs::FailuresOf(const std::string& node) const {
  const auto found = nodes_.find(node);
  return found == nodes_.end() ? 0 : found->second.failures;
}

void Backoffs::Describe(moves::Circumstances& circumstances) const {
  for (const auto& [node, backoff] : nodes_) {
    if (backoff.until > circumstances.now) circumstances.backoffs[node] = backoff.until;
  }
  for (const auto& [workload, entry] : workloads_) {
    if (entry.backoff.until > circumstances.now)
      circumstances.set_aside[workload] = entry.backoff.until;
  }
  circumstances.resting = resting_;
}

}  // namespace stowage::consolidator
