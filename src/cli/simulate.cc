#include <memory>
#include <utility>

#include "api/text.h"
#include "cli/commands.h"
#include "cli/offline.h"
#include "engine/simulation/simulation.h"
#include "planner/provision.h"

namespace stowage::cli {
namespace {

struct SimulateOptions : OfflineOptions {
  bool fail_on_unplaced = false;
};

Result<Exit> RunSimulate(const SimulateOptions& options, const Registry& registry) {
  const auto workspace = STOWAGE_TRY(OpenWorkspace(options, registry));
  engine::Simulation simulation = SimulateWithProgress(*workspace);

  std::vector<std::string> notes;
  if (!options.node_types.empty())
    notes = planner::Provision(workspace->cluster, workspace->profiles, simulation);
  for (const auto& [scheduler, pods] : simulation.unknown_schedulers) {
    notes.push_back(
        UnknownSchedulerNote(api::Counted(pods, "pod"), scheduler, workspace->profiles));
  }
  STOWAGE_TRY(Print(report::Render(workspace->cluster, simulation,
                                   ReportOptions(options, *workspace, std::move(notes)))));
  const bool placed = simulation.unplaced.empty() && simulation.refused.empty() &&
                      simulation.refused_objects.empty();
  return options.fail_on_unplaced && !placed ? Exit::kUnplaced : Exit::kDone;
}

}  // namespace

Command SimulateCommand() {
  const auto options = std::make_shared<SimulateOptions>();
  options->roll_out = true;
  return {
      .name = "simulate",
      .summary = "Show where the pending pods would go",
      .details =
          "It never writes to a cluster. Workloads are expanded to their missing replicas, and "
          "changed ones are rolled out.\n\n"
          "Examples:\n"
          "  stowage simulate -f nodes.yaml -f manifests/\n"
          "  stowage simulate -f manifests/ --node-types types.csv\n"
          "  stowage simulate --lose topology.kubernetes.io/zone=us-east-1a --scale max\n"
          "  helm template shop | stowage simulate --live -f - --fail-on-unplaced",
      .flags = ScenarioFlags(*options,
                             {{"--fail-on-unplaced", &options->fail_on_unplaced,
                               "Exit with 3 if a pod fits nowhere, or a quota refuses any object"},
                              NodeTypesFlag(options->node_types)}),
      .run = [options](const Context& context) { return RunSimulate(*options, context.registry); },
  };
}

}  // namespace stowage::cli
