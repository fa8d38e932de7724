#include "planner/blockers.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "planner/bound.h"
#include "planner/search.h"

namespace stowage::planner {
namespace {

using moves::Reason;
using moves::Reasons;

constexpr double kNegligible = 1e-6;
constexpr std::size_t kStepsPerBlocker = 10'000;
constexpr std::size_t kMostCombinations = 4;
constexpr std::size_t kMostEstimates = 3;

/// "3 single-replica Deployments", from culprits such as "Deployment shop/web".
std::string SubjectOf(const Reason& reason, const std::set<std::string>& culprits) {
  std::set<std::string> kinds;
  for (const std::string& culprit : culprits) kinds.insert(culprit.substr(0, culprit.find(' ')));
  std::string kind = kinds.size() == 1 ? *kinds.begin() : "workload";
  if (culprits.size() != 1) kind += 's';
  return fmt::format("{} {}", culprits.size(), fmt::format(fmt::runtime(reason.subject), kind));
}

class BlockerPricer {
 public:
  BlockerPricer(const Setting& setting, const Problem* large, Plan& plan)
      : setting_(setting),
        large_(large),
        cluster_(setting.cluster),
        plan_(plan),
        saving_(plan.hourly_cost - plan.hourly_cost_after) {
    moves::Mobility fresh(cluster_, setting.profiles, setting.policy,
                          setting.request.circumstances);
    for (Kept& kept : plan.kept) {
      if (kept.why.reason->subject.empty()) continue;
      const engine::NodeIndex node = cluster_.FindNode(kept.node->name);
      Held held = {&kept, Estimating() ? large->mobility.AllOf(node, large->SuspectsOn(node))
                                       : fresh.AllOf(node, cluster_.PodsOn(node))};
      if (held.hindrances.empty()) held.hindrances.push_back(kept.why);
      for (const moves::Hindrance& hindrance : held.hindrances)
        held.reasons.insert(hindrance.reason);
      const auto can_lift = [](const Reason* reason) { return !reason->subject.empty(); };
      if (std::ranges::all_of(held.reasons, can_lift)) held_[node] = std::move(held);
    }
  }

  void Price() {
    std::map<const Reason*, double> alone;
    for (const Reasons& reasons : WorthLifting()) {
      double apart = 0;
      for (const Reason* reason : reasons) apart += alone[reason];
      for (const Blocker& known : plan_.blockers) {
        if (std::ranges::all_of(known.reasons,
                                [&](const Reason* one) { return reasons.contains(one); }))
          apart = std::max(apart, known.hourly_cost);
      }
      if (!Lift(reasons, apart) || reasons.size() > 1) continue;
      alone[*reasons.begin()] = plan_.blockers.back().hourly_cost;
    }
    std::ranges::stable_sort(plan_.blockers, std::greater(), &Blocker::hourly_cost);
  }

 private:
  struct Held {
    Kept* kept = nullptr;
    std::vector<moves::Hindrance> hindrances;
    Reasons reasons;
  };

  bool Estimating() const { return large_ != nullptr; }

  /// The sets of reasons that hold some node, smaller sets first.
  std::vector<Reasons> WorthLifting() const {
    std::vector<std::pair<Reasons, double>> prices;
    for (const auto& [node, held] : held_) {
      if (std::ranges::count(prices, held.reasons, &decltype(prices)::value_type::first) == 0)
        prices.emplace_back(held.reasons, 0);
    }
    for (auto& [reasons, price] : prices) {
      for (const auto& [node, held] : held_) {
        if (std::ranges::includes(reasons, held.reasons)) price += held.kept->hourly_cost;
      }
      // So that a set which frees the same with one change fewer comes first.
      price /= static_cast<double>(reasons.size());
    }
    std::ranges::stable_sort(prices, std::greater(), &decltype(prices)::value_type::second);
    std::vector<Reasons> sets;
    std::size_t combinations = 0;
    for (auto& [reasons, price] : prices) {
      if (Estimating() && sets.size() == kMostEstimates) break;
      if (reasons.size() == 1 || ++combinations <= kMostCombinations)
        sets.push_back(std::move(reasons));
    }
    std::ranges::stable_sort(sets, {}, &Reasons::size);
    return sets;
  }

