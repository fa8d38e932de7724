#pragma once

#include <map>
#include <optional>
#include <string>

#include "engine/simulation/object_quotas.h"
#include "engine/simulation/scenario.h"
#include "engine/state/cluster.h"

namespace stowage::engine {

/// Plays the API server's quota admission. Borrows the cluster.
class QuotaLedger {
 public:
  /// Starts from the pods that exist: not the scenario's new ones, nor those that it took away.
  QuotaLedger(const Cluster& cluster, const Scenario& scenario);

  /// Charges a new pod and the claims that are made for it to their quotas. Or else says, as the
  /// API server does, why one refuses it, a claim that it needs or its workload.
  std::optional<std::string> Admit(const Pod& pod);
  void Release(const Pod& pod);

 private:
  using Usage = std::map<const ResourceQuota*, QuotaAmounts>;

  void ChargeAll(Usage& usage, const Pod& pod, int sign) const;
  std::optional<std::string> RefusalOfPod(const Pod& pod);
  std::optional<std::string> RefusalOfWhatItNeeds(const Pod& pod) const;
  std::optional<std::string> AdmitClaims(const Pod& pod);
  void ReleaseClaims(const Pod& pod);
  const ClaimSpec* TemplateOf(const Pod& pod, const ResourceClaimUse& use) const;

  const Cluster& cluster_;
  const Table<ResourceQuota>& quotas_;
  Usage used_;
  ObjectQuotas objects_;
};

}  // namespace stowage::engine
