#include "planner/leeway.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "planner/payback.h"
#include "planner/replay/survival.h"

namespace stowage::planner {
namespace {

/// Room comes in whole nodes. So that of a pod to come is worth a few times its requests' price.
constexpr double kWorthOfRoom = 4;
/// The share of the invoice that may be given up for it.
constexpr double kMostGivenUp = 0.05;

/// Placeholders for as many pods as chance adds, which is the square root of those that have lately
/// come. They range over those pods' sizes, and are in the cluster for as long as this lives.
class PodsToCome {
 public:
  explicit PodsToCome(const Problem& problem) : cluster_(problem.cluster) {
    const Outlook& outlook = *problem.request.outlook;
    std::vector<const engine::Pod*> newcomers;
    for (const Tenant& tenant : problem.tenants) {
      const engine::Pod& pod = *tenant.subject.pod;
      if (problem.request.circumstances.now - pod.created < outlook.lately &&
          !outlook.moved.contains(pod.uid))
        newcomers.push_back(&pod);
    }
    std::ranges::stable_sort(newcomers, std::greater(), [&](const engine::Pod* pod) {
      return cluster_.prices().Of(pod->shape->requests);
    });
    const auto count = static_cast<std::size_t>(std::sqrt(newcomers.size()));
    for (std::size_t i = 0; i < count; ++i) {
      const engine::Pod& like = *newcomers[(2 * i + 1) * newcomers.size() / (2 * count)];
      engine::Pod pod = {.traits = std::make_shared<const engine::PodTraits>(
                             engine::PodTraits{like.namespace_name()}),
                         .shape = like.shape};
      pod.name = fmt::format("~leeway-{}", i);  // No real pod's name has a tilde.
      pod.placeholder = true;
      pods_.push_back(cluster_.SetPod(std::make_shared<const engine::Pod>(std::move(pod))));
    }
  }
  PodsToCome(const PodsToCome&) = delete;
  PodsToCome& operator=(const PodsToCome&) = delete;
  ~PodsToCome() {
    for (const engine::PodId id : pods_) cluster_.ErasePod(id);
  }

  /// The largest first.
  const std::vector<engine::PodId>& pods() const { return pods_; }

 private:
  engine::Cluster& cluster_;
  std::vector<engine::PodId> pods_;
};

}  // namespace

void LeaveLeeway(const Problem& problem, Outcome& outcome) {
  if (!problem.request.outlook || !outcome.replayed || outcome.drains.empty()) return;
  const PodsToCome to_come(problem);
  if (to_come.pods().empty()) return;
  const auto loss_after = [&](std::size_t drains) {
    double loss = 0;
    for (const engine::PodId id : FindUnseated(problem, outcome, drains, to_come.pods()))
      loss += kWorthOfRoom * problem.cluster.prices().Of(problem.cluster.pod(id).shape->requests);
    return loss;
  };

  std::size_t best = outcome.drains.size();
  double least = loss_after(best);
  double given_up = 0;
  for (std::size_t drains = best; drains-- > 0;) {
    const Outcome::Drain& drain = outcome.drains[drains];
    if (drain.moves.empty() || GoesAnyway(problem, drain.node)) break;
    given_up += drain.saving + drain.bonus;
    if (given_up >= std::min(least, kMostGivenUp * problem.bill.total())) continue;
    if (const double loss = given_up + loss_after(drains); loss < least)
      std::tie(best, least) = std::pair(drains, loss);
  }
  for (; outcome.drains.size() > best; outcome.drains.pop_back()) {
    outcome.failures[outcome.drains.back().node] = {
        &kLeeway, "could go only by taking the room of the pods that come and go"};
  }
}

}  // namespace stowage::planner