  /// Adds a blocker if lifting the reasons saves more than `least`, and returns whether it did.
  bool Lift(const Reasons& reasons, double least) {
    Blocker blocker = {.estimated = Estimating()};
    std::vector<const Held*> freed;
    Estimating() ? Estimate(reasons, freed, blocker) : PlanAgain(reasons, least, freed, blocker);
    if (freed.empty() || blocker.hourly_cost <= least + kNegligible) return false;
    Blame(freed, blocker);
    plan_.blockers.push_back(std::move(blocker));
    return true;
  }

  /// Returns whether only these reasons hold the node.
  bool Free(engine::NodeIndex node, const Reasons& reasons, std::vector<const Held*>& freed) const {
    const auto found = held_.find(node);
    if (found == held_.end() || !std::ranges::includes(reasons, found->second.reasons))
      return false;
    freed.push_back(&found->second);
    return true;
  }

  void PlanAgain(const Reasons& reasons, double least, std::vector<const Held*>& freed,
                 Blocker& blocker) const {
    const Problem freer(setting_, reasons);
    if (!setting_.request.may_buy && Relax(freer).saving <= saving_ + least + kNegligible) return;
    const Draft better = Search(freer, kStepsPerBlocker).best;
    std::size_t left = plan_.nodes - better.drains.size();
    for (const Draft::Drain& drain : better.drains) {
      Free(drain.candidate->node, reasons, freed);
      left += drain.purchases.size();
    }
    blocker.hourly_cost = better.saving - saving_;
    // Where a dear node goes in place of a cheap one, no fewer nodes stay, yet it was held.
    blocker.nodes = left < plan_.nodes_after ? plan_.nodes_after - left : freed.size();
  }

  void Estimate(const Reasons& reasons, std::vector<const Held*>& freed, Blocker& blocker) const {
    std::vector<const Candidate*> nodes;
    for (const Candidate& node : large_->held) {
      if (Free(node.node, reasons, freed)) nodes.push_back(&node);
    }
    double held_price = kNegligible;
    for (const Candidate* node : nodes) held_price += node->price;
    blocker.hourly_cost = EstimateGain(*large_, saving_, std::move(nodes));
    const double share = std::clamp(blocker.hourly_cost / held_price, 0.0, 1.0);
    blocker.nodes = static_cast<std::size_t>(std::ceil(share * static_cast<double>(freed.size())));
  }

  void Blame(const std::vector<const Held*>& freed, Blocker& blocker) const {
    std::map<const Reason*, std::set<std::string>> by_reason;
    std::set<std::string> culprits;
    for (const Held* held : freed) {
      held->kept->blocked = true;
      for (const auto& [reason, message, pod] : held->hindrances) {
        const std::string culprit =
            pod ? engine::DescribeWorkload(cluster_,
                                           *cluster_.FindPod(pod->namespace_name(), pod->name))
                : "Node " + held->kept->node->name;
        if (!by_reason.contains(reason)) blocker.reasons.push_back(reason);
        by_reason[reason].insert(culprit);
        culprits.insert(culprit);
      }
    }
    blocker.culprits.assign(culprits.begin(), culprits.end());
    for (const Reason* reason : blocker.reasons) {
      const bool first = blocker.subject.empty();
      blocker.subject += (first ? "" : " and ") + SubjectOf(*reason, by_reason[reason]);
      blocker.remedy += fmt::format("{}{}", first ? "" : "; and ", reason->remedy);
    }
  }

  const Setting& setting_;
  const Problem* large_;
  engine::Cluster& cluster_;
  Plan& plan_;
  const double saving_;
  std::map<engine::NodeIndex, Held> held_;  ///< The nodes that only liftable reasons hold.
};

}  // namespace

void PriceBlockers(const Setting& setting, const Problem* large, Plan& plan) {
  BlockerPricer(setting, large, plan).Price();
}

}  // namespace stowage::planner
