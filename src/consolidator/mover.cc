#include "consolidator/mover.h"

#include <algorithm>
#include <chrono>
#include <iterator>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "consolidator/checks.h"

namespace stowage::consolidator {
namespace {

constexpr std::size_t kMostMovesAtOnce = 64;
constexpr Duration kEvictionRetry = std::chrono::seconds(2);
/// How long the watch may take to show an eviction whose answer was lost.
constexpr Duration kDoubtfulEvictionPatience = std::chrono::seconds(30);
/// kube-scheduler tries a pod again within ten seconds of the change that makes room for it.
constexpr Duration kUnschedulablePatience = std::chrono::seconds(15);

bool IsReplacementOf(const engine::Pod& pod, const engine::Pod& original) {
  const std::optional<engine::Owner>& owner = original.traits->controller;
  if (pod.uid == original.uid || !pod.traits->controller) return false;
  return pod.traits->controller->uid == owner->uid &&
         (owner->kind != "StatefulSet" || pod.name == original.name);
}

void ReleaseHold(Context& context, std::optional<scheduler::HoldId>& hold) {
  if (hold) context.host.Release(*hold);
  hold.reset();
}

}  // namespace

Mover::Errand& Mover::Enlist(const Context& context, const Move& move, Errands& list) {
  ++sources_[move.pod->node_name];
  uids_.insert(move.pod->uid);
  return list.emplace_back(Errand{move, planner::DescribeWorkload(context.cluster, *move.pod)});
}

Mover::Errands::iterator Mover::Drop(Context& context, Errands& list, Errands::iterator errand) {
  ReleaseHold(context, errand->hold);
  if (--sources_[errand->source()] == 0) sources_.erase(errand->source());
  uids_.erase(uids_.find(errand->move.pod->uid));
  return list.erase(errand);
}

// Another scheduler scatters pods, so its large ones go first, while there are large gaps.
void Mover::Add(const Context& context, const Route& route) {
  for (const Move& move : route) Enlist(context, move, waiting_);
  const auto rank = [](const Move& move) {
    return std::tuple(!move.steered, move.steered ? 0 : -move.size);
  };
  waiting_.sort([&](const Errand& a, const Errand& b) { return rank(a.move) < rank(b.move); });
}

void Mover::Adopt(Context& context, engine::PodId id) {
  const engine::PodPtr pod = context.cluster.pod_ptr(id);
  const engine::NodeIndex node = BestPlaceFor(context, id);
  if (node == engine::kNoNode || Covers(*pod)) return;
  const bool steered = context.host.profiles().Find(*pod) != nullptr;
  Errand& errand = Enlist(context, {pod, context.cluster.node(node).name, steered}, under_way_);
  errand.hold = context.host.Hold(id, node);
  errand.evicted = context.now;
  errand.had_workload = context.cluster.ControllerOf(*pod) != nullptr;
}

void Mover::Cancel(Context& context, const std::string& node) {
  if (!HasMovesFrom(node)) return;
  for (auto errand = waiting_.begin(); errand != waiting_.end();) {
    errand = errand->source() == node ? Drop(context, waiting_, errand) : std::next(errand);
  }
}

bool Mover::IsMovingReplicaOf(const engine::Pod& pod) const {
  return std::ranges::any_of(under_way_, [&](const Errand& errand) {
    return errand.move.pod->traits->controller == pod.traits->controller;
  });
}

void Mover::RehearseAll(Context& context) const {
  for (const Errands* list : {&under_way_, &waiting_}) {
    for (const Errand& errand : *list) {
      if (!errand.hold) {
        std::ignore = Rehearse(context, {&errand.move, 1});
      } else if (const std::optional<engine::PodId> pod = context.Find(*errand.move.pod)) {
        context.cluster.Unplace(*pod);
      }
    }
  }
}

void Mover::OnPod(const engine::PodPtr& before, const engine::PodPtr& after) {
  for (Errand& errand : under_way_) {
    if (!errand.replacement) {
      if (before || !IsReplacementOf(*after, *errand.move.pod)) continue;
    } else if (!before || before->uid != errand.replacement->uid) {
      continue;
    }
    errand.replacement = after;
    errand.replacement_ended = !after;
    errand.landed = errand.landed && after;
    return;
  }
}

void Mover::Follow(Context& context, News& news) {
  for (auto errand = under_way_.begin(); errand != under_way_.end();) {
    Progress progress = errand->reply ? TakeAnswer(context, *errand, news) : Progress::kGoesOn;
    if (progress == Progress::kGoesOn && !errand->reply) {
      progress = FollowReplacement(context, *errand, news);
    }
    const auto next = std::next(errand);
    if (progress == Progress::kOver) Drop(context, under_way_, errand);
    if (progress == Progress::kRefused) waiting_.splice(waiting_.begin(), under_way_, errand);
    errand = next;
  }
}

Mover::Progress Mover::TakeAnswer(Context& context, Errand& errand, News& news) {
  if (!errand.reply->has_value()) return Progress::kGoesOn;
  const Result<> answer = **std::exchange(errand.reply, nullptr);
  if (answer) {
    context.reporter.Evicted(errand.move);
    return Progress::kGoesOn;
  }
  const Error error = answer.error().In("evicting " + errand.move.pod->Key());
  if (error.code == ErrorCode::kNotFound || error.code == ErrorCode::kConflict) {
    errand.answer = Errand::Answer::kWasGone;
    return Progress::kGoesOn;
  }
  if (error.code == ErrorCode::kThrottled) {
    errand.not_before = context.now + kEvictionRetry;
    errand.replacement = nullptr;
    NoteBlocked(context, errand, {"EvictionRefused", error.message}, news);
    return Progress::kRefused;
  }
  news.setbacks[errand.source()] = {"EvictionFailed", error.message, kFaultBackoff, true};
  errand.answer = Errand::Answer::kUnknown;
  return error.code == ErrorCode::kUnavailable ? Progress::kGoesOn : Progress::kOver;
}

Mover::Progress Mover::FollowReplacement(Context& context, Errand& errand, News& news) {
  const Duration waited = context.now - errand.evicted;
  if (context.FindLive(*errand.move.pod)) {
    if (errand.answer != Errand::Answer::kEvicted && waited > kDoubtfulEvictionPatience) {
      return Progress::kOver;
    }
  } else if (std::optional<Setback> setback = CheckLanding(context, errand, news)) {
    news.setbacks[errand.source()] = *std::move(setback);
    return Progress::kOver;
  } else if (IsReplaced(context, errand)) {
    if (errand.replacement && errand.replacement->ready) {
      context.reporter.Moved(errand.move, *errand.replacement);
    }
    return Progress::kOver;
  }
  if (waited < context.policy.replacement_timeout) return Progress::kGoesOn;
  news.setbacks[errand.source()] = {
      "ReplacementTimeout",
      fmt::format("{} was not replaced by a Ready pod within {}", errand.move.pod->Key(),
                  FormatDuration(context.policy.replacement_timeout)),
      kFailureBackoff, !errand.move.steered && errand.replacement && !errand.landed};
  return Progress::kOver;
}

std::optional<Setback> Mover::CheckLanding(const Context& context, Errand& errand, News& news) {
  if (!errand.replacement || errand.landed) return std::nullopt;
  const engine::Pod& pod = *errand.replacement;
  if (!pod.node_name.empty()) {
    errand.landed = true;
    news.strayed |= pod.node_name != errand.move.to;
    const engine::NodeIndex node = context.cluster.FindNode(pod.node_name);
    if (node == engine::kNoNode || !planner::IsDraining(context.cluster.node(node))) {
      return std::nullopt;
    }
    return Setback{"ReplacementBounced",
                   fmt::format("{} was put on {} despite its taint", pod.Key(), pod.node_name),
                   kFailureBackoff, true};
  }
  // A terminating pod can be in the way of its own replacement.
  if (!pod.not_scheduled || pod.not_scheduled->reason != "Unschedulable" ||
      context.Find(*errand.move.pod)) {
    return std::nullopt;
  }
  if (!errand.unschedulable_since) errand.unschedulable_since = context.now;
  if (context.now - *errand.unschedulable_since < kUnschedulablePatience) return std::nullopt;
  return Setback{"ReplacementPending",
                 fmt::format("{} stays pending: {}", pod.Key(), pod.not_scheduled->message),
                 kFailureBackoff, true};
}

bool Mover::IsReplaced(const Context& context, const Errand& errand) {
  const engine::Pod& original = *errand.move.pod;
  if (errand.answer == Errand::Answer::kWasGone) return true;
  if (errand.replacement) return errand.replacement->ready && !errand.replacement->terminating;
  // None comes for a workload that has shrunk or gone, and a Job's may run to its end unseen.
  if (!errand.had_workload) return errand.replacement_ended;
  return context.cluster.ControllerOf(original) == nullptr || context.readiness.IsWhole(original);
}

void Mover::Launch(Context& context, const std::set<std::string>& cleared, News& news) {
  std::set<std::string> workloads;
  std::vector<const engine::Pod*> ahead;
  const auto stands_behind = [&](const Errand& errand) {
    if (!workloads.insert(errand.workload).second) return true;
    const bool entangled = std::ranges::any_of(ahead, [&](const engine::Pod* other) {
      return AreEntangled(context.cluster, *errand.move.pod, *other);
    });
    ahead.push_back(errand.move.pod.get());
    return entangled;
  };
  for (const Errand& errand : under_way_) stands_behind(errand);

  double largest_left = 0;
  for (auto errand = waiting_.begin();
       errand != waiting_.end() && under_way_.size() < kMostMovesAtOnce;) {
    const std::optional<engine::PodId> pod = context.FindLive(*errand->move.pod);
    if (!pod) {
      errand = Drop(context, waiting_, errand);
      continue;
    }
    const Move& move = errand->move;
    if (!move.steered && move.size < largest_left) break;
    const auto next = std::next(errand);
    const bool given_up =
        news.setbacks.contains(errand->source()) || news.misrouted.contains(errand->source());
    if (!stands_behind(*errand) && !given_up &&
        TryLaunch(context, *errand, *pod, cleared.contains(errand->source()), news)) {
      under_way_.splice(under_way_.end(), waiting_, errand);
    } else if (!move.steered && !errand->blocked_since) {
      largest_left = move.size;
    }
    errand = next;
  }
}

bool Mover::TryLaunch(Context& context, Errand& errand, engine::PodId pod, bool cleared,
                      News& news) {
  const bool has_turn = cleared && MayJoin(context, errand, pod);
  if (!has_turn) errand.blocked_since.reset();
  bool due = has_turn && context.now >= errand.not_before;
  if (due) {
    if (const auto why = context.readiness.WhyWait(context.cluster.pod_ptr(pod))) {
      NoteBlocked(context, errand, *why, news);
      due = false;
    } else if (auto hindrance = CheckSource(context, pod)) {
      news.setbacks[errand.source()] = {hindrance->reason, hindrance->message, kFailureBackoff};
      return false;
    }
  }
  // A hold means nothing to another scheduler, and serves only to count the pod where it may go.
  if (!due && (errand.hold || !errand.move.steered)) return false;

  ReleaseHold(context, errand.hold);
  const Prospect prospect = ProspectOf(context, pod, errand.move);
  if (prospect.node == engine::kNoNode) {
    if (due && (errand.move.steered || under_way_.empty())) news.misrouted.insert(errand.source());
    return false;
  }
  if (!errand.move.steered && prospect.choices <= under_way_.size()) return false;
  errand.hold = context.host.Hold(pod, prospect.node);
  if (!due) return false;

  errand.move.to = context.cluster.node(prospect.node).name;
  errand.choices = prospect.choices;
  errand.evicted = context.now;
  errand.had_workload = context.cluster.ControllerOf(*errand.move.pod) != nullptr;
  const auto budgets = context.cluster.BudgetsOf(context.cluster.pod(pod));
  if (!budgets.empty()) errand.budget = budgets[0]->id;
  errand.reply = context.world.Evict(*errand.move.pod);
  return true;
}

// Another scheduler knows of no hold, so its pods and ours never move together. Each of its pods
// can take one node away from each other one, so all must have more choices than rivals.
bool Mover::MayJoin(const Context& context, const Errand& errand, engine::PodId pod) const {
  const bool clashes = std::ranges::any_of(under_way_, [&](const Errand& other) {
    return other.move.steered != errand.move.steered ||
           (!other.move.steered && other.choices <= under_way_.size());
  });
  if (clashes) return false;
  // A budget's status may not show the latest evictions yet.
  const auto budgets = context.cluster.BudgetsOf(context.cluster.pod(pod));
  if (budgets.empty() || !budgets[0]->status) return true;
  const auto spent = std::ranges::count(under_way_, budgets[0]->id, &Errand::budget);
  return spent == 0 || spent < budgets[0]->status->disruptions_allowed;
}

// No pod leaves a node that another pod will keep.
std::optional<planner::Hindrance> Mover::CheckSource(Context& context, engine::PodId pod) const {
  for (const engine::PodId id : context.cluster.PodsOn(context.cluster.NodeOf(pod))) {
    const engine::PodPtr& other = context.cluster.pod_ptr(id);
    if (!planner::NeedsMoving(*other)) continue;
    std::optional<planner::Hindrance> hindrance = context.mobility.OfPod(id);
    // A workload or a budget that is short of a pod looks more protected than it is.
    if (hindrance && (id == pod || !context.readiness.WhyWait(other))) return hindrance;
  }
  return std::nullopt;
}

void Mover::NoteBlocked(const Context& context, Errand& errand, const planner::Hindrance& why,
                        News& news) {
  if (!errand.blocked_since) errand.blocked_since = context.now;
  if (context.now - *errand.blocked_since < context.policy.replacement_timeout) return;
  news.setbacks[errand.source()] = {why.reason, why.message, kFailureBackoff};
}

}  // namespace stowage::consolidator
