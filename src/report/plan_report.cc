#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "api/text.h"
#include "report/report.h"
#include "report/view.h"
#include "report/wording.h"

namespace stowage::report {
namespace {

constexpr std::size_t kMostKeptListed = 12;

boost::json::value BlockerData(const planner::Blocker& blocker) {
  return {{"reason", blocker.reason},      {"culprits", JsonStrings(blocker.culprits)},
          {"nodes", blocker.nodes},        {"hourlyCost", RoundedDollars(blocker.hourly_cost)},
          {"subject", blocker.subject},    {"remedy", blocker.remedy},
          {"estimated", blocker.estimated}};
}

class PlanReport {
 public:
  PlanReport(const engine::Cluster& cluster, const planner::Plan& plan, const Options& options)
      : cluster_(cluster),
        plan_(plan),
        wide_(options.format == Format::kWide),
        notes_(options.notes) {
    estimated_ = NoteEstimates(cluster, cluster.nodes(), notes_);
  }

  boost::json::value Data() const {
    boost::json::array drains;
    for (const planner::Drain& drain : plan_.drains) {
      boost::json::array moves;
      for (const auto& [pod, to, steered] : drain.moves) {
        moves.push_back({{"pod", pod->Key()}, {"to", NameOf(to)}, {"steered", steered}});
      }
      drains.push_back({{"node", NameOf(drain.node)},
                        {"hourlyCost", RoundedDollars(drain.hourly_cost)},
                        {"moves", std::move(moves)}});
    }
    boost::json::array kept;
    for (const planner::Kept& node : plan_.kept) {
      boost::json::object entry = {{"node", NameOf(node.node)}, {"reason", node.reason}};
      if (node.pod) entry["pod"] = node.pod->Key();
      entry["message"] = node.message;
      kept.push_back(std::move(entry));
    }
    boost::json::array blockers;
    for (const planner::Blocker& blocker : plan_.blockers) blockers.push_back(BlockerData(blocker));
    return {{"drains", std::move(drains)},
            {"kept", std::move(kept)},
            {"blockers", std::move(blockers)},
            {"summary",
             {{"nodes", plan_.nodes},
              {"nodesAfter", NodesAfter()},
              {"evictions", plan_.evictions},
              {"hourlyCost", RoundedDollars(plan_.hourly_cost)},
              {"hourlyCostAfter", RoundedDollars(plan_.hourly_cost_after)},
              {"hourlyCostBound", RoundedDollars(plan_.hourly_cost_bound)},
              {"pricesEstimated", estimated_}}},
            {"notes", JsonStrings(notes_)}};
  }

  View MakeView() const {
    const auto figure = [](const char* label, double hourly, std::string_view detail) {
      return Figure{label, MonthlyDollars(hourly) + " a month",
                    fmt::format("{} an hour, {}", Dollars(hourly), detail)};
    };
    const double saving = plan_.hourly_cost - plan_.hourly_cost_after;
    View view{.command = "plan", .notes = notes_};
    view.figures = {figure("Now", plan_.hourly_cost, api::Counted(plan_.nodes, "node"))};
    if (plan_.drains.empty()) {
      view.headline = "No node can go.";
    } else {
      view.headline = fmt::format("{} of {} can go, which saves {} a month.",
                                  api::WithCommas(plan_.drains.size()),
                                  api::Counted(plan_.nodes, "node"), MonthlyDollars(saving));
      view.figures.push_back(
          figure("After", plan_.hourly_cost_after, api::Counted(NodesAfter(), "node")));
      view.figures.push_back(figure("Saving", saving,
                                    fmt::format("{}, for {}", Percent(saving, plan_.hourly_cost),
                                                api::Counted(plan_.evictions, "eviction"))));
    }
    view.figures.push_back(figure("Bound", plan_.hourly_cost_bound, "no plan costs less"));
    view.sections = {Drains(), wide_ ? Moves() : Section(),
                     wide_ || plan_.kept.size() <= kMostKeptListed ? KeptNodes() : KeptByReason(),
                     Blockers()};
    return view;
  }

