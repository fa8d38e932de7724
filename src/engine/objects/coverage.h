#pragma once

#include <optional>
#include <span>

#include "engine/objects/invoice.h"

namespace stowage::engine {

/// The commitments, as use comes and goes. An invoice is its charges and what they leave unspent.
/// Borrows the commitments.
class RunningCoverage {
 public:
  explicit RunningCoverage(std::span<const Commitment> commitments) : commitments_(commitments) {}

  /// A negative amount takes use away.
  void Add(CommitmentSet covering, double hourly) {
    if (hourly == 0) return;
    use_[covering] += hourly;
    unspent_.reset();
  }

  double Unspent() const {
    if (unspent_) return *unspent_;
    double committed = 0;
    for (const Commitment& commitment : commitments_) committed += commitment.hourly;
    return unspent_.emplace(committed - Covered(commitments_, use_));
  }

 private:
  std::span<const Commitment> commitments_;
  CoverableUse use_;
  mutable std::optional<double> unspent_;
};

}  // namespace stowage::engine
