#include "engine/preemption.h"

#include <algorithm>
#include <limits>
#include <map>
#include <tuple>

#include "engine/node_lookup.h"

namespace stowage::engine {
namespace {

// A pod that has not started counts as the newest.
Time StartOf(const Pod& pod) { return pod.started.value_or(Time::max()); }

void SortByImportance(const Cluster& cluster, std::vector<PodId>& pods) {
  std::ranges::sort(pods, {}, [&](PodId id) {
    const Pod& pod = cluster.pod(id);
    return std::tuple(-std::int64_t{pod.shape->priority}, StartOf(pod), std::string_view(pod.name),
                      id);
  });
}

/// Finds, for one pod, the fewest and least important victims on each node.
class VictimSearch {
 public:
  VictimSearch(Cluster& cluster, Evaluator& evaluator, const Subject& subject)
      : cluster_(cluster), evaluator_(evaluator), subject_(subject) {}

  /// Adds a way to make room on the node to `options`, or why there is none to `reasons`.
  Result<void> Try(NodeIndex node, std::vector<Eviction>& options,
                   std::map<std::string, std::size_t>& reasons) {
    std::vector<PodId> lower;
    for (const PodId id : cluster_.PodsOn(node)) {
      if (cluster_.pod(id).shape->priority < subject_.shape.priority) lower.push_back(id);
    }
    if (lower.empty()) {
      ++without_victims_;
      return {};
    }

    const Trial trial(cluster_);
    for (const PodId id : lower) cluster_.Unplace(id);
    if (!STOWAGE_TRY(evaluator_.Fits(subject_, node))) {
      return options.empty() ? CountReasons(node, reasons) : Result<void>();
    }

    SortByImportance(cluster_, lower);
    const std::size_t protected_pods = MoveProtectedFirst(lower);
    Eviction eviction = {node};
    for (std::size_t i = 0; i < lower.size(); ++i) {
      cluster_.Place(lower[i], node);
      if (STOWAGE_TRY(evaluator_.Fits(subject_, node))) continue;
      cluster_.Unplace(lower[i]);
      eviction.victims.push_back(lower[i]);
      if (i < protected_pods) ++eviction.budget_violations;
    }
    SortByImportance(cluster_, eviction.victims);
    if (!eviction.victims.empty()) options.push_back(std::move(eviction));
    return {};
  }

  std::size_t without_victims() const { return without_victims_; }

 private:
  Result<void> CountReasons(NodeIndex node, std::map<std::string, std::size_t>& reasons) {
    NodeSet only;
    only.Add(node);
    const Inquiry inquiry =
        STOWAGE_TRY(evaluator_.Inquire(subject_, only, Evaluator::Depth::kFirstFailure));
    for (const Inquiry::Cause& cause : inquiry.FirstCauses()) ++reasons[cause.rejection.text];
    return {};
  }

  /// Puts first the pods whose eviction would break a budget, and returns their number.
  std::size_t MoveProtectedFirst(std::vector<PodId>& pods) {
    if (cluster_.table<DisruptionBudget>().empty()) return 0;
    std::map<const DisruptionBudget*, std::int32_t> spent;
    std::vector<PodId> breaking;
    std::vector<PodId> free;
    for (const PodId id : pods) {
      const Pod& pod = cluster_.pod(id);
      bool breaks = false;
      for (const DisruptionBudget* budget : BudgetsOf(pod)) {
        const auto& status = budget->status;
        if (status && std::ranges::count(status->disrupted_pods, pod.name) > 0) continue;
        breaks |= ++spent[budget] > (status ? status->disruptions_allowed : 0);
      }
      (breaks ? breaking : free).push_back(id);
    }
    pods = breaking;
    pods.insert(pods.end(), free.begin(), free.end());
    return breaking.size();
  }

  // Unlike the Eviction API, kube-scheduler takes an empty selector to match nothing.
  const std::vector<const DisruptionBudget*>& BudgetsOf(const Pod& pod) {
    const auto [entry, added] = budgets_.try_emplace(pod.traits.get());
    if (added && !pod.traits->labels.empty()) {
      entry->second = cluster_.BudgetsOf(pod);
      std::erase_if(entry->second,
                    [](auto* budget) { return budget->selector->requirements.empty(); });
    }
    return entry->second;
  }

