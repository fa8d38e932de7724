#include <algorithm>
#include <csignal>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <stowage/log.h>

#include "advice/advise.h"
#include "api/text.h"
#include "cli/commands.h"
#include "cli/live.h"
#include "cli/offline.h"
#include "config/policy.h"
#include "consolidator/order_service.h"
#include "moves/mobility.h"
#include "moves/surge.h"
#include "report/view.h"
#include "runtime/access.h"
#include "runtime/host.h"
#include "runtime/signals.h"

namespace stowage::cli {
namespace {

using consolidator::DrainOrder;

struct DrainFlags {
  ClientOptions client;
  std::vector<std::string> nodes;
  std::string selector;
  std::string policy;
  bool dry_run = false;
  Duration timeout{};
  std::optional<Duration> soak;
  std::optional<bool> surge;
  bool force = false;
  bool delete_data = false;
  bool allow_pending = false;
  bool wait_for_room = false;
  bool ignore_daemonsets = true;
};

Result<moves::Policy> DrainPolicyOf(const DrainFlags& flags) {
  using moves::Policy;
  if (flags.timeout < Duration() || flags.soak.value_or(Duration()) < Duration())
    return Invalid("--timeout and --soak must not be negative");
  const config::PolicyFile file = STOWAGE_TRY(config::LoadPolicy(
      flags.policy,
      flags.policy.empty() ? std::optional(Policy::Preset::kRecommended) : std::nullopt));
  for (const std::string& warning : file.warnings) PrintWarning(warning);
  Policy policy = consolidator::PolicyForDrain(file.policy);
  policy.soak = flags.soak.value_or(policy.soak);
  if (flags.surge)
    policy.singletons = *flags.surge ? Policy::Handling::kSurge : Policy::Handling::kEvict;
  return policy;
}

Result<DrainOrder> OrderOf(const DrainFlags& flags, const Selector& selector,
                           const engine::Cluster& cluster) {
  std::random_device random;
  DrainOrder order = {.holder = fmt::format("{}_{:08x}", runtime::HostName(), random()),
                      .timeout = flags.timeout};
  for (const engine::NodeIndex node : cluster.nodes()) {
    if (!flags.selector.empty() && selector.Matches(cluster.node(node).labels))
      order.nodes.insert(cluster.node(node).name);
  }
  if (!flags.selector.empty() && order.nodes.empty())
    return Invalid("no node matches the selector " + api::Quoted(flags.selector));
  for (const std::string& given : flags.nodes) {
    const std::string name = given.starts_with("node/") ? given.substr(given.find('/') + 1) : given;
    if (cluster.FindNode(name) == engine::kNoNode)
      return Invalid("there is no node " + api::Quoted(name));
    order.nodes.insert(name);
  }
  for (const auto& [given, permit] : {std::pair(flags.force, moves::Permit::kForce),
                                      {flags.delete_data, moves::Permit::kDataLoss},
                                      {flags.allow_pending, moves::Permit::kPending},
                                      {flags.wait_for_room, moves::Permit::kWait}}) {
    if (given) order.permits.insert(permit);
  }
  return order;
}

moves::Subject SubjectIn(moves::Facts& facts, const engine::Pod& pod) {
  return facts.SubjectOf(*facts.cluster.FindPod(pod.namespace_name(), pod.name));
}

void RemarkOnMove(moves::Mobility& mobility, const engine::Pod& pod,
                  std::vector<std::string>& notes) {
  if (!pod.ready)
    return notes.push_back(pod.Key() + ": is not Ready, so nothing waits for its replacement.");
  moves::Facts& facts = mobility.facts();
  const moves::Subject subject = SubjectIn(facts, pod);
  if (const std::optional<moves::Blocker> why = mobility.OfPod(subject)) {
    notes.push_back(fmt::format("The drain waits up to {}, and then fails, while {}.",
                                FormatDuration(facts.policy.replacement_timeout),
                                consolidator::WithRemedy(why->reason->code, why->message)));
  }
  if (subject.method == moves::Method::kSurge || subject.workload->health.available > 1 ||
      pod.RunsToCompletion())
    return;
  notes.push_back(fmt::format("{}: OUTAGE: it is the only Ready replica{}.", pod.Key(),
                              moves::SurgeRemark(facts, subject)));
}

/// For pods that are evicted together, with no wait for their replacements.
void RemarkOnOutages(moves::Facts& facts, const std::vector<engine::PodPtr>& evicted,
                     std::vector<std::string>& notes) {
  std::map<engine::ObjectName, std::int32_t> lost;
  for (const engine::PodPtr& pod : evicted) {
    const moves::WorkloadFacts* workload = SubjectIn(facts, *pod).workload;
    if (workload == nullptr || !pod->ready || pod->RunsToCompletion() ||
        ++lost[workload->view.id()] != workload->health.available)
      continue;
    notes.push_back(fmt::format("{}: OUTAGE: it leaves {} without a Ready pod.", pod->Key(),
                                engine::DescribeWorkload(workload->view.id())));
  }
}

report::View DrainView(const DrainOrder& order, const planner::Plan& plan,
                       moves::Mobility& mobility) {
  report::Section pods = {.title = "Pods",
                          .columns = {{"Pod"}, {"From"}, {"Room on"}, {"Method"}},
                          .short_rows = report::kEveryRow};
  std::vector<std::string> notes;
  for (const planner::Move& move : plan.repairs) {
    const bool surges = move.method == moves::Method::kSurge && move.pod->ready;
    pods.rows.push_back(
        {move.pod->Key(), move.pod->node_name, move.to, surges ? "Surge" : "Evict"});
    RemarkOnMove(mobility, *move.pod, notes);
  }
  std::vector<engine::PodPtr> evicted;
  std::set<std::string> listed;
  for (const moves::Blocker& blocker : plan.stuck) {
    const std::optional<moves::Permit> permit = consolidator::PermitFor(order, blocker);
    if (permit) notes.push_back(blocker.message + '.');
    if (!listed.insert(blocker.pod->Key()).second) continue;
    if (permit && permit != moves::Permit::kWait) evicted.push_back(blocker.pod);
    pods.rows.push_back({blocker.pod->Key(), blocker.pod->node_name, "-",
                         !permit                          ? "Refused"
                         : permit == moves::Permit::kWait ? "Wait for room"
                                                          : "Evict"});
  }
  RemarkOnOutages(mobility.facts(), evicted, notes);
  report::View view = {
      .command = "drain",
      .headline = fmt::format("Draining {} takes {} off.", api::Counted(order.nodes.size(), "node"),
                              api::Counted(pods.rows.size(), "pod")),
      .notes = std::move(notes)};
  if (!pods.rows.empty()) view.sections.push_back(std::move(pods));
  return view;
}

/// Shows the plan, and gives the order unless a pod stands against it.
Result<DrainOrder> Rehearse(const DrainFlags& flags, const moves::Policy& policy,
                            const Registry& registry) {
  if (flags.nodes.empty() && flags.selector.empty())
    return Invalid("name the nodes to drain, or select them with -l");
  const Result<Selector> selector = Selector::Parse(flags.selector);
  if (!selector) return selector.error().In("--selector");
  if (!flags.selector.empty() && selector->requirements.empty())
    return Invalid("--selector is blank, and would select every node");
  const auto workspace =
      STOWAGE_TRY(OpenWorkspace({.client = flags.client, .live = true}, registry));
  engine::Cluster& cluster = workspace->cluster;
  DrainOrder order = STOWAGE_TRY(OrderOf(flags, *selector, cluster));
  const planner::Request request =
      consolidator::RequestFor(order, policy, cluster, runtime::WallClock());
  const planner::Plan plan = advice::MakePlan(cluster, workspace->profiles, policy, request);
  moves::Mobility mobility(cluster, workspace->profiles, policy, request.circumstances);
  STOWAGE_TRY(Print(report::LayOutText(DrainView(order, plan, mobility),
                                       {.color = WantsColor(stdout), .width = TerminalWidth()})));
  bool refused = false;
  for (const moves::Blocker& blocker : plan.stuck) {
    if (consolidator::PermitFor(order, blocker)) continue;
    PrintError(consolidator::WithRemedy(blocker.reason->code, blocker.message));
    refused = true;
  }
  if (refused) return Failure("the drain is refused, and nothing has been changed");
  return order;
}

void PrintProgress(const consolidator::Notice& notice) {
  const std::string line = fmt::format(
      "{}: {}", notice.node ? "node/" + notice.node->name : "pod/" + notice.pod.Key(), notice.note);
  if (notice.kind >= consolidator::Notice::Kind::kRestored) return PrintWarning(line);
  std::ignore = Print(api::Printable(line) + '\n');
}

Result<Exit> RunDrain(const DrainFlags& flags, const Registry& registry) {
  ConfigureLogging(LogFormat::kText, -1);
  const moves::Policy policy = STOWAGE_TRY(DrainPolicyOf(flags));
  DrainOrder order = STOWAGE_TRY(Rehearse(flags, policy, registry));
  if (flags.dry_run) return Exit::kDone;

  const Client client = STOWAGE_TRY(Client::Connect(flags.client));
  const runtime::AccessReport access =
      STOWAGE_TRY(runtime::ReviewAccess(client, consolidator::OrderPermissions(policy)));
  for (const Permission& permission : access.missing)
    PrintError("missing permission: " + runtime::Describe(permission));
  if (!access.missing.empty()) return Failure("nothing has been changed");

  // A closed pipe is no reason to leave a drain half done.
  std::signal(SIGPIPE, SIG_IGN);
  const Result<> outcome = consolidator::CarryOut(std::move(order), policy, client, registry,
                                                  PrintProgress, runtime::StopOnSignal());
  if (outcome) return Exit::kDone;
  return Failure(outcome.error().message +
                 ". Run the drain again to go on, or `stowage release` to lift its cordons");
}

std::vector<Flag> FlagsOfDrain(DrainFlags& flags) {
  std::vector<Flag> list = {
      {"nodes", &flags.nodes, "The nodes to drain", "NODE"},
      {"-l,--selector", &flags.selector, "Also drain the nodes with these labels", "SELECTOR"},
      {"--policy", &flags.policy, "Which pods may move, and how; the Recommended preset by default",
       "FILE"},
      {"--dry-run", &flags.dry_run, "Show the plan, and change nothing"},
      {"--timeout", &flags.timeout,
       "Undo the moves under way and fail after this long; 0s for never", "DURATION"},
      {"--soak", &flags.soak, "How long a replacement must stay Ready; 1m by default", "DURATION"},
      {"--surge", &flags.surge, "Start a lone pod's replacement first (the default)"},
      {"--force", &flags.force,
       "Also evict pods that have no controller, run Jobs, opt out, or whose workload is unwell"},
      {"--delete-emptydir-data", &flags.delete_data, "Also move pods that would lose local data"},
      {"--wait-for-room", &flags.wait_for_room,
       "Also move pods that fit nowhere, and wait for an autoscaler to add a node"},
      {"--allow-pending", &flags.allow_pending,
       "Also evict pods that have nowhere to go, and leave their replacements pending"},
      // As kubectl is called. A DaemonSet's pods always stay.
      {.names = "--ignore-daemonsets", .target = &flags.ignore_daemonsets, .hidden = true},
  };
  std::ranges::move(ClusterFlags(flags.client), std::back_inserter(list));
  return list;
}

}  // namespace

Command DrainCommand() {
  const auto flags = std::make_shared<DrainFlags>();
  return {
      .name = "drain",
      .summary = "Empty nodes as kubectl drain does, but start lone pods' replacements first",
      .details =
          "It needs no installed Stowage. It shows the plan, and changes nothing if a pod has\n"
          "nowhere to go or would lose data. The nodes end cordoned.\n"
          "\n"
          "Examples:\n"
          "  stowage drain node-1 --dry-run\n"
          "  stowage drain -l eks.amazonaws.com/nodegroup=old --timeout 30m",
      .flags = FlagsOfDrain(*flags),
      .run = [flags](const Context& context) { return RunDrain(*flags, context.registry); },
  };
}

}  // namespace stowage::cli
