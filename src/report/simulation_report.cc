#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "api/text.h"
#include "engine/devices/device_allocator.h"
#include "engine/devices/device_pools.h"
#include "report/invoice.h"
#include "report/purchases.h"
#include "report/report.h"
#include "report/view.h"
#include "report/wording.h"

namespace stowage::report {
namespace {

constexpr std::size_t kMostPodsListed = 25;
constexpr std::size_t kMostLostListed = 50;

// The nodes of one type.
struct Pool {
  std::size_t nodes = 0;
  std::size_t in_use = 0;
  double hourly = 0;
  std::array<double, 3> requested{};  // CPU, memory and GPUs, of the nodes in use.
  std::array<double, 3> allocatable{};

  void Use(const engine::Cluster& cluster, engine::NodeIndex node) {
    ++in_use;
    hourly += cluster.PriceOf(node).hourly;
    for (const auto& [name, amount] : cluster.node(node).allocatable) {
      if (name != engine::kCpu && name != engine::kMemory && !IsGpu(name)) continue;
      const std::size_t slot = name == engine::kCpu ? 0 : name == engine::kMemory ? 1 : 2;
      requested.at(slot) += static_cast<double>(cluster.Requested(node, name));
      allocatable.at(slot) += static_cast<double>(amount);
    }
    const engine::DeviceStock& stock = cluster.device_pools().StockOn(node);
    for (const auto& [name, units] : stock.units) {
      if (!IsGpu(name) || cluster.Allocatable(node, name) > 0) continue;
      requested[2] += static_cast<double>(units - stock.idle_units.Get(name));
      allocatable[2] += static_cast<double>(units);
    }
  }
};

class SimulationReport {
 public:
  SimulationReport(const engine::Cluster& cluster, const engine::Simulation& simulation,
                   const Options& options)
      : cluster_(cluster),
        simulation_(simulation),
        wide_(options.format == Format::kWide),
        notes_(options.notes) {
    for (const engine::NodePtr& node : simulation.loss.nodes)
      lost_.Add(cluster.FindNode(node->name));
    for (const engine::NodeIndex node : cluster.NodesByName()) {
      if (lost_.Has(node)) continue;
      Pool& pool = pools_[TypeOf(cluster.node(node))];
      ++pool.nodes;
      ++all_.nodes;
      if (!cluster.nodes_in_use().Has(node)) continue;
      pool.Use(cluster, node);
      all_.Use(cluster, node);
    }
    estimated_ = NoteEstimates(cluster, cluster.nodes_in_use(), notes_);
    all_.hourly = invoice_.invoice();
    const auto spreads = [](const engine::Simulation::Unplaced& unplaced) {
      return std::ranges::any_of(unplaced.pod->shape->spread, &engine::SpreadConstraint::hard);
    };
    if (!lost_.empty() && std::ranges::any_of(simulation.unplaced, spreads)) {
      notes_.emplace_back(
          "A topology spread counts the lost nodes until their Node objects are deleted, unless it "
          "has `nodeTaintsPolicy: Honor`.");
    }
  }

