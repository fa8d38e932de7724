#include "engine/simulation/quota_ledger.h"

#include <utility>
#include <vector>

#include <fmt/format.h>

#include "engine/objects/quota.h"

namespace stowage::engine {

QuotaLedger::QuotaLedger(const Cluster& cluster, const Scenario& scenario)
    : cluster_(cluster), quotas_(cluster.table<ResourceQuota>()) {
  if (quotas_.empty()) return;
  if (scenario.object_quotas) objects_ = *scenario.object_quotas;
  // A status also counts the pods that the input lacks, but may be behind those that it has.
  Usage stated;
  for (const ResourceQuota& quota : quotas_.All())
    stated[&quota] = quota.used.value_or(QuotaAmounts());
  for (const PodPtr& pod : scenario.removed) {
    ChargeAll(stated, *pod, -1);
    ReleaseClaims(*pod);
  }
  for (const PodId id : cluster.Pods()) {
    const Pod& pod = cluster.pod(id);
    if (pod.Finished()) {
      for (const ResourceQuota& quota : quotas_.In(pod.namespace_name())) {
        if (IsCharged(quota, *pod.traits, *pod.shape))
          used_[&quota].requests.Add({{std::string(kPodObjects), 1}});
      }
    } else if (pod.terminating || scenario.loss.displaced.contains(pod.Key())) {
      ChargeAll(stated, pod, -1);
    } else if (!scenario.new_pods.contains(&pod)) {
      ChargeAll(used_, pod, 1);
    }
  }
  for (const auto& [quota, amounts] : stated) {
    used_[quota].requests.Max(amounts.requests);
    used_[quota].limits.Max(amounts.limits);
  }
}

std::optional<std::string> QuotaLedger::Admit(const Pod& pod) {
  if (quotas_.empty()) return std::nullopt;
  std::optional<std::string> refusal = RefusalOfWhatItNeeds(pod);
  if (!refusal) refusal = RefusalOfPod(pod);
  if (!refusal) refusal = AdmitClaims(pod);
  if (!refusal) ChargeAll(used_, pod, 1);
  return refusal;
}

void QuotaLedger::Release(const Pod& pod) {
  ChargeAll(used_, pod, -1);
  ReleaseClaims(pod);
}

std::optional<std::string> QuotaLedger::RefusalOfPod(const Pod& pod) {
  for (const ResourceQuota& quota : quotas_.In(pod.namespace_name())) {
    if (!IsCharged(quota, *pod.traits, *pod.shape)) continue;
    const std::optional<QuotaExcess> excess = FindExcess(quota, used_[&quota], *pod.shape);
    if (!excess) continue;
    const std::string& resource = excess->resource;
    const bool counts = resource == kPods || resource == kPodObjects;
    const char* prefix = excess->of_limits() ? "limits." : counts ? "" : "requests.";
    if (excess->unstated)
      return fmt::format("failed quota: {}: must specify {}{}", quota.id.name, prefix, resource);
    const auto term = [&](const QuotaAmounts& amounts) {
      return fmt::format("{}{}={}", prefix, resource,
                         FormatAmount(resource, (amounts.*excess->side).Get(resource)));
    };
    return fmt::format("exceeded quota: {}, requested: {}, used: {}, limited: {}", quota.id.name,
                       term(QuotaTakenBy(*pod.shape)), term(used_[&quota]), term(quota.hard));
  }
  return std::nullopt;
}

std::optional<std::string> QuotaLedger::RefusalOfWhatItNeeds(const Pod& pod) const {
  if (objects_.refused.empty()) return std::nullopt;
  std::vector<std::string> needed;
  if (pod.traits->controller) needed.push_back(pod.traits->controller->KindAndName());
  if (const Controller* set = cluster_.ControllerOf(pod); set != nullptr && set->controller)
    needed.push_back(set->controller->KindAndName());
  for (const ClaimUse& use : pod.claims) needed.push_back("PersistentVolumeClaim/" + use.name);
  for (const ResourceClaimUse& use : pod.resource_claims)
    needed.push_back("ResourceClaim/" + use.claim_name);
  for (const std::string& name : needed) {
    const auto found = objects_.refused.find({pod.namespace_name(), name});
    if (found != objects_.refused.end()) return fmt::format("{}: {}", name, found->second);
  }
  return std::nullopt;
}

std::optional<std::string> QuotaLedger::AdmitClaims(const Pod& pod) {
  std::vector<ObjectCharge> charges;
  for (const ClaimUse& use : pod.claims) {
    const Claim* claim = cluster_.table<Claim>().Find(pod.namespace_name(), use.name);
    if (claim != nullptr && objects_.unmade_claims.contains(claim->id))
      charges.push_back(ObjectCharge::Of(*claim));
  }
  for (const ResourceClaimUse& use : pod.resource_claims) {
    if (const ClaimSpec* spec = TemplateOf(pod, use); spec != nullptr && use.claim_name.empty())
      charges.push_back(ObjectCharge::Of(pod.namespace_name(), *spec));
  }
  for (std::size_t i = 0; i < charges.size(); ++i) {
    const std::optional<std::string> refusal = objects_.Admit(charges[i]);
    if (!refusal) continue;
    while (i-- > 0) objects_.Count(charges[i], -1);
    return "its claim: " + *refusal;
  }
  for (const ClaimUse& use : pod.claims)
    objects_.unmade_claims.erase({pod.namespace_name(), use.name});
  return std::nullopt;
}

// Only the claims that the pod owns go with it.
void QuotaLedger::ReleaseClaims(const Pod& pod) {
  for (const ClaimUse& use : pod.claims) {
    const Claim* claim = cluster_.table<Claim>().Find(pod.namespace_name(), use.name);
    if (use.ephemeral && claim != nullptr && objects_.unmade_claims.insert(claim->id).second)
      objects_.Count(ObjectCharge::Of(*claim), -1);
  }
  for (const ResourceClaimUse& use : pod.resource_claims) {
    if (const ClaimSpec* spec = TemplateOf(pod, use); spec != nullptr && !use.claim_name.empty())
      objects_.Count(ObjectCharge::Of(pod.namespace_name(), *spec), -1);
  }
}

const ClaimSpec* QuotaLedger::TemplateOf(const Pod& pod, const ResourceClaimUse& use) const {
  const auto* found =
      cluster_.table<ResourceClaimTemplate>().Find(pod.namespace_name(), use.template_name);
  return found == nullptr ? nullptr : found->spec.get();
}

void QuotaLedger::ChargeAll(Usage& usage, const Pod& pod, int sign) const {
  for (const ResourceQuota& quota : quotas_.In(pod.namespace_name())) {
    if (IsCharged(quota, *pod.traits, *pod.shape)) CountInQuota(usage[&quota], *pod.shape, sign);
  }
}

}  // namespace stowage::engine
