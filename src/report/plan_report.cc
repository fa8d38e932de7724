#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "api/text.h"
#include "report/invoice.h"
#include "report/plan_data.h"
#include "report/plan_drawing.h"
#include "report/purchases.h"
#include "report/repairs.h"
#include "report/report.h"
#include "report/spending_sections.h"
#include "report/team_view.h"
#include "report/trade_offs.h"
#include "report/view.h"
#include "report/wording.h"

namespace stowage::report {
namespace {

constexpr std::size_t kMostKeptListed = 12;

class PlanReport {
 public:
  PlanReport(const engine::Cluster& cluster, const advice::Plan& plan, const Options& options)
      : cluster_(cluster),
        plan_(plan),
        drains_(plan.drains),
        purchases_(cluster, drains_, options.grows_groups),
        findings_{.traffic = {cluster, plan},
                  .cost_label = options.cost_label,
                  .trade_offs = advice::Audit(cluster, plan),
                  .doubts = options.doubts},
        wide_(options.format == Format::kWide),
        default_preset_(options.default_preset),
        notes_(options.notes) {
    findings_.costs = ShareCosts(cluster, plan, traffic_, options.cost_label);
    notes_.insert(notes_.end(), plan.notes.begin(), plan.notes.end());
    NoteUnmended(plan, notes_);
    if (default_preset_) {
      notes_.emplace_back(
          "Without --policy, a plan uses the Recommended preset. `--preset Basic` shows one that "
          "`kubectl drain` can carry out.");
    }
    findings_.prices_estimated = NoteEstimates(cluster, cluster.nodes(), doubts_);
    findings_.prices_estimated |= purchases_.NoteAssumptions(doubts_);
    for (const advice::Option& option : plan.options) {
      auto& trade_offs = findings_.trade_offs_of_options.emplace_back();
      if (option.estimated) continue;
      trade_offs = advice::Audit(cluster, plan.repairs, option.drains);
      if (option.zone_loss) trade_offs->push_back(*option.zone_loss);
    }
  }

  boost::json::value Data(const boost::json::storage_ptr& memory) const {
    std::vector<std::string> notes = notes_;
    notes.insert(notes.end(), doubts_.begin(), doubts_.end());
    return PlanData(cluster_, plan_, purchases_.Data(), findings_, notes, memory);
  }

  View MakeView() const {
    View view = plan_.team ? ViewForTeam(cluster_, plan_, findings_, wide_) : ViewOfAll();
    view.doubts = doubts_;
    view.notes = notes_;
    return view;
  }

  Drawing Draw() const {
    return plan_.team ? DrawForTeam(cluster_, plan_, traffic_) : DrawPlan(traffic_, plan_.blockers);
  }

 private:
  View ViewOfAll() const {
    const auto figure = [](const char* label, double hourly, std::string_view detail) {
      return Figure{label, MonthlyDollars(hourly) + " a month",
                    fmt::format("{} an hour, {}", Dollars(hourly), detail)};
    };
    const double saving = plan_.hourly_cost - plan_.hourly_cost_after;
    const std::size_t bought = purchases_.all().size();
    View view{.command = "plan", .headline = Headline()};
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
    if (!drains_.empty() || !plan_.repairs.empty())
      view.figures.push_back(TradeOffFigure(findings_.trade_offs));
    view.figures.push_back(
        figure("Bound", plan_.hourly_cost_bound, "no plan costs less unless the policy changes"));
    InvoiceLines(cluster_, plan_).AddTo(view);
    if (plan_.zone_loss_before && plan_.zone_loss_after)
      view.figures.push_back(ZoneLoss(*plan_.zone_loss_before, *plan_.zone_loss_after));
    if (plan_.peak) view.figures.push_back(AtPeak(*plan_.peak));
    const Costs& costs = findings_.costs;
    // It was asked for, so it comes early.
    Section by_label = CostsBy(findings_.cost_label, costs.labelled, costs.idle);
    by_label.short_rows = 20;
    by_label.urgent = true;
    view.sections = {TradeOffSection(findings_.trade_offs, wide_),
                     findings_.cost_label.empty() ? Section() : std::move(by_label),
                     WiderPolicies(),
                     StepSection(plan_.blockers, wide_),
                     purchases_.List(wide_),
                     purchases_.Advice(drains_),
                     Repairs(),
                     Drains(),
                     wide_ ? Section() : Rearrangements(),
                     wide_ ? MoveSection("Moves", traffic_.moves()) : Surges(),
                     wide_ || plan_.kept.size() <= kMostKeptListed ? KeptNodes() : KeptByReason(),
                     OversizedWorkloads(plan_.oversized),
                     CostsBy("namespace", costs.namespaces, costs.idle),
                     CostsBy("workload", costs.workloads)};
    return view;
  }

