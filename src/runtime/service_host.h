#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include <stowage/client.h>
#include <stowage/election.h>
#include <stowage/metrics.h>
#include <stowage/permission.h>

#include "runtime/secure_port.h"

namespace stowage::runtime {

/// What a host runs: the scheduler, or an operator's controllers.
struct HostedService {
  HealthChecks checks;
  /// Its own. Those that are missing are logged at the start, with any of the host's.
  std::vector<Permission> permissions;
  /// If set, gets the manifests that grant them.
  std::function<void(const std::string& yaml)> on_missing_permissions;

  /// If set, runs once the port is served, before the first bid for the Lease.
  std::function<void(const std::stop_token&)> prepare;
  /// Runs for one term as leader, and returns soon after its token is stopped.
  std::function<void(const std::stop_token&)> lead;
  /// Whether it can lead again after a lost term. Otherwise that is an error.
  bool stands_by_again = false;
};

/// What the election and the secure port need.
std::vector<Permission> HostPermissions(const std::optional<ElectionOptions>& lease,
                                        const ServingOptions& serving);

/// What every long-running process has around its work: leader election, health, metrics, webhooks
/// and a review of its permissions.
class ServiceHost {
 public:
  /// Without a lease, the process always leads. Borrows `metrics`.
  ServiceHost(Client client, std::optional<ElectionOptions> lease, Metrics& metrics);

  /// For `Client::WithWriteGuard`. It may outlive the host.
  std::function<bool()> WriteGuard() const;

  /// Runs until `stop`, and then releases the Lease.
  Result<> Run(const HostedService& service, const ServingOptions& serving,
               const std::stop_token& stop);

 private:
  Result<> LeadWhenElected(const HostedService& service, const std::stop_token& stop);

  const Client client_;
  const std::optional<ElectionOptions> lease_;
  const std::shared_ptr<Election> election_;
  Metrics& metrics_;
};

/// 1 while this process leads.
Gauge LeaderGauge(Metrics& metrics, const std::string& lease);

}  // namespace stowage::runtime
