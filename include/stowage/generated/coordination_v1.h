// Written by `stowage generate`. Do not edit.
// clang-format off
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <stowage/object.h>

namespace stowage::k8s::coordination::v1 {

/// LeaseSpec is a specification of a Lease.
struct LeaseSpec {
  /// acquireTime is a time when the current lease was acquired.
  std::optional<stowage::MicroTime> acquire_time;
  /// holderIdentity contains the identity of the holder of a current lease. If Coordinated Leader
  /// Election is used, the holder identity must be equal to the elected
  /// LeaseCandidate.metadata.name field.
  std::optional<std::string> holder_identity;
  /// leaseDurationSeconds is a duration that candidates for a lease need to wait to force acquire
  /// it. This is measured against the time of last observed renewTime.
  std::optional<std::int32_t> lease_duration_seconds;
  /// leaseTransitions is the number of transitions of a lease between holders.
  std::optional<std::int32_t> lease_transitions;
  /// PreferredHolder signals to a lease holder that the lease has a more optimal holder and should
  /// be given up. This field can only be set if Strategy is also set.
  std::optional<std::string> preferred_holder;
  /// renewTime is a time when the current holder of a lease has last updated the lease.
  std::optional<stowage::MicroTime> renew_time;
  /// Strategy indicates the strategy for picking the leader for coordinated leader election. If the
  /// field is not specified, there is no active coordination for this lease. (Alpha) Using this
  /// field requires the CoordinatedLeaderElection feature gate to be enabled.
  std::optional<std::string> strategy;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const LeaseSpec&) const = default;
};

/// Lease defines a lease concept.
struct Lease {
  stowage::ObjectMeta metadata;
  /// spec contains the specification of the Lease. More info:
  /// https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#spec-and-status
  LeaseSpec spec;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
  bool operator==(const Lease&) const = default;
};

}  // namespace stowage::k8s::coordination::v1
