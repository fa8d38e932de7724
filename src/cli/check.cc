#include <algorithm>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <fmt/format.h>

#include <stowage/client.h>

#include "api/json.h"
#include "api/text.h"
#include "api/yaml.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/datasets.h"
#include "cli/webhook_service.h"
#include "config/policy.h"
#include "config/scheduler_config.h"
#include "consolidator/guard_webhook.h"
#include "consolidator/providers/provider.h"
#include "consolidator/service.h"
#include "consolidator/steering.h"
#include "consolidator/webhook_probe.h"
#include "resizer/service.h"
#include "runtime/access.h"
#include "runtime/service_host.h"
#include "scheduler/permissions.h"
#include "scheduler/unserved.h"

namespace stowage::cli {
namespace {

struct CheckFlags {
  std::string config;
  std::string policy;
  std::string usage;
  std::string output = "table";
  ClientOptions client;
  std::optional<bool> leader_elect;
  std::optional<std::string> lease_name, lease_namespace;
  bool metrics = true;
  bool datasets = false;
  std::optional<std::string> webhook_service;

  bool WantsCluster() const {
    return !client.kubeconfig.empty() || !client.context.empty() ||
           !client.impersonate_user.empty();
  }
};

Result<> PrintChecked(const CheckFlags& flags, const std::string& path,
                      const boost::json::object& document) {
  if (path.empty()) return {};
  if (flags.output == "json") return Print(api::ToPrettyJson(document));
  if (flags.output == "table") return Print(fmt::format("{} is valid.\n", api::Printable(path)));
  const bool several = !flags.config.empty() && !flags.policy.empty();
  return Print((several ? "---\n" : "") + api::ToYaml(document));
}

Result<Exit> CheckCluster(const CheckFlags& flags, const config::SchedulerConfig& config,
                          const std::vector<Permission>& wanted) {
  const Client client = STOWAGE_TRY(Client::Connect(flags.client));
  runtime::AccessReport access = STOWAGE_TRY(runtime::ReviewAccess(client, wanted));
  // This fails without the right to list pods, which is reported below.
  if (const auto unserved = scheduler::FindUnservedPods(client, config)) {
    for (const std::string& warning : *unserved) PrintWarning(warning);
  }
  const auto optional =
      STOWAGE_TRY(runtime::ReviewAccess(client, scheduler::OptionalSchedulerPermissions()));
  for (const Permission& permission : optional.missing)
    PrintWarning("missing, but optional: " + runtime::Describe(permission));
  if (!access.missing.empty()) access.grant += optional.grant;
  if (access.missing.empty()) {
    if (flags.output == "table") STOWAGE_TRY(Print("Every permission is granted.\n"));
    return Exit::kDone;
  }
  for (const Permission& permission : access.missing) {
    PrintError("missing permission: " + runtime::Describe(permission));
  }
  if (flags.output != "json") STOWAGE_TRY(Print(access.grant));
  return Exit::kFailed;
}

/// Returns false if the webhook is known not to be reached. This looks with the caller's own
/// rights, since Stowage has no need of them.
Result<bool> CheckNeighbours(const CheckFlags& flags, const config::SchedulerConfig& config,
                             const moves::Policy& policy, const runtime::ServingOptions& serving) {
  ClientOptions own = flags.client;
  own.impersonate_user.clear();
  own.impersonate_groups.clear();
  const Client client = STOWAGE_TRY(Client::Connect(own));
  std::vector<std::string> schedulers;
  for (const auto& profile : config.profiles) schedulers.push_back(profile.name);
  for (const consolidator::Provider* provider : consolidator::AllProviders()) {
    if (flags.policy.empty()) break;
    const auto findings = provider->ReviewSettings(client, policy, schedulers);
    if (!findings) {
      PrintWarning("not checked: " + findings.error().message);
      continue;
    }
    for (const std::string& finding : *findings) PrintWarning(finding);
  }

  if (!serving.webhook_service) return true;
  const auto& [namespace_name, name] = *serving.webhook_service;
  const Result<bool> reached = consolidator::ReachesWebhook(client, namespace_name, name);
  if (!reached) {
    PrintWarning("the webhook is not checked: " + reached.error().message);
  } else if (!*reached) {
    PrintError(fmt::format(
        "the API server does not reach the webhook {}, so no pod is steered; Stowage must be "
        "running, and firewalls and NetworkPolicies must let the control plane reach its port",
        name));
  }
  return !reached || *reached;
}

Result<Exit> RunCheck(const CheckFlags& flags, const Registry& registry) {
  if (flags.config.empty() && flags.policy.empty() && !flags.WantsCluster()) {
    return Invalid("nothing to check; give --config, --policy or --kubeconfig");
  }
  runtime::ServingOptions serving{.server = runtime::HttpServerOptions()};
  if (!flags.metrics) serving.open_paths.emplace_back("/metrics");
  STOWAGE_TRY(ApplyWebhookService(flags.webhook_service, serving));
  config::SchedulerConfig config = STOWAGE_TRY(config::LoadSchedulerConfig(flags.config, registry));
  const config::PolicyFile policy = STOWAGE_TRY(config::LoadPolicy(flags.policy));
  const config::PolicyFile printed = STOWAGE_TRY(config::LoadPolicy(
      flags.policy, {},
      flags.output == "table" ? config::Reading::kAsStored : config::Reading::kWhole));
  for (const auto& warnings : {config.warnings, config.live_warnings, printed.warnings}) {
    for (const std::string& warning : warnings) PrintWarning(warning);
  }
  // With a cluster, stdout is left to the manifests that grant what is missing.
  if (flags.output != "table" || !flags.WantsCluster()) {
    STOWAGE_TRY(PrintChecked(flags, flags.config, config.as_v1));
    STOWAGE_TRY(PrintChecked(flags, flags.policy, config::ToDocument(printed.policy)));
  }
  if (!flags.WantsCluster()) return Exit::kDone;

  config::LeaderElection& election = config.election;
  election.enabled = flags.leader_elect.value_or(election.enabled);
  election.name = flags.lease_name.value_or(election.name);
  election.namespace_name = flags.lease_namespace.value_or(election.namespace_name);
  std::vector<Permission> wanted = scheduler::SchedulerPermissions(config);
  if (serving.webhook_service && policy.policy.guard_evictions)
    serving.webhooks = {consolidator::SteeringWebhook(nullptr),
                        consolidator::GuardWebhook(nullptr)};
  const auto hosting = runtime::HostPermissions(scheduler::LeaseOf(config), serving);
  wanted.insert(wanted.end(), hosting.begin(), hosting.end());
  if (!flags.policy.empty()) {
    const auto more = consolidator::ConsolidatorPermissions(policy.policy, config);
    wanted.insert(wanted.end(), more.begin(), more.end());
  }
  std::ranges::move(resizer::ResizerPermissions(policy.policy, flags.usage, config),
                    std::back_inserter(wanted));
  if (flags.datasets) AddDatasetPermissions(wanted);
  const Exit exit = STOWAGE_TRY(CheckCluster(flags, config, wanted));
  return STOWAGE_TRY(CheckNeighbours(flags, config, policy.policy, serving)) ? exit : Exit::kFailed;
}

}  // namespace

Command CheckCommand() {
  const auto flags = std::make_shared<CheckFlags>();
  return {
      .name = "check",
      .summary = "Validate a configuration and a policy, and whether a cluster suits them",
      .details =
          "Examples:\n"
          "  stowage check --config old-scheduler.yaml -o yaml > scheduler.yaml\n"
          "  stowage check --policy descheduler.yaml -o yaml > policy.yaml\n"
          "  stowage check --kubeconfig ~/.kube/config --as system:serviceaccount:stowage:stowage",
      .flags =
          {
              {"--config", &flags->config, "A KubeSchedulerConfiguration of any version", "FILE"},
              {"--policy", &flags->policy,
               "A ConsolidationPolicy, DeschedulerPolicy, Provisioner or NodePool", "FILE"},
              {"-o,--output",
               &flags->output,
               "With yaml or json, print them in the current version",
               "FORMAT",
               {"table", "yaml", "json"}},
              {"--kubeconfig", &flags->client.kubeconfig,
               "Check this cluster's permissions, autoscaler and webhook", "FILE"},
              {"--context", &flags->client.context, "The same for this context", "NAME"},
              {"--as", &flags->client.impersonate_user,
               "Check this user's, or system:serviceaccount:NAMESPACE:NAME's", "USER"},
              {"--as-group", &flags->client.impersonate_groups, "A group of that user", "GROUP"},
              {"--leader-elect", &flags->leader_elect,
               "Whether the Lease's permissions are needed"},
              {"--leader-elect-resource-name", &flags->lease_name,
               "The Lease, as `run` is given it", "NAME"},
              {"--leader-elect-resource-namespace", &flags->lease_namespace,
               "Its namespace, which under Helm is the release's", "NAME"},
              {"--metrics", &flags->metrics, "Whether those for serving /metrics are needed"},
              {"--datasets", &flags->datasets, "Whether those for serving datasets are needed"},
              {"--usage", &flags->usage,
               "As `run` is given it, since a source may need permissions", "SOURCE"},
              WebhookServiceFlag(flags->webhook_service),
          },
      .run = [flags](const Context& context) { return RunCheck(*flags, context.registry); },
  };
}

}  // namespace stowage::cli