  Drawing Draw() const {
    Drawing drawing{.steps_title = "Moves, in order"};
    for (const planner::Drain& drain : plan_.drains) {
      drawing.nodes.push_back(
          {drain.node, Drawing::Tone::kGood, "Goes",
           drain.moves.empty()
               ? "It is empty already."
               : fmt::format("{} to {}", api::Counted(drain.moves.size(), "pod moves", "pods move"),
                             DestinationsOf(drain)),
           true});
      for (const planner::Move& move : drain.moves) {
        drawing.steps.push_back({move.pod.get(), drain.node, move.to});
      }
    }
    for (const planner::Kept& kept : plan_.kept) {
      const bool blocked =
          std::ranges::count(plan_.blockers, kept.reason, &planner::Blocker::reason) > 0;
      drawing.nodes.push_back({kept.node, blocked ? Drawing::Tone::kNotice : Drawing::Tone::kPlain,
                               blocked ? "Blocked" : "Stays", kept.message});
    }
    std::ranges::stable_sort(drawing.nodes, {}, &Drawing::Node::tone);
    return drawing;
  }

 private:
  const std::string& NameOf(engine::NodeIndex node) const { return cluster_.node(node).name; }
  std::size_t NodesAfter() const { return plan_.nodes - plan_.drains.size(); }

  std::string DestinationsOf(const planner::Drain& drain) const {
    std::set<std::string> distinct;
    for (const planner::Move& move : drain.moves) distinct.insert(NameOf(move.to));
    return Listed(std::vector(distinct.begin(), distinct.end()), 2);
  }

  Section Drains() const {
    Section section{"Drain, in this order",
                    {{"NODE"}, {"TYPE"}, {"A MONTH", true}, {"EVICTIONS", true}, {"TO"}},
                    {},
                    12,
                    false};
    for (const planner::Drain& drain : plan_.drains) {
      section.rows.push_back({NameOf(drain.node), TypeOf(cluster_.node(drain.node)),
                              MonthlyDollars(drain.hourly_cost),
                              api::WithCommas(drain.moves.size()), DestinationsOf(drain)});
    }
    return section;
  }

  Section Moves() const {
    Section section{"Moves", {{"POD"}, {"FROM"}, {"TO"}}};
    for (const planner::Drain& drain : plan_.drains) {
      for (const auto& [pod, to, steered] : drain.moves) {
        section.rows.push_back(
            {pod->Key(), NameOf(drain.node), NameOf(to) + (steered ? "" : " (forecast)")});
      }
    }
    return section;
  }

  Section KeptNodes() const {
    Section section{"Keep", {{"NODE"}, {"REASON"}, {"WHY"}}, {}, kMostKeptListed, false};
    for (const planner::Kept& kept : plan_.kept)
      section.rows.push_back({NameOf(kept.node), kept.reason, kept.message});
    return section;
  }

  Section KeptByReason() const {
    std::map<std::string_view, std::vector<const planner::Kept*>> by_reason;
    for (const planner::Kept& kept : plan_.kept) by_reason[kept.reason].push_back(&kept);
    std::vector<std::vector<const planner::Kept*>> groups;
    groups.reserve(by_reason.size());
    for (auto& [reason, nodes] : by_reason) groups.push_back(std::move(nodes));
    std::ranges::stable_sort(groups, std::greater(),
                             [](const auto& nodes) { return nodes.size(); });
    Section section{"Keep, by reason (-o wide lists each node)",
                    {{"REASON"}, {"NODES", true}, {"A MONTH", true}, {"FOR EXAMPLE"}},
                    {},
                    20,
                    false};
    for (const auto& nodes : groups) {
      double hourly = 0;
      for (const planner::Kept* kept : nodes) hourly += cluster_.PriceOf(kept->node).hourly;
      const planner::Kept& first = *nodes.front();
      section.rows.push_back({first.reason, api::WithCommas(nodes.size()), MonthlyDollars(hourly),
                              fmt::format("{}: {}", NameOf(first.node), first.message)});
    }
    return section;
  }

  Section Blockers() const {
    Section section{.title = "What blocks more", .short_rows = 6, .urgent = true};
    for (const planner::Blocker& blocker : plan_.blockers) {
      section.rows.push_back(
          {fmt::format("{} keep{} {}{}, {} a month; {}", blocker.subject,
                       blocker.culprits.size() == 1 ? "s" : "", blocker.estimated ? "about " : "",
                       api::Counted(blocker.nodes, "node"), MonthlyDollars(blocker.hourly_cost),
                       blocker.remedy)});
      if (!blocker.culprits.empty()) {
        section.rows.back().push_back(
            Listed(blocker.culprits, wide_ ? blocker.culprits.size() : 3));
      }
    }
    return section;
  }

  const engine::Cluster& cluster_;
  const planner::Plan& plan_;
  bool wide_;
  std::vector<std::string> notes_;
  bool estimated_ = false;
};

}  // namespace

std::string Render(const engine::Cluster& cluster, const planner::Plan& plan,
                   const Options& options) {
  return RenderAs(PlanReport(cluster, plan, options), cluster, options);
}

}  // namespace stowage::report
