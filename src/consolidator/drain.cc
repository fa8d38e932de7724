#include "consolidator/drain.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include <fmt/format.h>

#include <stowage/log.h>

#include "client/waiting.h"

namespace stowage::consolidator {
namespace {

using std::chrono::seconds;

/// How long other schedulers get to see a taint and finish the binds that they had begun.
constexpr Duration kSettleTime = seconds(2);
/// How long a watch may lag behind what the server has told us directly.
constexpr Duration kWatchPatience = seconds(30);
constexpr Duration kListingRetry = seconds(1);
constexpr Duration kFirstWriteRetry = std::chrono::milliseconds(500);
constexpr Duration kLongestWriteRetry = seconds(10);
constexpr int kMostLostRoutes = 5;

/// A pod that keeps the node in use, terminating or not; null if there is none.
const engine::Pod* FirstTenant(const engine::Cluster& cluster, engine::NodeIndex node) {
  for (const engine::PodId id : cluster.PodsOn(node)) {
    if (!cluster.pod(id).BelongsToNode()) return &cluster.pod(id);
  }
  return nullptr;
}

Setback StaleView(std::string message) {
  return {"StaleView", std::move(message), kFaultBackoff, true};
}

/// The last state of the node that the engine has, unless another node has taken its name.
engine::NodeIndex FindSameNode(const engine::Cluster& cluster, const engine::Node& node) {
  const engine::NodeIndex index = cluster.FindNode(node.name);
  return index != engine::kNoNode && cluster.node(index).uid == node.uid ? index : engine::kNoNode;
}

}  // namespace

Drain::Drain(engine::NodePtr node, Route route, int failures)
    : node_(std::move(node)), route_(std::move(route)), mark_{.failures = failures} {}

Drain Drain::Adopt(Context& context, Mover& mover, engine::NodeIndex node) {
  const Mark mark = MarkOf(context.cluster.node(node)).value_or(Mark());
  Drain drain(context.cluster.node_ptr(node), {}, mark.failures);
  drain.may_be_tainted_ = true;
  drain.tainted_since_ = context.now;
  drain.mark_ = mark;
  if (mark.phase == Mark::Phase::kDrained) {
    drain.Enter(Stage::kDrained, std::min(mark.since, context.now));
  } else if (mark.phase == Mark::Phase::kQueued) {
    drain.Enter(Stage::kQueued, context.now);
  } else {
    drain.Enter(Stage::kSettling, context.now);
    if (mark.since == Time() || !mark.WantsTaint())
      drain.SetMark(Mark::Phase::kDraining, context.now);
    // A StatefulSet makes the replacement only once the pod is gone, so its place can still be
    // held.
    const auto pods = context.cluster.PodsOn(node);
    for (const engine::PodId id : std::vector(pods.begin(), pods.end())) {
      const engine::Pod& pod = context.cluster.pod(id);
      const std::optional<engine::Owner>& owner = pod.traits->controller;
      if (pod.terminating && owner && owner->kind == "StatefulSet") mover.Adopt(context, id);
    }
  }
  LogInfo("Taking over a tainted node", {{"node", drain.node().name}});
  return drain;
}

void Drain::Queue(const Context& context) {
  Enter(Stage::kQueued, context.now);
  SetMark(Mark::Phase::kQueued, context.now);
}

void Drain::Begin(Context& context, Mover& mover) {
  context.reporter.DrainStarted(*node_, route_.size());
  mover.Add(context, std::exchange(route_, {}));
  Enter(Stage::kSettling, context.now);
  SetMark(Mark::Phase::kDraining, context.now);
}

void Drain::Delete(const Context& context) {
  if (writing_ == Writing::kShown) Enter(Stage::kDeleting, context.now);
}

void Drain::Return(Context& context, Mover& mover, const Setback& setback) {
  mover.Cancel(context, node_->name);
  if (stage_ >= Stage::kReturning) return;
  if (stage_ == Stage::kPlanned) return Enter(Stage::kOver, context.now);

  Duration backoff{};
  if (setback.backoff > Duration()) {
    backoff = client::Backoff(setback.backoff, std::max(setback.backoff, kLongestBackoff),
                              mark_.failures++);
  }
  context.reporter.Returned(*node_, setback, stage_ >= Stage::kDrained, backoff);
  setback_ = setback;
  Enter(Stage::kReturning, context.now);
  SetMark(Mark::Phase::kReturned, context.now);
  mark_.retry_after = std::chrono::ceil<seconds>(mark_.since + backoff);
  mark_.reason = setback.reason;
}

void Drain::Reroute(Context& context, Mover& mover, Route route) {
  if (IsWaiting()) {
    route_ = std::move(route);
    return;
  }
  mover.Cancel(context, node_->name);
  mover.Add(context, route);
  unrouted_since_.reset();
}

void Drain::LoseRoute(Context& context, Mover& mover) {
  mover.Cancel(context, node_->name);
  if (++lost_routes_ < kMostLostRoutes) return;
  Return(context, mover, {"NoRoom", "its pods' places keep being taken", kFailureBackoff});
}

bool Drain::IsFenced(Time now) const {
  return tainted_since_ && now - *tainted_since_ >= kSettleTime;
}

void Drain::Enter(Stage stage, Time now) {
  stage_ = stage;
  entered_ = now;
  listing_ = nullptr;
  doubted_since_.reset();
}

void Drain::SetMark(Mark::Phase phase, Time now) {
  mark_ = {.phase = phase, .since = std::chrono::floor<seconds>(now), .failures = mark_.failures};
  writing_ = Writing::kDue;
  write_time_ = now;
}

void Drain::Step(Context& context, Mover& mover) {
  if (stage_ == Stage::kOver) return;
  const engine::NodeIndex node = FindSameNode(context.cluster, *node_);
  if (node == engine::kNoNode) {
    if (stage_ >= Stage::kEmptying && stage_ <= Stage::kDeleting) context.reporter.Removed(*node_);
    mover.Cancel(context, node_->name);
    return Enter(Stage::kOver, context.now);
  }
  node_ = context.cluster.node_ptr(node);
  if (stage_ == Stage::kPlanned) return;

  WriteMark(context, mover);
  if (stage_ >= Stage::kReturning || writing_ != Writing::kShown || !context.host.fresh()) return;
  std::optional<Setback> setback = CheckNode(context, node);
  if (!setback) setback = Advance(context, mover, node);
  if (setback) Return(context, mover, *setback);
  // Whoever took both marks off wants none left.
  if (setback && setback->reason == "Released" && !MarkOf(*node_)) Enter(Stage::kOver, context.now);
  if (stage_ != Stage::kOver) WriteMark(context, mover);
}

// Writes go one at a time, so the last one that is asked for is the one that stays.
void Drain::WriteMark(Context& context, Mover& mover) {
  if (write_) {
    if (!write_->has_value()) return;
    const Result<> answer = **std::exchange(write_, nullptr);
    may_be_tainted_ |= answer || answer.error().code == ErrorCode::kUnavailable;
    if (writing_ == Writing::kSent && answer) {
      writing_ = Writing::kAccepted;
      write_time_ = context.now;
    } else if (writing_ == Writing::kSent) {
      OnMarkFailed(context, mover, answer.error());
    }
  }
  if (writing_ == Writing::kAccepted) {
    const bool overdue = context.now - write_time_ > kWatchPatience;
    if (stage_ == Stage::kReturning) {
      if (MarkIsShown() || overdue) Enter(Stage::kOver, context.now);
    } else if (MarkIsShown()) {
      writing_ = Writing::kShown;
      if (!tainted_since_) tainted_since_ = context.now;
    } else if (overdue) {
      Return(context, mover, StaleView("the watch of nodes does not show the taint"));
    }
  }
  if (writing_ == Writing::kDue && context.now >= write_time_ && stage_ != Stage::kOver) {
    const bool worth_keeping = mark_.WantsTaint() || mark_.failures > 0;
    write_ = context.world.SetMark(*node_, worth_keeping ? std::optional(mark_) : std::nullopt);
    writing_ = Writing::kSent;
  }
}

void Drain::OnMarkFailed(Context& context, Mover& mover, const Error& error) {
  if (stage_ != Stage::kReturning && error.code != ErrorCode::kNotFound) {
    return Return(context, mover,
                  {"WriteFailed", error.In("marking the node").message, kFaultBackoff, true});
  }
  if (stage_ == Stage::kReturning && !may_be_tainted_) return Enter(Stage::kOver, context.now);
  // The taint must come off, or else the watch is about to show that the node is gone.
  LogWarning("Could not mark a node, and will try again",
             {{"node", node_->name}, {"error", error.message}});
  writing_ = Writing::kDue;
  write_time_ =
      context.now + client::Backoff(kFirstWriteRetry, kLongestWriteRetry, failed_writes_++);
}

bool Drain::MarkIsShown() const {
  if (!mark_.WantsTaint()) return !planner::IsDraining(*node_);
  return MarkOf(*node_) == mark_;
}

std::optional<Setback> Drain::CheckNode(const Context& context, engine::NodeIndex node) const {
  if (stage_ >= Stage::kEmptying && planner::IsBeingRemoved(*node_)) return std::nullopt;
  if (!planner::IsDraining(*node_)) {
    return Setback{"Released", "someone removed the drain's taint", kFailureBackoff};
  }
  if (const std::optional<planner::Hindrance> hindrance = context.mobility.OfNode(node)) {
    return Setback{hindrance->reason, hindrance->message};
  }
  return std::nullopt;
}

std::optional<Setback> Drain::Advance(Context& context, const Mover& mover,
                                      engine::NodeIndex node) {
  std::optional<Setback> setback;
  if (stage_ == Stage::kSettling) setback = Settle(context, node);
  if (stage_ == Stage::kMoving) setback = AwaitMoves(context, mover, node);
  if (stage_ == Stage::kEmptying) return AwaitEmptiness(context, node);
  if (stage_ >= Stage::kDrained) return AwaitRemoval(context, node);
  return setback;
}

std::optional<Setback> Drain::Settle(Context& context, engine::NodeIndex node) {
  if (!IsFenced(context.now)) return std::nullopt;
  if (context.host.HasBindsInFlight(node)) {
    if (context.now - entered_ < context.policy.replacement_timeout) return std::nullopt;
    return Setback{"BindsInFlight", "a pod is still being bound to the node", kFailureBackoff};
  }
  const Result<bool> complete = ViewIsComplete(context);
  if (!complete) return StaleView(complete.error().message);
  if (*complete) Enter(Stage::kMoving, context.now);
  return std::nullopt;
}

std::optional<Setback> Drain::AwaitMoves(const Context& context, const Mover& mover,
                                         engine::NodeIndex node) {
  for (const engine::PodId id : context.cluster.PodsOn(node)) {
    const engine::PodPtr& pod = context.cluster.pod_ptr(id);
    if (!planner::NeedsMoving(*pod) || mover.Covers(*pod)) continue;
    if (!unrouted_since_) unrouted_since_ = context.now;
    if (context.now - *unrouted_since_ < context.policy.replacement_timeout) return std::nullopt;
    const planner::Hindrance why = context.readiness.WhyWait(pod).value_or(
        planner::Hindrance{"NoRoom", pod->Key() + " has been given no other place"});
    return Setback{why.reason, why.message, kFailureBackoff};
  }
  unrouted_since_.reset();
  if (!mover.HasMovesFrom(node_->name)) Enter(Stage::kEmptying, context.now);
  return std::nullopt;
}

std::optional<Setback> Drain::AwaitEmptiness(Context& context, engine::NodeIndex node) {
  if (const engine::Pod* tenant = FirstTenant(context.cluster, node)) {
    if (!tenant->terminating) {
      Enter(Stage::kMoving, context.now);
    } else if (context.now - entered_ >= context.policy.removal_timeout) {
      return Setback{"TerminationTimeout", tenant->Key() + " is still terminating",
                     kFailureBackoff};
    }
    return std::nullopt;
  }
  const Result<bool> complete = ViewIsComplete(context);
  if (!complete) return StaleView(complete.error().message);
  if (*complete) {
    context.reporter.Drained(*node_);
    Enter(Stage::kDrained, context.now);
    SetMark(Mark::Phase::kDrained, context.now);
  }
  return std::nullopt;
}

std::optional<Setback> Drain::AwaitRemoval(Context& context, engine::NodeIndex node) {
  if (planner::IsBeingRemoved(*node_)) return std::nullopt;
  if (const engine::Pod* tenant = FirstTenant(context.cluster, node)) {
    return Setback{"InUse", tenant->Key() + " has come to the node", kFailureBackoff};
  }
  const Duration timeout = context.policy.removal_timeout;
  if (context.now - entered_ >= timeout) {
    return Setback{"RemovalTimeout",
                   fmt::format("nothing removed the node within {}", FormatDuration(timeout)),
                   std::max(timeout, kFailureBackoff)};
  }
  if (stage_ != Stage::kDeleting) return std::nullopt;
  if (!deletion_) {
    const Result<bool> complete = ViewIsComplete(context);
    if (!complete) return StaleView(complete.error().message);
    if (*complete) deletion_ = context.world.DeleteNode(*node_);
  } else if (const std::optional<Result<>>& answer = *deletion_; answer && !*answer) {
    if (answer->error().code == ErrorCode::kNotFound) return std::nullopt;
    return Setback{"WriteFailed", answer->error().In("deleting the node").message, kFailureBackoff,
                   true};
  }
  return std::nullopt;
}

// Whether the engine knows every pod that the server has on the node. False while that is open.
Result<bool> Drain::ViewIsComplete(Context& context) {
  if (!listing_ && context.now >= next_listing_) listing_ = context.world.ListPods(*node_);
  if (!listing_ || !listing_->has_value()) return false;
  const Result<std::vector<PodName>> pods = **std::exchange(listing_, nullptr);
  if (!pods) return pods.error().In("listing the node's pods");
  const auto unknown = std::ranges::find_if(*pods, [&](const PodName& pod) {
    const std::optional<engine::PodId> id = context.Find(pod);
    return !id || context.cluster.pod(*id).node_name != node_->name;
  });
  if (unknown == pods->end()) return true;
  if (!doubted_since_) doubted_since_ = context.now;
  next_listing_ = context.now + kListingRetry;
  if (context.now - *doubted_since_ < kWatchPatience) return false;
  return Failure(fmt::format("the watch of pods does not show {}/{} on the node",
                             unknown->namespace_name, unknown->name));
}

}  // namespace stowage::consolidator
