#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/objects/objects.h"

namespace stowage::engine {

/// Unlike `pods`, it also counts those that have finished.
inline constexpr std::string_view kPodObjects = "count/pods";

/// Whether a pod falls within the quota's namespace and scopes.
bool IsCharged(const ResourceQuota& quota, const PodTraits& traits, const PodShape& shape);
/// What a pod takes of any quota that it is charged to.
QuotaAmounts QuotaTakenBy(const PodShape& shape);
/// Adds the pod's charge, or with `sign` -1 takes it off.
void CountInQuota(QuotaAmounts& used, const PodShape& shape, int sign = 1);

/// Why a quota refuses a pod.
struct QuotaExcess {
  Resources QuotaAmounts::* side = nullptr;
  std::string resource;
  bool unstated = false;  ///< A container does not say how much of it it takes.

  bool of_limits() const { return side == &QuotaAmounts::limits; }
};

/// For a new pod that is charged to the quota.
std::optional<QuotaExcess> FindExcess(const ResourceQuota& quota, const QuotaAmounts& used,
                                      const PodShape& shape);

}  // namespace stowage::engine