  boost::json::value Data(const boost::json::storage_ptr& memory) const {
    boost::json::array placements(memory);
    placements.reserve(simulation_.placements.size());
    for (const auto& [pod, node, preempts] : simulation_.placements) {
      boost::json::object& entry =
          placements.emplace_back(boost::json::object(3, memory)).get_object();
      entry.emplace("pod", pod->Key());
      entry.emplace("node", cluster_.node(node).name);
      entry.emplace("preempts", JsonStrings(KeysOf(preempts)));
      if (const std::string_view from = LostNodeOf(*pod); !from.empty())
        entry.emplace("from", from);
      if (boost::json::array devices = DevicesOf(*pod); !devices.empty())
        entry.emplace("devices", std::move(devices));
    }
    boost::json::array unplaced;
    ForEachUnplaced([&](const engine::Pod& pod, const std::string& message, bool refused) {
      unplaced.push_back({{"pod", pod.Key()}, {"message", message}, {"refused", refused}});
      if (const std::string_view from = LostNodeOf(pod); !from.empty())
        unplaced.back().get_object()["from"] = from;
    });
    boost::json::array refused;
    for (const auto& [object, message] : simulation_.refused_objects)
      refused.push_back({{"object", object}, {"message", message}});
    boost::json::array rollouts;
    for (const auto& [workload, updated, wanted] : simulation_.rollouts) {
      rollouts.push_back({{"workload", workload},
                          {"updated", updated},
                          {"wanted", wanted},
                          {"complete", updated == wanted}});
    }
    boost::json::object summary = {{"nodes", all_.nodes},
                                   {"nodesInUse", all_.in_use},
                                   {"hourlyCost", RoundedDollars(all_.hourly)},
                                   {"pricesEstimated", estimated_}};
    invoice_.AddTo(summary);
    return boost::json::value({{"purchases", PurchaseList(cluster_, simulation_.purchases).Data()},
                               {"placements", std::move(placements)},
                               {"unplaced", std::move(unplaced)},
                               {"refusedObjects", std::move(refused)},
                               {"rollouts", std::move(rollouts)},
                               {"removed", JsonStrings(KeysOf(simulation_.removed))},
                               {"lostNodes", JsonStrings(LostNames())},
                               {"summary", std::move(summary)},
                               {"notes", JsonStrings(notes_)}},
                              memory);
  }

  View MakeView() const {
    View view{.command = "simulate", .headline = Headline(), .notes = notes_};
    view.figures = {
        {"Nodes in use", api::WithCommas(all_.in_use), "of " + api::WithCommas(all_.nodes)},
        {"Their cost", MonthlyDollars(all_.hourly) + " a month", Dollars(all_.hourly) + " an hour"},
        {"Requested", Percent(all_.requested[0], all_.allocatable[0]) + " of their CPU",
         Percent(all_.requested[1], all_.allocatable[1]) + " of memory"}};
    if (all_.allocatable[2] > 0) {
      view.figures.back().detail +=
          ", " + Percent(all_.requested[2], all_.allocatable[2]) + " of GPUs";
    }
    if (all_.in_use == 0) view.figures.resize(1);
    invoice_.AddTo(view);
    if (const auto& [lost, displaced] = simulation_.loss; !lost.empty()) {
      view.figures.push_back({"Lost", api::Counted(lost.size(), "node"),
                              api::Counted(displaced.size(), "pod is", "pods are") + " displaced"});
    }
    const bool each_pod = wide_ || simulation_.placements.size() <= kMostPodsListed;
    view.sections = {each_pod ? PlacedPods() : PlacedWorkloads(),
                     Preempted(),
                     Removed(),
                     Rollouts(),
                     RefusedObjects(),
                     Unplaced(),
                     LostNodes(),
                     Pools()};
    PurchaseList(cluster_, simulation_.purchases).AddTo(view, wide_);
    if (!simulation_.unplaced.empty()) {
      view.notes.insert(view.notes.begin(),
                        fmt::format("`explain --simulated {}` shows the nearest misses.",
                                    simulation_.unplaced.front().pod->Key()));
    }
    return view;
  }

