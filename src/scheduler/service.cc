#include "scheduler/service.h"

#include <algorithm>
#include <cstdio>
#include <iterator>
#include <memory>
#include <string>
#include <thread>
#include <utility>

#include <stowage/events.h>
#include <stowage/log.h>
#include <stowage/metrics.h>

#include "client/waiting.h"
#include "runtime/service_host.h"

namespace stowage::scheduler {
namespace {

// A process that wins the lease at once would otherwise read the cluster twice.
constexpr std::chrono::seconds kStandByAfter(1);

runtime::HealthChecks ChecksOf(const Scheduler& scheduler) {
  const auto check = [&scheduler](bool (Scheduler::*passes)() const, const char* fault) {
    return runtime::HealthCheck{"scheduler", [&scheduler, passes, fault] {
                                  return (scheduler.*passes)() ? Result<>() : Failure(fault);
                                }};
  };
  return {.live = {check(&Scheduler::live, "the engine does not respond")},
          .ready = {check(&Scheduler::ready, "the cluster has not been read yet")}};
}

void PrintGrant(const std::string& yaml) {
  LogWarning("The manifests on stdout grant what is missing; no restart is needed");
  std::fputs(yaml.c_str(), stdout);
  std::fflush(stdout);
}

}  // namespace

Result<> Serve(ServiceOptions options, const std::stop_token& stop) {
  const Client client = STOWAGE_TRY(Client::Connect(options.client));
  const config::SchedulerConfig& config = options.scheduler.config;
  runtime::HostedService service{.permissions = SchedulerPermissions(config),
                                 .on_missing_permissions = &PrintGrant,
                                 .stands_by_again = true};
  std::ranges::copy(options.companion_permissions, std::back_inserter(service.permissions));
  for (const plugins::ProfileSpec& profile : config.profiles) {
    LogInfo("Serving pods", {{"schedulerName", profile.name}, {"server", client.server()}});
  }

  Metrics metrics;
  runtime::ServiceHost host(client, LeaseOf(config), metrics);
  const bool elects = config.election.enabled;
  runtime::LeaderGauge(metrics, config.election.name).Set(elects ? 0 : 1);
  options.scheduler.may_write = host.WriteGuard();

  const Client plugins_client = client.WithOwnConnection().WithWriteGuard(host.WriteGuard());
  EventRecorder plugins_events(plugins_client, {.controller = config.profiles.front().name});
  const PluginHandle handle{plugins_client, plugins_events, metrics};
  options.scheduler.registry = options.scheduler.registry.With(handle);

  const auto scheduler =
      STOWAGE_TRY(Scheduler::Start(std::move(options.scheduler), client, metrics));
  const std::jthread standby([&](const std::stop_token& ended) {
    if (elects && client::SleepFor(kStandByAfter, ended)) scheduler->StandBy();
  });
  service.checks = ChecksOf(*scheduler);
  service.lead = [&](const std::stop_token& term) {
    scheduler->Lead(term);
    plugins_events.Flush(std::chrono::seconds(2));
  };
  return host.Run(service, options.serving, stop);
}

}  // namespace stowage::scheduler
