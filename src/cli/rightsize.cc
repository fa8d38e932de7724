#include <algorithm>
#include <memory>
#include <utility>

#include <fmt/format.h>

#include "advice/rightsizing.h"
#include "api/text.h"
#include "cli/commands.h"
#include "cli/policy_flags.h"
#include "cli/usage.h"
#include "report/rightsizing_report.h"
#include "runtime/host.h"

namespace stowage::cli {
namespace {

struct RightsizeOptions : PolicyOptions {
  input::UsageOptions usage;
  std::string at;
};

Result<Time> TimeToJudge(const RightsizeOptions& options, const input::UsageSource& source) {
  if (options.at.empty()) return runtime::WallClock();
  if (source.kind() != input::UsageSource::Kind::kHistory)
    return Invalid("--at needs a history; give a Prometheus's URL as --usage");
  Result<Time> at = ParseTime(options.at);
  if (!at) return at.error().In("--at");
  if (*at < usage::EndOf(2 * usage::kTwoWeeks)) return Invalid("--at must be after January 1970");
  return at;
}

Result<> PrintPatches(advice::Rightsizing result, const Workspace& workspace,
                      std::vector<std::string> doubts) {
  // kustomize refuses all patches if one is for a workload that it does not have.
  const std::size_t others = std::erase_if(result.containers, [&](const auto& container) {
    return !workspace.manifests.empty() && !workspace.manifests.contains(container.workload->id) &&
           !container.Changes().empty();
  });
  if (others > 0) {
    doubts.push_back(
        fmt::format("only workloads among the manifests are patched, which leaves out {}",
                    api::Counted(others, "container")));
  }
  const report::Patches patches = report::PatchesFor(result);
  for (const std::string& doubt : doubts) PrintWarning(doubt);
  for (const std::string& change : patches.left_out) PrintWarning(change);
  if (patches.yaml.empty())
    PrintWarning("there is nothing to patch; without -o, the table says why");
  return Print(patches.yaml);
}

Result<Exit> RunRightsize(const RightsizeOptions& options, const Registry& registry) {
  const auto source = STOWAGE_TRY(OpenUsageFlag(options.usage, options.client));
  if (!source) return Invalid("--usage is required: a Prometheus's URL, metrics, vpa or a file");
  const Time at = STOWAGE_TRY(TimeToJudge(options, *source));
  const config::PolicyFile file = STOWAGE_TRY(ChosenPolicy(options));
  const auto workspace = STOWAGE_TRY(OpenWorkspace(options, registry));
  WarnOfPolicy(file, workspace->cluster);
  const SurveyedUsage read = STOWAGE_TRY(ReadUsageInto(workspace->cluster, *source, at));

  ProgressLine progress;
  const Time now = runtime::WallClock();
  const planner::Request request = {
      .circumstances = {now},
      .headroom = file.policy.HeadroomAt(now),
      .may_buy = !options.node_types.empty() ||
                 file.policy.replacement == moves::Policy::Replacement::kAutoscaler,
      .progress = progress.For("Packing")};
  const advice::Rightsizing result =
      advice::Rightsize({workspace->cluster, workspace->profiles, file.policy, request},
                        read.workloads, read.usage, at);
  progress.Erase();

  std::vector<std::string> doubts;
  if (std::ranges::none_of(result.containers, &usage::Recommendation::known))
    doubts.emplace_back("--usage names no pod or workload of this cluster.");
  if (options.output == "patch") {
    STOWAGE_TRY(PrintPatches(result, *workspace, std::move(doubts)));
  } else {
    STOWAGE_TRY(Print(Render(result, ReportOptions(options, *workspace, {}, std::move(doubts)))));
  }
  return Exit::kDone;
}

}  // namespace

Command RightsizeCommand() {
  const auto options = std::make_shared<RightsizeOptions>();
  const Flag at = {"--at", &options->at, "Judge as at this RFC 3339 time, with no later sample",
                   "TIME"};
  std::vector<Flag> flags =
      OfflineFlags(*options, PolicyFlags(*options, WithUsageFlags(options->usage, {at})));
  std::ranges::find(flags, "--output", &Flag::LongName)->choices.emplace_back("patch");
  return {
      .name = "rightsize",
      .summary = "Show what each container should request, by what it has used",
      .details =
          "It never writes to a cluster, and changes no limit.\n\n"
          "Examples:\n"
          "  stowage rightsize --usage http://localhost:9090\n"
          "  stowage rightsize --usage http://localhost:9090 -o html > requests.html\n"
          "  stowage rightsize -k overlays/prod --live --usage http://localhost:9090 -o patch > "
          "requests.yaml",
      .flags = std::move(flags),
      .run = [options](const Context& context) { return RunRightsize(*options, context.registry); },
  };
}

}  // namespace stowage::cli