  Drawing Draw() const {
    Drawing drawing{.steps_title = "Placements"};
    std::map<engine::NodeIndex, std::size_t> arrivals;
    std::map<engine::NodeIndex, std::size_t> departures;
    for (const engine::PodPtr& pod : simulation_.removed) {
      const engine::NodeIndex node = cluster_.FindNode(pod->node_name);
      if (node == engine::kNoNode) continue;
      drawing.steps.push_back({pod.get(), node, engine::kNoNode});
      ++departures[node];
    }
    for (const auto& [pod, node, preempts] : simulation_.placements) {
      for (const engine::PodPtr& victim : preempts)
        drawing.steps.push_back(
            {victim.get(), cluster_.FindNode(victim->node_name), engine::kNoNode});
      drawing.steps.push_back({pod.get(), cluster_.FindNode(LostNodeOf(*pod)), node});
      ++arrivals[node];
    }
    std::map<engine::NodeIndex, std::size_t> stranded;
    ForEachUnplaced([&](const engine::Pod& pod, const std::string& /*message*/, bool /*refused*/) {
      const engine::NodeIndex from = cluster_.FindNode(LostNodeOf(pod));
      if (from == engine::kNoNode) return;
      drawing.steps.push_back({.pod = &pod, .from = from, .waits = true});
      ++stranded[from];
    });
    for (const auto& [pod, node] : simulation_.loss.displaced)
      ++departures[cluster_.FindNode(node)];
    for (const engine::NodePtr& node : simulation_.loss.nodes) {
      const engine::NodeIndex index = cluster_.FindNode(node->name);
      std::string remark = api::Counted(departures[index], "pod is", "pods are") + " displaced";
      if (stranded[index] > 0)
        remark += ", and " + api::Counted(stranded[index], "finds", "find") + " no place";
      drawing.nodes.push_back({.index = index,
                               .tone = Drawing::Tone::kNotice,
                               .status = "Lost",
                               .remark = std::move(remark),
                               .removed = true,
                               .object = node.get(),
                               .hourly_cost = cluster_.prices().Of(*node).hourly});
    }
    for (const engine::NodeIndex node : cluster_.NodesByName()) {
      if (lost_.Has(node)) continue;
      if (arrivals.contains(node)) {
        drawing.nodes.push_back(
            {node, Drawing::Tone::kGood, "Receives", api::Counted(arrivals[node], "pod")});
      } else if (departures.contains(node)) {
        drawing.nodes.push_back(
            {node, Drawing::Tone::kPlain, "Loses", api::Counted(departures[node], "pod")});
      } else if (cluster_.nodes_in_use().Has(node)) {
        drawing.nodes.push_back({node, Drawing::Tone::kPlain, "Unchanged"});
      } else {
        drawing.nodes.push_back({node, Drawing::Tone::kQuiet, "Not in use"});
      }
    }
    PurchaseList(cluster_, simulation_.purchases).MarkIn(drawing);
    std::ranges::stable_sort(drawing.nodes, {}, &Drawing::Node::tone);
    std::ranges::stable_partition(drawing.nodes, &Drawing::Node::removed);
    return drawing;
  }

 private:
  /// Empty unless the pod is displaced.
  std::string_view LostNodeOf(const engine::Pod& pod) const {
    if (lost_.empty()) return {};
    const auto found = simulation_.loss.displaced.find(pod.Key());
    return found == simulation_.loss.displaced.end() ? std::string_view() : found->second;
  }

  std::vector<std::string> LostNames() const {
    std::vector<std::string> names;
    names.reserve(simulation_.loss.nodes.size());
    for (const engine::NodePtr& node : simulation_.loss.nodes) names.push_back(node->name);
    return names;
  }

  /// Calls `visit(pod, message, refused)`.
  template <typename Visit>
  void ForEachUnplaced(Visit visit) const {
    for (const auto& [pod, message] : simulation_.unplaced) visit(*pod, message, false);
    for (const auto& [pod, message] : simulation_.refused) visit(*pod, message, true);
  }

  boost::json::array DevicesOf(const engine::Pod& pod) const {
    boost::json::array devices;
    if (!cluster_.device_allocator().Concerns(pod)) return devices;
    const std::optional<engine::PodId> id = cluster_.FindPod(pod.namespace_name(), pod.name);
    if (!id) return devices;
    for (const engine::DeviceChoice& choice : cluster_.ChoicesOf(*id).devices) {
      for (const engine::AllocatedDevice& taken : choice.allocation->devices) {
        devices.push_back({{"request", taken.request},
                           {"driver", taken.driver},
                           {"pool", taken.pool},
                           {"device", taken.device}});
      }
    }
    return devices;
  }

