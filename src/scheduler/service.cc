#include "scheduler/service.h"

#include <algorithm>
#include <cstdio>
#include <memory>
#include <thread>
#include <utility>

#include <stowage/election.h>
#include <stowage/log.h>
#include <stowage/metrics.h>

#include "client/waiting.h"
#include "runtime/delegated_auth.h"

namespace stowage::scheduler {
namespace {

// A process that wins the lease at once would otherwise read the cluster twice.
constexpr std::chrono::seconds kStandByAfter(1);

bool IsOpenPath(const std::vector<std::string>& patterns, std::string_view path) {
  return std::ranges::any_of(patterns, [&](std::string_view pattern) {
    return pattern.ends_with('*') ? path.starts_with(pattern.substr(0, pattern.size() - 1))
                                  : path == pattern;
  });
}

runtime::HttpResponse Health(bool well, const char* fault) {
  return well ? runtime::HttpResponse{200, "ok"} : runtime::HttpResponse{500, fault};
}

Result<std::unique_ptr<runtime::HttpServer>> ServeStatus(const ServiceOptions& options,
                                                         const Client& client,
                                                         const Scheduler& scheduler,
                                                         const Metrics& metrics) {
  if (!options.server) return std::unique_ptr<runtime::HttpServer>();
  const auto auth = std::make_shared<runtime::DelegatedAuth>(
      options.auth_kubeconfig.empty() ? client
                                      : STOWAGE_TRY(Client::Connect({options.auth_kubeconfig})));
  const auto handle = [auth, open = options.open_paths, &scheduler,
                       &metrics](const runtime::HttpRequest& request) -> runtime::HttpResponse {
    const std::string& path = request.path;
    if (path != "/healthz" && path != "/livez" && path != "/readyz" && path != "/metrics") {
      return {404, "not found"};
    }
    if (!IsOpenPath(open, path)) {
      if (auto refusal = auth->Refusal(request)) return *std::move(refusal);
    }
    if (path == "/metrics") return {200, metrics.Render(), "text/plain; version=0.0.4"};
    if (path == "/readyz") return Health(scheduler.ready(), "the cluster has not been read yet");
    return Health(scheduler.live(), "the engine does not respond");
  };
  auto server = runtime::HttpServer::Start(*options.server, handle);
  if (!server) {
    return Error{server.error().code,
                 server.error().message + "; choose another --secure-port, or 0 for none"};
  }
  LogInfo("Serving health and metrics", {{"port", (*server)->port()}});
  return server;
}

void ReportMissingPermissions(const Client& client, const std::vector<Permission>& wanted,
                              const std::stop_token& stop) {
  Result<AccessReport> report = ReviewAccess(client, wanted, stop);
  while (!report && report.error().code == ErrorCode::kUnavailable &&
         client::SleepFor(std::chrono::seconds(10), stop)) {
    report = ReviewAccess(client, wanted, stop);
  }
  if (stop.stop_requested()) return;
  if (!report) return LogWarning("Cannot check permissions", {{"error", report.error().message}});
  for (const Permission& permission : report->missing) {
    LogWarning("Missing permission", {{"rule", permission.Describe()}});
  }
  if (report->missing.empty()) return;
  LogWarning("The manifests on stdout grant what is missing; no restart is needed");
  std::fputs(report->grant.c_str(), stdout);
  std::fflush(stdout);
}

Result<> LeadWhenElected(Election& election, Scheduler& scheduler, const Gauge& status,
                         const std::stop_token& stop) {
  const std::jthread standby([&](const std::stop_token& ended) {
    if (client::SleepFor(kStandByAfter, ended)) scheduler.StandBy();
  });
  while (!stop.stop_requested()) {
    const Result<> term = election.Run(stop, [&](const std::stop_token& deposed) {
      status.Set(1);
      scheduler.Lead(deposed);
      status.Set(0);
    });
    if (term) break;
    if (term.error().code != ErrorCode::kUnavailable) return term.error();
    LogWarning("No longer the leader; standing by", {{"error", term.error().message}});
  }
  return {};
}

}  // namespace

Result<> Serve(ServiceOptions options, const std::stop_token& stop) {
  const Client client = STOWAGE_TRY(Client::Connect(options.client));
  const config::LeaderElection lease = options.scheduler.config.election;
  std::vector<Permission> wanted = SchedulerPermissions(
      options.scheduler.config, options.server && options.auth_kubeconfig.empty() &&
                                    !IsOpenPath(options.open_paths, "/metrics"));
  std::ranges::copy(options.companion_permissions, std::back_inserter(wanted));

  Metrics metrics;
  std::shared_ptr<Election> election;

  if (lease.enabled) {
    election = std::make_shared<Election>(
        client, ElectionOptions{lease.name, lease.namespace_name, "", lease.lease_duration,
                                lease.renew_deadline, lease.retry_period});
    options.scheduler.may_write = [election] { return election->IsLeader(); };
  }
  for (const plugins::ProfileSpec& profile : options.scheduler.config.profiles) {
    LogInfo("Serving pods", {{"schedulerName", profile.name}, {"server", client.server()}});
  }
  const auto scheduler =
      STOWAGE_TRY(Scheduler::Start(std::move(options.scheduler), client, metrics));
  const auto server = STOWAGE_TRY(ServeStatus(options, client, *scheduler, metrics));
  const std::jthread review(
      [&](const std::stop_token& ended) { ReportMissingPermissions(client, wanted, ended); });

  const Gauge status = metrics.GetGauge("leader_election_master_status",
                                        "1 while this process leads.", {{"name", lease.name}});
  if (election) return LeadWhenElected(*election, *scheduler, status, stop);
  status.Set(1);
  scheduler->Lead(stop);
  return {};
}

}  // namespace stowage::scheduler
