#include "engine/simulation/object_quotas.h"

#include <algorithm>
#include <ranges>
#include <utility>
#include <vector>

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace stowage::engine {
namespace {

constexpr std::string_view kAttributesScope = "VolumeAttributesClass";
/// A request for all devices of a class is charged the most that one claim can be given.
constexpr std::int64_t kMostDevicesOfAClaim = 32;

std::int64_t AmountCharged(const ObjectQuotas::Quota& quota, const ObjectCharge& charge,
                           std::string_view resource) {
  const auto can_match = [&](const Requirement& scope) {
    return charge.scopes && scope.key == kAttributesScope;
  };
  const bool in_scope = std::ranges::all_of(quota.scopes.requirements, can_match) &&
                        quota.scopes.Matches(charge.scopes.value_or(Labels()));
  return in_scope ? charge.amounts.Get(resource) : 0;
}

auto QuotasOver(std::multimap<std::string, ObjectQuotas::Quota>& all, const ObjectCharge& charge) {
  const auto [first, last] = all.equal_range(charge.namespace_name);
  return std::ranges::subrange(first, last);
}

}  // namespace

// A manifest does not say what its resource is called, so each regular plural is charged.
ObjectCharge ObjectCharge::Of(std::string namespace_name, std::string_view group,
                              std::string_view kind) {
  ObjectCharge charge = {std::move(namespace_name)};
  const std::string word = absl::AsciiStrToLower(std::string(kind));
  for (const std::string& plural :
       {word, word + 's', word + "es", word.substr(0, word.size() - 1) + "ies"}) {
    charge.amounts.Set(fmt::format("count/{}{}{}", plural, group.empty() ? "" : ".", group), 1);
    if (group.empty()) charge.amounts.Set(plural, 1);
  }
  return charge;
}

ObjectCharge ObjectCharge::Of(const Claim& claim) {
  ObjectCharge charge = Of(claim.id.namespace_name, "", "PersistentVolumeClaim");
  charge.amounts.Set("requests.storage", claim.bytes);
  if (!claim.storage_class.empty()) {
    const std::string prefix = claim.storage_class + ".storageclass.storage.k8s.io/";
    charge.amounts.Set(prefix + "persistentvolumeclaims", 1);
    charge.amounts.Set(prefix + "requests.storage", claim.bytes);
  }
  Labels& scopes = charge.scopes.emplace();
  if (!claim.attributes_class.empty())
    scopes.Set(std::string(kAttributesScope), claim.attributes_class);
  return charge;
}

// Any of a request's alternatives may be chosen, so each class is charged for its largest.
ObjectCharge ObjectCharge::Of(std::string namespace_name, const ClaimSpec& spec) {
  ObjectCharge charge = Of(std::move(namespace_name), "resource.k8s.io", "ResourceClaim");
  for (const std::vector<DeviceRequest>& alternatives : spec.requests) {
    Resources most;
    for (const DeviceRequest& request : alternatives) {
      most.Max({{request.device_class + ".deviceclass.resource.k8s.io/devices",
                 request.all ? kMostDevicesOfAClaim : static_cast<std::int64_t>(request.count)}});
    }
    charge.amounts.Add(most);
  }
  return charge;
}

void ObjectQuotas::Count(const ObjectCharge& charge, int sign) {
  for (auto& [space, quota] : QuotasOver(quotas, charge)) {
    for (const auto& [resource, hard] : quota.hard) {
      quota.used.Set(resource,
                     quota.used.Get(resource) + sign * AmountCharged(quota, charge, resource));
    }
  }
}

std::optional<std::string> ObjectQuotas::Admit(const ObjectCharge& charge,
                                               const ObjectCharge& before) {
  for (const auto& [space, quota] : QuotasOver(quotas, charge)) {
    std::vector<std::string> requested;
    std::vector<std::string> used;
    std::vector<std::string> limited;
    for (const auto& [resource, hard] : quota.hard) {
      const std::int64_t more =
          AmountCharged(quota, charge, resource) - AmountCharged(quota, before, resource);
      if (more <= 0 || quota.used.Get(resource) + more <= hard) continue;
      const auto term = [&name = resource](std::int64_t amount) {
        return name + '=' + FormatAmount(name.ends_with(".storage") ? kMemory : kPods, amount);
      };
      requested.push_back(term(more));
      used.push_back(term(quota.used.Get(resource)));
      limited.push_back(term(hard));
    }
    if (requested.empty()) continue;
    return fmt::format("exceeded quota: {}, requested: {}, used: {}, limited: {}", quota.name,
                       fmt::join(requested, ","), fmt::join(used, ","), fmt::join(limited, ","));
  }
  Count(before, -1);
  Count(charge);
  return std::nullopt;
}

}  // namespace stowage::engine