  std::string Headline() const {
    std::string headline = Outcome();
    if (const std::size_t refused = simulation_.refused_objects.size(); refused > 0)
      headline += fmt::format(" A quota refuses {}.", api::Counted(refused, "other object"));
    const auto stuck = std::ranges::count_if(
        simulation_.rollouts, [](const auto& rollout) { return rollout.updated < rollout.wanted; });
    if (stuck > 0) {
      headline += fmt::format(" {} stuck.", api::Counted(stuck, "rollout is", "rollouts are"));
    } else if (!simulation_.rollouts.empty()) {
      headline += fmt::format(" {}.", api::Counted(simulation_.rollouts.size(), "rollout completes",
                                                   "rollouts complete"));
    }
    if (simulation_.unknown_schedulers.contains("default-scheduler")) {
      headline += " The default scheduler's pods are placed as Stowage would place them.";
    }
    return headline;
  }

  std::string Outcome() const {
    const std::size_t placed = simulation_.placements.size();
    const std::size_t pending = placed + simulation_.unplaced.size() + simulation_.refused.size();
    const bool lost = !lost_.empty();
    if (pending == 0) return lost ? "No pod is displaced or pending." : "No pod is pending.";
    const std::size_t displaced = simulation_.loss.displaced.size();
    const std::string pods =
        api::Counted(pending, displaced == 0         ? "pending pod"
                              : displaced == pending ? "displaced pod"
                                                     : "displaced or pending pod");
    std::size_t victims = 0;
    for (const auto& placement : simulation_.placements) victims += placement.preempts.size();
    const std::string preempting =
        victims == 0 ? "" : ", preempting " + api::Counted(victims, "running pod");
    if (placed == pending) {
      return fmt::format("Placed {}{}{}.", pending > 1 ? "all " : "", pods, preempting);
    }
    std::vector<std::string> failures;
    if (!simulation_.unplaced.empty())
      failures.push_back(api::Counted(simulation_.unplaced.size(), "fits", "fit") + " nowhere");
    if (!simulation_.refused.empty())
      failures.push_back("a quota refuses " + api::WithCommas(simulation_.refused.size()));
    return fmt::format("Placed {} of {}{}; {}.", api::WithCommas(placed), pods, preempting,
                       fmt::join(failures, ", and "));
  }

  Section PlacedPods() const {
    Section section{"Placed", {{"POD"}, {"NODE"}, {"TYPE"}}, {}, kMostPodsListed, false};
    for (const auto& [pod, node, preempts] : simulation_.placements) {
      section.rows.push_back({pod->Key(), cluster_.node(node).name, TypeOf(cluster_.node(node))});
    }
    return section;
  }

  Section PlacedWorkloads() const {
    std::map<std::string, std::pair<std::size_t, std::set<std::string>>> workloads;
    for (const auto& [pod, node, preempts] : simulation_.placements) {
      auto& [pods, nodes] =
          workloads[pod->traits->controller ? WorkloadOf(cluster_, *pod)
                                            : pod->namespace_name() + " (bare pods)"];
      ++pods;
      nodes.insert(cluster_.node(node).name);
    }
    std::vector<std::pair<std::string, std::pair<std::size_t, std::set<std::string>>>>
        largest_first(workloads.begin(), workloads.end());
    std::ranges::stable_sort(largest_first, std::greater(),
                             [](const auto& entry) { return entry.second.first; });
    Section section{"Placed, by workload (-o wide lists each pod)",
                    {{"WORKLOAD"}, {"PODS", true}, {"ON"}},
                    {},
                    15,
                    false};
    for (const auto& [name, placed] : largest_first) {
      const std::vector<std::string> nodes(placed.second.begin(), placed.second.end());
      section.rows.push_back({name, api::WithCommas(placed.first), Listed(nodes, 2)});
    }
    return section;
  }

  Section Preempted() const {
    Section section{"Preempted", {{"POD"}, {"NODE"}, {"TO MAKE ROOM FOR"}}};
    for (const auto& [pod, node, preempts] : simulation_.placements) {
      for (const engine::PodPtr& victim : preempts) {
        section.rows.push_back({victim->Key(), victim->node_name, pod->Key()});
      }
    }
    return section;
  }

