#pragma once

#include <chrono>
#include <cstddef>
#include <map>
#include <set>
#include <string>

#include <stowage/time.h>

#include "consolidator/marks.h"
#include "moves/facts.h"

namespace stowage::consolidator {

/// The first backoff after a fault of the API server or the network, which says nothing of the
/// node.
inline constexpr Duration kFaultBackoff = std::chrono::seconds(30);
/// The first backoff after a drain itself went badly.
inline constexpr Duration kFailureBackoff = std::chrono::minutes(5);

/// The reason for which a drained node that nothing removes returns to service.
inline constexpr std::string_view kRemovalTimeout = "RemovalTimeout";

/// Whether its failures no longer count.
bool HasLapsed(const Backoff& backoff, Time now);

/// What failures have taught: which nodes, workloads and offerings to leave alone, and how many
/// moves to dare at once.
class Backoffs {
 public:
  /// Takes over what an earlier leader left in a mark.
  void Learn(const std::string& node, const Mark& mark, Time now);
  void Learn(const std::vector<SetAside>& set_aside, const Backoff& halt, Time now);
  /// Forgets what has lapsed. Backoffs from now on are divided by `time_scale`.
  void Age(Time now, std::int32_t time_scale);

  // Each doubles `first` for every earlier failure.

  Backoff BackOffNode(const std::string& node, Duration first, Time now);
  SetAside SetWorkloadAside(const engine::ObjectName& workload, Duration first,
                            bool replacement_failed, Time now);
  void Rest(const std::string& node, Time until);
  void NoteSuccess(Time now);

  /// For a purchase that came to nothing. Several in a row halt all purchases.
  Backoff MarkUnavailable(const pricing::OfferingName& offering, Time now);
  void HaltPurchases(Time now, Duration first = kFailureBackoff);
  void NotePurchaseInUse() { failed_purchases_ = 0; }
  void NoteSize(const std::string& instance_type, engine::Resources allocatable) {
    sizes_[instance_type] = std::move(allocatable);
  }
  bool ArePurchasesHalted(Time now) const { return now < purchase_halt_.until; }
  std::set<pricing::OfferingName> UnavailableAt(Time now) const;
  const std::map<std::string, engine::Resources>& sizes() const { return sizes_; }

  /// Set while all evictions are stopped, since the fault may be the cluster's.
  std::optional<Backoff> HaltAt(Time now) const;
  /// It grows with each move that succeeds, and falls to one with each replacement that fails.
  std::size_t moves_at_once() const { return moves_at_once_; }
  Time BackedOffUntil(const std::string& node) const;
  int FailuresOf(const std::string& node) const;
  void Describe(moves::Circumstances& circumstances) const;

 private:
  /// Enough to keep small clusters quick, and few enough that an unseen fault hurts little.
  static constexpr std::size_t kFirstMovesAtOnce = 8;

  void Lengthen(Backoff& backoff, Duration first, Time now) const;

  std::int32_t time_scale_ = 1;
  std::map<std::string, Backoff> nodes_;
  std::map<engine::ObjectName, SetAside> workloads_;
  std::map<std::string, Time> resting_;
  Backoff halt_;
  std::map<pricing::OfferingName, Backoff> offerings_;
  std::map<std::string, engine::Resources> sizes_;
  int failed_purchases_ = 0;
  Backoff purchase_halt_;
  std::size_t moves_at_once_ = kFirstMovesAtOnce;
};

}  // namespace stowage::consolidator
