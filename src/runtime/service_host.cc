#include "runtime/service_host.h"

#include <algorithm>
#include <iterator>
#include <thread>
#include <utility>

#include <stowage/log.h>

#include "client/waiting.h"
#include "runtime/access.h"
#include "runtime/webhook_certificate.h"

namespace stowage::runtime {
namespace {

void ReportMissing(const Client& client, const std::vector<Permission>& wanted,
                   const HostedService& service, const std::stop_token& stop) {
  Result<AccessReport> report = ReviewAccess(client, wanted, stop);
  while (!report && report.error().code == ErrorCode::kUnavailable &&
         client::SleepFor(std::chrono::seconds(10), stop)) {
    report = ReviewAccess(client, wanted, stop);
  }
  if (stop.stop_requested()) return;
  if (!report) return LogWarning("Cannot check permissions", {{"error", report.error().message}});
  for (const Permission& permission : report->missing) {
    LogWarning("Missing permission", {{"rule", Describe(permission)}});
  }
  if (!report->missing.empty() && service.on_missing_permissions)
    service.on_missing_permissions(report->grant);
}

}  // namespace

std::vector<Permission> HostPermissions(const std::optional<ElectionOptions>& lease,
                                        const ServingOptions& serving) {
  std::vector<Permission> wanted;
  if (serving.IssuesCertificate()) wanted = WebhookCertificate::Permissions(serving);
  if (lease) {
    const std::string purpose = "elect a leader";
    wanted.push_back({"coordination.k8s.io", "leases", {"create"}, {}, lease->namespace_, purpose});
    wanted.push_back({"coordination.k8s.io",
                      "leases",
                      {"get", "update"},
                      {lease->name},
                      lease->namespace_,
                      purpose});
  }
  if (serving.server && serving.auth_kubeconfig.empty() && !serving.IsOpen("/metrics")) {
    const std::string purpose = "check who asks for /metrics";
    wanted.push_back({"authentication.k8s.io", "tokenreviews", {"create"}, {}, {}, purpose});
    wanted.push_back({"authorization.k8s.io", "subjectaccessreviews", {"create"}, {}, {}, purpose});
  }
  return wanted;
}

Gauge LeaderGauge(Metrics& metrics, const std::string& lease) {
  return metrics.GetGauge("leader_election_master_status", "1 while this process leads.",
                          {{"name", lease}});
}

ServiceHost::ServiceHost(Client client, std::optional<ElectionOptions> lease, Metrics& metrics)
    : client_(std::move(client)),
      lease_(std::move(lease)),
      election_(lease_ ? std::make_shared<Election>(client_, *lease_) : nullptr),
      metrics_(metrics) {}

std::function<bool()> ServiceHost::WriteGuard() const {
  return [election = election_] { return election == nullptr || election->IsLeader(); };
}

Result<> ServiceHost::Run(const HostedService& service, const ServingOptions& serving,
                          const std::stop_token& stop) {
  SecurePort port(serving, service.checks, metrics_);
  STOWAGE_TRY(port.Start(client_));

  std::vector<Permission> wanted = service.permissions;
  // The port reports what the certificate lacks, since it knows of configurations that were
  // renamed.
  ServingOptions reviewed = serving;
  reviewed.webhook_service.reset();
  std::ranges::copy(HostPermissions(lease_, reviewed), std::back_inserter(wanted));
  const std::jthread review(
      [&](const std::stop_token& ended) { ReportMissing(client_, wanted, service, ended); });

  if (service.prepare) service.prepare(stop);
  if (election_) return LeadWhenElected(service, stop);
  if (!stop.stop_requested()) service.lead(stop);
  return {};
}

Result<> ServiceHost::LeadWhenElected(const HostedService& service, const std::stop_token& stop) {
  const Gauge leading = LeaderGauge(metrics_, lease_->name);
  while (!stop.stop_requested()) {
    Result<> term = election_->Run(stop, [&](const std::stop_token& deposed) {
      leading.Set(1);
      service.lead(deposed);
      leading.Set(0);
    });
    if (term || term.error().code != ErrorCode::kUnavailable || !service.stands_by_again)
      return term;
    LogWarning("No longer the leader; standing by", {{"error", term.error().message}});
  }
  return {};
}

}  // namespace stowage::runtime
