#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "api/text.h"
#include "report/plan_data.h"
#include "report/purchases.h"
#include "report/report.h"
#include "report/spending_sections.h"
#include "report/view.h"
#include "report/wording.h"

namespace stowage::report {
namespace {

constexpr std::size_t kMostKeptListed = 12;

class PlanReport {
 public:
  PlanReport(const engine::Cluster& cluster, const planner::Plan& plan, const Options& options)
      : cluster_(cluster),
        plan_(plan),
        drains_(plan.drains),
        purchases_(cluster, drains_),
        costs_(ShareCosts(cluster)),
        wide_(options.format == Format::kWide),
        notes_(options.notes) {
    notes_.insert(notes_.end(), plan.notes.begin(), plan.notes.end());
    estimated_ = NoteEstimates(cluster, cluster.nodes(), notes_);
    estimated_ |= purchases_.NoteAssumptions(notes_);
  }

  boost::json::value Data(const boost::json::storage_ptr& memory) const {
    return PlanData(plan_, purchases_.Data(), costs_, estimated_, notes_, memory);
  }

  View MakeView() const {
    const auto figure = [](const char* label, double hourly, std::string_view detail) {
      return Figure{label, MonthlyDollars(hourly) + " a month",
                    fmt::format("{} an hour, {}", Dollars(hourly), detail)};
    };
    const double saving = plan_.hourly_cost - plan_.hourly_cost_after;
    const std::size_t bought = purchases_.all().size();
    View view{.command = "plan", .headline = Headline(), .notes = notes_};
    view.figures = {figure("Now", plan_.hourly_cost, api::Counted(plan_.nodes, "node"))};
    if (!drains_.empty()) {
      view.figures.push_back(
          figure("After", plan_.hourly_cost_after,
                 api::Counted(plan_.nodes_after, "node") +
                     (bought > 0 ? fmt::format(", {} new", api::WithCommas(bought)) : "")));
      view.figures.push_back(figure("Saving", saving,
                                    fmt::format("{}, for {}", Percent(saving, plan_.hourly_cost),
                                                api::Counted(plan_.evictions, "eviction"))));
    }
    view.figures.push_back(
        figure("Bound", plan_.hourly_cost_bound, "no plan under this policy costs less"));
    if (plan_.zone_loss_before && plan_.zone_loss_after)
      view.figures.push_back(ZoneLoss(*plan_.zone_loss_before, *plan_.zone_loss_after));
    view.sections = {WiderPolicies(),
                     purchases_.List(wide_),
                     purchases_.Advice(drains_),
                     Drains(),
                     wide_ ? Section() : Rearrangements(),
                     wide_ ? Moves() : Surges(),
                     wide_ || plan_.kept.size() <= kMostKeptListed ? KeptNodes() : KeptByReason(),
                     Blockers(),
                     OversizedWorkloads(plan_.oversized),
                     CostsByNamespace(costs_, plan_.hourly_cost),
                     CostsByWorkload(costs_, plan_.hourly_cost)};
    return view;
  }