  Cluster& cluster_;
  Evaluator& evaluator_;
  const Subject& subject_;
  std::size_t without_victims_ = 0;
  absl::flat_hash_map<const PodTraits*, std::vector<const DisruptionBudget*>> budgets_;
};

bool AwaitsItsVictims(const Cluster& cluster, const Subject& subject, const Diagnosis& diagnosis) {
  const NodeIndex nominated = cluster.NominatedNodeOf(subject.id);
  if (nominated == kNoNode || !diagnosis.resolvable.Has(nominated)) return false;
  return std::ranges::any_of(cluster.PodsOn(nominated), [&](PodId id) {
    const Pod& pod = cluster.pod(id);
    return pod.terminating && pod.preempted && pod.shape->priority < subject.shape.priority;
  });
}

}  // namespace

void RankEvictions(const Cluster& cluster, std::vector<Eviction>& options) {
  // Offsetting each priority makes it positive, so that more victims never sum to less.
  constexpr std::int64_t kOffset = std::int64_t{1} << 31;
  using Rank = std::tuple<int, std::int64_t, std::int64_t, std::size_t, std::int64_t, std::int32_t>;
  std::vector<std::pair<Rank, Eviction>> ranked;
  for (Eviction& option : options) {
    std::int64_t top = std::numeric_limits<std::int64_t>::min();
    std::int64_t sum = 0;
    Time earliest = Time::max();
    for (const PodId id : option.victims) {
      const Pod& pod = cluster.pod(id);
      sum += pod.shape->priority + kOffset;
      if (pod.shape->priority > top) earliest = Time::max();
      top = std::max<std::int64_t>(top, pod.shape->priority);
      if (pod.shape->priority == top) earliest = std::min(earliest, StartOf(pod));
    }
    const Rank rank = {option.budget_violations,
                       top,
                       sum,
                       option.victims.size(),
                       -earliest.time_since_epoch().count(),
                       cluster.lookup().ranks()[option.node]};
    ranked.emplace_back(rank, std::move(option));
  }
  std::ranges::sort(ranked, {}, &std::pair<Rank, Eviction>::first);
  for (std::size_t i = 0; i < ranked.size(); ++i) options[i] = std::move(ranked[i].second);
}

Result<Preemption> FindVictims(Cluster& cluster, Evaluator& evaluator, const Subject& subject,
                               const Diagnosis& diagnosis, std::size_t most) {
  if (!subject.shape.may_preempt) {
    return Preemption{.message = "preemption: not eligible due to preemptionPolicy=Never."};
  }
  if (AwaitsItsVictims(cluster, subject, diagnosis)) {
    return Preemption{
        .message = "preemption: not eligible due to a terminating pod on the nominated node."};
  }

  Preemption preemption;
  Diagnosis failure = {diagnosis.nodes};
  std::size_t without_victims = diagnosis.resolvable.size();
  if (cluster.LowestPlacedPriority() < subject.shape.priority) {
    VictimSearch search(cluster, evaluator, subject);
    for (const NodeIndex node : diagnosis.resolvable) {
      STOWAGE_TRY(search.Try(node, preemption.options, failure.reasons));
    }
    without_victims = search.without_victims();
  }
  RankEvictions(cluster, preemption.options);
  if (preemption.options.size() > most) preemption.options.resize(most);
  if (!preemption.options.empty() || diagnosis.nodes == 0) return preemption;

  if (without_victims > 0) {
    failure.reasons["No preemption victims found for incoming pod"] = without_victims;
  }
  if (const std::size_t hopeless = diagnosis.nodes - diagnosis.resolvable.size(); hopeless > 0) {
    failure.reasons["Preemption is not helpful for scheduling"] = hopeless;
  }
  preemption.message = "preemption: " + failure.Message();
  preemption.clear_nomination = true;
  return preemption;
}

}  // namespace stowage::engine