  std::string Headline() const {
    std::string headline = "No node can go.";
    if (!drains_.empty()) {
      headline = fmt::format(
          "{} of {} can go{}, which saves {} a month.", api::WithCommas(drains_.size()),
          api::Counted(plan_.nodes, "node"),
          purchases_.all().empty()
              ? ""
              : fmt::format(" if {} bought", api::Counted(purchases_.all().size(), "is", "are")),
          MonthlyDollars(plan_.hourly_cost - plan_.hourly_cost_after));
    }
    if (!plan_.repairs.empty())
      headline += fmt::format(" Repairs move {}.", api::Counted(plan_.repairs.size(), "pod"));
    if (default_preset_) headline += " This plan uses the Recommended preset.";
    const auto recommended = std::ranges::find(plan_.options, "Recommended", &advice::Option::name);
    if (recommended == plan_.options.end()) return headline;
    const double saving = plan_.hourly_cost - recommended->hourly_cost_after;
    return fmt::format("{} To save {}{} a month ({}), set `preset: Recommended`.", headline,
                       recommended->estimated ? "about " : "", MonthlyDollars(saving),
                       Percent(saving, plan_.hourly_cost));
  }

  Figure ZoneLoss(const planner::ZoneLoss& before, const planner::ZoneLoss& after) const {
    std::string detail = fmt::format("would fit nowhere if {} were lost",
                                     after.pods > 0 ? after.zone : "any one zone");
    if (!drains_.empty())
      detail += fmt::format(" after the plan; {} today", api::WithCommas(before.pods));
    return {"At risk", api::Counted(after.pods, "pod"), detail};
  }

  static Figure AtPeak(const advice::PeakCheck& peak) {
    return {
        "At peak", api::Counted(peak.pods, "more pod"),
        fmt::format("{} would fit nowhere after the plan; {} today",
                    api::WithCommas(peak.unplaced_after), api::WithCommas(peak.unplaced_before))};
  }

  Section WiderPolicies() const {
    Section section{.title = "Options, each a whole plan",
                    .columns = {{"POLICY"},
                                {"NODES AFTER", true},
                                {"EVICTIONS", true},
                                {"SAVES A MONTH", true},
                                {"SHARE", true},
                                {"TRADE-OFFS"}},
                    .urgent = true,
                    .unfiltered = true};
    for (std::size_t i = 0; i < plan_.options.size(); ++i) {
      const advice::Option& option = plan_.options[i];
      if (option.is_step) continue;
      const double saving = plan_.hourly_cost - option.hourly_cost_after;
      const auto& trade_offs = findings_.trade_offs_of_options[i];
      section.rows.push_back({option.name + (option.estimated ? " (estimated)" : ""),
                              api::WithCommas(option.nodes_after),
                              api::WithCommas(option.evictions), MonthlyDollars(saving),
                              Percent(saving, plan_.hourly_cost),
                              trade_offs ? TradeOffsInBrief(*trade_offs) : "not audited"});
    }
    return section;
  }

  Section Repairs() const {
    Section section{"Repair, before any drain",
                    {{"POD"}, {"FROM"}, {"TO"}, {"METHOD"}, {"REASON"}}};
    for (const planner::Move& move : plan_.repairs) {
      section.rows.push_back({move.pod->Key(), move.pod->node_name, DestinationOf(move),
                              std::string(MethodOf(move)), move.reason});
    }
    AddCleanups(plan_, section);
    return section;
  }

  Section Drains() const {
    Section section{"Drain, in this order",
                    {{"NODE"}, {"TYPE"}, {"CAPACITY"}, {"A MONTH", true}, {"PODS", true}, {"TO"}},
                    {},
                    12,
                    false};
    for (const planner::Drain& drain : drains_) {
      const Traffic::Moves& moves = traffic_.Named(drain.node->name).departures;
      section.rows.push_back({drain.node->name, TypeOf(*drain.node),
                              std::string(NameOf(engine::CapacityTypeOf(*drain.node))),
                              MonthlyDollars(drain.hourly_cost), api::WithCommas(moves.size()),
                              DestinationsOf(moves)});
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

  const engine::Cluster& cluster_;
  const advice::Plan& plan_;
  const std::vector<planner::Drain>& drains_;
  PurchaseList purchases_;
  PlanFindings findings_;
  const Traffic& traffic_ = findings_.traffic;
  std::vector<std::string>& doubts_ = findings_.doubts;
  bool wide_;
  bool default_preset_;
  std::vector<std::string> notes_;
};

}  // namespace

std::string Render(const engine::Cluster& cluster, const advice::Plan& plan,
                   const Options& options) {
  return RenderAs(PlanReport(cluster, plan, options), cluster, options);
}

}  // namespace stowage::report
