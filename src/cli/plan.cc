#include "planner/plan.h"

#include <chrono>
#include <map>
#include <memory>
#include <utility>

#include "api/text.h"
#include "cli/commands.h"
#include "cli/offline.h"
#include "config/policy.h"

namespace stowage::cli {
namespace {

struct PlanCommandOptions : OfflineOptions {
  std::string policy;
};

Result<Exit> RunPlan(const PlanCommandOptions& options, const Registry& registry) {
  const config::PolicyFile policy = STOWAGE_TRY(config::LoadPolicy(options.policy));
  const auto workspace = STOWAGE_TRY(OpenWorkspace(options, registry));
  for (const std::string& warning : policy.warnings) PrintWarning(warning);

  ProgressLine progress;
  const planner::Plan plan = planner::MakePlan(
      workspace->cluster, workspace->profiles, policy.policy,
      {.now = std::chrono::time_point_cast<Duration>(std::chrono::system_clock::now()),
       .progress = progress.For("Trying nodes")});
  progress.Erase();

  std::map<std::string, std::size_t> foreign;
  for (const planner::Drain& drain : plan.drains) {
    for (const planner::Move& move : drain.moves) {
      if (!move.steered) ++foreign[move.pod->shape->scheduler_name];
    }
  }
  std::vector<std::string> notes;
  notes.reserve(foreign.size());
  for (const auto& [scheduler, pods] : foreign) {
    notes.push_back(
        UnknownSchedulerNote(api::Counted(pods, "moved pod"), scheduler, workspace->profiles) +
        " Their destinations are forecasts.");
  }
  STOWAGE_TRY(
      Print(report::Render(workspace->cluster, plan, ReportOptions(options, std::move(notes)))));
  return Exit::kDone;
}

}  // namespace

Command PlanCommand() {
  const auto options = std::make_shared<PlanCommandOptions>();
  return {
      .name = "plan",
      .summary = "Show which nodes can go, what that saves, and what blocks the rest",
      .details =
          "It never writes to a cluster, and needs only to list.\n\n"
          "Examples:\n"
          "  stowage plan --prices prices.csv\n"
          "  stowage plan -f cluster.json.gz --policy policy.yaml -o html > plan.html",
      .flags = OfflineFlags(
          *options,
          {{"--policy", &options->policy,
            "A ConsolidationPolicy, DeschedulerPolicy, Provisioner or NodePool", "FILE"}}),
      .run = [options](const Context& context) { return RunPlan(*options, context.registry); },
  };
}

}  // namespace stowage::cli
