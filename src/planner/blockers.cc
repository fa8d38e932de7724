#include "planner/blockers.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "planner/bound.h"

namespace stowage::planner {
namespace {

constexpr double kNegligible = 1e-6;
constexpr std::size_t kStepsPerBlocker = 10'000;
/// Above this much work for one draft, blockers are estimated, and only a few kinds of them.
constexpr std::size_t kMostStepsToPlanAgain = 15'000;
constexpr std::size_t kMostKindsEstimated = 3;

/// A hindrance that a user can do something about.
struct Liftable {
  std::string_view reason;
  std::string_view subject;  ///< Takes the kind of its culprits, in the singular or the plural.
  std::string_view remedy;
};

constexpr std::array<Liftable, 15> kLiftables = {{
    {"Singleton", "single-replica {}", "set `singletons: Evict` or add a replica"},
    {"LocalStorage", "{} with local storage",
     "set `localStorage: Evict`, or annotate the pods safe-to-evict"},
    {"Job", "running {}", "wait for them to finish, or set `jobs: Evict`"},
    {"DisruptionBudget", "{} held by a disruption budget",
     "let each budget allow one disruption, and put no pod under two"},
    {"NoController", "bare {}", "run them under a Deployment or StatefulSet"},
    {"PodOptOut", "{} opted out of eviction", "remove the annotation"},
    {"SystemCritical", "system-critical {}", "gather them on nodes that stay, with a nodeSelector"},
    {"ForeignPod", "{} of another scheduler", "set `foreignPods: Evict`"},
    {"ToleratesDrain", "{} tolerating every taint",
     "narrow the toleration, or let Stowage schedule them"},
    {"HasClaim", "{} with a claim", "let the policy evict pods with claims"},
    {"NoDisruptionBudget", "{} without a disruption budget",
     "add a budget, or let the policy evict pods without one"},
    {"PodExcluded", "{} excluded by the policy", "widen the policy's choice of pods"},
    {"SoftAntiAffinity", "{} with preferred anti-affinity", "set `softAntiAffinity: Evict`"},
    {"NodeOptOut", "{} opted out of scale-down", "remove the annotation"},
    {"AboveThreshold", "{} above the thresholds", "raise `thresholds`"},
}};

/// "3 single-replica Deployments", from culprits such as "Deployment shop/web".
std::string SubjectOf(std::string_view pattern, const std::vector<std::string>& culprits) {
  std::set<std::string> kinds;
  for (const std::string& culprit : culprits) kinds.insert(culprit.substr(0, culprit.find(' ')));
  std::string kind = kinds.size() == 1 ? *kinds.begin() : "workload";
  if (culprits.size() != 1) kind += 's';
  return fmt::format("{} {}", culprits.size(), fmt::format(fmt::runtime(pattern), kind));
}

class BlockerPricer {
 public:
  BlockerPricer(const Problem& problem, const PlanOptions& options, const SearchResult& found)
      : problem_(problem), cluster_(problem.cluster), options_(options), found_(found) {
    Mobility mobility(cluster_, problem.profiles, problem.policy, options.now);
    for (const auto& [node, hindrance] : problem.hindered) {
      std::vector<Hindrance>& all = hindrances_[node] = mobility.OfPodsOn(node);
      if (!hindrance.pod) all.push_back(hindrance);
    }
    if (!problem.keeps_soft_anti_affinity) return;
    for (const Candidate& candidate : problem.candidates) {
      for (const engine::PodId id : candidate.pods) {
        if (std::ranges::any_of(cluster_.pod(id).shape->anti_affinity,
                                &engine::AffinityTerm::weight)) {
          hindrances_[candidate.node].push_back({"SoftAntiAffinity", "", cluster_.pod_ptr(id)});
        }
      }
    }
  }

  std::vector<Blocker> Price() {
    std::vector<Blocker> blockers;
    std::set<std::string> present;
    for (const Liftable* kind : DearestFirst()) {
      present.emplace(kind->reason);
      if (auto blocker = Lift({std::string(kind->reason)}, *kind))
        blockers.push_back(*std::move(blocker));
    }
    std::ranges::stable_sort(blockers, std::greater(), &Blocker::hourly_cost);
    // A node that two kinds hold is freed by lifting neither alone.
    if (blockers.empty() && present.size() > 1) {
      const Liftable several = {"Several", "{} of several kinds",
                                "see why each node stays: no single change frees one"};
      if (auto blocker = Lift(present, several)) blockers.push_back(*std::move(blocker));
    }
    return blockers;
  }

