#include <algorithm>
#include <memory>
#include <optional>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "api/text.h"
#include "cli/commands.h"
#include "cli/policy_flags.h"
#include "engine/simulation/quota_ledger.h"
#include "engine/simulation/simulation.h"
#include "planner/planner.h"
#include "runtime/host.h"

namespace stowage::cli {
namespace {

struct ExplainOptions : PolicyOptions {
  std::string pod;
  bool simulated = false;
};

// Without a namespace, a name is looked for in the default one and then, unless that was named by a
// flag, in all.
Result<engine::PodId> FindNamedPod(const Workspace& workspace, const ExplainOptions& options) {
  const engine::Cluster& cluster = workspace.cluster;
  const std::size_t slash = options.pod.find('/');
  const bool qualified = slash != std::string::npos;
  const std::string name = options.pod.substr(qualified ? slash + 1 : 0);
  const std::string namespace_name =
      qualified ? options.pod.substr(0, slash) : workspace.default_namespace;
  if (const auto found = cluster.FindPod(namespace_name, name)) return *found;

  std::vector<engine::PodId> similar;
  for (const engine::PodId id : cluster.Pods()) {
    if (cluster.pod(id).name.starts_with(name)) similar.push_back(id);
  }
  const auto inexact = std::ranges::stable_partition(
      similar, [&](engine::PodId id) { return cluster.pod(id).name == name; });
  const auto exact = inexact.begin() - similar.begin();
  const bool searches = (!qualified || namespace_name == "pod") && options.namespace_name.empty();
  if (searches && exact == 1) return similar.front();

  const auto elsewhere = [&](engine::PodId id) {
    return cluster.pod(id).namespace_name() != namespace_name;
  };
  if (!searches && !std::ranges::all_of(similar, elsewhere)) std::erase_if(similar, elsewhere);
  std::vector<std::string> keys;
  if (cluster.FindNode(options.pod) != engine::kNoNode) keys.push_back("node/" + options.pod);
  for (std::size_t i = 0; i < similar.size() && i < 3; ++i)
    keys.push_back(cluster.pod(similar[i]).Key());
  const std::string problem =
      searches && exact > 1 ? "several namespaces have a pod" : "there is no pod";
  return Invalid(
      fmt::format("{} named {}{}", problem, api::Quoted(options.pod),
                  keys.empty() ? "" : fmt::format("; did you mean {}?", fmt::join(keys, " or "))));
}

std::vector<std::string> ExplainNotes(const Workspace& workspace, engine::PodId id,
                                      bool simulated) {
  const engine::Cluster& cluster = workspace.cluster;
  const engine::Pod& pod = cluster.pod(id);
  std::vector<std::string> notes;
  if (workspace.profiles.Find(pod) == nullptr) {
    notes.push_back(UnknownSchedulerNote(pod.Key(), pod.shape->scheduler_name, workspace.profiles) +
                    " `run` would leave the pod to a scheduler of that name.");
  }
  const std::size_t others = std::ranges::count_if(cluster.Pods(), [&](engine::PodId other) {
    return other != id && cluster.pod(other).node_name.empty() && !cluster.pod(other).Finished();
  });
  if (others > 0 && !simulated) {
    notes.push_back(fmt::format("This leaves out {}; --simulated places them too.",
                                api::Counted(others, "other pending pod")));
  }
  return notes;
}

/// The name after "node/", unless that is a namespace which has such a pod.
std::optional<std::string> NodeNameIn(std::string_view argument, const engine::Cluster& cluster) {
  const std::size_t slash = argument.find('/');
  if (slash == std::string_view::npos) return std::nullopt;
  const std::string_view kind = argument.substr(0, slash);
  const std::string_view name = argument.substr(slash + 1);
  if ((kind != "node" && kind != "nodes" && kind != "no") || cluster.FindPod(kind, name))
    return std::nullopt;
  return std::string(name);
}

Result<Exit> ExplainNode(const ExplainOptions& options, Workspace& workspace,
                         const std::string& name) {
  engine::Cluster& cluster = workspace.cluster;
  if (options.simulated || !options.lose.empty() || !options.scale.empty())
    return Invalid("--simulated, --lose and --scale are for a pod, not a node");
  if (cluster.FindNode(name) == engine::kNoNode) {
    std::set<std::string_view> names;
    for (const engine::NodeIndex node : cluster.nodes()) names.insert(cluster.node(node).name);
    return Invalid(
        fmt::format("there is no node named {}{}", api::Quoted(name), Suggestion(name, names)));
  }
  const config::PolicyFile file = STOWAGE_TRY(ChosenPolicy(options));
  WarnOfPolicy(file, cluster);
  const Time now = runtime::WallClock();
  const planner::Request request = {
      .circumstances = {now},
      .headroom = file.policy.HeadroomAt(now),
      .may_buy = !options.node_types.empty() ||
                 file.policy.replacement == moves::Policy::Replacement::kAutoscaler};
  const planner::Setting setting = {cluster, workspace.profiles, file.policy, request};
  report::NodeExplanation explanation = {name, planner::Planner(setting).MakePlan()};
  for (const planner::Kept& kept : explanation.plan.kept) {
    if (kept.node->name == name) explanation.obstacles = advice::Remedies(setting).For(kept);
  }
  report::Options shown = ReportOptions(options, workspace, {});
  shown.default_preset = options.NamesNone();
  STOWAGE_TRY(Print(report::Render(cluster, explanation, shown)));
  return Exit::kDone;
}

/// Why a quota would keep the pod from being created, if it would.
std::optional<std::string> RefusalOf(const engine::Pod& pod, const Workspace& workspace,
                                     const std::optional<engine::Simulation>& simulation) {
  if (simulation) {
    const auto found =
        std::ranges::find(simulation->refused, &pod, [](const auto& one) { return one.pod.get(); });
    return found == simulation->refused.end() ? std::nullopt : std::optional(found->message);
  }
  if (!workspace.scenario.new_pods.contains(&pod)) return std::nullopt;
  return engine::QuotaLedger(workspace.cluster, workspace.scenario).Admit(pod);
}

Result<Exit> RunExplain(ExplainOptions options, const Registry& registry) {
  options.roll_out = options.simulated;
  const auto workspace = STOWAGE_TRY(OpenWorkspace(options, registry));
  if (const auto node = NodeNameIn(options.pod, workspace->cluster))
    return ExplainNode(options, *workspace, *node);
  if (!options.NamesNone() || !options.node_types.empty())
    return Invalid("--policy, --preset and --node-types are for a node; name it as node/NAME");
  std::optional<engine::Simulation> simulation;
  if (options.simulated) simulation = SimulateWithProgress(*workspace);
  const engine::PodId pod = STOWAGE_TRY(FindNamedPod(*workspace, options));
  std::vector<std::string> notes = ExplainNotes(*workspace, pod, options.simulated);
  engine::Explanation explanation =
      STOWAGE_TRY(engine::Explain(workspace->cluster, workspace->profiles, pod));
  if (auto refusal = RefusalOf(*explanation.pod, *workspace, simulation)) {
    explanation.chosen = engine::kNoNode;
    explanation.victims.clear();
    explanation.message = *std::move(refusal);
  }
  STOWAGE_TRY(Print(report::Render(workspace->cluster, explanation,
                                   ReportOptions(options, *workspace, std::move(notes)))));
  return Exit::kDone;
}

}  // namespace

Command ExplainCommand() {
  const auto options = std::make_shared<ExplainOptions>();
  return {
      .name = "explain",
      .summary = "Show why a pod would go where it would, or why nowhere; or why a node stays",
      .details =
          "It never writes to a cluster. A bound pod is explained as if it were pending.\n\n"
          "Examples:\n"
          "  stowage explain shop/web-0\n"
          "  stowage explain node/ip-10-0-1-22 --policy policy.yaml\n"
          "  stowage explain web-0 -f cluster.json --config scheduler.yaml -o json",
      .flags = ScenarioFlags(
          *options, PolicyFlags(*options, {{"--simulated", &options->simulated,
                                            "Explain it in the state that `simulate` ends in"},
                                           {.names = "POD",
                                            .target = &options->pod,
                                            .help = "NAME or NAMESPACE/NAME; or node/NAME",
                                            .required = true}})),
      .run = [options](const Context& context) { return RunExplain(*options, context.registry); },
  };
}

}  // namespace stowage::cli
