#include "planner/blockers.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "planner/bound.h"

namespace stowage::planner {
namespace {

constexpr std::size_t kStepsPerBlocker = 10'000;
constexpr std::size_t kStepsForAllBlockers = 150'000;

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
    return kinds;
  }

  std::optional<Blocker> Lift(const std::set<std::string>& reasons, const Liftable& kind) {
    if (steps_ > 0 && steps_ + found_.best.steps > kStepsForAllBlockers) return std::nullopt;
    const Problem freer(cluster_, problem_.profiles, problem_.policy, options_, reasons);
    const double threshold = found_.best.saving * (1 + 1e-9) + 1e-9;
    if (Relax(freer).saving <= threshold) return std::nullopt;
    const SearchResult result = Search(freer, kStepsPerBlocker);
    steps_ += result.steps;
    if (result.best.saving <= threshold) return std::nullopt;

    std::set<std::string> culprits;
    std::size_t freed = 0;
    for (const Drain& drain : result.best.drains) {
      bool held = false;
      for (const Hindrance& hindrance : hindrances_[drain.node]) {
        if (!reasons.contains(hindrance.reason)) continue;
        held = true;
        culprits.insert(hindrance.pod ? DescribeWorkload(cluster_, *hindrance.pod)
                                      : "Node " + cluster_.node(drain.node).name);
      }
      freed += held ? 1 : 0;
    }
    if (freed == 0) return std::nullopt;

    // Where a dear node goes in place of a cheap one, no fewer nodes stay, yet it was held.
    const std::size_t before = found_.best.drains.size();
    const std::size_t after = result.best.drains.size();
    Blocker blocker = {std::string(kind.reason),
                       {culprits.begin(), culprits.end()},
                       after > before ? after - before : freed,
                       result.best.saving - found_.best.saving};
    blocker.subject = SubjectOf(kind.subject, blocker.culprits);
    blocker.remedy = kind.remedy;
    return blocker;
  }

  const Problem& problem_;
  engine::Cluster& cluster_;
  const PlanOptions& options_;
  const SearchResult& found_;
  std::map<engine::NodeIndex, std::vector<Hindrance>> hindrances_;
  std::size_t steps_ = 0;
};

}  // namespace

std::vector<Blocker> PriceBlockers(const Problem& problem, const PlanOptions& options,
                                   const SearchResult& found) {
  return BlockerPricer(problem, options, found).Price();
}

}  // namespace stowage::planner
