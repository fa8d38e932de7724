#include "cli/offline.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "api/spelling.h"
#include "api/text.h"
#include "config/scheduler_config.h"
#include "input/prices/prices.h"
#include "input/snapshot.h"
#include "plugins/builtins.h"
#include "report/wording.h"

namespace stowage::cli {
namespace {

// In the order of report::Format.
constexpr std::array<const char*, 5> kOutputFormats = {"table", "wide", "json", "yaml", "html"};

Result<input::Inputs> InputsOf(const OfflineOptions& options) {
  if (std::ranges::count(options.paths, "-") > 1) return Invalid("-f - can be given only once");
  input::Inputs inputs{.paths = options.paths,
                       .kustomizations = options.kustomizations,
                       .lost_nodes = options.lose,
                       .for_purchases = !options.node_types.empty(),
                       .autoscalers_at_maximum = options.scale == "max",
                       .roll_out = options.roll_out};
  if (options.live || (options.paths.empty() && options.kustomizations.empty())) {
    Result<Client> client = Client::Connect(options.client);
    if (!client && options.live) return client.error();
    if (!client) return Invalid(client.error().message + "; or read files with -f");
    inputs.default_namespace = client->default_namespace();
    inputs.cluster = *std::move(client);
  } else if (!options.client.kubeconfig.empty() || !options.client.context.empty()) {
    PrintWarning("only the files are read; --live adds them to the cluster");
  }
  if (!options.namespace_name.empty()) inputs.default_namespace = options.namespace_name;
  return inputs;
}

}  // namespace

std::vector<Flag> OfflineFlags(OfflineOptions& options, const std::vector<Flag>& own) {
  std::vector<Flag> flags = {
      {"-f,--filename", &options.paths, "A file or folder of objects, or - for stdin; repeatable",
       "PATH"},
      {"-k,--kustomize", &options.kustomizations, "A kustomization's folder; repeatable", "DIR"},
      {"--live", &options.live,
       "Add the files to the cluster, which is otherwise read only without them"},
      {"--kubeconfig", &options.client.kubeconfig, "In place of $KUBECONFIG or ~/.kube/config",
       "FILE"},
      {"--context", &options.client.context, "The kubeconfig's context", "NAME"},
      {"-n,--namespace", &options.namespace_name,
       "For objects that name none; for plan, also the team to report on", "NAME"},
      {"--config", &options.config, "A KubeSchedulerConfiguration of any version", "FILE"},
      {"--prices", &options.prices, "Hourly prices, as YAML or CSV", "FILE"},
      {"-o,--output",
       &options.output,
       "The format",
       "",
       {kOutputFormats.begin(), kOutputFormats.end()}},
  };
  flags.insert(flags.end(), own.begin(), own.end());
  return flags;
}

std::vector<Flag> ScenarioFlags(OfflineOptions& options, std::vector<Flag> own) {
  own.insert(own.begin(),
             {{"--lose", &options.lose,
               "These nodes vanish, and their pods are placed again; a label selector or a name, "
               "repeatable",
               "SELECTOR"},
              {"--scale",
               &options.scale,
               "Put each HorizontalPodAutoscaler at its maximum",
               "",
               {"max"}}});
  return OfflineFlags(options, own);
}

Flag NodeTypesFlag(std::string& path) {
  return {"--node-types", &path,
          "The types that can be bought, with their prices: a table, or Vantage's JSON", "FILE"};
}

Result<std::unique_ptr<Workspace>> OpenWorkspace(const OfflineOptions& options,
                                                 const Registry& registry) {
  const config::SchedulerConfig config =
      STOWAGE_TRY(config::LoadSchedulerConfig(options.config, registry));
  auto workspace = std::make_unique<Workspace>(
      STOWAGE_TRY(input::LoadPrices(options.prices, options.node_types)));
  workspace->profiles =
      STOWAGE_TRY(plugins::BuildProfiles(config.profiles, registry, workspace->cluster));

  input::Inputs inputs = STOWAGE_TRY(InputsOf(options));
  ProgressLine progress;
  inputs.needs = workspace->profiles.needs();
  inputs.progress = [&](std::size_t objects) { progress.Show("Reading objects", objects, 0); };
  input::Snapshot snapshot = STOWAGE_TRY(input::Load(inputs));

  for (const std::string& warning : config.warnings) PrintWarning(warning);
  if (!config.extenders.empty()) {
    PrintWarning(options.config +
                 ": extenders are called only by `run`, so it may decide otherwise");
  }
  for (const std::string& warning : snapshot.warnings) PrintWarning(warning);
  if (!snapshot.caveat.empty()) PrintWarning(snapshot.caveat);
  workspace->caveat = std::move(snapshot.caveat);
  workspace->manifests = std::move(snapshot.manifests);
  workspace->scenario = std::move(snapshot.scenario);
  std::move(snapshot).MoveInto(workspace->cluster);
  for (const std::string& doubt : report::DoubtsAboutPrices(workspace->cluster)) {
    PrintWarning((options.prices.empty() ? options.node_types : options.prices) + ": " + doubt);
  }
  workspace->default_namespace = inputs.default_namespace;
  return workspace;
}

engine::Simulation SimulateWithProgress(Workspace& workspace) {
  ProgressLine progress;
  return engine::Simulate(workspace.cluster, workspace.profiles, progress.For("Placing pods"),
                          workspace.scenario);
}

report::Options ReportOptions(const OfflineOptions& options, const Workspace& workspace,
                              std::vector<std::string> notes, std::vector<std::string> doubts) {
  const auto format = static_cast<report::Format>(
      std::ranges::find(kOutputFormats, options.output) - kOutputFormats.begin());
  if (format != report::Format::kTable && format != report::Format::kWide) {
    for (const std::string& doubt : doubts) PrintWarning(doubt);
    for (const std::string& note : notes) PrintWarning(note);
  }
  if (!workspace.caveat.empty()) notes.insert(notes.begin(), workspace.caveat);
  return {format,           WantsColor(stdout),        TerminalWidth(),
          std::move(notes), !workspace.caveat.empty(), std::move(doubts)};
}

std::string Suggestion(std::string_view word, const std::set<std::string_view>& known) {
  const std::vector words(known.begin(), known.end());
  const std::optional<std::string_view> nearest = api::NearestWord(word, words);
  return nearest ? fmt::format("; did you mean {}?", api::Quoted(*nearest)) : "";
}

std::string UnknownSchedulerNote(std::string_view pods, std::string_view scheduler,
                                 const engine::Profiles& profiles) {
  return fmt::format(
      "No profile serves the schedulerName {} of {}, so the first, {}, stands in here.", scheduler,
      pods, profiles.all.front()->name());
}

}  // namespace stowage::cli
