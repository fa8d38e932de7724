#include "planner/planner.h"

#include <algorithm>
#include <utility>

#include "moves/compulsion.h"
#include "moves/nodes.h"
#include "planner/leeway.h"
#include "planner/methods/anticipate/anticipate.h"
#include "planner/methods/drain/vacate.h"
#include "planner/methods/repair/repair.h"
#include "planner/methods/resume/resume.h"
#include "planner/replay/replay.h"
#include "planner/replay/survival.h"
#include "planner/to_plan.h"

namespace stowage::planner {
namespace {

/// About half a second's search for a plan.
constexpr Budget kForAPlan = {.steps = 80'000'000, .losses = 30'000};

/// An earlier plan is given up when more than this share of its drains no longer hold.
constexpr double kMostLost = 0.1;
/// Or when a new one gains this share more. Other nodes then go, which wait for `consolidateAfter`.
constexpr double kWorthChanging = 0.2;

Scope ScopeOf(const Problem& problem) {
  return {problem.tenants, &problem.mobility, problem.pending, problem.receivers,
          problem.headroom.needs()};
}

/// Whether a node stays that a search might replace by buying.
bool KeepsDriftedNode(const Problem& problem, const Outcome& outcome) {
  return problem.request.may_buy && std::ranges::any_of(outcome.failures, [&](const auto& failure) {
           return problem.BonusOf(failure.first) > 0;
         });
}

/// The bought bins of a solution, under another translation's numbers. Those that it lacks are
/// closed.
packing::Solution Renumbered(packing::Solution solution, const Translation& from,
                             const Translation& to) {
  std::vector<packing::Index> bins;
  std::vector<packing::Index> types(to.slots, packing::kNone);
  for (std::size_t bin = 0; bin < solution.type_of_bin.size(); ++bin) {
    const packing::Index type = solution.type_of_bin[bin];
    bins.push_back(static_cast<packing::Index>(bin < from.slots ? bin : types.size()));
    if (bin < from.slots) {
      types[bin] = type;
      continue;
    }
    const auto offering = type == packing::kNone
                              ? to.offerings.end()
                              : std::ranges::find(to.offerings, from.offerings[type - from.slots]);
    types.push_back(
        offering == to.offerings.end()
            ? packing::kNone
            : static_cast<packing::Index>(to.slots + (offering - to.offerings.begin())));
  }
  for (packing::Index& bin : solution.bin_of_item) bin = bin == packing::kNone ? bin : bins[bin];
  return {std::move(types), std::move(solution.bin_of_item), solution.gap};
}

}  // namespace

Planner::Planner(const Setting& setting) : setting_(setting) {
  const Request& request = setting.request;
  for (const std::string& name : request.queued) {
    const engine::NodeIndex node = setting.cluster.FindNode(name);
    if (node != engine::kNoNode)
      setting.cluster.SetNode(
          moves::WithoutDrainTaint(*altered_.emplace_back(setting.cluster.node_ptr(node))));
  }
  for (const std::string& name : request.vacate) {
    const engine::NodeIndex node = setting.cluster.FindNode(name);
    if (node != engine::kNoNode)
      setting.cluster.SetNode(
          moves::Cordoned(*altered_.emplace_back(setting.cluster.node_ptr(node))));
  }
  if (request.may_buy && !request.sources)
    market_ =
        pricing::SurveyMarket(setting.cluster, setting.policy, request.unavailable, request.sizes);
}

Planner::~Planner() {
  for (engine::NodePtr& node : altered_) setting_.cluster.SetNode(std::move(node));
}

Plan Planner::MakePlan() {
  Problem problem(setting_);
  const Request& request = setting_.request;
  excused_ = FindExcused(problem);
  translation_ = Translate(setting_, market_, ScopeOf(problem));

  std::optional<Purchase> ahead = Anticipate(problem, translation_);
  const Repairs repairs = request.vacate.empty() ? FindRepairs(problem) : Vacate(problem);

  std::optional<Outcome> outcome;
  if (Layout resumed = Resume(problem, request.previous); !resumed.going.empty()) {
    resumed.repairs = repairs;
    outcome = Replay(problem, resumed);
    TrimToSurvive(problem, excused_, *outcome);
    const auto lost = static_cast<double>(Missed(resumed, *outcome).size());
    // A drain that is under way may well cost more than it saves, until later ones follow.
    if (lost > kMostLost * static_cast<double>(resumed.going.size()) ||
        ((outcome->Gain() <= 0 || KeepsDriftedNode(problem, *outcome)) && !request.sources) ||
        outcome->repairs.size() < repairs.moves.size())
      outcome.reset();
  }
  if (!outcome || !request.sources) {
    Budget budget = kForAPlan;
    budget.steps = static_cast<std::size_t>(static_cast<double>(budget.steps) * request.effort);
    Outcome fresh = Consolidate(problem, excused_, {problem, translation_, excused_, repairs},
                                budget, solutions_);
    if (!outcome || fresh.Gain() > outcome->Gain() * (1 + kWorthChanging))
      outcome = std::move(fresh);
  }
  LeaveLeeway(problem, *outcome);

  Plan plan = ToPlan(problem, *outcome);
  plan.hourly_cost_bound =
      std::max(plan.hourly_cost - MostSaving(problem, translation_, excused_), 0.0);
  if (!request.vacate.empty()) plan.stuck = FindStuck(problem, *outcome);
  plan.ahead = std::move(ahead);
  plan.notes = market_.notes;
  std::ranges::copy(problem.headroom.notes(), std::back_inserter(plan.notes));
  plan.unmended = ListUnmended(problem, repairs, *outcome);
  plan.cleanups = FindCleanups(problem);
  for (const auto* solution : {&solutions_.narrow, &solutions_.wide})
    plan.search_steps += *solution ? (*solution)->steps : 0;
  if (request.list_actions)
    plan.actions = ToActions(setting_.cluster, setting_.policy, plan.drains, plan.repairs);
  if (request.try_zone_loss) {
    plan.zone_loss_before = WorstZoneLoss(problem, {});
    plan.zone_loss_after =
        outcome->drains.empty() ? plan.zone_loss_before : WorstZoneLoss(problem, *outcome);
  }
  return plan;
}

Plan Planner::Foresee(const moves::Policy& policy, const Request& request, bool same_places,
                      Trail& trail, Budget& budget) {
  const Problem problem({setting_.cluster, setting_.profiles, policy, request});
  const auto translation = [&]() -> const Translation& {
    return trail.translation ? *trail.translation : translation_;
  };
  if (!trail.solutions.narrow) trail.solutions = solutions_;
  // A wider policy may give a node that could not go before, and only then is the headroom found.
  if (!same_places || translation().headroom.empty() != problem.headroom.needs().empty()) {
    auto own = std::make_shared<const Translation>(Translate(problem, market_, ScopeOf(problem)));
    for (auto* solution : {&trail.solutions.narrow, &trail.solutions.wide}) {
      if (*solution) *solution = Renumbered(std::move(**solution), translation(), *own);
    }
    trail.translation = std::move(own);
  }
  Outcome outcome =
      Consolidate(problem, excused_, {problem, translation(), excused_, FindRepairs(problem)},
                  budget, trail.solutions);
  LeaveLeeway(problem, outcome);
  return ToPlan(problem, outcome);
}

}  // namespace stowage::planner
