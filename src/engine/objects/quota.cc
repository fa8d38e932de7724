#include "engine/objects/quota.h"

#include <algorithm>

namespace stowage::engine {
namespace {

constexpr auto kQuotaSides = {&QuotaAmounts::requests, &QuotaAmounts::limits};

bool IsBestEffort(const PodShape& shape) {
  const auto is_none = [](const Resources& amounts) {
    return amounts.Get(kCpu) == 0 && amounts.Get(kMemory) == 0;
  };
  return is_none(shape.requests) &&
         std::ranges::all_of(shape.containers, is_none, &Container::limits);
}

// A quota on CPU or memory admits no container that leaves it unstated.
bool LeavesUnstated(const PodShape& shape, const QuotaExcess& of) {
  if ((of.resource != kCpu && of.resource != kMemory) || !shape.newcomer_scoring.empty())
    return false;
  return std::ranges::any_of(shape.containers, [&](const Container& container) {
    return !(of.of_limits() ? container.limits : container.requests).Has(of.resource);
  });
}

}  // namespace

bool IsCharged(const ResourceQuota& quota, const PodTraits& traits, const PodShape& shape) {
  if (quota.id.namespace_name != traits.namespace_name) return false;
  Labels scopes = {{shape.has_deadline ? "Terminating" : "NotTerminating", ""}};
  scopes.Set(IsBestEffort(shape) ? "BestEffort" : "NotBestEffort", "");
  if (!shape.priority_class.empty()) scopes.Set("PriorityClass", shape.priority_class);
  if (shape.names_namespaces) scopes.Set("CrossNamespacePodAffinity", "");
  return quota.scopes.Matches(scopes);
}

QuotaAmounts QuotaTakenBy(const PodShape& shape) {
  QuotaAmounts charge = {shape.requests};
  charge.requests.Set(kPods, 1);
  charge.requests.Set(kPodObjects, 1);
  // The API server counts no other limit, whatever a quota names.
  for (const std::string_view resource : {kCpu, kMemory, kEphemeralStorage}) {
    std::int64_t running = 0;
    std::int64_t peak = 0;
    for (const Container& container : shape.containers) {
      // An init container runs beside the sidecars that are declared before it.
      const std::int64_t together = std::min(running + container.limits.Get(resource), kMaxAmount);
      peak = std::max(peak, together);
      if (!container.runs_to_completion) running = together;
    }
    if (resource == kMemory && shape.pod_memory_limit > 0) peak = shape.pod_memory_limit;
    if (resource == kCpu && shape.pod_cpu_limit > 0) peak = shape.pod_cpu_limit;
    if (peak > 0) charge.limits.Set(resource, peak + shape.overhead.Get(resource));
  }
  return charge;
}

void CountInQuota(QuotaAmounts& used, const PodShape& shape, int sign) {
  const QuotaAmounts charge = QuotaTakenBy(shape);
  for (const auto side : kQuotaSides) {
    for (const auto& [resource, amount] : charge.*side)
      (used.*side).Set(resource, (used.*side).Get(resource) + sign * amount);
  }
}

std::optional<QuotaExcess> FindExcess(const ResourceQuota& quota, const QuotaAmounts& used,
                                      const PodShape& shape) {
  const QuotaAmounts wanted = QuotaTakenBy(shape);
  for (const auto side : kQuotaSides) {
    for (const auto& [resource, hard] : quota.hard.*side) {
      QuotaExcess excess = {side, resource};
      excess.unstated = LeavesUnstated(shape, excess);
      const std::int64_t amount = (wanted.*side).Get(resource);
      if (excess.unstated || (amount > 0 && (used.*side).Get(resource) + amount > hard))
        return excess;
    }
  }
  return std::nullopt;
}

}  // namespace stowage::engine
