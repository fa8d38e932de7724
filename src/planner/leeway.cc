#include "planner/leeway.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include "planner/payback.h"
#include "planner/placeholders.h"
#include "planner/replay/survival.h"

namespace stowage::planner {
namespace {

/// Room comes in whole nodes. So that of a pod to come is worth a few times its requests' price.
constexpr double kWorthOfRoom = 4;
/// The share of the invoice that may be given up for it.
constexpr double kMostGivenUp = 0.05;

/// As many pods as chance adds, which is the square root of those that have lately come. They range
/// over those pods' sizes, from the largest down.
void ExpectPods(const Problem& problem, Placeholders& to_come) {
  const Outlook& outlook = *problem.request.outlook;
  std::vector<const engine::Pod*> newcomers;
  for (const Tenant& tenant : problem.tenants) {
    const engine::Pod& pod = *tenant.subject.pod;
    if (problem.request.circumstances.now - pod.created < outlook.lately &&
        !outlook.moved.contains(pod.uid))
      newcomers.push_back(&pod);
  }
  std::ranges::stable_sort(newcomers, std::greater(), [&](const engine::Pod* pod) {
    return problem.cluster.prices().Of(pod->shape->requests);
  });
  const auto count = static_cast<std::size_t>(std::sqrt(newcomers.size()));
  for (std::size_t i = 0; i < count; ++i) {
    const engine::Pod& like = *newcomers[(2 * i + 1) * newcomers.size() / (2 * count)];
    to_come.Add({.traits = std::make_shared<const engine::PodTraits>(
                     engine::PodTraits{like.namespace_name()}),
                 .shape = like.shape});
  }
}

/// A shorter outcome.
struct Cut {
  std::size_t drains = 0;
  double given_up = 0;
};

/// Those that may be made, the longest outcome first.
std::vector<Cut> FindCuts(const Problem& problem, const Outcome& outcome) {
  std::vector<Cut> cuts;
  for (Cut cut = {outcome.drains.size()}; cut.drains-- > 0;) {
    const Outcome::Drain& drain = outcome.drains[cut.drains];
    if (drain.moves.empty() || GoesAnyway(problem, drain.node)) break;
    cut.given_up += drain.saving + drain.bonus;
    if (cut.given_up < kMostGivenUp * problem.bill.total()) cuts.push_back(cut);
  }
  return cuts;
}

}  // namespace

void LeaveLeeway(const Problem& problem, Outcome& outcome) {
  if (!problem.request.outlook || !outcome.replayed) return;
  const std::vector<Cut> cuts = FindCuts(problem, outcome);
  if (cuts.empty()) return;
  Placeholders to_come(problem.cluster, "leeway");
  ExpectPods(problem, to_come);
  if (to_come.pods().empty()) return;
  const auto loss_after = [&](std::size_t drains) {
    double loss = 0;
    for (const engine::PodId id : FindUnseated(problem, outcome, drains, to_come.pods()))
      loss += kWorthOfRoom * problem.cluster.prices().Of(problem.cluster.pod(id).shape->requests);
    return loss;
  };

  std::size_t best = outcome.drains.size();
  double least = loss_after(best);
  for (const auto& [drains, given_up] : cuts) {
    if (given_up >= least) continue;
    if (const double loss = given_up + loss_after(drains); loss < least)
      std::tie(best, least) = std::pair(drains, loss);
  }
  outcome.Trim(problem, best,
               {&kLeeway, "could go only by taking the room of the pods that come and go"});
}

}  // namespace stowage::planner