  Section Removed() const {
    Section section{"Removed by their workloads", {{"POD"}, {"NODE"}}, {}, 5, false};
    for (const engine::PodPtr& pod : simulation_.removed) {
      section.rows.push_back({pod->Key(), pod->node_name.empty() ? "pending" : pod->node_name});
    }
    return section;
  }

  Section Rollouts() const {
    Section section{.title = "Rollouts",
                    .columns = {{"WORKLOAD"}, {"UPDATED", true}, {"OUTCOME"}},
                    .urgent = true};
    for (const auto& [workload, updated, wanted] : simulation_.rollouts) {
      section.rows.push_back(
          {workload, fmt::format("{} of {}", api::WithCommas(updated), api::WithCommas(wanted)),
           updated == wanted ? "completes" : "is stuck"});
    }
    std::ranges::stable_partition(section.rows,
                                  [](const auto& row) { return row.back() == "is stuck"; });
    return section;
  }

  Section RefusedObjects() const {
    Section section{.title = "Refused by a quota", .short_rows = 8, .urgent = true};
    for (const auto& [object, message] : simulation_.refused_objects)
      section.rows.push_back({object, message});
    return section;
  }

  Section Unplaced() const {
    std::vector<std::pair<std::string_view, std::vector<std::string>>> groups;
    std::map<std::string_view, std::size_t> positions;
    ForEachUnplaced([&](const engine::Pod& pod, const std::string& message, bool /*refused*/) {
      const auto [position, added] = positions.try_emplace(message, groups.size());
      if (added) groups.push_back({message, {}});
      groups[position->second].second.push_back(pod.Key());
    });
    Section section{.title = "Unplaced", .short_rows = 8, .urgent = true};
    for (const auto& [message, pods] : groups) {
      section.rows.push_back({Listed(pods, wide_ ? pods.size() : 3), std::string(message)});
      section.names.push_back(pods);
    }
    return section;
  }

  Section LostNodes() const {
    const std::vector<std::string> lost = LostNames();
    if (lost.empty()) return {};
    return {.title = "Lost nodes",
            .rows = {{Listed(lost, wide_ ? lost.size() : kMostLostListed)}},
            .on_page = false};
  }

  Section Pools() const {
    std::vector<std::pair<std::string, Pool>> pools(pools_.begin(), pools_.end());
    std::ranges::stable_sort(pools, std::greater(),
                             [](const auto& entry) { return entry.second.hourly; });
    Section section{"Nodes in use, by type",
                    {{"TYPE"}, {"IN USE", true}, {"OF", true}, {"CPU", true}, {"MEMORY", true}},
                    {},
                    8};
    const bool gpus = all_.allocatable[2] > 0;
    if (gpus) section.columns.push_back({"GPU", true});
    section.columns.push_back({"A MONTH", true});
    for (const auto& [type, pool] : pools) {
      if (pool.in_use == 0 || pools.size() == 1) continue;
      auto& row = section.rows.emplace_back();
      row = {type, api::WithCommas(pool.in_use), api::WithCommas(pool.nodes)};
      for (std::size_t i = 0; i < (gpus ? 3U : 2U); ++i)
        row.push_back(Percent(pool.requested.at(i), pool.allocatable.at(i)));
      row.push_back(MonthlyDollars(pool.hourly));
    }
    return section;
  }

  const engine::Cluster& cluster_;
  const engine::Simulation& simulation_;
  const InvoiceLines invoice_{cluster_, cluster_.nodes_in_use()};
  bool wide_;
  std::vector<std::string> notes_;
  std::map<std::string, Pool> pools_;
  Pool all_;
  engine::NodeSet lost_;
  bool estimated_ = false;
};

}  // namespace

std::string Render(const engine::Cluster& cluster, const engine::Simulation& simulation,
                   const Options& options) {
  return RenderAs(SimulationReport(cluster, simulation, options), cluster, options);
}

}  // namespace stowage::report