 private:
  std::vector<const Liftable*> DearestFirst() const {
    std::vector<std::pair<double, const Liftable*>> held;
    for (const Liftable& kind : kLiftables) {
      double price = 0;
      for (const auto& [node, hindrances] : hindrances_) {
        if (std::ranges::count(hindrances, kind.reason, &Hindrance::reason) > 0)
          price += cluster_.PriceOf(node).hourly;
      }
      if (price > 0) held.emplace_back(-price, &kind);
    }
    std::ranges::sort(held);
    std::vector<const Liftable*> kinds;
    kinds.reserve(held.size());
    for (const auto& [price, kind] : held) kinds.push_back(kind);
    if (Estimating() && kinds.size() > kMostKindsEstimated) kinds.resize(kMostKindsEstimated);
    return kinds;
  }

  bool Estimating() const { return found_.best.steps > kMostStepsToPlanAgain; }

  std::optional<Blocker> Lift(const std::set<std::string>& reasons, const Liftable& kind) {
    const Problem freer(cluster_, problem_.profiles, problem_.policy, options_, reasons);
    const double bound = Relax(freer).saving;
    if (bound <= found_.best.saving + kNegligible) return std::nullopt;
    Blocker blocker = Estimating() ? Estimate(freer, reasons, bound) : PlanAgain(freer, reasons);
    if (blocker.nodes == 0 || blocker.hourly_cost <= kNegligible) return std::nullopt;
    blocker.reason = kind.reason;
    blocker.subject = SubjectOf(kind.subject, blocker.culprits);
    blocker.remedy = kind.remedy;
    return blocker;
  }

  Blocker PlanAgain(const Problem& freer, const std::set<std::string>& reasons) {
    const Draft better = Search(freer, kStepsPerBlocker).best;
    Blocker blocker = Blame(better.drains, reasons);
    blocker.hourly_cost = better.saving - found_.best.saving;
    // Where a dear node goes in place of a cheap one, no fewer nodes stay, yet it was held.
    if (blocker.nodes > 0 && better.drains.size() > found_.best.drains.size()) {
      blocker.nodes = better.drains.size() - found_.best.drains.size();
    }
    return blocker;
  }

  // The bound's gain, discounted by how far the plan fell short of its own bound.
  Blocker Estimate(const Problem& freer, const std::set<std::string>& reasons, double bound) {
    Blocker blocker = Blame(freer.candidates, reasons);
    const double held_price = blocker.hourly_cost;
    if (held_price <= 0 || found_.saving_bound <= 0) return {};
    blocker.hourly_cost = (bound - found_.saving_bound) * found_.best.saving / found_.saving_bound;
    const double share = std::clamp(blocker.hourly_cost / held_price, 0.0, 1.0);
    blocker.nodes = static_cast<std::size_t>(std::ceil(share * static_cast<double>(blocker.nodes)));
    blocker.estimated = true;
    return blocker;
  }

  /// How many of the entries' nodes the reasons hold, their price, and who is the cause.
  template <typename Entry>
  Blocker Blame(const std::vector<Entry>& entries, const std::set<std::string>& reasons) {
    Blocker blocker;
    std::set<std::string> culprits;
    for (const Entry& entry : entries) {
      bool held = false;
      for (const Hindrance& hindrance : hindrances_[entry.node]) {
        if (!reasons.contains(hindrance.reason)) continue;
        held = true;
        culprits.insert(hindrance.pod ? DescribeWorkload(cluster_, *hindrance.pod)
                                      : "Node " + cluster_.node(entry.node).name);
      }
      if (!held) continue;
      ++blocker.nodes;
      blocker.hourly_cost += cluster_.PriceOf(entry.node).hourly;
    }
    blocker.culprits.assign(culprits.begin(), culprits.end());
    return blocker;
  }

  const Problem& problem_;
  engine::Cluster& cluster_;
  const PlanOptions& options_;
  const SearchResult& found_;
  std::map<engine::NodeIndex, std::vector<Hindrance>> hindrances_;
};

}  // namespace

std::vector<Blocker> PriceBlockers(const Problem& problem, const PlanOptions& options,
                                   const SearchResult& found) {
  return BlockerPricer(problem, options, found).Price();
}

}  // namespace stowage::planner
