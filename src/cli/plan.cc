#include "planner/plan.h"

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <fmt/format.h>

#include "advice/advise.h"
#include "advice/peak.h"
#include "advice/rightsizing.h"
#include "api/text.h"
#include "cli/commands.h"
#include "cli/policy_flags.h"
#include "cli/usage.h"
#include "runtime/host.h"

namespace stowage::cli {
namespace {

struct PlanCommandOptions : PolicyOptions {
  std::string cost_by;
  std::string peak;  ///< --scale. Unlike simulate's, it leaves the workloads as they are.
  input::UsageOptions usage;
};

/// Nothing unless -n or --cost-by names one team that has a running pod.
Result<std::optional<advice::Team>> TeamOf(const PlanCommandOptions& options,
                                           const engine::Cluster& cluster) {
  const std::size_t equals = options.cost_by.find('=');
  const std::string label = options.cost_by.substr(0, equals);
  std::set<std::string_view> namespaces;
  std::set<std::string_view> values;
  advice::Team team = {options.namespace_name};
  if (team.namespace_name.empty() && options.cost_by.empty()) return std::optional<advice::Team>();
  if (equals != std::string::npos)
    team = {options.namespace_name, label, options.cost_by.substr(equals + 1)};
  bool has_pods = false;
  cluster.ForEachPlacedPod(
      [&](engine::PodId /*id*/, const engine::Pod& pod, engine::NodeIndex node) {
        if (!cluster.nodes().Has(node)) return;
        namespaces.insert(pod.namespace_name());
        if (const auto value = advice::TeamLabelOf(cluster, pod, label)) values.insert(*value);
        has_pods |= team.Has(cluster, pod);
      });
  if (!options.cost_by.empty() && values.empty())
    return Invalid(fmt::format("--cost-by: no running pod or its namespace has the label {}",
                               api::Quoted(label)));
  if (team.Name().empty()) return std::optional<advice::Team>();
  if (has_pods) return std::optional(team);
  if (!team.label.empty()) {
    return Invalid(fmt::format("--cost-by: no running pod is of {}{}", api::Quoted(team.Name()),
                               Suggestion(team.value, values)));
  }
  // It may be meant only for the objects that name no namespace.
  PrintWarning(fmt::format("-n: this is the whole cluster's plan, since no pod runs in {}{}",
                           api::Quoted(team.namespace_name),
                           Suggestion(team.namespace_name, namespaces)));
  return std::optional<advice::Team>();
}

std::vector<std::string> DoubtsAboutMoves(const advice::Plan& plan,
                                          const engine::Profiles& profiles) {
  absl::flat_hash_map<std::pair<const engine::PodShape*, bool>, std::size_t> replicas;
  const auto count = [&](const std::vector<planner::Move>& moves) {
    for (const planner::Move& move : moves) ++replicas[{move.pod->shape.get(), move.steered}];
  };
  count(plan.repairs);
  for (const planner::Drain& drain : plan.drains) count(drain.moves);
  std::map<std::string, std::size_t> foreign;
  std::size_t unsized = 0;
  std::size_t steered = 0;
  for (const auto& [kind, pods] : replicas) {
    const auto& [shape, is_steered] = kind;
    if (!is_steered) {
      foreign[shape->scheduler_name] += pods;
    } else if (std::ranges::count(profiles.all, shape->scheduler_name, &engine::Profile::name) ==
               0) {
      steered += pods;
    }
    if (shape->requests.Get(engine::kCpu) == 0 && shape->requests.Get(engine::kMemory) == 0)
      unsized += pods;
  }
  std::vector<std::string> doubts;
  if (unsized > 0) {
    doubts.push_back(
        fmt::format("{} no requests for CPU or memory, so the room that they need is unknown, and "
                    "the saving may not be real.",
                    api::Counted(unsized, "moved pod has", "moved pods have")));
  }
  for (const auto& [scheduler, pods] : foreign)
    doubts.push_back(UnknownSchedulerNote(api::Counted(pods, "moved pod"), scheduler, profiles) +
                     " Their destinations are forecasts.");
  if (steered > 0) {
    doubts.push_back(
        fmt::format("{} of the default scheduler will land as planned only if the steering webhook "
                    "is installed.",
                    api::Counted(steered, "moved pod")));
  }
  return doubts;
}

std::string NoteOnUsage(const usage::Usage& usage, std::size_t known_pods) {
  if (known_pods == 0) return "--usage names no pod or workload of this cluster.";
  return fmt::format(
      "The use of {} is known, and no move overloads a node with it. Cutting requests is advice, "
      "which no plan carries out, and which leaves alone what a HorizontalPodAutoscaler scales on. "
      "{}",
      api::Counted(known_pods, "pod"),
      usage.one_sample ? "One sample proves little: it misses every peak, and a pod with "
                         "too little memory is killed."
                       : "`stowage rightsize` gives it for each container.");
}

Result<Exit> RunPlan(const PlanCommandOptions& options, const Registry& registry) {
  const config::PolicyFile file = STOWAGE_TRY(ChosenPolicy(options));
  const moves::Policy& policy = file.policy;
  const auto source = STOWAGE_TRY(OpenUsageFlag(options.usage, options.client));
  const auto workspace = STOWAGE_TRY(OpenWorkspace(options, registry));
  if (workspace->cluster.nodes().empty()) {
    return Invalid("a plan needs nodes; add `kubectl get nodes -o json` to the input, or --live");
  }
  WarnOfPolicy(file, workspace->cluster);
  const std::optional<advice::Team> team = STOWAGE_TRY(TeamOf(options, workspace->cluster));
  const bool for_all = !team || options.output == "json" || options.output == "yaml";
  const Time now = runtime::WallClock();
  std::optional<SurveyedUsage> usage;
  if (source) usage = STOWAGE_TRY(ReadUsageInto(workspace->cluster, *source, now));
  std::optional<advice::PeakPods> peak;
  if (!options.peak.empty()) peak.emplace(workspace->cluster, workspace->scenario.peaks);

  ProgressLine progress;
  const planner::Request request = {
      .circumstances = {now},
      .headroom = policy.HeadroomAt(now),
      .may_buy = !options.node_types.empty() ||
                 policy.replacement == moves::Policy::Replacement::kAutoscaler,
      .price_blockers = for_all,
      .offer_options = for_all,
      .try_zone_loss = true,
      .at_peak = peak.has_value(),
      .progress = progress.For("Trying nodes")};
  advice::Plan plan =
      advice::MakePlan(workspace->cluster, workspace->profiles, policy, request, team);
  std::vector<std::string> notes;
  if (peak) plan.peak = peak->Check(workspace->profiles, plan);
  if (peak && workspace->scenario.peaks.empty())
    notes.emplace_back(
        "--scale max changes nothing: no HorizontalPodAutoscaler of the input scales a workload.");
  if (policy.survive == moves::Policy::Survive::kZone && !plan.zone_loss_after)
    notes.emplace_back("`survive: Zone` has no effect, since the nodes are not in several zones.");
  if (!usage &&
      std::ranges::count(policy.repairs, moves::kHotNodes, &moves::RepairPolicy::name) > 0)
    notes.emplace_back("The repair `HotNodes` has no effect without --usage.");
  if (usage) {
    const std::size_t known =
        advice::AddRightsizing({workspace->cluster, workspace->profiles, policy, request},
                               usage->workloads, usage->usage, plan);
    notes.push_back(NoteOnUsage(usage->usage, known));
  }
  progress.Erase();
  peak.reset();

  report::Options shown = ReportOptions(options, *workspace, std::move(notes),
                                        DoubtsAboutMoves(plan, workspace->profiles));
  shown.default_preset = options.NamesNone();
  shown.grows_groups = policy.replacement == moves::Policy::Replacement::kAutoscaler;
  shown.cost_label = options.cost_by.substr(0, options.cost_by.find('='));
  STOWAGE_TRY(Print(report::Render(workspace->cluster, plan, shown)));
  return Exit::kDone;
}

}  // namespace

Command PlanCommand() {
  const auto options = std::make_shared<PlanCommandOptions>();
  return {
      .name = "plan",
      .summary =
          "Show which nodes can go, what that saves, what gets worse, and what blocks the rest",
      .details =
          "It never writes to a cluster, and needs only to list. Without --policy or --preset,\n"
          "it uses the Recommended preset.\n\n"
          "Examples:\n"
          "  stowage plan --prices prices.csv\n"
          "  stowage plan --node-types types.csv\n"
          "  stowage plan -n shop\n"
          "  stowage plan -f cluster.json.gz --policy policy.yaml -o html > plan.html",
      .flags = OfflineFlags(
          *options,
          WithUsageFlags(
              options->usage,
              PolicyFlags(
                  *options,
                  {{"--cost-by", &options->cost_by,
                    "Share the costs out by a label of pods or namespaces, or show one team's plan",
                    "LABEL[=VALUE]"},
                   {"--scale",
                    &options->peak,
                    "Keep room for each HorizontalPodAutoscaler's maximum",
                    "",
                    {"max"}}}))),
      .run = [options](const Context& context) { return RunPlan(*options, context.registry); },
  };
}

}  // namespace stowage::cli