  Drawing Draw() const {
    Drawing drawing{.steps_title = "Moves, in order"};
    std::map<std::string, engine::NodeIndex> bought;
    for (const planner::Purchase& purchase : purchases_.all())
      bought.emplace(purchase.node->name,
                     engine::kNoNode - 1 - static_cast<engine::NodeIndex>(bought.size()));
    std::map<std::string, std::size_t> arrivals;
    std::map<std::string, std::size_t> departures;
    for (const planner::Drain& drain : drains_) {
      drawing.nodes.push_back(
          {cluster_.FindNode(drain.node->name), Drawing::Tone::kGood, "Goes",
           drain.moves.empty()
               ? "It is empty already."
               : fmt::format("{} to {}", api::Counted(drain.moves.size(), "pod moves", "pods move"),
                             DestinationsOf(drain)),
           true});
      for (const planner::Move& move : drain.moves) {
        drawing.steps.push_back(
            {move.pod.get(), cluster_.FindNode(move.pod->node_name),
             bought.contains(move.to) ? bought[move.to] : cluster_.FindNode(move.to)});
        ++arrivals[move.to];
        ++departures[move.pod->node_name];
      }
    }
    for (const planner::Purchase& purchase : purchases_.all()) {
      drawing.nodes.push_back(
          {.index = bought[purchase.node->name],
           .tone = Drawing::Tone::kGood,
           .status = "Bought",
           .remark = "Receives " + api::Counted(arrivals[purchase.node->name], "pod"),
           .bought = true,
           .purchase = &purchase});
    }
    for (const planner::Kept& kept : plan_.kept) {
      drawing.nodes.push_back({cluster_.FindNode(kept.node->name),
                               kept.blocked ? Drawing::Tone::kNotice : Drawing::Tone::kPlain,
                               kept.blocked ? "Blocked" : "Stays", kept.why.message});
      if (const std::size_t leaving = departures[kept.node->name]; leaving > 0)
        drawing.nodes.back().remark +=
            fmt::format("; {} to make room", api::Counted(leaving, "pod leaves", "pods leave"));
    }
    std::ranges::stable_sort(drawing.nodes, {}, &Drawing::Node::tone);
    return drawing;
  }

 private:
  std::string Headline() const {
    std::string own = fmt::format(
        "{} of {} can go{}, which saves {} a month.", api::WithCommas(drains_.size()),
        api::Counted(plan_.nodes, "node"),
        purchases_.all().empty()
            ? ""
            : fmt::format(" if {} bought", api::Counted(purchases_.all().size(), "is", "are")),
        MonthlyDollars(plan_.hourly_cost - plan_.hourly_cost_after));
    if (plan_.options.empty() || plan_.options[0].cuts_requests)
      return drains_.empty() ? "No node can go." : own;
    const double saving = plan_.hourly_cost - plan_.options[0].hourly_cost_after;
    return fmt::format(
        "{}{} a month ({}) can be saved without an outage: set `preset: Recommended`. Under this "
        "policy, {}",
        plan_.options[0].estimated ? "About " : "", MonthlyDollars(saving),
        Percent(saving, plan_.hourly_cost), drains_.empty() ? "no node can go." : own);
  }

  Figure ZoneLoss(const planner::ZoneLoss& before, const planner::ZoneLoss& after) const {
    std::string detail = fmt::format("would fit nowhere if {} were lost",
                                     after.pods > 0 ? after.zone : "any one zone");
    if (!drains_.empty())
      detail += fmt::format(" after the plan; {} today", api::WithCommas(before.pods));
    if (after.pods > before.pods) detail += "; see `survive: Zone`";
    return {"At risk", api::Counted(after.pods, "pod"), detail};
  }

  static std::string DestinationsOf(const planner::Drain& drain) {
    std::set<std::string> distinct;
    for (const planner::Move& move : drain.moves) distinct.insert(move.to);
    return Listed(std::vector(distinct.begin(), distinct.end()), 2);
  }

  Section WiderPolicies() const {
    Section section{.title = "Options, each a whole plan",
                    .columns = {{"POLICY"},
                                {"NODES", true},
                                {"EVICTIONS", true},
                                {"SAVES A MONTH", true},
                                {"SHARE", true}},
                    .urgent = true};
    for (const planner::Option& option : plan_.options) {
      const double saving = plan_.hourly_cost - option.hourly_cost_after;
      section.rows.push_back({option.name + (option.estimated ? " (estimated)" : ""),
                              api::WithCommas(option.nodes_after),
                              api::WithCommas(option.evictions), MonthlyDollars(saving),
                              Percent(saving, plan_.hourly_cost)});
    }
    return section;
  }

