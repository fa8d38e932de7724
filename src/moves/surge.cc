#include "moves/surge.h"

#include <algorithm>

#include <fmt/format.h>

#include "moves/quota.h"

namespace stowage::moves {

bool WantsSurge(Facts& facts, const Subject& subject) {
  if (facts.policy.singletons != Policy::Handling::kSurge || subject.workload == nullptr)
    return false;
  return subject.workload->replicas <= 1 ||
         (subject.budgets.size() == 1 && facts.NeverAllows(*subject.budgets[0]));
}

std::optional<std::string> WhyNoSurge(Facts& facts, const Subject& subject) {
  const engine::Pod& pod = *subject.pod;
  const engine::Workload& workload = subject.workload->view;
  if (workload.kind() != "Deployment" || !pod.traits->labels.Get(engine::kTemplateHashLabel))
    return "only a Deployment's can";
  if (workload.controller() == nullptr) return "the Deployment is not among the objects read";
  if (!workload.controller()->may_surge) return "its strategy is Recreate, or has a maxSurge of 0";
  for (const engine::ClaimUse& use : pod.claims) {
    if (!use.ephemeral && IsSingleNodeClaim(facts.cluster, pod, use))
      return fmt::format("only one node can mount its claim {}", use.name);
  }
  if (!pod.disks.empty())
    return fmt::format("only one node can mount its disk {}", pod.disks[0].id);
  return QuotaRefusal(facts, subject, Method::kSurge);
}

std::string SurgeRemark(Facts& facts, const Subject& subject) {
  const auto why = WantsSurge(facts, subject) ? WhyNoSurge(facts, subject) : std::nullopt;
  return why ? ", and its replacement cannot start first: " + *why : "";
}

bool IsSingleNodeClaim(const engine::Cluster& cluster, const engine::Pod& pod,
                       const engine::ClaimUse& use) {
  const auto* claim = cluster.table<engine::Claim>().Find(pod.namespace_name(), use.name);
  return claim == nullptr ||
         (claim->access_modes & (engine::kReadOnlyMany | engine::kReadWriteMany)) == 0;
}

}  // namespace stowage::moves
