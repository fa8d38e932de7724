#include "consolidator/passes.h"

#include <algorithm>
#include <chrono>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "consolidator/checks.h"

namespace stowage::consolidator {
namespace {

using Stage = Drain::Stage;

/// Evictions stop as soon as a watch is in doubt. Drains are undone when it has been for this long.
constexpr Duration kStalePatience = std::chrono::seconds(10);
/// How long a pass waits for a workload or a budget to recover before it does without their nodes.
constexpr Duration kRecoveryPatience = std::chrono::seconds(30);

bool HasForeignMove(const Route& route) { return !std::ranges::all_of(route, &Move::steered); }

double LargestForeignMove(const Route& route) {
  double largest = 0;
  for (const Move& move : route) {
    if (!move.steered) largest = std::max(largest, move.size);
  }
  return largest;
}

// Another scheduler scatters pods, so its large ones go first, while there are large gaps.
void PutLargestFirst(std::vector<Proposal>& proposals) {
  std::ranges::stable_sort(proposals, std::greater(), [](const Proposal& proposal) {
    return LargestForeignMove(proposal.route);
  });
}

bool IsInPass(const Drain& drain) { return drain.stage() <= Stage::kMoving; }
bool IsReturning(const Drain& drain) { return drain.stage() == Stage::kReturning; }
bool IsLeaving(const Drain& drain) {
  return drain.stage() == Stage::kDeleting ||
         (drain.stage() == Stage::kDrained && drain.node().deleting);
}

}  // namespace

void Passes::OnPod(const engine::PodPtr& before, const engine::PodPtr& after) {
  planning_.NoteChange();
  mover_.OnPod(before, after);
}

void Passes::OnPolicyChanged() {
  planning_.NotePolicyChange();
  off_plan_ = true;
}

bool Passes::IsBusy() const {
  return mover_.AnyUnderWay() || std::ranges::any_of(drains_, [](const Drain& drain) {
           return drain.stage() != Stage::kDrained;
         });
}

void Passes::AdoptStrays(Context& context) {
  std::set<std::string> owned;
  for (const Drain& drain : drains_) owned.insert(drain.node().name);
  for (const engine::NodeIndex node : context.cluster.nodes()) {
    const engine::Node& stray = context.cluster.node(node);
    if (!planner::IsDraining(stray) || owned.contains(stray.name)) continue;
    off_plan_ |= drains_.emplace_back(Drain::Adopt(context, mover_, node)).IsWaiting();
  }
}

void Passes::MakeRoom(Context& context, std::vector<engine::PodId> pending) {
  engine::NodeSet tainted;
  engine::NodeSet returning;
  std::map<engine::NodeIndex, Drain*> drains;
  for (Drain& drain : drains_) {
    const engine::NodeIndex node = context.cluster.FindNode(drain.node().name);
    if (node == engine::kNoNode || drain.stage() == Stage::kDeleting) continue;
    const engine::Node& present = context.cluster.node(node);
    if (!planner::IsDraining(present) || planner::IsBeingRemoved(present)) continue;
    (drain.stage() >= Stage::kReturning ? returning : tainted).Add(node);
    drains[node] = &drain;
  }
  if (tainted.empty()) return;
  for (const Demand& demand : FindDemand(context, std::move(pending), tainted, returning)) {
    drains[demand.node]->Return(
        context, mover_,
        {"PendingPods", demand.pod->Key() + " fits nowhere else", kFailureBackoff, true});
  }
}

void Passes::Step(Context& context) {
  const bool fresh = context.host.fresh();
  if (fresh) {
    stale_since_.reset();
  } else if (!stale_since_) {
    stale_since_ = context.now;
  } else if (context.now - *stale_since_ >= kStalePatience) {
    CallOff(context, {"StaleView", "the watches of the cluster are not current", kFaultBackoff},
            Stage::kEmptying);
  }
  const bool observing = context.policy.mode == planner::Policy::Mode::kObserve;
  if (observing)
    CallOff(context, {"Observe", "the policy's mode is now Observe"}, Stage::kDeleting);

  if (mover_.AnyUnderWay()) last_move_ = context.now;
  Mover::News news;
  mover_.Follow(context, news);
  Absorb(context, news);
  StepDrains(context);

  // Until a taint is seen to be off, the engine would plan and check without that node.
  if (fresh && std::ranges::none_of(drains_, IsReturning)) {
    const bool may_plan = !mover_.AnyUnderWay() && !planning_.IsResting(context.now);
    if (std::ranges::none_of(drains_, IsInPass)) {
      off_plan_ = false;
      if (may_plan && context.now >= paused_until_) {
        std::vector<Proposal> ripe = planning_.Ripe(context);
        if (!observing) Start(context, std::move(ripe));
      }
    } else if (may_plan && WantsRevision(context) && HasRecovered(context)) {
      Revise(context);
    }
    if (!drains_.empty() && std::ranges::none_of(drains_, IsReturning)) Launch(context);
    StepDrains(context);
  }
  Report(context);
}

void Passes::StepDrains(Context& context) {
  for (Drain& drain : drains_) drain.Step(context, mover_);
  for (const Drain& drain : drains_) {
    if (!drain.setback()) continue;
    planning_.NoteReturn(drain.node().name, drain.mark());
    if (drain.setback()->ends_pass) {
      CallOff(context,
              {"CalledOff", fmt::format("the drain of {} was undone for {}", drain.node().name,
                                        drain.setback()->reason)},
              Stage::kQueued);
    }
  }
  drains_.remove_if([](const Drain& drain) { return drain.stage() == Stage::kOver; });
}

void Passes::Absorb(Context& context, const Mover::News& news) {
  off_plan_ |= news.strayed;
  for (Drain& drain : drains_) {
    if (const auto found = news.setbacks.find(drain.node().name); found != news.setbacks.end()) {
      drain.Return(context, mover_, found->second);
    } else if (news.misrouted.contains(drain.node().name)) {
      drain.LoseRoute(context, mover_);
    }
  }
  // What went wrong with one eviction would with the next, whichever node it is on.
  for (const auto& [node, setback] : news.setbacks) {
    if (!setback.ends_pass) continue;
    CallOff(context, {"CalledOff", setback.message, setback.backoff}, Stage::kMoving);
    paused_until_ = std::max(paused_until_, context.now + setback.backoff);
  }
}

void Passes::CallOff(Context& context, const Setback& setback, Stage up_to) {
  for (Drain& drain : drains_) {
    if (drain.stage() <= up_to) drain.Return(context, mover_, setback);
  }
}

// Whether each of the node's pods could leave now, or once a move of ours has ended.
bool Passes::IsCalm(const Context& context, const Drain& drain) const {
  const auto pods = context.cluster.PodsOn(context.cluster.FindNode(drain.node().name));
  return std::ranges::none_of(pods, [&](engine::PodId id) {
    const engine::PodPtr& pod = context.cluster.pod_ptr(id);
    return planner::NeedsMoving(*pod) && context.readiness.WhyWait(pod) &&
           !mover_.IsMovingReplicaOf(*pod);
  });
}

void Passes::Start(Context& context, std::vector<Proposal> proposals) {
  if (proposals.empty()) return;
  const DrainLimits limits = LimitsAt(context.policy, context.cluster, context.now);
  std::erase_if(proposals, [&](const Proposal& proposal) {
    return (proposal.route.empty() ? limits.empty : limits.underused) == 0;
  });
  PutLargestFirst(proposals);
  for (Proposal& proposal : proposals) {
    const int failures = planning_.FailuresOf(*proposal.node, context.now);
    drains_.emplace_back(std::move(proposal.node), std::move(proposal.route), failures);
  }
  stalled_since_.reset();
}

bool Passes::WantsRevision(const Context& context) const {
  return off_plan_ || std::ranges::any_of(drains_, [&](const Drain& drain) {
           return drain.NeedsRoute() && IsCalm(context, drain);
         });
}

// A budget's status trails the replacement that restores it, and a plan made in between would keep
// every node under that budget.
bool Passes::HasRecovered(const Context& context) const {
  return context.now - last_move_ >= kRecoveryPatience ||
         std::ranges::all_of(drains_, [&](const Drain& drain) {
           return !IsInPass(drain) || IsCalm(context, drain);
         });
}

void Passes::Revise(Context& context) {
  off_plan_ = false;
  std::set<std::string> sources;
  std::set<std::string> queued;
  std::map<std::string, std::list<Drain>::iterator> by_name;
  for (auto drain = drains_.begin(); drain != drains_.end(); ++drain) {
    if (!IsInPass(*drain)) continue;
    const std::string& name = drain->node().name;
    mover_.Cancel(context, name);
    sources.insert(name);
    if (drain->stage() == Stage::kQueued) queued.insert(name);
    by_name[name] = drain;
  }

  Planning::Revision revision = planning_.Revise(context, sources, queued);
  PutLargestFirst(revision.proposals);
  for (Proposal& proposal : revision.proposals) {
    const auto drain = by_name.at(proposal.node->name);
    drain->Reroute(context, mover_, std::move(proposal.route));
    drains_.splice(drains_.end(), drains_, drain);
  }
  for (const auto& [name, why] : revision.kept) {
    Drain& drain = *by_name.at(name);
    if (drain.IsWaiting()) {
      drain.Return(context, mover_, {"Replanned", why.message});
    } else if (IsCalm(context, drain)) {
      drain.Return(context, mover_, {why.reason, why.message, kFailureBackoff});
    }
  }
}

void Passes::Launch(Context& context) {
  const DrainLimits limits = LimitsAt(context.policy, context.cluster, context.now);
  DeleteDrained(context, limits);
  if (WantsRevision(context)) return;
  Admit(context, limits);

  const bool all_fenced = std::ranges::all_of(drains_, [&](const Drain& drain) {
    return drain.stage() != Stage::kQueued || drain.IsFenced(context.now);
  });
  std::set<std::string> cleared;
  for (const Drain& drain : drains_) {
    if (all_fenced && drain.stage() == Stage::kMoving && !drain.NeedsRoute()) {
      cleared.insert(drain.node().name);
    }
  }
  Mover::News news;
  mover_.Launch(context, cleared, news);
  Absorb(context, news);
}

void Passes::Admit(Context& context, const DrainLimits& limits) {
  auto draining = std::ranges::count_if(
      drains_, [](const Drain& drain) { return drain.IsActive() || IsLeaving(drain); });
  bool fence = false;
  for (Drain& drain : drains_) {
    if (!drain.IsWaiting()) continue;
    const int limit = drain.route().empty() ? limits.empty : limits.underused;
    if (limit == 0) {
      drain.Return(context, mover_, {"NodeBudget", "a budget of 0 nodes has come into force"});
    } else if (draining >= limit || !IsCalm(context, drain)) {
      continue;
    } else if (const std::optional<Setback> setback = CheckBeforeBeginning(context, drain)) {
      drain.Return(context, mover_, *setback);
    } else {
      fence |= HasForeignMove(drain.route());
      drain.Begin(context, mover_);
      ++draining;
    }
  }
  for (Drain& drain : drains_) {
    if (fence && drain.stage() == Stage::kPlanned) drain.Queue(context);
  }

  const bool moving = std::ranges::any_of(
      drains_, [](const Drain& drain) { return drain.IsActive() && IsInPass(drain); });
  if (moving) {
    stalled_since_.reset();
  } else if (!stalled_since_) {
    stalled_since_ = context.now;
  } else if (context.now - *stalled_since_ >= kRecoveryPatience) {
    CallOff(context, {"Replanned", "its drain cannot begin for now"}, Stage::kQueued);
  }
}

std::optional<Setback> Passes::CheckBeforeBeginning(Context& context, const Drain& drain) const {
  const engine::NodeIndex node = context.cluster.FindNode(drain.node().name);
  if (const auto why = context.mobility.OfNode(node)) return Setback{why->reason, why->message};
  for (const engine::PodId id : context.cluster.PodsOn(node)) {
    const engine::Pod& pod = context.cluster.pod(id);
    if (!planner::NeedsMoving(pod)) continue;
    if (std::ranges::none_of(drain.route(),
                             [&](const Move& move) { return move.pod->uid == pod.uid; })) {
      return Setback{"Replanned", pod.Key() + " has come to the node"};
    }
    const auto why = mover_.IsMovingReplicaOf(pod) ? std::nullopt : context.mobility.OfPod(id);
    if (why) return Setback{why->reason, why->message};
  }
  if (drain.route().empty()) return std::nullopt;
  const engine::Trial trial(context.cluster);
  mover_.RehearseAll(context);
  if (Rehearse(context, drain.route())) return std::nullopt;
  return Setback{"Replanned", "a pod no longer fits where it was to go"};
}

void Passes::DeleteDrained(const Context& context, const DrainLimits& limits) {
  if (context.policy.removal != planner::Policy::Removal::kDeleteNode) return;
  auto leaving = std::ranges::count_if(drains_, IsLeaving);
  for (Drain& drain : drains_) {
    if (leaving >= limits.empty) break;
    if (drain.stage() != Stage::kDrained || IsLeaving(drain)) continue;
    drain.Delete(context);
    ++leaving;
  }
}

void Passes::Report(Context& context) const {
  NodeCounts counts;
  for (const Drain& drain : drains_) {
    if (drain.stage() == Stage::kQueued) ++counts.queued;
    if (drain.IsActive()) ++counts.draining;
    if (drain.stage() == Stage::kDrained || drain.stage() == Stage::kDeleting) {
      ++counts.drained;
      counts.drained_hourly_cost += context.cluster.prices().Of(drain.node()).hourly;
    }
  }
  context.reporter.Count(counts);
}

}  // namespace stowage::consolidator