  Section Drains() const {
    Section section{"Drain, in this order",
                    {{"NODE"}, {"TYPE"}, {"A MONTH", true}, {"EVICTIONS", true}, {"TO"}},
                    {},
                    12,
                    false};
    for (const planner::Drain& drain : drains_) {
      section.rows.push_back({drain.node->name, TypeOf(*drain.node),
                              MonthlyDollars(drain.hourly_cost),
                              api::WithCommas(drain.moves.size()), DestinationsOf(drain)});
    }
    return section;
  }

  Section Moves() const {
    Section section{"Moves", {{"POD"}, {"FROM"}, {"TO"}, {"METHOD"}}};
    for (const planner::Drain& drain : drains_) {
      for (const planner::Move& move : drain.moves) {
        section.rows.push_back({move.pod->Key(),
                                move.pod->node_name + (move.IsRearrangement() ? " (stays)" : ""),
                                move.to + (move.steered ? "" : " (forecast)"),
                                move.method == moves::Method::kSurge ? "Surge" : "Evict"});
      }
    }
    return section;
  }

  Section Rearrangements() const {
    Section section{.title = "Make room: these pods leave nodes that stay",
                    .columns = {{"POD"}, {"FROM"}, {"TO"}, {"TO DRAIN"}},
                    .short_rows = 6};
    for (const planner::Drain& drain : drains_) {
      for (const planner::Move& move : drain.moves) {
        if (move.IsRearrangement())
          section.rows.push_back({move.pod->Key(), move.pod->node_name, move.to, move.drain});
      }
    }
    return section;
  }

  Section Surges() const {
    Section section{.title = "Surges: the replacement starts first",
                    .columns = {{"POD"}, {"FROM"}, {"TO"}},
                    .short_rows = 6};
    for (const planner::Drain& drain : drains_) {
      for (const planner::Move& move : drain.moves) {
        if (move.method == moves::Method::kSurge)
          section.rows.push_back({move.pod->Key(), move.pod->node_name, move.to});
      }
    }
    return section;
  }

  Section KeptNodes() const {
    Section section{"Keep", {{"NODE"}, {"REASON"}, {"WHY"}}, {}, kMostKeptListed, false};
    for (const planner::Kept& kept : plan_.kept)
      section.rows.push_back(
          {kept.node->name, std::string(kept.why.reason->code), kept.why.message});
    return section;
  }

  Section KeptByReason() const {
    std::map<std::string_view, std::vector<const planner::Kept*>> by_reason;
    for (const planner::Kept& kept : plan_.kept) by_reason[kept.why.reason->code].push_back(&kept);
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
      for (const planner::Kept* kept : nodes) hourly += kept->hourly_cost;
      const planner::Kept& first = *nodes.front();
      section.rows.push_back({std::string(first.why.reason->code), api::WithCommas(nodes.size()),
                              MonthlyDollars(hourly),
                              fmt::format("{}: {}", first.node->name, first.why.message)});
    }
    return section;
  }

  Section Blockers() const {
    Section section{.title = "What blocks more", .short_rows = 6, .urgent = true};
    for (const planner::Blocker& blocker : plan_.blockers) {
      section.rows.push_back(
          {fmt::format("{} keep{} {}{}, {} a month; {}", blocker.subject,
                       blocker.culprits.size() == 1 && blocker.reasons.size() == 1 ? "s" : "",
                       blocker.estimated ? "about " : "", api::Counted(blocker.nodes, "node"),
                       MonthlyDollars(blocker.hourly_cost), blocker.remedy)});
      section.names.push_back(blocker.culprits);
      if (!blocker.culprits.empty()) {
        section.rows.back().push_back(
            Listed(blocker.culprits, wide_ ? blocker.culprits.size() : 3));
      }
    }
    return section;
  }

  const engine::Cluster& cluster_;
  const planner::Plan& plan_;
  const std::vector<planner::Drain>& drains_;
  PurchaseList purchases_;
  Costs costs_;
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
